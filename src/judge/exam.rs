//! A problem together with the cases of one seed.

use super::jury::{Jury, Panel};
use crate::cases::{self, Cases, Solved};
use crate::error::{Error, Result};
use crate::language::{Language, Languages, RunLimits, Setup};
use crate::problem::{Data, Problem, Value};

pub struct Exam {
    pub problem: Problem,
    pub cases: Cases,
    pub jury: Jury,
    /// The cases to run, as indices in case order.
    pub selected: Vec<usize>,
    /// False when only some of the cases are run, so that there is no score.
    pub is_whole: bool,
}

impl Exam {
    pub fn new(problem: Problem, seed: u64, setup: Setup) -> Result<Self> {
        let is_whole = !problem.groups.is_empty();
        Ok(Self {
            is_whole,
            ..Self::with(problem, setup, |panel| {
                Cases::generate(panel.problem, seed, panel)
            })?
        })
    }

    pub fn of_samples(problem: Problem, setup: Setup) -> Result<Self> {
        Self::with(problem, setup, |panel| Cases::samples(panel.problem, panel))
    }

    /// The samples, which may be needed to tell a style, and one further input that alone is run.
    pub fn of_input(problem: Problem, text: &str, setup: Setup) -> Result<Self> {
        let input = if problem.inputs.is_empty() {
            Data::Text(text.into())
        } else {
            Data::Values(cases::parse_input(&problem, text)?)
        };
        let mut exam = Self::with(problem, setup, |panel| {
            let mut cases = Cases::samples(panel.problem, panel)?;
            cases.add_input(panel.problem, input, panel).map(|()| cases)
        })?;
        exam.selected.drain(..exam.selected.len() - 1);
        Ok(exam)
    }

    fn with(
        problem: Problem,
        setup: Setup,
        make: impl FnOnce(&Panel) -> Result<Cases>,
    ) -> Result<Self> {
        let problem = super::time_limit::settle(problem, setup)?;
        let jury = Jury::new(setup);
        let cases = make(&Panel {
            jury: &jury,
            problem: &problem,
            caches: true,
        })?;
        Ok(Self {
            selected: (0..cases.list().len()).collect(),
            problem,
            cases,
            jury,
            is_whole: false,
        })
    }

    /// Narrows the exam to one case, or to one group.
    pub fn select(mut self, id: &str) -> Result<Self> {
        let list = self.cases.list();
        self.selected.retain(|&index| {
            list[index].id == id
                || list[index]
                    .id
                    .rsplit_once('/')
                    .is_some_and(|(group, _)| group == id)
        });
        if self.selected.is_empty() {
            let ranges: Vec<String> = list
                .chunk_by(|a, b| a.group == b.group)
                .map(|group| format!("{} to {}", group[0].id, group[group.len() - 1].id))
                .collect();
            return Err(Error::input(
                format!("{} has no case `{id}`", self.problem.slug),
                format!("its cases are {}", ranges.join(", ")),
            ));
        }
        self.is_whole = false;
        Ok(self)
    }

    /// Fails if the problem gives a time factor to a language that does not exist.
    pub fn check_factors(&self, languages: &Languages) -> Result<()> {
        let ids: Vec<&str> = languages
            .all()
            .iter()
            .map(|language| language.id.as_str())
            .collect();
        match self
            .problem
            .limits
            .time_factors
            .keys()
            .find(|id| !ids.contains(&id.as_str()))
        {
            Some(id) => Err(Error::input(
                format!(
                    "{}: problem.toml, [limits.factor]: there is no language with the id `{id}`",
                    self.problem.slug
                ),
                format!("use one of {}", ids.join(", ")),
            )),
            None => Ok(()),
        }
    }

    /// Valid values as standard input, with the reference's answer.
    pub fn solve(&self, values: &[Value]) -> Result<Solved> {
        cases::solve(
            &self.problem,
            values,
            &Panel {
                jury: &self.jury,
                problem: &self.problem,
                caches: false,
            },
        )
    }

    pub fn values_of(&self, input: &[u8]) -> Option<Vec<Value>> {
        cases::decode(&self.problem, input)
            .ok()
            .filter(|values| !values.is_empty())
    }

    pub fn samples(&self) -> std::ops::Range<usize> {
        0..self
            .cases
            .list()
            .iter()
            .take_while(|case| case.id.starts_with("sample/"))
            .count()
    }

    pub fn limits(&self, language: &Language) -> RunLimits {
        limits(&self.problem, language)
    }
}

pub fn limits(problem: &Problem, language: &Language) -> RunLimits {
    let limits = &problem.limits;
    let factor = limits
        .time_factors
        .get(&language.id)
        .copied()
        // A package has one limit for all languages.
        .or(language.time_factor.filter(|_| problem.package.is_none()))
        .unwrap_or(1.0);
    RunLimits {
        cpu: limits.time.mul_f64(factor),
        memory: limits.memory,
        output: limits.output,
    }
}
