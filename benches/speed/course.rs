//! A first course: 300 small programs, a third of them wrong, on 20 cases. The judge also shrinks
//! and diagnoses the failures. The script beside it has no sandbox, and only counts.

use crate::lab::Lab;
use std::io::{BufRead, BufReader, read_to_string};
use std::process::Stdio;
use std::time::Instant;

const STUDENTS: usize = 300;
const PROBLEM: &str = "format = 1\ntitle = 'Largest'\nreference.source = 'right.c'
input = [{ name = 'a', type = 'int[]', length = [1, 50], values = [-1000, 1000] }]
[[group]]\nname = 'all'\npoints = 100\nscoring = 'each'
generate = [{ count = 14 }, { count = 2, limit.a.values = [-1000, -1] },
  { count = 2, shape = 'ascending' }, { count = 2, shape = ['longest', 'descending'] }]";
const C: &str = r#"#include <stdio.h>
int main(void) {
    int n, a[50];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    int best = a[0];
    for (int i = 1; i < n; i++)
        if (a[i] > best) best = a[i];
    printf("%d\n", best);
    return 0;
}
// "#;
const C_MISTAKES: [(&str, &str); 4] = [
    ("best = a[0]", "best = 0"),
    ("i = 1; i < n", "i = 1; i < n - 1"),
    ("best = a[0]", "best"),
    ("i = 1; i < n", "i = 1; i <= n"),
];
const PYTHON: &str = "n = int(input())
a = [int(word) for word in input().split()]
best = a[0]
for i in range(1, n):
    if a[i] > best:
        best = a[i]
print(best)
# ";
const PYTHON_MISTAKES: [(&str, &str); 4] = [
    ("best = a[0]", "best = 0"),
    ("range(1, n)", "range(1, n - 1)"),
    ("int(word)", "word"),
    ("range(1, n)", "range(1, n + 1)"),
];

pub fn measure() {
    for (file, right, mistakes) in [("a.c", C, C_MISTAKES), ("a.py", PYTHON, PYTHON_MISTAKES)] {
        let lab = Lab::new();
        lab.write("largest/problem.toml", PROBLEM);
        lab.write("largest/right.c", C);
        for student in 0..STUDENTS {
            let (good, bad) = mistakes[student / 3 % mistakes.len()];
            let text = match student % 3 {
                0 => right.replace(good, bad),
                _ => right.into(),
            };
            let path = format!("class/sample-{student:03}/{file}");
            lab.write(&path, format!("{text}{student}\n"));
        }
        lab.time("judge gen largest --seed 1 --out cases");
        let (scores, whole, failing) = grade(&lab);
        let (script, passing) = lab.plain_script();
        // Two of the mistakes in C are undefined behaviour, with which a program may pass.
        for failing in [failing, STUDENTS - passing] {
            assert!(
                (STUDENTS / 4..=STUDENTS / 3).contains(&failing),
                "{failing} fail"
            );
        }
        println!(
            "{STUDENTS} of {file}, {failing} failing: script {script:.1} s\n  \
             the scores {scores:.1} s: {:.2} times as fast\n  \
             everything {whole:.1} s: {:.2} times as fast",
            script / scores,
            script / whole
        );
    }
}

/// The seconds until the table of scores and until the end, and how many students fail.
fn grade(lab: &Lab) -> (f64, f64, usize) {
    let mut command = lab.command("judge grade class --problem largest --seed 1 --jobs 2");
    let start = Instant::now();
    let command = command.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut judge = command.spawn().unwrap();
    let mut stdout = BufReader::new(judge.stdout.take().unwrap());
    stdout.fill_buf().unwrap();
    let scores = start.elapsed().as_secs_f64();
    let table = read_to_string(stdout).unwrap();
    assert!(judge.wait().unwrap().success());
    let failing = STUDENTS - table.matches("AC  100").count();
    (scores, start.elapsed().as_secs_f64(), failing)
}
