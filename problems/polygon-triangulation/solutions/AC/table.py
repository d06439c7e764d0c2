class Solution:
    def minScoreTriangulation(self, values):
        n = len(values)
        least = [[0] * n for _ in range(n)]
        for i in range(n - 3, -1, -1):
            for j in range(i + 2, n):
                least[i][j] = min(least[i][k] + least[k][j] + values[i] * values[k] * values[j] for k in range(i + 1, j))
        return least[0][-1]
