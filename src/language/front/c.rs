//! C, and what C++ shares with it. The driver surrounds the student's text in one unit, and
//! declares each argument with the student's own type, so typedefs and macros are honoured.

use std::ops::Range;

use serde_json::{Value, json};

use super::lexer::{self, Kind};
use super::outline::{Definition, Outline, Owner, REACH};
use super::stage::{self, Job, Target};
use super::{Dialect, Staged};
use crate::problem::Type;

pub const DIALECT: Dialect = Dialect {
    definition,
    reads_input,
    script: false,
    stage,
};

/// Also finds Java's methods, which look the same.
pub fn definition<'a>(outline: &Outline<'a>, at: usize) -> Option<Definition<'a>> {
    if outline.get(at + 1) != "(" || matches!(outline.before(at, 1), "." | "new" | "=" | "(" | ",")
    {
        return None;
    }
    // Qualifiers, a `throws` clause or a trailing return type may come before the body.
    let close = outline.closer(at + 1);
    let end = (close + 1..close + REACH)
        .map(|next| outline.get(next))
        .find(|text| matches!(*text, "{" | ";" | "=" | ")" | "}"));
    let mut found = outline
        .definition(at, at + 1)
        .filter(|_| end == Some("{"))?;
    if outline.before(at, 1) == ":" && outline.before(at, 2) == ":" {
        found.owners.push(Owner {
            keyword: "class",
            name: outline.before(at, 3),
        });
    }
    found
        .parameters
        .retain(|tokens| tokens.len() > 1 || outline.get(tokens.start) != "void");
    Some(found)
}

pub fn reads_input(outline: &Outline, at: usize) -> bool {
    let token = outline.tokens[at];
    if token.kind == Kind::Directive {
        // `#define read(x) scanf("%d", &x)`
        let body = lexer::tokens(outline.family, &token.text[1..]);
        let word = |at: usize| body.get(at).map_or("", |token| token.text);
        return word(0) == "define"
            && (0..body.len()).any(|at| is_read(word(at), word(at + 1), word(at + 2)));
    }
    let set_up = ["setvbuf", "setbuf", "using"].contains(&outline.before(at, 2))
        || outline.before(at, 4) == "using";
    !set_up && is_read(token.text, outline.get(at + 1), outline.get(at + 2))
}

fn is_read(word: &str, next: &str, second: &str) -> bool {
    match word {
        "cin" | "wcin" => !matches!(second, "tie" | "sync_with_stdio" | "exceptions"),
        "stdin" | "STDIN_FILENO" => true,
        "scanf" | "scanf_s" | "wscanf" | "getchar" | "getchar_unlocked" | "gets" => next == "(",
        "read" | "fdopen" | "fstat" => next == "(" && second == "0",
        _ => false,
    }
}

fn stage(job: &Job) -> Result<Staged, String> {
    stage_units(job, &["c"], |target, source| {
        let own_bool = job
            .outlines
            .iter()
            .any(|outline| outline.contains(&["bool", ";"]));
        let mut context = call(&job.outlines[job.main], target)?;
        context["source"] = source.into();
        context["own_bool"] = own_bool.into();
        context["nodes"] = missing_nodes(job).into();
        Ok(stage::render(include_str!("drivers/driver.c.j2"), &context))
    })
}

/// Stages C or C++ files. `drive` wraps the main file's text in function style.
pub fn stage_units(
    job: &Job,
    extensions: &[&str],
    drive: impl Fn(&Target, String) -> Result<String, String>,
) -> Result<Staged, String> {
    let included: Vec<&str> = job
        .outlines
        .iter()
        .flat_map(|outline| &outline.tokens)
        .filter(|token| token.kind == Kind::Directive && token.text.contains("include"))
        .filter_map(|token| token.text.split('"').nth(1)?.rsplit('/').next())
        .collect();
    let mut staged = Staged::default();
    for (index, (file, outline)) in job.files.iter().zip(&job.outlines).enumerate() {
        let is_main = index == job.main;
        let is_included = included
            .iter()
            .any(|&name| file.name.rsplit('/').next() == Some(name));
        let is_unit =
            is_main || (extensions.contains(&&*stage::extension(&file.name)) && !is_included);
        let path = if is_unit
            && !extensions
                .iter()
                .any(|extension| file.name.ends_with(&format!(".{extension}")))
        {
            stage::path_with_extension(&file.name, extensions[0])
        } else {
            stage::safe_path(&file.name)
        };
        let edits = if job.target.is_some() {
            stage::retire_main(outline)
        } else {
            Vec::new()
        };
        let name = file
            .name
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(char::is_control, "_");
        let mut text = format!("#line 1 \"{name}\"\n{}", stage::edit(&file.text, edits));
        if let Some(target) = job.target.as_ref().filter(|_| is_main) {
            text = drive(target, text)?;
        }
        staged.add_source(&path, file, text)?;
        if is_unit {
            staged.units.push(path);
        }
    }
    // `#line` has already named every file.
    staged.names.clear();
    Ok(staged)
}

pub fn missing_nodes(job: &Job) -> Vec<&'static str> {
    let declares = |outline: &Outline, name| {
        outline.contains(&["struct", name, "{"])
            || outline.contains(&["class", name, "{"])
            || outline.contains(&["}", name, ";"])
    };
    ["ListNode", "TreeNode"]
        .into_iter()
        .filter(|&name| job.lacks(name, |outline| declares(outline, name)))
        .collect()
}

/// The number of array levels.
pub fn depth(kind: &Type) -> usize {
    match kind {
        Type::Array(element) => 1 + depth(element),
        _ => 0,
    }
}

/// A parameter's type without its name, pointers and qualifiers.
fn base_type(outline: &Outline, tokens: &Range<usize>) -> String {
    let mut words: Vec<&str> = tokens
        .clone()
        .map(|at| outline.get(at))
        .take_while(|&text| text != "[")
        .collect();
    words.pop();
    words.retain(|word| {
        !matches!(
            *word,
            "*" | "const" | "restrict" | "__restrict" | "register"
        )
    });
    words.join(" ")
}

/// Matches the problem's inputs with the student's parameters: each array level adds one.
fn call(outline: &Outline, target: &Target) -> Result<Value, String> {
    let signature = target.signature;
    let mut expected = Vec::new();
    for (name, kind) in &signature.parameters {
        expected.extend(
            ["", "Size", "ColSize"]
                .iter()
                .take(1 + depth(kind))
                .map(|suffix| format!("{name}{suffix}")),
        );
    }
    expected.extend(
        ["returnSize", "returnColumnSizes"]
            .into_iter()
            .take(depth(&signature.returns))
            .map(String::from),
    );
    let definition = target.choose(expected.len());
    if definition.parameters.len() != expected.len() {
        return Err(format!(
            "{} must take these parameters: {}",
            definition.name,
            expected.join(", ")
        ));
    }
    let is_pointer = |at: usize| {
        definition.parameters[at]
            .clone()
            .any(|token| matches!(outline.get(token), "*" | "["))
    };
    let describe = |kind: &Type, slots: &[usize]| json!({ "element": stage::type_name(kind).trim_end_matches("[]"), "depth": depth(kind), "slots": slots });
    let (mut inputs, mut next) = (Vec::new(), 0);
    for (_, kind) in &signature.parameters {
        let mut slots: Vec<usize> = (next..=next + depth(kind)).collect();
        // `(int n, int *a)` is as clear as `(int *a, int n)`.
        if depth(kind) == 1 && !is_pointer(next) && is_pointer(next + 1) {
            slots.reverse();
        }
        next += slots.len();
        inputs.push(describe(kind, &slots));
    }
    Ok(json!({
        "name": definition.name,
        "types": definition.parameters.iter().map(|tokens| base_type(outline, tokens)).collect::<Vec<_>>(),
        "inputs": inputs,
        "result": describe(&signature.returns, &(next..expected.len()).collect::<Vec<_>>()),
    }))
}
