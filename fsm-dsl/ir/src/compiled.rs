//! All that the front end makes of a set of files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use index_vec::IndexVec;

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::{Machine, MachineId, Test, Unit};
use crate::program::Program;
use crate::sort::sort_by_key;
use crate::source::{FileId, Sources, Span, tidy_path};

/// What came of a set of files.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// The root files, then what they import.
    pub sources: Sources,
    /// The files that were asked for, each once.
    pub roots: Vec<FileId>,
    /// The roots that could not be read. They have no text, and an error at their start.
    pub unreadable: Vec<FileId>,
    /// What each file imports, in the order written.
    pub imports: IndexVec<FileId, Vec<Import>>,
    /// What the files define.
    pub unit: Unit,
    /// The step program of each concrete machine that has no error, design checks aside.
    pub programs: IndexVec<MachineId, Option<Arc<Program>>>,
    /// Another for each machine with a test that [needs](crate::model::Script::needs_loading) it.
    pub loadable: BTreeMap<MachineId, Arc<Program>>,
    /// The errors and warnings, sorted by place, with no repeats.
    pub diagnostics: Vec<Diagnostic>,
}

/// One `import`.
#[derive(Clone, Debug)]
pub struct Import {
    /// The path as written.
    pub path: String,
    /// The file that it leads to.
    pub file: FileId,
}

impl Compiled {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether a place is in a root file, and not in one that is only imported.
    pub fn is_in_root(&self, span: Span) -> bool {
        self.roots.contains(&span.file)
    }

    /// The machines that stand in the root files, abstract ones too, in the order written.
    pub fn root_machines(&self) -> impl Iterator<Item = (MachineId, &Arc<Machine>)> {
        let machines = self.unit.machines.iter_enumerated();
        machines.filter(|(_, machine)| self.is_in_root(machine.decl.span))
    }

    /// The step programs of the machines that stand in the root files.
    pub fn root_programs(&self) -> impl Iterator<Item = (MachineId, &Arc<Program>)> {
        self.root_machines()
            .filter_map(|(id, _)| Some((id, self.programs[id].as_ref()?)))
    }

    /// The tests that stand in the root files. Their machines may be imported.
    pub fn root_tests(&self) -> impl Iterator<Item = &Test> {
        let tests = self.unit.tests.iter();
        tests.filter(|test| self.is_in_root(test.span))
    }

    /// The step program that a machine's tests run.
    pub fn program_for_tests(&self, machine: MachineId) -> Option<&Arc<Program>> {
        self.loadable
            .get(&machine)
            .or(self.programs[machine].as_ref())
    }

    /// The first machine of this name; those of the root files come first.
    pub fn machine_named(&self, name: &str) -> Option<MachineId> {
        let machines = &self.unit.machines;
        machines.position(|machine| machine.decl.name == name)
    }

    /// The last machine that begins before a place in its file: for a member, the one that holds it.
    pub fn machine_at(&self, span: Span) -> Option<&Arc<Machine>> {
        let machines = self.unit.machines.iter();
        machines
            .filter(|machine| machine.decl.span.file == span.file && machine.decl.span <= span)
            .max_by_key(|machine| machine.decl.span)
    }

    /// The path of every file that was read, for a build to track.
    pub fn paths_read(&self) -> impl Iterator<Item = &Path> {
        let files = self.sources.iter();
        files
            .filter(|(file, _)| !self.unreadable.contains(file))
            .map(|(_, file)| file.path.as_path())
    }

    /// Each tidy path by which imports lead on from these files, which are known by these paths.
    /// Symbolic links give a file several.
    pub fn spellings(&self, mut pending: Vec<(PathBuf, FileId)>) -> BTreeMap<String, FileId> {
        let mut spellings = BTreeMap::new();
        while let Some((path, file)) = pending.pop() {
            let spelling = path.to_string_lossy().into_owned();
            if spellings.insert(spelling, file).is_some() {
                continue;
            }
            let imports = self.imports[file].iter();
            pending.extend(imports.map(|it| (tidy_path(&path.with_file_name(&it.path)), it.file)));
        }
        spellings
    }

    /// Adds diagnostics. A mistake in a base is found again in each heir: the first is kept.
    pub fn report(&mut self, diagnostics: Vec<Diagnostic>) {
        self.diagnostics.extend(diagnostics);
        let mut seen = HashSet::new();
        self.diagnostics
            .retain(|found| seen.insert((found.primary.span, found.code, found.title.clone())));
        let is_too_many = self.diagnostics.len() > limits::DIAGNOSTICS;
        sort_by_key(&mut self.diagnostics, |found| {
            (!found.is_error(), found.primary.span)
        });
        self.diagnostics.truncate(limits::DIAGNOSTICS);
        sort_by_key(&mut self.diagnostics, |found| found.primary.span);

        let note = "there are more errors or warnings than can be shown".to_owned();
        if let Some(last) = self.diagnostics.last_mut().filter(|_| is_too_many)
            && !last.notes.contains(&note)
        {
            last.notes.push(note);
        }
    }
}
