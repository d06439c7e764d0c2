// Plays out every game: 1 if the mover wins, -1 if the other does, and 0 if nobody does.
static int taken[19];

static int outcome(int top, int left, int need) {
    if (left == 0) return 0;
    int best = -1;
    for (int x = 1; x <= top && best < 1; x++) {
        if (taken[x]) continue;
        taken[x] = 1;
        int result = x >= need ? 1 : -outcome(top, left - 1, need - x);
        taken[x] = 0;
        if (result > best) best = result;
    }
    return best;
}

bool canIWin(int maxChoosableInteger, int desiredTotal) {
    return outcome(maxChoosableInteger, maxChoosableInteger, desiredTotal) == 1;
}
