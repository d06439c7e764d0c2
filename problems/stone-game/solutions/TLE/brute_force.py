# Plays out every game: right, but each extra number doubles the time.
def stoneGame(piles):
    def lead(i, j):
        if i == j:
            return piles[i]
        return max(piles[i] - lead(i + 1, j), piles[j] - lead(i, j - 1))

    return lead(0, len(piles) - 1) > 0
