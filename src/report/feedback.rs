//! What a student may read: what failed and why, as plain text.
//!
//! A program chooses its output, its crash message and even its running time, and could put a
//! secret input in any of them. So of a secret case only the verdict is told, in fixed words.

use super::terminal::duration;
use crate::class::{Results, Status, Student};
use crate::judge::{Failure, Judgement, Points};
use crate::text::{count, printable, printable_line};
use crate::verdict::Verdict;
use std::collections::HashMap;

/// Leaves room for a digest in a file system's 255 bytes.
const LONGEST_STEM: usize = 100;

/// A file name and a text for each student.
pub fn files(results: &Results) -> Vec<(String, String)> {
    // The folder may be copied to a file system that ignores case.
    let mut namesakes = HashMap::<_, usize>::new();
    for student in &results.students {
        *namesakes.entry(student.id.to_lowercase()).or_default() += 1;
    }
    let file = |student: &Student| {
        let is_alone = namesakes[&student.id.to_lowercase()] == 1;
        (file_name(&student.id, is_alone), letter(results, student))
    };
    results.students.iter().map(file).collect()
}

/// An id that had to be changed gets its digest after a `~`, which no unchanged id holds.
fn file_name(id: &str, is_alone: bool) -> String {
    let safe = |(at, c): (usize, char)| {
        if c.is_alphanumeric() || at > 0 && "-_.@ ".contains(c) {
            c
        } else {
            '_'
        }
    };
    let stem: String = id
        .char_indices()
        .take_while(|(at, _)| *at < LONGEST_STEM)
        .map(safe)
        .collect();
    if is_alone && stem == id && !id.is_empty() {
        format!("{id}.txt")
    } else {
        format!("{stem}~{}.txt", &blake3::hash(id.as_bytes()).to_hex()[..12])
    }
}

fn letter(results: &Results, student: &Student) -> String {
    let mut page = Page::default();
    page.line(format!("Feedback for {}", student.name));
    let most: Points = results
        .problems
        .iter()
        .map(|problem| problem.max_score)
        .sum();
    page.line(match (student.total, student.status) {
        (Some(total), _) => format!("Total: {total} of {most}"),
        (None, Status::Missing) => "No submission was found.".into(),
        (None, Status::Excused) => "You are excused from this assignment.".into(),
        (None, _) => {
            "Not graded yet: your teacher has to look at this first. It is not a zero.".into()
        }
    });
    page.section("Adjustments", &student.adjustments.join("\n"));
    page.section("Notes on your files", &student.notes.join("\n"));
    for problem in &results.problems {
        page.paragraph(format!("== {} ({}) ==", problem.title, problem.slug));
        let handed_in = student.submission(&problem.slug);
        let judged = handed_in.and_then(|handed_in| handed_in.judgement.score);
        if let Some(score) = student
            .scores
            .get(&problem.slug)
            .filter(|score| Some(**score) != judged)
        {
            page.line(format!(
                "Score that counts: {score} of {}",
                problem.max_score
            ));
        }
        match handed_in {
            Some(handed_in) => {
                page.line(format!("File: {}", handed_in.file));
                page.0.push_str(&submission(&handed_in.judgement));
            }
            None => page.line("No file was matched to this problem."),
        }
    }
    page.0
}

/// The part for one submission.
pub fn submission(judgement: &Judgement) -> String {
    let mut page = Page::default();
    let verdict = judgement.verdict;
    page.line(format!("Verdict: {}", in_words(verdict)));
    if let Some(score) = judgement.score {
        page.line(format!("Score: {score} of {}", judgement.max_score));
    }
    for group in &judgement.groups {
        page.line(format!(
            "  {}: {} of {}, {}",
            group.name,
            group.score,
            group.max_score,
            group.verdict.meaning()
        ));
    }
    page.paragraph(explanation(judgement));
    for hint in &judgement.hints {
        page.line(format!("Hint: {}", hint.text));
    }
    page.section(
        "Compiler output",
        judgement.compiler_output.as_deref().unwrap_or(""),
    );
    match &judgement.failure {
        Some(failure) if failure.case.starts_with("sample/") => sample(&mut page, failure),
        Some(failure) => page.line(format!(
            "The first failure is on {}, a secret case, so its data is not shown.",
            failure.case
        )),
        None => {}
    }
    // The program saw this input alone, so nothing that it wrote can hold a secret one.
    if let Some(example) = judgement
        .counterexample
        .as_ref()
        .filter(|example| example.small && !example.secret)
    {
        page.paragraph(format!("A small input that it fails on: {}", example.text));
        page.line(format!("  {}", example.run.message));
        if let Some(line) = &example.line {
            page.line(format!("  Best play (A moves first): {line}"));
        }
    }
    if judgement.failure.is_some() {
        page.section("Cases", &tally(judgement));
    }
    page.0
}

fn sample(page: &mut Page, failure: &Failure) {
    page.line(format!(
        "The first failure is on {}: {}",
        failure.case, failure.message
    ));
    page.section("Input", &failure.input);
    page.section("Expected", &failure.expected);
    page.section(
        "Your answer",
        if failure.actual.trim().is_empty() {
            "(nothing)"
        } else {
            &failure.actual
        },
    );
    page.section("Transcript (< you read, > you wrote)", &failure.transcript);
    page.section("Printed, and not judged", &failure.printed);
    page.section("Standard error", &failure.stderr);
}

/// A line for each verdict that some case has.
fn tally(judgement: &Judgement) -> String {
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    for case in &judgement.cases {
        *counts.entry(case.verdict).or_default() += 1;
    }
    let line = |(verdict, number): (Verdict, usize)| {
        format!("{}: {}\n", verdict.meaning(), count(number, "case"))
    };
    counts.into_iter().map(line).collect()
}

fn in_words(verdict: Verdict) -> String {
    format!("{} ({verdict})", verdict.meaning())
}

/// Holds nothing that the program had a say in.
fn explanation(judgement: &Judgement) -> String {
    let limits = judgement.limits;
    match judgement.verdict {
        Verdict::Accepted => "Your code passed every case.".into(),
        Verdict::WrongAnswer => "Your code finished, but its answer was not the expected one.".into(),
        Verdict::TimeLimit => format!(
            "Your code did not finish in {} of CPU time: it is too slow, loops for ever or waits.",
            duration(limits.cpu_ms)
        ),
        Verdict::MemoryLimit => format!("Your code needed more than {} MiB of memory.", limits.memory_kib as f64 / 1024.0),
        Verdict::OutputLimit => format!(
            "Your code printed more than {} KiB: look for debugging output or an endless loop.",
            limits.output_kib
        ),
        Verdict::RuntimeError => "Your code crashed or exited with an error: check indexes, recursion and how it reads its input.".into(),
        Verdict::CompileError => "Your code did not compile, so no case was run.".into(),
        Verdict::JudgeError | Verdict::Skipped => "The judge could not grade this. That is not your fault, and it is not a zero.".into(),
    }
}

/// Plain text with its control characters spelt out.
#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, text: impl AsRef<str>) {
        self.0 += &printable_line(text.as_ref());
        self.0.push('\n');
    }

    fn paragraph(&mut self, text: impl AsRef<str>) {
        self.0.push('\n');
        self.line(text);
    }

    /// A title and an indented text, unless the text is empty.
    fn section(&mut self, title: &str, text: &str) {
        if !text.trim().is_empty() {
            self.paragraph(format!("{title}:"));
            self.0
                .extend(printable(text).lines().flat_map(|line| ["  ", line, "\n"]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_safe_and_distinct() {
        assert_eq!(file_name("sample-01", true), "sample-01.txt");
        let long = "é".repeat(300);
        let ids = [
            "",
            "..",
            "../a",
            "a/b",
            "a\\b",
            "a_b",
            "-a",
            "a\n",
            &long,
            &long[2..],
        ];
        let mut names = Vec::from(ids.map(|id| file_name(id, true)));
        names.extend(["ab", "AB"].map(|id| file_name(id, false).to_lowercase()));
        for name in &names {
            assert!(
                !name.contains(['/', '\\', '\n'])
                    && !name.starts_with(['.', '-'])
                    && name.len() < 255,
                "{name}"
            );
            assert_eq!(names.iter().filter(|other| *other == name).count(), 1);
        }
    }
}
