//! A call's answer as text, and comparing two of them.
//!
//! The first line is the value as Python writes it, or `raises` and a name. What the call printed
//! follows under a line of its own.

use crate::problem::Check;
use crate::text::pattern;
use regex::Regex;
use std::sync::LazyLock;

const DEFAULT_TOLERANCE: f64 = 1e-6;
const PRINTS: &str = "\nand prints:\n";

/// A string, a word, a number or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|-?\d+(?:\.\d*)?(?:e[+-]?\d+)?|\w+|\S"#)
});

pub fn join(value: &str, printed: &str) -> String {
    match printed.trim().is_empty() {
        true => value.into(),
        false => format!("{value}{PRINTS}{printed}"),
    }
}

/// The value, and what is printed.
pub fn split(answer: &str) -> (&str, &str) {
    answer.split_once(PRINTS).unwrap_or((answer, ""))
}

/// As in Python, `2` equals `2.0`. An expected float has the problem's tolerance.
pub fn are_equal(check: &Check, expected: &str, actual: &str) -> bool {
    let tokens = |text| {
        TOKEN
            .find_iter(text)
            .map(|token| token.as_str())
            .collect::<Vec<_>>()
    };
    let (expected, actual) = (tokens(expected), tokens(actual));
    let is_same = |(want, got): (&&str, &&str)| {
        let is_float = |text: &str| text.contains(['.', 'e']);
        match (want.parse::<f64>(), got.parse::<f64>()) {
            _ if want == got => true,
            (Ok(a), Ok(b)) if is_float(want) => {
                let tolerance = check.tolerance.unwrap_or(DEFAULT_TOLERANCE);
                a.is_finite() && (a - b).abs() <= tolerance * a.abs().max(1.0)
            }
            (Ok(_), Ok(b)) if is_float(got) => {
                b.fract() == 0.0 && format!("{:.0}", b + 0.0) == **want
            }
            _ => false,
        }
    };
    expected.len() == actual.len() && expected.iter().zip(&actual).all(is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_equal_where_python_says_so_and_floats_are_close() {
        for (expected, actual, is_equal) in [
            ("(1, 3)", "[1, 3]", false),
            ("(1, 3)", "(1.0, 3)", true),
            ("0", "-0.0", true),
            ("2", "2.0000000001", false),
            ("[0.3]", "[0.30000000000000004]", true),
            ("2.0", "2", true),
            ("0.5", "0.6", false),
            ("1e-09", "0.0", true),
            ("1", "True", false),
            ("1", "'1'", false),
            ("'0.3'", "'0.30000000000000004'", false),
            ("'a b'", "'a  b'", false),
            ("100000000000000000001", "100000000000000000000", false),
            ("100000000000000000001", "1e+20", false),
            ("inf", "1e+308", false),
            ("0.0", "nan", false),
            ("None", "None", true),
        ] {
            assert_eq!(
                are_equal(&Check::default(), expected, actual),
                is_equal,
                "{expected} and {actual}"
            );
        }
    }
}
