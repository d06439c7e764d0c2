class Solution {
    private long lead(int[] piles, int i, int j) {
        if (i == j) return piles[i];
        return Math.max(piles[i] - lead(piles, i + 1, j), piles[j] - lead(piles, i, j - 1));
    }

    public long stoneGameMargin(int[] piles) {
        return lead(piles, 0, piles.length - 1);
    }
}
