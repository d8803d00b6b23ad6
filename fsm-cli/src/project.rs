//! Compiles what the command line names.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fsm_dsl::checks::Effort;
use fsm_dsl::compile::{Compilation, compile_without_checks};
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::program::Program;
use fsm_dsl::source::{Loader, Sources};
use same_file::is_same_file;

use crate::console;
use crate::files::{Disk, discover};
use crate::outcome::{Failure, Outcome};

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
        Ok(Self::of_files(discover(paths)?, &mut Disk))
    }

    /// The same for files that have been found already.
    pub fn of_files(files: Vec<PathBuf>, loader: &mut dyn Loader) -> Self {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            let folder = loader.identity(&file).parent().map(ToOwned::to_owned);
            folders.entry(folder).or_default().push(file);
        }
        let compilations = folders
            .values()
            .map(|files| compile_without_checks(files, loader))
            .collect();
        Self { compilations }
    }

    /// Adds what the design checks find.
    pub fn checked(mut self, effort: Effort) -> Self {
        for compilation in &mut self.compilations {
            compilation.check_designs_with(effort);
        }
        self
    }

    /// The file of the project, named or imported, that `path` is or links to.
    pub fn source_at(&self, path: &Path) -> Option<&Path> {
        // Comparing opens both, which on a pipe would wait for its other end.
        let is_same = |source: &&Path| {
            path.is_file() && source.is_file() && is_same_file(path, source).unwrap_or(false)
        };
        let sources = self.compilations.iter().flat_map(|it| it.sources.iter());
        sources.map(|(_, file)| file.path.as_path()).find(is_same)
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

    /// Shows the errors, if there are any, and then goes no further.
    pub fn without_errors(self) -> Outcome<Self> {
        if !self.compilations.iter().any(|it| it.has_errors()) {
            return Ok(self);
        }
        for (error, sources) in self.diagnostics().filter(|(found, _)| found.is_error()) {
            console::report(error, sources);
        }
        Err(Failure::Reported)
    }
}

/// A machine that can run, and the compilation that it is from.
pub type Runnable<'a> = (&'a Arc<Program>, &'a Compilation);

/// The machines of the root files that can run: the one called `name`, or else all. At least one.
pub fn select<'a>(
    compilations: &'a [Compilation],
    name: Option<&str>,
) -> Outcome<Vec<Runnable<'a>>> {
    let all: Vec<Runnable> = compilations
        .iter()
        .flat_map(|unit| {
            unit.root_programs()
                .map(move |(_, program)| (program, unit))
        })
        .collect();
    if all.is_empty() {
        let reason = "there is no machine here that can run; an abstract one needs an heir";
        return Err(Failure::Error(reason.to_owned()));
    }
    let Some(name) = name else { return Ok(all) };
    let mut chosen = all.clone();
    chosen.retain(|(program, _)| program.machine.decl.name == name);
    if chosen.is_empty() {
        let reason = format!("there is no machine `{name}` to run, only {}", names(&all));
        return Err(Failure::Usage(reason));
    }
    Ok(chosen)
}

/// The machine, if there is just one.
pub fn only<'a>(machines: &[Runnable<'a>]) -> Outcome<Runnable<'a>> {
    match machines {
        [machine] => Ok(*machine),
        _ => Err(Failure::Usage(format!(
            "choose one of {} with `--machine NAME`",
            names(machines)
        ))),
    }
}

fn names(machines: &[Runnable]) -> String {
    let names: Vec<String> = machines
        .iter()
        .map(|(program, _)| format!("`{}`", program.machine.decl.name))
        .collect();
    names.join(", ")
}
