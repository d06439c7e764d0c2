public class Solution {
    public boolean predictTheWinner(int[] nums) {
        long[][] diff = new long[nums.length][nums.length];
        for (int s = nums.length - 1; s >= 0; s--) {
            diff[s][s] = nums[s];
            for (int e = s + 1; e < nums.length; e++) {
                long a = nums[s] - diff[s + 1][e];
                long b = nums[e] - diff[s][e - 1];
                diff[s][e] = Math.max(a, b);
            }
        }
        return diff[0][nums.length - 1] >= 0;
    }
}
