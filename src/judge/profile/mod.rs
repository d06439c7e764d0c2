//! Runs a program on growing sizes, and names the growth of its time and memory.

mod fit;
mod sizes;
#[cfg(test)]
mod tests;

pub use fit::{Fit, Growth};

use super::{Attempt, Exam, Failure, Trial};
use crate::cases::{self, Solved};
use crate::error::{Error, Result};
use crate::language::Program;
use crate::size::Size;
use crate::verdict::Verdict;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Every size is run at most this often.
const MOST_ROUNDS: usize = 40;
/// Measuring ends early once the same growth was named this many rounds in a row.
const STEADY_ROUNDS: usize = 4;
/// On a busy machine, measuring may last this many times its budget.
const PATIENCE: u32 = 4;

/// The least that any run of one size took.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub n: u64,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    pub runs: usize,
}

/// The smallest size at which something went wrong.
pub struct Setback {
    pub n: u64,
    pub verdict: Verdict,
    pub run: Failure,
}

pub struct Profile {
    /// By ascending size.
    pub points: Vec<Point>,
    pub time: Fit,
    pub memory: Fit,
    /// A run that did not finish. No larger size is measured.
    pub stopped: Option<Setback>,
    /// A wrong answer, which does not end the measuring.
    pub wrong: Option<Setback>,
}

impl Profile {
    /// What makes this profile a failure. Outgrowing the limits does not, unless nothing ran.
    pub fn failure(&self) -> Option<&Setback> {
        self.stopped.as_ref().filter(|stop| {
            self.points.is_empty()
                || ![Verdict::TimeLimit, Verdict::MemoryLimit].contains(&stop.verdict)
        })
    }
}

/// The points that count. A size that ran once only led the way and has a higher minimum, so it is
/// left out when others have been repeated.
pub fn fitted(points: &[Point]) -> impl Iterator<Item = Point> {
    let repeated = points.iter().any(|point| point.runs > 2);
    points
        .iter()
        .copied()
        .filter(move |point| point.runs > 1 || !repeated)
}

/// `budget` is of the program's CPU time. `progress` is called once for each run.
pub fn measure(
    exam: &Exam,
    program: &Program,
    seed: u64,
    budget: Duration,
    progress: &dyn Fn(),
) -> Result<Profile> {
    let mut session = Session {
        exam,
        program,
        seed,
        progress,
        trial: Trial::for_profiling(exam, program, (budget / 4).max(Duration::from_secs(1))),
        started: Instant::now(),
        cpu: Duration::ZERO,
        measured: BTreeMap::new(),
        stopped: None,
        wrong: None,
    };
    // The dearest size leaves time for the sizes below it, and for repeats.
    let dearest_ms = budget.as_secs_f64() * 1000.0 / 16.0;
    let mut next = Some(1);
    while let Some(size) = next {
        session.add(size)?;
        next = sizes::next(size, &session.times(), dearest_ms)
            .filter(|_| session.stopped.is_none() && session.spent() < budget / 2);
    }
    if session.measured.is_empty() && session.stopped.is_none() {
        return Err(Error::input(
            format!(
                "no input of a chosen size can be made for {}",
                exam.problem.slug
            ),
            "give it conditions that random inputs can meet",
        ));
    }
    let mut repeated: Vec<_> = session.measured.keys().take(1).copied().collect();
    for size in sizes::to_fit(&session.times()) {
        if session.spent() < budget {
            repeated.extend(session.add(size)?);
        }
    }
    repeated.dedup();
    let mut named = Vec::new();
    // Whole rounds, so that a busy moment does not fall on all runs of one size.
    while named.len() < MOST_ROUNDS && session.spent() < budget {
        for &n in &repeated {
            if session.spent() < budget {
                session.run(n)?;
            }
        }
        named.push(session.fits().0.growth);
        let steady = |last: &[Growth; STEADY_ROUNDS]| {
            last[0] != Growth::Unclear && last.iter().all(|growth| *growth == last[0])
        };
        if named.last_chunk().is_some_and(steady) && fit::dwarfs_start_up(&session.times()) {
            break;
        }
    }
    program.check_intact()?;
    let (time, memory) = session.fits();
    Ok(Profile {
        points: session.points(),
        time,
        memory,
        stopped: session.stopped,
        wrong: session.wrong,
    })
}

struct Session<'a> {
    exam: &'a Exam,
    program: &'a Program,
    seed: u64,
    progress: &'a dyn Fn(),
    trial: Trial<'a>,
    started: Instant,
    cpu: Duration,
    measured: BTreeMap<u64, (Solved, Point)>,
    stopped: Option<Setback>,
    wrong: Option<Setback>,
}

impl Session<'_> {
    fn spent(&self) -> Duration {
        self.cpu.max(self.started.elapsed() / PATIENCE)
    }

    /// Measures the valid size nearest to `size`, unless it is known, and returns it.
    fn add(&mut self, size: u64) -> Result<Option<u64>> {
        let Some((n, values)) = cases::of_size(&self.exam.problem, size, self.seed) else {
            return Ok(None);
        };
        if !self.measured.contains_key(&n) && self.stopped.as_ref().is_none_or(|stop| n < stop.n) {
            let point = Point {
                n,
                cpu_ms: f64::INFINITY,
                memory_kib: u64::MAX,
                runs: 0,
            };
            self.measured.insert(n, (self.exam.solve(&values)?, point));
            self.run(n)?;
        }
        Ok(Some(n))
    }

    fn run(&mut self, n: u64) -> Result<()> {
        let Some((solved, point)) = self.measured.get_mut(&n) else {
            return Ok(());
        };
        let attempt = self
            .trial
            .run(solved.input.clone(), solved.answer.clone())?;
        (self.progress)();
        self.cpu += attempt.usage.cpu;
        let setback = |attempt: &Attempt| Setback {
            n,
            verdict: attempt.verdict,
            run: Failure::of(&format!("n = {n}"), attempt, self.program),
        };
        match attempt.verdict {
            Verdict::Accepted => {}
            Verdict::WrongAnswer => {
                if self.wrong.as_ref().is_none_or(|wrong| n < wrong.n) {
                    self.wrong = Some(setback(&attempt));
                }
            }
            _ => {
                self.stopped = Some(setback(&attempt));
                self.measured.retain(|size, _| *size < n);
                return Ok(());
            }
        }
        point.cpu_ms = point
            .cpu_ms
            .min(attempt.usage.cpu.as_micros() as f64 / 1000.0);
        point.memory_kib = point.memory_kib.min(attempt.usage.memory.kib());
        point.runs += 1;
        Ok(())
    }

    fn points(&self) -> Vec<Point> {
        self.measured.values().map(|(_, point)| *point).collect()
    }

    fn series(&self, cost: impl Fn(Point) -> f64) -> Vec<(u64, f64)> {
        fitted(&self.points())
            .map(|point| (point.n, cost(point)))
            .collect()
    }

    fn times(&self) -> Vec<(u64, f64)> {
        self.series(|point| point.cpu_ms)
    }

    fn fits(&self) -> (Fit, Fit) {
        let allowance = Size::from_mib(self.program.language().memory_allowance_mib);
        (
            fit::time(&self.times()),
            fit::memory(&self.series(|point| point.memory_kib as f64), allowance),
        )
    }
}
