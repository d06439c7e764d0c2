# A small balloon at an end is worth keeping as a neighbour.
def maxCoins(nums):
    row, coins = [1] + nums + [1], 0
    while len(row) > 2:
        k = min(range(1, len(row) - 1), key=row.__getitem__)
        coins += row[k - 1] * row[k] * row[k + 1]
        del row[k]
    return coins
