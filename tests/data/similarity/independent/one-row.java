class Solution {
    public boolean predictTheWinner(int[] nums) {
        if ((nums.length & 1) == 0) return true;
        int[] edge = nums.clone();
        for (int hi = 1; hi < edge.length; ++hi)
            for (int lo = hi - 1; lo >= 0; --lo)
                edge[lo] = Math.max(nums[hi] - edge[lo], nums[lo] - edge[lo + 1]);
        return edge[0] >= 0;
    }
}
