mod given;
mod inheritance;
mod limits;
mod mistakes;
mod queries;
mod references;
mod sugar;
mod values;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use fsm_dsl::Compilation;
use fsm_dsl::compile::compile_without_checks;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl_ir::model::Machine;

/// Compiles a text in which each line `== path` starts a file. The first file is the root.
fn compiled(text: &str) -> Compilation {
    let mut parts = text.split("\n== ");
    let root = PathBuf::from("main.fsm");
    let mut files = HashMap::from([(root.clone(), parts.next().unwrap().to_owned())]);
    for part in parts {
        let (path, text) = part.split_once('\n').unwrap();
        files.insert(path.into(), text.to_owned());
    }
    compile_without_checks(&[root], &mut files)
}

fn shown(compilation: &Compilation) -> String {
    render_all(&compilation.diagnostics, &compilation.sources, Style::Plain)
}

/// Compiles a text that must have no mistake.
fn accepted(text: &str) -> Compilation {
    let compilation = compiled(text);
    assert_eq!(shown(&compilation), "");
    compilation
}

/// The last machine of the root file of a text that must have no mistake.
fn machine(text: &str) -> Arc<Machine> {
    Arc::clone(accepted(text).root_machines().last().unwrap().1)
}
