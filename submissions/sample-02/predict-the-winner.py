class Solution:
    def predictTheWinner(self, nums: List[int]) -> bool:
        ahead = nums[:]
        for i in reversed(range(len(nums))):
            for j in range(i + 1, len(nums)):
                ahead[j] = max(nums[i] - ahead[j], nums[j] - ahead[j - 1])
        return ahead[-1] >= 0
