//! `judge list`

use super::{Exit, output};
use crate::error::Result;
use crate::problem::{self, Problem};
use crate::report;

pub fn execute() -> Result<Exit> {
    output::print(&report::problem::list(&problems(), crate::solved::contains))?;
    Ok(Exit::Success)
}

/// The local and the bundled problems. A broken one gets a warning, and does not hide the others.
pub fn problems() -> Vec<Problem> {
    let mut problems: Vec<_> = problem::slugs()
        .into_iter()
        .filter_map(|slug| {
            problem::find(&slug)
                .inspect_err(|cause| output::warn(cause))
                .ok()
        })
        .collect();
    problems.sort_by_key(|problem: &Problem| problem.order.unwrap_or(u32::MAX));
    problems
}
