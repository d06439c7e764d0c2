# Whole-number division drops the halves.
class Solution:
    def expectedStones(self, piles):
        n = len(piles)
        # mine[i] is what I expect from the `size` piles that start at i.
        mine = [0.0] * (n + 1)
        for size in range(1, n + 1):
            starts = range(n - size + 1)
            if (n - size) % 2 == 0:
                mine = [max(piles[i] + mine[i + 1], piles[i + size - 1] + mine[i]) for i in starts]
            else:
                mine = [(mine[i] + mine[i + 1]) // 2 for i in starts]
        return mine[0]
