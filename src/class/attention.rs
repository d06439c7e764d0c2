//! What a teacher should look at before releasing the scores, and how often each case is failed.

use super::{Results, Status, Student};
use crate::judge::{CaseResult, Judgement};
use crate::verdict::Verdict;
use indexmap::IndexMap;
use serde::Serialize;

/// A run that passes with this share of the time limit may fail on another day.
const BORDERLINE: f64 = 0.8;
const NEARLY_EVERYONE: f64 = 0.8;
/// Fewer runs than this say nothing about a case.
const ENOUGH_RUNS: usize = 3;

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    NotGraded,
    HardCase,
    WrongFormat,
    CompileError,
    BorderlineTime,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Concern {
    pub kind: Kind,
    /// An index into the results' `students`.
    pub student: Option<usize>,
    /// A slug.
    pub problem: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CaseRate {
    /// The submissions that ran the case. A skipped case is neither passed nor failed.
    pub ran: usize,
    pub failed: usize,
}

/// By case id, in the problem's order.
pub fn case_rates<'a>(results: &'a Results, slug: &str) -> IndexMap<&'a str, CaseRate> {
    let mut rates = IndexMap::<_, CaseRate>::new();
    let submissions = results
        .students
        .iter()
        .filter_map(|student| student.submission(slug));
    for case in submissions.flat_map(|submission| &submission.judgement.cases) {
        let rate = rates.entry(case.id.as_str()).or_default();
        if !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError) {
            rate.ran += 1;
            rate.failed += usize::from(case.verdict != Verdict::Accepted);
        }
    }
    rates
}

/// Students who fail one problem in the same way.
#[derive(Debug, Serialize)]
pub struct Alike<'a> {
    pub problem: &'a str,
    pub verdict: Verdict,
    pub evidence: String,
    /// Indices into the results' `students`.
    pub students: Vec<usize>,
}

/// The groups of two or more, the largest first.
pub fn failing_alike(results: &Results) -> Vec<Alike<'_>> {
    let mut groups = IndexMap::new();
    for (index, student) in results.students.iter().enumerate() {
        for judgement in student.submissions.iter().map(|each| &each.judgement) {
            let Some((sameness, evidence)) = way_of_failing(judgement) else {
                continue;
            };
            let (problem, verdict) = (judgement.problem.as_str(), judgement.verdict);
            let group = groups
                .entry((problem, verdict.meaning(), sameness))
                .or_insert(Alike {
                    problem,
                    verdict,
                    evidence,
                    students: Vec::new(),
                });
            group.students.push(index);
        }
    }
    let mut groups: Vec<_> = groups
        .into_values()
        .filter(|group| group.students.len() > 1)
        .collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.students.len()));
    groups
}

/// What two failures must share to be the same, and that in words.
fn way_of_failing(judgement: &Judgement) -> Option<(Vec<&str>, String)> {
    if judgement.verdict == Verdict::JudgeError {
        return None;
    }
    if let Some(example) = &judgement.counterexample {
        let evidence = format!("Smallest failing input: {}", example.shown_input());
        // Output that is no answer at all fails on any input, which is a different fault.
        let kind = if example.actual.is_null() {
            "no answer"
        } else {
            "an answer"
        };
        return Some((vec![&example.text, kind], evidence));
    }
    let failed = judgement
        .cases
        .iter()
        .filter(|case| !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped));
    let mut sameness: Vec<_> = failed.map(|case| case.id.as_str()).collect();
    let evidence = format!(
        "{} failed, first {}: {}",
        crate::text::count(sameness.len(), "case"),
        sameness.first()?,
        judgement.message
    );
    sameness.push(&judgement.message);
    Some((sameness, evidence))
}

/// The most urgent first.
pub fn concerns(results: &Results) -> Vec<Concern> {
    let mut all = Vec::new();
    for (index, student) in results.students.iter().enumerate() {
        let mut add = |problem: Option<&String>, (kind, text)| {
            all.push(Concern {
                kind,
                student: Some(index),
                problem: problem.cloned(),
                text,
            });
        };
        if let Some(cause) = why_not_graded(student) {
            add(None, (Kind::NotGraded, cause));
        }
        for judgement in student
            .submissions
            .iter()
            .map(|submission| &submission.judgement)
        {
            for found in [mishap(judgement), borderline(judgement)]
                .into_iter()
                .flatten()
            {
                add(Some(&judgement.problem), found);
            }
        }
    }
    for problem in &results.problems {
        for (id, CaseRate { ran, failed }) in case_rates(results, &problem.slug) {
            if ran >= ENOUGH_RUNS && failed as f64 / ran as f64 >= NEARLY_EVERYONE {
                all.push(Concern {
                    kind: Kind::HardCase,
                    student: None,
                    problem: Some(problem.slug.clone()),
                    text: format!("{id} is failed by {failed} of the {ran} who ran it"),
                });
            }
        }
    }
    all.sort_by_key(|concern| concern.kind);
    all
}

/// The cause, unless a `JE` of the student's gives it already.
fn why_not_graded(student: &Student) -> Option<String> {
    let has_fault = student
        .submissions
        .iter()
        .any(|submission| submission.judgement.verdict == Verdict::JudgeError);
    let is_open = student.status == Status::NotGraded && (student.unresolved || !has_fault);
    is_open.then(|| match student.notes.as_slice() {
        [] => "has no total yet".to_owned(),
        notes => notes.join("; "),
    })
}

/// A failure that may say little about the student's algorithm.
fn mishap(judgement: &Judgement) -> Option<(Kind, String)> {
    match judgement.verdict {
        Verdict::JudgeError => Some((Kind::NotGraded, judgement.message.clone())),
        Verdict::CompileError => Some((Kind::CompileError, judgement.message.clone())),
        _ => {
            let hint = judgement.hints.iter().find(|hint| hint.kind.is_format())?;
            Some((Kind::WrongFormat, hint.text.clone()))
        }
    }
}

fn borderline(judgement: &Judgement) -> Option<(Kind, String)> {
    let share = |case: &CaseResult| case.cpu_ms.unwrap_or(0.0) / judgement.limits.cpu_ms;
    let is_close = |case: &&CaseResult| {
        case.rerun || case.verdict == Verdict::Accepted && share(case) >= BORDERLINE
    };
    let case = judgement
        .cases
        .iter()
        .filter(is_close)
        .max_by(|a, b| share(a).total_cmp(&share(b)))?;
    let text = format!(
        "{} on {} at {:.0}% of the time limit{}",
        case.verdict,
        case.id,
        share(case) * 100.0,
        if case.rerun {
            ", when run again alone"
        } else {
            ""
        }
    );
    Some((Kind::BorderlineTime, text))
}
