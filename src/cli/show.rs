//! `judge show`

use super::{Common, Exit, output};
use crate::error::Result;
use crate::judge::Exam;
use crate::language::Languages;
use crate::{problem, report};

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge show predict-the-winner
  judge show ./problems/my-problem")]
pub struct Arguments {
    /// A path, a slug under ./problems, or a bundled slug
    problem: String,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let exam = Exam::of_samples(problem::find(&arguments.problem)?, common.setup())?;
    let languages = Languages::load()?;
    output::print(&report::problem::show(&exam, &languages, output::width())?)?;
    Ok(Exit::Success)
}
