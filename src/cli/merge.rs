//! `judge merge`

use super::Exit;
use super::publish::{Destination, report_faults};
use crate::class::{Results, shards};
use crate::error::{Error, Result};
use crate::language::Languages;
use crate::verdict::Verdict;
use std::path::PathBuf;

/// Put the shards of one grading together
#[derive(clap::Args)]
pub struct Arguments {
    /// Each shard's --out folder
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    let parts = arguments
        .shards
        .iter()
        .map(|folder| Ok((folder.clone(), Results::read(folder)?)));
    let results = shards::merge(parts.collect::<Result<_>>()?)?;
    let mut faults = Vec::new();
    for student in &results.students {
        for judgement in student
            .submissions
            .iter()
            .map(|submission| &submission.judgement)
            .filter(|judged| judged.verdict == Verdict::JudgeError)
        {
            let fault = if judgement.toolchain_missing {
                Error::MissingToolchain
            } else {
                Error::Judge
            };
            faults.push((student.id.clone(), fault(judgement.message.clone())));
        }
    }
    let (publisher, _) = arguments.destination.open(&results.problems)?;
    publisher.publish(results, &Languages::load()?)?;
    Ok(report_faults(&faults, arguments.destination.strict))
}
