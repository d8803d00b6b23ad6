//! The manual's "A move", and the moves between the steps of a sequence.

use fsm_dsl::interpret::Happening;
use fsm_dsl::model::{Destination, History, NodeId, Rule, Step, Stmt};

use super::Literal;
use super::phrases::Sampled;

impl Literal<'_> {
    pub(super) fn make_move(&mut self, destination: Destination, blocks: &[&[Stmt]]) {
        let machine = self.machine;
        let before = self.current_clips();
        let mut around = machine.lineage(destination.state).skip(1);
        let container = around.find(|node| self.active.contains_key(node)).unwrap();
        for child in self.active_children(container) {
            self.exit(child);
        }
        blocks.iter().for_each(|block| self.run(block));
        self.enter(
            machine.child_toward(container, destination.state).unwrap(),
            destination,
        );
        self.announce_clips(&before);
        self.has_moved |= machine.nodes[destination.state].is_shown();
    }

    /// Runs a sequence on from the step that this rule ends.
    pub(super) fn go_on(&mut self, rule: &Rule) {
        self.exit(rule.node);
        self.run(&rule.block);
    }

    pub(super) fn go_to(&mut self, step: NodeId, plays: bool) {
        self.enter(step, Destination::initial(step));
        if let Some(clip) = self.machine.nodes[step].clip.filter(|_| plays) {
            self.note("a clip in a sequence", true);
            self.print(Happening::Played(clip));
        }
    }

    fn exit(&mut self, node: NodeId) {
        let mut inside = self.active_nodes();
        inside.retain(|&inner| self.machine.contains(node, inner));
        self.history.insert(node, inside.into_iter().collect());
        for child in self.active_children(node).into_iter().rev() {
            self.exit(child);
        }
        self.run(&self.machine.nodes[node].exit);
        self.active.remove(&node);
        self.paused.remove(&node);
        if self.machine.nodes[node].is_shown() {
            self.print(Happening::Exited(node));
        }
    }

    pub(super) fn enter(&mut self, id: NodeId, destination: Destination) {
        let (machine, node) = (self.machine, &self.machine.nodes[id]);
        if node.step == Some(Step::Start) {
            return self.run(&node.enter);
        }
        self.entries += 1;
        self.active.insert(id, (self.now_in(id), self.entries));
        if node.is_shown() {
            self.print(Happening::Entered(id));
        }
        self.run(&node.enter);
        for &rule in &node.rules {
            self.phrases
                .insert(Sampled::Rule(rule), (self.tick.end, false));
            self.arm(rule);
        }
        if node.is_final() {
            self.note("the end of a sequence", node.step.is_some());
            self.raise_done_around(id);
        }
        match node.initial {
            Some(initial) => {
                let child = machine.child_toward(id, destination.state);
                let child = child.or_else(|| self.resumed_child(id, destination));
                self.enter(child.unwrap_or(initial), destination);
            }
            None => (node.children.iter()).for_each(|&region| self.enter(region, destination)),
        }
    }

    /// A final state makes its parent done, and if that is a region, perhaps the state that holds it.
    fn raise_done_around(&mut self, final_state: NodeId) {
        let machine = self.machine;
        for node in machine.lineage(final_state).skip(1) {
            if self.is_done(node) {
                self.raise_done(node);
            }
            if machine.nodes[node].is_state() {
                break;
            }
        }
    }

    fn resumed_child(&mut self, id: NodeId, destination: Destination) -> Option<NodeId> {
        let (machine, node) = (self.machine, &self.machine.nodes[id]);
        let is_first_level =
            id == destination.state || (!node.is_state() && node.parent == Some(destination.state));
        let resumes = destination.history == History::Deep
            || (destination.history == History::Shallow && is_first_level);
        let remembered = self.history.get(&destination.state).filter(|_| resumes)?;
        let child = *node
            .children
            .iter()
            .find(|child| remembered.contains(child))?;
        let step = machine.nodes[child].step;
        self.note("resume at a wait", step == Some(Step::Wait));
        matches!(step, None | Some(Step::Wait)).then_some(child)
    }
}
