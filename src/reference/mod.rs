//! The built-in reference solvers, which give the right answers without running a program.

mod ends_game;
pub mod line;

use crate::cases::{self, Solver};
use crate::error::{Error, Result};
use crate::problem::{Type, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
pub enum Builtin {
    /// The first player does not lose the ends game.
    #[serde(rename = "ends-game-wins")]
    Wins,
    /// The first player ends strictly ahead.
    #[serde(rename = "ends-game-wins-strictly")]
    WinsStrictly,
    /// The first player's total less the second's.
    #[serde(rename = "ends-game-lead")]
    Lead,
}

impl Builtin {
    /// The solvers take quadratic time and run outside the sandbox's limits.
    pub const MAX_LENGTH: i64 = 50_000;

    pub fn returns(self) -> &'static Type {
        match self {
            Self::Wins | Self::WinsStrictly => &Type::Bool,
            Self::Lead => &Type::Long,
        }
    }
}

impl Solver for Builtin {
    fn solve(&self, _input: &[u8], values: &[Value]) -> Result<Vec<u8>> {
        Ok(cases::encode_answer(&self.answer(values)?))
    }
}

impl Builtin {
    pub fn answer(self, values: &[Value]) -> Result<Value> {
        let row = row_of(values).ok_or_else(|| Error::judge("the reference takes one int[]"))?;
        let lead = ends_game::lead(&row);
        Ok(match self {
            Self::Wins => Value::Bool(lead >= 0),
            Self::WinsStrictly => Value::Bool(lead > 0),
            Self::Lead => Value::Int(lead),
        })
    }
}

fn row_of(values: &[Value]) -> Option<Vec<i64>> {
    let number = |item: &Value| match item {
        Value::Int(number) => Some(*number),
        _ => None,
    };
    match values {
        [Value::Array(items)] => items.iter().map(number).collect(),
        _ => None,
    }
}
