//! A problem's own checker or interactor, by the Kattis or the testlib convention.

use super::{Exam, jury};
use crate::error::{OrFault, Result};
use crate::files::read_limited;
use crate::language::Runner;
use crate::problem::kattis::Package;
use crate::problem::{Checker, Problem, Protocol};
use crate::sandbox::{Ending, Outcome};
use crate::size::Size;
use std::fs;
use tempfile::TempDir;

/// The checker, ready to run, with a folder for its files that no submission can reach.
pub struct Desk<'a> {
    checker: &'a Checker,
    role: &'static str,
    pub runner: Runner,
    folder: TempDir,
}

#[derive(Default)]
pub struct Ruling {
    /// The share of the case's points; `None` for a wrong answer.
    pub share: Option<f64>,
    pub message: String,
}

/// How a checker treats the cases of one group.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub arguments: &'a [String],
    /// What `score.txt` holds for a perfect answer.
    pub full_score: f64,
    package: Option<&'a Package>,
}

impl<'a> Terms<'a> {
    pub fn of(problem: &'a Problem, group: Option<usize>) -> Self {
        let group = group.map(|group| &problem.groups[group]);
        let arguments = group
            .and_then(|group| group.check_arguments.as_ref())
            .unwrap_or(&problem.check.arguments);
        // A case outside the groups carries no points, so any score will do.
        Self {
            arguments,
            full_score: group.map_or(0.0, |group| group.full_score),
            package: problem.package.as_ref(),
        }
    }
}

impl<'a> Desk<'a> {
    pub fn open(exam: &Exam, checker: &'a Checker) -> Result<Self> {
        let role = if exam.problem.check.interactive {
            "interactor"
        } else {
            "checker"
        };
        let program = exam.jury.program(role, &checker.code, None)?;
        let folder = exam.jury.builder()?.cache.scratch()?;
        let mut limits = jury::limits(&exam.problem);
        limits.cpu = (exam.problem.limits.time * 5).max(std::time::Duration::from_secs(10));
        let runner = program.runner(limits).writing_to(folder.path());
        Ok(Self {
            checker,
            role,
            runner,
            folder,
        })
    }

    /// Lays out the files of one case, and sets the checker's arguments.
    pub fn prepare(
        &mut self,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
        terms: Terms,
    ) -> Result<()> {
        let path = |name: &str| self.folder.path().join(name);
        let lay_out = || {
            let _ = fs::remove_dir_all(path("feedback"));
            fs::create_dir(path("feedback"))?;
            fs::write(path("input"), input)?;
            fs::write(path("answer"), answer)?;
            fs::write(path("output"), output)
        };
        lay_out().or_fault(format_args!("cannot write the {}'s files", self.role))?;
        let names = match self.checker.protocol {
            Protocol::Kattis => ["input", "answer", "feedback/"],
            Protocol::Testlib => ["input", "output", "answer"],
        };
        let paths = names.map(|name| path(name).to_string_lossy().into_owned());
        self.runner
            .set_arguments(&[&paths, terms.arguments].concat());
        Ok(())
    }

    pub fn check(
        &mut self,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
        terms: Terms,
    ) -> Result<Ruling> {
        self.prepare(
            input,
            answer,
            if self.checker.protocol == Protocol::Testlib {
                output
            } else {
                b""
            },
            terms,
        )?;
        let outcome = self.runner.run_patiently(output)?;
        self.ruling(&outcome, terms)
    }

    /// Whatever is not one of the convention's verdicts is the problem's fault.
    pub fn ruling(&self, outcome: &Outcome, terms: Terms) -> Result<Ruling> {
        let file = |name: &str| {
            let bytes = read_limited(
                &self.folder.path().join("feedback").join(name),
                Size::from_mib(8),
                "file",
            )
            .ok()?;
            Some(String::from_utf8_lossy(&bytes).trim().to_owned()).filter(|text| !text.is_empty())
        };
        let said = String::from_utf8_lossy(&outcome.stderr).trim().to_owned();
        let share = |text: &str, full: f64| {
            let share = text
                .parse::<f64>()
                .ok()
                .map(|score| if full == 0.0 { 1.0 } else { score / full });
            share
                .filter(|share| (0.0..=1.0 + 1e-9).contains(share))
                .map(|share| share.min(1.0))
                .ok_or_else(|| {
                    self.blame(&format!(
                        "gave the score `{text:.40}`, which is not from 0 to {full}"
                    ))
                })
        };
        let share = match (self.checker.protocol, outcome.usage.ending) {
            (Protocol::Kattis, Ending::Exited(42)) => {
                Some(match (file("score_multiplier.txt"), file("score.txt")) {
                    _ if terms.package.is_some() && terms.full_score == 0.0 => 1.0,
                    (None, None) if terms.package.is_some_and(|package| package.needs_score) => {
                        return Err(self.blame("wrote no score.txt"));
                    }
                    (Some(text), _) => share(&text, 1.0)?,
                    (None, Some(text)) => share(&text, terms.full_score)?,
                    (None, None) => 1.0,
                })
            }
            (Protocol::Testlib, Ending::Exited(0)) => Some(1.0),
            (Protocol::Testlib, Ending::Exited(7)) => {
                let text = if said.is_empty() {
                    String::from_utf8_lossy(&outcome.stdout).into_owned()
                } else {
                    said.clone()
                };
                Some(share(
                    text.split_whitespace()
                        .find(|word| *word != "points")
                        .unwrap_or(""),
                    1.0,
                )?)
                .filter(|share| *share > 0.0)
            }
            // 4 and 8 are testlib's extra output and early end of output.
            (Protocol::Kattis, Ending::Exited(43))
            | (Protocol::Testlib, Ending::Exited(1 | 2 | 4 | 8)) => None,
            _ => {
                return Err(jury::fault(
                    self.role,
                    &self.checker.code,
                    &self.runner.program,
                    outcome,
                ));
            }
        };
        let message = file("judgemessage.txt")
            .or_else(|| file("teammessage.txt"))
            .unwrap_or(said);
        let line = message
            .lines()
            .next()
            .map_or(format!("the {} rejected it", self.role), |line| {
                line.chars().take(200).collect()
            });
        Ok(Ruling {
            share,
            message: line,
        })
    }

    pub fn blame(&self, fault: &str) -> crate::error::Error {
        crate::error::Error::judge(format!(
            "the {} {} {fault}",
            self.role, self.checker.code.path
        ))
    }
}
