//! `judge completions`

use super::{Cli, Exit, output};
use crate::error::Result;
use clap::CommandFactory;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish")]
pub struct Arguments {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn execute(arguments: &Arguments) -> Result<Exit> {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "judge", &mut script);
    output::print_verbatim(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Success)
}
