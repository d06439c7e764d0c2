impl Solution {
    pub fn stone_game_vii(stones: Vec<i32>) -> i32 {
        let n = stones.len();
        // lead[j] is the mover's lead on stones[i..=j].
        let mut lead = vec![0; n];
        for i in (0..n).rev() {
            let mut sum = stones[i];
            for j in i + 1..n {
                sum += stones[j];
                lead[j] = (sum - stones[i] - lead[j]).max(sum - stones[j] - lead[j - 1]);
            }
        }
        lead[n - 1]
    }
}
