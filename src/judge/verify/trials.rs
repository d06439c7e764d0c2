//! Runs one of a problem's solutions on the cases and on fresh inputs, as far as is needed to tell
//! whether it does what it was filed for.

use super::{Catch, Headroom, catch};
use crate::cases::{self, Solved, Weight};
use crate::error::{Error, Result};
use crate::judge::{self, Attempt, Exam, Failure, Trial, judgement};
use crate::language::{Builder, Program, Submission};
use crate::parallel;
use crate::problem::{Solution, Value};
use crate::verdict::Verdict;
use serde::Serialize;
use std::collections::HashSet;
use std::time::Duration;

const FRESH_INPUTS: usize = 40;
/// So far into a search, no length is above 8.
const SMALL_DRAWS: usize = 32;
const ROUNDS: u64 = 8;
/// A brute force that needs longer has reached the inputs that are too large for it.
const BRUTE_FORCE_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Failed,
    Skipped,
}

#[derive(Serialize)]
pub struct Tested {
    pub path: String,
    pub outcome: Outcome,
    /// What it got on the cases.
    pub verdict: Verdict,
    /// The case that decided.
    pub case: Option<String>,
    /// Why it failed or was skipped.
    pub message: String,
    /// On how many fresh inputs it agreed with the reference.
    pub fresh: usize,
    /// The run that it should not have failed.
    pub failure: Option<Failure>,
    pub compiler_output: Option<String>,
    /// An input that shows a fault which the cases miss.
    pub catch: Option<Catch>,
    #[serde(skip)]
    pub(super) slowest: Option<Headroom>,
    #[serde(skip)]
    pub(super) warning: Option<String>,
}

pub struct Bench<'a> {
    builder: &'a Builder,
    exam: &'a Exam,
    seed: u64,
    /// Smallest first. The reference answers each once, for all solutions.
    fresh: Vec<(Vec<Value>, Solved)>,
}

impl Tested {
    fn fail(&mut self, message: String) {
        (self.outcome, self.message) = (Outcome::Failed, message);
    }

    fn skipped(self, cause: &Error) -> Self {
        Self {
            outcome: Outcome::Skipped,
            verdict: Verdict::Skipped,
            message: cause.to_string().lines().next().unwrap_or_default().into(),
            ..self
        }
    }
}

impl<'a> Bench<'a> {
    pub fn new(
        builder: &'a Builder,
        exam: &'a Exam,
        seed: u64,
        jobs: usize,
        solutions: &[Solution],
    ) -> Result<Self> {
        let is_needed = catch::has_fresh_inputs(exam) && solutions.iter().any(is_right);
        let mut seen = HashSet::new();
        let mut inputs: Vec<_> = (0..ROUNDS)
            .filter(|_| is_needed)
            .flat_map(|round| {
                (0..SMALL_DRAWS)
                    .rev()
                    .map(move |nth| (seed.wrapping_add(round), nth))
            })
            .filter_map(|(seed, nth)| cases::small_first(&exam.problem, seed, nth))
            .filter(|values| seen.insert(cases::encode(&exam.problem, values)))
            .take(FRESH_INPUTS)
            .collect();
        inputs.sort_by_cached_key(|values| Weight::of(values));
        let solved = parallel::map(
            jobs,
            inputs.len(),
            || (),
            |(), index| exam.solve(&inputs[index]),
        );
        let solved = solved.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(Self {
            builder,
            exam,
            seed,
            fresh: inputs.into_iter().zip(solved).collect(),
        })
    }

    pub fn test(&self, solution: &Solution, is_reference: bool) -> Result<Tested> {
        let mut tested = Tested {
            path: solution.code.path.clone(),
            outcome: Outcome::Ok,
            verdict: Verdict::Accepted,
            case: None,
            message: String::new(),
            fresh: 0,
            failure: None,
            compiler_output: None,
            catch: None,
            slowest: None,
            warning: None,
        };
        let submission = match Submission::of_code(&solution.code, &self.builder.languages) {
            Ok(submission) => submission,
            Err(unknown) => return Ok(tested.skipped(&unknown)),
        };
        let program = match judge::build(self.builder, self.exam, &submission, None) {
            Err(missing @ Error::MissingToolchain(_)) => return Ok(tested.skipped(&missing)),
            Err(fault) => return Err(fault),
            Ok((_, Ok(program))) => program,
            Ok((_, Err(rejection))) => {
                tested.verdict = Verdict::CompileError;
                if !solution.allowed.contains(&Verdict::CompileError) {
                    tested.fail("does not compile".into());
                    tested.compiler_output = Some(judgement::head(&rejection.0));
                }
                return Ok(tested);
            }
        };
        self.run_cases(solution, &program, &mut tested)?;
        if is_reference {
            // A reference is given more than a submission, so it may be slow on purpose.
            if is_over_a_limit(tested.verdict) {
                tested.outcome = Outcome::Skipped;
                tested.failure = None;
                tested.warning = Some(format!(
                    "the reference {} does not keep the problem's limits",
                    tested.path
                ));
            }
        } else if tested.outcome == Outcome::Ok && is_right(solution) {
            self.run_fresh(solution, &program, &mut tested)?;
        } else if tested.outcome == Outcome::Failed && tested.failure.is_none() {
            tested.catch = catch::search(self.exam, &program, solution, self.seed)?;
            if tested.catch.is_none() {
                tested.message += if solution.required.iter().copied().any(is_over_a_limit) {
                    "; add cases with `shape = \"longest\"`, or lower the limit"
                } else {
                    "; no input was found that catches it"
                };
            }
        }
        program.check_intact()?;
        Ok(tested)
    }

    /// Stops at the first case that gives a required verdict or a forbidden one.
    fn run_cases(&self, solution: &Solution, program: &Program, tested: &mut Tested) -> Result<()> {
        let mut trial = Trial::new(self.exam, program);
        let mut is_met = solution.required.is_empty();
        let mut slowest = (Duration::ZERO, "");
        for (index, case) in self.exam.cases.list().iter().enumerate() {
            let attempt = trial.run_case(index)?;
            let (verdict, is_accepted) = (attempt.verdict, attempt.verdict == Verdict::Accepted);
            if index == 0 && !is_accepted && verdict != Verdict::WrongAnswer {
                // A runtime that cannot start at all looks like a program that always fails.
                self.builder.self_test(program.language())?;
            }
            slowest = slowest.max((attempt.usage.cpu, &case.id));
            let is_required = solution.required.contains(&verdict);
            is_met |= is_required;
            let breach = breach(solution, &attempt);
            let decides = breach.is_some() || (is_required && !is_accepted);
            if decides || (!is_accepted && tested.case.is_none()) {
                (tested.verdict, tested.case) = (verdict, Some(case.id.clone()));
            }
            if let Some(breach) = breach {
                tested.fail(format!(
                    "should get {}, but {breach} on {}",
                    wanted(solution),
                    case.id
                ));
                tested.failure = Some(Failure::of(&case.id, &attempt, program));
            }
            if decides {
                return Ok(());
            }
        }
        if !is_met {
            tested.fail(match tested.verdict {
                Verdict::Accepted => {
                    format!("should get {}, but passes every case", wanted(solution))
                }
                other => format!("should get {}, but gets only {other}", wanted(solution)),
            });
        } else if solution.must_pass() {
            let language = program.language();
            tested.slowest = Some(Headroom {
                language: language.id.clone(),
                solution: tested.path.clone(),
                case: slowest.1.into(),
                cpu_ms: judgement::milliseconds(slowest.0),
                limit_ms: judgement::milliseconds(self.exam.limits(language).cpu),
            });
        }
        Ok(())
    }

    fn run_fresh(&self, solution: &Solution, program: &Program, tested: &mut Tested) -> Result<()> {
        let may_be_slow = !solution.must_pass();
        let mut trial = match may_be_slow {
            true => Trial::hurried(self.exam, program, BRUTE_FORCE_TIME),
            false => Trial::new(self.exam, program),
        };
        for (values, solved) in &self.fresh {
            let attempt = trial.run(solved.input.clone(), solved.answer.clone())?;
            if may_be_slow && is_over_a_limit(attempt.verdict) {
                if tested.fresh == 0 {
                    tested.warning = Some(format!(
                        "{} is too slow for even the smallest input, so it confirms no answer",
                        tested.path
                    ));
                }
                break;
            }
            if attempt.verdict != Verdict::Accepted {
                tested.fail(match attempt.verdict {
                    Verdict::WrongAnswer => "disagrees with the reference on a fresh input".into(),
                    other => format!("gets {other} on a fresh input"),
                });
                tested.catch = Some(Catch::shrunk(self.exam, program, values.clone(), attempt)?);
                break;
            }
            tested.fresh += 1;
        }
        Ok(())
    }
}

/// What is wrong with this run, for this solution.
fn breach(solution: &Solution, attempt: &Attempt) -> Option<String> {
    if !solution.allowed.contains(&attempt.verdict) {
        Some(format!("gets {}", attempt.verdict))
    } else {
        (solution.must_pass() && attempt.share < 1.0)
            .then(|| format!("earns only {} of the points", attempt.share))
    }
}

fn wanted(solution: &Solution) -> String {
    let verdicts = if solution.required.is_empty() {
        &solution.allowed
    } else {
        &solution.required
    };
    let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
    codes.join(" or ")
}

/// Whether every answer that it gives must be right.
fn is_right(solution: &Solution) -> bool {
    solution.must_pass() || solution.is_brute_force
}

fn is_over_a_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}
