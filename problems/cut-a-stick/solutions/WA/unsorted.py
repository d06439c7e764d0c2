# Takes the cuts to be in order from left to right.
class Solution:
    def minCost(self, n, cuts):
        marks = [0] + cuts + [n]
        m = len(marks)
        least = [[0] * m for _ in range(m)]
        for i in range(m - 3, -1, -1):
            for j in range(i + 2, m):
                least[i][j] = min(least[i][k] + least[k][j] + marks[j] - marks[i] for k in range(i + 1, j))
        return least[0][-1]
