//! Grades the sample class once on a quiet machine and then 20 times beside CPU hogs, four for
//! each core, and counts the verdicts that change. `ROUNDS` sets another number of rounds.

use serde_json::Value;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

/// Each case's verdict, the number of reruns, and the seconds that it took.
fn grade(cache: &std::path::Path) -> (Vec<Value>, usize, f64) {
    let out = tempfile::tempdir().unwrap();
    let start = Instant::now();
    let mut judge = Command::new(env!("CARGO_BIN_EXE_judge"));
    judge
        .args(["grade", "submissions", "--seed", "1", "--out"])
        .arg(out.path())
        .env("XDG_CACHE_HOME", cache);
    judge
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    let results: Value =
        serde_json::from_slice(&std::fs::read(out.path().join("results.json")).unwrap()).unwrap();
    let list = |value: &Value, key: &str| value[key].as_array().unwrap().clone();
    let submissions: Vec<_> = list(&results, "students")
        .iter()
        .flat_map(|student| list(student, "submissions"))
        .collect();
    let cases: Vec<_> = submissions
        .iter()
        .flat_map(|submission| list(submission, "cases"))
        .collect();
    let verdicts = submissions
        .iter()
        .chain(&cases)
        .map(|judged| judged["verdict"].clone())
        .collect();
    (
        verdicts,
        cases.iter().filter(|case| case["rerun"] == true).count(),
        start.elapsed().as_secs_f64(),
    )
}

struct Hog(Child);

impl Hog {
    /// In a session of its own, since the scheduler may share the processors out by session.
    fn start() -> Self {
        Self(
            Command::new("setsid")
                .args(["sh", "-c", "ulimit -t 120; while :; do :; done"])
                .spawn()
                .unwrap(),
        )
    }
}

impl Drop for Hog {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn main() {
    let rounds = std::env::var("ROUNDS").map_or(20, |rounds| rounds.parse().unwrap());
    let cache = tempfile::tempdir().unwrap();
    let (quiet, _, quiet_seconds) = grade(cache.path());
    println!(
        "quiet, with compiles: {} verdicts in {quiet_seconds:.0} s",
        quiet.len()
    );
    let cores = std::thread::available_parallelism().unwrap().get();
    let round = |round| {
        let _hogs: Vec<_> = (0..4 * cores).map(|_| Hog::start()).collect();
        let (busy, reruns, seconds) = grade(cache.path());
        let changed = quiet.iter().zip(&busy).filter(|(a, b)| a != b).count()
            + quiet.len().abs_diff(busy.len());
        println!("round {round}: {changed} changed, {reruns} run again alone, {seconds:.0} s");
        changed
    };
    let changed: usize = (1..=rounds).map(round).sum();
    assert_eq!(changed, 0, "verdicts changed under load");
}
