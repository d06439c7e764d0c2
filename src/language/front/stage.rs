//! What every family's staging shares: safe file names, edits that keep line numbers, the choice
//! among overloads, and rendering a driver.

use std::cmp::Reverse;
use std::ops::Range;

use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde_json::json;

use super::outline::{Definition, Outline};
use super::{Family, SourceFile, Staged};
use crate::problem::{Signature, Type};

/// A submission on its way to a build folder.
pub struct Job<'a> {
    pub family: Family,
    pub files: &'a [SourceFile],
    pub outlines: Vec<Outline<'a>>,
    /// The index of the file that is run, or that holds the function.
    pub main: usize,
    /// None in program style.
    pub target: Option<Target<'a>>,
}

pub struct Target<'a> {
    pub signature: &'a Signature,
    /// Never empty.
    pub definitions: Vec<Definition<'a>>,
}

impl<'a> Target<'a> {
    /// The definition to call: by arity, then a member of `Solution`, then a name without a
    /// private-looking underscore, then the exact spelling, then the first.
    pub fn choose(&self, arity: usize) -> &Definition<'a> {
        let rank = |definition: &&Definition| {
            Reverse((
                definition.parameters.len() == arity,
                definition
                    .owners
                    .iter()
                    .any(|owner| owner.name == "Solution"),
                definition.name.trim_matches('_') == definition.name,
                definition.name == self.signature.name,
            ))
        };
        self.definitions
            .iter()
            .min_by_key(rank)
            .expect("a target has a definition")
    }

    pub fn definition(&self) -> &Definition<'a> {
        self.choose(self.signature.parameters.len())
    }

    /// For a language whose compiler would report a wrong number of parameters inside the driver.
    pub fn exact_definition(&self) -> Result<&Definition<'a>, String> {
        let definition = self.definition();
        let names: Vec<&str> = self
            .signature
            .parameters
            .iter()
            .map(|(name, _)| &**name)
            .collect();
        if definition.parameters.len() == names.len() {
            Ok(definition)
        } else {
            Err(format!(
                "{} must take these parameters: {}",
                definition.name,
                names.join(", ")
            ))
        }
    }

    pub fn parameter_types(&self) -> Vec<String> {
        self.signature
            .parameters
            .iter()
            .map(|(_, kind)| type_name(kind))
            .collect()
    }

    pub fn uses(&self, kind: &Type) -> bool {
        self.signature.returns == *kind
            || self
                .signature
                .parameters
                .iter()
                .any(|(_, other)| other == kind)
    }
}

/// A type as problems and drivers spell it: `int`, `string[][]`, `tree`.
pub fn type_name(kind: &Type) -> String {
    match kind {
        Type::Bool => "bool",
        Type::Int => "int",
        Type::Long => "long",
        Type::Float => "float",
        Type::String => "string",
        Type::List => "list",
        Type::Tree => "tree",
        Type::Array(element) => return type_name(element) + "[]",
    }
    .into()
}

pub fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// Whether every tool takes this path as it is, in any locale.
pub fn is_plain(path: &str) -> bool {
    path.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
}

/// The student's name as a path that stays inside the build folder, is not read as an option,
/// and is none of ours.
pub fn safe_path(name: &str) -> String {
    let parts: Vec<&str> = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."))
        .collect();
    let path = parts.join("/").replace(char::is_control, "_");
    let reserved = path.starts_with(['-', '@'])
        || path.starts_with("judge_")
        || matches!(parts.first(), None | Some(&"main"));
    if reserved { format!("_{path}") } else { path }
}

/// [`safe_path`] with the extension that a compiler expects.
pub fn path_with_extension(name: &str, extension: &str) -> String {
    let path = safe_path(name);
    let stem = path
        .rsplit_once('.')
        .filter(|(_, old)| !old.contains('/'))
        .map_or(&*path, |(stem, _)| stem);
    format!("{stem}.{extension}")
}

impl Job<'_> {
    /// Whether the driver must supply this type: it is used, and `declared` finds it nowhere.
    pub fn lacks(&self, name: &str, declared: impl Fn(&Outline) -> bool) -> bool {
        self.outlines
            .iter()
            .any(|outline| outline.contains(&[name]))
            && !self.outlines.iter().any(declared)
    }

    /// What the Python and JavaScript launchers are told about the function.
    pub fn function_config(&self) -> serde_json::Value {
        self.target.as_ref().map_or(json!({}), |target| {
            let definition = target.definition();
            json!({
                "name": definition.name,
                "owners": definition.owners.iter().map(|owner| owner.name).collect::<Vec<_>>(),
                "parameters": target.parameter_types(),
                "returns": type_name(&target.signature.returns),
            })
        })
    }
}

impl Staged {
    pub(super) fn add(&mut self, path: &str, text: impl Into<String>) {
        self.files.push((path.into(), text.into()));
    }

    /// Adds one of the student's files.
    pub(super) fn add_source(
        &mut self,
        path: &str,
        file: &SourceFile,
        text: impl Into<String>,
    ) -> Result<(), String> {
        if self.files.iter().any(|(taken, _)| taken == path) {
            return Err(format!("two files are named {path}: rename one"));
        }
        if path != file.name {
            self.names.push((path.into(), file.name.clone()));
        }
        self.add(path, text);
        Ok(())
    }
}

/// Replaces byte ranges of `text`, keeping the line breaks that were in them. Of two edits that
/// overlap, the earlier wins.
pub fn edit(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            edited += &text[copied..range.start];
            edited += &replacement;
            copied = range.end;
            edited.extend(text[range].matches('\n'));
        }
    }
    edited + &text[copied..]
}

/// The edits that move a leftover `main` out of the driver's way.
pub fn retire_main(outline: &Outline) -> Vec<(Range<usize>, String)> {
    outline
        .mains()
        .iter()
        .map(|main| (outline.span(main.at, main.at), "judge_leftover_main".into()))
        .collect()
}

pub fn render(template: &str, context: &serde_json::Value) -> String {
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    let mut environment = Environment::new();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    environment
        .render_str(template, Serde(context))
        .expect("the bundled drivers are valid templates")
}
