//! The verdict of a checker that follows testlib.
//!
//! The exit status alone is not enough: `_pc(n)` exits with `n`, which may be the status of any
//! other verdict. Only the words that go with it tell them apart.

use crate::text::pattern;
use regex::Regex;
use std::sync::LazyLock;

const PARTLY: &str = "partially correct (";
const POINTS: &str = "points ";

#[derive(Debug, PartialEq)]
pub enum Ruling<'a> {
    Accepted,
    Rejected,
    /// A score as it was written, and the score of a perfect answer.
    Scored(&'a str, f64),
}

/// `None` if the checker failed. `said` is its standard error.
pub fn ruling(status: i32, said: &str) -> Option<Ruling<'_>> {
    // The verdict comes after anything else that the checker printed.
    let after = |start: &str| said.lines().rev().find_map(|line| line.strip_prefix(start));
    if let Some((percent, _)) = after(PARTLY).and_then(|rest| rest.split_once(')')) {
        // The status has one byte, and counts from 50 in a build for TESTSYS.
        let fits = |n: i64| [n, n + 50].map(|n| n % 256).contains(&status.into());
        if percent.parse().is_ok_and(fits) {
            return Some(Ruling::Scored(percent, 100.0));
        }
    }
    match status {
        0 => Some(Ruling::Accepted),
        // 4 and 8 are extra output and an early end of output.
        1 | 2 | 4 | 8 => Some(Ruling::Rejected),
        7 => {
            let score = after(POINTS).unwrap_or(said).split_whitespace().next();
            Some(Ruling::Scored(score.unwrap_or(""), 1.0))
        }
        _ => None,
    }
}

/// The argument, if there is just one, that testlib takes for the name of a report file. It then
/// writes its verdict there and not to standard error.
pub fn report_name(arguments: &[String]) -> Option<&str> {
    let (mut names, mut arguments) = (Vec::new(), arguments.iter());
    while let Some(argument) = arguments.next() {
        if argument == "--testset" || argument == "--group" {
            arguments.next();
        } else {
            names.push(argument.as_str());
        }
    }
    (names.len() == 1).then(|| names[0])
}

/// Asks for the report in XML, the only form that names the verdict.
pub const XML_REPORT: &str = "-appes";

/// What the checker would have printed without a report file.
pub fn report_as_said(xml: &str) -> Option<String> {
    static RESULT: LazyLock<Regex> = LazyLock::new(|| {
        let result =
            r#"(?s)<result outcome = "([^"]*)"(?: pctype = "([^"]*)")?[^>]*>(.*)</result>"#;
        pattern(result)
    });
    let found = RESULT.captures(xml)?;
    let mut message = found[3].to_owned();
    for (entity, text) in [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ] {
        message = message.replace(entity, text);
    }
    Some(match found.get(2) {
        Some(percent) => format!("{PARTLY}{}) {message}", percent.as_str()),
        None => format!("{} {message}", found[1].replace('-', " ")),
    })
}

#[cfg(test)]
mod tests {
    use super::Ruling::{Accepted, Rejected, Scored};
    use super::*;

    #[test]
    fn a_partial_score_is_not_taken_for_the_verdict_with_its_status() {
        for (status, said, expected) in [
            (0, "ok fine", Some(Accepted)),
            (0, "partially correct (0) none", Some(Scored("0", 100.0))),
            (1, "n=2\npartially correct (1) ", Some(Scored("1", 100.0))),
            (3, "partially correct (3) x", Some(Scored("3", 100.0))),
            (7, "partially correct (7) x", Some(Scored("7", 100.0))),
            (90, "partially correct (40) x", Some(Scored("40", 100.0))),
            (0, "partially correct (256) x", Some(Scored("256", 100.0))),
            (
                1,
                "wrong answer got\npartially correct (99)",
                Some(Rejected),
            ),
            (7, "n=2\npoints 0.5 close", Some(Scored("0.5", 1.0))),
            (7, "0.5", Some(Scored("0.5", 1.0))),
            (3, "FAIL bad answer file", None),
            (40, "", None),
        ] {
            assert_eq!(ruling(status, said), expected, "{said}");
        }
    }

    #[test]
    fn only_an_argument_that_is_no_option_names_the_report() {
        let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
        assert_eq!(report_name(&words("--group a 1e-6")), Some("1e-6"));
        assert_eq!(report_name(&words("--testset a --group b")), None);
        assert_eq!(report_name(&words("a b")), None);
    }
}
