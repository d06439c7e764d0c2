//! Gradescope: a folder for each submission, and `submission_metadata.yml` to say whose it is.

use super::{Class, CourseSystem, Download, Kind, Level, Result};
use crate::error::Error;
use crate::size::Size;
use crate::text::pattern;
use regex::Regex;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA: Size = Size::from_mib(128);

#[derive(Default)]
struct Record {
    created_at: String,
    /// Each one's `name`, `sid` and `email`, by place in the list.
    submitters: BTreeMap<String, HashMap<String, String>>,
}

pub fn read<'a>(level: &Level<'a>, download: &mut Download) -> Result<Option<Class<'a>>> {
    let Some(entry) = level.children.get(METADATA).and_then(|child| child.file) else {
        return Ok(None);
    };
    let fail = |cause: String| {
        Error::input(
            format!("{} {cause}", entry.path),
            "export the submissions from Gradescope again",
        )
    };
    let bytes = match &entry.kind {
        Kind::File(place) => download.read(place, MAX_METADATA, &mut 0).map_err(fail)?,
        Kind::Refused(cause) => return Err(fail(cause.clone())),
        Kind::Folder | Kind::Litter => return Ok(None),
    };
    let records = parse(&String::from_utf8_lossy(&bytes))
        .map_err(|cause| fail(format!("is not valid YAML: {cause}")))?;
    let mut class = Class::new(CourseSystem::Gradescope);
    class.known.insert(&entry.path);
    for (folder, record) in &records {
        let time = iso_time(&record.created_at);
        let attempt = time.as_deref().and_then(seconds).unwrap_or(0);
        let mut uploads = level
            .children
            .get(folder.as_str())
            .map_or(Vec::new(), |child| child.uploads(folder));
        for upload in &mut uploads {
            upload.attempt = attempt;
            upload.submitted.time.clone_from(&time);
        }
        for submitter in record.submitters.values() {
            let [email, sid, name] = ["email", "sid", "name"]
                .map(|key| submitter.get(key).filter(|value| !value.is_empty()));
            let submitter = class.add(
                email.or(sid).or(name).unwrap_or(folder),
                name.map_or("", |name| name),
                uploads.clone(),
            );
            if submitter
                .uploads
                .iter()
                .all(|upload| upload.attempt <= attempt)
            {
                submitter.team = (record.submitters.len() > 1).then(|| folder.clone());
            }
            submitter.aliases = sid
                .into_iter()
                .filter(|sid| **sid != submitter.id)
                .cloned()
                .collect();
        }
    }
    for (folder, child) in level.likely() {
        if folder.starts_with("submission_")
            && records
                .get(folder)
                .is_none_or(|record| record.submitters.is_empty())
        {
            class.notes.push(format!(
                "{folder} has no submitter in {METADATA}, and is graded under its own name"
            ));
            class.add(folder, "", child.uploads(folder));
        }
    }
    Ok(Some(class))
}

/// Rewrites a time from Ruby's form, `2026-03-01 23:59:00.123 -08:00`, to that of ISO 8601.
fn iso_time(text: &str) -> Option<String> {
    static RUBY_TIME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? *(?:(Z|UTC)|([+-]\d\d):?(\d\d))?$",
        )
    });
    let parts = RUBY_TIME.captures(text)?;
    let offset = match (parts.get(3), parts.get(4)) {
        (Some(_), _) => "+00:00".to_owned(),
        (_, Some(hours)) => format!("{}:{}", hours.as_str(), &parts[5]),
        _ => String::new(),
    };
    Some(format!("{}T{}{offset}", &parts[1], &parts[2]))
}

/// Seconds since 1970. A time without an offset counts as UTC, which is enough to order attempts.
fn seconds(time: &str) -> Option<i64> {
    let instant = time
        .parse::<jiff::Timestamp>()
        .or_else(|_| format!("{time}Z").parse());
    Some(instant.ok()?.as_second())
}

/// A mapping or a list that is being read.
struct Open {
    is_list: bool,
    /// The nodes finished so far; in a mapping, keys and values take turns.
    seen: usize,
    key: String,
}

/// Reads events rather than a tree: the file also holds every past autograder's output, and a
/// student number such as `007` must stay as it is written.
fn parse(text: &str) -> Result<BTreeMap<String, Record>, ScanError> {
    let mut parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let (mut records, mut anchors, mut open) = (
        BTreeMap::<String, Record>::new(),
        HashMap::new(),
        Vec::<Open>::new(),
    );
    loop {
        let value = match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(records),
            start @ (Event::MappingStart(..) | Event::SequenceStart(..)) => {
                open.push(Open {
                    is_list: matches!(start, Event::SequenceStart(..)),
                    seen: 0,
                    key: "0".into(),
                });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().and(None),
            Event::Scalar(text, TScalarStyle::Plain, ..) if text == "~" || text == "null" => None,
            Event::Scalar(text, _, anchor, _) => {
                if anchor != 0 && text.len() < 256 {
                    anchors.insert(anchor, text.clone());
                }
                Some(text)
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned(),
            _ => continue,
        };
        let is_key = open
            .last()
            .is_some_and(|last| !last.is_list && last.seen % 2 == 0);
        if let Some(value) = value.as_ref().filter(|_| !is_key && open.len() <= 4) {
            match open
                .iter()
                .map(|open| open.key.as_str())
                .collect::<Vec<_>>()[..]
            {
                [folder, "created_at"] => records
                    .entry(folder.into())
                    .or_default()
                    .created_at
                    .clone_from(value),
                [folder, "submitters", place, key] => {
                    let submitters = &mut records.entry(folder.into()).or_default().submitters;
                    submitters
                        .entry(place.into())
                        .or_default()
                        .insert(key.into(), value.trim().into());
                }
                _ => {}
            }
        }
        if let Some(last) = open.last_mut() {
            last.seen += 1;
            if last.is_list {
                last.key = last.seen.to_string();
            } else if is_key {
                last.key = value.unwrap_or_default().trim_start_matches(':').into();
            }
        }
    }
}
