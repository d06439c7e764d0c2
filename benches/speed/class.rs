//! Forty different students on `stone-game`, beside a script with no sandbox on the same cores.

use crate::lab::{Lab, source};

pub fn measure() {
    let lab = Lab::new();
    let languages = [
        ("program_stderr.cpp", "a.cpp", "//"),
        ("bom_crlf.java", "Main.java", "//"),
        ("program_prints_True.py", "a.py", "#"),
        ("program_dev_stdin.js", "a.js", "//"),
    ];
    // Each source is different, so that no build or result is shared.
    let write_class = |week: usize| {
        for (student, (name, file, comment)) in (1..=40).zip(languages.iter().cycle()) {
            let text = source(name).replace("#include <stdio.h>\n", "");
            lab.write(
                &format!("class/sample-{student:02}/{file}"),
                format!("{text}{comment} student {student}, week {week}\n"),
            );
        }
    };
    write_class(1);
    lab.time("judge gen stone-game --seed 1 --out cases");
    let grade = |flags: &str| {
        let milliseconds = lab.time(&format!(
            "judge grade class --problem stone-game --seed 1 {flags}"
        ));
        let out = flags.split(' ').nth(1).unwrap();
        assert_eq!(
            std::fs::read_to_string(lab.path(out).join("gradebook.csv"))
                .unwrap()
                .matches(",100,graded")
                .count(),
            40
        );
        milliseconds / 1000.0
    };
    let (fresh, again) = (grade("--out two --jobs 2"), grade("--out two --jobs 2"));
    write_class(2);
    let warm = grade("--out warm --jobs 2");
    write_class(3);
    let warm_one_job = grade("--out warm-one --jobs 1");
    let (one_job, cold) = (
        grade("--out one --jobs 1 --no-cache"),
        grade("--out cold --jobs 2 --no-cache --cold"),
    );
    for (first, (_, file, _)) in (1..).zip(languages) {
        // Where the time goes: each language's ten students alone.
        let students: Vec<_> = (first..=40)
            .step_by(4)
            .map(|student| format!("class/sample-{student:02}"))
            .collect();
        lab.time(&format!("mkdir only{first}"));
        lab.time(&format!("cp -r {} only{first}", students.join(" ")));
        let seconds = lab.time(&format!("judge grade only{first} --problem stone-game --seed 1 --out out{first} --jobs 1 --no-cache")) / 1000.0;
        println!("ten of {file:<13} {seconds:.1} s with one job");
    }
    let (script, passing) = lab.plain_script();
    assert_eq!(passing, 40);
    println!("script, two jobs     {script:.1} s");
    println!(
        "from an empty cache  {fresh:.1} s: {:.1} times faster",
        script / fresh
    );
    println!(
        "toolchains prepared  {warm:.1} s: {:.1} times faster; two jobs are {:.2} times one",
        script / warm,
        warm_one_job / warm
    );
    println!(
        "again, unchanged     {again:.2} s: {:.0} times faster",
        script / again
    );
    println!(
        "with --cold          {cold:.1} s: {:.1} times faster",
        script / cold
    );
    println!(
        "with one job         {one_job:.1} s: two jobs are {:.2} times faster",
        one_job / fresh
    );
}
