impl Solution {
    pub fn min_score_triangulation(values: Vec<i32>) -> i32 {
        let n = values.len();
        // least[i][j] is for corners i to j, and k completes the triangle on the side from i to j.
        let mut least = vec![vec![0; n]; n];
        for i in (0..n).rev() {
            for j in i + 2..n {
                let options = (i + 1..j).map(|k| least[i][k] + least[k][j] + values[i] * values[k] * values[j]);
                least[i][j] = options.min().unwrap();
            }
        }
        least[0][n - 1]
    }
}
