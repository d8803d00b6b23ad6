//! `Host` and `impl Interface`, which the members of a family share.

use std::collections::BTreeMap;

use super::super::literal::list;
use super::super::names::{self, camel, snake};
use super::super::plan::ModuleKind;
use super::super::types::construct;
use super::Glue;
use super::tables::Constant;
use super::words::listed;
use crate::Interface;
use fsm_dsl_ir::model::{Machine, Type};

/// A host type that a machine stores or passes on.
pub(super) struct Hosted {
    /// Its variant of `Host`.
    pub variant: String,
    /// Its path from `logic`.
    pub path: String,
    /// What the runtime knows it by.
    pub rust: String,
    /// Whether a var has it.
    pub is_stored: bool,
    /// Whether the text shows it to be `Default`.
    pub has_default: bool,
}

impl Glue<'_> {
    pub(super) fn interface(&self, out: &mut String) {
        let interface = self.module.interface;
        self.host_enum(out);
        if !interface.clips.is_empty() {
            listed(
                out,
                "Clip",
                interface.clips.iter().map(|it| camel(&it.decl.name)),
            );
        }
        put!(
            out,
            "#[allow(unused_variables)] impl rt::reflect::Interface for Inputs {{
                type Event = Event; type Action = Action; type Host = Host;"
        );
        if self.features.trace {
            let ports = self.describer.ports(interface).rust();
            put!(
                out,
                "const PORTS: &'static layout::Ports = {{ static PORTS: layout::Ports = {ports}; &PORTS }};"
            );
            self.read_inputs(out);
            self.read_event(out);
        }
        if let Some(whereabouts) = &self.features.live {
            self.origin(out, whereabouts);
            self.make_action(out);
        }
        out.push_str("}\n");
        if self.features.trace && interface.asks() {
            self.relays(out);
        }
    }

    /// The host types of the module's machines, each once.
    pub(super) fn hosted(&self) -> Vec<Hosted> {
        let mut all = BTreeMap::new();
        let mut add = |machine: &Machine, ty, is_stored, has_default| {
            let Type::Host(id) = ty else { return };
            let alias = camel(machine.types.name(ty));
            let path = match self.module.kind {
                ModuleKind::Family(_) => format!(
                    "super::super::{}::{alias}",
                    names::module(&machine.decl.name)
                ),
                _ => format!("super::{alias}"),
            };
            let (variant, rust) = (self.variant(id), self.rust(id));
            let hosted = Hosted {
                variant: variant.clone(),
                path,
                rust,
                is_stored,
                has_default,
            };
            let hosted = all.entry(variant).or_insert(hosted);
            hosted.is_stored |= is_stored;
            hosted.has_default |= has_default;
        };
        for machine in &self.machines {
            Interface::of(machine)
                .types()
                .for_each(|ty| add(machine, ty, false, false));
            machine
                .vars
                .iter()
                .for_each(|var| add(machine, var.ty, true, true));
            for input in machine.inputs.iter().filter(|it| it.default.is_some()) {
                add(machine, input.ty, false, true);
            }
            for (host, _) in machine.host_defaults() {
                add(machine, Type::Host(host), false, true);
            }
        }
        all.into_values().collect()
    }

    fn host_enum(&self, out: &mut String) {
        let hosted = self.hosted();
        if hosted.is_empty() {
            return put!(out, "type Host = rt::reflect::NoHost;");
        }
        let [
            mut variants,
            mut getters,
            mut defaults,
            mut tests,
            mut values,
        ] = [const { String::new() }; 5];
        for Hosted {
            variant,
            path,
            rust,
            has_default,
            ..
        } in &hosted
        {
            put!(variants, "{variant}({path}),");
            put!(
                getters,
                "pub(in super::super) fn {}(self) -> {path} {{
                    match self {{ Self::{variant}(value) => value, _ => ::core::unreachable!() }}
                }}",
                variant.to_lowercase()
            );
            put!(values, "Self::{variant}(value) => value,");
            if *has_default {
                put!(
                    tests,
                    "Self::{variant}(_) => Self::default({rust:?}) == Some(*self),"
                );
                put!(
                    defaults,
                    "{rust:?} => Some(Self::{variant}(Default::default())),"
                );
            }
        }
        put!(
            out,
            "/// A value of any of the host types.
            #[derive(Clone, Copy, Debug, PartialEq)] pub enum Host {{ {variants} }}
            impl Host {{ {getters} }}
            impl rt::reflect::Host for Host {{
                fn default(rust: &str) -> Option<Self> {{ match rust {{ {defaults} _ => None }} }}
                fn is_default(&self) -> bool {{ match self {{ {tests} _ => false }} }}
                fn value_mut(&mut self) -> &mut dyn ::core::any::Any {{ match self {{ {values} }} }}
            }}"
        );
    }

    fn read_inputs(&self, out: &mut String) {
        let inputs = self.module.interface.inputs;
        let words = inputs
            .iter()
            .map(|it| self.to_word(it.ty, &format!("self.{}", snake(&it.decl.name))));
        put!(
            out,
            "#[inline] fn words(&self, hosts: &mut Vec<Host>) -> impl AsRef<[u64]> + use<> {{ [{}] }}",
            list(words)
        );
    }

    fn read_event(&self, out: &mut String) {
        let interface = self.module.interface;
        put!(
            out,
            "#[inline] fn event(event: Event, hosts: &mut Vec<Host>) -> (usize, Vec<u64>) {{ match event {{"
        );
        for (position, event) in interface.events.iter().enumerate() {
            let names = (0..event.fields.len()).map(|field| format!("f{field}"));
            let words = event.fields.iter().zip(names.clone());
            let words = list(words.map(|(field, name)| self.to_word(field.ty, &name)));
            put!(
                out,
                "{} => ({position}, [{words}].into()),",
                construct("Event", event, names)
            );
        }
        if !interface.clips.is_empty() {
            put!(
                out,
                "Event::AnimEnd(clip) => ({}, [Word::word(clip)].into()),",
                interface.events.len()
            );
        }
        out.push_str("} }\n");
    }

    fn make_action(&self, out: &mut String) {
        let interface = self.module.interface;
        put!(
            out,
            "#[inline] fn action(position: usize, words: &[u64], hosts: &[Host]) -> Option<Action> {{ match position {{"
        );
        for (position, action) in interface.actions.iter().enumerate() {
            let fields = action.fields.iter().enumerate();
            let values = fields.map(|(at, field)| self.of_word(field.ty, &format!("words[{at}]")));
            put!(
                out,
                "{position} => Some({}),",
                construct("Action", action, values)
            );
        }
        if !interface.clips.is_empty() {
            put!(
                out,
                "{} => Some(Action::Play(Word::from_word(words[0]))),",
                interface.actions.len()
            );
        }
        out.push_str("_ => None } }\n");
    }
}
