//! The smallest failing input that could be found for a program.

use super::{Attempt, Exam, Failure, Trial, Trust};
use crate::cases::{self, Weight};
use crate::error::Result;
use crate::language::{Mode, Program};
use crate::problem::Value;
use crate::reference::line::{Line, game_row};
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::time::{Duration, Instant};

/// An input with at most this many numbers or characters can be worked through by hand.
const SMALL: usize = 12;
/// A run that gives the same verdict this often in a row is taken to be repeatable.
const CONFIRMATIONS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Time(Duration),
    /// Gives the same result on any machine, however busy.
    Runs(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// By input name.
    pub input: serde_json::Map<String, Json>,
    pub expected: Json,
    /// Null after a crash or unreadable output.
    pub actual: Json,
    pub verdict: Verdict,
    /// The input as `--input` takes it.
    pub text: String,
    pub small: bool,
    /// The best play, for a small input of the ends game.
    pub line: Option<Line>,
    /// It is one of the cases that carry points.
    pub secret: bool,
    /// The program does not fail on it every time.
    pub flaky: bool,
    pub run: Failure,
}

impl Counterexample {
    /// Shrinks an input on which the program got WA or RE. `seen` is that run.
    pub fn shrink(
        exam: &Exam,
        program: &Program,
        seen: Attempt,
        budget: Budget,
    ) -> Result<Option<Self>> {
        let Some(values) = exam.values_of(&seen.input) else {
            return Ok(None);
        };
        let started = Instant::now();
        // A simpler input that takes far longer is another fault, and must not eat the budget.
        let mut trial = Trial::hurried(
            exam,
            program,
            seen.usage.cpu * 5 + Duration::from_millis(300),
        );
        trial.trust = Trust::Answers;
        // The smallest failure so far, and the smallest that a fresh process has shown.
        let (mut warm, mut last, mut runs) = (None, seen, 0);
        let mut test = |values: &[Value]| {
            runs += 1;
            let is_spent = match budget {
                Budget::Time(time) => started.elapsed() >= time,
                Budget::Runs(most) => runs > most,
            };
            if is_spent {
                return Ok(None);
            }
            let attempt = trial.run_values(values)?;
            let fails = attempt.verdict == last.verdict;
            match attempt.mode {
                _ if !fails => {}
                Mode::Cold => (warm, last) = (None, attempt),
                _ => warm = Some(attempt),
            }
            Ok(Some(fails))
        };
        cases::shrink(&exam.problem, values, &mut test)?;
        trial.trust = Trust::Nothing;
        let confirmed = warm
            .map(|warm| trial.run(warm.input, warm.expected))
            .transpose()?;
        let is_doubtful = confirmed
            .as_ref()
            .is_some_and(|cold| cold.verdict != last.verdict);
        last = confirmed.filter(|_| !is_doubtful).unwrap_or(last);
        let Some(values) = exam.values_of(&last.input) else {
            return Ok(None);
        };
        // A slow program's budget is better spent on shrinking than on repeating.
        let repeats = if last.usage.cpu < Duration::from_millis(25) {
            4 * CONFIRMATIONS
        } else {
            CONFIRMATIONS
        };
        let is_slow = matches!(budget, Budget::Time(time) if last.usage.cpu > time / 8);
        let mut flaky = false;
        for _ in (0..repeats).filter(|_| !is_slow) {
            flaky |= trial
                .run(last.input.clone(), last.expected.clone())?
                .verdict
                != last.verdict;
        }
        Ok(Some(Self {
            flaky,
            ..Self::of(exam, program, &values, &last)?
        }))
    }

    /// As `--input` takes it, or an excerpt if that is long.
    pub fn shown_input(&self) -> &str {
        if self.text.len() <= 200 {
            &self.text
        } else {
            &self.run.input
        }
    }

    pub fn of(exam: &Exam, program: &Program, values: &[Value], attempt: &Attempt) -> Result<Self> {
        let problem = &exam.problem;
        let answer = |bytes: &[u8]| match problem.answer_type() {
            Some(_) => {
                cases::read_answer(problem, bytes).map_or(Json::Null, |value| value.to_json())
            }
            None => str::from_utf8(bytes).map_or(Json::Null, |text| text.trim_end().into()),
        };
        let small = Weight::of(values).items <= SMALL;
        let named = problem.inputs.iter().map(|input| &input.name).zip(values);
        Ok(Self {
            input: named
                .map(|(name, value)| (name.clone(), value.to_json()))
                .collect(),
            expected: answer(&attempt.expected),
            actual: if attempt.verdict == Verdict::WrongAnswer {
                answer(&attempt.actual)
            } else {
                Json::Null
            },
            verdict: attempt.verdict,
            text: cases::spell_input(problem, values),
            small,
            line: game_row(problem, values)
                .filter(|_| small)
                .map(|row| Line::of(&row)),
            secret: exam.cases.is_secret(&attempt.input)?,
            flaky: false,
            run: Failure::of("input", attempt, program),
        })
    }
}
