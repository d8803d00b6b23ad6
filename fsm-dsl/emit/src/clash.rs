//! The `name_clash` check: names that differ in the text and would not in Rust.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::getters::{getters, leaves, state_enum};
use super::layers::BASE;
use super::names::{self, camel, snake};
use super::plan::{Module, ModuleKind, declaration, plan};
use crate::Interface;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Decl, NodeId, Type};

/// Finds the names that would collide in the Rust for the root files.
pub fn find_name_clashes(compilation: &Compiled) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let modules = plan(compilation);
    let sound = || modules.iter().filter(|module| !module.machine.has_errors);

    let items = sound().flat_map(|module| {
        let exported = (module.kind != ModuleKind::Tests).then(|| module.type_name());
        let names = [module.name.clone()].into_iter().chain(exported);
        names.map(|name| (name, &module.machine.decl))
    });
    check(&mut found, "item", &[], items);
    // Such a module would hide the macro from its own call.
    let module_names = sound().map(|module| (module.name.clone(), &module.machine.decl));
    check(&mut found, "crate", &["fsm_runtime"], module_names);

    for module in sound() {
        check_module(&mut found, module);
        if module.interface_home.is_none() {
            check_interface(&mut found, module.interface);
        }
    }

    // Two states alike clash as variants and as getters, and are one mistake.
    found.sort_by_key(|clash| clash.primary.span);
    found.dedup_by_key(|clash| clash.primary.span);
    found
}

fn check_module(found: &mut Vec<Diagnostic>, module: &Module) {
    let machine = module.machine;
    let (mut types, mut methods) = (names::TYPES.to_vec(), names::METHODS.to_vec());
    if !module.interface.clips.is_empty() {
        types.push("Clip");
    }
    if module.interface.has_layers() {
        types.push("Layer");
    }
    if module.interface.asks() {
        types.extend(["Game", "IndexedGame", "Queries"]);
    }
    let mut declared_types = vec![(module.type_name(), &machine.decl)];
    let mut declared_methods: Vec<_> = (getters(machine).into_iter())
        .flat_map(|getter| {
            let names = getter.setter(machine).into_iter().chain([getter.name]);
            names.map(move |name| (name, getter.decl))
        })
        .collect();

    for holder in module.state_enums() {
        if holder == NodeId::ROOT {
            types.push("State");
            methods.push("state");
        } else {
            let (ty, getter) = state_enum(machine, holder);
            declared_types.push((ty, &machine.nodes[holder].decl));
            declared_methods.push((getter, &machine.nodes[holder].decl));
        }
        let states = leaves(machine, holder).into_iter();
        let states = states.map(|state| &machine.nodes[state].decl);
        check(found, "variant", &[], named(camel, states));
    }
    for (ty, _) in &module.types {
        declared_types.extend(named(camel, [declaration(&machine.types, *ty)]));
        if let Type::Enum(id) = ty {
            let variants = machine.types.enums[*id].variants.iter();
            check(
                found,
                "variant",
                &[],
                named(camel, variants.map(|it| &it.decl)),
            );
        }
    }
    check(found, "type", &types, declared_types);
    check(found, "method", &methods, declared_methods);
}

fn check_interface(found: &mut Vec<Diagnostic>, interface: Interface) {
    let inputs = interface.inputs.iter().map(|input| &input.decl);
    check(found, "field", &[], named(snake, inputs));
    let queries = interface.queries.iter().map(|query| &query.message.decl);
    check(found, "method", &["act"], named(snake, queries));
    let clips = interface.clips.iter().map(|clip| &clip.decl);
    check(found, "variant", &[], named(camel, clips));
    check_layers(found, interface);

    for (messages, for_clips) in [(interface.events, "AnimEnd"), (interface.actions, "Play")] {
        let fixed = interface.clips.first().map(|_| for_clips);
        let decls = messages.iter().map(|message| &message.decl);
        check(found, "variant", fixed.as_slice(), named(camel, decls));
        for message in messages {
            let fields = message.fields.iter().map(|field| &field.decl);
            check(found, "field", &[], named(snake, fields));
        }
    }
}

/// The layers of a family's members are one if their regions have one name, so a layer is placed at
/// its first clip.
fn check_layers(found: &mut Vec<Diagnostic>, interface: Interface) {
    let layers = interface.layers();
    let regions = layers.iter().filter_map(|layer| {
        let name = layer.region?.to_owned();
        Some(Decl {
            name,
            ..layer.first_clip.decl.clone()
        })
    });
    let regions = Vec::from_iter(regions);
    let base = (regions.len() < layers.len()).then_some(BASE);
    check(found, "layer", base.as_slice(), named(camel, &regions));
    check(found, "layer", &[], named(snake, &regions));
}

fn named<'a>(
    convert: fn(&str) -> String,
    decls: impl IntoIterator<Item = &'a Decl>,
) -> impl Iterator<Item = (String, &'a Decl)> {
    (decls.into_iter()).map(move |decl| (convert(&decl.name), decl))
}

/// Checks one namespace of the generated Rust, in which `fixed` are always there.
fn check<'a>(
    found: &mut Vec<Diagnostic>,
    kind: &str,
    fixed: &[&str],
    declared: impl IntoIterator<Item = (String, &'a Decl)>,
) {
    let mut taken: HashMap<String, &Decl> = HashMap::new();
    for (rust, decl) in declared {
        let shown = names::bare(&rust).to_owned();
        if fixed.contains(&rust.as_str()) {
            let title = format!("the generated Rust already has a {kind} `{shown}`");
            let clash = Diagnostic::new(Code::NameClash, decl.span, title)
                .label(format!("this would be a second `{shown}`"))
                .help(format!("rename `{}`", decl.name));
            found.push(clash);
            continue;
        }
        match taken.entry(rust) {
            Entry::Vacant(free) => _ = free.insert(decl),
            Entry::Occupied(other) => {
                let mut pair = [*other.get(), decl];
                pair.sort_by_key(|decl| decl.span);
                let [first, second] = pair;
                let title = format!(
                    "`{}` and `{}` would both be the {kind} `{shown}` in Rust",
                    first.name, second.name
                );
                let clash = Diagnostic::new(Code::NameClash, second.span, title)
                    .related(first.span, "the other one")
                    .help("rename one of them");
                found.push(clash);
            }
        }
    }
}
