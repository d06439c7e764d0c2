impl Solution {
    pub fn merge_stones(stones: Vec<i32>, k: i32) -> i32 {
        let (n, step) = (stones.len(), k as usize - 1);
        if (n - 1) % step != 0 {
            return -1;
        }
        // least[i][j] merges stones[i..=j] into as few piles as it can; the first of them ends at `end`.
        let mut least = vec![vec![0; n]; n];
        for i in (0..n).rev() {
            for j in i + 1..n {
                let options = (i..j).step_by(step).map(|end| least[i][end] + least[end + 1][j]);
                least[i][j] = options.min().unwrap();
                if (j - i) % step == 0 {
                    least[i][j] += stones[i..=j].iter().sum::<i32>();
                }
            }
        }
        least[0][n - 1]
    }
}
