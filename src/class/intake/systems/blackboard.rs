//! Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a `.txt` receipt for each attempt.
//!
//! The word `attempt` and the receipt's labels are in the course's language. A team's files have
//! the team's name in place of a username.

use super::{Child, Class, CourseSystem, Download, Kind, Level, Result, common_prefix};
use crate::size::Size;
use crate::text::pattern;
use std::collections::{HashMap, HashSet};

const RECEIPT: &str = ".txt";

/// What the receipts say.
#[derive(Default)]
struct Receipts<'a> {
    /// For each `<assignment>_<username>`, the username and the name.
    senders: HashMap<&'a str, (String, String)>,
    /// The student's own name for each file. Blackboard escapes or replaces unusual names.
    original_names: HashMap<String, String>,
}

pub fn read<'a>(level: &Level<'a>, download: &mut Download) -> Result<Option<Class<'a>>> {
    let shape = pattern(r"^(.+?_.+?)_[^_0-9]+_([0-9]{4}(?:-[0-9]{2}){5})(_.+|\.txt)$");
    let Some(found) = level.parsed(|name| Some(shape.captures(name)?.extract::<3>())) else {
        return Ok(None);
    };
    let (mut receipts, mut with_files) = (Receipts::default(), HashSet::new());
    for &((_, [owner, time, rest]), child) in &found {
        if rest == RECEIPT {
            receipts.add(owner, &text_of(child, download));
        } else {
            with_files.insert((owner, time));
        }
    }
    let shared = common_prefix(found.iter().map(|((_, [owner, ..]), _)| *owner));
    let starts = receipts.username_starts(shared);
    let mut class = Class::new(CourseSystem::Blackboard);
    for ((stored_name, [owner, time, rest]), child) in found {
        if rest == RECEIPT && with_files.contains(&(owner, time)) {
            class.known.extend(child.file.map(|entry| &*entry.path));
            continue;
        }
        let original = receipts.original_names.get(stored_name);
        let mut uploads = child.uploads(original.map_or(&rest[1..], String::as_str));
        for upload in &mut uploads {
            upload.typed = rest == RECEIPT;
            upload.attempt = time.replace('-', "").parse().unwrap_or(0);
            upload.submitted.time =
                Some(format!("{}T{}", &time[..10], time[11..].replace('-', ":")));
        }
        if let Some((username, name)) = receipts.senders.get(owner) {
            class.add(username, name, uploads);
        } else {
            let mut guesses = starts.iter().map(|&start| &owner[start..]);
            let id = guesses.next().unwrap_or(owner);
            class.add(id, "", uploads).aliases = guesses.map(str::to_owned).collect();
        }
    }
    Ok(Some(class))
}

/// A receipt that cannot be read says nothing.
fn text_of(child: &Child, download: &mut Download) -> String {
    let Some(Kind::File(place)) = child.file.map(|entry| &entry.kind) else {
        return String::new();
    };
    let bytes = download.read(place, Size::from_mib(1), &mut 0);
    crate::text::decode(&bytes.unwrap_or_default())
}

impl<'a> Receipts<'a> {
    fn add(&mut self, owner: &'a str, receipt: &str) {
        let lines = receipt
            .lines()
            .filter_map(|line| line.split_once([':', '：']));
        let values: Vec<&str> = lines.map(|(_, value)| value.trim()).collect();
        if let Some(sender) = values.first().and_then(|first| sender(owner, first)) {
            self.senders.insert(owner, sender);
        }
        // Each file has two lines: the student's name for it, and then its name in the download.
        for pair in values.windows(2) {
            let [original, stored] = [pair[0], pair[1]];
            let is_file_name = original.contains('.') && !original.contains(['/', '\\']);
            if stored.starts_with(&format!("{owner}_"))
                && is_file_name
                && !original.starts_with(owner)
            {
                self.original_names.insert(stored.into(), original.into());
            }
        }
    }

    /// Where the username may start, the likeliest place first. Both the assignment's name and a
    /// username may hold underscores, so without a receipt it may follow any that all files share.
    fn username_starts(&self, shared: &str) -> Vec<usize> {
        let known = self
            .senders
            .iter()
            .map(|(owner, (username, _))| owner.len() - username.len());
        match known.min() {
            Some(start) if start <= shared.len() => vec![start],
            _ => shared.rmatch_indices('_').map(|(at, _)| at + 1).collect(),
        }
    }
}

/// The username and the name in a receipt's first line: `Ada Sample (ada)`, or a team's name.
fn sender(owner: &str, line: &str) -> Option<(String, String)> {
    let ends_owner = |text: &str| owner.ends_with(&format!("_{text}"));
    if ends_owner(line) {
        return Some((line.into(), line.into()));
    }
    let (name, rest) = line.rsplit_once(['(', '（'])?;
    let (username, _) = rest.split_once([')', '）'])?;
    ends_owner(username).then(|| (username.into(), name.trim().into()))
}
