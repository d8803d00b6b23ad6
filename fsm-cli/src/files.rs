//! Finds and reads `.fsm` files.

use std::collections::HashSet;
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
pub fn sources_in(
    folder: &Path,
    depth: usize,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry.file_name()))
        .map(|entry| entry.map(DirEntry::into_path))
        .filter(|path| !matches!(path, Ok(path) if !(is_source(path) && path.is_file())))
        .map(|path| path.map(|path| path.strip_prefix(".").unwrap_or(&path).to_owned()))
}

/// Whether a path ends in `.fsm`.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "fsm")
}

/// Hidden entries and build folders hold copies, not sources.
pub fn is_passed_over(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules"
}
