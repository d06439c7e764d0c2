function predictTheWinner(nums: number[]): boolean {
    return nums.length >;
}
