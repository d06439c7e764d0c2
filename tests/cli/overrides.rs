//! `overrides.toml`: appeals, excuses, extensions and the late policy.

use crate::workspace::*;

fn grade(workspace: &Workspace, policy: &str) -> Reply {
    workspace.write("results/overrides.toml", policy);
    workspace.judge(&["grade", "class", "--problem", "tiny"])
}

/// Each student's total, or their status if they have none.
fn totals(workspace: &Workspace) -> String {
    let results = workspace.read_json("results/results.json");
    let total = |student: &serde_json::Value| match &student["total"] {
        serde_json::Value::Null => student["status"].as_str().unwrap().to_owned(),
        total => total.to_string(),
    };
    Vec::from_iter(results["students"].as_array().unwrap().iter().map(total)).join(" ")
}

fn entry(student: &str, decision: &str) -> String {
    format!("[[override]]\nstudent = '{student}'\n{decision}\nreason = 'agreed'\n")
}

#[test]
fn overrides_survive_a_regrade_and_go_when_removed() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write(
        "config/stonejudge/languages.toml",
        "[go]\ntool = [\"no-such-go\"]\n",
    );
    workspace.write("class/a/tiny.py", TINY_IN_PYTHON);
    workspace.write("class/b/tiny.py", TINY_IN_PYTHON);
    workspace.write("class/c/tiny.go", "package main\nfunc main() {}\n");
    let policy = entry("A", "score = 7.5")
        + &entry("b", "excused = true")
        + &entry("c", "score = 4")
        + &entry("z", "score = 1");
    for _ in 0..2 {
        grade(&workspace, &policy).expect(0, &["overrides.toml:14: no student is called `z`"]);
        assert_eq!(totals(&workspace), "7.5 excused 4");
    }
    assert_eq!(
        workspace.read_json("results/results.json")["students"][0]["adjustments"][0],
        "score set to 7.5: agreed"
    );
    grade(&workspace, "").expect(0, &[]);
    assert_eq!(totals(&workspace), "10 10 not-graded");
}

#[test]
fn lateness_is_counted_from_the_times_in_the_download() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    for (student, time) in [
        ("a", "01-12-15-00"),
        ("b", "01-12-15-01"),
        ("c", "02-12-00-01"),
        ("d", "07-12-00-00"),
        ("e", "09-12-00-00"),
    ] {
        workspace.write(
            &format!("class/HW_{student}_attempt_2026-03-{time}_tiny.py"),
            TINY_IN_PYTHON,
        );
    }
    let late = "[late]\ndue = 2026-03-01T12:00:00\ngrace = '15 min'\nper_day = '10%'\ncap = '50%'\ncutoff = 2026-03-08\n";
    grade(&workspace, late).expect(0, &[]);
    assert_eq!(totals(&workspace), "10 9 8 5 0");
    grade(
        &workspace,
        &(late.to_owned()
            + &entry("c", "extension = 2026-03-02")
            + &entry("e", "extension = '7 days'")),
    )
    .expect(0, &[]);
    assert_eq!(totals(&workspace), "10 9 10 5 9");
    grade(
        &workspace,
        "[late]\ndue = 2026-03-01T12:00:00Z\nper_day = '10%'\n",
    )
    .expect(0, &["have no offset"]);
    assert_eq!(totals(&workspace), "10 10 10 10 10");
}

#[test]
fn the_late_mark_of_canvas_costs_only_the_flat_penalty() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    for file in ["a_1_11", "b_LATE_2_12", "c_LATE_3_13"] {
        workspace.write(&format!("class/{file}_tiny.py"), TINY_IN_PYTHON);
    }
    let late = "[late]\ndue = 2020-01-01\nper_day = '10%'\nflat = '25%'\n".to_owned();
    grade(&workspace, &(late + &entry("3", "extension = '1 day'"))).expect(0, &["holds no time"]);
    assert_eq!(totals(&workspace), "10 7.5 10");
}

#[test]
fn a_mistake_is_shown_at_its_line_before_grading() {
    let workspace = Workspace::new();
    workspace.write("class/a/tiny.py", TINY_IN_PYTHON);
    for (policy, text) in [
        (
            "[late]\nperday = '1%'\n".to_owned(),
            "did you mean `per_day`?",
        ),
        ("[late]\nflat = 0.1\n".to_owned(), "not a percentage"),
        ("[late]\nper_day = '1%'\n".to_owned(), "needs a due date"),
        ("[late]\ndue = '01/02/2026'\n".to_owned(), "not a date"),
        ("[weights]\ntinny = 1\n".to_owned(), "did you mean `tiny`?"),
        (
            "[[override]]\nstudent = 'a'\nscore = 1\n".to_owned(),
            "missing key `reason`",
        ),
        (entry("a", "score = 1\nexcused = true"), "exactly one"),
        (entry("a", "score = 11"), "only 10 points"),
        (entry("a", "score = nan"), "not a score"),
    ] {
        grade(&workspace, &policy).expect(2, &["overrides.toml:", "^", text]);
        assert!(!workspace.path("results/results.json").exists());
    }
}
