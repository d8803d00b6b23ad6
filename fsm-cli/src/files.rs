//! Finds and reads `.fsm` files.

use std::collections::HashSet;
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
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
        let entry = entry.map_err(|error| {
            Failure::Error(format!("cannot search `{}`: {error}", folder.display()))
        })?;
        let path = entry.path();
        if is_source(path) && path.is_file() {
            files.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    if files.is_empty() {
        let reason = format!("there is no .fsm file in `{}`", folder.display());
        return Err(Failure::Error(reason));
    }
    Ok(files)
}

/// Whether a path ends in `.fsm`.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "fsm")
}

/// Hidden entries and build folders hold copies, not sources.
fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules"
}
