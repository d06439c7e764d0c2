//! The names of the shapes that a `generate` entry can ask for. `cases::draw` gives them meaning.

use serde::de::{self, IntoDeserializer, value::SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Random,
    Shortest,
    Longest,
    Min,
    Max,
    Equal,
    Ascending,
    Descending,
    Alternating,
    Palindrome,
    FewValues,
    Spike,
}

impl Shape {
    pub const ALL: [Self; 12] = [
        Self::Random,
        Self::Shortest,
        Self::Longest,
        Self::Min,
        Self::Max,
        Self::Equal,
        Self::Ascending,
        Self::Descending,
        Self::Alternating,
        Self::Palindrome,
        Self::FewValues,
        Self::Spike,
    ];
}

/// Names two of `shapes` that ask for opposite things.
pub fn conflict(shapes: &[Shape]) -> Option<&'static str> {
    let opposites = [
        (Shape::Shortest, Shape::Longest, "`shortest` and `longest`"),
        (Shape::Min, Shape::Max, "`min` and `max`"),
        (
            Shape::Ascending,
            Shape::Descending,
            "`ascending` and `descending`",
        ),
    ];
    let found = opposites
        .iter()
        .find(|(a, b, _)| shapes.contains(a) && shapes.contains(b));
    found.map(|(_, _, names)| *names)
}

/// An untagged enum would do this too, but its error would not name the misspelt shape.
pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Shape>, D::Error> {
    struct Shapes;

    impl<'de> de::Visitor<'de> for Shapes {
        type Value = Vec<Shape>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a shape or a list of shapes")
        }

        fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
            Shape::deserialize(name.into_deserializer()).map(|shape| vec![shape])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, names: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(names))
        }
    }

    deserializer.deserialize_any(Shapes)
}
