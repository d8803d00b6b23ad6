//! The layers of clips, and the getters of their current clips.

use std::collections::HashSet;

use super::Interface;
use super::arms::Arm;
use super::getters::declared_methods;
use super::names::{camel, snake};
use super::plan::Module;
use super::printer::Printer;
use fsm_dsl_ir::model::{Clip, Machine, NodeId};

/// The variant of `Layer` for the clips that are in no region with its own.
pub(super) const BASE: &str = "Base";

/// The clips of which one can be current at a time.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    /// The own name of its region; `None` for the base layer.
    pub region: Option<&'a str>,
    pub first_clip: &'a Clip,
}

impl<'a> Interface<'a> {
    /// The layers that have clips, the base first.
    pub(super) fn layers(self) -> Vec<Layer<'a>> {
        let mut seen = HashSet::new();
        let firsts = self.clips.iter().filter(|clip| seen.insert(&clip.layer));
        let mut layers = Vec::from_iter(firsts.map(Layer::of));
        layers.sort_by_key(|layer| layer.region.is_some());
        layers
    }

    /// Whether there is a type `Layer`.
    pub(super) fn has_layers(self) -> bool {
        self.clips.iter().any(|clip| clip.layer.is_some())
    }
}

impl<'a> Layer<'a> {
    pub fn of(clip: &'a Clip) -> Self {
        Self {
            region: clip.layer.as_deref(),
            first_clip: clip,
        }
    }

    pub fn variant(self) -> String {
        self.region.map_or(BASE.to_owned(), camel)
    }

    pub fn getter(self) -> String {
        snake(&format!("{} clip", self.region.unwrap_or_default()))
    }

    /// Which clips it is for, to end a sentence of the documentation.
    pub fn description(self) -> String {
        self.region
            .map_or("the base layer".to_owned(), |it| format!("`{it}`"))
    }

    /// All of its getter but the body.
    pub fn getter_head(self) -> String {
        format!(
            "/// The current clip of {}.\n#[must_use] pub fn {}(&self) -> Option<Clip>",
            self.description(),
            self.getter()
        )
    }
}

/// The layers whose getters none of these machines hides with one that it declares.
pub(super) fn with_getters<'a>(module: &Module<'a>, machines: &[&Machine]) -> Vec<Layer<'a>> {
    let declared: HashSet<_> = machines
        .iter()
        .flat_map(|it| declared_methods(it))
        .collect();
    let mut layers = module.interface.layers();
    layers.retain(|layer| !declared.contains(&layer.getter()));
    layers
}

impl Printer<'_> {
    /// The current clip is that of the innermost active node that names one, so of the last.
    pub fn clip_getters(&self, out: &mut String, shown: &str) {
        let machine = self.machine;
        for layer in with_getters(self.module, &[machine]) {
            let own_clip = |node: NodeId| {
                let clip = &machine.clips[machine.nodes[node].clip?];
                (clip.layer.as_deref() == layer.region)
                    .then(|| format!("Some(Clip::{})", camel(&clip.decl.name)))
            };
            let root_clip = own_clip(NodeId::ROOT);
            let mut body = (root_clip.filter(|_| machine.nodes[NodeId::ROOT].has_regions()))
                .unwrap_or("None".to_owned());
            for (id, region) in self.program.regions.iter_enumerated() {
                let arms = region.nodes.iter().enumerate().filter_map(|(at, &node)| {
                    let mut around = machine
                        .lineage(node)
                        .take_while(|&it| self.program.region_of[it] == Some(id));
                    Some(Arm::new([at + 1], around.find_map(own_clip)?))
                });
                let cursor = &self.storage.cursors[id];
                body = (cursor.ty).matching(
                    &format!("{shown}.{}", cursor.field),
                    arms.collect(),
                    &body,
                );
            }
            self.method(out, &layer.getter_head(), |out| out.push_str(&body));
        }
    }
}
