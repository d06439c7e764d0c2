#include <bits/stdc++.h>
using namespace std;
long long f[1005][1005], a[1005];
int main() {
    int n;
    cin >> n;
    for (int i = 1; i <= n; ++i) cin >> a[i];
    for (int k = 0; k < n; ++k)
        for (int l = 1, r = 1 + k; r <= n; ++l, ++r)
            f[l][r] = max(a[l] - f[l + 1][r], a[r] - f[l][r - 1]);
    puts(f[1][n] >= 0 ? "true" : "false");
}
