//! Values as the text of standard input and output, and back.
//!
//! A scalar or string has its own line. An array is its length on one line and its items on the
//! next; an array of arrays is its row count and then each row.

use super::layout;
use crate::problem::{Problem, Type, Value};

/// For false and for true.
type Words<'a> = [&'a str; 2];

const USUAL: Words = ["false", "true"];

pub fn encode(problem: &Problem, values: &[Value]) -> Vec<u8> {
    if let Some(stdio) = &problem.stdio {
        return layout::write(stdio, &stdio.input, values);
    }
    let mut text = String::new();
    for (input, value) in problem.inputs.iter().zip(values) {
        write(&mut text, value, input.ty.depth() == 2, USUAL);
    }
    text.into_bytes()
}

/// In the usual layout. `write_answer` follows the problem's own.
pub fn encode_answer(value: &Value) -> Vec<u8> {
    answer_with(value, USUAL)
}

pub(super) fn answer_with(value: &Value, words: Words) -> Vec<u8> {
    let mut text = String::new();
    let has_rows =
        matches!(value, Value::Array(items) if matches!(items.first(), Some(Value::Array(_))));
    write(&mut text, value, has_rows, words);
    text.into_bytes()
}

fn write(text: &mut String, value: &Value, has_rows: bool, words: Words) {
    if let Value::Array(items) = value {
        *text += &format!("{}\n", items.len());
        if has_rows {
            return items.iter().for_each(|row| write(text, row, false, words));
        }
        if items.iter().any(|item| quoted(item).is_some()) {
            let items = items
                .iter()
                .map(|item| quoted(item).unwrap_or_else(|| item.clone()));
            write_tokens(text, &Value::Array(items.collect()), words);
            return text.push('\n');
        }
    }
    write_tokens(text, value, words);
    text.push('\n');
}

/// A function may return an array with a string that is not one token. Written as it is, two
/// different arrays could have the same tokens, so it is written as JSON with no space in it.
fn quoted(item: &Value) -> Option<Value> {
    let Value::String(text) = item else {
        return None;
    };
    let is_token = !text.is_empty() && !text.contains(|c: char| c.is_ascii_whitespace());
    (!is_token).then(|| Value::String(item.to_json().to_string().replace(' ', "\\u0020")))
}

pub(super) fn write_tokens(text: &mut String, value: &Value, words: Words) {
    match value {
        Value::Null => *text += "null",
        Value::Bool(value) => *text += words[usize::from(*value)],
        Value::Int(value) => *text += &value.to_string(),
        Value::Float(value) => *text += &value.to_string(),
        Value::String(value) => *text += value,
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                *text += if index == 0 { "" } else { " " };
                write_tokens(text, item, words);
            }
        }
    }
}

/// Reads standard input. The values have the right types, but their bounds are not checked.
pub fn decode(problem: &Problem, bytes: &[u8]) -> Result<Vec<Value>, String> {
    let text = str::from_utf8(bytes).map_err(|_| "the input is not UTF-8")?;
    if let Some(stdio) = &problem.stdio {
        let types: Vec<_> = problem.inputs.iter().map(|input| &input.ty).collect();
        return layout::read(stdio, &stdio.input, &types, text);
    }
    let mut reader = Reader(text, USUAL);
    let mut values = Vec::new();
    for input in &problem.inputs {
        values.push(
            reader
                .value(&input.ty)
                .map_err(|cause| format!("`{}`: {cause}", input.name))?,
        );
    }
    match reader.token() {
        Some(extra) => Err(format!("`{extra:.40}` follows the last input")),
        None => Ok(values),
    }
}

/// From the usual layout. `read_answer` follows the problem's own.
pub fn decode_answer(ty: &Type, bytes: &[u8]) -> Option<Value> {
    let mut reader = Reader(str::from_utf8(bytes).ok()?, USUAL);
    reader.value(ty).ok().filter(|_| reader.token().is_none())
}

/// The text that is still to be read.
pub(super) struct Reader<'a>(pub &'a str, pub Words<'a>);

impl<'a> Reader<'a> {
    pub fn token(&mut self) -> Option<&'a str> {
        let text = self.0.trim_ascii_start();
        let token = text.split_ascii_whitespace().next()?;
        self.0 = &text[token.len()..];
        Some(token)
    }

    /// Steps over the end of the line, if it is next, since a string takes a whole line.
    pub fn end_line(&mut self) {
        let rest = self.0.trim_start_matches([' ', '\t', '\r']);
        self.0 = rest.strip_prefix('\n').unwrap_or(rest);
    }

    pub fn value(&mut self, ty: &Type) -> Result<Value, String> {
        if *ty == Type::String {
            let (line, rest) = self.0.split_once('\n').unwrap_or((self.0, ""));
            self.0 = rest;
            return Ok(Value::String(line.trim_end_matches('\r').into()));
        }
        let Some(item) = ty.item() else {
            let value = self.scalar(ty, false);
            self.end_line();
            return value;
        };
        let length = self.length()?;
        self.end_line();
        if item.depth() > 0 {
            return (0..length)
                .map(|_| self.value(item))
                .collect::<Result<_, _>>()
                .map(Value::Array);
        }
        let items = (0..length)
            .map(|_| self.scalar(item, *ty == Type::Tree))
            .collect::<Result<_, _>>()?;
        self.end_line();
        if *ty == Type::Tree {
            Value::tree(items)
        } else {
            Ok(Value::Array(items))
        }
    }

    pub fn length(&mut self) -> Result<usize, String> {
        let token = self.token().ok_or("the length is missing")?;
        token
            .parse()
            .map_err(|_| format!("expected a length, got `{token:.40}`"))
    }

    pub fn scalar(&mut self, ty: &Type, may_be_null: bool) -> Result<Value, String> {
        let token = self.token().ok_or("the text ends too soon")?;
        let value = match ty {
            _ if may_be_null && token == "null" => Some(Value::Null),
            Type::Bool => self
                .1
                .iter()
                .position(|word| word.eq_ignore_ascii_case(token))
                .map(|index| Value::Bool(index == 1)),
            Type::Int => token
                .parse::<i32>()
                .ok()
                .map(|number| Value::Int(number.into())),
            Type::Long => token.parse().ok().map(Value::Int),
            Type::Float => token
                .parse()
                .ok()
                .filter(|n: &f64| n.is_finite())
                .map(Value::Float),
            _ => Some(Value::String(token.into())),
        };
        value.ok_or_else(|| format!("expected a value of type {ty}, got `{token:.40}`"))
    }
}
