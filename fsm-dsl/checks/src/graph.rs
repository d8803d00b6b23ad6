//! Where the rules lead, whatever their conditions. It takes no work from any budget.

use index_vec::{IndexVec, index_vec};

use fsm_dsl_ir::model::{Machine, NodeId, RuleId};
use fsm_dsl_ir::program::{Expr, Occasion, Program};

pub struct Graph<'a> {
    program: &'a Program,
    machine: &'a Machine,
    /// The states that each rule's target names, through its picks and choices.
    destinations: IndexVec<RuleId, Vec<NodeId>>,
    is_reached: IndexVec<NodeId, bool>,
    is_ending: IndexVec<NodeId, bool>,
}

impl<'a> Graph<'a> {
    pub fn new(program: &'a Program) -> Self {
        let machine = &program.machine;
        let destinations = machine.rules.iter().map(|rule| {
            let all = rule.target.iter().flat_map(|it| machine.destinations(it));
            all.map(|to| to.state).collect()
        });
        let mut graph = Self {
            program,
            machine,
            destinations: destinations.collect(),
            is_reached: index_vec![false; machine.nodes.len()],
            is_ending: index_vec![false; machine.nodes.len()],
        };
        graph.find_reached();
        graph.find_endings();
        graph
    }

    /// A `resume` adds nothing: it enters what has been active, or else the initial states.
    fn find_reached(&mut self) {
        let machine = self.machine;
        let mut has_defaults = index_vec![false; machine.nodes.len()];
        // Each node that is entered, and whether its children are then the initial ones.
        let mut pending = vec![(NodeId::ROOT, true)];
        while let Some((id, by_default)) = pending.pop() {
            let node = &machine.nodes[id];
            if by_default && !std::mem::replace(&mut has_defaults[id], true) {
                let initial = node.initial.as_ref().map(std::slice::from_ref);
                pending.extend(
                    initial
                        .unwrap_or(&node.children)
                        .iter()
                        .map(|&it| (it, true)),
                );
            }
            if std::mem::replace(&mut self.is_reached[id], true) {
                continue;
            }
            let steps = machine.steps_after(&node.enter);
            pending.extend(steps.into_iter().map(|step| (step, true)));
            for &to in node.rules.iter().flat_map(|&it| &self.destinations[it]) {
                pending.push((to, true));
                let around = machine.lineage(to).skip(1);
                for outer in around.take_while(|&outer| !machine.contains(outer, id)) {
                    pending.push((outer, false));
                    let regions = self.regions_beside(outer, to);
                    pending.extend(regions.map(|region| (region, true)));
                }
            }
        }
    }

    /// The regions of a node that do not hold `inner`.
    fn regions_beside(
        &self,
        outer: NodeId,
        inner: NodeId,
    ) -> impl Iterator<Item = NodeId> + use<'a> {
        let (machine, node) = (self.machine, &self.machine.nodes[outer]);
        let regions = if node.has_regions() {
            &node.children[..]
        } else {
            &[]
        };
        let regions = regions.iter().copied();
        regions.filter(move |&region| !machine.contains(region, inner))
    }

    fn find_endings(&mut self) {
        let machine = self.machine;
        for &child in &machine.nodes[NodeId::ROOT].children {
            self.is_ending[child] = machine.nodes[child].is_final();
        }
        let is_new = |graph: &Self, id: NodeId| !graph.is_ending[id] && graph.runs_into_endings(id);
        while let Some(state) = machine.nodes.indices().find(|&id| is_new(self, id)) {
            self.is_ending[state] = true;
        }
    }

    /// Whether a state's own rules lead only to endings, and one of them needs only time to pass.
    fn runs_into_endings(&self, state: NodeId) -> bool {
        let machine = self.machine;
        let leaves = |&rule: &RuleId| self.exits(rule, state).next().is_some();
        let ways = || self.rules_in(state).filter(leaves);
        let is_a_matter_of_time = |rule: RuleId| {
            let rule = &self.program.rules[rule];
            let is_an_end = matches!(rule.occasion, Occasion::AnimEnd(_) | Occasion::Done(_));
            (is_an_end || rule.slot.is_some()) && rule.guard == Expr::TRUE
        };
        machine.nodes[state].is_shown()
            && machine.is_innermost(state)
            && ways().all(|rule| self.only_ends(rule, state))
            && ways().any(is_a_matter_of_time)
    }

    fn rules_in(&self, node: NodeId) -> impl Iterator<Item = RuleId> {
        let inside = self.machine.subtree(node);
        inside.flat_map(|node| self.rules_of(node))
    }

    fn rules_of(&self, node: NodeId) -> impl Iterator<Item = RuleId> {
        let rules = &self.machine.nodes[node].rules[..];
        let rules = if self.is_reached[node] { rules } else { &[] };
        rules.iter().copied()
    }

    /// The destinations of a rule that may take the machine out of an active state.
    fn exits(&self, rule: RuleId, state: NodeId) -> impl Iterator<Item = NodeId> {
        let (machine, all) = (self.machine, self.destinations[rule].iter().copied());
        all.filter(move |&to| {
            !machine.contains(state, to)
                && (machine.contains(to, state) || machine.parallel_regions(state, to).is_none())
        })
    }

    /// False only if the node is never active.
    pub fn is_reached(&self, node: NodeId) -> bool {
        self.is_reached[node]
    }

    /// Every rule that may take the machine out of a state, the nearest first.
    pub fn ways_out(&self, state: NodeId) -> impl Iterator<Item = RuleId> {
        let around = self.machine.lineage(state).skip(1).flat_map(move |outer| {
            let beside = self.regions_beside(outer, state);
            let beside = beside.flat_map(|region| self.rules_in(region));
            self.rules_of(outer).chain(beside)
        });
        let rules = self.rules_in(state).chain(around);
        rules.filter(move |&rule| self.exits(rule, state).next().is_some())
    }

    /// Whether a rule always enters a state that cannot be active beside this one.
    pub fn surely_leaves(&self, rule: RuleId, state: NodeId) -> bool {
        let (machine, target) = (self.machine, &self.machine.rules[rule].target);
        let apart = self.exits(rule, state);
        let apart = apart.filter(|&to| !machine.contains(to, state));
        apart.count() == self.destinations[rule].len()
            && target.as_ref().is_some_and(|it| !machine.can_stay(it))
    }

    /// Whether a rule leaves a state only for the machine's end: a final state of the machine
    /// itself, or one that plays out and goes there, as a death does.
    pub fn only_ends(&self, rule: RuleId, state: NodeId) -> bool {
        self.exits(rule, state).all(|to| self.is_ending[to])
    }

    pub fn is_ending(&self, state: NodeId) -> bool {
        self.is_ending[state]
    }
}
