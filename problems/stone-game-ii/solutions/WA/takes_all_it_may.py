# Taking the most piles raises the other player's limit too.
def stoneGameII(piles):
    total, count, first = 0, 2, True
    while piles:
        total += sum(piles[:count]) if first else 0
        piles, count, first = piles[count:], 2 * count, not first
    return total
