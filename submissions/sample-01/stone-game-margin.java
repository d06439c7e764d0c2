// The whole table does not fit in 64 MiB for the largest rows.
class Solution {
    public long stoneGameMargin(int[] piles) {
        int n = piles.length;
        long[][] ahead = new long[n][n];
        for (int i = n - 1; i >= 0; i--) {
            ahead[i][i] = piles[i];
            for (int j = i + 1; j < n; j++)
                ahead[i][j] = Math.max(piles[i] - ahead[i + 1][j], piles[j] - ahead[i][j - 1]);
        }
        return ahead[0][n - 1];
    }
}
