//! Reads an input that a person typed: JSON values, `name = value` pairs or plain standard input.

use super::{decode, validate};
use crate::error::{Error, Result};
use crate::problem::{Problem, Value};
use serde_json::{Deserializer, Value as Json};

/// What stands before an example's input and its output, on LeetCode's two sites.
const INPUT_HEADINGS: [&str; 4] = ["Input:", "Input\n", "Input\r\n", "输入："];
const OUTPUT_HEADINGS: [&str; 4] = ["\nOutput:", "\nOutput\n", "\nOutput\r\n", "\n输出："];

/// The values as `name = value` pairs, which [`parse_input`] reads back.
pub fn spell_input(problem: &Problem, values: &[Value]) -> String {
    let pairs = problem.inputs.iter().zip(values);
    let pairs: Vec<_> = pairs
        .map(|(input, value)| format!("{} = {value}", input.name))
        .collect();
    pairs.join(", ")
}

pub fn parse_input(problem: &Problem, text: &str) -> Result<Vec<Value>> {
    if problem.inputs.is_empty() {
        return Err(Error::input(
            format!("{} has no typed inputs", problem.slug),
            "declare them with [[input]]",
        ));
    }
    let bare = without_headings(text);
    let spelt = if label(problem, bare).is_some() {
        named(problem, bare)
    } else {
        positional(problem, bare)
    };
    let values = spelt.or_else(|cause| {
        let is_spelt = text.contains(['[', '=', '"']);
        // In plain input, what looks like a heading may be a string's own text.
        decode(problem, text.as_bytes())
            .or_else(|_| decode(problem, bare.as_bytes()))
            .map_err(|plain| if is_spelt { cause } else { plain })
    });
    let values = values.map_err(|cause| {
        let form: Vec<_> = problem
            .inputs
            .iter()
            .map(|input| format!("{} = <{}>", input.name, input.ty))
            .collect();
        let next_step = format!(
            "write `{}`, one JSON value per line, or plain standard input",
            form.join(", ")
        );
        Error::input(format!("cannot read the input: {cause}"), next_step)
    })?;
    validate(problem, &values).map_err(|cause| {
        Error::input(
            format!("the input is not valid: {cause}"),
            format!("keep to {}", problem.describe_inputs().join("; ")),
        )
    })?;
    Ok(values)
}

/// The input alone, out of an example that was pasted whole.
fn without_headings(text: &str) -> &str {
    let text = text.trim_start();
    let text = INPUT_HEADINGS
        .iter()
        .find_map(|heading| text.strip_prefix(heading))
        .unwrap_or(text);
    let end = OUTPUT_HEADINGS
        .iter()
        .filter_map(|heading| text.find(heading))
        .min();
    text[..end.unwrap_or(text.len())].trim_start()
}

fn positional(problem: &Problem, mut text: &str) -> Result<Vec<Value>, String> {
    let mut values = Vec::new();
    for index in 0..problem.inputs.len() {
        values.push(take(problem, index, &mut text)?);
    }
    match text {
        "" => Ok(values),
        extra => Err(format!("`{extra:.40}` follows the last input")),
    }
}

fn named(problem: &Problem, mut text: &str) -> Result<Vec<Value>, String> {
    let mut values = vec![None; problem.inputs.len()];
    while !text.is_empty() {
        let (index, rest) = label(problem, text)
            .ok_or_else(|| format!("expected an input's name at `{text:.40}`"))?;
        text = rest;
        if values[index]
            .replace(take(problem, index, &mut text)?)
            .is_some()
        {
            return Err(format!("`{}` is given twice", problem.inputs[index].name));
        }
    }
    let values = values.into_iter().zip(&problem.inputs);
    values
        .map(|(value, input)| value.ok_or_else(|| format!("`{}` is missing", input.name)))
        .collect()
}

/// If `text` starts with `name =`, that input's index and the rest.
fn label<'a>(problem: &Problem, text: &'a str) -> Option<(usize, &'a str)> {
    let (name, rest) = text.split_once('=')?;
    let name = name.trim();
    Some((
        problem.inputs.iter().position(|input| input.name == name)?,
        rest.trim_start(),
    ))
}

/// Takes one JSON value, and the separator after it, off the front of `text`.
fn take(problem: &Problem, index: usize, text: &mut &str) -> Result<Value, String> {
    let input = &problem.inputs[index];
    let mut stream = Deserializer::from_str(text).into_iter::<Json>();
    let json = stream
        .next()
        .ok_or_else(|| format!("`{}` is missing", input.name))?;
    let value = json
        .map_err(|cause| cause.to_string())
        .and_then(|json| Value::from_json(&json, &input.ty));
    let value = value.map_err(|cause| format!("`{}`: {cause}", input.name))?;
    *text =
        text[stream.byte_offset()..].trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    Ok(value)
}
