// Wrong: the best choice may skip two numbers in a row.

fn best_sum(nums: Vec<i32>) -> i64 {
    let mut sums = [0, 0];
    for (place, number) in nums.into_iter().enumerate() {
        sums[place % 2] += i64::from(number);
    }
    sums[0].max(sums[1])
}
