export function predictTheWinner(nums) {
    return nums.length >;
}
