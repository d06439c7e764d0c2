n = int(input())
a = list(map(int, input().split()))
f = [[0] * (n + 1) for i in range(n + 1)]
for d in range(n):
    for l in range(n - d):
        r = l + d
        if l == r:
            f[l][r] = a[l]
        else:
            f[l][r] = max(a[l] - f[l + 1][r], a[r] - f[l][r - 1])
print("true" if f[0][n - 1] >= 0 else "false")
