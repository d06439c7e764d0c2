impl Solution {
    pub fn longest_palindrome_subseq(s: String) -> i32 {
        let (s, n) = (s.as_bytes(), s.len());
        // longest[i][j] is the answer for s[i..j].
        let mut longest = vec![vec![0; n + 1]; n + 1];
        for i in (0..n).rev() {
            longest[i][i + 1] = 1;
            for j in i + 2..=n {
                longest[i][j] = if s[i] == s[j - 1] {
                    longest[i + 1][j - 1] + 2
                } else {
                    longest[i + 1][j].max(longest[i][j - 1])
                };
            }
        }
        longest[0][n]
    }
}
