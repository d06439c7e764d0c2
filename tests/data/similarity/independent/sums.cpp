#include <numeric>
#include <vector>
using namespace std;

bool predictTheWinner(vector<int>& nums) {
    vector<long long> window(nums.begin(), nums.end()), take = window;
    for (size_t extra = 1; extra != nums.size(); extra++) {
        window.pop_back();
        for (size_t p = 0; p != window.size(); p++) {
            window[p] += nums[p + extra];
            take[p] = window[p] - min(take[p], take[p + 1]);
        }
    }
    return take.front() * 2 >= accumulate(nums.begin(), nums.end(), 0LL);
}
