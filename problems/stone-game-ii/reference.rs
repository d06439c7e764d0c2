impl Solution {
    pub fn stone_game_ii(piles: Vec<i32>) -> i32 {
        let n = piles.len();
        // most[i][m] is the mover's share of piles[i..].
        let mut most = vec![vec![0; n + 1]; n + 1];
        let mut rest = 0;
        for i in (0..n).rev() {
            rest += piles[i];
            for m in 1..=n {
                for x in 1..=(2 * m).min(n - i) {
                    most[i][m] = most[i][m].max(rest - most[i + x][m.max(x)]);
                }
            }
        }
        most[0][1]
    }
}
