//! Checks the part of a problem file that says which cases there are: samples and groups.

use super::{Bounds, Entry, Group, Input, Problem, Sample, Value, raw, shape};
use crate::diagnostic::{Source, suggest};
use crate::error::{OrFault, Result};
use std::collections::HashMap;
use toml::Spanned;

const MAX_CASES: usize = 10_000;
const MAX_GROUPS: usize = 100;

impl Source {
    pub(super) fn plan(&self, raw: &raw::Problem, problem: &mut Problem) -> Result<()> {
        if !(1..=MAX_GROUPS).contains(&raw.group.get_ref().len()) {
            let cause = format!("a problem has 1 to {MAX_GROUPS} groups");
            return Err(self.error(raw.group.span(), cause, "write one [[group]] for each"));
        }
        let samples = raw.sample.iter().map(|sample| (1, sample.input.span()));
        let entries = raw
            .group
            .get_ref()
            .iter()
            .flat_map(|group| group.generate.get_ref());
        let mut cases = 0_usize;
        for (count, span) in
            samples.chain(entries.map(|e| (e.get_ref().count.unwrap_or(1), e.span())))
        {
            cases = cases.saturating_add(count);
            if cases > MAX_CASES {
                let cause = format!("a problem has at most {MAX_CASES} cases");
                return Err(self.error(span, cause, "ask for fewer"));
            }
        }
        for sample in &raw.sample {
            problem.samples.push(Sample {
                input: self.literal(&sample.input, problem, &problem.inputs)?,
                answer: self.answer(sample.answer.as_ref(), problem)?,
                span: sample
                    .answer
                    .as_ref()
                    .map_or(sample.input.span(), Spanned::span),
            });
        }
        for group in raw.group.get_ref() {
            problem.groups.push(self.group(group, problem)?);
        }
        Ok(())
    }

    fn group(&self, raw: &raw::Group, problem: &Problem) -> Result<Group> {
        let name = raw.name.get_ref();
        let plain = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if !plain || name.len() > 64 || !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let next_step =
                "use up to 64 ASCII letters, digits, `-` and `_`, starting with a letter or digit";
            return Err(self.error(
                raw.name.span(),
                "a group's name must be safe as a folder name",
                next_step,
            ));
        }
        let mut taken = problem
            .groups
            .iter()
            .map(|group| group.name.as_str())
            .chain(["sample"]);
        if taken.any(|other| other.eq_ignore_ascii_case(name)) {
            return Err(self.error(
                raw.name.span(),
                format!("the name `{name}` is taken"),
                "rename this group",
            ));
        }
        if !(0.0..=1e6).contains(raw.points.get_ref()) {
            return Err(self.error(
                raw.points.span(),
                "points are from 0 to 1000000",
                "write it like `points = 40`",
            ));
        }
        if raw.generate.get_ref().is_empty() {
            return Err(self.error(
                raw.generate.span(),
                "this group has no cases",
                "add an entry such as `{ count = 10 }`",
            ));
        }
        let inputs = self.narrow_all(&problem.inputs, &raw.limit)?;
        let mut entries = Vec::new();
        let mut repeats = HashMap::<String, usize>::new();
        for written in raw.generate.get_ref() {
            let mut entry = self.entry(written, problem, &inputs)?;
            // Entries that say the same must still give different cases.
            let repeat = repeats.entry(entry.stream.clone()).or_default();
            entry.stream = format!("{name}/{repeat}/{}", entry.stream);
            *repeat += 1;
            entries.push(entry);
        }
        let unbounded = |input: &Input| Input {
            bounds: Bounds::default(),
            ..input.clone()
        };
        let unbounded: Vec<_> = problem.inputs.iter().map(unbounded).collect();
        let mut narrowed = self.narrow_all(&unbounded, &raw.limit)?;
        narrowed.retain(|input| !input.bounds.describe().is_empty());
        Ok(Group {
            name: name.clone(),
            points: *raw.points.get_ref(),
            scoring: raw.scoring,
            inputs,
            entries,
            narrowed,
        })
    }

    fn entry(
        &self,
        written: &Spanned<raw::Entry>,
        problem: &Problem,
        inputs: &[Input],
    ) -> Result<Entry> {
        let (raw, span) = (written.get_ref(), written.span());
        let count = raw.count.unwrap_or(1);
        if count == 0 {
            return Err(self.error(
                span,
                "`count` is at least 1",
                "raise it, or remove the entry",
            ));
        }
        if let Some(names) = shape::conflict(&raw.shape) {
            return Err(self.error(
                span,
                format!("{names} cannot be combined"),
                "give each its own entry",
            ));
        }
        if raw.input.is_some() && (count > 1 || !raw.shape.is_empty() || !raw.limit.is_empty()) {
            return Err(self.error(
                span,
                "a literal `input` is one fixed case",
                "remove `count`, `shape` and `limit`",
            ));
        }
        // Without `count`, so that raising it keeps the cases that there were.
        let stream = serde_json::to_string(&(&raw.shape, &raw.limit, &raw.answer));
        Ok(Entry {
            count,
            shapes: raw.shape.clone(),
            inputs: self.narrow_all(inputs, &raw.limit)?,
            literal: raw
                .input
                .as_ref()
                .map(|input| self.literal(input, problem, inputs))
                .transpose()?,
            answer: self.answer(raw.answer.as_ref(), problem)?,
            stream: if raw.input.is_some() {
                String::new()
            } else {
                stream.or_fault("cannot name a stream")?
            },
            span,
        })
    }

    fn literal(
        &self,
        written: &raw::Literal,
        problem: &Problem,
        inputs: &[Input],
    ) -> Result<Vec<Value>> {
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        if let Some(name) = written
            .get_ref()
            .keys()
            .find(|key| !names.contains(&key.as_str()))
        {
            return Err(self.error(
                written.span(),
                format!("unknown input `{name}`"),
                suggest(name, &names),
            ));
        }
        let value = |input: &Input| match written.get_ref().get(&input.name) {
            Some(value) => Value::from_json(&json(value), &input.ty),
            None => Err(format!("`{}` is missing", input.name)),
        };
        let values = inputs.iter().map(value).collect::<Result<Vec<_>, _>>();
        let valid = values.and_then(|values| problem.admits(inputs, &values).map(|()| values));
        valid.map_err(|cause| {
            self.error(
                written.span(),
                format!("invalid input: {cause}"),
                "correct it, or change the bounds",
            )
        })
    }

    fn answer(
        &self,
        written: Option<&Spanned<toml::Value>>,
        problem: &Problem,
    ) -> Result<Option<Value>> {
        let typed = written.zip(problem.answer_type()).map(|(answer, ty)| {
            Value::from_json(&json(answer.get_ref()), ty).map_err(|cause| {
                self.error(
                    answer.span(),
                    cause,
                    "an answer has the type that the function returns",
                )
            })
        });
        typed.transpose()
    }
}

/// What JSON cannot hold becomes null, which no scalar type accepts.
fn json(value: &toml::Value) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_default()
}
