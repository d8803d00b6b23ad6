//! `fsm run`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::slice;

use fsm_dsl::compile_script;
use fsm_dsl::interpret::trace_script;
use fsm_dsl::source::read_text;

use crate::console;
use crate::outcome::{Failure, Outcome};
use crate::project::{Project, only, select};

/// A long trace is printed in pieces of about this many bytes.
const PIECE: usize = 1 << 16;

/// Run a script on a machine, and print what happens
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo 'set sees = true, distance = 1.0  wait 1s' | fsm run grunt.fsm
  fsm run mage.fsm --machine BlindMage --script ambush.txt")]
pub struct Args {
    /// The file that holds the machine
    file: PathBuf,
    /// The script [default: standard input]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The machine to run, if there are several
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let project = Project::load(slice::from_ref(&args.file))?.without_errors()?;
    let (program, compilation) = only(&select(&project.compilations, args.machine.as_deref())?)?;
    let (path, text) = read_script(args.script.as_deref())?;
    let mut sources = compilation.sources.clone();
    let script = compile_script(&program.machine, &mut sources, path, &text)
        .map_err(|errors| console::fail(&errors, &sources))?;
    let program = &fsm_dsl::program_for_script(program, &script, &sources);

    let mut piece = String::new();
    let mut printed = Ok(());
    let verdict = trace_script(program, &script, &mut |line| {
        piece.extend([&line, "\n"]);
        if piece.len() >= PIECE {
            if printed.is_ok() {
                printed = console::print(&piece);
            }
            piece.clear();
        }
    });
    printed.and_then(|()| console::print(&piece))?;
    verdict.map_err(|error| console::fail(&[error], &sources))
}

fn read_script(file: Option<&Path>) -> Outcome<(&Path, String)> {
    let (path, text) = match file {
        Some(path) if path != "-" => (path, read_text(File::open(path))),
        _ => {
            if io::stdin().is_terminal() {
                console::say("Type a script, and end it with Ctrl-D (on Windows, Ctrl-Z).");
            }
            (Path::new("<stdin>"), read_text(Ok(io::stdin())))
        }
    };
    let unreadable = |why| Failure::Error(format!("cannot read `{}`: {why}", path.display()));
    Ok((path, text.map_err(unreadable)?))
}
