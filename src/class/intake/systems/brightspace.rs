//! Brightspace: `<user>-<folder> - Full Name - Mar 1, 2026 900 AM`, as a folder or followed by
//! ` - <file>`, beside an `index.html`.
//!
//! A site may put a username or a student number beside the name. The user's number is in no
//! export, so a roster finds these students by name.

use super::{Class, CourseSystem, Download, Level, Result};
use crate::text::pattern;
use jiff::civil::DateTime;
use regex::Regex;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

/// The date is in the teacher's language, and the time has lost its colon.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^(?<id>[0-9]+)-[0-9]+ \s-\s (?<name>.+?) \s?-\s
          (?<stamp>
            (?<date> (?:[^-]|-\S)*? -? 20[0-9]{2} (?:[^-]|-\S)*? ) \s
            (?<hour>[0-9]{1,2}) (?:[:_.h]|\sh\s)? (?<minute>[0-9]{2})
            (?: \s? (?i: (?<half>[ap]) \.?\s?m\.? ) )?
          )
          (?: \s-\s (?<file>.+) | (?<zip>\.zip) )? $",
    )
});

/// How each month's name begins in English, French, Spanish, Portuguese, Dutch and German.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"],
    &["feb", "fev", "fév"],
    &["mar", "maa", "mrt", "mär", "mrz"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "out"],
    &["nov"],
    &["dec", "déc", "dic", "dez"],
];

pub fn read<'a>(level: &Level<'a>, _: &mut Download) -> Result<Option<Class<'a>>> {
    let Some(mut found) = level.parsed(|name| NAME.captures(name)) else {
        return Ok(None);
    };
    let mut class = Class::new(CourseSystem::Brightspace);
    if let Some(index) = level
        .children
        .get("index.html")
        .and_then(|child| child.file)
    {
        class.known.insert(&index.path);
    }
    // The latest attempt comes first, and gives the name.
    found.sort_by_cached_key(|(parts, _)| std::cmp::Reverse(time(parts)));
    let (mut stamps, mut undated) = (HashMap::<&str, HashSet<&str>>::new(), HashSet::new());
    for (parts, _) in &found {
        stamps
            .entry(&parts["id"])
            .or_default()
            .insert(&parts["stamp"]);
        if time(parts).is_none() {
            undated.insert(&parts["id"]);
        }
    }
    for (parts, child) in &found {
        let (id, stamp) = (&parts["id"], &parts["stamp"]);
        let file = parts
            .name("file")
            .map_or("submission.zip", |file| file.as_str());
        let mut uploads = child.uploads(file);
        for upload in &mut uploads {
            if let Some(time) = time(parts).filter(|_| !undated.contains(id)) {
                upload.attempt = time.duration_since(DateTime::ZERO).as_secs();
                upload.submitted.time = Some(time.to_string());
            } else if stamps[id].len() > 1 {
                // Nothing says which attempt is the latest, so they stand side by side as rivals.
                upload.name = format!("{stamp}/{}", upload.name);
            }
        }
        class.add(id, &parts["name"], uploads);
    }
    if !undated.is_empty() {
        class.notes.push(
            "some dates in the download's names cannot be read, so that work has no time and no latest attempt; \
             download it again with Brightspace set to English".into(),
        );
    }
    Ok(Some(class))
}

fn time(parts: &regex::Captures) -> Option<DateTime> {
    let hour: i8 = parts["hour"].parse().ok()?;
    let hour = match parts.name("half").map(|half| half.as_str()) {
        Some("a" | "A") => hour % 12,
        Some(_) => hour % 12 + 12,
        None => hour,
    };
    let (year, month, day) = date(&parts["date"].to_lowercase())?;
    DateTime::new(year, month, day, hour, parts["minute"].parse().ok()?, 0, 0).ok()
}

/// A date with the month's name, or with the year first. `01-02-2026` could be two dates, and is `None`.
fn date(text: &str) -> Option<(i16, i8, i8)> {
    let numbers: Vec<&str> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|number| !number.is_empty())
        .collect();
    let (year, month, day) = match numbers[..] {
        [year, month, day] if year.len() == 4 => (year, month.parse().ok()?, day),
        [day, year] if year.len() == 4 => {
            // The last such word, since a weekday such as `mardi` may come first.
            let mut words = text.rsplit(|c: char| !c.is_alphabetic());
            (year, words.find_map(month)?, day)
        }
        _ => return None,
    };
    Some((year.parse().ok()?, month, day.parse().ok()?))
}

fn month(word: &str) -> Option<i8> {
    let mut months = (1..).zip(MONTHS);
    let found = months.find(|(_, starts)| starts.iter().any(|start| word.starts_with(start)));
    found.map(|(number, _)| number)
}
