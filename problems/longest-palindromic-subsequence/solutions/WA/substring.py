# Finds the longest palindrome of neighbouring letters.
def longestPalindromeSubseq(s):
    best = 1
    for centre in range(2 * len(s) - 1):
        i, j = centre // 2, (centre + 1) // 2
        while i >= 0 and j < len(s) and s[i] == s[j]:
            i, j = i - 1, j + 1
        best = max(best, j - i - 1)
    return best
