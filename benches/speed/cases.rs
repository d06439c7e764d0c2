//! The cost of one more small case, with one job, beside a bare start.

use crate::lab::{Lab, median, per_case, source, time};
use crate::peers;

pub fn measure() {
    let lab = Lab::new();
    lab.write("empty.c", "int main(void) { return 0; }");
    lab.write(
        "Empty.java",
        "class Empty { public static void main(String[] none) {} }",
    );
    lab.write("empty.txt", "");
    lab.time("gcc -O2 -static -o empty empty.c");
    lab.time("javac Empty.java");
    let (native, python) = (
        lab.path("empty").display().to_string(),
        format!("{} empty.txt", lab.python()),
    );
    let mut ours = Vec::new();
    for (language, file, bare, many) in [
        ("C", "program_libm.c", &*native, 2010),
        ("C++", "program_stderr.cpp", &native, 2010),
        ("Rust", "program.rs", &native, 2010),
        ("Python", "program_prints_True.py", &python, 410),
        ("Java", "bom_crlf.java", "java Empty", 410),
        ("JavaScript", "program_dev_stdin.js", "node empty.txt", 410),
        ("TypeScript", "function_bare.ts", "node empty.txt", 410),
    ] {
        lab.write(file, source(file));
        let bare = median(if many > 1000 { 1001 } else { 21 }, || {
            time(&mut lab.command(bare))
        });
        let case = per_case([10, many], |count| {
            lab.time(&format!("judge run {} {file} --jobs 1", lab.game(count)))
        });
        println!(
            "{language:<10}  {case:.2} ms a case, bare start {bare:.2} ms: {:.2} times",
            case / bare
        );
        ours.push(case);
    }
    for (name, case) in peers::measure(&lab, "program_stderr.cpp") {
        match case {
            Some(case) => println!(
                "{name:<10}  {case:.2} ms a C++ case: {:.1} times ours",
                case / ours[1]
            ),
            None => println!("{name:<10}  SKIPPED: it is not on PATH"),
        }
    }
}
