// Plays out every game, counting the first player's stones.
static int play(const int *piles, int n, int m, int first) {
    int best = 0, taken = 0;
    for (int x = 1; x <= 2 * m && x <= n; x++) {
        if (first) taken += piles[x - 1];
        int result = taken + play(piles + x, n - x, x > m ? x : m, !first);
        if (x == 1 || (first ? result > best : result < best)) best = result;
    }
    return best;
}

int stoneGameII(int *piles, int pilesSize) { return play(piles, pilesSize, 1, 1); }
