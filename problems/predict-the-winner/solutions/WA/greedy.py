# Taking the larger end can uncover a still larger number.
def predictTheWinner(nums):
    lead, sign = 0, 1
    while nums:
        lead += sign * nums.pop(0 if nums[0] >= nums[-1] else -1)
        sign = -sign
    return lead >= 0
