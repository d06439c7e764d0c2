class Solution {
    public long stoneGameMargin(int[] piles) {
        int n = piles.length;
        long[] lead = new long[n];
        for (int i = n - 1; i >= 0; i--) {
            lead[i] = piles[i];
            for (int j = i + 1; j < n; j++) {
                lead[j] = Math.max(piles[i] - lead[j], piles[j] - lead[j - 1]);
            }
        }
        return lead[n - 1];
    }
}
