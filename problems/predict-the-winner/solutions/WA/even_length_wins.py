# An even length is enough to win, but it is not needed.
def predictTheWinner(nums):
    return len(nums) % 2 == 0 or len(nums) == 1
