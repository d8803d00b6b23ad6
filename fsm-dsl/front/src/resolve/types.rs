//! Declares the enums and host types, and resolves their names.

use std::collections::{HashMap, HashSet};

use super::attributes::{check_former_names, plain_decl};
use super::globals::{Globals, Lookup, Visibility};
use super::report::{Report, declared_twice, reserved, suggest};
use crate::syntax::tree::{self, Attributes, MemberKind, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Enum, HostType, Symbol, Type, Types, Variant};
use fsm_dsl_ir::source::Span;

const BUILT_IN: [(&str, Type); 4] = [
    ("bool", Type::Bool),
    ("i32", Type::Int),
    ("f32", Type::Float),
    ("duration", Type::Duration),
];

/// The types that a machine declares or inherits, and where.
pub type LocalTypes = HashMap<String, (Span, Type)>;

/// The types of a compilation, while they are declared.
pub struct TypeTable<'t> {
    pub types: Types,
    pub globals: Globals<'t, Type>,
    /// The enums that may have lost a variant to a syntax error.
    pub incomplete: HashSet<Type>,
}

impl<'t> TypeTable<'t> {
    pub fn new(visibility: &'t Visibility<'t>) -> Self {
        Self {
            types: Types::default(),
            globals: Globals::new(visibility),
            incomplete: HashSet::new(),
        }
    }

    /// Declares an item if it is a type.
    pub fn declare_item(&mut self, item: &'t tree::Item, report: &mut Report) {
        let attributes = &item.attributes;
        let (name, ty) = match &item.kind {
            tree::ItemKind::Enum(it) => (&it.name, self.add_enum(it, attributes, None, report)),
            tree::ItemKind::HostType(it) => (&it.name, self.add_host(it, attributes, None, report)),
            _ => return,
        };
        self.globals.declare(name, ty, report);
    }

    /// Declares the types in a machine's text, and appends them to `found`.
    pub fn declare_members(
        &mut self,
        machine: &str,
        body: &'t tree::Body,
        found: &mut Vec<(&'t Name, Type)>,
        report: &mut Report,
    ) {
        let owner = Some(machine);
        for tree::Member {
            attributes, kind, ..
        } in &body.members
        {
            match kind {
                MemberKind::Enum(it) => {
                    found.push((&it.name, self.add_enum(it, attributes, owner, report)))
                }
                MemberKind::HostType(it) => {
                    found.push((&it.name, self.add_host(it, attributes, owner, report)))
                }
                // Out of place there, but its uses should not be errors too.
                MemberKind::Node(node) | MemberKind::AbstractState(node) => {
                    self.declare_members(machine, &node.body, found, report)
                }
                _ => {}
            }
        }
    }

    /// Brings a machine's own types into its scope, after those that it inherits.
    pub fn extend_scope(&self, scope: &mut LocalTypes, own: &[(&Name, Type)], report: &mut Report) {
        for &(name, ty) in own {
            let earlier = scope.get(&name.text).copied();
            if let Some((first, _)) = earlier.or_else(|| self.globals.in_sight(name).next()) {
                report.error(declared_twice(name, first));
                scope.insert(name.text.clone(), (first, Type::Error));
            } else {
                scope.insert(name.text.clone(), (name.span, ty));
            }
        }
    }

    fn add_host(
        &mut self,
        host: &tree::HostType,
        attributes: &Attributes,
        owner: Option<&str>,
        report: &mut Report,
    ) -> Type {
        let decl = plain_decl(&host.name, attributes, report);
        let (true, Some(rust)) = (is_free(&host.name, report), &host.rust) else {
            return Type::Error;
        };
        let id = self.types.hosts.push(HostType {
            decl,
            owner: owner.map(str::to_owned),
            rust: rust.value.clone(),
            key: crate::syntax::squeezed(&rust.value),
            rust_span: rust.span,
        });
        report.refer(host.name.span, Symbol::Host(id), host.name.span);
        Type::Host(id)
    }

    fn add_enum(
        &mut self,
        written: &tree::Enum,
        attributes: &Attributes,
        owner: Option<&str>,
        report: &mut Report,
    ) -> Type {
        let name = &written.name;
        let decl = plain_decl(name, attributes, report);
        if written.variants.is_empty() && !written.has_errors {
            let title = format!("the enum `{}` has no variants", name.text);
            report.error(
                Diagnostic::new(Code::Structure, name.span, title).help("give it at least one"),
            );
        }
        if !is_free(name, report) || written.variants.is_empty() {
            return Type::Error;
        }
        let id = self.types.enums.push(Enum {
            decl,
            owner: owner.map(str::to_owned),
            variants: variants(written, report).into(),
        });
        report.refer(name.span, Symbol::Enum(id), name.span);
        for (variant, Variant { decl, .. }) in self.types.enums[id].variants.iter_enumerated() {
            report.refer(decl.span, Symbol::Variant(id, variant), decl.span);
        }
        if written.has_errors {
            self.incomplete.insert(Type::Enum(id));
        }
        Type::Enum(id)
    }
}

fn is_free(name: &Name, report: &mut Report) -> bool {
    let is_taken = BUILT_IN.iter().any(|&(word, _)| word == name.text);
    if is_taken {
        report.error(reserved(name, "a type of the language"));
    }
    !is_taken
}

/// The variants, always such that Rust accepts them.
fn variants(written: &tree::Enum, report: &mut Report) -> Vec<Variant> {
    let mut names = HashMap::new();
    let mut variants = Vec::new();
    let mut are_numbers_sound = !written.has_errors;
    for variant in &written.variants {
        if let Some(first) = names.insert(&variant.name.text, variant.name.span) {
            report.error(declared_twice(&variant.name, first));
            continue;
        }
        let number = variant.number.as_ref().and_then(|number| {
            match number.kind {
                tree::ExprKind::Int(number) => return Some(number),
                tree::ExprKind::Error => {}
                _ => {
                    let title = "a variant's number must be a plain whole number";
                    report.error(Diagnostic::new(Code::Type, number.span, title));
                }
            }
            are_numbers_sound = false;
            None
        });
        let decl = plain_decl(&variant.name, &variant.attributes, report);
        variants.push(Variant { decl, number });
    }
    check_former_names(variants.iter().map(|it| &it.decl), report);
    if are_numbers_sound && let Some(error) = misnumbered(&variants) {
        report.error(error.note("a variant with no number has one more than the variant before"));
        are_numbers_sound = false;
    }
    if !are_numbers_sound {
        variants
            .iter_mut()
            .for_each(|variant| variant.number = None);
    }
    variants
}

fn misnumbered(variants: &[Variant]) -> Option<Diagnostic> {
    let mut taken = HashMap::new();
    let mut next = Some(0);
    for Variant { decl, number } in variants {
        let Some(number) = number.or(next) else {
            let title = format!("the number of `{}` does not fit in an `i32`", decl.name);
            return Some(Diagnostic::new(Code::Type, decl.span, title));
        };
        if let Some(first) = taken.insert(number, decl) {
            let title = format!(
                "`{}` and `{}` both have the number {number}",
                first.name, decl.name
            );
            return Some(
                Diagnostic::new(Code::Structure, decl.span, title).related(first.span, ""),
            );
        }
        next = number.checked_add(1);
    }
    None
}

/// The types that one machine's text, or a script for it, can name.
#[derive(Clone, Copy)]
pub struct TypeScope<'a> {
    pub local: &'a LocalTypes,
    /// `None` for a script that stands in no file.
    pub table: Option<&'a TypeTable<'a>>,
    /// Whether a base is missing, which may have declared any name.
    pub is_partial: bool,
}

impl TypeScope<'_> {
    /// The type that a name stands for. `None` is what a syntax error leaves.
    pub fn resolve(&self, name: Option<&Name>, report: &mut Report) -> Type {
        let ty = name.and_then(|name| self.find(name, report));
        if let None | Some(Type::Error) = ty {
            report.already_reported();
        }
        ty.unwrap_or(Type::Error)
    }

    fn find(&self, name: &Name, report: &mut Report) -> Option<Type> {
        if let Some(&(_, ty)) = BUILT_IN.iter().find(|&&(word, _)| word == name.text) {
            return Some(ty);
        }
        let found = match (self.local.get(&name.text), self.table) {
            (Some(&(definition, ty)), _) => Lookup::Found(definition, ty),
            (None, Some(table)) => table.globals.find(name, report),
            (None, None) => Lookup::Unknown,
        };
        match found {
            Lookup::Found(definition, ty) => {
                match ty {
                    Type::Enum(id) => report.refer(name.span, Symbol::Enum(id), definition),
                    Type::Host(id) => report.refer(name.span, Symbol::Host(id), definition),
                    _ => {}
                }
                return Some(ty);
            }
            Lookup::Unknown if !self.is_partial => {
                let error = self.unknown(name, report);
                report.error(error);
            }
            _ => {}
        }
        None
    }

    fn unknown(&self, name: &Name, report: &mut Report) -> Diagnostic {
        let counterpart = match name.text.as_str() {
            "i8" | "i16" | "i64" | "isize" | "u8" | "u16" | "u32" | "u64" | "usize" | "int"
            | "integer" => Some("i32"),
            "f64" | "float" | "double" | "number" => Some("f32"),
            "boolean" => Some("bool"),
            _ => None,
        };
        let globals = self
            .table
            .iter()
            .flat_map(|table| table.globals.names(name.span.file));
        let local = self.local.keys().map(String::as_str);
        let candidates = local.chain(globals).chain(BUILT_IN.map(|(word, _)| word));
        let mut error = report.unknown("type", name, candidates);
        if let Some(counterpart) = counterpart {
            error = suggest(error, counterpart);
        } else if error.help.is_none() {
            error = error
                .note("the language's own types are `bool`, `i32`, `f32` and `duration`")
                .help(format!(
                    "to pass a Rust value through, declare `type {} = ..`",
                    name.text
                ));
        }
        match self.table {
            Some(table) => table.globals.hint_import(name, error),
            None => error,
        }
    }
}
