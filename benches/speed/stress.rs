//! How many inputs `stress` tries in a second on one core, beside the rate of bare starts.

use crate::lab::{Lab, median, repository, time};
use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};
use serde_json::Value;

const SECONDS: f64 = 3.0;

pub fn measure() {
    // The processes that a thread starts keep to its core.
    let on_one_core = std::thread::spawn(|| {
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();
        measure_rates();
    });
    on_one_core.join().unwrap();
}

fn measure_rates() {
    let lab = Lab::new();
    lab.write("empty.c", "int main(void) { return 0; }");
    lab.time("gcc -O2 -static -o empty empty.c");
    let bare = median(1001, || time(&mut lab.command("./empty")));
    println!("bare starts: {:.0} a second", 1000.0 / bare);
    for solution in [
        "problems/best-stretch/solutions/AC/running_sum.py",
        "tests/data/growth/best-stretch/kadane.cpp",
    ] {
        let line = format!("judge stress best-stretch --jobs 1 --json --budget {SECONDS}");
        let output = lab.command(&line).arg(repository(solution)).output();
        let found: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        assert_eq!(found["verdict"], "AC");
        let rate = found["tried"].as_f64().unwrap() / SECONDS;
        println!(
            "{solution}: {rate:.0} a second, {:.2} of the bare rate",
            rate * bare / 1000.0
        );
    }
}
