//! `judge profile`: only what holds on a busy machine.

use crate::workspace::{Workspace, c_main, have, repository};
use serde_json::Value;

fn profile_margin(solution: &str) -> Value {
    let file = repository("problems/stone-game-margin/solutions").join(solution);
    let arguments = [
        "profile",
        "stone-game-margin",
        file.to_str().unwrap(),
        "--json",
    ];
    Workspace::new().judge(&arguments).expect(0, &[]).json()
}

#[test]
fn the_table_is_seen_growing_past_the_memory_limit() {
    if !have(&["g++"]) {
        return;
    }
    let profile = profile_margin("MLE/full_table.cpp");
    assert_eq!(profile["format"], 1);
    assert_eq!(profile["memory"]["growth"], "O(n^2)", "{profile:#}");
    let last = |of: &str| profile[of]["points"].as_array().unwrap().last().unwrap();
    assert_eq!(last("time")["n"], last("memory")["n"]);
    assert!(last("time")["cpu_ms"].as_f64() > Some(0.0));
    assert!(last("memory")["memory_kib"].as_u64() > Some(64 << 10));
}

#[test]
fn plain_recursion_takes_exponential_time() {
    if !have(&["g++"]) {
        return;
    }
    let profile = profile_margin("TLE/brute_force.cpp");
    assert_eq!(profile["time"]["growth"], "O(2^n)", "{profile:#}");
    assert_eq!(profile["memory"]["growth"], "unclear");
}

#[test]
fn a_wrong_solution_is_plotted_with_a_warning() {
    if !have(&["gcc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("a.c", c_main("", r#"puts("false");"#));
    workspace.judge(&["profile", "tiny", "a.c"]).expect(
        0,
        &["Time: ", "Memory: unclear", "n = 8", "at n = 1 was wrong"],
    );
}

#[test]
fn a_compile_error_or_a_crash_is_reported() {
    if !have(&["gcc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("broken.c", c_main("", "oops"));
    workspace.write(
        "crash.c",
        c_main("", r#"int n; scanf("%d", &n); if (n > 3) abort();"#),
    );
    for (file, verdict, text) in [
        ("broken.c", "CE", "oops"),
        ("crash.c", "RE", "at n = 4: aborted"),
    ] {
        workspace
            .judge(&["profile", "tiny", file])
            .expect(1, &[verdict, text]);
        let profile = workspace
            .judge(&["profile", "tiny", file, "--json"])
            .expect(1, &[])
            .json();
        assert_eq!(profile["stopped"]["verdict"], verdict);
        assert_eq!(profile["time"]["growth"], "unclear");
    }
}
