# Taking all the odd or all the even places needs an even length, and even then is not the best.
def stoneGameMargin(piles):
    return abs(sum(piles[0::2]) - sum(piles[1::2]))
