"""Gives the right answers."""

from __future__ import annotations


def bestSum(nums: list[int]) -> int:
    before, best = 0, 0
    for number in nums:
        before, best = best, max(best, before + number)
    return best
