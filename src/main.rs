//! The `judge` command.

fn main() -> std::process::ExitCode {
    stonejudge::main()
}
