//! Finds the regions that have a current clip of their own, and the layer of each clip.

use std::collections::HashMap;

use index_vec::{IndexVec, index_vec};

use super::machine::Builder;
use super::numbering::Drafts;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::NodeId;

impl Builder<'_, '_> {
    /// A region that alone names clips in its state shares the current clip of the states around it.
    pub fn assign_layers(&mut self, drafts: &Drafts) {
        let machine = &mut self.machine;
        let mut names_clips: IndexVec<NodeId, _> = index_vec![false; machine.nodes.len()];
        for &(id, draft, _) in drafts.nodes.iter().rev() {
            let mut animated = machine.nodes[id].children.clone();
            animated.retain(|&child| names_clips[child]);
            names_clips[id] = !animated.is_empty() || draft.clips().next().is_some();
            if machine.nodes[id].has_regions() && animated.len() > 1 {
                animated
                    .iter()
                    .for_each(|&region| machine.nodes[region].is_layer = true);
            }
        }
        let mut firsts = HashMap::new();
        for &(id, draft, _) in &drafts.nodes {
            for name in draft.clips().map(|clip| clip.heading.name) {
                let (clip, layer) = (
                    drafts.clips[name.text.as_str()],
                    machine.layer_of(id).map(str::to_owned),
                );
                let first = *firsts.entry(clip).or_insert_with(|| {
                    machine.clips[clip].layer.clone_from(&layer);
                    name.span
                });
                let known = &machine.clips[clip].layer;
                if *known != layer {
                    let place = |layer: &Option<String>| {
                        layer
                            .as_ref()
                            .map_or("outside those regions".to_owned(), |it| {
                                format!("in `{it}`")
                            })
                    };
                    let title = format!("the clip `{}` is named in two layers", name.text);
                    self.report.error(
                        Diagnostic::new(Code::Structure, name.span, title)
                            .label(place(&layer))
                            .related(first, place(known))
                            .note("parallel regions that name clips each have a layer, and the clip says which")
                            .help("give each a clip name of its own"),
                    );
                }
            }
        }
    }
}
