impl Solution {
    pub fn max_coins(nums: Vec<i32>) -> i32 {
        let row = [vec![1], nums, vec![1]].concat();
        let n = row.len();
        // most[i][j] is for the balloons between i and j, and k is the last of them to burst.
        let mut most = vec![vec![0; n]; n];
        for i in (0..n).rev() {
            for j in i + 2..n {
                let options = (i + 1..j).map(|k| most[i][k] + most[k][j] + row[i] * row[k] * row[j]);
                most[i][j] = options.max().unwrap();
            }
        }
        most[0][n - 1]
    }
}
