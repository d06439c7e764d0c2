#include <algorithm>
#include <vector>

bool predictTheWinner(std::vector<int>& nums) {
    const int count = nums.size();
    std::vector<std::vector<long>> gain(count, std::vector<long>(count, 0));
    for (int i = 0; i < count; i++) {
        gain[i][i] = nums[i];
    }
    for (int gap = 1; gap < count; gap++) {
        for (int i = 0; i < count - gap; i++) {
            int j = i + gap;
            gain[i][j] = std::max(nums[i] - gain[i + 1][j], nums[j] - gain[i][j - 1]);
        }
    }
    return gain[0][count - 1] >= 0;
}
