struct Solution;
impl Solution {
    fn predict_the_winner(&self, nums: Vec<i32>) -> bool {
        nums[nums.len()] > 0
    }
}
