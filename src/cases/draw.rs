//! Draws one value within its bounds, in the shapes that an entry asks for.
//!
//! Shapes work on ranks: an integer is its own rank, a character's is its place in the alphabet,
//! and a float's is its place on a decimal grid. So each shape is written once for all types.

use super::random::Random;
use crate::problem::{Input, Ranges, Shape, Type, Value};
use std::{collections::BTreeSet, ops::RangeInclusive};

type Range = RangeInclusive<i64>;

/// Narrows what is drawn, as far as the bounds allow.
#[derive(Clone, Debug)]
pub struct Scale {
    /// Of arrays, rows and strings.
    pub length: Range,
    /// How far a number may lie from the one that is nearest to zero.
    pub spread: u64,
}

impl Scale {
    pub const FULL: Self = Self {
        length: 0..=i64::MAX,
        spread: u64::MAX,
    };

    fn narrow(&self, ranges: &mut Ranges) {
        let within = |range: &Range, low: i64, high: i64| {
            low.clamp(*range.start(), *range.end())..=high.clamp(*range.start(), *range.end())
        };
        for length in [
            &mut ranges.length,
            &mut ranges.row_length,
            &mut ranges.string_length,
        ] {
            *length = within(length, *self.length.start(), *self.length.end());
        }
        if self.spread < u64::MAX {
            let least = *within(&ranges.integers, 0, 0).start();
            ranges.integers = within(
                &ranges.integers,
                least.saturating_sub_unsigned(self.spread),
                least.saturating_add_unsigned(self.spread),
            );
            let (low, high) = (*ranges.floats.start(), *ranges.floats.end());
            let (least, spread) = (0f64.clamp(low, high), self.spread as f64);
            ranges.floats = low.max(least - spread)..=high.min(least + spread);
        }
    }
}

/// A value for each input. They are within their bounds, and may still break a condition.
pub fn all(
    inputs: &[Input],
    shapes: &[Shape],
    scale: &Scale,
    random: &mut Random,
) -> Result<Vec<Value>, String> {
    let mut values = Vec::new();
    for input in inputs {
        values.push(value(input, &values, shapes, scale, random)?);
    }
    Ok(values)
}

/// A value for `input`, whose bounds may depend on the `earlier` values.
pub fn value(
    input: &Input,
    earlier: &[Value],
    shapes: &[Shape],
    scale: &Scale,
    random: &mut Random,
) -> Result<Value, String> {
    let mut ranges = input.ranges(earlier)?;
    scale.narrow(&mut ranges);
    let (ranks, scale) = match input.ty.leaf() {
        Type::Float => grid(&ranges.floats),
        _ => (ranges.integers.clone(), 1.0),
    };
    Ok(Draw {
        input,
        ranges,
        ranks,
        scale,
        shapes,
        random,
    }
    .whole())
}

/// The ranks of a range of floats, and how many make 1. Six decimals, unless the range is too wide
/// or too narrow for them.
fn grid(floats: &RangeInclusive<f64>) -> (Range, f64) {
    let (low, high) = (*floats.start(), *floats.end());
    let largest = low.abs().max(high.abs());
    let mut scale = 1e6;
    while largest * scale > 1e15 {
        scale /= 10.0;
    }
    while (high - low) * scale < 1e3 && largest * scale <= 1e14 && scale < 1e300 {
        scale *= 10.0;
    }
    (
        (low * scale).floor() as i64..=(high * scale).ceil() as i64,
        scale,
    )
}

struct Draw<'a> {
    input: &'a Input,
    ranges: Ranges,
    ranks: Range,
    scale: f64,
    shapes: &'a [Shape],
    random: &'a mut Random,
}

impl Draw<'_> {
    fn has(&self, shape: Shape) -> bool {
        self.shapes.contains(&shape)
    }

    fn whole(&mut self) -> Value {
        let length = self.length(self.ranges.length.clone());
        match (&self.input.ty, self.input.ty.depth()) {
            (Type::String, _) => Value::String(self.string(length)),
            (Type::Tree, _) => self.tree(length),
            (_, 0) => {
                let rank = self.pool(self.ranks.clone(), 1)[0];
                self.scalar(rank)
            }
            (_, 1) => Value::Array(self.row(length)),
            _ => {
                let shared = self.length(self.ranges.row_length.clone());
                let rows = (0..length).map(|_| {
                    let own = self.length(self.ranges.row_length.clone());
                    Value::Array(self.row(if self.input.bounds.rectangular {
                        shared
                    } else {
                        own
                    }))
                });
                Value::Array(rows.collect())
            }
        }
    }

    fn length(&mut self, range: Range) -> usize {
        let length = if self.has(Shape::Shortest) {
            *range.start()
        } else if self.has(Shape::Longest) {
            *range.end()
        } else {
            self.random.within(&range)
        };
        length as usize
    }

    fn scalar(&self, rank: i64) -> Value {
        let floats = &self.ranges.floats;
        match self.input.ty.leaf() {
            Type::Bool => Value::Bool(rank == 1),
            Type::Float => {
                Value::Float((rank as f64 / self.scale).clamp(*floats.start(), *floats.end()))
            }
            _ => Value::Int(rank),
        }
    }

    fn string(&mut self, length: usize) -> String {
        let ranks = self.sequence(length);
        ranks
            .into_iter()
            .map(|rank| self.input.bounds.alphabet[rank as usize])
            .collect()
    }

    /// `distinct` and `sorted` are part of being valid, so they win over any shape.
    fn row(&mut self, length: usize) -> Vec<Value> {
        let bounds = &self.input.bounds;
        let mut row: Vec<_> = if *self.input.ty.leaf() == Type::String {
            self.strings(length)
                .into_iter()
                .map(Value::String)
                .collect()
        } else {
            let ranks = if bounds.distinct {
                self.distinct(length)
            } else {
                self.sequence(length)
            };
            ranks.into_iter().map(|rank| self.scalar(rank)).collect()
        };
        if bounds.sorted {
            row.sort_by(Value::order);
        }
        row
    }

    fn strings(&mut self, count: usize) -> Vec<String> {
        let shapes = self.shapes;
        let mut seen = BTreeSet::new();
        let mut strings = Vec::new();
        // Where too few different strings exist, the row stays short and the validator rejects it.
        for _ in 0..count * 20 {
            if strings.len() == count {
                break;
            }
            let length = self.length(self.ranges.string_length.clone());
            let string = self.string(length);
            if !self.input.bounds.distinct || seen.insert(string.clone()) {
                strings.push(string);
            } else {
                self.shapes = &[];
            }
        }
        self.shapes = shapes;
        self.arrange(&mut strings, self.input.bounds.distinct);
        strings
    }

    /// Level order, with a density that gives anything from a chain to a complete tree.
    fn tree(&mut self, nodes: usize) -> Value {
        let density = self.random.below(5);
        let (mut slots, mut open) = (Vec::new(), 1);
        for node in self.row(nodes) {
            while open > 1 && self.random.below(4) >= density {
                slots.push(Value::Null);
                open -= 1;
            }
            slots.push(node);
            open += 1;
        }
        Value::Array(slots)
    }

    /// `count` ranks from `range`, as varied as the shapes allow.
    fn pool(&mut self, range: Range, count: usize) -> Vec<i64> {
        if self.has(Shape::Min) {
            vec![*range.start(); count]
        } else if self.has(Shape::Max) {
            vec![*range.end(); count]
        } else if self.has(Shape::Equal) {
            vec![self.random.within(&range); count]
        } else if self.has(Shape::FewValues) {
            let few = [(); 3].map(|()| self.random.within(&range));
            (0..count)
                .map(|_| few[self.random.below(few.len())])
                .collect()
        } else {
            (0..count).map(|_| self.random.within(&range)).collect()
        }
    }

    /// The lowest and the highest `1 / parts` of the ranks.
    fn extremes(&self, parts: u64) -> (Range, Range) {
        let (low, high) = (*self.ranks.start(), *self.ranks.end());
        let width = (high.abs_diff(low) / parts) as i64;
        (low..=low + width, high - width..=high)
    }

    fn sequence(&mut self, length: usize) -> Vec<i64> {
        let mut ranks = if self.has(Shape::Alternating) {
            let (low, high) = self.extremes(10);
            let sides = [self.pool(low, length), self.pool(high, length)];
            let phase = self.random.below(2);
            (0..length).map(|i| sides[(i + phase) % 2][i]).collect()
        } else if self.has(Shape::Spike) {
            self.pool(self.extremes(1000).0, length)
        } else {
            self.pool(self.ranks.clone(), length)
        };
        self.spike(&mut ranks);
        self.arrange(&mut ranks, false);
        ranks
    }

    fn distinct(&mut self, length: usize) -> Vec<i64> {
        let (low, high) = (*self.ranks.start(), *self.ranks.end());
        let reach = (length.saturating_sub(1) as u64).min(high.abs_diff(low)) as i64;
        let range = if self.has(Shape::Min) || self.has(Shape::Spike) {
            low..=low + reach
        } else if self.has(Shape::Max) {
            high - reach..=high
        } else {
            low..=high
        };
        let mut ranks = self.random.distinct(length.min(reach as usize + 1), &range);
        if self.has(Shape::Alternating) {
            ranks.sort_unstable();
            let half = ranks.len().div_ceil(2);
            ranks = (0..ranks.len())
                .map(|i| ranks[i / 2 + i % 2 * half])
                .collect();
        }
        if !ranks.contains(&high) {
            self.spike(&mut ranks);
        }
        self.arrange(&mut ranks, true);
        ranks
    }

    /// Half of all spikes are at an end: that is the edge case, and a uniform place would miss it.
    fn spike(&mut self, ranks: &mut [i64]) {
        if self.has(Shape::Spike) && !ranks.is_empty() {
            let place = match self.random.below(4) {
                0 => 0,
                1 => ranks.len() - 1,
                _ => self.random.below(ranks.len()),
            };
            ranks[place] = *self.ranks.end();
        }
    }

    fn arrange<T: Ord + Clone>(&self, items: &mut [T], distinct: bool) {
        if self.has(Shape::Ascending) {
            items.sort_unstable();
        } else if self.has(Shape::Descending) {
            items.sort_unstable_by(|a, b| b.cmp(a));
        }
        if self.has(Shape::Palindrome) && !distinct {
            for i in 0..items.len() / 2 {
                items[items.len() - 1 - i] = items[i].clone();
            }
        }
    }
}
