//! The layout of standard input and output: the default one, or one from `[stdio]` templates.
//!
//! A layout refers to its values by position: the inputs in order, or the answer alone.

mod template;

use super::bounds::Bound;
use super::{Bounds, Input, Problem, Span, Type, Value, raw};
use crate::diagnostic::Source;
use crate::error::Result;
use crate::text::pattern;
use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;
use toml::Spanned;

/// A value that a length's expression reads: `len(a)`, or `n`.
pub static OPERAND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"len\(\s*(\w+)\s*\)|([A-Za-z]\w*)"));

#[derive(Clone, Debug)]
pub struct Stdio {
    pub input: Vec<Line>,
    /// Empty if the answer has no type.
    pub output: Vec<Line>,
    pub yes: String,
    pub no: String,
}

impl Problem {
    /// Its `[stdio]` layout, or else the default one.
    pub fn stdio_or_default(&self) -> Cow<'_, Stdio> {
        match &self.stdio {
            Some(stdio) => Cow::Borrowed(stdio),
            None => Cow::Owned(Stdio::for_inputs(&self.inputs, self.answer_type())),
        }
    }
}

impl Stdio {
    pub fn default_for<'a>(
        inputs: impl IntoIterator<Item = &'a Type>,
        answer: Option<&Type>,
    ) -> Self {
        Self {
            input: default_lines(inputs),
            output: default_lines(answer),
            yes: "true".into(),
            no: "false".into(),
        }
    }

    /// The default layout, in which the bounds tell edges, records and free strings from other arrays.
    pub fn for_inputs(inputs: &[Input], answer: Option<&Type>) -> Self {
        Self {
            input: input_lines(inputs),
            ..Self::default_for([], answer)
        }
    }

    /// For false and for true.
    pub fn words(&self) -> [&str; 2] {
        [&self.no, &self.yes]
    }
}

/// One line of a template.
#[derive(Clone, Debug)]
pub enum Line {
    Words(Vec<Field>),
    /// A string or a char that has the line to itself.
    Text(usize),
    /// An array whose strings or chars may be empty or spaces, with each on a line of its own.
    Texts(usize, Count),
    /// Arrays side by side, with an item of each on every line.
    Table(Vec<usize>, Count),
    Rows(usize, Count, Width),
}

#[derive(Clone, Debug)]
pub enum Field {
    Scalar(usize),
    Length(usize),
    Columns(usize),
    Items(usize, Count),
}

/// How a reader knows how many there are.
#[derive(Clone, Debug)]
pub enum Count {
    /// By an earlier `{len(..)}`.
    Stated,
    Fixed(Bound),
    /// They go on to the end of the line, or of the text.
    Open,
}

#[derive(Clone, Debug)]
pub enum Width {
    /// The row alone. An edge or a record is such a row, with a fixed count.
    Bare(Count),
    /// Each row follows its length.
    Counted { on_own_line: bool },
    /// Each row is its length on a line, and then each of its strings or chars on a line.
    Texts,
    /// Each row is an array of arrays: its length on a line, and then its own rows.
    Nested(Box<Width>),
}

/// The default layout: `{x}` for a scalar or a string, `{len(a)}\n{a}` for an array, and
/// `{len(g)}\n{g:arrays}` for an array of arrays.
fn default_lines<'a>(types: impl IntoIterator<Item = &'a Type>) -> Vec<Line> {
    let unbounded = |ty: &Type| Input {
        name: String::new(),
        ty: ty.clone(),
        bounds: Bounds::default(),
    };
    input_lines(&types.into_iter().map(unbounded).collect::<Vec<_>>())
}

fn input_lines(inputs: &[Input]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        if input.levels() > 0 {
            lines.push(Line::Words(vec![Field::Length(index)]));
        }
        let is_free = !input.has_only_words();
        lines.push(match (input.levels(), record_width(input)) {
            (0, Some(count)) => Line::Words(vec![Field::Items(index, count)]),
            (0, None) if input.ty == Type::String || is_free => Line::Text(index),
            (0, None) => Line::Words(vec![Field::Scalar(index)]),
            (1, None) if is_free => Line::Texts(index, Count::Stated),
            (1, None) => Line::Words(vec![Field::Items(index, Count::Stated)]),
            _ => Line::Rows(index, Count::Stated, default_width(input)),
        });
    }
    lines
}

/// The number of values in each edge or record, if the input holds such.
fn record_width(input: &Input) -> Option<Count> {
    let width = match input.ty.leaf() {
        Type::Record(record) => record.fields.len(),
        _ => input.width()?,
    };
    Some(Count::Fixed(Bound::Number(Value::Int(width as i64))))
}

fn default_width(input: &Input) -> Width {
    let (levels, innermost) = match record_width(input) {
        Some(count) => (input.levels() + 1, Width::Bare(count)),
        None if input.has_only_words() => (input.levels(), Width::Counted { on_own_line: true }),
        None => (input.levels(), Width::Texts),
    };
    (2..levels).fold(innermost, |inner, _| Width::Nested(Box::new(inner)))
}

impl Source {
    pub(super) fn stdio(&self, written: &Spanned<raw::Stdio>, problem: &Problem) -> Result<Stdio> {
        let raw = written.get_ref();
        let (yes, no) = (self.word(&raw.yes, "true")?, self.word(&raw.no, "false")?);
        if yes.eq_ignore_ascii_case(&no) {
            let cause = "true and false have the same word";
            return Err(self.error(written.span(), cause, "change one of them"));
        }
        let answer = problem.answer_type().map(|ty| Input {
            name: "answer".into(),
            ty: ty.clone(),
            bounds: Bounds::default(),
        });
        Ok(Stdio {
            input: self.template(&raw.input, &problem.inputs, "an [[input]]")?,
            output: self.template(&raw.output, answer.as_slice(), "a [function]")?,
            yes,
            no,
        })
    }

    /// `needs` is what the problem lacks if there are no `values`.
    fn template(
        &self,
        template: &Option<Spanned<String>>,
        values: &[Input],
        needs: &str,
    ) -> Result<Vec<Line>> {
        let Some(template) = template else {
            return Ok(input_lines(values));
        };
        if values.is_empty() {
            let cause = "this template has no typed value to lay out";
            return Err(self.error(template.span(), cause, format!("add {needs}")));
        }
        template::parse(template.get_ref(), values).map_err(|fault| {
            self.error(
                self.place_in(template, fault.place),
                fault.cause,
                fault.next_step,
            )
        })
    }

    /// The words are pasted into starter code, so they are kept plain.
    fn word(&self, written: &Option<Spanned<String>>, default: &str) -> Result<String> {
        let Some(written) = written else {
            return Ok(default.into());
        };
        let word = written.get_ref();
        if word.is_empty() || !word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            let next_step = "use ASCII letters, digits and `-`, such as \"YES\"";
            return Err(self.error(written.span(), "this is not one word", next_step));
        }
        Ok(word.clone())
    }

    /// Escapes shift a template's offsets, so the piece is looked up by its text.
    fn place_in(&self, template: &Spanned<String>, place: Span) -> Span {
        let (text, whole) = (template.get_ref(), template.span());
        let piece = &text[place.clone()];
        let nth = text[..place.start].matches(piece).count();
        let found = self.text[whole.clone()].match_indices(piece).nth(nth);
        match found.filter(|_| !piece.is_empty()) {
            Some((at, _)) => whole.start + at..whole.start + at + piece.len(),
            None => whole,
        }
    }
}
