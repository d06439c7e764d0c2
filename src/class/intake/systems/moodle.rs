//! Moodle: `Full Name_<participant>_assignsubmission_file_`, as a folder or before a file's name.
//!
//! A team's work is `Team Name_<group id>_…`, and the default group has no number. Only a roster
//! can tell a team from a student.

use super::{Class, CourseSystem, Download, Level, Result};
use crate::text::pattern;

pub fn read<'a>(level: &Level<'a>, _: &mut Download) -> Result<Option<Class<'a>>> {
    let shape =
        pattern(r"^(?<name>.*?)(?:_(?<id>\d+))?_assignsubmission_(?<plugin>[a-z]+)_?(?<file>.*)$");
    let Some(found) = level.parsed(|name| shape.captures(name)) else {
        return Ok(None);
    };
    let mut class = Class::new(CourseSystem::Moodle);
    for (parts, child) in found {
        let file = &parts["file"];
        let mut uploads = child.uploads(file);
        for upload in &mut uploads {
            upload.typed = &parts["plugin"] != "file";
            if child.file.is_none() && !file.is_empty() {
                upload.name = format!("{file}/{}", upload.name);
            }
        }
        // Moodle writes a group's `&` as `&amp;`, and then drops the `&` from the file's name.
        let name = parts["name"].replace("amp;", "&");
        let id = class.distinct_id(parts.name("id").map_or(&name, |id| id.as_str()), &name);
        class.add(&id, &name, uploads);
    }
    Ok(Some(class))
}
