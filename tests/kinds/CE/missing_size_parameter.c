bool predictTheWinner(int *nums) { return nums[0] > 0; }
