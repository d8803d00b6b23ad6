//! The manual's "A step", followed word for word on the checked machine: a set of active states
//! and a full-width clock for everything. It shares nothing with `lower`, whose shortcuts it checks.

mod blocks;
mod clips;
mod decisions;
mod exprs;
mod moves;
mod pauses;
mod phrases;
mod queries;
mod search;
mod time;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fsm_backends::{Output, World};
use fsm_core::Chance;
use fsm_core::arith::Micros;
use fsm_dsl::interpret::{Happening, trace_line};
use fsm_dsl::model::{
    CooldownId, Destination, LatchId, Local, Machine, NodeId, QueryId, RuleId, Signal, Trigger,
    Value, VarId,
};
use index_vec::IndexVec;

use self::phrases::Sampled;
use self::search::Raised;
use self::time::{Cause, Deadline, Tick};

pub struct Literal<'a> {
    machine: &'a Machine,
    pub inputs: Vec<Value>,
    pub vars: IndexVec<VarId, Value>,
    pub latches: IndexVec<LatchId, bool>,
    pub chance: Chance,
    pub lines: Vec<String>,
    pub world: World,
    /// The arguments and answer that each query last had.
    answers: BTreeMap<QueryId, (Vec<Value>, Value)>,
    /// How often an answer was used again.
    pub remembered: usize,
    pub has_moved: bool,
    pub has_fired: bool,
    /// The most events raised before the queue was next empty.
    pub most_raised: usize,
    /// The most searches of one tick that tried a timed rule.
    pub most_moments: usize,
    /// The constructs that have had an effect.
    pub constructs: BTreeSet<&'static str>,
    /// Each active node, with when and in which turn it was entered.
    active: BTreeMap<NodeId, (u128, usize)>,
    entries: usize,
    is_finished: bool,
    tick: Tick,
    cause: Cause,
    /// What was active inside each node when it was last exited.
    history: BTreeMap<NodeId, BTreeSet<NodeId>>,
    ready_at: BTreeMap<CooldownId, u128>,
    deadlines: BTreeMap<RuleId, Deadline>,
    /// Since when each phrase's condition has been true, and its last sample.
    phrases: BTreeMap<Sampled, (u128, bool)>,
    /// The nodes whose `pause while` was true as this tick began.
    paused: BTreeSet<NodeId>,

    locals: BTreeMap<Local, Value>,
    raised: VecDeque<(Raised, Cause)>,
    payload: Vec<Value>,
}

impl<'a> Literal<'a> {
    pub fn new(machine: &'a Machine, seed: u64, world: World) -> Self {
        Self {
            machine,
            inputs: Vec::new(),
            vars: machine.vars.iter().map(|var| var.initial).collect(),
            latches: machine.latches.iter().map(|_| false).collect(),
            chance: Chance::seeded(seed),
            lines: Vec::new(),
            world,
            answers: BTreeMap::new(),
            remembered: 0,
            has_moved: false,
            has_fired: false,
            most_raised: 0,
            most_moments: 0,
            active: BTreeMap::new(),
            entries: 0,
            is_finished: false,
            tick: Tick::default(),
            cause: Cause::Other,
            history: BTreeMap::new(),
            ready_at: BTreeMap::new(),
            deadlines: BTreeMap::new(),
            phrases: BTreeMap::new(),
            constructs: BTreeSet::new(),
            paused: BTreeSet::new(),

            locals: BTreeMap::new(),
            raised: VecDeque::new(),
            payload: Vec::new(),
        }
    }

    pub fn tick(&mut self, dt: Micros) {
        if self.begin() {
            self.pass(dt);
            self.finish_if_done();
        }
    }

    fn pass(&mut self, dt: Micros) {
        let machine = self.machine;
        self.tick = self.tick.next(dt);
        self.look_at_pauses();
        self.find_overdue_rules();
        for (id, latch) in machine.latches.iter_enumerated() {
            self.update_latch(id, &latch.on, &latch.off);
        }
        for &rule in self
            .running_nodes()
            .iter()
            .flat_map(|&node| &machine.nodes[node].rules)
        {
            if let Trigger::When(phrase) = &machine.rules[rule].trigger {
                self.sample(Sampled::Rule(rule), phrase);
            }
        }
        self.search_moments();
        if !self.is_done(NodeId::ROOT) {
            self.cause = Cause::Other;
            self.running_nodes()
                .into_iter()
                .for_each(|node| self.run(&machine.nodes[node].update));
            self.offer_raised();
        }
    }

    pub fn send(&mut self, signal: &Signal) {
        if self.begin() {
            self.offer(signal);
            self.offer_raised();
            self.finish_if_done();
        }
    }

    pub fn stop(&mut self) {
        self.forget_last_step();
        if !self.is_finished && !self.active.is_empty() {
            self.finish(NodeId::ROOT);
        }
        self.is_finished = true;
    }

    fn finish_if_done(&mut self) {
        if self.is_done(NodeId::ROOT) {
            self.finish(NodeId::ROOT);
            self.is_finished = true;
        }
    }

    fn finish(&mut self, node: NodeId) {
        for child in self.active_children(node).into_iter().rev() {
            self.finish(child);
        }
        self.run(&self.machine.nodes[node].exit);
    }

    fn forget_last_step(&mut self) {
        (self.tick, self.cause) = (self.tick.next(0), Cause::Other);
        (self.has_moved, self.has_fired) = (false, false);
        self.answers.clear();
        self.paused.clear();
        self.locals.clear();
    }

    /// False if the step is to be ignored.
    fn begin(&mut self) -> bool {
        self.forget_last_step();
        if self.active.is_empty() && !self.is_finished {
            self.enter(NodeId::ROOT, Destination::initial(NodeId::ROOT));
            self.announce_clips(&[]);
            self.offer_raised();
            self.finish_if_done();
        }
        !self.is_finished
    }

    fn is_done(&self, id: NodeId) -> bool {
        let node = &self.machine.nodes[id];
        if node.has_regions() {
            return node.children.iter().all(|&region| self.is_done(region));
        }
        self.active_children(id)
            .into_iter()
            .any(|child| self.machine.nodes[child].is_final())
    }

    fn active_nodes(&self) -> Vec<NodeId> {
        self.active.keys().copied().collect()
    }

    fn active_children(&self, node: NodeId) -> Vec<NodeId> {
        self.machine.nodes[node]
            .children
            .iter()
            .copied()
            .filter(|child| self.active.contains_key(child))
            .collect()
    }

    fn note(&mut self, construct: &'static str, is_used: bool) {
        self.constructs.extend(is_used.then_some(construct));
    }

    fn print(&mut self, happening: Happening) {
        if Output::of(happening).is_some_and(|output| output.is_action()) {
            self.answers.clear();
        }
        self.world.observe(happening);
        self.lines.extend(trace_line(self.machine, happening));
    }
}
