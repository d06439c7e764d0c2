// Gives the right answers.

fn best_sum(nums: Vec<i32>) -> i64 {
    let (mut before, mut best) = (0, 0);
    for number in nums {
        (before, best) = (best, i64::max(best, before + i64::from(number)));
    }
    best
}
