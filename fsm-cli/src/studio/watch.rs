//! Notices when a file that was compiled has changed.
//!
//! It compares the text when the page asks. That works on any file system, with editors that save
//! by renaming, and for an import that does not exist yet.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fsm_dsl::source::Loader;

use crate::files::Disk;

const INTERVAL: Duration = Duration::from_millis(200);

/// A [`Loader`] that remembers what it found.
pub struct Watch {
    found: Vec<(PathBuf, Result<String, String>)>,
    last_look: Instant,
}

impl Watch {
    /// One that has read nothing yet.
    pub fn new() -> Self {
        Self {
            found: Vec::new(),
            last_look: Instant::now(),
        }
    }

    /// Whether any file would now read differently. False if it has only just looked.
    pub fn has_changed(&mut self) -> bool {
        if self.last_look.elapsed() < INTERVAL {
            return false;
        }
        self.last_look = Instant::now();
        (self.found.iter()).any(|(path, found)| Disk.read(path) != *found)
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
