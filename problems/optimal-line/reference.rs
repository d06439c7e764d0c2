impl Solution {
    pub fn optimal_line(piles: Vec<i32>) -> String {
        let lead = leads(&piles);
        let (mut i, mut j) = (0, piles.len());
        let mut line = String::new();
        while i < j {
            if piles[i] - lead[i + 1][j] == lead[i][j] {
                line.push('L');
                i += 1;
            } else {
                line.push('R');
                j -= 1;
            }
        }
        line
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
