struct Solution {
    bool predictTheWinner(vector<int>& nums) {
        long long buffer[2][1002] = {};
        int total = nums.size(), flip = 0;
        for (int remaining = 1; remaining <= total; remaining++, flip = 1 - flip) {
            auto *from = buffer[flip], *into = buffer[1 - flip];
            for (int offset = total - remaining; offset > -1; offset--) {
                into[offset] = nums.at(offset) - from[offset + 1];
                into[offset] = max(into[offset], nums.at(offset + remaining - 1) - from[offset]);
            }
        }
        return !(buffer[flip][0] < 0);
    }
};
