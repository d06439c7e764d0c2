class Solution {
    public boolean PredictTheWinner(int[] nums) {
        int n = nums.length;
        long[][] ahead = new long[n][n];
        for (int i = n - 1; i >= 0; i--) {
            ahead[i][i] = nums[i];
            for (int j = i + 1; j < n; j++)
                ahead[i][j] = Math.max(nums[i] - ahead[i + 1][j], nums[j] - ahead[i][j - 1]);
        }
        System.out.println("ahead by " + ahead[0][n - 1]);
        return ahead[0][n - 1] >= 0;
    }
}
