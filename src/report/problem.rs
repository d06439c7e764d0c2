//! Problems in the terminal: the list, and one problem in full.

use super::markdown;
use super::terminal::{BOLD, DIM, GOOD, PLAIN, Screen, cell, duration};
use crate::cases;
use crate::error::Result;
use crate::judge::{Exam, Points};
use crate::language::Languages;
use crate::problem::Problem;
use crate::problem::kattis::Timing;

pub fn list(problems: &[Problem], is_solved: impl Fn(&Problem) -> bool) -> Screen {
    let rows: Vec<_> = problems
        .iter()
        .map(|problem| {
            vec![
                cell(BOLD, &problem.slug),
                cell(PLAIN, &problem.title),
                cell(GOOD, if is_solved(problem) { "✓ solved" } else { "" }),
            ]
        })
        .collect();
    let mut screen = Screen::default();
    screen.table("", &rows);
    screen
}

/// `exam` holds the samples.
pub fn show(exam: &Exam, languages: &Languages, width: usize) -> Result<Screen> {
    let problem = &exam.problem;
    let mut screen = Screen::default();
    screen
        .put(BOLD, &problem.title)
        .line(DIM, format_args!("  {}", problem.slug));
    if let Some(statement) = &problem.statement {
        markdown::render(&mut screen, statement, &problem.title, width);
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
    limits(&mut screen, exam, languages);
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
    // The sample files of an interactive package are its validator's secrets.
    let shows_samples = !(problem.package.is_some() && problem.check.interactive);
    for index in exam.samples().filter(|_| shows_samples) {
        sample(&mut screen, exam, index)?;
    }
    Ok(screen)
}

/// The memory, and the time of each set of languages that share one.
fn limits(screen: &mut Screen, exam: &Exam, languages: &Languages) {
    let mut by_time = std::collections::BTreeMap::<_, Vec<&str>>::new();
    for language in languages.all() {
        by_time
            .entry(exam.limits(language).cpu)
            .or_default()
            .push(&language.name);
    }
    let mut rows = vec![vec![
        cell(PLAIN, exam.problem.limits.memory),
        cell(DIM, "of memory"),
    ]];
    rows.extend(by_time.iter().map(|(time, names)| {
        vec![
            cell(PLAIN, duration(time.as_secs_f64() * 1000.0)),
            cell(DIM, format_args!("of CPU time in {}", names.join(", "))),
        ]
    }));
    if let Some(Timing::Known(origin)) =
        exam.problem.package.as_ref().map(|package| &package.timing)
    {
        rows.push(vec![cell(PLAIN, ""), cell(DIM, origin)]);
    }
    screen.heading("Limits for each case").table("  ", &rows);
}

/// As a function sees it, where the problem has types, and as a program does.
fn sample(screen: &mut Screen, exam: &Exam, index: usize) -> Result<()> {
    let problem = &exam.problem;
    let (input, answer) = (exam.cases.input(index)?, exam.cases.answer(index)?);
    screen.heading(format_args!("Sample {}", index + 1));
    if let Some(values) = exam.values_of(&input).filter(|values| !values.is_empty()) {
        let named = problem.inputs.iter().zip(values);
        let named: Vec<_> = named
            .map(|(input, value)| format!("{} = {value}", input.name))
            .collect();
        screen.put(PLAIN, format_args!("  {}", named.join(", ")));
        if let Some(value) = cases::read_answer(problem, &answer) {
            screen.put(DIM, "  ->  ").put(PLAIN, value);
        }
        screen.end_line();
    }
    // A dialogue has no fixed output, and an empty one would read as "print nothing".
    let output = (!problem.check.interactive).then_some(("  standard output", answer));
    for (label, bytes) in [("  standard input", input)].into_iter().chain(output) {
        screen
            .line(DIM, label)
            .lines("    ", PLAIN, &String::from_utf8_lossy(&bytes));
    }
    Ok(())
}
