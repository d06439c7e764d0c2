# The cheapest move now can make later ones dearer.
def mergeStones(stones, k):
    cost = 0
    while len(stones) >= k:
        pile, i = min((sum(stones[i : i + k]), i) for i in range(len(stones) - k + 1))
        stones[i : i + k] = [pile]
        cost += pile
    return cost if len(stones) == 1 else -1
