//! The shape of a machine's states and regions.

use fastrand::Rng;

use crate::{Sugar, one_in, one_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Machine,
    State,
    Final,
    Region,
    OneWay,
}

#[derive(Clone)]
pub struct Node {
    /// In an abstract state and its copies it is a path, since each name there may repeat.
    pub name: String,
    pub kind: Kind,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_marked_initial: bool,
    /// Its clip, and whether that loops.
    pub clip: Option<(String, bool)>,
    /// The clips that it may name.
    pub palette: Option<Palette>,
    pub has_sequence: bool,
    /// The abstract state that it extends. Its children and sequence are then that state's.
    pub base: Option<usize>,
}

impl Node {
    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

/// A set of clips that only one layer uses. Their names end in its number, unless that is zero.
#[derive(Clone, Copy, PartialEq)]
pub struct Palette(usize);

impl Palette {
    pub const BASE: Palette = Palette(0);

    /// A clip, and whether it loops.
    pub fn any(self, rng: &mut Rng) -> (String, bool) {
        let (name, loops) = one_of(rng, &CLIPS);
        (self.named(name), loops)
    }

    /// A clip that ends.
    pub fn played(self, rng: &mut Rng) -> String {
        self.named(one_of(rng, &CLIPS[..3]).0)
    }

    fn named(self, name: &str) -> String {
        match self.0 {
            0 => name.to_owned(),
            number => format!("{name}{number}"),
        }
    }
}

const CLIPS: [(&str, bool); 5] = [
    ("hurt", false),
    ("swing", false),
    ("roar", false),
    ("walk", true),
    ("idle", true),
];

/// A machine or an abstract state, and all that is inside it.
pub struct Tree {
    pub nodes: Vec<Node>,
    /// What sets an abstract state's names apart from the machine's, for which it is empty.
    pub prefix: &'static str,
    sugar: Sugar,
}

impl Tree {
    pub fn of_machine(rng: &mut Rng, states: usize, sugar: Sugar) -> Self {
        let size = rng.usize(states / 2..=states * 3 / 2);
        let palette = (rng.u8(..4) > 0).then_some(Palette::BASE);
        let is_one_sequence = sugar.sequences && one_in(rng, 25);
        Self::new(
            rng,
            "",
            if is_one_sequence { 0 } else { size },
            palette,
            sugar,
        )
    }

    pub fn of_abstract_state(rng: &mut Rng, sugar: Sugar) -> Self {
        let size = if sugar.sequences && one_in(rng, 3) {
            0
        } else {
            rng.usize(2..=3)
        };
        let palette = rng.bool().then_some(Palette::BASE);
        // Each copy of a layer would need clips of its own.
        Self::new(
            rng,
            "a",
            size,
            palette,
            Sugar {
                clocks: false,
                ..sugar
            },
        )
    }

    fn new(
        rng: &mut Rng,
        prefix: &'static str,
        size: usize,
        palette: Option<Palette>,
        sugar: Sugar,
    ) -> Self {
        let mut tree = Tree {
            nodes: Vec::new(),
            prefix,
            sugar,
        };
        tree.grow(rng, None, Kind::Machine, size, palette);
        tree
    }

    /// Makes up to three empty states extend an abstract one, and gives whether there was any.
    pub fn extend(&mut self, rng: &mut Rng, base: usize, copied: &Tree) -> bool {
        let palette = copied.nodes[0].palette;
        let mut heirs = self.states();
        heirs.retain(|&id| {
            let node = &self.nodes[id];
            let is_empty = node.children.is_empty() && !node.has_sequence;
            let is_own = self.lineage(id).all(|id| self.nodes[id].base.is_none());
            node.kind == Kind::State
                && is_empty
                && is_own
                && (palette.is_none() || palette == node.palette)
        });
        rng.shuffle(&mut heirs);
        heirs.truncate(rng.usize(2..=3));
        for &heir in &heirs {
            self.nodes[heir].base = Some(base);
            self.nodes[heir].has_sequence = copied.nodes[0].has_sequence;
            self.copy_children(heir, copied, 0);
        }
        !heirs.is_empty()
    }

    fn copy_children(&mut self, parent: usize, copied: &Tree, original: usize) {
        for &child in &copied.nodes[original].children {
            let (id, node) = (self.nodes.len(), &copied.nodes[child]);
            self.nodes.push(Node {
                name: format!("{}.{}", self.nodes[parent].name, node.own_name()),
                parent: Some(parent),
                children: Vec::new(),
                ..node.clone()
            });
            self.nodes[parent].children.push(id);
            self.copy_children(id, copied, child);
        }
    }

    /// Adds a node with about `size` states inside it.
    fn grow(
        &mut self,
        rng: &mut Rng,
        parent: Option<usize>,
        kind: Kind,
        size: usize,
        palette: Option<Palette>,
    ) -> usize {
        let id = self.nodes.len();
        let name = format!(
            "{}{}{id}",
            if matches!(kind, Kind::Region | Kind::OneWay) {
                "R"
            } else {
                "S"
            },
            self.prefix
        );
        let name = match parent {
            Some(parent @ 1..) if !self.prefix.is_empty() => {
                format!("{}.{name}", self.nodes[parent].name)
            }
            _ => name,
        };
        let clip = palette.filter(|_| rng.u8(..5) < 2).map(|it| {
            match self.sugar.clocks && one_in(rng, 3) {
                // Often, so that states share it.
                true => (it.named("walk"), true),
                false => it.any(rng),
            }
        });
        let has_sequence = self.sugar.sequences
            && match kind {
                Kind::Machine => size == 0,
                Kind::State => size == 0 && one_in(rng, 3),
                Kind::Region => size <= 2 && one_in(rng, 4),
                Kind::Final | Kind::OneWay => false,
            };
        self.nodes.push(Node {
            name,
            kind,
            parent,
            children: Vec::new(),
            is_marked_initial: false,
            clip,
            palette,
            has_sequence,
            base: None,
        });

        let mut children = Vec::new();
        if size >= 3 && matches!(kind, Kind::Machine | Kind::State) && rng.u8(..5) < 2 {
            let count = if size >= 6 { rng.usize(2..=3) } else { 2 };
            let with_clips = rng.usize(..count);
            let has_layers = self.sugar.clocks && palette.is_some() && !one_in(rng, 4);
            for index in 0..count {
                let palette = match has_layers {
                    true => Some(Palette(self.nodes.len())),
                    false => palette.filter(|_| index == with_clips),
                };
                let kind = if parent.is_none() && self.prefix.is_empty() && rng.u8(..4) == 0 {
                    Kind::OneWay
                } else {
                    Kind::Region
                };
                children.push(self.grow(rng, Some(id), kind, size.div_ceil(count), palette));
            }
        } else if size > 0 && !has_sequence {
            let count = rng.usize(size.min(2)..=size.min(size / 4 + 2));
            let mut spare = size - count;
            for index in 0..count {
                let is_last = index + 1 == count;
                let inside = if is_last || rng.bool() {
                    rng.usize(spare / 2..=spare)
                } else {
                    0
                };
                spare -= inside;
                let is_final = is_last
                    && index > 0
                    && inside == 0
                    && (one_in(rng, 3) || !self.prefix.is_empty());
                children.push(self.grow(
                    rng,
                    Some(id),
                    if is_final { Kind::Final } else { Kind::State },
                    inside,
                    palette,
                ));
            }
            let marked = one_of(rng, &children);
            self.nodes[marked].is_marked_initial =
                kind != Kind::OneWay && self.nodes[marked].kind == Kind::State && rng.u8(..3) == 0;
        }
        self.nodes[id].children = children;
        id
    }

    pub fn states(&self) -> Vec<usize> {
        (0..self.nodes.len())
            .filter(|&id| matches!(self.nodes[id].kind, Kind::State | Kind::Final))
            .collect()
    }

    pub fn state_names(&self) -> impl Iterator<Item = String> {
        (self.states().into_iter()).map(|state| self.nodes[state].name.clone())
    }

    pub fn can_be_done(&self, id: usize) -> bool {
        let mut children = self.nodes[id].children.iter();
        self.nodes[id].has_sequence
            || children.any(|&child| match self.nodes[child].kind {
                Kind::Region | Kind::OneWay => self.can_be_done(child),
                kind => kind == Kind::Final,
            })
    }

    pub fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.nodes[id].parent)
    }

    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        self.lineage(inner).any(|id| id == outer)
    }

    pub fn are_parallel(&self, a: usize, b: usize) -> bool {
        let shared = self
            .lineage(a)
            .find(|&id| self.contains(id, b))
            .unwrap_or(0);
        let is_region = |id: usize| matches!(self.nodes[id].kind, Kind::Region | Kind::OneWay);
        shared != a && shared != b && is_region(self.nodes[shared].children[0])
    }

    /// Whether a rule of `source` may name `target`, and cannot take a `one_way` region back.
    pub fn may_move(&self, source: usize, target: usize) -> bool {
        let phase = |id| {
            self.lineage(id).find(|&id| {
                self.nodes[id]
                    .parent
                    .is_some_and(|parent| self.nodes[parent].kind == Kind::OneWay)
            })
        };
        let is_forward = match (phase(source), phase(target)) {
            (_, None) => true,
            (Some(from), Some(to)) => from < to || (from == to && target != to),
            (None, Some(_)) => false,
        };
        is_forward && !self.are_parallel(source, target)
    }
}
