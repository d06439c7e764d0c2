//! `judge autograde`, which an exported Gradescope autograder runs.

use super::{Common, Exit, output};
use crate::class::intake;
use crate::error::{OrFault, Result};
use crate::files::write_output;
use crate::judge::{self, Exam, Options};
use crate::language::{Builder, Setup};
use crate::problem;
use crate::report::gradescope;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder with the problem and the seed
    secret: PathBuf,
    /// A folder with one student's folder in it
    class: PathBuf,
    results: PathBuf,
}

/// On the judge's own fault this writes no results, so that Gradescope shows a failure and no zero.
pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let started = Instant::now();
    let settings = std::fs::read(arguments.secret.join(gradescope::SETTINGS))
        .or_fault("cannot read the autograder's settings")?;
    let (slug, seed): (String, u64) =
        serde_json::from_slice(&settings).or_fault("the autograder's settings are damaged")?;
    let setup = Setup {
        no_cache: true,
        no_sandbox: false,
        may_change_user: true,
        ..Setup::default()
    };
    let exam = Exam::new(
        problem::find(&arguments.secret.join(slug).to_string_lossy())?,
        seed,
        setup,
    )?;
    let builder = Builder::new(setup, vec![arguments.secret.clone()])?;
    let intake = intake::read(
        &arguments.class,
        std::slice::from_ref(&exam.problem),
        true,
        &builder.languages,
        &arguments.results,
    )?;
    let notes: Vec<String> = intake
        .handins
        .iter()
        .flat_map(|handin| &handin.notes)
        .chain(&intake.notes)
        .cloned()
        .collect();
    let options = Options::for_grading(common.jobs());
    let work = intake
        .handins
        .iter()
        .flat_map(|handin| &handin.works)
        .next();
    let judgement = work
        .map(|work| judge::judge(&builder, &exam, &work.submission, &options))
        .transpose()?;
    let results = gradescope::results(judgement.as_ref(), &notes, started.elapsed().as_secs());
    write_output(&arguments.results, output::json(&results)?.as_bytes())?;
    Ok(Exit::Success)
}
