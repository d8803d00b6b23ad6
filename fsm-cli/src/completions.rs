//! `fsm completions`.

use clap_complete::Shell;

use crate::console;
use crate::outcome::Outcome;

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
pub fn run(args: &Args, mut fsm: clap::Command) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut fsm, "fsm", &mut script);
    console::print(script)
}
