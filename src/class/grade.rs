//! Judges every student's submissions, several at a time.

use super::intake::{Handin, Work};
use super::results::{GradedProblem, GradedSubmission};
use super::{Results, Status, Student};
use crate::error::Error;
use crate::judge::{self, Exam, Judgement, Options, Points};
use crate::language::Builder;
use crate::parallel;

pub struct Graded {
    pub results: Results,
    /// Each submission that could not be judged: the student's id, and why.
    pub faults: Vec<(String, Error)>,
}

pub fn grade(
    builder: &Builder,
    exams: &[Exam],
    handins: &[Handin],
    seed: u64,
    jobs: usize,
    progress: &(dyn Fn() + Sync),
) -> Graded {
    let options = Options {
        style: None,
        all: false,
        jobs: (jobs / handins.len().max(1)).max(1),
    };
    let grade_one = |(): &mut (), index: usize| {
        let handin = &handins[index];
        let (mut submissions, mut faults) = (Vec::new(), Vec::new());
        for exam in exams {
            for Work {
                file,
                submission,
                submitted,
                ..
            } in handin
                .works
                .iter()
                .filter(|work| work.problem == exam.problem.slug)
                .take(1)
            {
                let judgement =
                    judge::judge(builder, exam, submission, &options).unwrap_or_else(|fault| {
                        let judgement = Judgement::fault(exam, submission, &fault);
                        faults.push((handin.id.clone(), fault));
                        judgement
                    });
                submissions.push(GradedSubmission {
                    file: file.clone(),
                    judgement,
                    submitted: submitted.clone(),
                    fingerprint: String::new(),
                    sources: submission.files.clone(),
                });
            }
        }
        let total = submissions
            .iter()
            .map(|submission| submission.judgement.score)
            .sum::<Option<Points>>()
            .filter(|_| !submissions.is_empty());
        let status = match total {
            Some(_) => Status::Graded,
            None if submissions.is_empty() => Status::Missing,
            None => Status::NotGraded,
        };
        progress();
        (
            Student {
                id: handin.id.clone(),
                name: handin.name.clone(),
                aliases: handin.aliases.clone(),
                status,
                total,
                scores: submissions
                    .iter()
                    .filter_map(|s| Some((s.judgement.problem.clone(), s.judgement.score?)))
                    .collect(),
                adjustments: Vec::new(),
                notes: handin.notes.clone(),
                unresolved: handin.unresolved,
                submissions,
            },
            faults,
        )
    };
    let (students, faults): (Vec<_>, Vec<_>) = parallel::map(jobs, handins.len(), || (), grade_one)
        .into_iter()
        .unzip();
    let languages = handins
        .iter()
        .flat_map(|handin| &handin.works)
        .map(|work| &work.submission.language);
    let toolchains = languages.filter_map(|language| {
        Some((
            language.id.clone(),
            builder.toolchain(language).ok()?.found.version.clone(),
        ))
    });
    let problems = exams.iter().map(|Exam { problem, .. }| GradedProblem {
        slug: problem.slug.clone(),
        title: problem.title.clone(),
        hash: problem.hash.clone(),
        folder: None,
        max_score: problem
            .groups
            .iter()
            .map(|group| Points::new(group.points))
            .sum(),
    });
    let results = Results {
        format: 1,
        seed,
        shard: None,
        layout: super::Layout::Folders,
        notes: Vec::new(),
        similarity: Vec::new(),
        problems: problems.collect(),
        toolchains: toolchains.collect(),
        walls: builder.walls.names(),
        students,
    };
    Graded {
        results,
        faults: faults.concat(),
    }
}
