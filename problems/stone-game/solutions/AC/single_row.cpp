class Solution {
public:
    bool stoneGame(vector<int>& piles) {
        int n = piles.size();
        vector<long long> lead(piles.begin(), piles.end());
        for (int i = n - 2; i >= 0; i--)
            for (int j = i + 1; j < n; j++)
                lead[j] = max(piles[i] - lead[j], piles[j] - lead[j - 1]);
        return lead[n - 1] > 0;
    }
};
