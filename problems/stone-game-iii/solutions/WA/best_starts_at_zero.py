# A best lead that starts at 0 lets a player refuse to lose.
def stoneGameIII(stoneValue):
    n = len(stoneValue)
    lead = [0] * (n + 1)
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, min(i + 3, n) + 1):
            lead[i] = max(lead[i], sum(stoneValue[i:j]) - lead[j])
    return "Alice" if lead[0] > 0 else "Bob" if lead[0] < 0 else "Tie"
