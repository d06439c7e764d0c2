// Makes the moves in every order.
int mergeStones(int *stones, int stonesSize, int k) {
    if (stonesSize == 1) return 0;
    int best = -1;
    for (int start = 0; start + k <= stonesSize; start++) {
        int rest[30] = {0};
        for (int i = 0; i < stonesSize; i++) rest[i < start ? i : i < start + k ? start : i - k + 1] += stones[i];
        int later = mergeStones(rest, stonesSize - k + 1, k);
        if (later >= 0 && (best < 0 || rest[start] + later < best)) best = rest[start] + later;
    }
    return best;
}
