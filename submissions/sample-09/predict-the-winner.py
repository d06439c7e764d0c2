def predictTheWinner(nums)
    return sum(nums) > 0
