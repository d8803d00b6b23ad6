//! The shape of a machine's states and regions.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Machine,
    State,
    Final,
    Region,
    OneWay,
}

pub struct Node {
    pub name: String,
    pub kind: Kind,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub is_marked_initial: bool,
    /// Its clip, and whether that loops.
    pub clip: Option<(&'static str, bool)>,
}

const CLIPS: [(&str, bool); 5] = [
    ("hurt", false),
    ("swing", false),
    ("roar", false),
    ("walk", true),
    ("idle", true),
];

pub struct Tree(pub Vec<Node>);

impl Tree {
    pub fn new(rng: &mut Rng, states: usize) -> Self {
        let mut tree = Tree(Vec::new());
        let size = rng.usize(states / 2..=states * 3 / 2);
        let has_clips = rng.u8(..4) > 0;
        tree.grow(rng, None, Kind::Machine, size, has_clips);
        tree
    }

    /// Adds a node with about `size` states inside it.
    fn grow(
        &mut self,
        rng: &mut Rng,
        parent: Option<usize>,
        kind: Kind,
        size: usize,
        may_play: bool,
    ) -> usize {
        let id = self.0.len();
        let name = format!(
            "{}{id}",
            if matches!(kind, Kind::Region | Kind::OneWay) {
                "R"
            } else {
                "S"
            }
        );
        let clip = (may_play && rng.u8(..5) < 2).then(|| crate::one_of(rng, &CLIPS));
        self.0.push(Node {
            name,
            kind,
            parent,
            children: Vec::new(),
            is_marked_initial: false,
            clip,
        });

        let mut children = Vec::new();
        if size >= 3 && matches!(kind, Kind::Machine | Kind::State) && rng.u8(..5) < 2 {
            let count = if size >= 6 { rng.usize(2..=3) } else { 2 };
            let with_clips = rng.usize(..count);
            for index in 0..count {
                let kind = if parent.is_none() && rng.u8(..4) == 0 {
                    Kind::OneWay
                } else {
                    Kind::Region
                };
                children.push(self.grow(
                    rng,
                    Some(id),
                    kind,
                    size.div_ceil(count),
                    may_play && index == with_clips,
                ));
            }
        } else if size > 0 {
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
                let is_final = is_last && index > 0 && inside == 0 && rng.u8(..3) == 0;
                children.push(self.grow(
                    rng,
                    Some(id),
                    if is_final { Kind::Final } else { Kind::State },
                    inside,
                    may_play,
                ));
            }
            let marked = crate::one_of(rng, &children);
            self.0[marked].is_marked_initial =
                kind != Kind::OneWay && self.0[marked].kind == Kind::State && rng.u8(..3) == 0;
        }
        self.0[id].children = children;
        id
    }

    pub fn states(&self) -> Vec<usize> {
        (0..self.0.len())
            .filter(|&id| matches!(self.0[id].kind, Kind::State | Kind::Final))
            .collect()
    }

    pub fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.0[id].parent)
    }

    pub fn contains(&self, outer: usize, inner: usize) -> bool {
        self.lineage(inner).any(|id| id == outer)
    }

    pub fn are_parallel(&self, a: usize, b: usize) -> bool {
        let shared = self
            .lineage(a)
            .find(|&id| self.contains(id, b))
            .unwrap_or(0);
        let is_region = |id: usize| matches!(self.0[id].kind, Kind::Region | Kind::OneWay);
        shared != a && shared != b && is_region(self.0[shared].children[0])
    }

    /// Whether a rule of `source` may name `target`, and cannot take a `one_way` region back.
    pub fn may_move(&self, source: usize, target: usize) -> bool {
        let phase = |id| {
            self.lineage(id).find(|&id| {
                self.0[id]
                    .parent
                    .is_some_and(|parent| self.0[parent].kind == Kind::OneWay)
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
