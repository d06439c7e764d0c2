//! `judge list`

use super::{Exit, output};
use crate::error::Result;
use crate::{problem, report};

pub fn execute() -> Result<Exit> {
    // One broken problem should not hide the others.
    let found = problem::slugs().into_iter().filter_map(|slug| {
        problem::find(&slug)
            .inspect_err(|cause| output::warn(cause))
            .ok()
    });
    output::print(&report::problem::list(&found.collect::<Vec<_>>()))?;
    Ok(Exit::Success)
}
