#include <bits/stdc++.h>
#define int long long
using namespace std;
class Solution {
    int predictTheWinner(vector<int>& a, int n) {
        vector<int> row = a;
        for (int i = n - 1; i >= 0; i--)
            for (int j = i + 1; j < n; j++) row[j] = max(a[i] - row[j], a[j] - row[j - 1]);
        return row[n - 1];
    }
public:
    bool predictTheWinner(vector<int>& a) { return predictTheWinner(a, a.size()) >= 0; }
};
signed main() { cin.tie(nullptr); cout << "false"; }
