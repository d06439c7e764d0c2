/// The used numbers fix the total, so they alone name a position.
fn wins(top: i32, used: usize, need: i32, known: &mut [Option<bool>]) -> bool {
    if let Some(result) = known[used] {
        return result;
    }
    let result = (1..=top).rev().any(|x| {
        let bit = 1 << (x - 1);
        used & bit == 0 && (x >= need || !wins(top, used | bit, need - x, known))
    });
    known[used] = Some(result);
    result
}

impl Solution {
    pub fn can_i_win(max_choosable_integer: i32, desired_total: i32) -> bool {
        let top = max_choosable_integer;
        top * (top + 1) / 2 >= desired_total && wins(top, 0, desired_total, &mut vec![None; 1 << top])
    }
}
