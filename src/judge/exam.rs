//! A problem together with the cases of one seed.

use crate::cases::{self, Cases, Solved, Solver};
use crate::error::{Error, Result};
use crate::language::{Language, Languages, RunLimits};
use crate::problem::{Problem, Reference, Value};

pub struct Exam {
    pub problem: Problem,
    pub cases: Cases,
    /// The cases to run, as indices in case order.
    pub selected: Vec<usize>,
    /// False when only some of the cases are run, so that there is no score.
    pub is_whole: bool,
}

impl Exam {
    pub fn new(problem: Problem, seed: u64) -> Result<Self> {
        let cases = Cases::generate(&problem, seed, solver(&problem))?;
        Ok(Self {
            selected: (0..cases.list().len()).collect(),
            problem,
            cases,
            is_whole: true,
        })
    }

    pub fn of_samples(problem: Problem) -> Result<Self> {
        let cases = Cases::samples(&problem, solver(&problem))?;
        Ok(Self {
            selected: (0..cases.list().len()).collect(),
            problem,
            cases,
            is_whole: false,
        })
    }

    /// The samples, which may be needed to tell a style, and one further input that alone is run.
    pub fn of_input(problem: Problem, values: &[Value]) -> Result<Self> {
        let mut exam = Self::of_samples(problem)?;
        exam.cases
            .add_input(&exam.problem, values, solver(&exam.problem))?;
        exam.selected = vec![exam.selected.len()];
        Ok(exam)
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
        cases::solve(&self.problem, values, solver(&self.problem))
    }

    pub fn values_of(&self, input: &[u8]) -> Option<Vec<Value>> {
        cases::decode(&self.problem, input).ok()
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
        let limits = &self.problem.limits;
        let factor = limits
            .time_factors
            .get(&language.id)
            .copied()
            .or(language.time_factor)
            .unwrap_or(1.0);
        RunLimits {
            cpu: limits.time.mul_f64(factor),
            memory: limits.memory,
            output: limits.output,
        }
    }
}

fn solver(problem: &Problem) -> &dyn Solver {
    let Reference::Builtin(builtin) = &problem.reference;
    builtin
}
