// Tries both moves against every run of coin flips.
double expectedStones(int *piles, int pilesSize) {
    if (pilesSize <= 0) return 0;
    int rest = pilesSize - 2;
    if (rest < 0) return piles[0];
    double left = piles[0] + (expectedStones(piles + 2, rest) + expectedStones(piles + 1, rest)) / 2;
    double right = piles[rest + 1] + (expectedStones(piles + 1, rest) + expectedStones(piles, rest)) / 2;
    return left > right ? left : right;
}
