//! `fsm expand`.

use std::path::PathBuf;
use std::slice;

use fsm_dsl::checks::Effort;
use fsm_dsl::rust::{self, COMMENT, Features, Whereabouts};

use crate::console;
use crate::outcome::{Failure, Outcome};
use crate::project::Project;

/// Print the Rust that `fsm!` generates for a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm expand grunt.fsm | less
  fsm expand enemies/ --features crowd,serde > enemies.rs")]
pub struct Args {
    /// A file, or a folder whose files go together as in one `fsm!`
    file: PathBuf,
    /// The features of `fsm-runtime` that the game turns on
    #[arg(long, short = 'F', value_delimiter = ',')]
    features: Vec<Feature>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Feature {
    Crowd,
    Serde,
    #[value(alias = "tracing")]
    Trace,
    Live,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let project = Project::load(slice::from_ref(&args.file))?
        .checked(Effort::Usual)
        .without_errors()?;
    let has = |feature| args.features.contains(&feature);
    let features = Features {
        crowd: has(Feature::Crowd),
        serde: has(Feature::Serde),
        trace: has(Feature::Trace) || has(Feature::Live),
        live: has(Feature::Live).then(Whereabouts::default),
        engine: false,
    };
    for compilation in &project.compilations {
        let text = formatted(&rust::text(compilation, &features)).map_err(|error| {
            Failure::Error(format!(
                "the result is not Rust; is each `type` a Rust type? {error}"
            ))
        })?;
        console::print(text)?;
    }
    Ok(())
}

/// The formatter drops comments, so a statement keeps the place of each.
fn formatted(text: &str) -> syn::Result<String> {
    const PLACEHOLDER: &str = "comment!();";
    let (mut code, mut comments) = (String::new(), Vec::new());
    for line in text.lines() {
        if line.starts_with(COMMENT) {
            comments.push(line);
            code.push_str(PLACEHOLDER);
        } else {
            code.push_str(line);
        }
        code.push('\n');
    }
    let mut comments = comments.into_iter();
    let code = prettyplease::unparse(&syn::parse_file(&code)?);
    let lines = code
        .lines()
        .map(|line| match line.strip_suffix(PLACEHOLDER) {
            Some(indent) if indent.trim().is_empty() => {
                format!("{indent}{}\n", comments.next().unwrap_or_default())
            }
            _ => format!("{line}\n"),
        });
    Ok(lines.collect())
}
