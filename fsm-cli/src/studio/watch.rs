//! Notices when a file that was compiled has changed.
//!
//! It compares the text when the page asks. That works on any file system, with editors that save
//! by renaming, and for an import that does not exist yet.

use std::path::{Path, PathBuf};
use std::slice;
use std::time::{Duration, Instant};

use fsm_dsl::checks::Effort;
use fsm_dsl::source::Loader;

use crate::files::{Disk, discover};
use crate::project::Project;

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

    /// Compiles what is there now, as `fsm check` does.
    pub fn compile(&mut self) -> Project {
        self.found.clear();
        self.roots = self.search();
        Project::of_files(self.roots.clone(), self).checked(Effort::Usual)
    }

    /// Whether any file has come or gone, or would now read differently.
    /// False if it has only just looked.
    pub fn has_changed(&mut self, now: Instant) -> bool {
        if now.duration_since(self.last_look) < INTERVAL {
            return false;
        }
        self.last_look = now;
        self.search() != self.roots
            || (self.found.iter()).any(|(path, found)| Disk.read(path) != *found)
    }

    /// False for an empty path, which stands for a studio that was given none.
    pub fn has_files(&self) -> bool {
        !self.path.as_os_str().is_empty()
    }

    fn search(&self) -> Vec<PathBuf> {
        if !self.has_files() {
            return Vec::new();
        }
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
