//! `fsm dot`.

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use fsm_dsl::diagram::{Options, describe};
use fsm_dsl::model::{Machine, NodeId};
use fsm_dsl::source::Loader;
use fsm_dsl::{dot, mermaid, misspelled};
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
  fsm dot soldier.fsm --focus Attack --no-blocks -o attack.svg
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
    /// Draw N levels of states, and fold the last
    #[arg(long, value_name = "N", value_parser = levels)]
    depth: Option<NonZeroUsize>,
    /// Draw only this state or region, and the rules that lead into it and out of it
    #[arg(long, value_name = "STATE")]
    focus: Option<String>,
    /// Leave out statements, and keep the rules, clips and waits
    #[arg(long)]
    no_blocks: bool,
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
    let options = Options {
        depth: args.depth.map(NonZeroUsize::get),
        focus: match &args.focus {
            Some(name) => Some(find_state(&only(&machines)?.0.machine, name)?),
            None => None,
        },
        blocks: !args.no_blocks,
        ..Options::default()
    };
    match (folder, file) {
        (Some(folder), _) => fill_folder(folder, &project, &machines, format, &options),
        (_, Some(file)) => {
            refuse_source(file, &project)?;
            save(file, &draw(only(&machines)?, format, &options)?)
        }
        // One DOT text may hold many graphs.
        _ if format == Format::Dot => machines
            .iter()
            .try_for_each(|&machine| console::print(draw(machine, format, &options)?)),
        _ if format == Format::Png && io::stdout().is_terminal() => Err(Failure::Usage(
            "a terminal cannot show a PNG; name a file with `-o`".to_owned(),
        )),
        _ => console::print(draw(only(&machines)?, format, &options)?),
    }
}

fn levels(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().or(Err("expected a whole number from 1"))
}

/// The state or region with this name. Any of its holders may come before it, with dots.
fn find_state(machine: &Machine, name: &str) -> Outcome<NodeId> {
    let nodes = machine.nodes.iter_enumerated().skip(1);
    let nodes = Vec::from_iter(nodes.filter(|(_, node)| node.step.is_none()));
    if let Some((id, _)) = nodes.iter().find(|(_, node)| node.decl.name == name) {
        return Ok(*id);
    }
    let is_meant = |&id: &NodeId| {
        let mut path = machine
            .lineage(id)
            .map(|it| machine.nodes[it].decl.own_name());
        let mut parts = name.rsplit('.');
        parts.next() == path.next() && parts.all(|part| path.any(|holder| holder == part))
    };
    let found = Vec::from_iter(nodes.iter().map(|&(id, _)| id).filter(is_meant));
    let owner = &machine.decl.name;
    Err(Failure::Usage(match found[..] {
        [state] => return Ok(state),
        [] => {
            let names = (nodes.iter()).flat_map(|(_, it)| [&*it.decl.name, it.decl.own_name()]);
            let hint = misspelled(name, names).map(|other| format!("; did you mean `{other}`?"));
            format!(
                "`{owner}` has no state `{name}`{}",
                hint.unwrap_or_default()
            )
        }
        _ => {
            let names = found.iter().map(|&id| format!("`{}`", machine.name_of(id)));
            let names = Vec::from_iter(names).join(", ");
            format!("`{owner}` has several states named `{name}`; choose one of {names}")
        }
    }))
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

fn fill_folder(
    folder: &Path,
    project: &Project,
    machines: &[Runnable],
    format: Format,
    options: &Options,
) -> Outcome {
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
        save(&file(machine), &draw(*machine, format, options)?)?;
    }
    Ok(())
}

fn draw((program, compilation): Runnable, format: Format, options: &Options) -> Outcome<Vec<u8>> {
    let diagram = describe(&program.machine, compilation, options);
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
