//! A problem: its TOML model, its types and values, and its diagnostics.
//!
//! `find` locates the file, `raw` is what it says, and `load` checks that into a [`Problem`].

mod bounds;
mod expression;
mod find;
mod input;
mod load;
mod plan;
mod quantity;
mod raw;
mod shape;
#[cfg(test)]
pub mod tests;
mod types;
mod value;

pub use bounds::{Bounds, Ranges};
pub use find::{files, find, slugs};
pub use raw::Scoring;
pub use shape::Shape;
pub use types::{Signature, Type, Value};

use crate::diagnostic::Source;
use crate::{error::Error, reference::Builtin, size::Size};
use expression::Expression;
use std::{collections::BTreeMap, ops::Range, path::PathBuf, time::Duration};

/// A place in the problem file, in bytes.
pub type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Problem {
    pub slug: String,
    pub title: String,
    pub statement: Option<String>,
    pub limits: Limits,
    pub inputs: Vec<Input>,
    pub function: Option<Signature>,
    pub reference: Reference,
    pub samples: Vec<Sample>,
    pub groups: Vec<Group>,
    pub check: Check,
    /// Covers all that decides cases and verdicts, and neither comments nor layout.
    pub hash: String,
    /// `None` for a bundled problem.
    pub folder: Option<PathBuf>,
    /// What [`find`] takes to find this problem again, from any folder.
    pub origin: String,
    require: Vec<Expression>,
    source: Source,
}

#[derive(Clone, Debug)]
pub struct Limits {
    /// CPU time per case, before the language's factor.
    pub time: Duration,
    pub memory: Size,
    pub output: Size,
    /// By language id; these replace the languages' own factors.
    pub time_factors: BTreeMap<String, f64>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub ty: Type,
    pub bounds: Bounds,
}

/// Where the right answers come from.
#[derive(Clone, Debug)]
pub enum Reference {
    Builtin(Builtin),
}

/// How an output is compared with the answer.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// The absolute or relative error that a float may have.
    pub tolerance: Option<f64>,
    pub unordered: bool,
    pub exact: bool,
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub input: Vec<Value>,
    pub answer: Option<Value>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// The problem's inputs, narrowed by the group's `limit`.
    pub inputs: Vec<Input>,
    pub entries: Vec<Entry>,
    /// The group's `limit` alone.
    narrowed: Vec<Input>,
}

/// One item of a group's `generate` list.
#[derive(Clone, Debug)]
pub struct Entry {
    pub count: usize,
    pub shapes: Vec<Shape>,
    /// The group's inputs, narrowed by the entry's `limit`.
    pub inputs: Vec<Input>,
    pub literal: Option<Vec<Value>>,
    pub answer: Option<Value>,
    /// Names the entry's random stream by what the entry says, not by where it stands.
    pub stream: String,
    pub span: Span,
}

impl Problem {
    pub fn answer_type(&self) -> Option<&Type> {
        let Reference::Builtin(builtin) = &self.reference;
        let declared = self.function.as_ref().map(|function| &function.returns);
        declared.or(Some(builtin.returns()))
    }

    /// One line for each input, then one for each condition.
    pub fn describe_inputs(&self) -> Vec<String> {
        let inputs = self.inputs.iter().map(|input| {
            let mut parts = vec![format!("{}: {}", input.name, input.ty)];
            parts.extend(input.bounds.describe());
            parts.join(", ")
        });
        inputs
            .chain(self.require.iter().map(Expression::to_string))
            .collect()
    }

    /// Checks `values` against `inputs` (the problem's, a group's or an entry's) and `require`.
    pub fn admits(&self, inputs: &[Input], values: &[Value]) -> Result<(), String> {
        if inputs.len() != values.len() {
            return Err(format!(
                "expected {} inputs, got {}",
                inputs.len(),
                values.len()
            ));
        }
        for (index, (input, value)) in inputs.iter().zip(values).enumerate() {
            input.admits(value, &values[..index])?;
        }
        for condition in &self.require {
            if !condition.holds(values)? {
                return Err(format!("`{condition}` does not hold"));
            }
        }
        Ok(())
    }

    /// A mistake in the problem file that shows only when cases are made.
    pub fn error(&self, span: &Span, cause: &str, next_step: &str) -> Error {
        self.source.error(span.clone(), cause, next_step)
    }
}

impl Group {
    /// One line for each input that the group narrows.
    pub fn describe_limits(&self) -> Vec<String> {
        let line =
            |input: &Input| format!("{}: {}", input.name, input.bounds.describe().join(", "));
        self.narrowed.iter().map(line).collect()
    }
}
