# Taking the larger end can uncover a still larger number.
def stoneGame(piles):
    lead, sign = 0, 1
    while piles:
        lead += sign * piles.pop(0 if piles[0] >= piles[-1] else -1)
        sign = -sign
    return lead > 0
