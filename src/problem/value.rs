//! The written forms of types (`int[]`) and of values (JSON, as LeetCode spells them).

use super::{Type, Value};
use serde_json::Value as Json;
use std::fmt;

pub const TYPE_NAMES: [&str; 7] = ["bool", "int", "long", "float", "string", "list", "tree"];

impl Type {
    pub fn parse(text: &str) -> Option<Self> {
        let name = text.trim_end_matches("[]");
        let depth = (text.len() - name.len()) / 2;
        let leaf = match (name, depth) {
            (_, 3..) => return None,
            ("bool", _) => Self::Bool,
            ("int", _) => Self::Int,
            ("long", _) => Self::Long,
            ("float", _) => Self::Float,
            ("string", _) => Self::String,
            ("list", 0) => Self::List,
            ("tree", 0) => Self::Tree,
            _ => return None,
        };
        Some((0..depth).fold(leaf, |inner, _| Self::Array(Box::new(inner))))
    }

    /// The type of the items of an array, a list or a tree.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::Array(item) => Some(item),
            Self::List | Self::Tree => Some(&Self::Int),
            _ => None,
        }
    }

    /// The scalar or string type at the bottom.
    pub fn leaf(&self) -> &Self {
        self.item().map_or(self, Self::leaf)
    }

    /// 0 for a scalar or a string, 2 for an array of arrays.
    pub fn depth(&self) -> usize {
        self.item().map_or(0, |item| 1 + item.depth())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::String => "string",
            Self::List => "list",
            Self::Tree => "tree",
            Self::Array(item) => return write!(f, "{item}[]"),
        })
    }
}

impl Value {
    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::from(*value),
            Self::Int(value) => Json::from(*value),
            Self::Float(value) => Json::from(*value),
            Self::String(value) => Json::from(value.as_str()),
            Self::Array(items) => items.iter().map(Self::to_json).collect(),
        }
    }

    pub fn from_json(json: &Json, ty: &Type) -> Result<Self, String> {
        let value = match (ty, json) {
            (Type::Bool, _) => json.as_bool().map(Self::Bool),
            (Type::Int, _) => json
                .as_i64()
                .filter(|n| i32::try_from(*n).is_ok())
                .map(Self::Int),
            (Type::Long, _) => json.as_i64().map(Self::Int),
            (Type::Float, _) => json.as_f64().map(Self::Float),
            (Type::String, Json::String(text)) => Some(Self::String(text.clone())),
            (Type::Tree, Json::Array(items)) => {
                // TOML has no null, so a problem file writes a gap as a string.
                let node = |item: &Json| match item.is_null() || item == "null" {
                    true => Ok(Self::Null),
                    false => Self::from_json(item, &Type::Int),
                };
                Some(Self::tree(
                    items.iter().map(node).collect::<Result<_, _>>()?,
                )?)
            }
            (Type::Array(_) | Type::List, Json::Array(items)) => {
                let item_type = ty.item().unwrap_or(ty);
                let items = items.iter().map(|item| Self::from_json(item, item_type));
                Some(Self::Array(items.collect::<Result<_, _>>()?))
            }
            _ => None,
        };
        value.ok_or_else(|| {
            format!(
                "expected a value of type {ty}, got {:.40}",
                json.to_string()
            )
        })
    }

    /// A tree from its level order, in which every node must have a parent.
    pub fn tree(mut slots: Vec<Self>) -> Result<Self, String> {
        while slots.last() == Some(&Self::Null) {
            slots.pop();
        }
        let mut open = 1_usize;
        for slot in &slots {
            open = open
                .checked_sub(1)
                .ok_or("the tree has a node without a parent")?;
            open += if *slot == Self::Null { 0 } else { 2 };
        }
        Ok(Self::Array(slots))
    }

    /// The order that `sorted` and `distinct` go by, for scalars and strings of one type.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            // Adding zero makes -0.0 equal to 0.0.
            (Self::Float(a), Self::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            _ => std::cmp::Ordering::Equal,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_json().to_string())
    }
}
