//! The frame of one generated module.

use super::family::Family;
use super::features::Features;
#[cfg(feature = "reflect")]
use super::glue::Glue;
use super::literal::doc;
use super::output::{Output, Piece};
use super::plan::{Module, Role};
use super::printer::Printer;
use super::types;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::model::Type;

/// Lints on parts that a machine happens not to need, on names and guards that its designer chose,
/// and on shapes that follow the rules one for one. None could be mended where it is reported.
const ALLOWED: &str = "#[allow(
    unknown_lints, dead_code, invalid_nan_comparisons, private_interfaces, unreachable_code,
    unreachable_patterns, unused_comparisons, unused_imports,
    clippy::absurd_extreme_comparisons, clippy::approx_constant, clippy::assign_op_pattern,
    clippy::collapsible_if, clippy::collapsible_match, clippy::default_trait_access,
    clippy::derivable_impls, clippy::doc_markdown, clippy::double_comparisons,
    clippy::duration_suboptimal_units, clippy::enum_variant_names, clippy::eq_op, clippy::float_cmp,
    clippy::if_not_else, clippy::if_same_then_else, clippy::impossible_comparisons,
    clippy::match_same_arms, clippy::needless_ifs,
    clippy::match_single_binding, clippy::match_wildcard_for_single_variants,
    clippy::needless_bitwise_bool, clippy::neg_cmp_op_on_partial_ord, clippy::nonminimal_bool,
    clippy::redundant_comparisons, clippy::self_assignment, clippy::should_implement_trait,
    clippy::single_match, clippy::struct_excessive_bools, clippy::struct_field_names,
    clippy::too_many_lines, clippy::trivially_copy_pass_by_ref, clippy::unreadable_literal,
    clippy::unused_self,
)]";

/// Prints a module, and what stands beside it.
pub(super) fn print(
    out: &mut Output,
    compilation: &Compiled,
    module: &Module,
    features: &Features,
) {
    let (name, ty) = (&module.name, module.type_name());
    if module.role == Role::Tests {
        put!(out.text, "#[cfg(test)] {ALLOWED} mod {name}");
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
    put!(out.text, "{ALLOWED} pub mod {name}");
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
    if let Role::Family(members) = module.role {
        let family = Family::new(compilation, module, members);
        data(out, module, &family.definition());
        return logic(&mut out.text, module, |out| {
            family.api(out);
            #[cfg(feature = "reflect")]
            if let Some(glue) = glue {
                glue.family(out, &family);
            }
        });
    }

    let program = compilation.programs[module.id].as_ref();
    let program = program.expect("a machine without errors has been lowered");
    let mut printer = Printer::new(module, program, &compilation.sources);
    printer.is_watched = features.trace && module.role != Role::Tests;
    #[cfg(feature = "crowd")]
    let has_crowd = features.crowd && module.role == Role::Machine;
    #[cfg(feature = "crowd")]
    if has_crowd {
        printer.fast = crate::tables::FastTick::derive(program);
    }
    let mut definition = format!("pub struct {} {{", module.type_name());
    for field in &printer.storage.fields {
        put!(definition, "pub(super) {}: {},", field.name, field.ty);
    }
    data(out, module, &(definition + "}"));
    logic(&mut out.text, module, |out| {
        printer.api(out);
        printer.storage.define_cursors(out);
        printer.step(out);
        #[cfg(feature = "crowd")]
        if let Some(fast) = &printer.fast {
            printer.fast_tick(out, fast);
        }
        #[cfg(feature = "reflect")]
        if let Some(glue) = glue {
            glue.machine(out, &printer);
        }
    });
    #[cfg(feature = "crowd")]
    if has_crowd {
        printer.crowd(&mut out.text);
    }

    let has_hosts = (module.interface.types()).any(|ty| matches!(ty, Type::Host(_)));
    if has_hosts && module.role != Role::Tests && !module.tests.is_empty() {
        print(
            out,
            compilation,
            &module.for_tests("opaque".to_owned()),
            features,
        );
    } else {
        printer.tests(&mut out.text);
    }
}

fn data(out: &mut Output, module: &Module, definition: &str) {
    out.text.push_str("mod data");
    out.braces(|out| {
        let is_exported = module.role != Role::Tests;
        if is_exported {
            put!(out.text, "#[allow(clippy::wildcard_imports)] use super::super::*;");
            put!(out.text, "use ::core::primitive::{{bool, f32, i32, u64}};");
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

fn logic(out: &mut String, module: &Module, items: impl FnOnce(&mut String)) {
    let shared = module.interface.names();
    put!(
        out,
        "mod logic {{ use ::core::time::Duration; use super::{{rt, {shared}}};"
    );
    items(out);
    if module.interface_home.is_none() {
        types::implement(out, module.interface, &module.machine.types);
    }
    out.push_str("}\n");
}
