//! Chooses the columns that take the scores, and reads their maximums.

use super::sheet::number;
use super::table::{Role, System, Table};
use crate::class::GradedProblem;
use crate::error::{Error, Result};
use crate::text::{folded, printable_line, spreadsheet_text};
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// What systems and teachers put after a title: a column's id, a maximum, or both.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\s*(\[[^\[]*\]\s*(\|\s*\d+)?|\|\s*\d+|[(（]([^(（]*\d[^(（]*|real)[)）]|(/|out of)\s*[\d.,]+)$",
    )
    .expect("a valid pattern")
});
static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:\[[^:]*:\D*|/\s*|out of\s*|max\w*\W*)(\d[\d.,]*)|(\d[\d.,]*)\s*(?:pts|points|marks)").expect("a valid pattern")
});

/// A column to fill in.
pub struct Target {
    pub column: usize,
    /// Its heading, if the roster does not have the column yet.
    pub added: Option<String>,
    /// The slugs of the problems that count towards it.
    pub problems: Vec<String>,
    /// By row. Empty if the roster states none.
    pub maximums: HashMap<usize, f64>,
}

fn split_heading(heading: &str) -> (&str, &str) {
    heading.split_at(
        SUFFIX
            .find(heading)
            .map_or(heading.len(), |suffix| suffix.start()),
    )
}

impl Table {
    pub fn targets(&self, asked: Option<&str>, problems: &[GradedProblem]) -> Result<Vec<Target>> {
        let slugs = || {
            problems
                .iter()
                .map(|problem| problem.slug.clone())
                .collect()
        };
        let candidates = self.candidates();
        let can_add = self.system == System::Plain && candidates.is_empty();
        if let Some(name) = asked {
            let exact: Vec<_> = self
                .writable()
                .filter(|&column| self.headings()[column] == name.trim())
                .collect();
            let found = if exact.is_empty() {
                self.named(&[name])
            } else {
                exact
            };
            let name_shown = printable_line(name);
            return match found[..] {
                [column] => Ok(vec![self.target(column, slugs())?]),
                [] if can_add => Ok(vec![self.added(name, slugs())]),
                [] => Err(self.undecided(
                    &format!("no grade column is named `{name_shown}`"),
                    &candidates,
                )),
                _ => {
                    Err(self
                        .undecided(&format!("several columns are named `{name_shown}`"), &found))
                }
            };
        }
        let mut own = Vec::new();
        for problem in problems {
            match self.named(&[&problem.slug, &problem.title])[..] {
                [] => {}
                [column] if !own.contains(&column) => own.push(column),
                ref found => {
                    return Err(self.undecided(
                        &format!("it is not clear which column is for {}", problem.slug),
                        found,
                    ));
                }
            }
        }
        if own.len() == problems.len() {
            return own
                .iter()
                .zip(problems)
                .map(|(&column, problem)| self.target(column, vec![problem.slug.clone()]))
                .collect();
        }
        let general = match self.system {
            System::Moodle => self
                .column(Role::Maximum)
                .and_then(|column| column.checked_sub(1))
                .into_iter()
                .collect(),
            System::Plain => self.named(&[
                "grade",
                "score",
                "mark",
                "points",
                "points awarded",
                "total score",
            ]),
            System::Canvas | System::Blackboard => Vec::new(),
        };
        match (&general[..], problems) {
            (&[column], _) if own.is_empty() => Ok(vec![self.target(column, slugs())?]),
            (_, [problem]) if can_add && own.is_empty() => {
                Ok(vec![self.added(&problem.slug, slugs())])
            }
            _ if can_add && own.is_empty() => Ok(vec![self.added("total", slugs())]),
            _ => {
                let lacking = problems
                    .iter()
                    .filter(|problem| self.named(&[&problem.slug, &problem.title]).is_empty());
                let lacking: Vec<_> = lacking.map(|problem| problem.slug.as_str()).collect();
                Err(self.undecided(
                    &format!("no column is named like {}", lacking.join(" or ")),
                    &candidates,
                ))
            }
        }
    }

    fn writable(&self) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(|&column| {
            self.roles[column] == Role::Other && !self.headings()[column].is_empty()
        })
    }

    fn named(&self, names: &[&str]) -> Vec<usize> {
        let names: Vec<_> = names
            .iter()
            .map(|name| folded(name))
            .filter(|name| !name.is_empty())
            .collect();
        let is_named = |&column: &usize| {
            let heading = &self.headings()[column];
            [heading, split_heading(heading).0]
                .iter()
                .any(|text| names.contains(&folded(text)))
        };
        self.writable().filter(is_named).collect()
    }

    /// The columns that look like grades.
    fn candidates(&self) -> Vec<usize> {
        let is_grade = |&column: &usize| {
            let mut cells = self
                .students
                .iter()
                .map(|&row| self.sheet.rows[row].cell(column));
            !split_heading(&self.headings()[column]).1.is_empty()
                || self.system != System::Canvas
                    && cells.all(|cell| cell.is_empty() || number(cell).is_some())
        };
        self.writable().filter(is_grade).collect()
    }

    fn undecided(&self, cause: &str, candidates: &[usize]) -> Error {
        if candidates.is_empty() {
            return Error::input(
                format!("{}: {cause}", self.path),
                "create the assignment in your course site, and export the roster again",
            );
        }
        Error::input(
            format!(
                "{}: {cause}. The candidates are:{}",
                self.path,
                self.list(candidates)
            ),
            "choose one with --column NAME, or add a column for these scores to the roster",
        )
    }

    fn added(&self, heading: &str, problems: Vec<String>) -> Target {
        let widths = self
            .students
            .iter()
            .map(|&row| self.sheet.rows[row].cells.len());
        Target {
            column: widths.fold(self.roles.len(), usize::max),
            added: Some(spreadsheet_text(heading)),
            problems,
            maximums: HashMap::new(),
        }
    }

    fn target(&self, column: usize, problems: Vec<String>) -> Result<Target> {
        let heading = &self.headings()[column];
        let (_, suffix) = split_heading(heading);
        let refuse = |row: usize, cause: String, next_step: &str| {
            let place = format!("{}:{}", self.path, self.sheet.rows[row].line);
            Error::input(
                printable_line(&format!("{place}: the column `{heading}` {cause}")),
                next_step,
            )
        };
        if ["percentage", "letter", "text", "complete"]
            .iter()
            .any(|display| folded(suffix).contains(display))
        {
            return Err(refuse(
                self.header,
                "does not hold points".into(),
                "set its primary display to Score, and export the roster again",
            ));
        }
        let in_heading = MAXIMUM
            .captures(suffix)
            .and_then(|found| found.get(1).or(found.get(2)));
        let beside = match self.system {
            System::Moodle => self.column(Role::Maximum),
            _ => Some(column + 1).filter(|&next| self.roles.get(next) == Some(&Role::Maximum)),
        };
        let mut maximums = HashMap::new();
        for &student in &self.students {
            let (row, text) = match (self.points_possible, beside, in_heading) {
                (Some(row), ..) => (row, self.sheet.rows[row].cell(column)),
                (_, Some(beside), _) => (student, self.sheet.rows[student].cell(beside)),
                (.., Some(text)) => (self.header, text.as_str()),
                _ => break,
            };
            let maximum = number(text).filter(|&maximum| maximum > 0.0).ok_or_else(|| {
                refuse(row, format!("has `{text}` as its maximum"), "give it a maximum above zero, written like 20 or 12.5, or choose another with --column NAME")
            })?;
            maximums.insert(student, maximum);
        }
        Ok(Target {
            column,
            added: None,
            problems,
            maximums,
        })
    }
}
