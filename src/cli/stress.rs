//! `judge stress`

use super::run::{Solution, parse_seconds};
use super::{Common, Exit, output};
use crate::error::Result;
use crate::judge::stress::{self, Search};
use crate::judge::{self, Budget};
use crate::report;
use crate::report::terminal::{GOOD, PLAIN, Screen, style_of};
use crate::text::count;
use crate::verdict::Verdict;
use serde_json::json;
use std::time::Duration;

const SHRINK_TIME: Duration = Duration::from_secs(2);
/// A longer input is replayed by its seed, not written into the command.
const LONGEST_ARGUMENT: usize = 2000;

/// Search fresh inputs, small ones first, for one that a solution fails
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge stress predict-the-winner solution.py
  judge stress predict-the-winner solution.py --seed 7 --count 5000")]
pub struct Arguments {
    #[command(flatten)]
    solution: Solution,
    /// How long to search
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    budget: Duration,
    /// Stop after this many inputs instead
    #[arg(long, value_name = "N", conflicts_with = "budget")]
    count: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let solution = &arguments.solution;
    let (exam, submission, builder) = solution.for_fresh_inputs(common)?;
    let seed = common.seed.map_or_else(super::grade::fresh_seed, Ok)?;
    let mut screen = Screen::default();
    let (verdict, tried, example) =
        match judge::build(&builder, &exam, &submission, solution.style)?.1 {
            Err(rejection) => {
                screen
                    .line(style_of(Verdict::CompileError).bold(), "CE compile error")
                    .section("Compiler", &rejection.0);
                (Verdict::CompileError, 0, None)
            }
            Ok(program) => {
                let budget = arguments
                    .count
                    .map_or(Budget::Time(arguments.budget), Budget::Runs);
                let progress = output::Progress::counter("inputs tried");
                let searched = Search {
                    seed,
                    budget,
                    jobs: common.jobs(),
                    most_items: usize::MAX,
                }
                .run(&exam, &program, &|| progress.step())?;
                let verdict = searched
                    .failure
                    .as_ref()
                    .map_or(Verdict::Accepted, |(_, attempt)| attempt.verdict);
                let example = searched
                    .failure
                    .map(|failure| stress::counterexample(&exam, &program, failure, SHRINK_TIME));
                (verdict, searched.tried, example.transpose()?.flatten())
            }
        };
    let replay = example.as_ref().map(|example| match example.text.len() {
        ..=LONGEST_ARGUMENT => solution.command("run", &["--input", &example.text]),
        _ => solution.command(
            "stress",
            &[
                "--seed",
                &seed.to_string(),
                "--count",
                &(2 * tried).to_string(),
            ],
        ),
    });
    if let (Some(example), Some(replay)) = (&example, &replay) {
        screen.put(
            style_of(verdict).bold(),
            format_args!("{verdict} {}", verdict.meaning()),
        );
        screen.line(
            PLAIN,
            format_args!(" after {}: {}", count(tried, "input"), example.run.message),
        );
        report::run::counterexample(&mut screen, example);
        screen.section("Run it again", replay);
    } else if verdict == Verdict::Accepted {
        screen.line(
            GOOD,
            format_args!("No failure in {}.", count(tried, "fresh input")),
        );
    }
    if arguments.json {
        output::print_json(
            &json!({ "format": 1, "verdict": verdict, "counterexample": example, "tried": tried, "seed": seed, "replay": replay }),
        )?;
    } else {
        output::print(&screen)?;
    }
    Ok(if verdict == Verdict::Accepted {
        Exit::Success
    } else {
        Exit::NotAccepted
    })
}
