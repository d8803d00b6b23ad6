//! The driver: files to checked machines and their step programs.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use fsm_dsl_checks::{Effort, find_design_bugs_with};
use fsm_dsl_front::Trees;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::source::{Loader, tidy_path};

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
    let (compiled, trees) = fsm_dsl_front::compile(roots, loader);
    Compilation { compiled, trees }
}

/// What came of a set of files, and the syntax trees, which only an editor needs.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// What the later stages read.
    pub compiled: Compiled,
    /// The syntax tree of each file.
    pub trees: Trees,
}

impl Compilation {
    /// Runs the design checks on the machines of the root files, and adds what they find.
    pub fn check_designs(&mut self) {
        self.check_designs_with(Effort::Usual);
    }

    /// The same, with this effort.
    pub fn check_designs_with(&mut self, effort: Effort) {
        let mut found = fsm_dsl_emit::find_name_clashes(self);
        for (_, program) in self.root_programs() {
            let budget = effort.budget(&program.machine);
            for bug in find_design_bugs_with(self, program, effort, budget) {
                found.push(Diagnostic {
                    machine: Some(program.machine.decl.name.clone()),
                    ..bug
                });
            }
        }
        self.report(found);
    }
}

impl Deref for Compilation {
    type Target = Compiled;

    fn deref(&self) -> &Compiled {
        &self.compiled
    }
}

impl DerefMut for Compilation {
    fn deref_mut(&mut self) -> &mut Compiled {
        &mut self.compiled
    }
}
