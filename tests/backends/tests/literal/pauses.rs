//! `pause while`. A clock is a time of entry, so it stands still by that being put off.

use fsm_dsl::model::NodeId;

use super::Literal;
use super::phrases::Sampled;

impl Literal<'_> {
    pub(super) fn look_at_pauses(&mut self) {
        let machine = self.machine;
        self.tick.is_beginning = true;
        for node in self.active_nodes() {
            if let Some(condition) = &machine.nodes[node].pause
                && self.eval(condition).is_true()
            {
                self.note("pause", true);
                self.paused.insert(node);
            }
        }
        self.tick.is_beginning = false;

        let dt = u128::from(self.tick.dt());
        for node in self.active_nodes() {
            if self.is_paused(node) {
                self.active
                    .entry(node)
                    .and_modify(|(entry, _)| *entry += dt);
                for &rule in &machine.nodes[node].rules {
                    self.phrases
                        .entry(Sampled::Rule(rule))
                        .and_modify(|(since, _)| *since += dt);
                    self.put_off(rule, dt);
                }
            }
        }
    }

    pub(super) fn is_paused(&self, node: NodeId) -> bool {
        self.machine
            .lineage(node)
            .any(|it| self.paused.contains(&it))
    }

    /// The active nodes that are not paused.
    pub(super) fn running_nodes(&self) -> Vec<NodeId> {
        let active = self.active.keys().copied();
        active.filter(|&node| !self.is_paused(node)).collect()
    }

    /// The time by a node's clocks, which show the same all through a tick in which it is paused.
    pub(super) fn now_in(&self, node: NodeId) -> u128 {
        if self.is_paused(node) && !self.tick.is_beginning {
            self.tick.end
        } else {
            self.now()
        }
    }
}
