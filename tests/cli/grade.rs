//! `judge grade` on a plain folder of students.

use crate::workspace::*;

#[test]
fn the_sample_class_gets_its_verdicts_in_all_eight_languages() {
    if !have(EVERY_TOOL) {
        return;
    }
    let workspace = Workspace::new();
    let reply = workspace
        .judge(&["grade", repository("submissions").to_str().unwrap()])
        .expect(0, &["grading"]);
    let table: Vec<String> = reply
        .stdout
        .lines()
        .skip(1)
        .take(10)
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        table,
        [
            "sample-01 AC 100 AC 100 MLE 70 270",
            "sample-02 AC 100 AC 100 - 200",
            "sample-03 TLE 40 - AC 100 140",
            "sample-04 WA 0 AC 100 - 100",
            "sample-05 - - AC 100 100",
            "sample-06 AC 100 - - 100",
            "sample-07 AC 100 - - 100",
            "sample-08 RE 0 AC 100 - 100",
            "sample-09 CE 0 - - 0",
            "sample-10 - OLE 0 - 0",
        ]
    );
    let results = workspace.read_json("results/results.json");
    assert_eq!(results["toolchains"].as_object().unwrap().len(), 8);
    assert_eq!(
        results["students"][0]["submissions"][0]["file"],
        "sample-01/predict-the-winner.java"
    );
    assert!(
        workspace
            .read("results/gradebook.csv")
            .contains("sample-03,sample-03,40,,100,140,graded")
    );
}

#[test]
fn a_missing_toolchain_is_never_a_zero() {
    if !have(&["gcc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write(
        "config/stonejudge/languages.toml",
        "[go]\ntool = [\"no-such-go\"]\n",
    );
    workspace.write("class/=a/tiny.c", c_main("", TINY_IN_C));
    workspace.write("class/b/tiny.go", "package main\nfunc main() {}\n");
    std::fs::create_dir(workspace.path("class/c")).unwrap();
    workspace
        .judge(&["grade", "class"])
        .expect(0, &["not graded: b", "install Go"]);
    assert_eq!(
        workspace.read("results/gradebook.csv"),
        "id,name,tiny,total,status\n'=a,'=a,10,10,graded\nb,b,,,not-graded\nc,c,,,missing\n"
    );
    let first = workspace.read_json("results/results.json");
    assert!(
        first["students"][1]["total"].is_null()
            && first["students"][1]["submissions"][0]["score"].is_null()
    );

    workspace
        .judge(&["grade", "class", "--strict"])
        .expect(3, &["install Go"]);
    assert_eq!(
        workspace.read_json("results/results.json")["seed"],
        first["seed"]
    );
    workspace
        .judge(&["grade", "class", "--out", "other"])
        .expect(0, &[]);
    assert_ne!(
        workspace.read_json("other/results.json")["seed"],
        first["seed"]
    );
    workspace
        .judge(&["run", "tiny", "class/b/tiny.go"])
        .expect(3, &["JE", "install Go"]);
}
