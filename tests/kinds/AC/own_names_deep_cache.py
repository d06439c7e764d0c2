sys = os = None


class Solution:
    def predictTheWinner(self, input: List[int]) -> bool:
        @cache
        def depth(n):
            return n and 1 + depth(n - 1)

        assert depth(10_000) == pow(10, 4, 99_999) < inf
        row = input[:]
        for gap in range(1, len(input)):
            row = [max(x - r, y - l) for x, y, l, r in zip(input, input[gap:], row, row[1:])]
        return row[0] >= 0


print(Solution().predictTheWinner([1]))
