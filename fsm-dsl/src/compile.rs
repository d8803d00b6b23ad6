//! The driver: files to checked machines and their step programs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use index_vec::IndexVec;

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::lower::{Program, lower};
use crate::model::build::{self, Files};
use crate::model::{Machine, MachineId, Script, Test, Unit};
use crate::source::{FileId, Loader, Sources, Span, tidy_path};
use crate::syntax::{self, tree};

/// Compiles the files `roots` and all that they import, with every check.
pub fn compile(roots: &[PathBuf], loader: &mut dyn Loader) -> Compilation {
    let mut compilation = compile_without_checks(roots, loader);
    compilation.check_designs();
    compilation
}

/// Compiles one text that imports nothing, with every check. Messages call it `path`.
pub fn compile_text(path: impl AsRef<Path>, text: &str) -> Compilation {
    let mut compilation = compile_text_without_checks(path, text);
    compilation.check_designs();
    compilation
}

/// Like [`compile_text`], but stops before [`Compilation::check_designs`].
pub fn compile_text_without_checks(path: impl AsRef<Path>, text: &str) -> Compilation {
    let path = path.as_ref();
    let mut files = HashMap::from([(tidy_path(path), text.to_owned())]);
    compile_without_checks(&[path.to_owned()], &mut files)
}

/// Like [`compile()`], but stops before [`Compilation::check_designs`].
pub fn compile_without_checks(roots: &[PathBuf], loader: &mut dyn Loader) -> Compilation {
    let files = build::load(roots, loader);
    let (unit, errors) = build::build(&files);
    let Files {
        sources,
        trees,
        roots,
        unreadable,
        imports,
        mut diagnostics,
        ..
    } = files;
    diagnostics.extend(errors);
    let programs = unit.machines.iter().map(|machine| {
        if machine.is_abstract || machine.has_errors {
            return None;
        }
        let lowered = lower(Arc::clone(machine));
        lowered
            .map(Arc::new)
            .map_err(|error| diagnostics.push(error))
            .ok()
    });
    let programs = programs.collect();
    let mut compilation = Compilation {
        sources,
        trees,
        roots,
        unreadable,
        imports: imports
            .iter()
            .map(|edges| edges.iter().map(|edge| edge.0).collect())
            .collect(),
        unit,
        programs,
        diagnostics,
    };
    compilation.sort_diagnostics();
    compilation
}

/// What came of a set of files.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// The root files, then what they import.
    pub sources: Sources,
    /// The syntax tree of each file.
    pub trees: IndexVec<FileId, tree::File>,
    /// The files that were asked for, each once.
    pub roots: Vec<FileId>,
    /// The roots that could not be read. They have no text, and an error at their start.
    pub unreadable: Vec<FileId>,
    /// What each file imports, in the order written.
    pub imports: IndexVec<FileId, Vec<FileId>>,
    /// What the files define.
    pub unit: Unit,
    /// The step program of each concrete machine that has no error, design checks aside.
    pub programs: IndexVec<MachineId, Option<Arc<Program>>>,
    /// The errors and warnings, sorted by place, with no repeats.
    pub diagnostics: Vec<Diagnostic>,
}

impl Compilation {
    /// Runs the design checks on the machines of the root files, and adds what they find.
    pub fn check_designs(&mut self) {
        let clashes = crate::emit::rust::find_name_clashes(self);
        self.diagnostics.extend(clashes);
        let programs = self.root_programs();
        let bugs = programs.flat_map(|(_, program)| {
            let bugs = crate::analysis::find_design_bugs(self, program).into_iter();
            bugs.map(|bug| Diagnostic {
                machine: Some(program.machine.decl.name.clone()),
                ..bug
            })
        });
        self.diagnostics.extend(bugs.collect::<Vec<_>>());
        self.sort_diagnostics();
    }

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

    /// A mistake in a base is found again in each heir, with other notes: the first is kept.
    fn sort_diagnostics(&mut self) {
        let mut seen = HashSet::new();
        self.diagnostics
            .retain(|found| seen.insert((found.primary.span, found.code, found.title.clone())));
        let is_too_many = self.diagnostics.len() > limits::DIAGNOSTICS;
        self.diagnostics
            .sort_by_key(|found| (!found.is_error(), found.primary.span));
        self.diagnostics.truncate(limits::DIAGNOSTICS);
        self.diagnostics.sort_by_key(|found| found.primary.span);

        let note = "there are more errors or warnings than can be shown".to_owned();
        if let Some(last) = self.diagnostics.last_mut().filter(|_| is_too_many)
            && !last.notes.contains(&note)
        {
            last.notes.push(note);
        }
    }
}

/// Adds a stand-alone script to `sources` as `path`, and checks it against a machine.
///
/// # Errors
/// The mistakes in the script, sorted by place.
pub fn compile_script(
    machine: &Machine,
    sources: &mut Sources,
    path: impl Into<PathBuf>,
    text: &str,
) -> Result<Script, Vec<Diagnostic>> {
    let file = sources.add(path, text);
    let (written, mut errors) = syntax::parse_script(sources, file);
    let (script, mistakes) = build::check_script(machine, &written);
    errors.extend(mistakes);
    errors.sort_by_key(|error| error.primary.span);
    errors.truncate(limits::DIAGNOSTICS);
    if errors.is_empty() {
        Ok(script)
    } else {
        Err(errors)
    }
}
