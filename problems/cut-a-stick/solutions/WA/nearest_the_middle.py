# The cut nearest the middle is not always the best first cut.
def minCost(n, cuts):
    def cost(left, right):
        inside = [cut for cut in cuts if left < cut < right]
        if not inside:
            return 0
        cut = min(inside, key=lambda cut: abs(2 * cut - left - right))
        return right - left + cost(left, cut) + cost(cut, right)

    return cost(0, n)
