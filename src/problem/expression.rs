//! Expressions over a problem's inputs: dependent bounds and `require` conditions.

use super::{Input, Invalid, Value};
use crate::diagnostic::suggest;
use crate::text::pattern;
use evalexpr::{Context, EvalexprError, EvalexprResult, Node, Operator, Value as Term};
use regex::{Captures, Regex};
use std::{fmt, sync::LazyLock};

/// Evaluation recurses, so these two keep it far from the end of the stack.
const MAX_LENGTH: usize = 256;
const MAX_NESTING: usize = 32;
const FUNCTIONS: [&str; 5] = ["len", "sum", "min", "max", "abs"];

/// The crate has no indexing, so `a[i]` becomes a call of this function.
const ITEM: &str = "_item";
/// A string, which stays as it is, or a name with one or two indices.
static INDEXED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(?:\\.|[^"\\])*"|(\w+)\[([^\[\]]+)\](?:\[([^\[\]]+)\])?"#));

/// Why a text is not an expression.
#[derive(Debug)]
pub struct Unreadable {
    pub cause: String,
    pub next_step: String,
}

fn unreadable(cause: impl Into<String>, next_step: impl Into<String>) -> Unreadable {
    Unreadable {
        cause: cause.into(),
        next_step: next_step.into(),
    }
}

fn index_as_call(found: &Captures) -> String {
    let parts: Vec<_> = found
        .iter()
        .skip(1)
        .flatten()
        .map(|part| part.as_str())
        .collect();
    if parts.is_empty() {
        found[0].into()
    } else {
        format!("{ITEM}({})", parts.join(", "))
    }
}

#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    tree: Node,
    /// The inputs that it reads, by name and position.
    reads: Vec<(String, usize)>,
}

impl Expression {
    /// In the tree, `a[i]` is a call of the function with this name.
    pub const ITEM: &str = ITEM;

    pub fn tree(&self) -> &Node {
        &self.tree
    }

    pub fn parse(text: &str, visible: &[Input]) -> Result<Self, Unreadable> {
        let depths = text.chars().scan(0_usize, |depth, c| {
            *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            Some(*depth)
        });
        if text.len() > MAX_LENGTH || depths.max() > Some(MAX_NESTING) {
            let limit = format!("keep to {MAX_LENGTH} bytes and {MAX_NESTING} levels of brackets");
            return Err(unreadable("this expression is too large", limit));
        }
        let example = || "write it like `n - 1` or `len(a) % 2 == 0`".to_string();
        let tree = evalexpr::build_operator_tree(&INDEXED.replace_all(text, index_as_call))
            .map_err(|error| {
                unreadable(format!("cannot read this expression: {error}"), example())
            })?;
        if tree.iter_write_variable_identifiers().next().is_some() {
            return Err(unreadable(
                "an expression cannot assign",
                "compare with `==`",
            ));
        }
        if let Some(name) = tree
            .iter_function_identifiers()
            .find(|f| !FUNCTIONS.contains(f) && *f != ITEM)
        {
            return Err(unreadable(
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
                return Err(unreadable(
                    format!("`{name}` is not an earlier input"),
                    next_step,
                ));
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

    /// The same with the first values filled in. It then takes only the values that follow them.
    pub fn given(&self, first: &[Value]) -> Self {
        let mut rest = self.clone();
        fill_in(&mut rest.tree, &self.scope(first));
        rest.reads.retain(|(_, index)| *index >= first.len());
        for (_, index) in &mut rest.reads {
            *index -= first.len();
        }
        rest
    }

    /// Fails unless this is a condition that holds.
    pub fn demand(&self, values: &[Value]) -> Result<(), Invalid> {
        match self.evaluate(values)? {
            Term::Boolean(true) => Ok(()),
            Term::Boolean(false) => Err(Invalid::Unmet(self.text.clone())),
            _ => Err(Invalid::NotACondition(self.text.clone())),
        }
    }

    pub fn number(&self, values: &[Value]) -> Result<Value, Invalid> {
        match self.evaluate(values)? {
            Term::Int(number) => Ok(Value::Int(number)),
            Term::Float(number) if number.is_finite() => Ok(Value::Float(number)),
            _ => Err(Invalid::NotANumber(self.text.clone())),
        }
    }

    fn scope(&self, values: &[Value]) -> Scope<'_> {
        let known = self
            .reads
            .iter()
            .filter_map(|(name, i)| Some((name.as_str(), term(values.get(*i)?))));
        Scope(known.collect())
    }

    fn evaluate(&self, values: &[Value]) -> Result<Term, Invalid> {
        let result = self.tree.eval_with_context(&self.scope(values));
        result.map_err(|error| Invalid::CannotEvaluate {
            expression: self.text.clone(),
            cause: error.to_string(),
        })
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
            (ITEM, Term::Tuple(parts)) => parts
                .split_first()
                .and_then(|(whole, indices)| item(whole, indices)),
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

/// An empty array's first item counts as empty too, so that `len(grid[0])` is always a number.
fn item(whole: &Term, indices: &[Term]) -> Option<Term> {
    let Some((index, rest)) = indices.split_first() else {
        return Some(whole.clone());
    };
    let index = usize::try_from(index.as_int().ok()?).ok()?;
    match whole {
        Term::Tuple(items) if items.is_empty() && index == 0 => Some(whole.clone()),
        Term::Tuple(items) => item(items.get(index)?, rest),
        Term::String(text) => item(&Term::String(text.chars().nth(index)?.into()), rest),
        _ => None,
    }
}

/// Replaces each largest part of `node` that can be worked out with its value.
fn fill_in(node: &mut Node, scope: &Scope) {
    match node.eval_with_context(scope) {
        Ok(value) => {
            *node.operator_mut() = Operator::Const { value };
            node.children_mut().clear();
        }
        Err(_) => node
            .children_mut()
            .iter_mut()
            .for_each(|child| fill_in(child, scope)),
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
