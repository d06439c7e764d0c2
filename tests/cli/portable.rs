//! The back end for systems other than Linux. `verdicts` runs the known verdicts through it.

use crate::workspace::*;
use rustix::process::{Pid, Signal, kill_process};

fn portable() -> Workspace {
    let mut workspace = Workspace::with_own_cache();
    workspace.set("STONEJUDGE_WALLS", "portable");
    workspace.write("class/ann/tiny.py", TINY_IN_PYTHON);
    workspace
}

#[test]
fn own_code_runs_after_one_notice_and_grading_must_be_asked_for() {
    if !have(&["python3"]) {
        return;
    }
    let (workspace, file) = (portable(), "class/ann/tiny.py");
    for (command, code, text) in [
        (&["run", "tiny", file][..], 0, "10/10"),
        (&["try", file, "--input", "2"], 0, "True"),
        (
            &["stress", "tiny", file, "--count", "9", "--seed", "1"],
            1,
            "Smallest failing input",
        ),
        (
            &[
                "explain",
                "knapsack",
                "problems/knapsack.py",
                "--input",
                "capacity = 2, items = [[1,5]]",
            ],
            0,
            "best",
        ),
    ] {
        workspace.write(
            "problems/knapsack.py",
            include_str!("../../problems/knapsack/explain.py"),
        );
        let reply = workspace.judge(command).expect(code, &[text]);
        assert_eq!(reply.stderr.matches("no sandbox").count(), 1, "{reply:?}");
    }
    assert_eq!(workspace.judge(&["list"]).stderr, "");
    let grade = ["grade", "class", "--problem", "tiny", "--no-sandbox"];
    workspace
        .judge(&grade[..4])
        .expect(3, &["needs Linux", "--no-sandbox"]);
    workspace.judge(&grade).expect(0, &[]);
    assert_eq!(
        workspace.read_json("results/results.json")["students"][0]["total"],
        10
    );
}

#[test]
fn the_memory_of_a_process_that_was_started_counts_while_it_runs() {
    if !have(&["gcc"]) {
        return;
    }
    let workspace = portable();
    let child =
        "if (fork() == 0) { for (int i = 0; i < sizeof big; i += 4096) big[i] = 1; } sleep(60);";
    let head = "#include <unistd.h>\nstatic volatile char big[300 << 20];";
    let judgement = workspace.run_sample("a.c", c_main(head, child));
    expect_verdict(&judgement, "MLE", "");
}

#[test]
fn a_program_ends_with_a_killed_judge() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = portable();
    workspace.write(
        "problems/tiny/problem.toml",
        TINY.replace("\"1s\"", "\"100s\""),
    );
    workspace.write("a.py", "import time\ntime.sleep(180)");
    let mut judge = workspace.command(&["run", "tiny", "a.py"]).spawn().unwrap();
    eventually("the program starts", || {
        let mut all = workspace.processes().into_iter();
        all.find(|(_, line)| line.ends_with("judge_launch.py\0"))
    });
    kill_process(Pid::from_child(&judge), Signal::KILL).unwrap();
    judge.wait().unwrap();
    eventually("every process ends", || {
        workspace.processes().is_empty().then_some(())
    });
}
