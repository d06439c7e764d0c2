def predictTheWinner(nums):
    if len(nums) % 2 == 0:
        return True
    layer = list(nums)
    width = 1
    while len(layer) > 1:
        layer = [
            max(first - without_first, last - without_last)
            for first, last, without_last, without_first in zip(nums, nums[width:], layer, layer[1:])
        ]
        width += 1
    return layer[0] >= 0
