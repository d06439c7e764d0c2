"""Tries every choice: plainly right, and too slow for the large cases."""

from __future__ import annotations


def bestSum(nums: list[int]) -> int:
    def best_from(start: int) -> int:
        if start >= len(nums):
            return 0
        return max(best_from(start + 1), nums[start] + best_from(start + 2))

    return best_from(0)
