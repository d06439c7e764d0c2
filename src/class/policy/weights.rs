//! How much each problem counts in a column that several share.

use super::{Policy, is_amount};
use crate::class::GradedProblem;
use crate::diagnostic::suggest;
use crate::error::{Error, Result};
use crate::text::printable_line;
use toml::Spanned;

impl Policy {
    /// Takes the `SLUG=W` of each `--weight`, and checks the whole policy against the problems.
    pub fn set_weights(&mut self, flags: &[String], problems: &[GradedProblem]) -> Result<()> {
        let slugs: Vec<_> = problems
            .iter()
            .map(|problem| problem.slug.as_str())
            .collect();
        for flag in flags {
            let refuse = |cause: &str, next_step: &str| {
                Error::input(
                    format!("--weight {}: {cause}", printable_line(flag)),
                    next_step,
                )
            };
            let (slug, weight) = flag
                .split_once('=')
                .and_then(|(slug, weight)| {
                    Some((
                        slug.trim(),
                        weight
                            .trim()
                            .parse()
                            .ok()
                            .filter(|&weight| is_amount(weight))?,
                    ))
                })
                .ok_or_else(|| {
                    refuse(
                        "this is not a weight",
                        "write SLUG=W with a number that is 0 or more, such as stone-game=2",
                    )
                })?;
            if !slugs.contains(&slug) {
                return Err(refuse(
                    "no such problem is being graded",
                    &suggest(slug, &slugs),
                ));
            }
            if self.flag_weights.insert(slug.to_owned(), weight).is_some() {
                return Err(refuse("the problem has two weights", "give it one"));
            }
        }
        self.check(problems)?;
        self.weights(&Vec::from_iter(problems)).map(drop)
    }

    /// The weights of problems that share a column. With none given, each counts by its points.
    pub(in crate::class) fn weights(&self, problems: &[&GradedProblem]) -> Result<Vec<f64>> {
        if problems.len() < 2 {
            return Ok(vec![1.0; problems.len()]);
        }
        if self.flag_weights.is_empty() && self.file_weights.is_empty() {
            return Ok(problems
                .iter()
                .map(|problem| problem.max_score.get())
                .collect());
        }
        let weight = |GradedProblem { slug, .. }: &GradedProblem| {
            let given = self
                .flag_weights
                .get(slug)
                .or(self.file_weights.get(slug).map(Spanned::get_ref));
            given.copied().ok_or_else(|| {
                Error::input(
                    format!("{slug} has no weight, and other problems have one"),
                    format!("add --weight {slug}=W, or a line under [weights] in overrides.toml"),
                )
            })
        };
        let weights = problems
            .iter()
            .copied()
            .map(weight)
            .collect::<Result<Vec<_>>>()?;
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::input(
                "every weight is 0",
                "give a problem a weight above 0",
            ));
        }
        Ok(weights)
    }
}
