#include <stdio.h>

static long long piles[5000], lead[5000];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%lld", &piles[i]) != 1) return 1;
    for (int i = n - 1; i >= 0; i--) {
        lead[i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            long long left = piles[i] - lead[j], right = piles[j] - lead[j - 1];
            lead[j] = left > right ? left : right;
        }
    }
    printf("%lld\n", lead[n - 1]);
    return 0;
}
