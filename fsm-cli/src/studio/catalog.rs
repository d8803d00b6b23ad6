//! The machines and the problems of the files as they are saved now.

use std::path::{Path, PathBuf};
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::compile::Compilation;
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::model::Machine;
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render};
use fsm_dsl::source::{Sources, Span};

use super::protocol::Problem;
use crate::project::Project;

/// The most errors and warnings that the page lists.
const MOST_PROBLEMS: usize = 100;

/// What tells a machine from all others, from one save to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MachineKey {
    pub file: PathBuf,
    pub name: String,
}

/// A machine that is not abstract.
pub struct Listing {
    pub key: MachineKey,
    pub compilation: Rc<Compilation>,
    /// `None` if it has errors.
    pub program: Option<Arc<Program>>,
}

/// A script that shows a problem, and the machine that it is for.
pub type Evidence = (String, MachineKey);

/// What came of the files.
pub struct Catalog {
    pub machines: Vec<Listing>,
    /// Errors first.
    pub problems: Vec<(Problem, Option<Evidence>)>,
}

impl MachineKey {
    fn of(machine: &Machine, sources: &Sources) -> Self {
        Self {
            file: sources[machine.decl.span.file].path.clone(),
            name: machine.decl.name.clone(),
        }
    }

    /// What the page knows it by.
    pub fn id(&self) -> String {
        format!("{}#{}", self.file.display(), self.name)
    }

    /// Its name and its file, within the folder that was opened.
    pub fn in_full(&self, opened: &Path) -> String {
        let file = self.file.strip_prefix(opened).ok();
        let file = file.filter(|it| it.file_name().is_some());
        format!("{} ({})", self.name, file.unwrap_or(&self.file).display())
    }
}

impl Catalog {
    /// Lists what a project holds.
    pub fn new(project: Project) -> Self {
        let mut found = Vec::from_iter(project.diagnostics());
        found.sort_by_key(|(found, _)| found.code.level());
        let problems = found
            .into_iter()
            .take(MOST_PROBLEMS)
            .map(|(found, sources)| {
                let mut compilations = project.compilations.iter();
                let compilation = compilations.find(|it| ptr::eq(&it.sources, sources));
                let evidence = compilation.and_then(|it| evidence(found, it));
                (problem(found, sources, evidence.is_some()), evidence)
            });
        let problems = problems.collect();

        let mut machines = Vec::new();
        for compilation in project.compilations.into_iter().map(Rc::new) {
            let concrete = compilation.root_machines().filter(|it| !it.1.is_abstract);
            machines.extend(concrete.map(|(id, machine)| Listing {
                key: MachineKey::of(machine, &compilation.sources),
                compilation: compilation.clone(),
                program: compilation.programs[id].clone(),
            }));
        }
        Self { machines, problems }
    }

    /// The machine, if it is there.
    pub fn find(&self, key: &MachineKey) -> Option<&Listing> {
        self.machines.iter().find(|listing| listing.key == *key)
    }

    /// The machines that can run.
    pub fn runnable(&self) -> impl Iterator<Item = &MachineKey> + Clone {
        let runnable = self.machines.iter().filter(|it| it.program.is_some());
        runnable.map(|listing| &listing.key)
    }

    /// Whether any problem is an error.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|(problem, _)| problem.is_error)
    }
}

fn problem(found: &Diagnostic, sources: &Sources, has_evidence: bool) -> Problem {
    let rendered = render(found, sources, Style::Plain);
    let (title, text) = rendered.split_once('\n').unwrap_or((&rendered, ""));
    let span @ Span { file, .. } = found.primary.span;
    let (file, line) = (sources[file].path.display(), sources.position(span).line);
    Problem {
        is_error: found.is_error(),
        title: title.to_owned(),
        place: format!("{file}:{line}"),
        text: text.to_owned(),
        has_evidence,
    }
}

fn evidence(found: &Diagnostic, compilation: &Compilation) -> Option<Evidence> {
    let script = found.evidence.clone()?;
    // The machine around the place, unless the check was of one of its heirs.
    let around = compilation.machine_at(found.primary.span).into_iter();
    let machine = around
        .chain(compilation.root_machines().map(|(_, machine)| machine))
        .find(|it| (found.machine.as_ref()).is_none_or(|name| *name == it.decl.name))?;
    Some((script, MachineKey::of(machine, &compilation.sources)))
}
