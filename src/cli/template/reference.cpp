// Gives the right answers.
#include <algorithm>
#include <vector>

long long bestSum(std::vector<int>& nums) {
    long long before = 0, best = 0;
    for (int number : nums) {
        long long taken = before + number;
        before = best;
        best = std::max(best, taken);
    }
    return best;
}
