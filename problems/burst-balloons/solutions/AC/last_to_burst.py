class Solution:
    def maxCoins(self, nums):
        row = [1] + nums + [1]
        n = len(row)
        most = [[0] * n for _ in range(n)]
        for i in range(n - 3, -1, -1):
            for j in range(i + 2, n):
                most[i][j] = max(most[i][k] + most[k][j] + row[i] * row[k] * row[j] for k in range(i + 1, j))
        return most[0][-1]
