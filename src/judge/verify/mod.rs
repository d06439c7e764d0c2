//! Tests a problem: its answers, its solutions' verdicts, its time limit and the strength of its cases.

mod answers;
mod bounds;
mod catch;
mod trials;

pub use catch::Catch;
pub use trials::{Outcome, Tested};

use super::Exam;
use crate::error::{Error, Result};
use crate::language::Builder;
use crate::parallel;
use crate::problem::{self, Reference, Solution};
use crate::verdict::Verdict;
use serde::Serialize;
use std::collections::BTreeMap;
use trials::Bench;

/// With less room than this, a slower machine may fail a right solution.
const LEAST_HEADROOM: f64 = 2.0;

#[derive(Serialize)]
pub struct Verification {
    pub problem: String,
    pub verified: bool,
    pub cases: usize,
    pub solutions: Vec<Tested>,
    pub headroom: Vec<Headroom>,
    pub warnings: Vec<String>,
}

/// The slowest case of a language's accepted solutions.
#[derive(Clone, Serialize)]
pub struct Headroom {
    pub language: String,
    pub solution: String,
    pub case: String,
    pub cpu_ms: f64,
    pub limit_ms: f64,
}

impl Headroom {
    pub fn factor(&self) -> f64 {
        self.limit_ms / self.cpu_ms.max(1.0)
    }
}

/// The cases were checked against their bounds when the exam was made.
pub fn verify(builder: &Builder, exam: &Exam, seed: u64, jobs: usize) -> Result<Verification> {
    exam.check_factors(&builder.languages)?;
    let mut solutions = problem::solutions(&exam.problem)?;
    let mut warnings = answers::check(exam)?;
    warnings.extend(bounds::unreached(exam)?);
    if solutions.is_empty() {
        warnings.push(
            "there are no solutions to test: file some under solutions/AC and solutions/WA".into(),
        );
    }
    let bench = Bench::new(builder, exam, seed, jobs, &solutions)?;
    let reference = untimed_reference(builder, exam, &solutions);
    let filed = solutions.len();
    solutions.extend(reference);
    // Those that will run into the limit take longest, so they start first.
    let mut order: Vec<usize> = (0..solutions.len()).collect();
    order.sort_by_key(|&index| !solutions[index].required.contains(&Verdict::TimeLimit));
    let test = |(): &mut (), turn: usize| {
        let index = order[turn];
        let once = || bench.test(&solutions[index], index >= filed);
        match once() {
            Err(Error::Judge(_)) => once(),
            tested => tested,
        }
        .map(|tested| (index, tested))
    };
    let tested = parallel::map(jobs, order.len(), || (), test);
    let tested: BTreeMap<usize, Tested> = tested.into_iter().collect::<Result<_>>()?;
    let solutions: Vec<Tested> = tested.into_values().collect();
    let headroom = headroom(&solutions);
    warnings.extend(solutions.iter().filter_map(|tested| tested.warning.clone()));
    for tight in headroom
        .iter()
        .filter(|room| room.factor() < LEAST_HEADROOM)
    {
        warnings.push(format!(
            "{} uses over half of the time limit on {}: raise `time`, or the factor for {}",
            tight.solution, tight.case, tight.language
        ));
    }
    Ok(Verification {
        problem: exam.problem.slug.clone(),
        verified: solutions
            .iter()
            .all(|tested| tested.outcome != Outcome::Failed),
        cases: exam.cases.list().len(),
        solutions,
        headroom,
        warnings,
    })
}

/// The reference as a solution, if no accepted one shows what its language needs.
fn untimed_reference(builder: &Builder, exam: &Exam, filed: &[Solution]) -> Option<Solution> {
    let Reference::Source(code) = &exam.problem.reference else {
        return None;
    };
    let language = |code| {
        let submission = crate::language::Submission::of_code(code, &builder.languages);
        submission
            .ok()
            .map(|submission| submission.language.id.clone())
    };
    let is_timed = filed
        .iter()
        .any(|solution| solution.must_pass() && language(&solution.code) == language(code));
    // An interactive problem's reference informs the interactor, and does not talk to it.
    (!is_timed && !exam.problem.check.interactive)
        .then(|| Solution::expecting(code.clone(), Verdict::Accepted))
}

fn headroom(solutions: &[Tested]) -> Vec<Headroom> {
    let mut all: Vec<_> = solutions
        .iter()
        .filter_map(|tested| tested.slowest.clone())
        .collect();
    all.sort_by(|a, b| {
        a.language
            .cmp(&b.language)
            .then(b.cpu_ms.total_cmp(&a.cpu_ms))
    });
    all.dedup_by(|a, b| a.language == b.language);
    all
}
