//! `judge run`

use super::{Common, Exit, output, watch};
use crate::error::{Error, Result};
use crate::judge::{self, Budget, Exam, Judgement, Options};
use crate::language::{Builder, Languages, Style, Submission};
use crate::problem::{self, Problem};
use crate::report::terminal::Screen;
use crate::verdict::Verdict;
use crate::{report, solved};
use std::path::PathBuf;
use std::time::Duration;

/// Judge one solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge run predict-the-winner solution.py
  judge run predict-the-winner solution.py --watch
  judge run predict-the-winner solution.py --input '[1,5,2]'
  judge run predict-the-winner solution.py --case small/7 --json")]
pub struct Arguments {
    #[command(flatten)]
    solution: Solution,
    /// Run only the samples
    #[arg(long, conflicts_with_all = ["case", "input"])]
    samples: bool,
    /// Run only this case, such as small/7, or this group
    #[arg(long, value_name = "ID", conflicts_with = "input")]
    case: Option<String>,
    /// Run only this input, spelt as on LeetCode or as standard input; `-` reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// Go on after a group's first failure
    #[arg(long)]
    all: bool,
    /// The time to spend on shrinking a failing input; 0 turns that off
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    budget: Duration,
    /// Judge again on every save, samples first
    #[arg(long)]
    pub watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// The arguments that name a problem and a solution to it.
#[derive(clap::Args)]
pub struct Solution {
    /// A path, a slug under ./problems, or a bundled slug
    pub problem: String,
    /// A source file, or a folder of them
    pub file: PathBuf,
    /// Judge it as a program or as a function [default: as it is written]
    #[arg(long, value_name = "STYLE", value_parser = parse_style)]
    pub style: Option<Style>,
    /// The language [default: by the file's extension]
    #[arg(long, value_name = "L")]
    pub lang: Option<String>,
}

impl Solution {
    /// What a command needs that makes up its own inputs.
    pub fn for_fresh_inputs(&self, common: &Common) -> Result<(Exam, Submission, Builder)> {
        let exam = Exam::of_samples(problem::find(&self.problem)?, common.setup())?;
        judge::stress::require_typed_inputs(&exam)?;
        let submission = self.read(&Languages::load()?)?;
        let builder = common.builder(exam.problem.folder().into_iter().collect())?;
        Ok((exam, submission, builder))
    }

    /// A shell command that runs another of our commands on this solution.
    pub fn command(&self, name: &str, flags: &[&str]) -> String {
        let file = self.file.to_string_lossy();
        let mut words = vec!["judge", name, &self.problem, &file];
        words.extend(self.lang.iter().flat_map(|language| ["--lang", language]));
        words.extend(self.style.iter().flat_map(|style| {
            [
                "--style",
                if *style == Style::Function {
                    "function"
                } else {
                    "program"
                },
            ]
        }));
        words.extend(flags);
        words
            .into_iter()
            .map(crate::text::shell_word)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn read(&self, languages: &Languages) -> Result<Submission> {
        Submission::read(
            &self.file,
            languages,
            self.lang
                .as_ref()
                .map(|name| languages.named(name))
                .transpose()?,
        )
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, such as 2 or 0.5")
}

pub fn parse_style(text: &str) -> Result<Style, &'static str> {
    serde_json::from_value(text.into()).map_err(|_| "use `program` or `function`")
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let problem = problem::find(&arguments.solution.problem)?;
    let languages = Languages::load()?;
    let submission = arguments.solution.read(&languages)?;
    let exam = exam(arguments, problem.clone(), &languages, common);
    let options = Options {
        style: arguments.solution.style,
        all: arguments.all,
        jobs: common.jobs(),
        shrink: (arguments.input.is_none() && !arguments.budget.is_zero())
            .then_some(Budget::Time(arguments.budget)),
    };
    let session = Session { arguments, options };
    let builder = common.builder(problem.folder().into_iter().collect());
    let judgement = match exam {
        Ok(exam) if arguments.watch => {
            return watch::execute(&session, &builder?, &exam, common.setup());
        }
        Ok(exam) => session.judge(builder.as_ref(), &exam, &submission)?,
        Err(fault @ Error::Input(_)) => return Err(fault),
        Err(fault) => Judgement::fault(&problem, &submission, &fault),
    };
    if arguments.json {
        output::print_json(&judgement)?;
    } else {
        output::print(&session.render(&judgement, &submission))?;
    }
    match judgement.verdict {
        Verdict::Accepted => Ok(Exit::Success),
        Verdict::JudgeError => Err(Error::Judge(judgement.message)),
        _ => Ok(Exit::NotAccepted),
    }
}

/// The cases that the flags ask for.
fn exam(
    arguments: &Arguments,
    problem: Problem,
    languages: &Languages,
    common: &Common,
) -> Result<Exam> {
    let exam = match (&arguments.input, &arguments.case) {
        (Some(text), _) => {
            Exam::of_input(problem, &super::typed_input::read(text)?, common.setup())?
        }
        (_, Some(id)) => Exam::new(problem, common.seed(), common.setup())?.select(id)?,
        _ if arguments.samples => Exam::of_samples(problem, common.setup())?,
        _ => Exam::new(problem, common.seed(), common.setup())?,
    };
    exam.check_factors(languages)?;
    if exam.selected.is_empty() {
        return Err(Error::input(
            format!("{} has no samples", exam.problem.slug),
            "leave out --samples",
        ));
    }
    Ok(exam)
}

/// How one command judges and shows its solution, once or on every save.
pub struct Session<'a> {
    arguments: &'a Arguments,
    options: Options,
}

impl Session<'_> {
    pub fn solution(&self) -> &Solution {
        &self.arguments.solution
    }

    pub fn is_json(&self) -> bool {
        self.arguments.json
    }

    /// Fails only on bad input: a fault of the judge, even one that left no builder, is `JE`.
    pub fn judge(
        &self,
        builder: Result<&Builder, &Error>,
        exam: &Exam,
        submission: &Submission,
    ) -> Result<Judgement> {
        let judged = builder
            .map_err(Error::clone)
            .and_then(|builder| judge::judge(builder, exam, submission, &self.options));
        let judgement = match judged {
            Ok(judgement) => judgement,
            Err(fault @ Error::Input(_)) => return Err(fault),
            Err(fault) => Judgement::fault(&exam.problem, submission, &fault),
        };
        if exam.is_whole && judgement.verdict == Verdict::Accepted {
            solved::record(&exam.problem);
        }
        Ok(judgement)
    }

    pub fn render(&self, judgement: &Judgement, submission: &Submission) -> Screen {
        let mut screen = report::run::render(judgement, &submission.language.name);
        // A program that only waited has no growth to see.
        let is_costly = |case: &judge::CaseResult| match case.verdict {
            Verdict::TimeLimit => case.cpu_ms >= Some(0.9 * judgement.limits.cpu_ms),
            verdict => verdict == Verdict::MemoryLimit,
        };
        if judgement.cases.iter().any(is_costly) {
            screen.section(
                "See how its time and memory grow",
                &self.solution().command("profile", &[]),
            );
        }
        screen
    }
}
