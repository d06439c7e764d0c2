// Wrong: the best choice may skip two numbers in a row.
#include <algorithm>
#include <vector>

long long bestSum(std::vector<int>& nums) {
    long long sums[2] = {0, 0};
    for (std::size_t place = 0; place < nums.size(); place++) sums[place % 2] += nums[place];
    return std::max(sums[0], sums[1]);
}
