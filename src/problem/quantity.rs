//! Reads a number with a unit: `2s`, `500 ms`, `256 MiB`.

use crate::size::Size;
use std::time::Duration;

/// The amount in the smallest unit. `None` for a sign, an unknown unit or an overflow.
fn amount(text: &str, units: &[(&str, u64)]) -> Option<u64> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let (_, scale) = units
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    let amount = (number.parse::<f64>().ok()? * *scale as f64).round();
    (amount < u64::MAX as f64).then_some(amount as u64)
}

pub fn duration(text: &str) -> Option<Duration> {
    amount(
        text,
        &[("ms", 1_000), ("s", 1_000_000), ("min", 60_000_000)],
    )
    .map(Duration::from_micros)
}

/// Judges write "256 MB" and mean 256 MiB, so both spellings are binary.
pub fn size(text: &str) -> Option<Size> {
    let units = [
        ("B", 0),
        ("KiB", 10),
        ("KB", 10),
        ("MiB", 20),
        ("MB", 20),
        ("GiB", 30),
        ("GB", 30),
    ];
    amount(text, &units.map(|(name, bits)| (name, 1 << bits))).map(Size)
}
