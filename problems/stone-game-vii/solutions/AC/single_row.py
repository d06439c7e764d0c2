class Solution:
    def stoneGameVII(self, stones):
        n = len(stones)
        lead = [0] * n
        for i in range(n - 2, -1, -1):
            first = total = stones[i]
            for j in range(i + 1, n):
                right = total - lead[j - 1]
                total += stones[j]
                left = total - first - lead[j]
                lead[j] = left if left > right else right
        return lead[-1]
