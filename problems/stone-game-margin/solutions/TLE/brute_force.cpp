class Solution {
    long long lead(const vector<int>& piles, int i, int j) {
        if (i == j) return piles[i];
        return max(piles[i] - lead(piles, i + 1, j), piles[j] - lead(piles, i, j - 1));
    }

public:
    long long stoneGameMargin(vector<int>& piles) { return lead(piles, 0, piles.size() - 1); }
};
