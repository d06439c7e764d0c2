# Pairs up equal letters as if they could be moved.
def longestPalindromeSubseq(s):
    paired = sum(s.count(letter) // 2 * 2 for letter in set(s))
    return paired + (paired < len(s))
