class Solution {
    int search(int[] v, int a, int b, boolean first) {
        if (a > b) { return 0; }
        if (table[a][b] != null) { return table[a][b]; }
        int best;
        if (!first) {
            best = Math.min(search(v, a + 1, b, true) - v[a], search(v, a, b - 1, true) - v[b]);
        } else {
            best = Math.max(v[a] + search(v, a + 1, b, false), v[b] + search(v, a, b - 1, false));
        }
        table[a][b] = best;
        return best;
    }

    Integer[][] table;

    public boolean predictTheWinner(int[] nums) {
        table = new Integer[nums.length][nums.length];
        return search(nums, 0, nums.length - 1, true) >= 0;
    }
}
