class Solution:
    def stoneGameMargin(self, piles):
        n = len(piles)
        lead = list(piles)
        for i in range(n - 2, -1, -1):
            first = best = piles[i]
            for j in range(i + 1, n):
                left = first - lead[j]
                right = piles[j] - best
                best = lead[j] = left if left > right else right
        return lead[n - 1]
