// Cuts off one corner at a time, in every order.
int minScoreTriangulation(int *values, int valuesSize) {
    int n = valuesSize, best = 0, rest[50];
    if (n < 3) return 0;
    for (int corner = 0; corner < n; corner++) {
        for (int i = 1; i < n; i++) rest[i - 1] = values[(corner + i) % n];
        int score = rest[n - 2] * values[corner] * rest[0] + minScoreTriangulation(rest, n - 1);
        if (corner == 0 || score < best) best = score;
    }
    return best;
}
