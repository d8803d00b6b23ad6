//! The front end of the `.fsm` compiler: [`syntax`] reads text, `resolve` gives its names and
//! types, and `lower` makes step programs, settling all that the language means.
//!
//! Use it through `fsm-dsl`. The API is unstable.

#![deny(missing_docs)]

mod lower;
mod resolve;
pub mod syntax;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::interpret::Instance;
use fsm_dsl_ir::model::{Machine, Script};
use fsm_dsl_ir::program::Program;
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::source::{FileId, Loader, Sources};
use fsm_dsl_ir::{Compiled, limits};
use index_vec::IndexVec;

pub use lower::with_separate_clocks;
pub use resolve::misspelled;

/// The syntax tree of each file.
pub type Trees = IndexVec<FileId, syntax::tree::File>;

/// Reads, checks and lowers the files `roots` and all that they import.
pub fn compile(roots: &[PathBuf], loader: &mut dyn Loader) -> (Compiled, Trees) {
    let files = resolve::load(roots, loader);
    let (unit, errors) = resolve::build(&files);
    let mut diagnostics = files.diagnostics;
    diagnostics.extend(errors);
    let mut programs = IndexVec::new();
    for machine in &unit.machines {
        let is_runnable = !machine.is_abstract && !machine.has_errors;
        let lowered = is_runnable
            .then(|| lower::lower(machine, &files.sources))
            .transpose();
        programs.push(
            lowered
                .unwrap_or_else(|error| {
                    diagnostics.push(error);
                    None
                })
                .map(Arc::new),
        );
    }
    let mut compiled = Compiled {
        loadable: BTreeMap::new(),
        sources: files.sources,
        roots: files.roots,
        unreadable: files.unreadable,
        imports: files.written_imports,
        unit,
        programs,
        diagnostics: Vec::new(),
    };
    diagnostics.extend(check_situations(&mut compiled));
    compiled.report(diagnostics);
    (compiled, files.trees)
}

/// Finds the tests whose `given` is impossible, and lowers what the others need.
fn check_situations(compiled: &mut Compiled) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for test in compiled
        .unit
        .tests
        .iter()
        .filter(|it| !it.script.given.is_empty())
    {
        let Some(usual) = compiled.program_for_tests(test.machine) else {
            continue;
        };
        let program = program_for_script(usual, &test.script, &compiled.sources);
        errors.extend(Instance::given(&program, &test.script).err());
        if !Arc::ptr_eq(usual, &program) {
            compiled.loadable.insert(test.machine, program);
        }
    }
    errors
}

/// The program itself, or one [`with_separate_clocks`] if the script's `given` needs that.
pub fn program_for_script(
    program: &Arc<Program>,
    script: &Script,
    sources: &Sources,
) -> Arc<Program> {
    match script.needs_loading(program) {
        true => with_separate_clocks(program, sources),
        false => Arc::clone(program),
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
    let (script, mistakes) = resolve::check_script(machine, &written);
    errors.extend(mistakes);
    sort_by_key(&mut errors, |error| error.primary.span);
    errors.truncate(limits::DIAGNOSTICS);
    if errors.is_empty() {
        Ok(script)
    } else {
        Err(errors)
    }
}
