// Tries every choice: plainly right, and too slow for the large cases.

fn best_from(nums: &[i32], start: usize) -> i64 {
    let Some(&number) = nums.get(start) else {
        return 0;
    };
    best_from(nums, start + 1).max(i64::from(number) + best_from(nums, start + 2))
}

fn best_sum(nums: Vec<i32>) -> i64 {
    best_from(&nums, 0)
}
