//! Stubs of machines with errors, so that the code that uses them draws none of its own.
//!
//! rustc does not report a name that is missing from a module where `compile_error!` stands, and
//! checks nothing that depends on one. So every name here leads into the module with the errors.
//! Unlike an API printed from what could be read, this also covers what a syntax error swallowed.

use std::collections::BTreeSet;

use super::getters::state_enum;
use super::names::{self, camel};
use super::output::{Output, Piece};
use super::plan::{ModuleKind, plan};
use fsm_dsl_ir::Compiled;

/// The modules and types that the root files would have given, with a place for the errors.
pub fn stubs(compilation: &Compiled) -> Vec<Piece> {
    let mut expected = Vec::new();
    for module in plan(compilation)
        .iter()
        .filter(|it| it.kind != ModuleKind::Tests)
    {
        let machine = module.machine;
        let enums = module
            .state_enums()
            .map(|holder| state_enum(machine, holder).0);
        let declared = module
            .types
            .iter()
            .map(|(ty, _)| camel(machine.types.name(*ty)));
        expected.push((machine.decl.name.clone(), enums.chain(declared).collect()));
    }
    // A file that gave no machine was probably meant to give one of its own name.
    for &file in &compilation.roots {
        let mut machines = compilation.root_machines();
        if !machines.any(|(_, machine)| machine.decl.span.file == file) {
            let stem = compilation.sources[file]
                .path
                .file_stem()
                .unwrap_or_default();
            expected.push((names::snake(&stem.to_string_lossy()), Vec::new()));
        }
    }

    let mut out = Output::default();
    let first = expected.first().map(|(name, _)| names::module(name));
    let errors = format!("__{}_errors", names::bare(&first.unwrap_or_default()));
    // A glob gives way to the caller's own items, so a wrong guess costs nothing.
    put!(out.text, "#[allow(unused_imports)] pub use {errors}::*;");
    put!(
        out.text,
        "#[allow(unused_imports, missing_docs)] mod {errors}"
    );
    out.braces(|out| {
        out.piece(Piece::Errors);
        let mut seen = BTreeSet::new();
        for (machine, declared) in expected {
            let (module, ty) = (
                names::module(names::bare(&machine)),
                camel(names::bare(&machine)),
            );
            if !seen.insert(module.clone()) || !seen.insert(ty.clone()) {
                continue;
            }
            let fixed = names::TYPES.iter().chain(&[
                "Clip",
                "Layer",
                "State",
                "Game",
                "IndexedGame",
                "Queries",
            ]);
            let mut types: BTreeSet<_> = fixed.map(|name| (*name).to_owned()).collect();
            types.extend::<Vec<_>>(declared);
            put!(
                out.text,
                "pub use self::{module}::{ty}; pub mod {module} {{"
            );
            for name in types
                .into_iter()
                .filter(|name| *name != ty)
                .chain([ty.clone()])
            {
                put!(out.text, "pub use super::__Missing as {name};");
            }
            out.text.push_str("}\n");
        }
    });
    out.finish()
}
