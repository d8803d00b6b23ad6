//! The frame of one generated module.

use super::engine;
use super::family::Family;
use super::features::Features;
use super::getters::method_names;
#[cfg(feature = "reflect")]
use super::glue::Glue;
use super::idle::IdleTest;
use super::lints::Lints;
use super::literal::doc;
use super::output::{Output, Piece};
use super::plan::{Module, ModuleKind};
use super::printer::Printer;
use super::types;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::model::Type;

/// Prints a module, and what stands beside it.
pub(super) fn print(
    out: &mut Output,
    compilation: &Compiled,
    module: &Module,
    features: &Features,
) {
    let (name, ty) = (&module.name, module.type_name());
    if module.kind == ModuleKind::Tests {
        put!(out.text, "#[cfg(test)] #[allow(dead_code)] mod {name}");
        return out.braces(|out| contents(out, compilation, module, features));
    }
    for (host, home) in &module.types {
        if let (Type::Host(id), None) = (host, home) {
            let alias = types::host_alias(module, *host);
            put!(out.text, "#[allow(non_camel_case_types)] type {alias} =");
            out.piece(Piece::Host(*id));
            out.text.push_str(";\n");
        }
    }
    put!(
        out.text,
        "/// The machine `{}` and its types.",
        module.machine.decl.name
    );
    // A game need not use all of its API, nor export its host types.
    let lints =
        (Lints::default().and("dead_code", true)).and("private_interfaces", module.has_hosts());
    put!(out.text, "{lints} pub mod {name}");
    out.braces(|out| contents(out, compilation, module, features));
    put!(out.text, "#[allow(unused_imports)] pub use {name}::{ty};");
}

fn contents(out: &mut Output, compilation: &Compiled, module: &Module, features: &Features) {
    // Before 1.95, rustc refuses `use $crate as rt`.
    out.text.push_str("use ");
    out.piece(Piece::Runtime);
    put!(
        out.text,
        "::{{self as rt}};\npub use self::data::{};",
        module.type_name()
    );
    types::define(&mut out.text, module);

    #[cfg(feature = "reflect")]
    let glue = Glue::new(features, compilation, module);
    if let ModuleKind::Family(members) = module.kind {
        let family = Family::new(compilation, module, members);
        data(out, module, &family.definition());
        if features.engine {
            engine::family(out, &family);
        }
        return logic(&mut out.text, module, |out| {
            family.api(out);
            #[cfg(feature = "reflect")]
            if let Some(glue) = glue {
                glue.family(out, &family);
                return glue.with_lints(family.lints());
            }
            family.lints()
        });
    }

    let program = match module.kind {
        ModuleKind::Tests => compilation.program_for_tests(module.id),
        _ => compilation.programs[module.id].as_ref(),
    };
    let program = program.expect("a machine without errors has been lowered");
    let is_watched = features.trace && module.kind != ModuleKind::Tests;
    let printer = Printer::new(
        module,
        program,
        &compilation.sources,
        method_names(module),
        is_watched,
    );
    let idle = IdleTest::derive(program);
    let has_crowd = cfg!(feature = "crowd") && features.crowd && module.kind == ModuleKind::Machine;
    #[cfg(feature = "crowd")]
    let fast = has_crowd.then(|| crate::tables::FastTick::derive(program).unwrap_or_default());
    data(
        out,
        module,
        &printer.storage.definition(&module.type_name()),
    );
    logic(&mut out.text, module, |out| {
        printer.api(out, idle.as_ref(), has_crowd);
        printer.storage.define_cursors(out);
        printer.storage.define_clocks(out);
        printer.step(out);
        #[cfg(feature = "crowd")]
        if let Some(fast) = &fast {
            printer.fast_tick(out, fast);
        }
        #[cfg(feature = "reflect")]
        if let Some(glue) = glue {
            glue.machine(out, &printer);
            return glue.with_lints(printer.lints.take());
        }
        printer.lints.take()
    });
    #[cfg(feature = "crowd")]
    if let Some(fast) = &fast {
        printer.crowd(&mut out.text, fast);
    }

    if features.engine && module.kind == ModuleKind::Machine {
        engine::machine(out, &printer);
    }

    let needs_copy = module.has_hosts() || compilation.loadable.contains_key(&module.id);
    if needs_copy && module.kind != ModuleKind::Tests && !module.tests.is_empty() {
        print(
            out,
            compilation,
            &module.for_tests(compilation, "opaque".to_owned()),
            features,
        );
    } else {
        printer.tests(&mut out.text);
    }
}

fn data(out: &mut Output, module: &Module, definition: &str) {
    out.text.push_str("mod data");
    out.braces(|out| {
        let is_exported = module.kind != ModuleKind::Tests;
        if is_exported {
            put!(out.text, "#[allow(unused_imports, clippy::wildcard_imports)] use super::super::*;");
            let is_used = |ty: &&str| definition.contains(&format!(": {ty},"));
            let used = Vec::from_iter(["bool", "f32", "i32", "u64"].into_iter().filter(is_used));
            if !used.is_empty() {
                put!(out.text, "use ::core::primitive::{{{}}};", used.join(", "));
            }
        }
        put!(
            out.text,
            "{}#[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq,
            )]",
            doc(&module.machine.decl, "machine")
        );
        if is_exported {
            out.piece(Piece::Attributes);
        }
        out.text.push_str(definition);
    });
}

/// `items` gives the lints that it has not allowed on an item itself.
fn logic(out: &mut String, module: &Module, items: impl FnOnce(&mut String) -> Lints) {
    let mut text = String::new();
    let lints = items(&mut text);
    if module.interface_home.is_none() {
        types::implement(&mut text, module.interface, &module.machine.types);
    }
    let shared = module.interface.names();
    let is_borrowed = module.interface_home.is_some() && !module.interface.clips.is_empty();
    let imports = Lints::default().and("unused_imports", is_borrowed);
    put!(
        out,
        "{lints} mod logic {{ use ::core::time::Duration; {imports} use super::{{rt, {shared}}};\n{text}}}"
    );
}
