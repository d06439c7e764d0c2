//! `judge export`

use super::{Common, Exit, output};
use crate::error::Result;
use crate::files::write_output;
use crate::judge::Exam;
use crate::problem;
use crate::report::gradescope;
use std::path::PathBuf;

/// Write a problem for another system
#[derive(clap::Args)]
pub struct Arguments {
    /// A path, a slug under ./problems, or a bundled slug
    problem: String,
    /// Make a Gradescope autograder, with a secret seed unless you give one
    #[arg(long, value_name = "ZIP")]
    gradescope: PathBuf,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let seed = common.seed.map_or_else(super::grade::fresh_seed, Ok)?;
    // Making the cases shows a mistake in the problem here, and not on the first submission.
    let exam = Exam::new(problem::find(&arguments.problem)?, seed, common.setup())?;
    write_output(
        &arguments.gradescope,
        &gradescope::archive(&exam.problem, seed)?,
    )?;
    output::note(format_args!(
        "wrote {}: upload it as the assignment's autograder",
        arguments.gradescope.display()
    ));
    Ok(Exit::Success)
}
