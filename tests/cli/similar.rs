//! `judge similar`, and the same findings from `judge grade`.

use crate::workspace::*;
use serde_json::{Value, json};

const SEPARATE: [&str; 6] = [
    "cached",
    "diagonals",
    "fusion",
    "prefix",
    "textbook-a",
    "worklist",
];

fn sample(name: &str) -> String {
    let kind = if name.contains('.') {
        "copies"
    } else {
        "independent"
    };
    std::fs::read_to_string(repository(&format!(
        "tests/data/similarity/{kind}/{name}.py"
    )))
    .unwrap()
}

/// Six students who worked alone. No toolchain can be found, so nothing can be compiled or run.
fn class() -> Workspace {
    let mut workspace = Workspace::new();
    workspace.set("PATH", "");
    for name in SEPARATE {
        workspace.write(&format!("class/{name}/game.py"), sample(name));
    }
    workspace
}

fn similar(workspace: &Workspace, arguments: &[&str]) -> Value {
    let arguments = [&["similar", "--json"], arguments].concat();
    workspace.judge(&arguments).expect(0, &[]).json()
}

fn standing_out(found: &Value) -> Value {
    let pairs = found["pairs"].as_array().unwrap().iter();
    let pairs = pairs.filter(|pair| pair["stands_out"] == true);
    pairs.map(|pair| pair["students"].clone()).collect()
}

#[test]
fn the_closest_pairs_are_shown_and_a_copy_stands_out_with_its_evidence() {
    let workspace = class();
    workspace.judge(&["similar", "class"]).expect(
        0,
        &[
            "Compared 6 students",
            "No pair stands out",
            "The closest pairs",
            "is usual",
            "not proof",
        ],
    );
    assert_eq!(
        similar(&workspace, &["class"])["pairs"]
            .as_array()
            .unwrap()
            .len(),
        10
    );
    assert_eq!(
        similar(&workspace, &["class", "--all"])["pairs"]
            .as_array()
            .unwrap()
            .len(),
        15
    );

    workspace.write("class/copy/mine.py", sample("fusion.renamed"));
    workspace.judge(&["similar", "class"]).expect(
        0,
        &[
            "Pairs that stand out",
            "copy and fusion",
            "the same structure",
            "lines of copy: mine.py:1-13",
        ],
    );
    let found = similar(&workspace, &["class"]);
    assert_eq!(found["format"], 1);
    assert_eq!(standing_out(&found), json!([["copy", "fusion"]]));
    let scores = found["pairs"].as_array().unwrap().iter();
    assert!(
        scores
            .map(|pair| -pair["score"].as_f64().unwrap())
            .is_sorted()
    );
}

#[test]
fn a_ring_is_one_group_and_starter_code_is_none() {
    let workspace = class();
    for n in 1..=6 {
        workspace.write(
            &format!("class/ring-{n}/game.py"),
            sample("worklist.commented"),
        );
    }
    let names = "ring-1, ring-2, ring-3, ring-4, ring-5, ring-6, worklist";
    workspace
        .judge(&["similar", "class"])
        .expect(0, &["A group of 7", names]);
    workspace.write("starter.py", sample("worklist.commented"));
    let found = similar(&workspace, &["class", "--starter", "starter.py"]);
    assert_eq!(found["groups"], json!([]));
}

#[test]
fn archives_are_compared_with_the_class_and_not_with_each_other() {
    let workspace = class();
    for (student, name) in [
        ("fusion", "fusion.renamed"),
        ("twin-1", "textbook-c"),
        ("twin-2", "textbook-c"),
    ] {
        workspace.write(&format!("class/2025/{student}/game.py"), sample(name));
    }
    workspace.write("known.py", sample("worklist.commented"));
    let found = similar(
        &workspace,
        &["class", "--archive", "class/2025/", "--archive", "known.py"],
    );
    assert_eq!(found["names"].as_object().unwrap().len(), 6);
    let pairs = standing_out(&found);
    for pair in [["fusion", "class/2025/fusion"], ["worklist", "known.py"]] {
        assert!(pairs.as_array().unwrap().contains(&json!(pair)), "{pairs}");
    }
    for pair in found["pairs"].as_array().unwrap() {
        assert!(SEPARATE.contains(&pair["students"][0].as_str().unwrap()));
    }
}

#[test]
fn a_copy_of_one_task_among_several_is_found() {
    let workspace = class();
    for (n, student) in SEPARATE.iter().enumerate() {
        let line = |k| {
            format!(
                "print('line {}', {})\n",
                n * 100 + k,
                n * 1000 + k * 7 + 1000
            )
        };
        workspace.write(
            &format!("class/{student}/table.py"),
            String::from_iter((0..80).map(line)),
        );
    }
    workspace.write("class/cached/game.py", sample("fusion.renamed"));
    let found = similar(&workspace, &["class"]);
    assert_eq!(standing_out(&found), json!([["cached", "fusion"]]));
    assert_eq!(found["pairs"][0]["problem"], "game");
}

#[test]
fn a_short_task_among_longer_ones_is_called_short() {
    let workspace = class();
    for student in SEPARATE {
        let long = SEPARATE.map(sample).concat();
        workspace.write(&format!("class/{student}/game.py"), long);
        workspace.write(&format!("class/{student}/hello.py"), "print('Hello')");
    }
    let notes = similar(&workspace, &["class"])["notes"].clone();
    assert_eq!(notes.as_array().unwrap().len(), 1, "{notes}");
    let note = notes[0].as_str().unwrap();
    assert!(
        note.starts_with("hello: the programs are so short"),
        "{note}"
    );
}

#[test]
fn a_course_systems_download_is_read_with_its_names_and_encodings() {
    let workspace = Workspace::new();
    let text = format!("# Größe \u{1b}[2J zählt hier nicht\n{}", sample("worklist"));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    workspace.write("class/Ada Sample_7_assignsubmission_file/a.py", &text);
    workspace.write("class/Ben Sample_8_assignsubmission_file/b.py", utf16);
    workspace.write("class/Cy Sample_9_assignsubmission_file/c.pdf", "%PDF");
    let found = similar(&workspace, &["class"]);
    assert_eq!(standing_out(&found), json!([["7", "8"]]));
    assert_eq!(
        found["pairs"][0]["passages"][0],
        found["pairs"][0]["passages"][1]
    );
    workspace.judge(&["similar", "class"]).expect(
        0,
        &[
            "Ada Sample and Ben Sample",
            "Cy Sample: there is no source file",
            "too few",
        ],
    );
}

#[test]
fn a_zipped_download_is_compared_with_a_zipped_archive() {
    let workspace = Workspace::new();
    for (archive, files) in [
        ("now.zip", [("ada", "fusion.renamed"), ("ben", "cached")]),
        ("old.zip", [("cy", "fusion"), ("di", "prefix")]),
    ] {
        let files = files.map(|(student, name)| (format!("{student}/game.py"), sample(name)));
        workspace.write(archive, zip(&files));
    }
    let found = similar(&workspace, &["now.zip", "--archive", "old.zip"]);
    assert_eq!(standing_out(&found), json!([["ada", "old.zip/cy"]]));
}

#[test]
fn bad_input_is_named() {
    let workspace = class();
    workspace.write("papers/sample-1/essay.pdf", "%PDF");
    for (arguments, message) in [
        (&["absent"][..], "absent cannot be read"),
        (&["papers"], "papers holds no source file"),
        (
            &["class", "--archive", "absent.zip"],
            "absent.zip cannot be read",
        ),
        (&["class", "--archive", "."], "holds the class itself"),
        (&["class", "--starter", "absent.py"], "absent.py"),
    ] {
        workspace
            .judge(&[&["similar"], arguments].concat())
            .expect(2, &[message]);
    }
    for n in 0..1001 {
        workspace.write(&format!("large/{n}.py"), "pass");
    }
    workspace
        .judge(&["similar", "large", "--all"])
        .expect(2, &["at most 1000"]);
}

#[test]
fn grading_finds_the_same_group_and_also_sees_wrong_outputs() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    for n in 1..=3 {
        let text = sample("worklist").replace("predictTheWinner", "unused") + "print('maybe')\n";
        workspace.write(&format!("class/ring-{n}/tiny.py"), text);
    }
    workspace.write("class/alone/tiny.py", TINY_IN_PYTHON);
    workspace
        .judge(&["grade", "class", "--problem", "tiny"])
        .expect(0, &[]);
    let results = workspace.read_json("results/results.json");
    let group = &results["similar_groups"][0];
    assert_eq!(group["students"], json!(["ring-1", "ring-2", "ring-3"]));
    assert_eq!(
        group["students"],
        similar(&workspace, &["class"])["groups"][0]["students"]
    );
    let evidence = group["evidence"].to_string();
    assert!(evidence.contains("the same wrong output"), "{evidence}");
}

#[test]
fn a_pair_that_stands_out_keeps_its_scores() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("class/ada/tiny.py", sample("fusion"));
    workspace.write("class/ben/tiny.py", sample("fusion.renamed"));
    workspace.write("class/cy/tiny.py", TINY_IN_PYTHON);
    workspace
        .judge(&["grade", "class", "--problem", "tiny"])
        .expect(0, &[]);
    let results = workspace.read_json("results/results.json");
    assert_eq!(results["similarity"][0]["students"], json!(["ada", "ben"]));
    assert_eq!(results["similarity"][0]["stands_out"], true);
    for at in 0..2 {
        assert_eq!(results["students"][at]["total"].as_f64(), Some(10.0));
    }
}
