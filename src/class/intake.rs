//! Finds each student's submissions in a folder of students.

use crate::error::{Error, Result};
use crate::language::{Languages, Submission};
use std::path::Path;
use walkdir::WalkDir;

pub struct Handin {
    pub id: String,
    /// The problem's slug, the file's path in the class folder, and its content.
    pub submissions: Vec<(String, String, Submission)>,
    /// What could not be used, and why.
    pub notes: Vec<String>,
}

pub fn read(class: &Path, slugs: &[String], languages: &Languages) -> Result<Vec<Handin>> {
    if !class.is_dir() {
        return Err(Error::input(
            format!("{} is not a folder", class.display()),
            "name a folder that holds one folder for each student",
        ));
    }
    let folders = WalkDir::new(class)
        .min_depth(1)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let handin = |folder: walkdir::DirEntry| {
        let mut handin = Handin {
            id: folder.file_name().to_string_lossy().into_owned(),
            submissions: Vec::new(),
            notes: Vec::new(),
        };
        for file in WalkDir::new(folder.path())
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|file| file.file_type().is_file())
        {
            let name = file
                .path()
                .strip_prefix(class)
                .unwrap_or(file.path())
                .display()
                .to_string();
            let slug = slugs.iter().find(|slug| {
                file.path()
                    .file_stem()
                    .is_some_and(|stem| stem.eq_ignore_ascii_case(slug))
            });
            match slug.map(|slug| (slug, Submission::read(file.path(), languages, None))) {
                Some((slug, Ok(submission))) => {
                    handin.submissions.push((slug.clone(), name, submission))
                }
                Some((_, Err(cause))) => handin.notes.push(cause.to_string()),
                None => handin
                    .notes
                    .push(format!("{name} is not named like a problem")),
            }
        }
        handin
    };
    Ok(folders
        .filter(|entry| entry.file_type().is_dir())
        .map(handin)
        .collect())
}
