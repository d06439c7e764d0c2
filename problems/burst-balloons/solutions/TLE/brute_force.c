// Bursts the balloons in every order.
int maxCoins(int *nums, int numsSize) {
    int best = 0, rest[150];
    for (int next = 0; next < numsSize; next++) {
        for (int i = 0; i < numsSize - 1; i++) rest[i] = nums[i < next ? i : i + 1];
        int left = next > 0 ? nums[next - 1] : 1, right = next + 1 < numsSize ? nums[next + 1] : 1;
        int coins = left * nums[next] * right + maxCoins(rest, numsSize - 1);
        if (coins > best) best = coins;
    }
    return best;
}
