//! Finds what a saved name or path means in the machine as it is written now.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use fsm_layout::{Layout, Renamed};

use super::{Entry, Mismatch, kind};

/// The names of the states and regions down to a node, with dots between. The machine's is empty.
pub(crate) fn path(layout: &Layout, node: usize) -> String {
    let inside = layout.lineage(node).take_while(|&node| node != 0);
    let mut names: Vec<_> = inside.map(|node| layout.nodes[node].name).collect();
    names.reverse();
    names.join(".")
}

/// The last name of a path.
pub(crate) fn last_name(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, name)| name)
}

pub(crate) struct Names<'a> {
    pub layout: &'a Layout,
    /// The states and regions that have or had each name.
    nodes: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let current = layout.nodes.iter().map(|node| node.name).zip(0..);
        let former = layout
            .former_names
            .iter()
            .filter_map(|(renamed, name)| match renamed {
                Renamed::Node(node) => Some((*name, *node)),
                _ => None,
            });
        let mut nodes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, node) in current.chain(former).filter(|&(_, node)| node != 0) {
            nodes.entry(name).or_default().push(node);
        }
        Self { layout, nodes }
    }

    /// The node that has the path's last name. Of several, it is the one that lies in the most of
    /// the path's nodes and the fewest others, if just one does.
    pub fn node(&self, path: &str) -> Option<usize> {
        if path.is_empty() {
            return Some(0);
        }
        let namesakes = self.nodes.get(last_name(path))?;
        if let [only] = namesakes[..] {
            return Some(only);
        }
        let on_path = path.split('.').filter_map(|name| self.nodes.get(name));
        let on_path: Vec<usize> = on_path.flatten().copied().collect();
        let nearness = |node: usize| {
            let shared = self.layout.lineage(node).filter(|it| on_path.contains(it));
            (shared.count(), Reverse(self.layout.lineage(node).count()))
        };
        let best = namesakes.iter().copied().max_by_key(|&it| nearness(it))?;
        let is_tied = |&other: &usize| other != best && nearness(other) == nearness(best);
        (!namesakes.iter().any(is_tied)).then_some(best)
    }

    /// The state that a path means, if it is one.
    pub fn state(&self, path: &str) -> Option<usize> {
        self.node(path).filter(|&it| self.layout.nodes[it].is_state)
    }

    /// What a var, latch or cooldown is called now.
    pub fn value<'n>(&self, name: &'n str) -> &'n str {
        let now = self.now_called(name).find_map(|renamed| match renamed {
            Renamed::Value(now) => Some(now),
            _ => None,
        });
        now.unwrap_or(name)
    }

    /// What a variant of an enum is called now.
    pub fn variant<'n>(&self, of: &str, name: &'n str) -> &'n str {
        let now = self.now_called(name).find_map(|renamed| match renamed {
            Renamed::Variant(ty, now) if ty == of => Some(now),
            _ => None,
        });
        now.unwrap_or(name)
    }

    /// A rule's text with the present name in place of each former one.
    pub fn updated(&self, text: &str) -> String {
        let is_gap = |letter: char| letter.is_ascii() && !letter.is_alphanumeric() && letter != '_';
        let pieces = text.split_inclusive(is_gap).flat_map(|piece| {
            let (word, gap) = piece.split_at(piece.trim_end_matches(is_gap).len());
            let now = self.now_called(word).find_map(|renamed| match renamed {
                Renamed::Node(0) => None,
                Renamed::Node(node) => Some(self.layout.nodes[node].name),
                Renamed::Value(now) | Renamed::Variant(_, now) => Some(now),
            });
            [now.unwrap_or(word), gap]
        });
        pieces.collect()
    }

    fn now_called(&self, former: &str) -> impl Iterator<Item = Renamed> {
        let all = self.layout.former_names.iter();
        all.filter(move |it| it.1 == former).map(|it| it.0)
    }

    /// Which nodes are active: those that were, those around them, and initial children for the
    /// rest. None is, before the start.
    pub fn configuration(&self, entries: &[Entry]) -> Result<Vec<bool>, Mismatch> {
        let (layout, nodes) = (self.layout, &self.layout.nodes);
        let mut chosen: Vec<Option<usize>> = vec![None; nodes.len()];
        let mut has_started = false;
        for entry in entries.iter().filter(|it| it.kind == kind::ACTIVE) {
            has_started = true;
            if entry.owner.is_empty() {
                continue;
            }
            let gone = || Mismatch::StateGone(last_name(&entry.owner).into());
            let state = self.state(&entry.owner).ok_or_else(gone)?;
            for (child, parent) in layout.lineage(state).zip(layout.lineage(state).skip(1)) {
                let other = *chosen[parent].get_or_insert(child);
                if other != child && nodes[child].is_state {
                    let [first, second] = [other, child].map(|node| nodes[node].name.to_string());
                    return Err(Mismatch::Impossible(first, second));
                }
            }
        }

        let mut is_active: Vec<bool> = Vec::with_capacity(nodes.len());
        for (at, node) in nodes.iter().enumerate() {
            is_active.push(node.parent.map_or(has_started, |parent| {
                is_active[parent]
                    && (!node.is_state || chosen[parent].or(nodes[parent].initial) == Some(at))
            }));
        }
        Ok(is_active)
    }
}

#[cfg(test)]
mod tests {
    use fsm_layout::{Node, Table};

    use super::*;

    /// Each state is a name and the position of its parent.
    fn layout(states: &[(&'static str, usize)]) -> Layout {
        let node = |name, parent: Option<usize>| Node {
            name,
            is_state: parent.is_some(),
            parent,
            initial: None,
            region: None,
        };
        let states = states
            .iter()
            .map(|&(name, parent)| node(name, Some(parent)));
        Layout {
            name: "M",
            nodes: [node("M", None)].into_iter().chain(states).collect(),
            former_names: vec![(Renamed::Node(2), "Hack")].into(),
            files: Table::default(),
            regions: Table::default(),
            rules: Table::default(),
            timed_rules: Table::default(),
            memories: Table::default(),
            timers: Table::default(),
            cells: 0,
            flags: Table::default(),
            bits: 0,
            latches: Table::default(),
            vars: Table::default(),
            uses_chance: false,
            needs_answer: Default::default(),
            public_vars: Default::default(),
            foreign: Default::default(),
        }
    }

    #[test]
    fn a_name_that_repeats_means_the_state_with_the_nearest_path() {
        let states = [
            ("Fight", 0),
            ("Slash", 1),
            ("Cut", 2),
            ("Thrust", 1),
            ("Cut", 4),
        ];
        let layout = layout(&states);
        let found = |saved| Some(path(&layout, Names::new(&layout).node(saved)?));
        assert_eq!(found("Fight.Thrust.Cut").unwrap(), "Fight.Thrust.Cut");
        assert_eq!(found("Slash.Cut").unwrap(), "Fight.Slash.Cut");
        assert_eq!(found("Duel.Hack.Cut").unwrap(), "Fight.Slash.Cut");
        assert_eq!(found("Fight.Cut"), None);
    }
}
