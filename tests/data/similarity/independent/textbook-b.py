from typing import List

def predictTheWinner(nums: List[int]) -> bool:
    size = len(nums)
    table = [[0 for _ in nums] for _ in nums]
    for i in range(size - 1, -1, -1):
        table[i][i] = nums[i]
        for j in range(i + 1, size):
            table[i][j] = max(nums[i] - table[i + 1][j], nums[j] - table[i][j - 1])
    return table[0][-1] >= 0
