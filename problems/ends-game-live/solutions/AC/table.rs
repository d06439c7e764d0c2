fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap).skip(1);
    let piles: Vec<i32> = lines.next().unwrap().split_whitespace().map(|pile| pile.parse().unwrap()).collect();
    let lead = leads(&piles);
    let (mut i, mut j) = (0, piles.len());
    for turn in 0..piles.len() {
        let left = if turn % 2 == 0 {
            let left = piles[i] - lead[i + 1][j] == lead[i][j];
            // Rust flushes at the end of each line.
            println!("{}", if left { 'L' } else { 'R' });
            left
        } else {
            lines.next().unwrap() == "L"
        };
        if left {
            i += 1;
        } else {
            j -= 1;
        }
    }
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
