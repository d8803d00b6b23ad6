//! Finds what a saved name or path means in the machine as it is written now.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use fsm_layout::{Layout, Renamed};

use super::alignment::Alignment;
use super::{Entry, Mismatch, field, kind};

/// The states and regions down to a node. A place in a sequence adds nothing to its owner's.
fn descent(layout: &Layout, node: usize) -> Vec<usize> {
    let is_named = |&node: &usize| node != 0 && !layout.nodes[node].is_place;
    let mut nodes: Vec<_> = layout.lineage(node).filter(is_named).collect();
    nodes.reverse();
    nodes
}

/// The own names of those, with dots between. The machine's is empty.
pub(crate) fn path(layout: &Layout, node: usize) -> String {
    let names = descent(layout, node).into_iter();
    Vec::from_iter(names.map(|node| last_name(layout.nodes[node].name))).join(".")
}

/// The last name of a path.
pub(crate) fn last_name(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, name)| name)
}

/// The paths of the states and regions whose names repeat.
pub(crate) fn namesakes(layout: &Layout) -> Vec<String> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, node) in layout.nodes.iter().enumerate().skip(1) {
        if !node.is_place {
            by_name.entry(last_name(node.name)).or_default().push(at);
        }
    }
    let repeated = by_name.into_values().filter(|nodes| nodes.len() > 1);
    repeated.flatten().map(|node| path(layout, node)).collect()
}

/// An entry with the [`namesakes`] of all that these entries speak of, if there are any.
pub(super) fn namesakes_entry(layout: &Layout, entries: &[Entry]) -> Option<Entry> {
    let paths =
        (entries.iter()).flat_map(|it| it.value.get(field::STATE).into_iter().chain([&it.owner]));
    let spoken_of: BTreeSet<_> = paths.map(|path| last_name(path)).collect();
    let mut id = namesakes(layout);
    id.retain(|path| spoken_of.contains(last_name(path)));
    (!id.is_empty()).then(|| Entry {
        id,
        ..Entry::named(String::new(), kind::NAMESAKES, "")
    })
}

pub(crate) struct Names<'a> {
    pub layout: &'a Layout,
    /// The states and regions that have or had each name.
    nodes: BTreeMap<&'a str, Vec<usize>>,
    /// The [`namesakes`] of the version that the paths are from.
    old_namesakes: &'a [String],
}

impl<'a> Names<'a> {
    pub fn new(layout: &'a Layout, old_namesakes: &'a [String]) -> Self {
        let current = layout
            .nodes
            .iter()
            .map(|node| last_name(node.name))
            .zip(0..);
        let former = layout
            .former_names
            .iter()
            .filter_map(|(renamed, name)| match renamed {
                Renamed::Node(node) => Some((*name, *node)),
                _ => None,
            });
        let mut nodes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, node) in current.chain(former) {
            if node != 0 && !layout.nodes[node].is_place {
                nodes.entry(name).or_default().push(node);
            }
        }
        Self {
            layout,
            nodes,
            old_namesakes,
        }
    }

    /// The node that has the path's last name. Of several, it is the nearest, if just one is. It is
    /// never one that an old namesake is nearer to, so a `Cut` that is gone does not become another.
    pub fn node(&self, path: &str) -> Option<usize> {
        if path.is_empty() {
            return Some(0);
        }
        let name = last_name(path);
        let rivals = || self.old_namesakes.iter().filter(|it| last_name(it) == name);
        let nodes = self.nodes.get(name)?;
        if let ([only], None) = (&nodes[..], rivals().next()) {
            return Some(*only);
        }
        if let Some(&same) = nodes.iter().find(|&&it| self.has_path(it, path)) {
            return Some(same);
        }
        let mut free: Vec<_> = (nodes.iter())
            .map(|&node| (self.nearness(path, node), node))
            .filter(|&(near, node)| rivals().all(|rival| self.nearness(rival, node) <= near))
            .collect();
        free.sort_unstable();
        let (near, best) = free.pop()?;
        free.last().is_none_or(|it| it.0 < near).then_some(best)
    }

    fn has_path(&self, node: usize, path: &str) -> bool {
        let names = self.layout.lineage(node).take_while(|&it| it != 0);
        (names.map(|it| last_name(self.layout.nodes[it].name))).eq(path.rsplit('.'))
    }

    /// How many names a path has in common with a node's, and then how few others the two have.
    fn nearness(&self, path: &str, node: usize) -> (usize, Reverse<usize>) {
        let (old, new) = (Vec::from_iter(path.split('.')), descent(self.layout, node));
        let is_called = |name: usize, node: usize| {
            (self.nodes.get(old[name])).is_some_and(|nodes| nodes.contains(&new[node]))
        };
        let common = Alignment::new(old.len(), new.len(), is_called).kept_count();
        (common, Reverse(old.len() + new.len()))
    }

    /// The state that a path means, if it is one.
    pub fn state(&self, path: &str) -> Option<usize> {
        self.node(path).filter(|&it| self.layout.nodes[it].is_state)
    }

    /// What a var, latch or cooldown of a node is called now.
    pub fn value<'n>(&self, owner: usize, name: &'n str) -> &'n str {
        let now = self.now_called(name).find_map(|renamed| match renamed {
            Renamed::Value(of, now) if of == owner => Some(now),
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
                Renamed::Node(node) => Some(last_name(self.layout.nodes[node].name)),
                Renamed::Value(_, now) | Renamed::Variant(_, now) => Some(now),
            });
            [now.unwrap_or(word), gap]
        });
        pieces.collect()
    }

    /// The same without what formatting can change, for a text that is kept as it was written.
    pub fn gist(&self, text: &str) -> String {
        let mut gist = self.updated(text);
        gist.retain(|letter| !letter.is_whitespace() && !matches!(letter, ',' | ';'));
        gist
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
            let is_repeated = self.old_namesakes.contains(&entry.owner);
            let name = if is_repeated {
                &entry.owner
            } else {
                last_name(&entry.owner)
            };
            let gone = || Mismatch::StateGone(name.into());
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
            is_place: false,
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
            arms: Table::default(),
            sequences: Table::default(),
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
        let found = |saved| Some(path(&layout, Names::new(&layout, &[]).node(saved)?));
        assert_eq!(found("Fight.Thrust.Cut").unwrap(), "Fight.Thrust.Cut");
        assert_eq!(found("Slash.Cut").unwrap(), "Fight.Slash.Cut");
        assert_eq!(found("Duel.Hack.Cut").unwrap(), "Fight.Slash.Cut");
        assert_eq!(found("Fight.Cut"), None);
    }

    #[test]
    fn a_state_that_is_gone_does_not_become_its_namesake() {
        let before = layout(&[("Cut", 0), ("Slash", 0), ("Cut", 2), ("Cut", 3)]);
        let after = layout(&[("Fight", 0), ("Slash", 1), ("Cut", 2)]);
        let old = namesakes(&before);
        let found = Vec::from_iter(old.iter().map(|path| Names::new(&after, &old).node(path)));
        assert_eq!(old, ["Cut", "Slash.Cut", "Slash.Cut.Cut"]);
        assert_eq!(found, [None, Some(3), None]);
    }
}
