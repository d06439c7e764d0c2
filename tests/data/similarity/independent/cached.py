import sys
from functools import lru_cache

sys.setrecursionlimit(100000)

def predictTheWinner(nums):
    @lru_cache(maxsize=None)
    def lead(lo, hi):
        if lo > hi:
            return 0
        left = nums[lo] - lead(lo + 1, hi)
        right = nums[hi] - lead(lo, hi - 1)
        return left if left > right else right

    return lead(0, len(nums) - 1) >= 0
