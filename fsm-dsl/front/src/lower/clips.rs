//! When the game is told to play a clip.
//!
//! The clip's owner changes, or is entered anew, exactly when a move exits or enters a node that
//! names a clip. Most moves are known at build time to enter one, and to which.

use super::builder::{Builder, Shared, branch, switch};
use fsm_dsl_ir::model::{ClipId, Destination, History, NodeId, Type};
use fsm_dsl_ir::program::{Block, Expr, FunctionRole, Stmt, Subject, TempRole};

/// The innermost clip among the nodes that a move enters.
#[derive(Clone, Copy, PartialEq)]
enum Entered {
    NoClip,
    Clip(ClipId),
    DependsOnHistory,
}

impl Builder<'_> {
    /// What a move in `container` must note before it exits anything.
    pub fn clip_before_move(
        &mut self,
        container: NodeId,
        destination: Destination,
    ) -> Option<Stmt> {
        let may_uncover = self.names_clip_inside(container)
            && self.clip_around(container).is_some()
            && !matches!(self.entered_below(container, destination), Entered::Clip(_));
        may_uncover.then(|| {
            let is_covered = self.clip_inside(container);
            self.set(TempRole::ClipChanged, is_covered)
        })
    }

    /// What a move in `container` does when it has entered everything.
    pub fn clip_after_move(&mut self, container: NodeId, destination: Destination) -> Block {
        if !self.names_clip_inside(container) {
            return Vec::new();
        }
        match (
            self.entered_below(container, destination),
            self.clip_around(container),
        ) {
            (Entered::Clip(clip), _) => vec![Stmt::Play(clip)],
            (Entered::NoClip, None) => Vec::new(),
            (Entered::NoClip, Some(outer)) => branch(
                self.get(TempRole::ClipChanged),
                vec![Stmt::Play(outer)],
                Vec::new(),
            ),
            (Entered::DependsOnHistory, None) => self.play_current(),
            (Entered::DependsOnHistory, Some(_)) => {
                let has_changed =
                    Expr::any([self.get(TempRole::ClipChanged), self.clip_inside(container)]);
                branch(has_changed, self.play_current(), Vec::new())
            }
        }
    }

    pub fn clip_after_start(&self) -> Option<Stmt> {
        match self.entered(NodeId::ROOT, Destination::initial(NodeId::ROOT)) {
            Entered::Clip(clip) => Some(Stmt::Play(clip)),
            Entered::NoClip | Entered::DependsOnHistory => None,
        }
    }

    /// Whether an active node strictly inside `id` names a clip.
    pub fn clip_inside(&mut self, id: NodeId) -> Expr {
        let nodes = &self.machine.nodes;
        self.shared_expr(FunctionRole::ClipInside(id), Type::Bool, |this| {
            Expr::any(
                nodes[id]
                    .children
                    .iter()
                    .map(|&child| match nodes[child].clip {
                        Some(_) => Expr::In(child),
                        None => this.clip_inside(child),
                    }),
            )
        })
    }

    fn names_clip_inside(&self, id: NodeId) -> bool {
        let next = self
            .clip_owners
            .get(self.clip_owners.partition_point(|&owner| owner <= id));
        next.is_some_and(|&owner| self.machine.contains(id, owner))
    }

    fn clip_around(&self, id: NodeId) -> Option<ClipId> {
        self.machine
            .lineage(id)
            .find_map(|node| self.machine.nodes[node].clip)
    }

    fn entered(&self, id: NodeId, destination: Destination) -> Entered {
        match self.entered_below(id, destination) {
            Entered::NoClip => self.machine.nodes[id]
                .clip
                .map_or(Entered::NoClip, Entered::Clip),
            inner => inner,
        }
    }

    fn entered_below(&self, id: NodeId, destination: Destination) -> Entered {
        let node = &self.machine.nodes[id];
        if !self.names_clip_inside(id) {
            return Entered::NoClip;
        }
        if id == destination.state && destination.history != History::None {
            return Entered::DependsOnHistory;
        }
        match node.initial {
            Some(initial) => self.entered(
                self.machine
                    .child_toward(id, destination.state)
                    .unwrap_or(initial),
                destination,
            ),
            None => {
                let mut regions = node
                    .children
                    .iter()
                    .map(|&region| self.entered(region, destination));
                regions
                    .find(|&entered| entered != Entered::NoClip)
                    .unwrap_or(Entered::NoClip)
            }
        }
    }

    fn play_current(&mut self) -> Block {
        self.shared(Shared::PlayCurrent, |this| {
            (
                "play current clip".to_owned(),
                this.play_within(NodeId::ROOT),
            )
        })
    }

    fn play_within(&mut self, id: NodeId) -> Block {
        let node = &self.machine.nodes[id];
        let arms = node
            .children
            .iter()
            .map(|&child| (child, self.play_within(child)));
        let inner = if node.has_regions() {
            arms.flat_map(|(_, region)| region).collect()
        } else {
            let arms = arms.collect();
            switch(Subject::Cursor(self.region(id)), arms)
                .into_iter()
                .collect()
        };
        match node.clip {
            Some(clip) => branch(self.clip_inside(id), inner, vec![Stmt::Play(clip)]),
            None => inner,
        }
    }
}
