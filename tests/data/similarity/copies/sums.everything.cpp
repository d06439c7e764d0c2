class Solution {
public:
    bool predictTheWinner(vector<int>& nums) {
        long long pot = accumulate(nums.begin(), nums.end(), 0LL);
        vector<long long> seg(nums.begin(), nums.end());
        vector<long long> got = seg;
        int steps = 0;
        size_t d = 1;
        while (d < nums.size()) {
            seg.pop_back();
            for (size_t i = 0; i < seg.size(); ++i) {
                seg[i] = seg[i] + nums[d + i];
                ++steps;
                got[i] = seg[i] - min(got[i + 1], got[i]);
            }
            d += 1;
        }
        return pot <= 2 * got[0];
    }
};
