from functools import lru_cache


class Solution:
    def canIWin(self, maxChoosableInteger, desiredTotal):
        numbers = range(maxChoosableInteger, 0, -1)
        if sum(numbers) < desiredTotal:
            return False

        @lru_cache(maxsize=None)
        def wins(used, need):
            for x in numbers:
                if not used >> x & 1 and (x >= need or not wins(used | 1 << x, need - x)):
                    return True
            return False

        return wins(0, desiredTotal)
