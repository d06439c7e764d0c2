//! `judge grade` on downloads, from end to end. Each course system's rules have unit tests.

use crate::workspace::*;
use serde_json::Value;

const WRONG: &[u8] = b"input()\nprint(7)\n";
const USES_HELPER: &[u8] = b"from rule import wins\nprint(wins(input()))\n";
const HELPER: &[u8] = b"def wins(n):\n    return n == '2'\n";

type Files<'a> = [(&'a str, &'a [u8])];

fn class(files: &Files) -> Workspace {
    let workspace = Workspace::new();
    for (name, content) in files {
        workspace.write(&format!("class/{name}"), content);
    }
    workspace
}

fn grade(workspace: &Workspace, arguments: &[&str]) -> Value {
    let reply = workspace.judge(&[&["grade"], arguments].concat());
    assert!(reply.code < 2, "{reply:#?}");
    workspace.read_json("results/results.json")
}

/// A line for each student: the id, each verdict with its sources, and `?` if unresolved.
fn summary(results: &Value) -> Vec<String> {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |student: &Value| {
        let mut words = vec![text(&student["id"])];
        for submission in list(&student["submissions"]) {
            words.push(text(&submission["verdict"]));
            words.extend(
                list(&submission["sources"])
                    .iter()
                    .map(|source| text(&source["name"])),
            );
        }
        words.extend((student["unresolved"] == true).then(|| "?".into()));
        words.join(" ")
    };
    list(&results["students"]).iter().map(line).collect()
}

#[test]
fn a_zipped_canvas_download_is_graded_under_the_real_file_names() {
    let workspace = Workspace::new();
    let files: &Files = &[
        ("sampleone_LATE_11_900_tiny.py", WRONG),
        ("sampleone_LATE_11_1000_tiny-1.py", USES_HELPER),
        ("sampleone_LATE_11_1001_rule-2.py", HELPER),
        ("sampletwo_12_902_tiny.py", WRONG),
        ("samplethree_13_text.html", b"<p>print(1)</p>"),
        ("stray.txt", b""),
    ];
    workspace.write("class.zip", zip(files));
    let results = grade(&workspace, &["class.zip", "--problem", "tiny"]);
    assert_eq!(
        summary(&results),
        ["11 AC tiny.py rule.py", "12 WA tiny.py", "13 ?"]
    );
    assert_eq!(results["layout"], "canvas");
    let first = &results["students"][0];
    assert_eq!(first["name"], "sampleone");
    assert_eq!(first["submissions"][0]["submitted"]["marked_late"], true);
    assert!(
        first["notes"][0]
            .as_str()
            .unwrap()
            .contains("older attempt")
    );
    assert!(results["notes"][0].as_str().unwrap().contains("stray.txt"));
}

#[test]
fn a_checkout_runs_with_its_packages() {
    let main = b"from src.game.rule import wins\nprint(wins(input()))\n";
    let workspace = class(&[
        ("hw-1-first/.git/HEAD", b""),
        ("hw-1-first/src/main.py", main),
        ("hw-1-first/src/game/__init__.py", b""),
        ("hw-1-first/src/game/rule.py", HELPER),
    ]);
    let results = grade(&workspace, &["class", "--problem", "tiny"]);
    assert_eq!(
        summary(&results),
        ["hw-1-first AC src/main.py src/game/__init__.py src/game/rule.py"]
    );
    assert_eq!(results["layout"], "github-classroom");
    assert_eq!(results["students"][0]["aliases"][0], "first");
}

#[test]
fn an_output_folder_inside_the_class_is_no_student() {
    let lone = class(&[("a/tiny.py", USES_HELPER), ("a/rule.py", HELPER)]);
    for _ in 0..2 {
        lone.judge(&["grade", "class", "--out", "class/out/first"])
            .expect(0, &[]);
        assert_eq!(
            summary(&lone.read_json("class/out/first/results.json")),
            ["a AC tiny.py rule.py"]
        );
    }
}

#[test]
fn compiled_submissions_bring_only_the_files_they_need() {
    if !have(&["gcc", "javac", "go"]) {
        return;
    }
    let main = c_main(
        "#include \"rule.h\"",
        r#"int n; scanf("%d", &n); puts(wins(n) ? "true" : "false");"#,
    );
    let workspace = class(&[
        ("a/src/main.c", main.as_bytes()),
        ("a/include/rule.h", b"int wins(int n);\n"),
        ("a/src/tiny.c", b"int wins(int n) { return n == 2; }\n"),
        ("a/src/try.c", b"int wins(int n) { return 0; }\nint main(void) { return 0; }\n"),
        ("b/src/hw/Solution.java", b"package hw; import hw.game.Rule; class Solution { boolean predictTheWinner(int[] a) { return Rule.wins(a.length); } } // Scratch"),
        ("b/src/hw/game/Rule.java", b"package hw.game; public class Rule { public static boolean wins(int n) { return n == 2; } public static void main(String[] a) {} }"),
        ("b/src/hw/Scratch.java", b"broken"),
        ("b/src/hw/SolutionTest.java", b"import org.junit.Test;"),
        ("c/tiny.go", b"package main\nfunc predictTheWinner(a []int) bool { return wins(len(a)) }\n"),
        ("c/rule.go", b"package main\nfunc wins(n int) bool { return n == 2 }\n"),
        ("c/stone-game.go", b"package main\nfunc wins(n int) bool { return true }\n"),
    ]);
    assert_eq!(
        summary(&grade(&workspace, &["class", "--problem", "tiny"])),
        [
            "a AC main.c rule.h tiny.c",
            "b AC Solution.java game/Rule.java",
            "c AC tiny.go rule.go"
        ]
    );
}

#[test]
fn what_is_no_class_is_bad_input() {
    let workspace = class(&[("notes.txt", b"")]);
    workspace
        .judge(&["grade", "class"])
        .expect(2, &["holds no student", "help:"]);
}
