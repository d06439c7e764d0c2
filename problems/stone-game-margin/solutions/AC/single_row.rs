impl Solution {
    pub fn stone_game_margin(piles: Vec<i32>) -> i64 {
        let n = piles.len();
        let mut lead = vec![0i64; n];
        for i in (0..n).rev() {
            lead[i] = piles[i] as i64;
            for j in i + 1..n {
                lead[j] = (piles[i] as i64 - lead[j]).max(piles[j] as i64 - lead[j - 1]);
            }
        }
        lead[n - 1]
    }
}
