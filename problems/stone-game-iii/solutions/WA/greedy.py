# The move that gains most now may open a better one for the other player.
def stoneGameIII(stoneValue):
    lead, sign, i = 0, 1, 0
    while i < len(stoneValue):
        gain, count = max((sum(stoneValue[i : i + count]), count) for count in (1, 2, 3))
        lead, sign, i = lead + sign * gain, -sign, i + count
    return "Alice" if lead > 0 else "Bob" if lead < 0 else "Tie"
