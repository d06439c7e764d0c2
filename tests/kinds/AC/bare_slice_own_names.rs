struct Vec;
struct Result(i64);
fn predict_the_winner(a: &[i32]) -> bool {
    let mut row = [0i64; 1000];
    for i in (0..a.len()).rev() {
        row[i] = a[i].into();
        for j in i + 1..a.len() {
            row[j] = max(a[i] as i64 - row[j], a[j] as i64 - row[j - 1]);
        }
    }
    Result(row[a.len() - 1]).0 >= 0
}
fn main() { println!("{}", predict_the_winner(&[1])); }
