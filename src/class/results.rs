//! A graded class. These types are the JSON of `results.json`.

use crate::judge::{Judgement, Points};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub seed: u64,
    pub problems: Vec<GradedProblem>,
    /// Each language's toolchain version.
    pub toolchains: BTreeMap<String, String>,
    pub walls: Vec<String>,
    pub students: Vec<Student>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradedProblem {
    pub slug: String,
    pub title: String,
    pub hash: String,
    pub max_score: Points,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub status: Status,
    /// `None` unless the student is graded.
    pub total: Option<Points>,
    pub submissions: Vec<GradedSubmission>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    Missing,
    NotGraded,
    Excused,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GradedSubmission {
    pub file: String,
    #[serde(flatten)]
    pub judgement: Judgement,
}

impl Student {
    pub fn judgement(&self, slug: &str) -> Option<&Judgement> {
        self.submissions
            .iter()
            .map(|submission| &submission.judgement)
            .find(|judgement| judgement.problem == slug)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::NotGraded => "not-graded",
            Self::Excused => "excused",
        })
    }
}
