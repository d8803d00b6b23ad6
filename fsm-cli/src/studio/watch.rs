//! Notices when a file that was compiled has changed.
//!
//! It compares the text when the page asks. That works on any file system, with editors that save
//! by renaming, and for an import that does not exist yet.

use std::path::{Path, PathBuf};
use std::slice;
use std::time::{Duration, Instant};

use fsm_dsl::compile::{Compilation, compile};
use fsm_dsl::source::Loader;

use crate::files::{Disk, discover};

const INTERVAL: Duration = Duration::from_millis(200);

/// A file or a folder, and what was found there when it was last compiled.
pub struct Watch {
    pub path: PathBuf,
    roots: Vec<PathBuf>,
    found: Vec<(PathBuf, Result<String, String>)>,
    last_look: Instant,
}

impl Watch {
    /// One that has read nothing yet.
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            roots: Vec::new(),
            found: Vec::new(),
            last_look: Instant::now(),
        }
    }

    /// Compiles what is there now.
    pub fn compile(&mut self) -> Compilation {
        self.found.clear();
        self.roots = self.search();
        compile(&self.roots.clone(), self)
    }

    /// Whether any file has come or gone, or would now read differently.
    /// False if it has only just looked.
    pub fn has_changed(&mut self) -> bool {
        if self.last_look.elapsed() < INTERVAL {
            return false;
        }
        self.last_look = Instant::now();
        self.search() != self.roots
            || (self.found.iter()).any(|(path, found)| Disk.read(path) != *found)
    }

    fn search(&self) -> Vec<PathBuf> {
        discover(slice::from_ref(&self.path)).unwrap_or_default()
    }
}

impl Loader for Watch {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        let found = Disk.read(path);
        self.found.push((path.to_owned(), found.clone()));
        found
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
