//! `judge grade --roster`: the teacher's export, filled in.

use crate::workspace::*;

const WRONG: &str = "print('true')\n";

/// Grades `class` against a roster.
fn grade(workspace: &Workspace, roster: impl AsRef<[u8]>, flags: &[&str]) -> Reply {
    workspace.write("roster.csv", roster);
    workspace.judge(&[&["grade", "class", "--roster", "roster.csv"], flags].concat())
}

/// Grades against `template` with nothing in each `<…>`, and expects what is in them to appear.
#[track_caller]
fn expect_filled(workspace: &Workspace, template: &str, flags: &[&str]) -> Reply {
    let blank: String = template.split(['<', '>']).step_by(2).collect();
    let reply = grade(workspace, blank, flags).expect(0, &[]);
    assert_eq!(
        workspace.read("results/gradebook.csv"),
        template.replace(['<', '>'], "")
    );
    reply
}

/// A class that is right on `tiny` in each of these files.
fn class(files: &[&str]) -> Option<Workspace> {
    let workspace = Workspace::new();
    for file in files {
        workspace.write(&format!("class/{file}"), TINY_IN_PYTHON);
    }
    have(&["python3"]).then_some(workspace)
}

#[test]
fn canvas_is_matched_by_its_own_id_and_scaled() {
    let Some(workspace) = class(&["onesample_101_9001_tiny.py", "threesample_999_9003_tiny.py"])
    else {
        return;
    };
    workspace.write("class/twosample_102_9002_tiny.py", WRONG);
    workspace.write(
        "results/overrides.toml",
        "[[override]]\nstudent = 104\nexcused = true\nreason = 'ill'\n",
    );
    let roster = "Student,ID,SIS User ID,Section,Essay (7),Tiny (8),Current Score\r\n\
        \x20   Points Possible,,,,5.00,25.00,(read only)\r\n\
        \"One, Sample\",101,102,A,4.50,<25>,90\r\n\
        \"Two, Sample\",102,101,A,,<0>,\r\n\
        \"Three, Sample\",103,999,A,,,\r\n\
        \"Four, Sample\",104,,A,,<EX>,\r\n\
        \"Student, Test\",105,,A,,,\r\n";
    expect_filled(&workspace, roster, &[])
        .expect(0, &["Sample Three (103)", "1 student unknown", "(999)"]);
    let results = workspace.read_json("results/results.json");
    let students = results["students"].as_array().unwrap();
    assert_eq!(students.len(), 5);
    assert!(
        students
            .iter()
            .any(|student| student["name"] == "Sample One" && student["total"] == 10)
    );
}

#[test]
fn moodle_worksheets_are_read_in_any_language() {
    let Some(workspace) = class(&["Sample One_31_assignsubmission_file/tiny.py"]) else {
        return;
    };
    for roster in [
        "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n\
         \"Participant 31\",\"Sample One\",Submitted,<12.5>,12.50,-\n\"Participant 32\",\"Sample Two\",,,12.50,-\n",
        "Tunniste,Koko nimi,Tila,Arvosana,Enintään,Muutettavissa,Palautettu,Arvioitu\n\
         Osallistuja 31,Sample One,,<\"12,5\">,\"12,50\",Kyllä,-,-\n",
    ] {
        expect_filled(&workspace, roster, &[]);
    }
}

#[test]
fn blackboard_keeps_its_utf_16_and_quotes() {
    let Some(workspace) = class(&["Tiny_sample01_attempt_2026-03-01-10-00-00_tiny.py"]) else {
        return;
    };
    let roster = |score: &str| -> Vec<u8> {
        format!("\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Tiny [Total Pts: 20 Score] |123\"\r\n\"Öne\"\t\"Sample\"\t\"sample01\"\t\"{score}\"\r\n")
            .encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    grade(&workspace, roster(""), &[]).expect(0, &[]);
    assert_eq!(
        std::fs::read(workspace.path("results/gradebook.csv")).unwrap(),
        roster("20")
    );
}

#[test]
fn what_spreadsheets_save_is_kept_as_it_is() {
    let Some(workspace) = class(&["007/tiny.py"]) else {
        return;
    };
    for roster in [
        "sep=;\r\nid;name;TINY (2,5 pts)\r\n7;One, Sample;<2,5>\r\n",
        "Marks, spring term\n\nid\tname\ttiny\n\t\t\n007\t\"Sample\n\"\"One\"\"\"\t<10>",
        "id,Tiny（8）\n007,<10>\n",
        "id,name,Score\r7.0,Sample One<,10>\r",
        "\"identifier\",\"github_username\"<,\"tiny\">\n\"a\",\"007\"<,\"10\">\n\"b\",\"\"<,\"\">\n",
    ] {
        expect_filled(&workspace, roster, &[]);
    }
    expect_filled(&workspace, "id<,'=1+1>\n007<,10>\n", &["--column", "=1+1"]);
    grade(&workspace, b"id;name;tiny\n007;\xe9l\xe8ve;\n", &[]).expect(0, &[]);
    assert_eq!(
        std::fs::read(workspace.path("results/gradebook.csv")).unwrap(),
        b"id;name;tiny\n007;\xe9l\xe8ve;10\n"
    );
}

#[test]
fn a_name_matches_only_when_it_is_unique() {
    let Some(workspace) = class(&["onesample_101_1_tiny.py", "twosample_102_2_tiny.py"]) else {
        return;
    };
    let roster = "name,tiny\nSample One,<10>\nSample Two,\n\"Two, Sample\",\n";
    expect_filled(&workspace, roster, &[])
        .expect(0, &["(102) has no row of their own", "line 3, 4"]);
}

#[test]
fn problems_go_to_their_own_columns_or_are_weighted_into_one() {
    let Some(workspace) = class(&["a/tiny.py", "a/other.py", "b/tiny.py"]) else {
        return;
    };
    workspace.write(
        "problems/other/problem.toml",
        TINY.replace("Tiny", "Second Part"),
    );
    expect_filled(
        &workspace,
        "id,second_part,Tiny /5\na,<10>,<5>\nb,,<5>\n",
        &[],
    );
    expect_filled(
        &workspace,
        "id,HW /40\na,<40>\nb,<20>\n",
        &["--column", "hw"],
    );
    let weights = [
        "--column", "hw", "--weight", "tiny=3", "--weight", "other=1",
    ];
    expect_filled(&workspace, "id,HW /40\na,<40>\nb,<30>\n", &weights);
    grade(&workspace, "id,HW\na,\n", &weights[..4]).expect(2, &["other has no weight"]);
    workspace.write(
        "results/overrides.toml",
        "[[override]]\nstudent = 'b'\nproblem = 'other'\nexcused = true\nreason = 'ill'\n",
    );
    expect_filled(&workspace, "id,HW /40\na,<40>\nb,<40>\n", &weights);
}

#[test]
fn a_roster_in_doubt_stops_before_grading() {
    let Some(workspace) = class(&["a/tiny.py"]) else {
        return;
    };
    for (roster, texts) in [
        (
            "Student,ID,Section,Tiny (1),tiny (2)\nA,1,,,\n",
            &["Tiny (1)", "tiny (2)", "--column"][..],
        ),
        (
            "id,Essay,Quiz\na,,\n",
            &["no column is named like tiny", "Essay", "Quiz"],
        ),
        ("id,tiny /1.000\na,\n", &["roster.csv:1", "`1.000`"]),
        (
            "id,name,tiny\na,\"One,\n",
            &["roster.csv:2", "never closed"],
        ),
        (
            "id,name,tiny\na,One, Sample,3\n",
            &["roster.csv:2", "more cells"],
        ),
        ("", &["no row of headings"]),
    ] {
        grade(&workspace, roster, &[]).expect(2, texts);
        assert!(!workspace.path("results/results.json").exists());
    }
}
