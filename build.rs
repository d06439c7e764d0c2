//! The bundled problems are embedded by a macro, which Cargo cannot see into.

fn main() {
    println!("cargo::rerun-if-changed=problems");
}
