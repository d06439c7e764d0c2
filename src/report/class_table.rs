//! A graded class in the terminal: students by problems.

use super::terminal::{BOLD, DIM, PLAIN, Screen, WARNING, cell, style_of};
use crate::class::{Move, Results, Student};

pub fn render(results: &Results) -> Screen {
    let slugs = || results.problems.iter().map(|problem| problem.slug.as_str());
    let row = |student: &Student| {
        let scores = slugs().map(|slug| {
            match student
                .submission(slug)
                .map(|submission| &submission.judgement)
                .map(|judged| (judged.verdict, judged.score))
            {
                Some((verdict, Some(score))) => {
                    cell(style_of(verdict), format_args!("{verdict:<3} {score}"))
                }
                Some((_, None)) => cell(WARNING, "not graded"),
                None => cell(DIM, "-"),
            }
        });
        let total = student
            .total
            .map_or(cell(WARNING, student.status), |total| cell(BOLD, total));
        [cell(PLAIN, &student.name)]
            .into_iter()
            .chain(scores)
            .chain([total])
            .collect()
    };
    let header = ["student"]
        .into_iter()
        .chain(slugs())
        .chain(["total"])
        .map(|title| cell(BOLD, title))
        .collect();
    let rows: Vec<_> = [header]
        .into_iter()
        .chain(results.students.iter().map(row))
        .collect();
    let mut screen = Screen::default();
    screen.table("", &rows);
    screen
}

/// Whose score a regrade changed.
pub fn moves(moves: &[Move]) -> Screen {
    let row = |moved: &Move| {
        vec![
            cell(PLAIN, &moved.name),
            cell(PLAIN, format_args!("{} -> {}", moved.before, moved.after)),
        ]
    };
    let mut screen = Screen::default();
    screen.heading(if moves.is_empty() {
        "No score moved."
    } else {
        "Scores that moved"
    });
    screen.table("  ", &moves.iter().map(row).collect::<Vec<_>>());
    screen
}
