//! `problem.toml` as it is written, with the place of each value and nothing checked yet.
//!
//! The serialised form of an [`Entry`] names its random stream, so a key that is added to it or to
//! [`Limit`] must be skipped when absent. Otherwise every problem's cases change.

use super::Shape;
use crate::reference::Builtin;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

pub type Pair = Spanned<Vec<toml::Value>>;
pub type Narrowing = BTreeMap<Spanned<String>, Limit>;
pub type Literal = Spanned<BTreeMap<String, toml::Value>>;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Problem {
    pub format: Spanned<u32>,
    #[serde(skip_serializing)]
    pub title: String,
    #[serde(skip_serializing)]
    pub order: Option<u32>,
    #[serde(default)]
    pub require: Vec<Spanned<String>>,
    #[serde(default)]
    pub limits: Limits,
    pub function: Option<Function>,
    pub input: Option<Spanned<Vec<Input>>>,
    pub reference: Option<Spanned<Reference>>,
    pub check: Option<Spanned<Check>>,
    pub interactor: Option<Spanned<Interactor>>,
    #[serde(default)]
    pub sample: Vec<Spanned<Sample>>,
    #[serde(default)]
    pub group: Vec<Group>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub time: Option<Spanned<String>>,
    pub memory: Option<Spanned<String>>,
    pub output: Option<Spanned<String>>,
    #[serde(default)]
    pub factor: BTreeMap<String, Spanned<f64>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub name: Spanned<String>,
    pub returns: Spanned<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub name: Spanned<String>,
    #[serde(rename = "type")]
    pub ty: Spanned<String>,
    pub length: Option<Pair>,
    pub row_length: Option<Pair>,
    pub string_length: Option<Pair>,
    pub values: Option<Pair>,
    pub alphabet: Option<Spanned<String>>,
    pub distinct: Option<Spanned<bool>>,
    pub sorted: Option<Spanned<bool>>,
    pub rectangular: Option<Spanned<bool>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_length: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub string_length: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alphabet: Option<Spanned<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<Spanned<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sorted: Option<Spanned<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rectangular: Option<Spanned<bool>>,
}

impl Input {
    /// Serde's `flatten` would share these keys, but it loses places and unknown keys.
    pub fn limit(&self) -> Limit {
        Limit {
            length: self.length.clone(),
            row_length: self.row_length.clone(),
            string_length: self.string_length.clone(),
            values: self.values.clone(),
            alphabet: self.alphabet.clone(),
            distinct: self.distinct.clone(),
            sorted: self.sorted.clone(),
            rectangular: self.rectangular.clone(),
        }
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Reference {
    pub builtin: Option<Spanned<Builtin>>,
    pub source: Option<Spanned<String>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub tolerance: Option<f64>,
    #[serde(default)]
    pub unordered: bool,
    #[serde(default)]
    pub exact: bool,
    pub source: Option<Spanned<String>>,
    pub protocol: Option<Protocol>,
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Interactor {
    pub source: Spanned<String>,
    pub protocol: Option<Protocol>,
    #[serde(default)]
    pub args: Vec<String>,
}

/// How a checker or an interactor is called, and how it gives its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Kattis,
    Testlib,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    pub input: Option<Literal>,
    pub stdin: Option<Spanned<String>>,
    pub files: Option<Spanned<String>>,
    pub answer: Option<Spanned<toml::Value>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: Spanned<String>,
    pub points: Spanned<f64>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub limit: Narrowing,
    #[serde(default)]
    pub generate: Vec<Spanned<Entry>>,
    #[serde(default)]
    pub files: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The group's points are earned only if every case passes.
    #[default]
    All,
    /// Each case earns an equal share.
    Each,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(default, deserialize_with = "super::shape::one_or_many")]
    pub shape: Vec<Shape>,
    #[serde(default)]
    pub limit: Narrowing,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<Spanned<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generator: Option<Spanned<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Spanned<toml::Value>>,
}
