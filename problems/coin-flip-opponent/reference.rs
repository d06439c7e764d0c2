impl Solution {
    pub fn expected_stones(piles: Vec<i32>) -> f64 {
        let n = piles.len();
        // mine[i][j] is what the first player expects from piles[i..j].
        let mut mine = vec![vec![0.0; n + 1]; n + 1];
        for i in (0..n).rev() {
            for j in i + 1..=n {
                let (left, right) = (mine[i + 1][j], mine[i][j - 1]);
                mine[i][j] = if (n - (j - i)) % 2 == 0 {
                    f64::max(piles[i] as f64 + left, piles[j - 1] as f64 + right)
                } else {
                    (left + right) / 2.0
                };
            }
        }
        mine[0][n]
    }
}
