// Makes the cuts in every order.
static int done[100];

int minCost(int n, int *cuts, int cutsSize) {
    int best = 0;
    for (int next = 0; next < cutsSize; next++) {
        if (done[next]) continue;
        int left = 0, right = n;
        for (int i = 0; i < cutsSize; i++) {
            if (done[i] && cuts[i] < cuts[next] && cuts[i] > left) left = cuts[i];
            if (done[i] && cuts[i] > cuts[next] && cuts[i] < right) right = cuts[i];
        }
        done[next] = 1;
        int cost = right - left + minCost(n, cuts, cutsSize);
        done[next] = 0;
        if (best == 0 || cost < best) best = cost;
    }
    return best;
}
