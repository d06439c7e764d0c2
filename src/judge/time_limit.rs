//! The time limit of a package that states none, from the running times of its own submissions.

use super::{Exam, Trial};
use crate::error::{Error, Result};
use crate::language::{Builder, Setup, Style, Submission};
use crate::problem::kattis::{Timing, timed_solutions};
use crate::problem::{Problem, Solution};
use crate::verdict::Verdict;
use std::time::Duration;

/// Measures once and then asks the cache, so that the limit is the same from run to run.
pub fn settle(mut problem: Problem, setup: Setup) -> Result<Problem> {
    let Some(&Timing::ToDerive {
        multiplier,
        resolution,
    }) = problem.package.as_ref().map(|package| &package.timing)
    else {
        return Ok(problem);
    };
    let builder = Builder::new(setup, Vec::new())?;
    let key = builder.cache.key(&("time limit", &problem.hash))?;
    // From here the problem has a limit, the ample one that it was loaded with.
    set_origin(&mut problem, String::new());
    let (slowest, origin) = match builder.cache.get::<(f64, String)>(&key) {
        Some(known) => known,
        None => {
            let measured = measure(&builder, &Exam::new(problem.clone(), 0, setup)?)?;
            builder.cache.put(&key, &measured);
            measured
        }
    };
    let steps = (slowest * multiplier / resolution).ceil().max(1.0);
    problem.limits.time = Duration::from_secs_f64(steps * resolution);
    set_origin(&mut problem, format!("derived as {multiplier} × {origin}"));
    Ok(problem)
}

fn set_origin(problem: &mut Problem, origin: String) {
    if let Some(package) = &mut problem.package {
        package.timing = Timing::Known(origin);
    }
}

/// The slowest run in seconds, and whose it was.
fn measure(builder: &Builder, exam: &Exam) -> Result<(f64, String)> {
    let solutions = timed_solutions(&exam.problem)?;
    let (mut times, mut left_out) = (Vec::new(), String::new());
    for solution in &solutions {
        match slowest_case(builder, exam, solution)? {
            Ok(time) => times.push((time, solution)),
            Err(why) => left_out += &format!("; {} {why}", solution.code.path),
        }
    }
    let has_accepted = times.iter().any(|(_, solution)| solution.must_pass());
    let Some((time, solution)) = times
        .iter()
        .max_by_key(|(time, _)| *time)
        .filter(|_| has_accepted)
    else {
        return Err(Error::input(
            format!(
                "{} states no time limit, and has no accepted submission to derive one from{left_out}",
                exam.problem.origin
            ),
            "write the limit in seconds into a file named .timelimit in the package",
        ));
    };
    let seconds = time.as_secs_f64();
    Ok((
        seconds,
        format!(
            "the {seconds:.2} s of {}, rounded up{left_out}",
            solution.code.path
        ),
    ))
}

/// The inner error says why the submission cannot be timed.
fn slowest_case(
    builder: &Builder,
    exam: &Exam,
    solution: &Solution,
) -> Result<Result<Duration, &'static str>> {
    let Ok(submission) = Submission::of_code(&solution.code, &builder.languages) else {
        return Ok(Err("is in an unknown language"));
    };
    let program = match builder.build(&submission, Style::Program, None) {
        Ok(Ok(program)) => program,
        Ok(Err(_)) => return Ok(Err("does not compile")),
        Err(Error::MissingToolchain(_)) => return Ok(Err("has no toolchain here")),
        Err(fault) => return Err(fault),
    };
    let mut trial = Trial::new(exam, &program);
    let mut slowest = Duration::ZERO;
    for &index in &exam.selected {
        let attempt = trial.run_case(index)?;
        if attempt.verdict == Verdict::TimeLimit || !solution.allowed.contains(&attempt.verdict) {
            return Ok(Err("does not get its verdict"));
        }
        slowest = slowest.max(attempt.usage.cpu);
    }
    Ok(Ok(slowest))
}
