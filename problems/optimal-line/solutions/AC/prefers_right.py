class Solution:
    def optimalLine(self, piles):
        n = len(piles)
        lead = [[0] * (n + 1) for _ in range(n + 1)]
        for i in range(n - 1, -1, -1):
            for j in range(i + 1, n + 1):
                lead[i][j] = max(piles[i] - lead[i + 1][j], piles[j - 1] - lead[i][j - 1])
        i, j, line = 0, n, ""
        while i < j:
            if piles[j - 1] - lead[i][j - 1] == lead[i][j]:
                line, j = line + "R", j - 1
            else:
                line, i = line + "L", i + 1
        return line
