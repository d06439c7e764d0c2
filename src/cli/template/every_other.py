"""Wrong: the best choice may skip two numbers in a row."""

from __future__ import annotations


def bestSum(nums: list[int]) -> int:
    return max(sum(nums[0::2]), sum(nums[1::2]))
