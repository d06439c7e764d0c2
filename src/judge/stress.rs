//! Searches fresh inputs, small ones first, for one on which a program fails.

use super::{Attempt, Budget, Counterexample, Exam, Trial};
use crate::error::{Error, Result};
use crate::language::Program;
use crate::problem::Value;
use crate::verdict::Verdict;
use crate::{cases, parallel};
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// This many draws in a row that give nothing new mean that the problem has no more inputs.
const EXHAUSTED: usize = 2000;

pub struct Search {
    pub seed: u64,
    pub budget: Budget,
    pub jobs: usize,
    /// Inputs with more numbers or characters than this are passed over.
    pub most_items: usize,
}

pub struct Searched {
    pub tried: usize,
    pub failure: Option<(Vec<Value>, Attempt)>,
}

impl Search {
    /// `progress` is called once for each input that is run.
    pub fn run(
        &self,
        exam: &Exam,
        program: &Program,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Searched> {
        let started = Instant::now();
        let (next, last_new, found) = (
            AtomicUsize::new(0),
            AtomicUsize::new(0),
            AtomicBool::new(false),
        );
        let seen = Mutex::new(HashSet::new());
        let seen = || seen.lock().unwrap_or_else(PoisonError::into_inner);
        let is_spent = || match self.budget {
            Budget::Time(time) => started.elapsed() >= time,
            Budget::Runs(most) => seen().len() >= most,
        };
        let search = |trial: &mut Trial, _| -> Result<Option<(usize, Vec<Value>, Attempt)>> {
            while !found.load(Ordering::Relaxed) && !is_spent() {
                let nth = next.fetch_add(1, Ordering::Relaxed);
                if nth > last_new.load(Ordering::Relaxed) + EXHAUSTED {
                    break;
                }
                let values = cases::small_first(&exam.problem, self.seed, nth)
                    .filter(|values| cases::Weight::of(values).items <= self.most_items);
                let Some(values) = values.filter(|values| {
                    seen().insert(blake3::hash(&cases::encode(&exam.problem, values)))
                }) else {
                    continue;
                };
                last_new.fetch_max(nth, Ordering::Relaxed);
                let attempt = trial
                    .run_values(&values)
                    .inspect_err(|_| found.store(true, Ordering::Relaxed))?;
                progress();
                if attempt.verdict != Verdict::Accepted {
                    found.store(true, Ordering::Relaxed);
                    return Ok(Some((nth, values, attempt)));
                }
            }
            Ok(None)
        };
        let failures = parallel::map(self.jobs, self.jobs, || Trial::new(exam, program), search)
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let failure = failures
            .into_iter()
            .flatten()
            .min_by_key(|(nth, ..)| *nth)
            .map(|(_, values, attempt)| (values, attempt));
        program.check_intact()?;
        Ok(Searched {
            tried: seen().len(),
            failure,
        })
    }
}

/// Fails unless the problem's inputs are typed, so that the judge can make up its own.
pub fn require_typed_inputs(exam: &Exam) -> Result<()> {
    match (0..50).find_map(|nth| cases::small_first(&exam.problem, 0, nth)) {
        Some(_) => Ok(()),
        None => Err(Error::input(
            format!("no fresh input can be made for {}", exam.problem.slug),
            "declare its inputs with [[input]], with conditions that random inputs can meet",
        )),
    }
}

/// The failure, shrunk where it is one that can be.
pub fn counterexample(
    exam: &Exam,
    program: &Program,
    (values, attempt): (Vec<Value>, Attempt),
    time: Duration,
) -> Result<Option<Counterexample>> {
    match attempt.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => {
            Counterexample::shrink(exam, program, attempt, Budget::Time(time))
        }
        _ => Counterexample::of(exam, program, &values, &attempt).map(Some),
    }
}
