//! Grades the sample class once on a quiet machine and then 20 times beside CPU hogs, four for
//! each core, and counts the verdicts that change. `ROUNDS` sets another number of rounds.

use serde_json::Value;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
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

fn main() {
    let rounds = std::env::var("ROUNDS").map_or(20, |rounds| rounds.parse().unwrap());
    let cache = tempfile::tempdir().unwrap();
    let (quiet, _, quiet_seconds) = grade(cache.path());
    println!(
        "quiet, with compiles: {} verdicts in {quiet_seconds:.0} s",
        quiet.len()
    );
    let done = AtomicBool::new(false);
    let changed: usize = std::thread::scope(|scope| {
        for _ in 0..4 * std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    std::hint::black_box(());
                }
            });
        }
        let round = |round| {
            let (busy, reruns, seconds) = grade(cache.path());
            let changed = quiet.iter().zip(&busy).filter(|(a, b)| a != b).count()
                + quiet.len().abs_diff(busy.len());
            println!("round {round}: {changed} changed, {reruns} run again alone, {seconds:.0} s");
            changed
        };
        let changed = scope.spawn(move || (1..=rounds).map(round).sum()).join();
        done.store(true, Ordering::Relaxed);
        changed.unwrap()
    });
    assert_eq!(changed, 0, "verdicts changed under load");
}
