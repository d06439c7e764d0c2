// Plays out every game.
static int sum(const int *stones, int n) { return n ? stones[0] + sum(stones + 1, n - 1) : 0; }

int stoneGameVII(int *stones, int stonesSize) {
    int rest = stonesSize - 1;
    if (rest == 0) return 0;
    int left = sum(stones + 1, rest) - stoneGameVII(stones + 1, rest);
    int right = sum(stones, rest) - stoneGameVII(stones, rest);
    return left > right ? left : right;
}
