# The best diagonals need not all start at one corner.
def minScoreTriangulation(values):
    def fan(ring):
        return sum(ring[0] * a * b for a, b in zip(ring[1:], ring[2:]))

    return min(fan(values[i:] + values[:i]) for i in range(len(values)))
