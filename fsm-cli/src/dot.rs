//! `fsm dot`.

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};

use fsm_dsl::diagram::{Options, describe};
use fsm_dsl::source::Loader;
use fsm_dsl::{dot, mermaid};
use heck::ToSnakeCase;

use crate::files::Disk;
use crate::outcome::{Failure, Outcome};
use crate::project::{Project, Runnable, only, select};
use crate::{console, files, graphviz};

/// Draw machines as diagrams
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm dot grunt.fsm -o grunt.svg
  fsm dot grunt.fsm --format mermaid
  fsm dot enemies/ -o diagrams/ --format png")]
pub struct Args {
    /// Files, and folders to search for .fsm files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A file, or a folder that gets one file for each machine [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to write [default: what OUT's extension says, or dot]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Draw only this machine
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Graphviz's language
    Dot,
    /// A picture; needs Graphviz
    Svg,
    /// A picture; needs Graphviz
    Png,
    /// A flowchart for Markdown
    Mermaid,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let (folder, file) = match args.output.as_deref() {
        Some(path) if is_folder(path) => (Some(path), None),
        path => (None, path),
    };
    let format = choose_format(args.format, file)?;
    let project = Project::load(&args.paths)?.without_errors()?;
    let machines = select(&project.compilations, args.machine.as_deref())?;
    match (folder, file) {
        (Some(folder), _) => fill_folder(folder, &project, &machines, format),
        (_, Some(file)) => {
            refuse_source(file, &project)?;
            save(file, &draw(only(&machines)?, format)?)
        }
        // One DOT text may hold many graphs.
        _ if format == Format::Dot => machines
            .iter()
            .try_for_each(|&machine| console::print(draw(machine, format)?)),
        _ if format == Format::Png && io::stdout().is_terminal() => Err(Failure::Usage(
            "a terminal cannot show a PNG; name a file with `-o`".to_owned(),
        )),
        _ => console::print(draw(only(&machines)?, format)?),
    }
}

fn is_folder(path: &Path) -> bool {
    let is_bare_name = path.extension().is_none() && !path.exists();
    path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) || is_bare_name
}

fn choose_format(given: Option<Format>, file: Option<&Path>) -> Outcome<Format> {
    let Some(file) = file else {
        return Ok(given.unwrap_or(Format::Dot));
    };
    let refuse = |why: &str| Err(Failure::Usage(format!("`{}` {why}", file.display())));
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let implied = match extension.to_str() {
        Some("dot" | "gv") => Some(Format::Dot),
        Some("svg") => Some(Format::Svg),
        Some("png") => Some(Format::Png),
        Some("mmd" | "mermaid") => Some(Format::Mermaid),
        _ => None,
    };
    match (given, implied) {
        _ if files::is_source(file) => refuse("is the name of a source file, not of a diagram"),
        (Some(given), Some(implied)) if given != implied => {
            refuse("does not end as `--format` says")
        }
        (Some(format), _) | (_, Some(format)) => Ok(format),
        (None, None) => refuse("does not end in .dot, .svg, .png or .mmd; add `--format`"),
    }
}

/// Fails if writing to `file` would destroy a source, under whatever name.
fn refuse_source(file: &Path, project: &Project) -> Outcome {
    let target = Disk.identity(file);
    let linked = files::is_source(&target).then_some(target.as_path());
    match project.source_at(file).or(linked) {
        Some(source) => Err(Failure::Usage(format!(
            "writing `{}` would overwrite the source file `{}`",
            file.display(),
            source.display()
        ))),
        None => Ok(()),
    }
}

fn fill_folder(folder: &Path, project: &Project, machines: &[Runnable], format: Format) -> Outcome {
    let name = |(program, _): &Runnable| program.machine.decl.name.to_snake_case();
    let mut taken = HashSet::new();
    if let Some(twice) = machines
        .iter()
        .map(name)
        .find(|name| !taken.insert(name.clone()))
    {
        let reason = format!("two machines would both be saved as `{twice}`; draw them apart");
        return Err(Failure::Error(reason));
    }
    let file = |machine: &Runnable| {
        folder
            .join(name(machine))
            .with_extension(format.extension())
    };
    for machine in machines {
        refuse_source(&file(machine), project)?;
    }
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
    for machine in machines {
        save(&file(machine), &draw(*machine, format)?)?;
    }
    Ok(())
}

fn draw((program, compilation): Runnable, format: Format) -> Outcome<Vec<u8>> {
    let diagram = describe(&program.machine, compilation, &Options::default());
    match format {
        Format::Dot => Ok(dot::print(&diagram).into()),
        Format::Mermaid => {
            let chart = mermaid::print(&diagram);
            for excess in &chart.excesses {
                warn_of_excess(&program.machine.decl.name, excess);
            }
            Ok(chart.text.into())
        }
        Format::Svg | Format::Png => {
            graphviz::draw(&dot::print(&diagram), format.extension()).map_err(Failure::Error)
        }
    }
}

/// Only a warning, since whoever runs Mermaid can raise its limits.
fn warn_of_excess(machine: &str, excess: &mermaid::Excess) {
    let mermaid::Excess {
        count,
        unit,
        limit,
        setting,
    } = excess;
    console::warning(&format!(
        "the chart of `{machine}` has {count} {unit}, and Mermaid refuses more than {limit}\n  \
         Raise `{setting}` where Mermaid is set up (a chart cannot), or use `--format svg`."
    ));
}

fn save(file: &Path, bytes: &[u8]) -> Outcome {
    fs::write(file, bytes).map_err(|error| unwritable(file, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Error(format!("cannot write `{}`: {error}", path.display()))
}

impl Format {
    fn extension(self) -> &'static str {
        match self {
            Format::Dot => "dot",
            Format::Svg => "svg",
            Format::Png => "png",
            Format::Mermaid => "mmd",
        }
    }
}
