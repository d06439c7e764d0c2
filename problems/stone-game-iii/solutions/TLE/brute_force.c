// Plays out every game.
static int lead(const int *stones, int n) {
    int best = 0, taken = 0;
    for (int count = 1; count <= 3 && count <= n; count++) {
        taken += stones[count - 1];
        int result = taken - lead(stones + count, n - count);
        if (count == 1 || result > best) best = result;
    }
    return best;
}

char *stoneGameIII(int *stoneValue, int stoneValueSize) {
    int result = lead(stoneValue, stoneValueSize);
    return result > 0 ? "Alice" : result < 0 ? "Bob" : "Tie";
}
