impl Solution {
    pub fn min_cost(n: i32, cuts: Vec<i32>) -> i32 {
        let mut marks = cuts;
        marks.extend([0, n]);
        marks.sort();
        let m = marks.len();
        // least[i][j] is for the piece from mark i to mark j, and k is its first cut.
        let mut least = vec![vec![0; m]; m];
        for i in (0..m).rev() {
            for j in i + 2..m {
                let options = (i + 1..j).map(|k| least[i][k] + least[k][j] + marks[j] - marks[i]);
                least[i][j] = options.min().unwrap();
            }
        }
        least[0][m - 1]
    }
}
