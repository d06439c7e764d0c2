//! Finds a problem by path or slug, on disk or among those embedded in the binary.

use super::{Folder, MAX_CASE, Problem, kattis, load::load};
use crate::diagnostic::{Source, closest};
use crate::error::{Error, Result};
use crate::{size::Size, text};
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

const LOCAL: &str = "problems";
const FILE: &str = "problem.toml";
/// The files that make a folder a problem.
const MARKS: [&str; 2] = [FILE, kattis::FILE];
const STATEMENT: &str = "statement.md";
const MAX_FILE: Size = Size::from_mib(4);

/// `name` is a path, a slug under `./problems` or a bundled slug, in that order.
pub fn find(name: &str) -> Result<Problem> {
    let path = Path::new(name);
    // A compiled solution is often named after its problem, and must not hide it.
    let shadows = path.extension().is_none() && slugs().iter().any(|slug| slug == name);
    let given = (!shadows).then(|| path.to_path_buf());
    let folders = [path.to_path_buf(), Path::new(LOCAL).join(name)];
    let inside = folders
        .iter()
        .flat_map(|folder| MARKS.map(|file| folder.join(file)));
    if let Some(file) = given.into_iter().chain(inside).find(|file| file.is_file()) {
        return from_disk(&file);
    }
    let bundled = |file| {
        BUNDLED
            .get_file(format!("{name}/{file}"))
            .map(|file| text::decode(file.contents()))
    };
    if let Some(text) = bundled(FILE) {
        let problem = load(
            name,
            &Source {
                path: format!("{name}/{FILE}"),
                text,
            },
            BUNDLED
                .get_dir(name)
                .map_or(Folder::Disk(name.into()), Folder::Bundled),
        )?;
        return Ok(Problem {
            statement: bundled(STATEMENT),
            ..problem
        });
    }
    if path.is_dir() {
        return Err(Error::input(
            format!("the folder {name} has no {FILE} and no {}", kattis::FILE),
            "name a problem's folder, or a slug from `judge list`",
        ));
    }
    let guess = closest(name, &slugs()).map(|slug| format!("did you mean `{slug}`? "));
    Err(Error::input(
        format!("there is no problem `{name}`, as a path or as a slug"),
        format!(
            "{}`judge list` shows the problems",
            guess.unwrap_or_default()
        ),
    ))
}

/// The slugs of the local and the bundled problems, sorted.
pub fn slugs() -> Vec<String> {
    let local = fs::read_dir(LOCAL)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let local = local.filter(|folder| MARKS.iter().any(|file| folder.join(file).is_file()));
    let folders = local.chain(BUNDLED.dirs().map(|folder| folder.path().to_path_buf()));
    let mut slugs: Vec<_> = folders
        .filter_map(|folder| Some(folder.file_name()?.to_str()?.to_string()))
        .collect();
    slugs.sort();
    slugs.dedup();
    slugs
}

fn from_disk(file: &Path) -> Result<Problem> {
    let source = Source {
        path: file.display().to_string(),
        text: read(file)?,
    };
    // Links are kept, as a link's name is the slug that the user chose.
    let absolute = std::path::absolute(file).map_err(|cause| unreadable(file, &cause))?;
    let mut folder = absolute.parent().unwrap_or(&absolute).to_path_buf();
    if folder.file_name().is_none() {
        folder = folder
            .canonicalize()
            .map_err(|cause| unreadable(file, &cause))?;
    }
    let slug = if MARKS.iter().any(|mark| file.ends_with(mark)) {
        folder.file_name()
    } else {
        file.file_stem()
    };
    let slug = slug.map_or("problem".into(), |slug| slug.to_string_lossy());
    if file.ends_with(kattis::FILE) {
        return kattis::load(&slug, Folder::Disk(folder.clone()));
    }
    let problem = load(&slug, &source, Folder::Disk(folder.clone()))?;
    let statement = folder.join(STATEMENT);
    let statement = statement.is_file().then(|| read(&statement)).transpose()?;
    Ok(Problem {
        statement,

        origin: absolute.to_string_lossy().into_owned(),
        ..problem
    })
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE.0 + 1).read_to_end(&mut bytes))
        .map_err(|cause| unreadable(path, &cause))?;
    if bytes.len() as u64 > MAX_FILE.0 {
        let cause = format!("{} is over the limit of {MAX_FILE}", path.display());
        return Err(Error::input(
            cause,
            "generate large cases instead of writing them out",
        ));
    }
    Ok(text::decode(&bytes))
}

fn unreadable(path: &Path, cause: &std::io::Error) -> Error {
    Error::input(
        format!("cannot read {}: {cause}", path.display()),
        "check the path and its permissions",
    )
}

/// The files that make up the problem, by their names in its folder.
pub fn files(problem: &Problem) -> Result<Vec<(String, Vec<u8>)>> {
    let statement = problem
        .statement
        .iter()
        .map(|text| (STATEMENT.to_owned(), text.clone().into_bytes()));
    let mut files: BTreeMap<_, _> = [(FILE.to_owned(), problem.source.text.clone().into_bytes())]
        .into_iter()
        .chain(statement)
        .collect();
    for name in problem
        .programs()
        .into_iter()
        .flat_map(|code| code.paths())
        .chain(problem.case_files().map(str::to_owned))
    {
        files.insert(name.clone(), problem.home.read(&name, MAX_CASE)?);
    }
    Ok(files.into_iter().collect())
}
