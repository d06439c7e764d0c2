impl Solution {
    pub fn stone_game_iii(stone_value: Vec<i32>) -> String {
        // The mover's lead once one, two or three stones are gone.
        let mut next = [0; 3];
        for i in (0..stone_value.len()).rev() {
            let (mut taken, mut best) = (0, i32::MIN);
            for (stone, lead) in stone_value[i..].iter().zip(next) {
                taken += stone;
                best = best.max(taken - lead);
            }
            next = [best, next[0], next[1]];
        }
        match next[0] {
            1.. => "Alice",
            0 => "Tie",
            _ => "Bob",
        }
        .to_string()
    }
}
