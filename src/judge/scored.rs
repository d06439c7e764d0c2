//! A settled verdict and score, and the slower search for what explains a failure.

use super::{CaseRun, Counterexample, Judgement, Options, TestSet, admission, hints, review};
use crate::cases::Calls;
use crate::error::{Result, catch_panic};
use crate::language::{Builder, Program, Submission};

pub struct Scored {
    pub judgement: Judgement,
    /// The run to shrink, and the program that failed it.
    pub(super) failing: Option<(Program, CaseRun)>,
    pub(super) needs_checks: bool,
}

impl From<Judgement> for Scored {
    fn from(judgement: Judgement) -> Self {
        Self {
            judgement,
            failing: None,
            needs_checks: false,
        }
    }
}

impl Scored {
    /// Whether [`explain`](Self::explain) has nothing to add.
    pub fn is_complete(&self) -> bool {
        self.failing.is_none() && !self.needs_checks
    }

    /// About how many bytes it keeps for the explanation.
    pub fn size(&self) -> usize {
        self.failing.as_ref().map_or(0, |(_, run)| {
            let (given, made) = ([&run.input, &run.expected], [&run.actual, &run.printed]);
            let all = given.into_iter().chain(made);
            all.chain([&run.stderr, &run.terminal]).map(Vec::len).sum()
        })
    }

    /// Adds the smallest failing input and the diagnosis. Fails only if it is cancelled.
    pub fn explain(
        self,
        builder: &Builder,
        test_set: &TestSet,
        submission: &Submission,
        options: &Options,
    ) -> Result<Judgement> {
        let mut judgement = self.judgement;
        if let (Some((program, seen)), Some(budget)) = (self.failing, options.shrink) {
            let shrink = |program: &Program| {
                let example = Counterexample::shrink(test_set, program, seen.clone(), budget)?;
                program.check_intact().map(|()| example)
            };
            let shrunk = catch_panic(|| match shrink(&program) {
                // The cache may have been cleared since the cases ran.
                Err(_) if program.check_intact().is_err() => {
                    admission::build(builder, &test_set.problem, submission, program.style)?
                        .map_or(Ok(None), |rebuilt| shrink(&rebuilt))
                }
                shrunk => shrunk,
            });
            // The verdict is settled, and a fault while shrinking is no reason to lose it.
            judgement.counterexample = shrunk.unwrap_or(None);
            let tests = (judgement.counterexample.as_ref())
                .and_then(|example| Calls::decode(&test_set.problem, example.text.as_bytes()).ok());
            if test_set.problem.repeat.is_some() && tests.is_some_and(|tests| tests.list.len() == 2)
            {
                judgement.hints.push(hints::of_two_tests());
            }
        }
        if self.needs_checks {
            review::check(builder, test_set, submission, options, &mut judgement)?;
        }
        Ok(judgement)
    }
}
