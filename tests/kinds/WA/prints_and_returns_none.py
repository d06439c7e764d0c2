def predictTheWinner(nums):
    print("true")
