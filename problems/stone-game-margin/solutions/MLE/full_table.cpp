class Solution {
public:
    long long stoneGameMargin(vector<int>& piles) {
        int n = piles.size();
        vector<vector<long long>> lead(n, vector<long long>(n));
        for (int i = n - 1; i >= 0; i--) {
            lead[i][i] = piles[i];
            for (int j = i + 1; j < n; j++)
                lead[i][j] = max(piles[i] - lead[i + 1][j], piles[j] - lead[i][j - 1]);
        }
        return lead[0][n - 1];
    }
};
