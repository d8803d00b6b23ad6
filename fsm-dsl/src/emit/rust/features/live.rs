//! The getters of `Live`, and the copy of the text that it starts from.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::super::getters::{
    Getter, Reads, is_always_active, leaves, state_enum, state_getter_head,
};
use super::super::literal::list;
use super::super::names::camel;
use super::tables::Constant;
use super::{Glue, Whereabouts};
use crate::model::NodeId;
use crate::source::{FileId, tidy_path};
use crate::syntax::tree::ItemKind;

impl Glue<'_> {
    /// Prints `Getters` and `impl Reloadable`.
    pub(super) fn reloadable(&self, out: &mut String, getters: &[Getter]) {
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
                states.push(getter.decl.name.clone());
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
        }
        for holder in self.module.state_enums() {
            self.state_getter(out, holder, &positions);
        }
        put!(
            out,
            "}}
            impl rt::live::Reloadable for super::{ty} {{
                type Getters = Getters;
                const VALUES: &'static [layout::Slot] = &{};
                const STATES: &'static [&'static str] = &{};
                #[inline] fn wrap(running: rt::live::Running<Self>) -> Getters {{ Getters(running) }}
                #[inline] fn running(getters: &Getters) -> &rt::live::Running<Self> {{ &getters.0 }}
                #[inline] fn running_mut(getters: &mut Getters) -> &mut rt::live::Running<Self> {{ &mut getters.0 }}
            }}",
            values.rust(),
            states.rust()
        );
    }

    /// A state that was not compiled has no variant, and is reported as the initial one.
    fn state_getter(&self, out: &mut String, holder: NodeId, positions: &HashMap<NodeId, usize>) {
        let machine = self.module.machine;
        let (ty, _) = state_enum(machine, holder);
        let variant = |state| format!("super::{ty}::{}", camel(machine.name_of(state)));
        let states = leaves(machine, holder).into_iter();
        let states =
            list(states.map(|state| format!("({}, {})", positions[&state], variant(state))));
        state_getter_head(out, machine, holder);
        put!(out, "{{ self.0.first_active(&[{states}])");
        if is_always_active(machine, holder) {
            let initials = std::iter::successors(Some(holder), |it| machine.nodes[*it].initial);
            put!(
                out,
                ".unwrap_or({})",
                variant(initials.last().unwrap_or(holder))
            );
        }
        out.push_str("}\n");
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
        let mut pending: Vec<_> = roots.map(|file| (path_of(file), file)).collect();
        let mut spellings = BTreeMap::new();
        while let Some((path, file)) = pending.pop() {
            if spellings.insert(text(&path), file).is_some() {
                continue;
            }
            let written =
                compilation.trees[file]
                    .items
                    .iter()
                    .filter_map(|item| match &item.kind {
                        ItemKind::Import(written) => {
                            Some(tidy_path(&path.with_file_name(&written.value)))
                        }
                        _ => None,
                    });
            pending.extend(written.zip(compilation.imports[file].iter().copied()));
        }

        let files = Vec::from_iter(BTreeSet::from_iter(spellings.values().copied()));
        let spellings = spellings
            .into_iter()
            .map(|(path, file)| (path, files.partition_point(|it| *it < file)));
        let texts = files
            .iter()
            .map(|&file| (text(&path_of(file)), compilation.sources[file].text.clone()));
        put!(
            out,
            "const ORIGIN: &'static rt::live::Origin = &rt::live::Origin {{
                folder: {:?}, files: &{}, spellings: &{}, inline: {:?},
            }};",
            text(&whereabouts.folder),
            Vec::from_iter(texts).rust(),
            Vec::from_iter(spellings).rust(),
            whereabouts
                .inline
                .as_deref()
                .map(|path| text(&tidy_path(path))),
        );
    }
}
