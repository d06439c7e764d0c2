//! A problem: its TOML model, its types and values, and its diagnostics.

mod types;

pub use types::{Signature, Type, Value};
