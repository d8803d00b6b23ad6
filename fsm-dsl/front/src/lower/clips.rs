//! When the game is told to play a clip.
//!
//! A layer's clip changes owner, or its owner is entered anew, exactly when a move exits or enters a
//! node that names a clip of the layer. Most moves are known at build time to enter one, and to which.

use std::ops::Range;

use index_vec::IndexVec;

use super::builder::{Builder, Shared, branch, switch};
use fsm_dsl_ir::model::{ClipId, Comparison, Destination, History, Machine, NodeId, Type};
use fsm_dsl_ir::program::{Block, Expr, FunctionRole, LayerId, Stmt, Subject, TempRole};
use fsm_dsl_ir::sort::sort;

/// The nodes that share one current clip.
pub(super) struct Layer {
    pub name: Option<String>,
    /// Those that name a clip, in order.
    owners: Vec<NodeId>,
    /// Each clip that several states loop with each of those states, sorted. They are numbered from one.
    shared_loops: Vec<(ClipId, NodeId)>,
}

/// The innermost clip of a layer among the nodes that a move enters.
#[derive(Clone, Copy, PartialEq)]
enum Entered {
    NoClip,
    /// That of this node.
    Clip(NodeId),
    /// It depends on history, or on the way that a sequence takes.
    Unknown,
}

pub(super) fn layers(machine: &Machine) -> IndexVec<LayerId, Layer> {
    let mut names = Vec::from_iter(machine.clips.iter().map(|clip| &clip.layer));
    sort(&mut names);
    names.dedup();
    let layer = |name: &Option<String>| {
        let named = machine
            .nodes
            .iter_enumerated()
            .filter_map(|(id, node)| Some((node.clip?, id)));
        let named = Vec::from_iter(named.filter(|(clip, _)| machine.clips[*clip].layer == *name));
        let looped = named
            .iter()
            .filter(|(clip, _)| machine.clips[*clip].is_looping);
        let mut loops =
            Vec::from_iter(looped.map(|&(clip, owner)| (clip, machine.shown_as(owner))));
        sort(&mut loops);
        loops.dedup();
        let shared = loops
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|states| states.len() > 1);
        Layer {
            name: name.clone(),
            owners: named.iter().map(|&(_, owner)| owner).collect(),
            shared_loops: shared.flatten().copied().collect(),
        }
    };
    // The base layer, and then the others in the order of the source.
    let mut layers = Vec::from_iter(names.into_iter().map(layer));
    layers.sort_by_key(|it| (it.name.is_some(), it.owners.first().copied()));
    layers.into_iter().collect()
}

impl Layer {
    /// The numbers of the states that loop a clip, if there are several.
    fn loopers(&self, clip: ClipId) -> Range<i32> {
        let after = |is_past: &dyn Fn(ClipId) -> bool| {
            1 + self.shared_loops.partition_point(|it| !is_past(it.0)) as i32
        };
        after(&|it| it >= clip)..after(&|it| it > clip)
    }

    fn number(&self, clip: ClipId, state: NodeId) -> i32 {
        self.shared_loops
            .binary_search(&(clip, state))
            .map_or(0, |at| at as i32 + 1)
    }
}

impl Builder<'_> {
    /// What a move in `container` must note before it exits anything.
    pub fn clip_before_move(&mut self, container: NodeId, destination: Destination) -> Block {
        let mut block = Vec::new();
        for layer in self.layers_inside(container) {
            let (entered, around) = (
                self.entered_below(container, destination, layer),
                self.owner_around(container, layer),
            );
            if around.is_some() && !matches!(entered, Entered::Clip(_)) {
                let is_covered = self.clip_inside(container, layer);
                block.push(self.set(TempRole::ClipChanged(layer), is_covered));
            }
            let may_go_on = match entered {
                Entered::Clip(owner) => self.loop_number(owner, layer) > 0,
                Entered::NoClip => around.is_some_and(|owner| self.loop_number(owner, layer) > 0),
                Entered::Unknown => !self.layers[layer].shared_loops.is_empty(),
            };
            if may_go_on {
                let current = self.shared_loop(layer);
                block.push(self.set(TempRole::LoopBefore(layer), current));
            }
        }
        block
    }

    /// What a move in `container` does when it has entered everything.
    pub fn clip_after_move(&mut self, container: NodeId, destination: Destination) -> Block {
        let mut block = Vec::new();
        for layer in self.layers_inside(container) {
            block.extend(
                match (
                    self.entered_below(container, destination, layer),
                    self.owner_around(container, layer),
                ) {
                    (Entered::Clip(owner), _) => self.play(owner, layer),
                    (Entered::NoClip, None) => Vec::new(),
                    (Entered::NoClip, Some(outer)) => branch(
                        self.get(TempRole::ClipChanged(layer)),
                        self.play(outer, layer),
                        Vec::new(),
                    ),
                    (Entered::Unknown, None) => self.play_current(layer),
                    (Entered::Unknown, Some(_)) => {
                        let has_changed = Expr::any([
                            self.get(TempRole::ClipChanged(layer)),
                            self.clip_inside(container, layer),
                        ]);
                        branch(has_changed, self.play_current(layer), Vec::new())
                    }
                },
            );
        }
        block
    }

    pub fn clip_after_start(&mut self) -> Block {
        let mut block = Vec::new();
        for layer in self.layers.indices() {
            match self.entered(NodeId::ROOT, Destination::initial(NodeId::ROOT), layer) {
                Entered::Clip(owner) => block.extend(self.clip_of(owner, layer).map(Stmt::Play)),
                Entered::Unknown => block.extend(self.play_current(layer)),
                Entered::NoClip => {}
            }
        }
        block
    }

    /// Whether a clip that an active node names, itself or in its sequence, is current.
    pub fn has_current_clip(&mut self, id: NodeId, clip: ClipId) -> Expr {
        let (nodes, name) = (&self.machine.nodes, &self.machine.clips[clip].layer);
        if nodes[id].sequence.is_some() {
            let steps = nodes[id].children[1..].iter();
            return Expr::any(
                steps
                    .filter(|&&it| nodes[it].clip == Some(clip))
                    .map(|&it| Expr::In(it)),
            );
        }
        let layer = self.layers.position(|layer| layer.name == *name);
        !layer.map_or(Expr::FALSE, |layer| self.clip_inside(id, layer))
    }

    /// Whether an active node strictly inside `id` names a clip of the layer.
    fn clip_inside(&mut self, id: NodeId, layer: LayerId) -> Expr {
        let children = &self.machine.nodes[id].children;
        self.shared_expr(FunctionRole::ClipInside(id, layer), Type::Bool, |this| {
            Expr::any(
                children
                    .iter()
                    .map(|&child| match this.clip_of(child, layer) {
                        Some(_) => Expr::In(child),
                        None => this.clip_inside(child, layer),
                    }),
            )
        })
    }

    fn shared_loop(&mut self, layer: LayerId) -> Expr {
        self.shared_expr(FunctionRole::SharedLoop(layer), Type::Int, |this| {
            // Backwards, so that a state comes before those around it.
            let owners = Vec::from_iter(this.layers[layer].owners.iter().rev().copied());
            let numbers = owners
                .iter()
                .map(|&owner| this.loop_number(owner, layer))
                .chain([0]);
            let numbers = numbers.map(Expr::int).collect();
            Expr::ByState(owners, numbers)
        })
    }

    fn loop_number(&self, owner: NodeId, layer: LayerId) -> i32 {
        let clip = self.clip_of(owner, layer);
        clip.map_or(0, |clip| {
            self.layers[layer].number(clip, self.machine.shown_as(owner))
        })
    }

    /// Plays a node's clip, unless another state was looping it before the move.
    fn play(&mut self, owner: NodeId, layer: LayerId) -> Block {
        let Some(clip) = self.clip_of(owner, layer) else {
            return Vec::new();
        };
        let (loopers, own) = (
            self.layers[layer].loopers(clip),
            self.loop_number(owner, layer),
        );
        let mut restarts = Expr::TRUE;
        if own > 0 {
            let before = self.get(TempRole::LoopBefore(layer));
            let is =
                |comparison, number| Expr::compare(before.clone(), comparison, Expr::int(number));
            restarts = match loopers.len() {
                2 => is(
                    Comparison::NotEqual,
                    loopers.start + (loopers.end - 1 - own),
                ),
                _ => Expr::any([
                    is(Comparison::Less, loopers.start),
                    is(Comparison::GreaterOrEqual, loopers.end),
                    is(Comparison::Equal, own),
                ]),
            };
        }
        branch(restarts, vec![Stmt::Play(clip)], Vec::new())
    }

    fn clip_of(&self, id: NodeId, layer: LayerId) -> Option<ClipId> {
        let clip = self.machine.nodes[id].clip;
        clip.filter(|&clip| self.machine.clips[clip].layer == self.layers[layer].name)
    }

    fn layers_inside(&self, id: NodeId) -> Vec<LayerId> {
        self.layers
            .indices()
            .filter(|&layer| self.names_clip_inside(id, layer))
            .collect()
    }

    fn names_clip_inside(&self, id: NodeId, layer: LayerId) -> bool {
        let owners = &self.layers[layer].owners;
        let next = owners.get(owners.partition_point(|&owner| owner <= id));
        next.is_some_and(|&owner| self.machine.contains(id, owner))
    }

    fn owner_around(&self, id: NodeId, layer: LayerId) -> Option<NodeId> {
        self.machine
            .lineage(id)
            .find(|&node| self.clip_of(node, layer).is_some())
    }

    fn entered(&self, id: NodeId, destination: Destination, layer: LayerId) -> Entered {
        match self.entered_below(id, destination, layer) {
            Entered::NoClip if self.clip_of(id, layer).is_some() => Entered::Clip(id),
            inner => inner,
        }
    }

    fn entered_below(&self, id: NodeId, destination: Destination, layer: LayerId) -> Entered {
        let (machine, node) = (self.machine, &self.machine.nodes[id]);
        if !self.names_clip_inside(id, layer) {
            return Entered::NoClip;
        }
        if id == destination.state && destination.history != History::None {
            return Entered::Unknown;
        }
        match node.initial {
            Some(start) if node.sequence.is_some() => {
                let steps = machine.steps_after(&machine.nodes[start].enter);
                match steps
                    .iter()
                    .all(|&it| machine.nodes[it].clip == machine.nodes[steps[0]].clip)
                {
                    true => self.entered(steps[0], destination, layer),
                    false => Entered::Unknown,
                }
            }
            Some(initial) => self.entered(
                machine
                    .child_toward(id, destination.state)
                    .unwrap_or(initial),
                destination,
                layer,
            ),
            None => {
                let mut regions = node
                    .children
                    .iter()
                    .map(|&region| self.entered(region, destination, layer));
                regions
                    .find(|&entered| entered != Entered::NoClip)
                    .unwrap_or(Entered::NoClip)
            }
        }
    }

    fn play_current(&mut self, layer: LayerId) -> Block {
        self.shared(Shared::PlayCurrent(layer), |this| {
            (
                "play current clip".to_owned(),
                this.play_within(NodeId::ROOT, layer),
            )
        })
    }

    fn play_within(&mut self, id: NodeId, layer: LayerId) -> Block {
        let node = &self.machine.nodes[id];
        let arms = node
            .children
            .iter()
            .map(|&child| (child, self.play_within(child, layer)));
        let inner = if node.has_regions() {
            arms.flat_map(|(_, region)| region).collect()
        } else {
            let arms = arms.collect();
            switch(Subject::Cursor(self.region(id)), arms)
                .into_iter()
                .collect()
        };
        match self.clip_of(id, layer) {
            Some(_) => branch(self.clip_inside(id, layer), inner, self.play(id, layer)),
            None => inner,
        }
    }
}
