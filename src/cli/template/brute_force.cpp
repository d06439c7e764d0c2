// Tries every choice: plainly right, and too slow for the large cases.
#include <algorithm>
#include <vector>

long long bestFrom(const std::vector<int>& nums, std::size_t start) {
    if (start >= nums.size()) return 0;
    return std::max(bestFrom(nums, start + 1), nums[start] + bestFrom(nums, start + 2));
}

long long bestSum(std::vector<int>& nums) {
    return bestFrom(nums, 0);
}
