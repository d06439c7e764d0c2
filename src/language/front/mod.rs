//! Everything between a student's decoded text and the files that a compiler is given.
//!
//! All of it is pure: nothing here touches a file or starts a process. Each family has one
//! module, which fills in a [`Dialect`], and its drivers in `drivers/`.

mod c;
mod common_js;
mod cpp;
mod go;
mod java;
mod javascript;
pub mod lexer;
mod outline;
mod python;
mod rust;
mod stage;
#[cfg(test)]
mod tests;
mod typescript;
pub mod wire;

use serde::{Deserialize, Serialize};

use crate::problem::Signature;
use outline::{Definition, Outline};
pub use stage::render;
use stage::{Job, Target};
pub use typescript::strip_types;

/// The languages that have drivers. Several toolchains may share one, as CPython and PyPy do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    C,
    Cpp,
    Rust,
    Java,
    Python,
    JavaScript,
    TypeScript,
    Go,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Reads standard input and prints the answer.
    Program,
    /// Defines the problem's function, which a driver calls.
    Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detected {
    Program,
    Function,
    /// Defines the function, and also has an entry point that reads standard input.
    Both,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The student's own name for the file, which may be a relative path.
    pub name: String,
    pub text: String,
}

/// What to put in a build folder, and how to refer to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Staged {
    /// Safe relative paths and their texts.
    pub files: Vec<(String, String)>,
    /// The files named on the compiler's command line.
    pub units: Vec<String>,
    /// The arguments that follow the runtime's flags; empty for native code.
    pub entry: Vec<String>,
    /// Staged names that may show in messages, each with the student's name for that file.
    pub names: Vec<(String, String)>,
}

/// What differs from one family to the next.
struct Dialect {
    /// Whether the name at this token is being defined as a function, and with what parameters.
    definition: for<'a> fn(&Outline<'a>, usize) -> Option<Definition<'a>>,
    /// Whether this token is a use of standard input.
    reads_input: fn(&Outline, usize) -> bool,
    /// Whether a program starts at its top level rather than at `main`.
    script: bool,
    stage: fn(&Job) -> Result<Staged, String>,
}

impl Family {
    /// The files that a language's `prepare` commands start with.
    pub fn support(self) -> &'static [(&'static str, &'static str)] {
        if self == Self::Java {
            java::SUPPORT
        } else {
            &[]
        }
    }

    fn dialect(self) -> &'static Dialect {
        match self {
            Self::C => &c::DIALECT,
            Self::Cpp => &cpp::DIALECT,
            Self::Rust => &rust::DIALECT,
            Self::Java => &java::DIALECT,
            Self::Python => &python::DIALECT,
            Self::JavaScript | Self::TypeScript => &javascript::DIALECT,
            Self::Go => &go::DIALECT,
        }
    }
}

fn outlines(family: Family, files: &[SourceFile]) -> Vec<Outline<'_>> {
    files
        .iter()
        .map(|file| Outline::new(family, &file.text))
        .collect()
}

/// Tells which style a submission is written in.
pub fn detect(family: Family, files: &[SourceFile], signature: Option<&Signature>) -> Detected {
    let outlines = outlines(family, files);
    let defined = |name| {
        outlines
            .iter()
            .any(|outline| !outline.definitions(name).is_empty())
    };
    if !signature.is_some_and(|signature| defined(&signature.name)) {
        Detected::Program
    } else if outlines.iter().any(Outline::has_entry_point)
        && outlines.iter().any(Outline::reads_input)
    {
        Detected::Both
    } else {
        Detected::Function
    }
}

/// Whether `text` defines the function, ignoring case and underscores.
pub fn defines(family: Family, text: &str, function_name: &str) -> bool {
    !Outline::new(family, text)
        .definitions(function_name)
        .is_empty()
}

/// Whether `text` has a `main` or, for a script, reads input or asks if it is the main module.
pub fn has_entry_point(family: Family, text: &str) -> bool {
    Outline::new(family, text).has_entry_point()
}

pub fn reads_input(family: Family, text: &str) -> bool {
    Outline::new(family, text).reads_input()
}

/// The names of the functions, other than `main`, that could take this many inputs.
pub fn functions_taking(family: Family, text: &str, inputs: usize) -> Vec<&str> {
    let outline = Outline::new(family, text);
    // C passes an array's sizes as further parameters.
    let counts = inputs..=if family == Family::C {
        3 * inputs + 2
    } else {
        inputs
    };
    let definitions = outline
        .indices()
        .filter(|&at| outline.is_word(at))
        .filter_map(|at| (family.dialect().definition)(&outline, at));
    definitions
        .filter(|found| found.name != "main" && counts.contains(&found.parameters.len()))
        .map(|found| found.name)
        .collect()
}

/// Lays out a submission and its driver. The error is a compile error, for the student.
pub fn prepare(
    family: Family,
    files: &[SourceFile],
    style: Style,
    signature: Option<&Signature>,
) -> Result<Staged, String> {
    if files.is_empty() {
        return Err("the submission has no source file".into());
    }
    let outlines = outlines(family, files);
    let (main, target) = match (style, signature) {
        (Style::Program, _) => (0, None),
        (Style::Function, None) => {
            return Err(
                "this problem has no function: write a program that reads standard input".into(),
            );
        }
        (Style::Function, Some(signature)) => {
            let (main, definitions) = outlines
                .iter()
                .map(|outline| outline.definitions(&signature.name))
                .enumerate()
                .find(|(_, definitions)| !definitions.is_empty())
                .ok_or_else(|| format!("no function named {}", signature.name))?;
            (
                main,
                Some(Target {
                    signature,
                    definitions,
                }),
            )
        }
    };
    (family.dialect().stage)(&Job {
        family,
        files,
        outlines,
        main,
        target,
    })
}
