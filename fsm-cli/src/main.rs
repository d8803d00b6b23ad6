//! The `fsm` command.

mod check;
mod completions;
mod console;
mod files;
mod outcome;
mod project;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Checks, tests, draws and simulates game enemies written as .fsm files.
#[derive(Parser)]
#[command(name = "fsm", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  fsm check enemies/               Find mistakes in every file of a folder
  fsm test enemies/                Run the `test` blocks
  fsm dot grunt.fsm -o grunt.svg   Draw a machine
  fsm studio grunt.fsm             Try it in the browser

Exit status: 0 fine, 1 the input has errors or a test failed, 2 wrong usage.";

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    outcome::exit_code(outcome)
}
