//! Compiles what the command line names.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use fsm_dsl::compile::{Compilation, compile_without_checks};
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::source::{Loader, Sources};

use crate::files::{Disk, discover};
use crate::outcome::Outcome;

/// The files that a command works on.
pub struct Project {
    /// One for each folder. Its files go together as in one `fsm!`, so that a family is checked as
    /// a whole, while two games in one repository may use the same names.
    pub compilations: Vec<Compilation>,
}

impl Project {
    /// Compiles files and folders. The design checks are left out, since a machine that fails one
    /// must still run its evidence.
    pub fn load(paths: &[PathBuf]) -> Outcome<Self> {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for file in discover(paths)? {
            let folder = Disk.identity(&file).parent().map(ToOwned::to_owned);
            folders.entry(folder).or_default().push(file);
        }
        let compilations = folders
            .values()
            .map(|files| compile_without_checks(files, &mut Disk))
            .collect();
        Ok(Self { compilations })
    }

    /// Adds what the design checks find.
    pub fn checked(mut self) -> Self {
        for compilation in &mut self.compilations {
            compilation.check_designs();
        }
        self
    }

    /// Every error and warning. One in a file that several folders import comes once.
    pub fn diagnostics(&self) -> impl Iterator<Item = (&Diagnostic, &Sources)> {
        let mut seen = HashSet::new();
        self.compilations
            .iter()
            .flat_map(|unit| unit.diagnostics.iter().map(|found| (found, &unit.sources)))
            .filter(move |(found, sources)| {
                let span = found.primary.span;
                let file = Disk.identity(&sources[span.file].path);
                seen.insert((file, span.range(), &found.title))
            })
    }
}
