//! `judge export`

use super::{Common, Exit, output};
use crate::error::{Error, OrFault, Result};
use crate::files::{make_output_folder, write_output};
use crate::judge::Exam;
use crate::language::Languages;
use crate::problem;
use crate::report::{gradescope, kattis};
use crate::text::printable;
use std::fs;
use std::path::{Path, PathBuf};

/// Write a problem for another system, with a secret seed unless you give one
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("system").required(true))]
pub struct Arguments {
    /// A path, a slug under ./problems, or a bundled slug
    problem: String,
    /// Make a Gradescope autograder
    #[arg(long, value_name = "ZIP", group = "system")]
    gradescope: Option<PathBuf>,
    /// Make a Kattis problem package in a new or empty folder
    #[arg(long, value_name = "DIR", group = "system")]
    kattis: Option<PathBuf>,
    /// Keep the groups' points in the package, which BAPCtools then cannot read
    #[arg(long, conflicts_with = "gradescope")]
    scoring: bool,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let problem = problem::find(&arguments.problem)?;
    if problem.package.is_some() {
        return Err(Error::input(
            format!(
                "{} is a Kattis package, and exporting one is not supported",
                arguments.problem
            ),
            "judge it with `judge run` or `judge grade`, or export a problem that has a problem.toml",
        ));
    }
    let seed = common.seed.map_or_else(super::grade::fresh_seed, Ok)?;
    // Making the cases shows a mistake in the problem here, and not on the first submission.
    let exam = Exam::new(problem, seed, common.setup())?;
    if let Some(zip) = &arguments.gradescope {
        write_output(zip, &gradescope::archive(&exam.problem, seed)?)?;
        output::note(format_args!(
            "wrote {}: upload it as the assignment's autograder",
            zip.display()
        ));
    }
    if let Some(folder) = &arguments.kattis {
        for note in write_package(&exam, arguments.scoring, folder)? {
            output::note(printable(&note));
        }
        output::note(format_args!(
            "wrote {0} with the seed {seed}: `judge verify {0}` tries its submissions",
            folder.display()
        ));
    }
    Ok(Exit::Success)
}

/// The package is drafted beside `folder`, so that a refusal halfway leaves nothing.
fn write_package(exam: &Exam, is_scoring: bool, folder: &Path) -> Result<Vec<String>> {
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if !is_empty && folder.symlink_metadata().is_ok() {
        return Err(Error::input(
            format!("{} is not an empty folder", folder.display()),
            "name a new folder for the package",
        ));
    }
    let what = format!("cannot write {}", folder.display());
    // Drafting inside an empty folder keeps the folder itself, which may be the current one.
    let beside = if is_empty {
        folder
    } else {
        folder.parent().unwrap_or(folder)
    };
    let beside = Path::new(".").join(beside);
    make_output_folder(&beside)?;
    let scratch = tempfile::tempdir_in(&beside).or_fault(&what)?;
    let draft = scratch.path().join("package");
    let notes = kattis::write(exam, is_scoring, &Languages::load()?, &mut |name, bytes| {
        write_output(&draft.join(name), bytes)
    })?;
    make_output_folder(folder)?;
    for entry in fs::read_dir(&draft).or_fault(&what)? {
        let entry = entry.or_fault(&what)?;
        fs::rename(entry.path(), folder.join(entry.file_name())).or_fault(&what)?;
    }
    Ok(notes)
}
