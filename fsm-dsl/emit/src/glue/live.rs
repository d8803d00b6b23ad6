//! The getters of `Live`, and the copy of the text that it starts from.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::super::getters::{
    Getter, Reads, is_always_active, leaves, state_enum, state_getter_head,
};
use super::super::layers::Layer;
use super::super::literal::list;
use super::super::names::camel;
use super::Glue;
use super::tables::Constant;
use crate::Whereabouts;

use fsm_dsl_ir::model::{Machine, NodeId};
use fsm_dsl_ir::source::{FileId, tidy_path};

/// What a save calls a state.
fn path(machine: &Machine, state: NodeId) -> String {
    let inside = machine.lineage(state).take_while(|&it| it != NodeId::ROOT);
    let mut names = Vec::from_iter(inside.map(|it| machine.nodes[it].decl.own_name()));
    names.reverse();
    names.join(".")
}

impl Glue<'_> {
    /// Prints `Getters` and `impl Linked`.
    pub(super) fn reloadable(&self, out: &mut String, getters: &[Getter], layers: &[Layer]) {
        let (machine, ty) = (self.module.machine, self.module.type_name());
        let (mut values, mut states, mut positions) = (Vec::new(), Vec::new(), HashMap::new());
        put!(
            out,
            "/// The getters of a machine that is run from its text.
            pub struct Getters(rt::live::Running<super::{ty}>);
            #[allow(unused_variables)] impl Getters {{"
        );
        for getter in getters {
            let body = if let Reads::State(state) = getter.reads {
                positions.insert(state, states.len());
                states.push(path(machine, state));
                format!("self.0.is_in({})", states.len() - 1)
            } else {
                values.push(self.describer.slot(getter.decl, getter.ty));
                format!(
                    "match self.0.value({}) {{ Some((word, hosts)) => {}, None => self.0.compiled().{}() }}",
                    values.len() - 1,
                    self.of_word(getter.ty, "word"),
                    getter.name
                )
            };
            getter.print(out, machine, &body);
            if getter.setter(machine).is_some() {
                let (position, word) = (values.len() - 1, self.to_word(getter.ty, "value"));
                getter.print_setter(
                    out,
                    machine,
                    &format!("self.0.set({position}, |hosts| {word});"),
                );
            }
        }
        for layer in layers {
            let (head, name) = (layer.getter_head(), layer.region.unwrap_or_default());
            put!(
                out,
                "{head} {{ self.0.clip({name:?}).map(Word::from_word) }}"
            );
        }
        let mut variants = Vec::new();
        for (number, holder) in self.module.state_enums().enumerate() {
            self.state_getter(out, number, holder, &positions);
            let states = leaves(machine, holder).into_iter();
            variants.push(format!(
                "&[{}]",
                list(states.map(|state| positions[&state].to_string()))
            ));
        }
        put!(
            out,
            "}}
            impl rt::live::Linked for super::{ty} {{
                type Getters = Getters;
                const VALUES: &'static [layout::Slot] = &{};
                const STATES: &'static [&'static str] = &{};
                const LEAVES: &'static [&'static [usize]] = &[{}];
                #[inline] fn wrap(running: rt::live::Running<Self>) -> Getters {{ Getters(running) }}
                #[inline] fn running(getters: &Getters) -> &rt::live::Running<Self> {{ &getters.0 }}
                #[inline] fn running_mut(getters: &mut Getters) -> &mut rt::live::Running<Self> {{ &mut getters.0 }}
            }}",
            values.rust(),
            states.rust(), list(variants));
    }

    /// A state that was not compiled has no variant. In its place goes the last one that was
    /// active, or else the initial one.
    fn state_getter(
        &self,
        out: &mut String,
        number: usize,
        holder: NodeId,
        positions: &HashMap<NodeId, usize>,
    ) {
        let machine = self.module.machine;
        let (ty, _) = state_enum(machine, holder);
        let states = leaves(machine, holder);
        let variants = list(
            states
                .iter()
                .map(|&it| format!("super::{ty}::{}", camel(machine.name_of(it)))),
        );
        let initial = std::iter::successors(Some(holder), |it| machine.nodes[*it].initial).last();
        let initial = initial.map(|it| machine.shown_as(it));
        let initial = states
            .iter()
            .position(|&it| Some(it) == initial)
            .unwrap_or(0);
        let active = format!("self.0.active_leaf({number})");
        let last = format!("self.0.last_leaf({number}).unwrap_or({initial})");
        let around = machine.lineage(holder).find_map(|it| positions.get(&it));
        state_getter_head(out, machine, holder);
        match around.filter(|_| !is_always_active(machine, holder)) {
            None => put!(
                out,
                "{{ [{variants}][{active}.unwrap_or_else(|| {last})] }}"
            ),
            Some(around) => put!(
                out,
                "{{ Some([{variants}][{active}.or_else(|| self.0.is_in({around}).then(|| {last}))?]) }}"
            ),
        }
    }

    /// Prints `ORIGIN`: the machines' files, and all that they import.
    pub(super) fn origin(&self, out: &mut String, whereabouts: &Whereabouts) {
        let compilation = self.compilation;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let path_of = |file: FileId| match &whereabouts.inline {
            Some(path) if compilation.roots.contains(&file) => tidy_path(path),
            _ => tidy_path(&compilation.sources[file].path),
        };
        let roots = self.machines.iter().map(|machine| machine.decl.span.file);
        let spellings = compilation.spellings(roots.map(|file| (path_of(file), file)).collect());

        let files = Vec::from_iter(BTreeSet::from_iter(spellings.values().copied()));
        let spellings = spellings
            .into_iter()
            .map(|(path, file)| (path, files.partition_point(|it| *it < file)));
        let texts = files
            .iter()
            .map(|&file| (text(&path_of(file)), compilation.sources[file].text.clone()));
        let inputs = self.module.interface.inputs.iter();
        let defaults = inputs.map(|input| input.default.map(|it| compilation.unit.types.show(it)));
        put!(
            out,
            "const ORIGIN: &'static rt::reflect::Origin = &rt::reflect::Origin {{
                folder: {:?}, files: &{}, spellings: &{}, inline: {:?}, defaults: &{:?},
            }};",
            whereabouts.folder.as_deref().map(text),
            Vec::from_iter(texts).rust(),
            Vec::from_iter(spellings).rust(),
            whereabouts
                .inline
                .as_deref()
                .map(|path| text(&tidy_path(path))),
            Vec::from_iter(defaults),
        );
    }
}
