//! `judge grade` on each kind of download: who is found, and which of their files is graded.

use crate::workspace::*;
use serde_json::{Value, json};
use std::io::{Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

const RIGHT: &[u8] = TINY_IN_PYTHON.as_bytes();
const WRONG: &[u8] = b"input()\nprint(7)\n";
const USES_HELPER: &[u8] = b"from rule import wins\nprint(wins(input()))\n";
const HELPER: &[u8] = b"def wins(n):\n    return n == '2'\n";
const FUNCTION: &[u8] = b"def predict_the_winner(nums):\n    return len(nums) == 2\n";

type Files<'a> = [(&'a str, &'a [u8])];

fn zip(files: &Files) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Overwrites the bytes at `offset` from each `mark`.
fn patch(mut bytes: Vec<u8>, mark: &[u8], offset: usize, new: &[u8]) -> Vec<u8> {
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(mark) {
            bytes[at + offset..][..new.len()].copy_from_slice(new);
        }
    }
    bytes
}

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

/// Grades the files unpacked and zipped, bare and wrapped, and checks that all four agree.
#[track_caller]
fn expect_layout(layout: &str, files: &Files, expected: &[&str]) -> Value {
    let mut results = Value::Null;
    for wrapper in ["export/", ""] {
        let names: Vec<String> = files
            .iter()
            .map(|(name, _)| format!("{wrapper}{name}"))
            .collect();
        let files: Vec<_> = names
            .iter()
            .zip(files)
            .map(|(name, file)| (name.as_str(), file.1))
            .collect();
        let workspace = class(&files);
        workspace.write("class.zip", zip(&files));
        for path in ["class", "class.zip"] {
            results = grade(&workspace, &[path, "--problem", "tiny"]);
            assert_eq!(summary(&results), expected, "{wrapper} in {path}");
            assert_eq!(results["layout"], layout);
        }
    }
    results
}

#[track_caller]
fn expect_notes(owner: &Value, texts: &[&str]) {
    let notes = owner["notes"].as_array().unwrap();
    let found = |text: &&str| {
        notes
            .iter()
            .any(|note| note.as_str().unwrap().contains(text))
    };
    assert!(
        notes.len() == texts.len() && texts.iter().all(found),
        "{notes:#?}"
    );
}

#[test]
fn canvas_gives_the_latest_upload_its_real_name() {
    let results = expect_layout(
        "canvas",
        &[
            ("sampleone_LATE_11_900_tiny.py", WRONG),
            ("sampleone_LATE_11_1000_tiny-1.py", USES_HELPER),
            ("sampleone_LATE_11_1001_rule-2.py", HELPER),
            (
                "sampletwo_12_902_hw.zip",
                &zip(&[("hw\\answer.py", RIGHT), ("__MACOSX/hw/._answer.py", b"\0")]),
            ),
            ("samplethree_13_text.html", b"<p>print(1)</p>"),
            ("LATE_anon_x7Kq2_903_hw_1_2_a.py", RIGHT),
            ("samplefour_14_904_hw_1_2_a.py", RIGHT),
            ("stray.txt", b""),
        ],
        &[
            "11 AC tiny.py rule.py",
            "12 AC answer.py",
            "13 ?",
            "14 AC hw_1_2_a.py",
            "x7Kq2 AC hw_1_2_a.py",
        ],
    );
    let students = &results["students"];
    let late = [0, 1, 4].map(|at| &students[at]["submissions"][0]["submitted"]["marked_late"]);
    assert_eq!(late, [true, false, true]);
    assert_eq!(students[0]["name"], "sampleone");
    expect_notes(&students[0], &["900_tiny.py is from an older attempt"]);
    expect_notes(&students[1], &[]);
    expect_notes(&students[2], &["typed entry"]);
    expect_notes(&results, &["stray.txt"]);
}

#[test]
fn moodle_comes_in_folders_or_flat() {
    let results = expect_layout(
        "moodle",
        &[
            ("Sample Öne_21_assignsubmission_file_/Tiny.PY", RIGHT),
            (
                "Sample Öne_21_assignsubmission_onlinetext_/onlinetext.html",
                b"hello",
            ),
            ("Sample Two_22_assignsubmission_file_work.py", WRONG),
            ("Sample Three_23_assignsubmission_file/essay.pdf", b"%PDF"),
        ],
        &["21 AC Tiny.PY", "22 WA work.py", "23 ?"],
    );
    assert_eq!(results["students"][0]["name"], "Sample Öne");
}

#[test]
fn blackboard_counts_the_latest_attempt() {
    let results = expect_layout(
        "blackboard",
        &[
            ("HW_1_sample_a_attempt_2026-03-01-10-00-00_tiny.py", WRONG),
            ("HW_1_sample_a_attempt_2026-03-02-23-59-01_second.py", RIGHT),
            (
                "HW_1_sample_a_attempt_2026-03-02-23-59-01.txt",
                b"Name: Sample A (sample_a)\r\n",
            ),
            ("HW_1_sample_b_attempt_2026-03-01-10-00-00_tiny.py", RIGHT),
            ("HW_1_sample_b_attempt_2026-03-01-11-00-00.txt", b""),
        ],
        &["sample_a AC second.py", "sample_b ?"],
    );
    let first = &results["students"][0];
    assert_eq!(first["name"], "Sample A");
    assert_eq!(
        first["submissions"][0]["submitted"]["time"],
        "2026-03-02T23:59:01"
    );
    expect_notes(first, &["older attempt"]);
}

#[test]
fn gradescope_gives_a_group_its_submission() {
    let metadata = b"---
submission_1:
  :submitters:
  - :name: Sample A
    :sid: '007'
    :email: a@example.org
  - :name: Sample B
    :sid:
    :email: b@example.org
  :created_at: &1 2026-03-01 23:59:00.123456000 -08:00
  :history:
  - :created_at: 2020-01-01 00:00:00.000000000 Z
submission_2:
  :submitters:
  - :name: Sample B
    :email: b@example.org
  :created_at: 2026-03-02 01:00:00.000000000 Z
";
    let results = expect_layout(
        "gradescope",
        &[
            ("submission_metadata.yml", metadata),
            ("submission_1/a.py", RIGHT),
            ("submission_2/b.py", WRONG),
            ("submission_3/c.py", RIGHT),
        ],
        &[
            "a@example.org AC a.py",
            "b@example.org AC a.py",
            "submission_3 AC c.py",
        ],
    );
    let first = &results["students"][0];
    assert_eq!(first["aliases"], json!(["007"]));
    assert_eq!(
        first["submissions"][0]["submitted"]["time"],
        "2026-03-01T23:59:00-08:00"
    );
    expect_notes(&results, &["submission_3 has no submitter"]);
}

#[test]
fn a_checkout_with_only_the_starter_files_is_missing() {
    let results = expect_layout(
        "github-classroom",
        &[
            ("hw-1-first/.git/HEAD", b""),
            ("hw-1-first/README.md", b""),
            (
                "hw-1-first/src/main.py",
                b"from src.game.rule import wins\nprint(wins(input()))\n",
            ),
            ("hw-1-first/src/game/__init__.py", b""),
            ("hw-1-first/src/game/rule.py", HELPER),
            ("hw-1-first/tests/test_tiny.py", WRONG),
            ("hw-1-second/.github/workflows/classroom.yml", b""),
            ("hw-1-second/README.md", b""),
        ],
        &[
            "hw-1-first AC src/main.py src/game/__init__.py src/game/rule.py",
            "hw-1-second",
        ],
    );
    assert_eq!(results["students"][0]["aliases"][0], "first");
    expect_notes(&results["students"][0], &["looks like a test"]);
}

#[test]
fn plain_students_are_folders_zips_or_files() {
    let nested = zip(&[("inner.zip", &zip(&[("x.py", RIGHT)]))]);
    expect_layout(
        "folders",
        &[("a/tiny.py", RIGHT), ("b.zip", &nested), (".DS_Store", b"")],
        &["a AC tiny.py", "b AC x.py"],
    );
    expect_layout(
        "folders",
        &[("a.py", RIGHT), ("b.py", WRONG), ("c.pdf", b"")],
        &["a AC a.py", "b WA b.py", "c ?"],
    );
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
fn files_match_by_name_then_function_then_being_the_only_problem() {
    let workspace = class(&[
        ("a/My TINY.py", RIGHT),
        ("a/scratch.py", WRONG),
        ("b/Tiny/main.py", RIGHT),
        ("c/x.py", FUNCTION),
        ("c/y.py", WRONG),
        ("d/anything.py", RIGHT),
        ("e/tiny.py", WRONG),
        ("e/tiny (2).py", RIGHT),
        ("f/tiny.py", RIGHT),
        ("f/tiny_old.py", WRONG),
        ("f/copy/tiny.py", RIGHT),
        ("g/Tiny.class", b""),
    ]);
    assert_eq!(
        summary(&grade(&workspace, &["class"])),
        [
            "a AC My TINY.py",
            "b AC main.py",
            "c AC x.py",
            "d AC anything.py",
            "e ?",
            "f AC tiny.py",
            "g ?"
        ]
    );
    workspace.write(
        "problems/tiny-two/problem.toml",
        TINY.replace("predictTheWinner", "other")
            .replace("Tiny", "Two"),
    );
    workspace.write("class/b/TinyTwo.py", WRONG);
    let results = grade(
        &workspace,
        &["class", "--problem", "tiny", "--problem", "tiny-two"],
    );
    assert_eq!(
        summary(&results)[..4],
        [
            "a AC My TINY.py ?",
            "b AC main.py WA TinyTwo.py",
            "c AC x.py ?",
            "d ?"
        ]
    );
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
fn names_in_old_code_pages_are_decoded() {
    let workspace = Workspace::new();
    let gbk = encoding_rs::GBK.encode("示例学生作业").0;
    for (raw, id) in [
        (&b"\x82l\x8ave"[..], "élève"),
        (&gbk, "示例学生作业"),
        ("élève".as_bytes(), "élève"),
    ] {
        let mark = "Q".repeat(raw.len());
        workspace.write(
            "class.zip",
            patch(
                zip(&[(&format!("{mark}/tiny.py"), RIGHT)]),
                mark.as_bytes(),
                0,
                raw,
            ),
        );
        assert_eq!(
            summary(&grade(&workspace, &["class.zip"])),
            [format!("{id} AC tiny.py")]
        );
    }
}

#[test]
fn a_bad_archive_or_file_costs_only_its_student() {
    let large = vec![b' '; (1 << 20) + 1];
    let (directory, header) = (b"PK\x01\x02", b"PK\x03\x04");
    let lying = patch(
        patch(zip(&[("tiny.py", &large)]), directory, 24, &[9, 0, 0, 0]),
        header,
        22,
        &[9, 0, 0, 0],
    );
    let encrypted = patch(
        patch(zip(&[("tiny.py", RIGHT)]), directory, 8, &[1]),
        header,
        6,
        &[1],
    );
    let deep = (0..3).fold(zip(&[("tiny.py", RIGHT)]), |inner, _| {
        zip(&[("z.zip", &inner)])
    });
    let names: Vec<String> = (0..300).map(|number| format!("{number}.py")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), RIGHT)).collect();
    let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
    linked
        .add_symlink("tiny.py", "../z/tiny.py", SimpleFileOptions::default())
        .unwrap();
    let workspace = class(&[
        ("a/hw.zip", b"PK\x03\x04 cut short"),
        ("b/hw.zip", &zip(&[("tiny.py", &large)])),
        ("c/hw.zip", &lying),
        ("d/hw.zip", &encrypted),
        ("e/hw.zip", &deep),
        ("f/hw.zip", &zip(&many)),
        ("g/hw.zip", &zip(&[("../../tiny.py", RIGHT)])),
        ("h/hw.zip", &linked.finish().unwrap().into_inner()),
        ("i/.keep", b""),
        ("j/.keep", b""),
        ("z/tiny.py", RIGHT),
        ("z/photos.zip", b"broken"),
    ]);
    std::os::unix::fs::symlink("../z/tiny.py", workspace.path("class/i/tiny.py")).unwrap();
    assert!(
        workspace
            .program("mkfifo")
            .arg("class/j/tiny.py")
            .status()
            .unwrap()
            .success()
    );
    let results = grade(&workspace, &["class"]);
    let causes = [
        "cannot be read as a zip",
        "larger than 1 MiB",
        "hw.zip/tiny.py",
        "encrypted",
        "nested more than 3",
        "more than 256",
        "unsafe path",
        "is a link",
        "is a link",
        "not an ordinary file",
    ];
    for (at, cause) in causes.iter().enumerate() {
        expect_notes(&results["students"][at], &[cause]);
        assert_eq!(summary(&results)[at][1..], *" ?");
    }
    assert_eq!(summary(&results)[causes.len()], "z AC tiny.py");
}

#[test]
fn what_is_no_class_is_bad_input() {
    let workspace = class(&[("notes.txt", b"")]);
    workspace.write("broken/submission_metadata.yml", "a: [");
    for (path, cause) in [
        ("class", "holds no student"),
        ("class/notes.txt", "cannot be read as a zip"),
        ("nowhere", "cannot be read"),
        ("broken", "not valid YAML"),
    ] {
        workspace
            .judge(&["grade", path])
            .expect(2, &[cause, "help:"]);
    }
}
