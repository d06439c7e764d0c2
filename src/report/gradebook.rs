//! The class's scores as CSV.

use crate::class::Results;
use crate::error::{OrFault, Result};
use crate::judge::Points;

pub fn render(results: &Results) -> Result<Vec<u8>> {
    const WHAT: &str = "cannot write the gradebook";
    let slugs = || results.problems.iter().map(|problem| problem.slug.as_str());
    let score = |score: Option<Points>| score.map(|score| score.to_string()).unwrap_or_default();
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(
        ["id", "name"]
            .into_iter()
            .chain(slugs())
            .chain(["total", "status"])
            .map(as_text),
    )
    .or_fault(WHAT)?;
    for student in &results.students {
        let mut row = vec![as_text(&student.id), as_text(&student.name)];
        row.extend(slugs().map(|slug| score(student.scores.get(slug).copied())));
        row.extend([score(student.total), student.status.to_string()]);
        csv.write_record(row).or_fault(WHAT)?;
    }
    csv.into_inner().or_fault(WHAT)
}

/// Keeps a spreadsheet from taking a user's text for a formula.
fn as_text(text: &str) -> String {
    let text = crate::text::printable_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}
