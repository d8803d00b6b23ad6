//! The request `fsm/touchMacro`, which an editor sends before it has rust-analyzer rebuild macros.
//!
//! rust-analyzer does not know that `fsm!` reads files. Even when asked to rebuild, its recent
//! versions expand a call again only if the macro's library has a new modification time.

use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use gen_lsp_types as lsp;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::uri;

pub const METHOD: &str = "fsm/touchMacro";

/// Enough for `rust-analyzer/debug/deps/LIBRARY`, or for a folder to each package and hash.
const DEPTH: usize = 7;

/// Touches each build of the macro in the Cargo workspace that holds a file.
pub fn around(file: &lsp::TextDocumentIdentifier) -> Result<(), String> {
    let prefix = format!("{DLL_PREFIX}fsm_runtime_macro-");
    let is_library = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        name.starts_with(&prefix) && name.ends_with(DLL_SUFFIX)
    };
    let may_hold_it = |entry: &DirEntry| {
        let name = entry.file_name().to_str();
        !matches!(name, Some(".fingerprint" | "doc" | "incremental"))
    };
    for folder in build_folders(&uri::to_path(&file.uri)).unwrap_or_default() {
        let entries = WalkDir::new(folder).max_depth(DEPTH).into_iter();
        for library in entries
            .filter_entry(may_hold_it)
            .flatten()
            .filter(is_library)
        {
            let path = library.path();
            touch(path).map_err(|error| format!("cannot touch {}: {error}", path.display()))?;
        }
    }
    Ok(())
}

/// `None` outside a Cargo workspace.
fn build_folders(file: &Path) -> Option<BTreeSet<PathBuf>> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let output = cargo.current_dir(file.parent()?).output().ok()?;
    let metadata: Value = serde_json::from_slice(&output.stdout).ok()?;
    let folders = ["target_directory", "build_directory"].map(|key| metadata[key].as_str());
    Some(folders.into_iter().flatten().map(PathBuf::from).collect())
}

fn touch(path: &Path) -> std::io::Result<()> {
    // Only Windows needs the right to write for this.
    let file = File::options().read(true).write(cfg!(windows)).open(path)?;
    file.set_modified(SystemTime::now())
}
