//! Finds and reads `.fsm` files.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use fsm_dsl::source::{Loader, read_text, tidy_path};
use walkdir::{DirEntry, WalkDir};

use crate::outcome::{Failure, Outcome};

/// Gives the compiler files from the disk.
pub struct Disk;

impl Loader for Disk {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        read_text(File::open(path))
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| tidy_path(path))
    }
}

/// The files among `paths` and the `.fsm` files in the folders among them, each once.
pub fn discover(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(search(path)?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(Disk.identity(file)));
    Ok(files)
}

fn search(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let files: Vec<_> = sources_in(folder, usize::MAX)
        .collect::<Result<_, _>>()
        .map_err(|error| {
            Failure::Error(format!("cannot search `{}`: {error}", folder.display()))
        })?;
    if files.is_empty() {
        let reason = format!("there is no .fsm file in `{}`", folder.display());
        return Err(Failure::Error(reason));
    }
    Ok(files)
}

/// The `.fsm` files in a folder, down to a depth. Those directly in it are at depth 1.
///
/// Linked folders come last, so that a folder with several names is searched once, under its own.
pub fn sources_in(
    folder: &Path,
    depth: usize,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    // A link to a folder around this one is a loop, and would bring in all that stands beside it.
    let root = Disk.identity(folder);
    let mut searched: HashSet<_> = root.ancestors().skip(1).map(Path::to_owned).collect();
    let mut waiting = VecDeque::from([(folder.to_owned(), depth)]);
    let mut found = Vec::new();
    while let Some((folder, depth)) = waiting.pop_front() {
        if !searched.insert(Disk.identity(&folder)) {
            continue;
        }
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0
                || !is_passed_over(entry.file_name())
                    && (!entry.file_type().is_dir() || searched.insert(Disk.identity(entry.path())))
        };
        let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    found.push(Err(error));
                    continue;
                }
            };
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
            if entry.depth() > 0 && entry.path_is_symlink() && path.is_dir() {
                waiting.push_back((path.to_owned(), depth - entry.depth()));
            } else if is_source(path) && (path.is_file() || !path.exists()) {
                // A broken link is listed too, so that reading it says what is wrong.
                found.push(Ok(path.to_owned()));
            }
        }
    }
    found.into_iter()
}

/// Whether a path ends in `.fsm`, in capitals or not.
pub fn is_source(path: &Path) -> bool {
    (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("fsm"))
}

/// Hidden entries and build folders hold copies, not sources.
pub fn is_passed_over(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules"
}
