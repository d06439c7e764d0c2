//! `judge verify`

use super::{Common, Exit, output};
use crate::error::{Error, Result};
use crate::judge::Exam;
use crate::judge::verify::{Verification, verify};
use crate::report::terminal::{BAD, GOOD, Screen};
use crate::text::count;
use crate::{problem, report};
use serde_json::json;

/// Test a problem's cases, answers, solutions and time limit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge verify my-problem
  judge verify --json")]
pub struct Arguments {
    /// Paths or slugs [default: every local and bundled problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let names = match arguments.problems.as_slice() {
        [] => problem::slugs(),
        named => named.to_vec(),
    };
    let (mut results, mut failed, mut worst) = (Vec::new(), Vec::new(), Exit::Success);
    // One broken problem must not hide the state of the others.
    for name in &names {
        let exit = match verify_one(name, common) {
            Ok(verification) => {
                if !arguments.json {
                    let mut screen = report::verify::render(&verification);
                    if names.len() > 1 {
                        screen.end_line();
                    }
                    output::print(&screen)?;
                }
                results.push(json!(verification));
                if verification.verified {
                    Exit::Success
                } else {
                    Exit::NotAccepted
                }
            }
            Err(error) => {
                output::error(&error);
                results.push(
                    json!({ "problem": name, "verified": false, "error": error.to_string() }),
                );
                if matches!(error, Error::Input(_)) {
                    Exit::BadInput
                } else {
                    Exit::JudgeFailed
                }
            }
        };
        failed.extend((exit != Exit::Success).then_some(name.as_str()));
        worst = std::cmp::max_by_key(worst, exit, |exit| *exit as u8);
    }
    if arguments.json {
        output::print_json(
            &json!({ "format": 1, "verified": failed.is_empty(), "problems": results }),
        )?;
    } else if names.len() > 1 {
        let (mut screen, all) = (Screen::default(), count(names.len(), "problem"));
        output::print(match failed.len() {
            0 => screen.line(GOOD.bold(), format_args!("All {all} are verified")),
            some => screen.line(
                BAD.bold(),
                format_args!("Not verified, {some} of {all}: {}", failed.join(", ")),
            ),
        })?;
    }
    Ok(worst)
}

fn verify_one(name: &str, common: &Common) -> Result<Verification> {
    let exam = Exam::new(problem::find(name)?, common.seed(), common.setup())?;
    let builder = common.builder(exam.problem.folder().into_iter().collect())?;
    verify(&builder, &exam, common.seed(), common.jobs())
}
