//! Other judges on the same cases and the same C++ source, with one job.

use crate::lab::{Lab, per_case};
use std::process::Command;
use std::time::Instant;

const COUNTS: [usize; 2] = [10, 210];

/// Milliseconds for one more case, for each judge that is installed.
pub fn measure(lab: &Lab, file: &str) -> [(&'static str, Option<f64>); 3] {
    let source = std::fs::read(lab.path(file)).unwrap();
    for count in COUNTS {
        // One folder serves as a Kattis package and as a DMOJ problem.
        let folder = format!("peers/p{count}");
        lab.time(&format!(
            "judge gen {} --out generated{count}",
            lab.game(count)
        ));
        let mut cases = String::from("test_cases:\n");
        for (number, extension) in (1..=count).flat_map(|number| [(number, "in"), (number, "ans")])
        {
            let bytes =
                std::fs::read(lab.path(&format!("generated{count}/g/{number}.{extension}")))
                    .unwrap();
            lab.write(
                &format!("oj{count}/{number}.{}", extension.replace("ans", "out")),
                &bytes,
            );
            lab.write(&format!("{folder}/data/secret/{number}.{extension}"), bytes);
        }
        cases.extend((1..=count).map(|number| {
            format!("- {{in: data/secret/{number}.in, out: data/secret/{number}.ans, points: 1}}\n")
        }));
        lab.write(&format!("{folder}/init.yml"), cases);
        lab.write(&format!("{folder}/problem.yaml"), "problem_format_version: 2025-09\nname: Game\nuuid: 00000000-0000-4000-8000-000000000000\nlimits: {time_limit: 2}\n");
        lab.write(&format!("{folder}/submissions/accepted/a.cpp"), &source);
    }
    lab.time(&format!("g++ -O2 -static -o solution {file}"));
    let compiler = which::which("g++").unwrap();
    lab.write(
        "dmoj.yml",
        format!(
            "problem_storage_globs: ['{}/*']\nruntime: {{g++: {1}, g++17: {1}}}\n",
            lab.path("peers").display(),
            compiler.display()
        ),
    );

    let installed = |tool: &str, run: &dyn Fn(usize) -> f64| {
        which::which(tool).is_ok().then(|| per_case(COUNTS, run))
    };
    let oj = |count| lab.time(&format!("oj test -c ./solution -d oj{count}"));
    // Both exit with a failure over mere warnings, so their verdicts are read instead.
    let accepted = |command: &mut Command, times: usize| {
        let start = Instant::now();
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(said.matches(" AC ").count() >= times, "{said}");
        start.elapsed().as_secs_f64() * 1000.0
    };
    let bapctools = |count| {
        accepted(
            lab.command("bt run --no-generate --no-bar --jobs 1")
                .current_dir(lab.path(&format!("peers/p{count}"))),
            1,
        )
    };
    let dmoj = |count| {
        accepted(&mut lab.command(&format!("dmoj-cli -c dmoj.yml -e CPP17 --no-ansi --skip-self-test -- submit p{count} CPP17 {file}")), count)
    };
    [
        ("oj", installed("oj", &oj)),
        ("BAPCtools", installed("bt", &bapctools)),
        ("DMOJ", installed("dmoj-cli", &dmoj)),
    ]
}
