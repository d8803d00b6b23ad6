//! `fsm completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::outcome::Outcome;
use crate::{Cli, console};

/// Print the script that teaches a shell to complete `fsm`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm completions bash > ~/.local/share/bash-completion/completions/fsm
  fsm completions fish > ~/.config/fish/completions/fsm.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "fsm", &mut script);
    console::print(script)
}
