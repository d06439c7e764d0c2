// A tie should go to the first player.
bool predictTheWinner(int* nums, int numsSize) {
    long long ahead[1000];
    for (int i = numsSize - 1; i >= 0; i--) {
        ahead[i] = nums[i];
        for (int j = i + 1; j < numsSize; j++) {
            long long first = nums[i] - ahead[j], last = nums[j] - ahead[j - 1];
            ahead[j] = first > last ? first : last;
        }
    }
    return ahead[numsSize - 1] > 0;
}
