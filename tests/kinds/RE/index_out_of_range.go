func predictTheWinner(nums []int) bool {
	return nums[len(nums)] > 0
}
