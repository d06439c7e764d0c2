//! `judge profile`

use super::run::{Solution, parse_seconds};
use super::{Common, Exit, output};
use crate::error::Result;
use crate::judge::profile::{self, Fit, Growth, Point, Profile};
use crate::judge::{self};
use crate::report;
use crate::report::terminal::{Screen, style_of};
use crate::verdict::Verdict;
use serde_json::{Value, json};
use std::time::Duration;

/// Measure how a solution's time and memory grow with the input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge profile stone-game-margin solution.py
  judge profile stone-game-margin solution.py --json")]
pub struct Arguments {
    #[command(flatten)]
    solution: Solution,
    /// The CPU time to spend; more gives larger sizes and less noise
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = parse_seconds)]
    budget: Duration,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let solution = &arguments.solution;
    let (exam, submission, builder) = solution.for_fresh_inputs(common)?;
    let (screen, json, failed) = match judge::build(&builder, &exam, &submission, solution.style)?.1
    {
        Err(rejection) => {
            let mut screen = Screen::default();
            screen
                .line(style_of(Verdict::CompileError).bold(), "CE compile error")
                .section("Compiler", &rejection.0);
            let nothing = json!({ "growth": Growth::Unclear, "points": [] });
            let stopped =
                json!({ "verdict": Verdict::CompileError, "n": null, "message": rejection.0 });
            let json = json!({ "format": 1, "time": nothing, "memory": nothing, "stopped": stopped, "wrong_at": null });
            (screen, json, true)
        }
        Ok(program) => {
            let progress = output::Progress::counter("runs measured");
            let profile =
                profile::measure(&exam, &program, common.seed(), arguments.budget, &|| {
                    progress.step()
                })?;
            if profile.points.is_empty() {
                // A runtime that cannot start at all looks like a program that always fails.
                builder.self_test(&submission.language)?;
            }
            (
                report::profile::render(&profile, program.language()),
                to_json(&profile),
                profile.failure().is_some(),
            )
        }
    };
    if arguments.json {
        output::print_json(&json)?;
    } else {
        output::print(&screen)?;
    }
    Ok(if failed {
        Exit::NotAccepted
    } else {
        Exit::Success
    })
}

fn to_json(profile: &Profile) -> Value {
    let series = |fit: &Fit, unit: &str, cost: fn(&Point) -> Value| {
        let point = |point: &Point| json!({ "n": point.n, unit: cost(point), "runs": point.runs });
        let points: Vec<_> = profile.points.iter().map(point).collect();
        json!({ "growth": fit.growth, "doubt": fit.doubt, "start_up": fit.start_up, "points": points })
    };
    json!({
        "format": 1,
        "time": series(&profile.time, "cpu_ms", |point| point.cpu_ms.into()),
        "memory": series(&profile.memory, "memory_kib", |point| point.memory_kib.into()),
        "stopped": profile.stopped.as_ref().map(|stop| json!({ "verdict": stop.verdict, "n": stop.n, "message": stop.run.message })),
        "wrong_at": profile.wrong.as_ref().map(|wrong| wrong.n),
    })
}
