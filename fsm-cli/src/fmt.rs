//! `fsm fmt`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fsm_dsl::source::{Loader, Sources};
use fsm_dsl::syntax;
use similar::TextDiff;
use tempfile::NamedTempFile;

use crate::console::{self, BAD, GOOD, counted};
use crate::files::{Disk, discover};
use crate::outcome::{Failure, Outcome};

/// After this long, a difference that is right but not the shortest will do.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Put files in the one style
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm fmt enemies/
  fsm fmt enemies/ --check")]
pub struct Args {
    /// Files, and folders to search for .fsm files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: show the difference, and fail if there is one
    #[arg(long)]
    check: bool,
}

/// Runs the command. A file that cannot be formatted does not stop the others.
pub fn run(args: &Args) -> Outcome {
    let files = discover(&args.paths)?;
    let (mut changed, mut failed) = (0, 0);
    for path in &files {
        match format_file(path, args.check) {
            Ok(is_changed) => changed += usize::from(is_changed),
            Err(failure) => {
                console::tell(&failure);
                failed += 1;
            }
        }
    }
    let (verb, fate) = match args.check {
        true => ("checked", "to change"),
        false => ("formatted", "changed"),
    };
    let mut summary = format!("{verb} {}: {changed} {fate}", counted(files.len(), "file"));
    if failed > 0 {
        summary += &format!(", {failed} left alone for errors");
    }
    console::say(&summary);
    if failed > 0 || (args.check && changed > 0) {
        return Err(Failure::Reported);
    }
    Ok(())
}

/// Whether the file was not yet in the style.
fn format_file(path: &Path, only_check: bool) -> Outcome<bool> {
    let cannot =
        |verb, reason| Failure::Error(format!("cannot {verb} `{}`: {reason}", path.display()));
    let old = Disk.read(path).map_err(|reason| cannot("read", reason))?;
    let mut sources = Sources::default();
    let file = sources.add(path, &old);
    let tidy = syntax::format(&sources, file).map_err(|errors| console::fail(&errors, &sources))?;
    let new = encoded_like(&old, &tidy);
    if new == old {
        return Ok(false);
    }
    if only_check {
        console::print_styled(&difference(path, &old, &new))?;
    } else {
        replace(path, &new).map_err(|error| cannot("write", error.to_string()))?;
    }
    Ok(true)
}

/// Gives `text` the byte-order mark and the line ends that `original` starts with, since those
/// are the choice of an editor or of git.
pub fn encoded_like(original: &str, text: &str) -> String {
    let mark = if original.starts_with('\u{feff}') {
        "\u{feff}"
    } else {
        ""
    };
    match original.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => format!("{mark}{}", text.replace('\n', "\r\n")),
        _ => format!("{mark}{text}"),
    }
}

/// Compares two texts, line by line.
pub fn changed_lines<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, 'a, str> {
    TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_lines(old, new)
}

/// A unified diff, which `patch -p0` applies.
fn difference(path: &Path, old: &str, new: &str) -> String {
    let name = path.to_string_lossy();
    let lines = changed_lines(old, new);
    let plain = lines.unified_diff().header(&name, &name).to_string();
    let coloured = plain.split_terminator('\n').map(|line| {
        let style = match line.as_bytes() {
            [b'-', ..] => BAD,
            [b'+', ..] => GOOD,
            _ => anstyle::Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    });
    coloured.collect()
}

/// Leaves either the old text or the new, whatever goes wrong. A symbolic link stays a link.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    // A rename would get round this.
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
