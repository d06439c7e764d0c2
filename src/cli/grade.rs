//! `judge grade`

use super::{Common, Exit, output};
use crate::class::{self, Graded, intake};
use crate::error::{Error, OrFault, Result};
use crate::files::{make_output_folder, random_bytes, write_output};
use crate::judge::Exam;
use crate::{problem, report};
use std::path::{Path, PathBuf};

/// Grade a class
#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with one folder for each student
    path: PathBuf,
    /// A problem to grade [default: those that the files are named after]
    #[arg(long, value_name = "P")]
    problem: Vec<String>,
    /// The folder for the results
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Fail if a toolchain is missing
    #[arg(long)]
    strict: bool,
}

pub fn execute(arguments: &Arguments, common: &Common) -> Result<Exit> {
    let mut problems = arguments
        .problem
        .iter()
        .map(|name| problem::find(name))
        .collect::<Result<Vec<_>>>()?;
    let builder = common.builder(
        problems
            .iter()
            .filter_map(|problem| problem.folder.clone())
            .chain([arguments.path.clone()])
            .collect(),
    )?;
    let named = !problems.is_empty();
    if !named {
        problems = problem::slugs()
            .iter()
            .map(|slug| problem::find(slug))
            .collect::<Result<_>>()?;
    }
    let intake::Intake {
        layout,
        handins,
        notes,
    } = intake::read(
        &arguments.path,
        &problems,
        named,
        &builder.languages,
        &arguments.out,
    )?;
    let works = || handins.iter().flat_map(|handin| &handin.works);
    problems.retain(|problem| named || works().any(|work| work.problem == problem.slug));
    handins
        .iter()
        .flat_map(|handin| &handin.notes)
        .for_each(output::warn);
    make_output_folder(&arguments.out)?;
    let seed = seed(&arguments.out, common.seed)?;
    let exams = problems
        .into_iter()
        .map(|problem| Exam::new(problem, seed))
        .collect::<Result<Vec<_>>>()?;
    exams
        .iter()
        .try_for_each(|exam| exam.check_factors(&builder.languages))?;
    let progress = output::Progress::new("grading", handins.len());
    let Graded {
        mut results,
        faults,
    } = class::grade(&builder, &exams, &handins, seed, common.jobs(), &|| {
        progress.step()
    });
    drop(progress);
    (results.layout, results.notes) = (layout, notes);
    write_output(
        &arguments.out.join("results.json"),
        output::json(&results)?.as_bytes(),
    )?;
    write_output(
        &arguments.out.join("gradebook.csv"),
        &report::gradebook::render(&results, None, &Default::default())?,
    )?;
    write_output(
        &arguments.out.join("report.html"),
        report::html::render(&results)?.as_bytes(),
    )?;
    let feedback = arguments.out.join("feedback");
    make_output_folder(&feedback)?;
    for (name, text) in report::feedback::files(&results) {
        write_output(&feedback.join(name), text.as_bytes())?;
    }
    output::print(&report::class_table::render(&results))?;
    Ok(report_faults(&faults, arguments.strict))
}

/// Says who is left and why, once for each cause.
fn report_faults(faults: &[(String, Error)], strict: bool) -> Exit {
    let mut by_cause = indexmap::IndexMap::<String, indexmap::IndexSet<&str>>::new();
    for (student, fault) in faults {
        by_cause
            .entry(fault.to_string())
            .or_default()
            .insert(student);
    }
    for (cause, students) in by_cause {
        output::warn(format_args!(
            "not graded: {}\n{cause}",
            Vec::from_iter(students).join(", ")
        ));
    }
    let failed = faults
        .iter()
        .any(|(_, fault)| strict || !matches!(fault, Error::MissingToolchain(_)));
    if failed {
        Exit::JudgeFailed
    } else {
        Exit::Success
    }
}

/// The seed asked for, else the one that this folder was graded with, else a fresh one.
fn seed(out: &Path, asked: Option<u64>) -> Result<u64> {
    let path = out.join("seed");
    let stored = || std::fs::read_to_string(&path).ok()?.trim().parse().ok();
    // 53 bits, so that every JSON reader keeps it exact.
    let fresh = || {
        random_bytes()
            .map(|bytes| u64::from_le_bytes(bytes) >> 11)
            .or_fault("cannot draw a seed")
    };
    let seed = asked.or_else(stored).map_or_else(fresh, Ok)?;
    // Padded, so that the file's size says nothing.
    write_output(&path, format!("{seed:<20}\n").as_bytes())?;
    Ok(seed)
}
