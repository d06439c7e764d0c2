class Solution:
    def longestPalindromeSubseq(self, s):
        n = len(s)
        below = [0] * n
        for i in range(n - 1, -1, -1):
            row = [0] * n
            row[i] = best = 1
            for j in range(i + 1, n):
                if s[i] == s[j]:
                    best = below[j - 1] + 2
                elif below[j] > best:
                    best = below[j]
                row[j] = best
            below = row
        return below[-1]
