//! Reads an input that a person typed: JSON values, `name = value` pairs or plain standard input.

use super::{decode, validate};
use crate::error::{Error, Result};
use crate::problem::{Problem, Value};
use serde_json::{Deserializer, Value as Json};

pub fn parse_input(problem: &Problem, text: &str) -> Result<Vec<Value>> {
    let spelt = if label(problem, text).is_some() {
        named(problem, text)
    } else {
        positional(problem, text)
    };
    let values = spelt.or_else(|cause| {
        let is_spelt = text.contains(['[', '=', '"']);
        decode(problem, text.as_bytes()).map_err(|plain| if is_spelt { cause } else { plain })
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
    let name = name.trim().trim_start_matches("Input:").trim_start();
    Some((
        problem.inputs.iter().position(|input| input.name == name)?,
        rest,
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
