//! `judge replay`

use super::{Common, Exit, output};
use crate::class::Results;
use crate::error::{Error, Result};
use crate::judge::{self, Exam, Options};
use crate::language::Submission;
use crate::report::terminal::{BAD, GOOD, Screen};
use crate::{problem, report};
use std::path::PathBuf;

/// Judge one student again from results.json alone, and compare with the record
#[derive(clap::Args)]
pub struct Arguments {
    /// A results.json, or its folder
    results: PathBuf,
    /// The student's id or name
    student: String,
    /// Only this problem; a path, if it has moved
    #[arg(long, value_name = "P")]
    problem: Option<String>,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let results = Results::read(&arguments.results)?;
    let student = results.student(&arguments.student)?;
    let recorded_origin = |name: &str| {
        results
            .problems
            .iter()
            .find(|graded| graded.slug == name)
            .map(|graded| graded.origin.clone())
    };
    let chosen = arguments
        .problem
        .as_deref()
        .map(|name| problem::find(&recorded_origin(name).unwrap_or(name.into())))
        .transpose()?;
    let wanted = results.problems.iter().filter(|graded| {
        chosen
            .as_ref()
            .is_none_or(|chosen| chosen.slug == graded.slug)
    });
    let replays: Vec<_> = wanted
        .filter_map(|graded| Some((graded, student.submission(&graded.slug)?)))
        .collect();
    if replays.is_empty() {
        return Err(Error::input(
            format!("{} has no such submission", student.name),
            "look the student up in report.html",
        ));
    }
    let mut exit = Exit::Success;
    for (graded, recorded) in replays {
        let problem = chosen
            .clone()
            .map_or_else(|| problem::find(&graded.origin), Ok)?;
        if problem.hash != graded.hash {
            return Err(Error::input(
                format!("{} has changed since the grading", graded.slug),
                "pass the version that was graded with --problem, or grade again",
            ));
        }
        let builder = common.builder(
            problem
                .folder()
                .into_iter()
                .chain([arguments.results.clone()])
                .collect(),
        )?;
        let language = builder.languages.named(&recorded.judgement.language)?;
        let version = builder.toolchain(&language)?.found.version.clone();
        if let Some(then) = results
            .toolchains
            .get(&language.id)
            .filter(|then| **then != version)
        {
            output::warn(format_args!(
                "it was graded with {then}, and this machine has {version}"
            ));
        }
        let submission = Submission {
            language,
            files: recorded.sources.clone(),
        };
        let options = Options::for_grading(common.jobs());
        let (then, now) = (
            &recorded.judgement,
            judge::judge(
                &builder,
                &Exam::new(problem, results.seed, common.setup())?,
                &submission,
                &options,
            )?,
        );
        output::print(&report::run::render(&now, &submission.language.name))?;
        let score = then
            .score
            .map(|score| format!(" {score}"))
            .unwrap_or_default();
        let (style, outcome) = if (now.verdict, now.score) == (then.verdict, then.score) {
            (GOOD, "the same as")
        } else {
            (BAD, "NOT the same as")
        };
        output::print(
            Screen::default()
                .end_line()
                .line(
                    style,
                    format_args!(
                        "{}: {outcome} recorded ({}{score})",
                        recorded.file, then.verdict
                    ),
                )
                .end_line(),
        )?;
        if style == BAD {
            exit = Exit::NotAccepted;
        }
    }
    Ok(exit)
}
