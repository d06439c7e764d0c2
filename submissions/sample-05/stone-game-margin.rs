impl Solution {
    pub fn stone_game_margin(piles: Vec<i32>) -> i64 {
        let piles: Vec<i64> = piles.into_iter().map(i64::from).collect();
        let mut ahead = piles.clone();
        for i in (0..piles.len()).rev() {
            for j in i + 1..piles.len() {
                ahead[j] = (piles[i] - ahead[j]).max(piles[j] - ahead[j - 1]);
            }
        }
        ahead[piles.len() - 1]
    }
}
