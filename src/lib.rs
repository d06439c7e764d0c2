//! An online-judge grading harness. The public contract is the `judge` command, its files and
//! its JSON; the library exports only the command's entry point.

#[cfg(not(target_os = "linux"))]
compile_error!(
    "stonejudge's sandbox needs Linux. On Windows use WSL2; elsewhere build the Dockerfile in this repository."
);

mod cases;
mod check;
mod error;
mod problem;
mod reference;
mod size;
mod text;
mod verdict;

mod language;

/// Runs the `judge` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
