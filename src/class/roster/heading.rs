//! A grade column's heading: its title, and what a system or a teacher put after the title.

use crate::class::sheet::number;
use crate::text::{folded, pattern};
use regex::Regex;
use std::sync::LazyLock;

static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) \s* (
            \[[^\[]*\] \s* (\|\s*\d+)? | \|\s*\d+                # Blackboard
          | (\b(points|text)\sgrade \s*)? <[^<]*> | \spoints\sgrade  # Brightspace
          | [(（] ([^(（]*\d[^(（]* | real|percentage|letter) [)）]  # Canvas, Moodle
          | (/|out\sof) \s* [\d.,]+
        )$",
    )
});
static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:[\[<][^:：]*[:：]\D*|/\s*|out of\s*|max\w*\W*)(\d[\d.,]*)|(\d[\d.,]*)\s*(?:pts|points|marks)",
    )
});
/// How Blackboard shows a column, in English: `Score`, or the name of a scheme.
static DISPLAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\[Total Pts:\D*[\d.,]+\s+([^\]]+)\]"));

/// Words for a column that holds something other than points.
const NOT_POINTS: [&str; 16] = [
    "percent",
    "prozent",
    "pourcent",
    "porcent",
    "letter",
    "lettre",
    "letra",
    "buchstabe",
    "text",
    "tekst",
    "complet",
    "voltooid",
    "passfail",
    "selectbox",
    "formula",
    "calculated",
];

/// The title, and the suffix with a column's id, a maximum, or both.
pub fn split(heading: &str) -> (&str, &str) {
    let suffix = SUFFIX.find(heading);
    heading.split_at(suffix.map_or(heading.len(), |suffix| suffix.start()))
}

/// The maximum, as it is written.
pub fn maximum(heading: &str) -> Option<&str> {
    let found = MAXIMUM.captures(split(heading).1)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}

/// Blackboard ends a grade column's heading with `|123`.
pub fn has_column_id(heading: &str) -> bool {
    heading
        .rsplit_once('|')
        .is_some_and(|(_, id)| number(id.trim()).is_some())
}

pub fn holds_points(heading: &str) -> bool {
    let (_, suffix) = split(heading);
    if let Some(display) = DISPLAY.captures(suffix) {
        return folded(&display[1]) == "score";
    }
    // Brightspace's type is the first word in `<…>`. After it comes a category of any name.
    let kind = match suffix.split_once('<') {
        Some((_, details)) => details.split(' ').next().unwrap_or(details),
        None => suffix,
    };
    !heading.ends_with("Scheme Symbol")
        && !NOT_POINTS.iter().any(|word| folded(kind).contains(word))
}
