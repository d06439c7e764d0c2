//! Problems in the terminal: the list, and one problem in full.

use super::terminal::{BOLD, DIM, PLAIN, Screen, cell, duration};
use crate::error::Result;
use crate::judge::{Exam, Points};
use crate::problem::Problem;

pub fn list(problems: &[Problem]) -> Screen {
    let rows: Vec<_> = problems
        .iter()
        .map(|problem| vec![cell(BOLD, &problem.slug), cell(PLAIN, &problem.title)])
        .collect();
    let mut screen = Screen::default();
    screen.table("", &rows);
    screen
}

/// `exam` holds the samples.
pub fn show(exam: &Exam) -> Result<Screen> {
    let problem = &exam.problem;
    let mut screen = Screen::default();
    screen
        .put(BOLD, &problem.title)
        .line(DIM, format_args!("  {}", problem.slug));
    if let Some(statement) = &problem.statement {
        screen.end_line().lines("", PLAIN, statement);
    }
    screen.section("Input", &problem.describe_inputs().join("\n"));
    if let Some(function) = &problem.function {
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|(name, kind)| format!("{name}: {kind}"))
            .collect();
        screen.section(
            "Function",
            &format!(
                "{}({}) -> {}",
                function.name,
                parameters.join(", "),
                function.returns
            ),
        );
    }
    let time = duration(problem.limits.time.as_secs_f64() * 1000.0);
    screen.section(
        "Limits",
        &format!(
            "{time} of CPU time a case, before the language's factor; {} of memory",
            problem.limits.memory
        ),
    );
    let row = |group: &crate::problem::Group| {
        vec![
            cell(PLAIN, &group.name),
            cell(PLAIN, format!("{} points", Points::new(group.points))),
            cell(DIM, group.describe_limits().join("; ")),
        ]
    };
    screen
        .heading("Groups")
        .table("  ", &problem.groups.iter().map(row).collect::<Vec<_>>());
    for index in exam.samples() {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        screen.heading(format_args!("Sample {}", index + 1));
        screen
            .line(DIM, "  input")
            .lines("    ", PLAIN, &text(exam.cases.input(index)?));
        screen
            .line(DIM, "  answer")
            .lines("    ", PLAIN, &text(exam.cases.answer(index)?));
    }
    Ok(screen)
}
