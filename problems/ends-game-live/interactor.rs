//! Plays second, perfectly, and accepts a submission that collects all that it could.

use std::io::{Read, Write};
use std::{env, fs, io, path::Path, process};

/// A submission that has gone is noticed at its next move, so a failed write is no error.
fn say(line: &str) {
    let mut out = io::stdout();
    let _ = writeln!(out, "{line}").and_then(|()| out.flush());
}

/// Whether the submission takes the left end.
fn hear() -> Result<bool, String> {
    let bytes = io::stdin().lock().bytes().map_while(Result::ok);
    let word = bytes.skip_while(u8::is_ascii_whitespace).take_while(|byte| !byte.is_ascii_whitespace());
    match word.take(2).collect::<Vec<_>>()[..] {
        [b'L'] => Ok(true),
        [b'R'] => Ok(false),
        [] => Err("the output ended before the game did".into()),
        _ => Err("a move must be L or R".into()),
    }
}

fn play(piles: &[i32]) -> Result<(), String> {
    let lead = leads(piles);
    let (mut i, mut j) = (0, piles.len());
    let best = (piles.iter().sum::<i32>() + lead[i][j]) / 2;
    let mut total = 0;
    say(&piles.len().to_string());
    say(&piles.iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
    for turn in 0..piles.len() {
        let left = if turn % 2 == 0 {
            let left = hear()?;
            total += piles[if left { i } else { j - 1 }];
            left
        } else {
            let left = piles[i] - lead[i + 1][j] == lead[i][j];
            say(if left { "L" } else { "R" });
            left
        };
        if left {
            i += 1;
        } else {
            j -= 1;
        }
    }
    if total < best {
        return Err(format!("your total is {total}, and perfect play gets {best}"));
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
    if let Err(message) = play(&piles) {
        fs::write(Path::new(&args[3]).join("judgemessage.txt"), message)?;
        process::exit(43);
    }
    process::exit(42)
}
