func predictTheWinner(nums []int) bool {
	ahead := make([]int, len(nums))
	for i := len(nums) - 1; i >= 0; i-- {
		ahead[i] = nums[i]
		for j := i + 1; j < len(nums); j++ {
			ahead[j] = nums[i] - ahead[j]
			if last := nums[j] - ahead[j-1]; last > ahead[j] {
				ahead[j] = last
			}
		}
	}
	return ahead[len(nums)-1] >= 0
}
