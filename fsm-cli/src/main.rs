//! The `fsm` command.

mod check;
mod completions;
mod console;
mod dot;
mod expand;
mod files;
mod fmt;
mod graphviz;
mod lsp;
mod outcome;
mod project;
mod run;
mod studio;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    Test(test::Args),
    Run(run::Args),
    Dot(dot::Args),
    Expand(expand::Args),
    Studio(studio::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(args) => check::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Dot(args) => dot::run(&args),
        Command::Expand(args) => expand::run(&args),
        Command::Studio(args) => studio::run(&args),
        Command::Fmt(args) => fmt::run(&args),
        Command::Lsp(args) => lsp::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    };
    outcome::exit_code(outcome.inspect_err(console::tell))
}
