//! `judge grade`

use super::publish::{Destination, report_faults};
use super::{Common, Exit, output};
use crate::class::{Graded, GradedProblem, Grader, Journal, intake, shards};
use crate::error::{Error, OrFault, Result};
use crate::files::{random_bytes, write_output};
use crate::judge::Exam;
use crate::language::Languages;
use crate::problem::{self, Problem};
use crate::text::count;
use std::path::{Path, PathBuf};

/// Grade a class
#[derive(clap::Args)]
pub struct Arguments {
    /// A download from Canvas, Moodle, Blackboard, Gradescope or GitHub Classroom, or a folder of students
    path: PathBuf,
    /// A problem to grade [default: those that the files are named after]
    #[arg(long, value_name = "P")]
    problem: Vec<String>,
    /// Grade only part I of N, for `judge merge`
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    destination: Destination,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("write it as I/N with I from 1 to N, such as 1/4")
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let out = &arguments.destination.out;
    if arguments.shard.is_some() && common.seed.is_none() {
        return Err(Error::input(
            "--shard needs --seed, so that all shards get the same cases",
            "choose a large secret number, and give it to every shard",
        ));
    }
    let (problems, mut intake) = read_class(arguments, &Languages::load()?)?;
    let shard = arguments
        .shard
        .map(|(index, count)| shards::select(&mut intake, index, count))
        .transpose()?;
    let (publisher, earlier) = arguments
        .destination
        .open(&problems.iter().map(GradedProblem::of).collect::<Vec<_>>())?;
    let earlier_seed = earlier.as_ref().map(|results| results.seed);
    let journal = Journal::open(out, earlier, !common.no_cache)?;
    let seed = seed(out, common.seed, earlier_seed)?;
    let private = problems
        .iter()
        .filter_map(|problem| problem.folder())
        .chain([arguments.path.clone(), out.clone()]);
    let builder = common.builder(private.collect())?;
    let exams = problems
        .into_iter()
        .map(|problem| Exam::new(problem, seed, common.setup()))
        .collect::<Result<Vec<_>>>()?;
    exams
        .iter()
        .try_for_each(|exam| exam.check_factors(&builder.languages))?;

    let total = intake.handins.iter().map(|handin| handin.works.len()).sum();
    let progress = output::Progress::new("grading", total);
    let grader = Grader {
        builder: &builder,
        exams: &exams,
        seed,
        jobs: common.jobs(),
        journal: &journal,
    };
    let Graded {
        results,
        faults,
        ran,
    } = grader.grade(intake, shard, &|| progress.step());
    drop(progress);
    output::note(format_args!(
        "judged {}, {} unchanged",
        count(ran, "submission"),
        total - ran - faults.len()
    ));
    publisher.publish(results, &builder.languages)?;
    journal.close();
    Ok(report_faults(&faults, arguments.destination.strict))
}

/// The problems to grade, and what each student handed in.
fn read_class(
    arguments: &Arguments,
    languages: &Languages,
) -> Result<(Vec<Problem>, intake::Intake)> {
    let named = !arguments.problem.is_empty();
    let mut problems = if named {
        arguments
            .problem
            .iter()
            .map(|name| problem::find(name))
            .collect::<Result<_>>()?
    } else {
        super::list::problems()
    };
    if let Some((_, twice)) = problems.iter().enumerate().find(|(index, problem)| {
        problems[..*index]
            .iter()
            .any(|other| other.slug == problem.slug)
    }) {
        return Err(Error::input(
            format!("two problems are called {}", twice.slug),
            "give each --problem once, under a name of its own",
        ));
    }
    let intake = intake::read(
        &arguments.path,
        &problems,
        named,
        languages,
        &arguments.destination.out,
    )?;
    problems.retain(|problem| {
        named
            || intake
                .handins
                .iter()
                .flat_map(|handin| &handin.works)
                .any(|work| work.problem == problem.slug)
    });
    if problems.is_empty() {
        let cause = format!(
            "no file in {} is named after a problem or defines its function",
            arguments.path.display()
        );
        return Err(Error::input(
            cause,
            "say which problem it is with --problem; `judge list` shows them",
        ));
    }
    Ok((problems, intake))
}

/// The seed asked for, else the one that this folder was graded with, else a fresh one.
fn seed(out: &Path, asked: Option<u64>, earlier: Option<u64>) -> Result<u64> {
    let path = out.join("seed");
    let stored = || std::fs::read_to_string(&path).ok()?.trim().parse().ok();
    let seed = asked
        .or_else(stored)
        .or(earlier)
        .map_or_else(fresh_seed, Ok)?;
    // Padded, so that the file's size says nothing.
    write_output(&path, format!("{seed:<20}\n").as_bytes())?;
    Ok(seed)
}

/// Has 53 bits, so that every JSON reader keeps it exact.
pub fn fresh_seed() -> Result<u64> {
    random_bytes()
        .map(|bytes| u64::from_le_bytes(bytes) >> 11)
        .or_fault("cannot draw a seed")
}
