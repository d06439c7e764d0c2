// Plays out every game before each move.
static int total(const int *piles, int n, int stones) {
    if (n == 0) return 0;
    int left = total(piles + 1, n - 1, stones - piles[0]);
    int right = total(piles, n - 1, stones - piles[n - 1]);
    return stones - (left < right ? left : right);
}

char *optimalLine(int *piles, int pilesSize) {
    char *line = calloc(pilesSize + 1, 1);
    int stones = 0;
    for (int i = 0; i < pilesSize; i++) stones += piles[i];
    for (int n = pilesSize; n > 0; n--) {
        int left = total(piles + 1, n - 1, stones - piles[0]) <= total(piles, n - 1, stones - piles[n - 1]);
        line[pilesSize - n] = left ? 'L' : 'R';
        stones -= left ? *piles++ : piles[n - 1];
    }
    return line;
}
