//! `fsm expand`.

use std::path::PathBuf;
use std::slice;

use fsm_dsl::rust;

use crate::console;
use crate::outcome::{Failure, Outcome};
use crate::project::Project;

/// Print the Rust that `fsm!` generates for a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm expand grunt.fsm | less
  fsm expand enemies/ > enemies.rs")]
pub struct Args {
    /// A file, or a folder whose files go together as in one `fsm!`
    file: PathBuf,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let project = Project::load(slice::from_ref(&args.file))?
        .checked()
        .without_errors()?;
    for compilation in &project.compilations {
        let file = syn::parse_file(&rust::text(compilation, &rust::Features::default())).map_err(
            |error| {
                Failure::Error(format!(
                    "the result is not Rust; is each `type` a Rust type? {error}"
                ))
            },
        )?;
        console::print(prettyplease::unparse(&file))?;
    }
    Ok(())
}
