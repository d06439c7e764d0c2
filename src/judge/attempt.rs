//! One run of a program on one input, and the verdict that it earns.

use super::Exam;
use crate::cases;
use crate::check::{self, Mismatch};
use crate::error::{Error, Result};
use crate::language::front::wire;
use crate::language::{Program, RunLimits, Runner, Style};
use crate::problem::Value;
use crate::sandbox::{Ending, MAX_THREADS, Outcome, Usage};
use crate::size::Size;
use crate::verdict::Verdict;
use std::time::Duration;

/// A program under a problem's limits.
pub struct Trial<'a> {
    exam: &'a Exam,
    runner: Runner<'a>,
}

pub struct Attempt {
    pub verdict: Verdict,
    /// Empty when accepted.
    pub message: String,
    pub usage: Usage,
    /// The first run's time was in doubt, and this is a second run with the machine to itself.
    pub rerun: bool,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// What a program printed, or what a function returned, written the same way.
    pub actual: Vec<u8>,
    /// What a function printed, which is never judged.
    pub printed: Vec<u8>,
    pub stderr: Vec<u8>,
    pub mismatch: Option<Mismatch>,
}

impl<'a> Trial<'a> {
    pub fn new(exam: &'a Exam, program: &'a Program) -> Self {
        Self {
            exam,
            runner: program.runner(exam.limits(program.language())),
        }
    }

    /// With a CPU limit of at most `cpu`.
    pub fn hurried(exam: &'a Exam, program: &'a Program, cpu: Duration) -> Self {
        let limits = exam.limits(program.language());
        Self {
            exam,
            runner: program.runner(RunLimits {
                cpu: limits.cpu.min(cpu),
                ..limits
            }),
        }
    }

    /// With limits past the problem's, so that growth shows. Every run must be a fresh process.
    pub fn for_profiling(exam: &'a Exam, program: &'a Program, cpu: Duration) -> Self {
        let limits = exam.limits(program.language());
        Self {
            exam,
            runner: program
                .runner(RunLimits {
                    cpu,
                    memory: limits.memory.max(Size::from_mib(768)),
                    ..limits
                })
                .for_profiling(),
        }
    }

    pub fn run_values(&mut self, values: &[Value]) -> Result<Attempt> {
        let solved = self.exam.solve(values)?;
        self.run(solved.input, solved.answer)
    }

    pub fn run_case(&mut self, index: usize) -> Result<Attempt> {
        self.run(
            self.exam.cases.input(index)?,
            self.exam.cases.answer(index)?,
        )
    }

    /// `input` is a valid standard input, and `expected` its answer.
    pub fn run(&mut self, input: Vec<u8>, expected: Vec<u8>) -> Result<Attempt> {
        let problem = &self.exam.problem;
        let function = problem
            .function
            .as_ref()
            .filter(|_| self.runner.program.style == Style::Function);
        let (outcome, rerun) = match function {
            Some(_) => self.runner.run_fairly(&wire::encode(
                &cases::decode(problem, &input).map_err(Error::Judge)?,
            ))?,
            None => self.runner.run_fairly(&input)?,
        };
        let mut failure = self.failure_to_finish(&outcome)?;
        let Outcome {
            usage,
            stdout,
            stderr,
            result,
        } = outcome;
        let (actual, printed) =
            match function.map(|function| wire::decode(&function.returns, &result)) {
                None => (stdout, Vec::new()),
                Some(Ok(value)) => (cases::encode_answer(&value), stdout),
                Some(Err(message)) => {
                    failure.get_or_insert((Verdict::WrongAnswer, message));
                    (Vec::new(), stdout)
                }
            };
        let mismatch = failure
            .is_none()
            .then(|| check::compare(&problem.check, problem.answer_type(), &expected, &actual))
            .flatten();
        let wrong = mismatch
            .as_ref()
            .map(|mismatch| (Verdict::WrongAnswer, mismatch.message.clone()));
        let (verdict, message) = failure
            .or(wrong)
            .unwrap_or((Verdict::Accepted, String::new()));
        Ok(Attempt {
            verdict,
            message,
            usage,
            rerun,
            input,
            expected,
            actual,
            printed,
            stderr,
            mismatch,
        })
    }

    /// The verdict of a run that broke a limit or crashed. Memory comes first, as touching it costs time.
    fn failure_to_finish(&self, outcome: &Outcome) -> Result<Option<(Verdict, String)>> {
        let (limits, usage) = (self.runner.limits, outcome.usage);
        let language = self.runner.program.language();
        let stderr = || self.runner.program.in_own_names(&outcome.stderr);
        let ran_out_of_memory = || {
            let stderr = stderr();
            language
                .out_of_memory
                .iter()
                .any(|sign| stderr.contains(sign))
        };
        let over_memory = |what| {
            (
                Verdict::MemoryLimit,
                format!("{what} more than {} of memory", limits.memory),
            )
        };
        let crash = |how: String| -> Result<(Verdict, String)> {
            let stderr = stderr();
            let pattern = language
                .crash
                .as_ref()
                .map(|pattern| language.pattern(pattern))
                .transpose()?;
            let said = pattern.and_then(|pattern| pattern.find_iter(&stderr).last());
            let line =
                said.map(|said| said.as_str().replace('\n', " ").chars().take(200).collect());
            Ok((Verdict::RuntimeError, line.unwrap_or(how)))
        };
        Ok(Some(match usage.ending {
            _ if usage.memory > limits.resident(language) => over_memory("used"),
            Ending::OverMemory => over_memory("used"),
            Ending::HugeAllocation => over_memory("asked for far"),
            Ending::OverOutput => (
                Verdict::OutputLimit,
                format!("printed more than {}", limits.output),
            ),
            Ending::Exited(1..) | Ending::Signalled(_) if ran_out_of_memory() => {
                over_memory("needed")
            }
            Ending::OverThreads => (
                Verdict::RuntimeError,
                format!("started more than {MAX_THREADS} threads"),
            ),
            _ if usage.cpu > limits.cpu || usage.ending == Ending::OverCpu => (
                Verdict::TimeLimit,
                format!("used more than {} s of CPU time", limits.cpu.as_secs_f64()),
            ),
            Ending::OverCpu | Ending::Idle | Ending::Starved => (
                Verdict::TimeLimit,
                format!(
                    "idle until the wall limit of {} s: it was sleeping or waiting",
                    limits.wall().as_secs_f64()
                ),
            ),
            Ending::Exited(0) => return Ok(None),
            Ending::Exited(status) => crash(format!("exited with status {status}"))?,
            Ending::Signalled(signal) => crash(describe_signal(signal))?,
        }))
    }
}

fn describe_signal(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => {
            "segmentation fault (SIGSEGV): a bad pointer or index, or endless recursion".into()
        }
        libc::SIGFPE => "arithmetic fault (SIGFPE), such as a division by zero".into(),
        libc::SIGABRT => "aborted (SIGABRT)".into(),
        libc::SIGBUS => "bus error (SIGBUS): a bad pointer".into(),
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction: often a function that ends without returning a value".into()
        }
        _ => format!("killed by signal {signal}"),
    }
}
