//! Values as text in a problem's own `[stdio]` layout, and back.

use super::encoding::{Reader, write_tokens};
use crate::problem::layout::{Count, Field, Line, Stdio, Width};
use crate::problem::{Type, Value};
use std::slice::from_ref;

pub fn write(stdio: &Stdio, lines: &[Line], values: &[Value]) -> Vec<u8> {
    let mut text = String::new();
    let mut put = |words: &[Value]| {
        write_tokens(&mut text, &Value::Array(words.to_vec()), stdio.words());
        text.push('\n');
    };
    let number = |count: usize| Value::Int(count as i64);
    for line in lines {
        match line {
            Line::Text(index) => put(from_ref(&values[*index])),
            Line::Words(fields) => {
                let words = fields.iter().flat_map(|field| match *field {
                    Field::Scalar(index) => vec![values[index].clone()],
                    Field::Items(index, _) => items(&values[index]).to_vec(),
                    Field::Length(index) => vec![number(length(&values[index]))],
                    Field::Columns(index) => {
                        vec![number(items(&values[index]).first().map_or(0, length))]
                    }
                });
                put(&words.collect::<Vec<_>>());
            }
            Line::Table(arrays, _) => {
                for at in 0..length(&values[arrays[0]]) {
                    let row = arrays.iter().filter_map(|a| items(&values[*a]).get(at));
                    put(&row.cloned().collect::<Vec<_>>());
                }
            }
            Line::Rows(index, _, width) => {
                for row in items(&values[*index]).iter().map(items) {
                    let count = [number(row.len())];
                    match width {
                        Width::Bare(_) => put(row),
                        Width::Counted { on_own_line: false } => put(&[&count, row].concat()),
                        Width::Counted { on_own_line: true } => {
                            put(&count);
                            put(row);
                        }
                    }
                }
            }
        }
    }
    text.into_bytes()
}

fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => &[],
    }
}

fn length(value: &Value) -> usize {
    match value {
        Value::String(text) => text.chars().count(),
        _ => items(value).len(),
    }
}

/// `types` has the type of each value. Line ends matter only where nothing else gives a length.
pub fn read(
    stdio: &Stdio,
    lines: &[Line],
    types: &[&Type],
    text: &str,
) -> Result<Vec<Value>, String> {
    let mut scan = Scan {
        reader: Reader(text, stdio.words()),
        types,
        values: vec![Value::Null; types.len()],
        lengths: vec![None; types.len()],
        columns: vec![None; types.len()],
    };
    for (number, line) in (1..).zip(lines) {
        scan.line(line, number == lines.len())?;
    }
    if let Some(extra) = scan.reader.token() {
        return Err(format!("`{extra:.40}` follows the last value"));
    }
    for (index, value) in scan.values.iter_mut().enumerate() {
        let differs = |stated: Option<usize>, value| stated.is_some_and(|n| n != length(value));
        if differs(scan.lengths[index], value)
            || items(value)
                .iter()
                .any(|row| differs(scan.columns[index], row))
        {
            return Err("a length is not the one that the text states".into());
        }
        if *types[index] == Type::Tree {
            *value = Value::tree(items(value).to_vec())?;
        }
    }
    Ok(scan.values)
}

struct Scan<'a> {
    reader: Reader<'a>,
    types: &'a [&'a Type],
    /// Null until read.
    values: Vec<Value>,
    lengths: Vec<Option<usize>>,
    columns: Vec<Option<usize>>,
}

impl Scan<'_> {
    fn line(&mut self, line: &Line, is_last: bool) -> Result<(), String> {
        match line {
            Line::Text(index) => self.values[*index] = self.reader.value(&Type::String)?,
            Line::Words(fields) => {
                for field in fields {
                    self.field(field, is_last)?;
                }
                self.reader.end_line();
            }
            Line::Table(arrays, count) => {
                let count = self.count(count, self.lengths[arrays[0]])?;
                let mut columns = vec![Vec::new(); arrays.len()];
                while self.wants_more(count, columns[0].len()) {
                    for (column, index) in columns.iter_mut().zip(arrays) {
                        column.push(self.item(*index)?);
                    }
                    self.reader.end_line();
                }
                for (column, index) in columns.into_iter().zip(arrays) {
                    self.values[*index] = Value::Array(column);
                }
            }
            Line::Rows(index, count, width) => {
                let count = self.count(count, self.lengths[*index])?;
                // Empty rows take no tokens, so a false count would not run out of text.
                if count > Some(self.reader.0.len() + 1) {
                    return Err("the text ends too soon".into());
                }
                let mut rows = Vec::new();
                while self.wants_more(count, rows.len()) {
                    if count.is_none() {
                        self.reader.0 = self.reader.0.trim_ascii_start();
                    }
                    rows.push(self.row(*index, width, count.is_none())?);
                }
                self.values[*index] = Value::Array(rows);
            }
        }
        Ok(())
    }

    fn row(&mut self, index: usize, width: &Width, must_advance: bool) -> Result<Value, String> {
        let count = match width {
            Width::Bare(count) => self
                .count(count, self.columns[index])?
                .filter(|count| *count > 0 || !must_advance),
            Width::Counted { on_own_line } => {
                let count = self.reader.length()?;
                if *on_own_line {
                    self.reader.end_line();
                }
                Some(count)
            }
        };
        let row = self.items(index, count, false)?;
        self.reader.end_line();
        Ok(row)
    }

    fn field(&mut self, field: &Field, is_last: bool) -> Result<(), String> {
        match field {
            Field::Scalar(index) => self.values[*index] = self.item(*index)?,
            Field::Length(index) => self.lengths[*index] = Some(self.reader.length()?),
            Field::Columns(index) => self.columns[*index] = Some(self.reader.length()?),
            Field::Items(index, count) => {
                let count = self.count(count, self.lengths[*index])?;
                self.values[*index] = self.items(*index, count, is_last)?;
            }
        }
        Ok(())
    }

    fn count(&self, count: &Count, stated: Option<usize>) -> Result<Option<usize>, String> {
        match count {
            Count::Stated => Ok(stated),
            Count::Open => Ok(None),
            Count::Fixed(bound) => usize::try_from(bound.integer(&self.values)?)
                .map(Some)
                .map_err(|_| format!("the length {bound} is negative")),
        }
    }

    fn wants_more(&self, count: Option<usize>, has: usize) -> bool {
        count.map_or_else(|| !self.reader.0.trim_ascii_start().is_empty(), |n| has < n)
    }

    fn items(&mut self, index: usize, count: Option<usize>, to_end: bool) -> Result<Value, String> {
        let mut items = Vec::new();
        while self.wants_more(count, items.len()) {
            let ahead = self.reader.0.trim_start_matches([' ', '\t', '\r']);
            if count.is_none() && !to_end && ahead.starts_with('\n') {
                break;
            }
            items.push(self.item(index)?);
        }
        Ok(Value::Array(items))
    }

    fn item(&mut self, index: usize) -> Result<Value, String> {
        let ty = self.types[index];
        self.reader.scalar(ty.leaf(), *ty == Type::Tree)
    }
}
