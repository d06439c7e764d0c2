from functools import lru_cache


class Solution:
    def stoneGameII(self, piles):
        @lru_cache(maxsize=None)
        def most(i, m):
            rest = sum(piles[i:])
            if i + 2 * m >= len(piles):
                return rest
            return rest - min(most(i + x, max(m, x)) for x in range(1, 2 * m + 1))

        return most(0, 1)
