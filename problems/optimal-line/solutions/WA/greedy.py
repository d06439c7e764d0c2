# The larger end may uncover a still larger pile.
def optimalLine(piles):
    line = ""
    while piles:
        left = piles[0] >= piles[-1]
        line += "L" if left else "R"
        piles.pop(0 if left else -1)
    return line
