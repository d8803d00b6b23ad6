//! The whole compiler: names, types, design checks, tests and everything that is printed.
//!
//! A zero byte parts the root file from `base.fsm`, which it may import.

#![no_main]

use std::collections::HashMap;
use std::path::PathBuf;

use fsm_dsl::{Compilation, compile, compile_script};
use fsm_dsl::{diagram, dot, mermaid, rust};

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    fsm_fuzz::mutate(bytes, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let paths = ["root.fsm", "base.fsm"].map(PathBuf::from);
    let texts = text.splitn(2, '\0').map(str::to_owned);
    let mut files: HashMap<_, _> = paths.iter().cloned().zip(texts).collect();
    let compilation = compile(&paths[..1], &mut files);

    fsm_fuzz::inspect(&compilation.diagnostics, &compilation.sources);
    read_evidence(&compilation);
    for test in compilation.root_tests() {
        if let Some(program) = compilation.program_for_tests(test.machine) {
            fsm_fuzz::play(program, test.script.clone(), &compilation.sources);
        }
    }
    for (_, program) in compilation.root_programs() {
        let diagram =
            diagram::describe(&program.machine, &compilation, &diagram::Options::default());
        dot::print(&diagram);
        mermaid::print(&diagram);
    }
    if compilation.has_errors() {
        rust::stubs(&compilation);
        return;
    }
    for (id, machine) in compilation.root_machines() {
        let is_lowered = compilation.programs[id].is_some();
        assert!(
            is_lowered || machine.is_abstract,
            "an error went unreported"
        );
    }
    let rust = rust::text(&compilation, &rust::Features::all());
    if let Err(error) = syn::parse_file(&rust) {
        panic!("{error} in the generated Rust:\n{rust}");
    }
});

/// Evidence must be a script for one of the machines.
fn read_evidence(compilation: &Compilation) {
    let mut sources = compilation.sources.clone();
    for evidence in compilation
        .diagnostics
        .iter()
        .flat_map(|found| &found.evidence)
    {
        let mut programs = compilation.programs.iter().flatten();
        let is_script = programs.any(|program| {
            compile_script(&program.machine, &mut sources, "evidence", evidence).is_ok()
        });
        assert!(is_script, "no machine takes this evidence:\n{evidence}");
    }
}
