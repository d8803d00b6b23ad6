//! The manual's "Clips".

use std::collections::BTreeMap;

use fsm_dsl::interpret::Happening;
use fsm_dsl::model::{ClipId, Node, NodeId};

use super::Literal;

/// The current clip of a layer.
#[derive(Clone, Copy, PartialEq)]
pub struct Current {
    clip: ClipId,
    /// The state or region that names it, itself or in its sequence.
    owner: NodeId,
    /// Which entry made that active.
    entry: usize,
}

impl Literal<'_> {
    /// That of each layer that has one, the base first and the others as written.
    pub(super) fn current_clips(&self) -> Vec<Current> {
        let (machine, mut layers) = (self.machine, BTreeMap::new());
        for &node in self.active.keys() {
            if let Some(clip) = machine.nodes[node].clip {
                let (owner, layer) = (machine.shown_as(node), &machine.clips[clip].layer);
                let is_of_layer = |it: &Node| {
                    it.clip
                        .is_some_and(|clip| machine.clips[clip].layer == *layer)
                };
                let first = layer.as_ref().and(machine.nodes.position(is_of_layer));
                let entry = self.active[&owner].1;
                layers.insert(first, Current { clip, owner, entry });
            }
        }
        layers.into_values().collect()
    }

    /// Whether this is the current clip, and that of the state to which `node` belongs.
    pub(super) fn is_playing(&self, node: NodeId, clip: ClipId) -> bool {
        let owner = self.machine.shown_as(node);
        (self.current_clips().iter()).any(|it| (it.clip, it.owner) == (clip, owner))
    }

    /// Tells the game what has changed since a move began.
    pub(super) fn announce_clips(&mut self, before: &[Current]) {
        for now in self
            .current_clips()
            .into_iter()
            .filter(|it| !before.contains(it))
        {
            let clip = &self.machine.clips[now.clip];
            let is_restarted = |old: &Current| old.owner == now.owner && old.entry != now.entry;
            let loops_on = clip.is_looping
                && before
                    .iter()
                    .any(|old| old.clip == now.clip && !is_restarted(old));
            self.note("a shared loop", loops_on);
            if !loops_on {
                self.note("a layer", clip.layer.is_some());
                self.print(Happening::Played(now.clip));
            }
        }
    }
}
