//! Accepts a line of play in which no move gives away any of its player's lead.

use std::io::Read;
use std::{env, fs, io, path::Path, process};

fn check(piles: &[i32], output: &str) -> Result<(), String> {
    let line = output.trim_matches(|c: char| c.is_ascii_whitespace());
    if line.len() != piles.len() || line.chars().any(|c| c != 'L' && c != 'R') {
        return Err(format!("expected one word of length {}, made of L and R", piles.len()));
    }
    let lead = leads(piles);
    let (mut i, mut j) = (0, piles.len());
    for (number, letter) in (1..).zip(line.chars()) {
        let best = lead[i][j];
        let pile = if letter == 'L' {
            i += 1;
            piles[i - 1]
        } else {
            j -= 1;
            piles[j]
        };
        if pile - lead[i][j] < best {
            return Err(format!("move {number} is {letter}, but the other end is better"));
        }
    }
    Ok(())
}

/// `lead[i][j]` is the mover's stones less the other's, with `piles[i..j]` left.
fn leads(piles: &[i32]) -> Vec<Vec<i32>> {
    let n = piles.len();
    let mut lead = vec![vec![0; n + 1]; n + 1];
    for i in (0..n).rev() {
        for j in i + 1..=n {
            lead[i][j] = (piles[i] - lead[i + 1][j]).max(piles[j - 1] - lead[i][j - 1]);
        }
    }
    lead
}

fn main() -> io::Result<()> {
    let args: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&args[1])?;
    let piles: Vec<i32> = input.split_whitespace().skip(1).map(|pile| pile.parse().unwrap()).collect();
    let mut output = Vec::new();
    io::stdin().read_to_end(&mut output)?;
    if let Err(message) = check(&piles, &String::from_utf8_lossy(&output)) {
        fs::write(Path::new(&args[3]).join("judgemessage.txt"), message)?;
        process::exit(43);
    }
    process::exit(42)
}
