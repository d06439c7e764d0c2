// Tries every game, which is too slow for long rows.
class Solution {
    long long ahead(vector<int>& nums, int i, int j) {
        if (i == j) return nums[i];
        return max(nums[i] - ahead(nums, i + 1, j), nums[j] - ahead(nums, i, j - 1));
    }

public:
    bool predictTheWinner(vector<int>& nums) { return ahead(nums, 0, nums.size() - 1) >= 0; }
};
