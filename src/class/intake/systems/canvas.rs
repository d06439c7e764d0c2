//! Canvas. An assignment's files are `lastfirst[_LATE]_<user>_<attachment>_<file>`, or
//! `[LATE_]anon_<id>_…`. A quiz's are `last_first<user>_question_<question>_<attachment>_<file>`.
//!
//! A team's files have the team's name, and the user id of one member.

use super::renamed::without_canvas_suffixes;
use super::{Child, Class, CourseSystem, Download, Level, Result};
use crate::text::pattern;
use regex::Regex;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^(?: (?<anon_late>LATE_)? anon_(?<anon>[[:alnum:]]+) | (?:(?<name>.*?)_)?? (?<late>(?i:LATE)_)? (?<id>[0-9]+) )
          _(?: (?<attachment>[0-9]+)_(?<file>.+) | (?<typed>(?:text|link)\.html) )$",
    )
});
static QUIZ: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<name>[-\w]*?)(?<id>[0-9]+)_question_(?<question>[0-9]+)_(?<attachment>[0-9]+)_(?<file>.+)$",
    )
});

/// The parts of one file's name. A part that it does not have is empty.
#[derive(Clone)]
struct Parts<'a> {
    name: String,
    id: &'a str,
    question: &'a str,
    /// Empty for a typed entry or a link.
    attachment: &'a str,
    file: &'a str,
    is_late: bool,
}

pub fn read<'a>(level: &Level<'a>, _: &mut Download) -> Result<Option<Class<'a>>> {
    let Some(mut found) = level.parsed(Parts::of) else {
        return Ok(None);
    };
    // Canvas sends no folders, though a teacher may have unpacked some of its zips.
    if found.iter().all(|(_, child)| child.file.is_none()) {
        return Ok(None);
    }
    settle_numbered_names(&mut found);
    let mut names = Vec::new();
    let mut uses = HashMap::<(&str, String), usize>::new();
    for (parts, _) in &found {
        let name = without_canvas_suffixes(parts.file, level.problems);
        *uses.entry((parts.id, name.clone())).or_default() += 1;
        names.push(name);
    }
    let mut class = Class::new(CourseSystem::Canvas);
    let mut holders = BTreeMap::<&str, HashSet<String>>::new();
    for ((parts, child), mut name) in found.iter().zip(names) {
        // The answer to one question does not replace the answer to another.
        if !parts.question.is_empty() && uses[&(parts.id, name.clone())] > 1 {
            name = format!("question_{}/{name}", parts.question);
        }
        let mut uploads = child.uploads(&name);
        for upload in &mut uploads {
            upload.version = parts.attachment.parse().unwrap_or(0);
            upload.typed = parts.attachment.is_empty();
            upload.submitted.marked_late = parts.is_late;
        }
        let id = class.distinct_id(parts.id, &parts.name);
        class.add(&id, &parts.name, uploads);
        if !parts.attachment.is_empty() {
            holders.entry(parts.attachment).or_default().insert(id);
        }
    }
    // Where a team's members are graded one by one, each of them has the same attachment.
    for (attachment, ids) in holders.iter().filter(|(_, ids)| ids.len() > 1) {
        for id in ids {
            if let Some(member) = class.submitters.get_mut(id) {
                member
                    .team
                    .get_or_insert(format!("attachment {attachment}"));
            }
        }
    }
    Ok(Some(class))
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        // A student's own file may be called `hw1_question_2_3_a.py`, which looks like a quiz's.
        let (assignment, quiz) = (ASSIGNMENT.captures(text), QUIZ.captures(text));
        let file_start = |found: &regex::Captures| found.name("file").map(|file| file.start());
        let found = assignment
            .into_iter()
            .chain(quiz)
            .min_by_key(|found| (file_start(found), found.name("question").is_none()))?;
        let part = |names: &[&str]| {
            let first = names.iter().find_map(|name| found.name(name));
            first.map_or("", |part| part.as_str())
        };
        Some(Self {
            name: part(&["name"]).to_owned(),
            id: part(&["id", "anon"]),
            question: part(&["question"]),
            attachment: part(&["attachment"]),
            file: part(&["file", "typed"]),
            is_late: !part(&["late", "anon_late"]).is_empty(),
        })
    }

    /// The other way to read `team_2_103_9002_a.py`: the name is `team_2`, and the user is 103.
    fn with_number_in_name(&self) -> Option<Self> {
        if self.is_late || !self.question.is_empty() || self.id.parse::<u64>().is_err() {
            return None;
        }
        let (attachment, file) = match self.file.split_once('_') {
            Some((number, file)) if !number.starts_with('0') && number.parse::<u64>().is_ok() => {
                (number, file)
            }
            _ if ["text.html", "link.html"].contains(&self.file) && !self.attachment.is_empty() => {
                ("", self.file)
            }
            _ => return None,
        };
        let name = format!("{}_{}", self.name, self.id);
        Some(Self {
            name: name.trim_start_matches('_').to_owned(),
            id: self.attachment,
            attachment,
            file,
            ..self.clone()
        })
    }

    /// How far the user's and the attachment's numbers are from those of `other`, as ratios.
    fn distance(&self, other: &Self) -> f64 {
        let apart = |a: &str, b: &str| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => (a.ln_1p() - b.ln_1p()).abs(),
            _ => 0.0,
        };
        apart(self.id, other.id) + apart(self.attachment, other.attachment)
    }
}

/// Three numbers in a row can be read in two ways: a team's name may end in a number, and a
/// file's name may begin with one. The other files of the download show which way is right.
fn settle_numbered_names(found: &mut [(Parts, &Child)]) {
    let mut attachments = HashMap::<(String, &str), HashSet<&str>>::new();
    let mut plain = Vec::new();
    for (parts, _) in found.iter() {
        let other = parts.with_number_in_name();
        for reading in other.iter().chain([parts]) {
            let sender = (reading.name.clone(), reading.id);
            attachments
                .entry(sender)
                .or_default()
                .insert(reading.attachment);
        }
        if other.is_none() && parts.id.parse::<u64>().is_ok() {
            plain.push(parts.clone());
        }
    }
    plain.sort_by_key(|parts| (parts.id.len(), parts.id));
    let typical = plain.get(plain.len() / 2);
    for (parts, _) in found {
        let Some(other) = parts.with_number_in_name() else {
            continue;
        };
        // A sender's files have one user id, and each has an attachment id of its own.
        let has_several_files =
            |reading: &Parts| attachments[&(reading.name.clone(), reading.id)].len() > 1;
        let is_other = if has_several_files(parts) {
            false
        } else if has_several_files(&other) {
            true
        } else if let Some(typical) = typical {
            other.distance(typical) < parts.distance(typical)
        } else {
            // Teams are numbered from 1, and user ids are long.
            parts.id.len() <= 2 && other.id.len() > parts.id.len()
        };
        if is_other {
            *parts = other;
        }
    }
}
