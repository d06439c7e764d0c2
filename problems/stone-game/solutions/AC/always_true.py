# The first player can take all the odd places or all the even ones, and one of the two is larger.
def stoneGame(piles):
    return True
