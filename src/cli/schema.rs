//! `judge schema`

use super::{Exit, output};
use crate::error::Result;

/// Print the JSON Schema of problem.toml, for editors
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge schema > problem.schema.json")]
pub struct Arguments {}

pub fn execute() -> Result<Exit> {
    output::print_json(&crate::problem::schema())?;
    Ok(Exit::Success)
}
