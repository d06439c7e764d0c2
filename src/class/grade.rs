//! Judges every student's submissions, several at a time.

use super::intake::{Handin, Intake, Work};
use super::{GradedProblem, GradedSubmission, Journal, Results, Shard, Status, Student};
use crate::error::{Error, OrFault, Result};
use crate::judge::{self, Exam, Judgement, Options};
use crate::language::Builder;
use crate::parallel;
use crate::problem::Problem;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

pub struct Grader<'a> {
    pub builder: &'a Builder,
    pub exams: &'a [Exam],
    pub seed: u64,
    pub jobs: usize,
    pub journal: &'a Journal,
}

pub struct Graded {
    /// With no scores or totals yet: a `Policy` gives those.
    pub results: Results,
    /// Each submission that could not be judged: the student's id, and why.
    pub faults: Vec<(String, Error)>,
    /// How many submissions had to be run.
    pub ran: usize,
}

impl Grader<'_> {
    /// `progress` is called once for each submission.
    pub fn grade(
        &self,
        intake: Intake,
        shard: Option<Shard>,
        progress: &(dyn Fn() + Sync),
    ) -> Graded {
        let tasks: Vec<(&Exam, &Work)> = intake
            .handins
            .iter()
            .flat_map(|handin| self.works_of(handin))
            .collect();
        // Jobs go to different submissions where there are enough, as that needs no coordination.
        let options = Options::for_grading((self.jobs / tasks.len().max(1)).max(1));
        let order = schedule(&tasks);
        let judge = |(): &mut (), turn: usize| {
            let (exam, work) = tasks[order[turn]];
            let judged = self.judge(exam, work, &options);
            progress();
            (order[turn], judged)
        };
        let judged: BTreeMap<_, _> = parallel::map(self.jobs, tasks.len(), || (), judge)
            .into_iter()
            .collect();
        let languages = tasks.iter().map(|(_, work)| &work.submission.language);
        let version = |language| Some(self.builder.toolchain(language).ok()?.found.version.clone());
        let toolchains = languages
            .filter_map(|language| Some((language.id.clone(), version(language)?)))
            .collect();

        let (mut judged, mut faults, mut ran) = (judged.into_values(), Vec::new(), 0);
        let student = |handin: Handin| {
            let submission = |((exam, work), judged): ((&Exam, &Work), Result<Judged>)| {
                let Judged {
                    fingerprint,
                    judgement,
                    is_fresh,
                } = judged.unwrap_or_else(|fault| {
                    let judgement = Judgement::fault(&exam.problem, &work.submission, &fault);
                    faults.push((handin.id.clone(), fault));
                    Judged {
                        fingerprint: String::new(),
                        judgement,
                        is_fresh: false,
                    }
                });
                ran += usize::from(is_fresh);
                GradedSubmission {
                    file: work.file.clone(),
                    judgement,
                    submitted: work.submitted.clone(),
                    fingerprint,
                    sources: work.submission.files.clone(),
                }
            };
            let submissions = self
                .works_of(&handin)
                .zip(&mut judged)
                .map(submission)
                .collect();
            Student {
                id: handin.id,
                name: handin.name,
                aliases: handin.aliases,
                status: Status::NotGraded,
                total: None,
                scores: Default::default(),
                adjustments: Vec::new(),
                notes: handin.notes,
                unresolved: handin.unresolved,
                submissions,
            }
        };
        let results = Results {
            format: 1,
            seed: self.seed,
            shard,
            layout: intake.layout,
            problems: self
                .exams
                .iter()
                .map(|exam| GradedProblem::of(&exam.problem))
                .collect(),
            toolchains,
            walls: self.builder.walls.names(),
            notes: intake.notes,
            students: intake.handins.into_iter().map(student).collect(),
            similarity: Vec::new(),
        };
        Graded {
            results,
            faults,
            ran,
        }
    }

    /// In the order of the problems.
    fn works_of<'a>(&'a self, handin: &'a Handin) -> impl Iterator<Item = (&'a Exam, &'a Work)> {
        self.exams.iter().filter_map(|exam| {
            Some((
                exam,
                handin
                    .works
                    .iter()
                    .find(|work| work.problem == exam.problem.slug)?,
            ))
        })
    }

    fn judge(&self, exam: &Exam, work: &Work, options: &Options) -> Result<Judged> {
        let toolchain = self.builder.toolchain(&work.submission.language)?;
        let problem = (&exam.problem.slug, &exam.problem.hash);
        let fingerprint = hash(&(
            crate::BUILD,
            problem,
            self.seed,
            toolchain.identity(),
            self.builder.walls,
            self.builder.setup.cold,
            &work.submission.files,
        ))?;
        if let Some(judgement) = self.journal.find(&fingerprint) {
            return Ok(Judged {
                fingerprint,
                judgement,
                is_fresh: false,
            });
        }
        let judgement = judge::judge(self.builder, exam, &work.submission, options)?;
        self.journal.add(&fingerprint, &judgement);
        Ok(Judged {
            fingerprint,
            judgement,
            is_fresh: true,
        })
    }
}

/// Each language's first submission prepares its toolchain, so those go first. The rest of a
/// language with a precompiled header go last, so that no job waits while that is being built.
fn schedule(tasks: &[(&Exam, &Work)]) -> Vec<usize> {
    let mut started = HashSet::new();
    let ranks: Vec<_> = tasks
        .iter()
        .map(|(_, work)| &work.submission.language)
        .map(|language| match started.insert(&language.id) {
            true => (0, language.precompiled.is_none()),
            false => (1, language.precompiled.is_some()),
        })
        .collect();
    let mut order: Vec<usize> = (0..tasks.len()).collect();
    order.sort_by_key(|&index| ranks[index]);
    order
}

struct Judged {
    fingerprint: String,
    judgement: Judgement,
    is_fresh: bool,
}

impl GradedProblem {
    pub fn of(problem: &Problem) -> Self {
        Self {
            slug: problem.slug.clone(),
            title: problem.title.clone(),
            hash: problem.hash.clone(),
            origin: problem.origin.clone(),
            max_score: problem
                .groups
                .iter()
                .map(|group| judge::Points::new(group.points))
                .sum(),
        }
    }
}

pub(super) fn hash(content: &impl Serialize) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    serde_json::to_writer(&mut hasher, content).or_fault("cannot hash a submission")?;
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}
