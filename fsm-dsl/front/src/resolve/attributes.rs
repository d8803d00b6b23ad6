//! Docs, `#[allow]`s and `#[was]`s.

use std::collections::HashMap;

use index_vec::IndexVec;

use super::report::Report;
use crate::syntax::tree::{Attributes, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic, Level};
use fsm_dsl_ir::model::{Decl, Machine, NodeId, Origin};
use fsm_dsl_ir::source::Span;

/// The warnings that the attributes silence.
pub fn allowed(attributes: &Attributes, report: &mut Report) -> Vec<Code> {
    let mut allowed = Vec::new();
    for name in &attributes.allowed {
        let error = match Code::ALL.iter().find(|code| code.name() == name.text) {
            Some(&code) if code.level() == Level::Warning => {
                if !allowed.contains(&code) {
                    allowed.push(code);
                }
                continue;
            }
            Some(_) => {
                let title = format!("`{}` is an error, so it cannot be allowed", name.text);
                Diagnostic::new(Code::Name, name.span, title)
            }
            None => report.unknown("warning", name, warnings()),
        };
        let names: Vec<_> = warnings().collect();
        report.error(error.note(format!("the warnings are {}", names.join(", "))));
    }
    allowed
}

fn warnings() -> impl Iterator<Item = &'static str> {
    let warnings = Code::ALL
        .iter()
        .filter(|code| code.level() == Level::Warning);
    warnings.map(|code| code.name())
}

/// A declaration that no warning depends on the surroundings of.
pub fn plain_decl(name: &Name, attributes: &Attributes, report: &mut Report) -> Decl {
    Decl {
        name: name.text.clone(),
        span: name.span,
        doc: attributes.doc.clone(),
        origin: Origin {
            inherited_from: None,
            allowed: allowed(attributes, report),
        },
        former_names: former_names(attributes),
    }
}

/// The names that the attributes say a declaration once had.
pub fn former_names(attributes: &Attributes) -> Vec<(String, Span)> {
    let names = attributes.former_names.iter();
    names.map(|name| (name.text.clone(), name.span)).collect()
}

/// Checks the former names of the children of each node, and of the values that it stores.
pub fn check_former_names_in(machine: &Machine, report: &mut Report) {
    let mut values = IndexVec::<NodeId, _>::from_vec(vec![Vec::new(); machine.nodes.len()]);
    for var in &machine.vars {
        values[var.owner].push(&var.decl);
    }
    values[NodeId::ROOT].extend(machine.stored_values().skip(machine.vars.len()));
    for (node, values) in machine.nodes.iter().zip(values) {
        check_former_names(
            node.children
                .iter()
                .map(|&child| &machine.nodes[child].decl),
            report,
        );
        check_former_names(values.into_iter(), report);
    }
}

/// Reports each former name that could mean two of these, since a save holds only the name.
pub fn check_former_names<'a>(decls: impl Iterator<Item = &'a Decl> + Clone, report: &mut Report) {
    let mut holders: HashMap<_, _> = decls
        .clone()
        .map(|it| (it.own_name(), (it, it.span)))
        .collect();
    for decl in decls {
        for (name, span) in &decl.former_names {
            let (holder, first) = *holders.entry(name).or_insert((decl, *span));
            let (title, label) = if holder.own_name() == name {
                (
                    format!("the former name `{name}` is still in use"),
                    "declared here",
                )
            } else if holder.name != decl.name {
                let title = format!(
                    "`{}` and `{}` both have the former name `{name}`",
                    holder.name, decl.name
                );
                (title, "first given here")
            } else {
                continue;
            };
            let error = Diagnostic::new(Code::Name, *span, title).related(first, label);
            report.error(error.help("a name in a save must mean one thing: give it to only one"));
        }
    }
}
