//! Expressions over a problem's inputs: dependent bounds and `require` conditions.

use super::{Input, Value};
use crate::diagnostic::suggest;
use evalexpr::{Context, EvalexprError, EvalexprResult, Node, Value as Term};
use std::fmt;

/// Evaluation recurses, so these two keep it far from the end of the stack.
const MAX_LENGTH: usize = 256;
const MAX_NESTING: usize = 32;
const FUNCTIONS: [&str; 5] = ["len", "sum", "min", "max", "abs"];

#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    tree: Node,
    /// The inputs that it reads, by name and position.
    reads: Vec<(String, usize)>,
}

impl Expression {
    /// On failure, the cause and the next step.
    pub fn parse(text: &str, visible: &[Input]) -> Result<Self, (String, String)> {
        let depths = text.chars().scan(0_usize, |depth, c| {
            *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            Some(*depth)
        });
        if text.len() > MAX_LENGTH || depths.max() > Some(MAX_NESTING) {
            let limit = format!("keep to {MAX_LENGTH} bytes and {MAX_NESTING} levels of brackets");
            return Err(("this expression is too large".into(), limit));
        }
        let example = || "write it like `n - 1` or `len(a) % 2 == 0`".to_string();
        let tree = evalexpr::build_operator_tree(text)
            .map_err(|error| (format!("cannot read this expression: {error}"), example()))?;
        if tree.iter_write_variable_identifiers().next().is_some() {
            return Err((
                "an expression cannot assign".into(),
                "compare with `==`".into(),
            ));
        }
        if let Some(name) = tree
            .iter_function_identifiers()
            .find(|f| !FUNCTIONS.contains(f))
        {
            return Err((
                format!("unknown function `{name}`"),
                suggest(name, &FUNCTIONS),
            ));
        }
        let names: Vec<_> = visible.iter().map(|input| input.name.as_str()).collect();
        let mut reads = Vec::new();
        for name in tree.iter_variable_identifiers() {
            let Some(index) = names.iter().position(|known| *known == name) else {
                let next_step = match names.is_empty() {
                    true => "a bound can use only the inputs above it".into(),
                    false => suggest(name, &names),
                };
                return Err((format!("`{name}` is not an earlier input"), next_step));
            };
            reads.push((name.to_string(), index));
        }
        reads.sort();
        reads.dedup();
        Ok(Self {
            text: text.into(),
            tree,
            reads,
        })
    }

    pub fn is_constant(&self) -> bool {
        self.reads.is_empty()
    }

    pub fn uses(&self, input: usize) -> bool {
        self.reads.iter().any(|(_, index)| *index == input)
    }

    pub fn holds(&self, values: &[Value]) -> Result<bool, String> {
        let result = self.evaluate(values)?.as_boolean();
        result.map_err(|_| format!("`{self}` is not a condition"))
    }

    pub fn number(&self, values: &[Value]) -> Result<Value, String> {
        match self.evaluate(values)? {
            Term::Int(number) => Ok(Value::Int(number)),
            Term::Float(number) if number.is_finite() => Ok(Value::Float(number)),
            _ => Err(format!("`{self}` is not a number")),
        }
    }

    fn evaluate(&self, values: &[Value]) -> Result<Term, String> {
        let known = self
            .reads
            .iter()
            .filter_map(|(name, i)| Some((name.as_str(), term(values.get(*i)?))));
        let result = self.tree.eval_with_context(&Scope(known.collect()));
        result.map_err(|error| format!("cannot work out `{self}`: {:.100}", error.to_string()))
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn term(value: &Value) -> Term {
    match value {
        Value::Null => Term::Empty,
        Value::Bool(value) => Term::Boolean(*value),
        Value::Int(value) => Term::Int(*value),
        Value::Float(value) => Term::Float(*value),
        Value::String(value) => Term::String(value.clone()),
        Value::Array(items) => Term::Tuple(
            items
                .iter()
                .filter(|v| **v != Value::Null)
                .map(term)
                .collect(),
        ),
    }
}

/// The crate's own functions are switched off, as some of them can panic.
struct Scope<'a>(Vec<(&'a str, Term)>);

impl Context for Scope<'_> {
    fn get_value(&self, name: &str) -> Option<&Term> {
        self.0
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value)
    }

    fn call_function(&self, name: &str, argument: &Term) -> EvalexprResult<Term> {
        let result = match (name, argument) {
            ("len", Term::Tuple(items)) => Some(Term::Int(items.len() as i64)),
            ("len", Term::String(text)) => Some(Term::Int(text.chars().count() as i64)),
            ("abs", Term::Int(number)) => number.checked_abs().map(Term::Int),
            ("abs", Term::Float(number)) => Some(Term::Float(number.abs())),
            _ => aggregate(name, argument),
        };
        result.ok_or_else(|| EvalexprError::CustomMessage(format!("`{name}` has no value here")))
    }

    fn are_builtin_functions_disabled(&self) -> bool {
        true
    }

    fn set_builtin_functions_disabled(&mut self, _: bool) -> EvalexprResult<()> {
        Err(EvalexprError::ContextNotMutable)
    }
}

fn aggregate(name: &str, argument: &Term) -> Option<Term> {
    fn flatten(term: &Term, numbers: &mut Vec<Term>) {
        match term {
            Term::Tuple(items) => items.iter().for_each(|item| flatten(item, numbers)),
            Term::Boolean(value) => numbers.push(Term::Int(i64::from(*value))),
            _ => numbers.push(term.clone()),
        }
    }
    let mut numbers = Vec::new();
    flatten(argument, &mut numbers);
    if let Ok(integers) = numbers
        .iter()
        .map(Term::as_int)
        .collect::<Result<Vec<_>, _>>()
    {
        let mut integers = integers.into_iter();
        return match name {
            "sum" => integers.try_fold(0, i64::checked_add).map(Term::Int),
            "min" => integers.min().map(Term::Int),
            "max" => integers.max().map(Term::Int),
            _ => None,
        };
    }
    let floats: Vec<_> = numbers
        .iter()
        .map(Term::as_number)
        .collect::<Result<_, _>>()
        .ok()?;
    match name {
        "sum" => Some(Term::Float(floats.iter().sum())),
        "min" => floats.into_iter().reduce(f64::min).map(Term::Float),
        "max" => floats.into_iter().reduce(f64::max).map(Term::Float),
        _ => None,
    }
}
