from functools import lru_cache


class Solution:
    def mergeStones(self, stones, k):
        @lru_cache(maxsize=None)
        def least(i, j, piles):
            if (j - i - piles) % (k - 1) or j - i < piles:
                return float("inf")
            if j - i == piles:
                return 0
            if piles == 1:
                return least(i, j, k) + sum(stones[i:j])
            return min(least(i, end, 1) + least(end, j, piles - 1) for end in range(i + 1, j))

        cost = least(0, len(stones), 1)
        return -1 if cost == float("inf") else cost
