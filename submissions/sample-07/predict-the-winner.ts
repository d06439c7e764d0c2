function predictTheWinner(nums: number[]): boolean {
    const ahead: number[] = [...nums];
    for (let i = nums.length - 2; i >= 0; i--) {
        for (let j = i + 1; j < nums.length; j++) {
            ahead[j] = Math.max(nums[i] - ahead[j], nums[j] - ahead[j - 1]);
        }
    }
    return ahead[nums.length - 1] >= 0;
}
