class Solution {
    private Integer[][] seen;

    public boolean predictTheWinner(int[] nums) {
        seen = new Integer[nums.length][nums.length];
        return play(nums, 0, nums.length - 1, true) >= 0;
    }

    private int play(int[] row, int left, int right, boolean myTurn) {
        if (left > right) return 0;
        if (seen[left][right] != null) return seen[left][right];
        int result;
        if (myTurn) {
            result = Math.max(row[left] + play(row, left + 1, right, false), row[right] + play(row, left, right - 1, false));
        } else {
            result = Math.min(play(row, left + 1, right, true) - row[left], play(row, left, right - 1, true) - row[right]);
        }
        seen[left][right] = result;
        return result;
    }
}
