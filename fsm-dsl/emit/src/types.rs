//! The public types beside a machine.

use super::arms::Arm;
use super::game;
use super::getters::{leaves, state_enum};
use super::layers::Layer;
use super::lints::Lints;
use super::literal::{doc, list};
use super::names::{camel, snake};
use super::ordinal::Ordinal;
use super::plan::{Module, ModuleKind, declaration};
use crate::Interface;
use crate::literal::InRust;
use fsm_dsl_ir::model::{Clip, Enum, Message, NodeId, Type, Types};

const DERIVE_DATA: &str = "#[derive(Clone, Copy, Debug, PartialEq)]";
const DERIVE_LABEL: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]";

const REEXPORT: &str = "#[allow(unused_imports)] pub use";

/// Prints the types that a module defines, and re-exports those that another does.
pub(super) fn define(out: &mut String, module: &Module) {
    let (machine, types) = (module.machine, &*module.machine.types);
    for (ty, home) in &module.types {
        let name = camel(types.name(*ty));
        match (ty, home) {
            (_, Some(home)) => put!(out, "{REEXPORT} super::{home}::{name};"),
            (Type::Enum(id), None) => define_enum(out, &types.enums[*id]),
            _ => {
                let host = match module.kind {
                    ModuleKind::Tests => "u32".to_owned(),
                    _ => format!("super::{}", host_alias(module, *ty)),
                };
                put!(
                    out,
                    "{}pub type {name} = {host};",
                    doc(declaration(types, *ty), "type")
                );
            }
        }
    }
    match &module.interface_home {
        Some(home) => put!(
            out,
            "{REEXPORT} super::{home}::{{{}}};",
            module.interface.names()
        ),
        None => {
            define_interface(out, module.interface, types);
            if module.interface.asks() {
                game::define_traits(out, module.interface, types);
            }
        }
    }
    for holder in module.state_enums() {
        match holder {
            NodeId::ROOT => put!(out, "/// The innermost states that are in no region."),
            _ => out.push_str(&doc(&machine.nodes[holder].decl, "innermost states of")),
        }
        let (name, states) = (state_enum(machine, holder).0, leaves(machine, holder));
        let lints = Lints::of_enum(&name, states.iter().map(|it| machine.name_of(*it)));
        put!(out, "{lints}{DERIVE_LABEL} pub enum {name} {{");
        for state in states {
            let decl = &machine.nodes[state].decl;
            put!(out, "{}{},", doc(decl, "state"), camel(&decl.name));
        }
        out.push_str("}\n");
    }
}

/// The alias of a host type that stands where `fsm!` does, and so sees what the caller sees.
pub(super) fn host_alias(module: &Module, ty: Type) -> String {
    let name = camel(module.machine.types.name(ty));
    format!("__{}_{name}", module.type_name())
}

fn define_enum(out: &mut String, declared: &Enum) {
    let (docs, name) = (doc(&declared.decl, "enum"), camel(&declared.decl.name));
    let lints = Lints::of_enum(&name, declared.variants.iter().map(|it| &it.decl.name));
    put!(
        out,
        "{docs}{lints}{DERIVE_LABEL} #[derive(Default)] pub enum {name} {{"
    );
    let mut default = "#[default]";
    for variant in &declared.variants {
        let (docs, name) = (doc(&variant.decl, "variant"), camel(&variant.decl.name));
        let number = variant.number.map(|number| format!("= {number}"));
        put!(
            out,
            "{docs}{default} {name} {},",
            number.unwrap_or_default()
        );
        default = "";
    }
    out.push_str("}\n");
}

fn define_interface(out: &mut String, interface: Interface, types: &Types) {
    let fields = interface
        .inputs
        .iter()
        .map(|it| (&*it.decl.name, it.ty == Type::Bool));
    let inputs = Lints::of_struct("Inputs", &Vec::from_iter(fields));
    let [events, actions] = [("Event", interface.events), ("Action", interface.actions)]
        .map(|(name, all)| Lints::of_enum(name, all.iter().map(|it| &it.decl.name)));
    let clips = Lints::of_enum("Clip", interface.clips.iter().map(|it| &it.decl.name));
    put!(
        out,
        "/// What the game gives at each step.\n{inputs}{DERIVE_DATA} pub struct Inputs {{"
    );
    for input in interface.inputs {
        let (docs, name) = (doc(&input.decl, "input"), snake(&input.decl.name));
        put!(out, "{docs}pub {name}: {},", field_type(types, input.ty));
    }

    put!(
        out,
        "}}\n/// What the game sends.\n{events}{DERIVE_DATA} pub enum Event {{"
    );
    define_variants(out, interface.events, "event", types);
    if !interface.clips.is_empty() {
        put!(out, "/// A clip has played to its end.\nAnimEnd(Clip),");
    }

    put!(
        out,
        "}}\n/// What the game is asked to do.\n{actions}{DERIVE_DATA} pub enum Action {{"
    );
    define_variants(out, interface.actions, "action", types);
    if !interface.clips.is_empty() {
        put!(
            out,
            "/// Play a clip from its start, and forget the end of the one that it replaces.\nPlay(Clip),"
        );
        put!(
            out,
            "}}\n/// An animation clip.\n{clips}{DERIVE_LABEL} pub enum Clip {{"
        );
        for clip in interface.clips {
            put!(
                out,
                "{}{},",
                doc(&clip.decl, "clip"),
                camel(&clip.decl.name)
            );
        }
    }
    if interface.has_layers() {
        let layers = interface.layers();
        let variants = Vec::from_iter(layers.iter().map(|it| it.variant()));
        let lints = Lints::of_enum("Layer", &variants);
        put!(
            out,
            "}}\n/// A part of the body with a current clip of its own.\n{lints}{DERIVE_LABEL} pub enum Layer {{"
        );
        for (layer, variant) in layers.iter().zip(&variants) {
            put!(out, "/// The clips of {}.\n{variant},", layer.description());
        }
    }
    out.push_str("}\n");
}

fn define_variants(out: &mut String, messages: &[Message], what: &str, types: &Types) {
    for message in messages {
        put!(
            out,
            "{}{}",
            doc(&message.decl, what),
            camel(&message.decl.name)
        );
        if !message.fields.is_empty() {
            let fields = message.fields.iter().map(|field| {
                let (docs, name) = (doc(&field.decl, "field"), snake(&field.decl.name));
                format!("{docs}{name}: {}", field_type(types, field.ty))
            });
            put!(out, "{{ {} }}", list(fields));
        }
        out.push(',');
    }
}

/// A type, as the machine's own module writes it.
pub(super) fn field_type(types: &Types, ty: Type) -> String {
    match ty {
        Type::Duration => "::core::time::Duration".to_owned(),
        Type::Enum(_) | Type::Host(_) => camel(types.name(ty)),
        _ => types.rust_type(ty),
    }
}

/// Prints the `impl` blocks of an interface's types.
pub(super) fn implement(out: &mut String, interface: Interface, types: &Types) {
    if interface.asks() {
        game::implement_traits(out, interface, types);
    }
    if interface.inputs.iter().all(|input| input.default.is_some()) {
        let defaults = || {
            interface
                .inputs
                .iter()
                .filter_map(|it| Some((it.ty, it.default?)))
        };
        let are_zero = defaults().all(|(ty, value)| value == ty.zero());
        let lints = Lints::default().and("clippy::derivable_impls", are_zero);
        let lints = defaults().fold(lints, |lints, (_, value)| lints.and_of_value(value));
        let inputs = default_inputs(interface, types);
        put!(
            out,
            "{lints} impl Default for Inputs {{ fn default() -> Self {{ {inputs} }} }}"
        );
    }
    if interface.clips.is_empty() {
        return;
    }
    let clips = interface.clips;
    let ty = Ordinal::new(
        "Self".to_owned(),
        clips.iter().map(|it| camel(&it.decl.name)),
    );
    let by_clip = |value: fn(&Clip) -> String, otherwise| {
        let arms = clips
            .iter()
            .enumerate()
            .map(|(at, clip)| Arm::new([at], value(clip)));
        ty.matching("self", arms.collect(), otherwise)
    };
    let names = by_clip(|clip| format!("{:?}", clip.decl.name), "");
    let looping = by_clip(|clip| clip.is_looping.to_string(), "false");
    let lints = Lints::default().and("clippy::unused_self", looping == "false");
    put!(
        out,
        "impl Clip {{
            /// Its name as written.
            #[must_use] pub const fn name(self) -> &'static str {{ {names} }}
            /// Whether it repeats, and so has no end to send.
            {lints} #[must_use] pub const fn is_looping(self) -> bool {{ {looping} }}"
    );
    if interface.has_layers() {
        let layers = by_clip(|clip| format!("Layer::{}", Layer::of(clip).variant()), "");
        put!(
            out,
            "/// The layer in which it replaces the current clip.
            #[must_use] pub const fn layer(self) -> Layer {{ {layers} }}"
        );
    }
    out.push_str("}\n");
}

/// `Inputs` with each default, and zero where there is none.
pub(super) fn default_inputs(interface: Interface, types: &Types) -> String {
    let fields = interface.inputs.iter().map(|input| {
        let value = types.public_value(input.ty, input.default.unwrap_or(input.ty.zero()));
        format!("{}: {value}", snake(&input.decl.name))
    });
    format!("Inputs {{ {} }}", list(fields))
}

/// A variant of `Event` or `Action`, with a value or a pattern for each field.
pub(super) fn construct(
    ty: &str,
    message: &Message,
    values: impl Iterator<Item = String>,
) -> String {
    let variant = camel(&message.decl.name);
    if message.fields.is_empty() {
        return format!("{ty}::{variant}");
    }
    let fields = message.fields.iter().zip(values).map(|(field, value)| {
        let name = snake(&field.decl.name);
        if name == value {
            name
        } else {
            format!("{name}: {value}")
        }
    });
    format!("{ty}::{variant} {{ {} }}", list(fields))
}

/// A pattern for a variant of `Event` or `Action`, which binds these fields to their own names.
pub(super) fn pattern(ty: &str, message: &Message, bound: &[usize]) -> String {
    let variant = camel(&message.decl.name);
    if message.fields.is_empty() {
        return format!("{ty}::{variant}");
    }
    let names = bound
        .iter()
        .map(|&field| snake(&message.fields[field].decl.name));
    let rest = (bound.len() < message.fields.len()).then(|| "..".to_owned());
    format!("{ty}::{variant} {{ {} }}", list(names.chain(rest)))
}
