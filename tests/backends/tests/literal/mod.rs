//! The manual's "A step", followed word for word on the checked machine: a set of active states
//! and a full-width clock for everything. It shares nothing with `lower`, whose shortcuts it checks.

mod queries;
mod time;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fsm_backends::{Output, World};
use fsm_core::Chance;
use fsm_core::arith::Micros;
use fsm_dsl::interpret::{Happening, trace_line};
use fsm_dsl::model::{
    CooldownId, Destination, Expr, ExprKind, History, LatchId, Machine, NodeId, Phrase, QueryId,
    RuleId, Signal, Stmt, StmtKind, Target, TargetKind, Trigger, Value, VarId, Wait,
};
use index_vec::{Idx, IndexVec};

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
    raised: VecDeque<(Signal, Cause)>,
    payload: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sampled {
    Rule(RuleId),
    On(LatchId),
    Off(LatchId),
}

/// Which rules a search tries.
#[derive(Clone, Copy)]
enum Search<'a> {
    /// The timed rules of one moment, and in the first search the polled ones.
    Tick {
        is_first: bool,
    },
    Signal(&'a Signal),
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
        self.find_overdue_rules();
        for (id, latch) in machine.latches.iter_enumerated() {
            self.update_latch(id, &latch.on, &latch.off);
        }
        for &rule in self
            .active_nodes()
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
            self.active_nodes()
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
    }

    /// False if the step is to be ignored.
    fn begin(&mut self) -> bool {
        self.forget_last_step();
        if self.active.is_empty() && !self.is_finished {
            self.enter(NodeId::ROOT, Destination::initial(NodeId::ROOT));
            self.play_unless(None);
            self.offer_raised();
            self.finish_if_done();
        }
        !self.is_finished
    }

    fn offer_raised(&mut self) {
        let mut offered = 0;
        while let Some((signal, cause)) = self
            .raised
            .pop_front()
            .filter(|_| !self.is_done(NodeId::ROOT))
        {
            self.cause = cause;
            self.offer(&signal);
            offered += 1;
        }
        self.most_raised = self.most_raised.max(offered);
    }

    fn offer(&mut self, signal: &Signal) {
        if let Signal::Event(_, payload) = signal {
            self.payload.clone_from(payload);
        }
        self.search(NodeId::ROOT, Search::Signal(signal));
    }

    fn search(&mut self, node: NodeId, search: Search) {
        let machine = self.machine;
        let visit = self.active[&node];
        let is_inside = |to: &Destination| machine.strictly_contains(node, to.state);
        let mut has_held = false;
        for &id in &machine.nodes[node].rules {
            let rule = &machine.rules[id];
            let is_polled = matches!(rule.trigger, Trigger::When(_) | Trigger::Else);
            let leads_inside = |target| {
                let mut names_stay = false;
                machine.walk_target(target, &mut |target| {
                    names_stay |= matches!(target.kind, TargetKind::Stay)
                });
                !names_stay && machine.destinations(target).iter().all(is_inside)
            };
            if (is_polled && has_held && rule.target.as_ref().is_some_and(leads_inside))
                || !self.is_tried(id, search)
                || rule
                    .guard
                    .as_ref()
                    .is_some_and(|guard| !self.eval(guard).is_true())
            {
                continue;
            }
            let mut destination = None;
            if let Some(target) = &rule.target {
                destination = self.resolve(target);
                if is_polled
                    && destination.is_some_and(|to| {
                        self.active.contains_key(&to.state) || (has_held && is_inside(&to))
                    })
                {
                    has_held = true;
                    continue;
                }
            }
            self.has_fired = true;
            self.spend(id);
            match destination {
                Some(destination) => self.make_move(destination, &rule.block),
                None => self.run(&rule.block),
            }
            if matches!(rule.trigger, Trigger::Every(_)) && self.active.get(&node) == Some(&visit) {
                self.arm(id);
            }
            if rule.target.is_some() {
                if is_polled {
                    self.hold_back_after(id);
                }
                return;
            }
        }
        for child in self.active_children(node) {
            if self.active.get(&node) == Some(&visit) && !self.is_done(NodeId::ROOT) {
                self.search(child, search);
            }
        }
    }

    fn is_tried(&mut self, id: RuleId, search: Search) -> bool {
        let rule = &self.machine.rules[id];
        match (&rule.trigger, search) {
            (Trigger::Event(event), Search::Signal(Signal::Event(sent, _))) => event == sent,
            (Trigger::AnimEnd, Search::Signal(Signal::AnimEnd(clip))) => {
                self.machine.nodes[rule.node].clip == Some(*clip)
                    && self
                        .clip_owner()
                        .is_some_and(|(owner, _)| owner == rule.node)
            }
            (Trigger::When(phrase), Search::Tick { is_first }) => {
                self.cause = Cause::Other;
                is_first && self.phrase(Sampled::Rule(id), phrase)
            }
            (Trigger::Else, Search::Tick { is_first }) => {
                self.cause = Cause::Other;
                is_first
            }
            (Trigger::After(_) | Trigger::Every(_), Search::Tick { .. }) => self.try_timed(id),
            _ => false,
        }
    }

    fn resolve(&mut self, target: &Target) -> Option<Destination> {
        match &target.kind {
            TargetKind::State(destination) => Some(*destination),
            TargetKind::Stay => None,
            TargetKind::Choice(choice) => {
                let mut arms = self.machine.choices[*choice].arms.iter();
                let arm = arms.find(|arm| {
                    arm.condition
                        .as_ref()
                        .is_none_or(|condition| self.eval(condition).is_true())
                })?;
                self.resolve(&arm.target)
            }
            TargetKind::Pick(arms) => {
                let weigh = |(weight, _): &(Expr, Target)| {
                    if let Value::Int(weight) = self.eval(weight) {
                        weight
                    } else {
                        0
                    }
                };
                let weights: Vec<_> = arms.iter().map(weigh).collect();
                let drawn = self.chance.pick(&weights)?;
                self.resolve(&arms[drawn].1)
            }
        }
    }

    fn make_move(&mut self, destination: Destination, block: &[Stmt]) {
        let machine = self.machine;
        let before = self.clip_owner();
        let container = machine
            .lineage(destination.state)
            .skip(1)
            .find(|node| self.active.contains_key(node))
            .unwrap();
        self.active_children(container)
            .into_iter()
            .for_each(|child| self.exit(child));
        self.run(block);
        self.enter(
            machine.child_toward(container, destination.state).unwrap(),
            destination,
        );
        self.play_unless(before);
        self.has_moved = true;
    }

    fn exit(&mut self, node: NodeId) {
        let inside = self
            .active_nodes()
            .into_iter()
            .filter(|&inner| self.machine.contains(node, inner))
            .collect();
        self.history.insert(node, inside);
        self.active_children(node)
            .into_iter()
            .rev()
            .for_each(|child| self.exit(child));
        self.run(&self.machine.nodes[node].exit);
        self.active.remove(&node);
        if self.machine.nodes[node].is_state() {
            self.print(Happening::Exited(node));
        }
    }

    fn enter(&mut self, id: NodeId, destination: Destination) {
        let (machine, node) = (self.machine, &self.machine.nodes[id]);
        self.entries += 1;
        self.active.insert(id, (self.now(), self.entries));
        if node.is_state() {
            self.print(Happening::Entered(id));
        }
        self.run(&node.enter);
        for &rule in &node.rules {
            self.phrases
                .insert(Sampled::Rule(rule), (self.tick.end, false));
            self.arm(rule);
        }
        let Some(initial) = node.initial else {
            return node
                .children
                .iter()
                .for_each(|&region| self.enter(region, destination));
        };
        let is_first_level =
            id == destination.state || (!node.is_state() && node.parent == Some(destination.state));
        let resumes = destination.history == History::Deep
            || (destination.history == History::Shallow && is_first_level);
        let remembered = self.history.get(&destination.state).filter(|_| resumes);
        let resumed = remembered.and_then(|nodes| {
            node.children
                .iter()
                .copied()
                .find(|child| nodes.contains(child))
        });
        self.enter(
            machine
                .child_toward(id, destination.state)
                .or(resumed)
                .unwrap_or(initial),
            destination,
        );
    }

    /// The innermost active node with a clip, and which entry made it active.
    fn clip_owner(&self) -> Option<(NodeId, usize)> {
        let mut inside_out = self.active.iter().rev();
        inside_out
            .find(|(node, _)| self.machine.nodes[**node].clip.is_some())
            .map(|(node, visit)| (*node, visit.1))
    }

    fn play_unless(&mut self, before: Option<(NodeId, usize)>) {
        if let Some((owner, _)) = self.clip_owner().filter(|&owner| Some(owner) != before) {
            self.print(Happening::Played(self.machine.nodes[owner].clip.unwrap()));
        }
    }

    fn run(&mut self, block: &[Stmt]) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Call(action, values) => {
                    let values = self.eval_all(values);
                    self.print(Happening::Called(*action, &values))
                }
                StmtKind::Raise(event, values) => {
                    let signal = Signal::Event(*event, self.eval_all(values));
                    self.raised.push_back((signal, self.cause));
                }
                StmtKind::Assign(var, value) => self.vars[*var] = self.eval(value),
                StmtKind::Start(id) => self.start_cooldown(*id),
                StmtKind::If(condition, then, otherwise) => {
                    let is_true = self.eval(condition).is_true();
                    self.run(if is_true { then } else { otherwise })
                }
            }
        }
    }

    fn sample(&mut self, key: Sampled, phrase: &Phrase) {
        if phrase.lasting.is_some() {
            let is_true = self.eval(&phrase.condition).is_true();
            self.set_sample(key, is_true);
        }
    }

    fn set_sample(&mut self, key: Sampled, is_true: bool) {
        let (since, was_true) = self.phrases.entry(key).or_default();
        (*since, *was_true) = (if is_true { *since } else { self.tick.end }, is_true);
    }

    fn phrase(&mut self, key: Sampled, phrase: &Phrase) -> bool {
        match &phrase.lasting {
            Some(lasting) => {
                let (since, was_true) = self.phrases[&key];
                was_true && self.tick.end - since >= self.time(lasting)
            }
            None => self.eval(&phrase.condition).is_true(),
        }
    }

    fn draw(&mut self, wait: &Wait) -> u128 {
        match wait {
            Wait::Exactly(wait) => self.time(wait),
            Wait::Between(low, high) => {
                let (low, high) = (self.time(low) as Micros, self.time(high) as Micros);
                self.chance.between(low, high).into()
            }
        }
    }

    fn eval(&mut self, expr: &Expr) -> Value {
        let machine = self.machine;
        match &expr.kind {
            ExprKind::Const(value) => *value,
            ExprKind::Input(input) => self.inputs[input.index()],
            ExprKind::Var(var) => self.vars[*var],
            ExprKind::Param(param) => {
                let mut settings = self
                    .active
                    .keys()
                    .rev()
                    .flat_map(|&node| &machine.nodes[node].settings);
                settings
                    .find(|setting| setting.param == *param)
                    .map_or(machine.params[*param].value, |setting| {
                        self.eval(&setting.value)
                    })
            }
            ExprKind::Let(named) => self.eval(&machine.lets[*named].value),
            ExprKind::Latch(latch) => Value::Bool(self.latches[*latch]),
            ExprKind::Payload(_, field) => self.payload[*field],
            ExprKind::In(node) => Value::Bool(self.active.contains_key(node)),
            ExprKind::Ready(cooldown) => Value::Bool(
                self.ready_at
                    .get(cooldown)
                    .is_none_or(|&at| self.now() >= at),
            ),
            ExprKind::Dt => Value::Duration(self.tick.dt()),
            ExprKind::Elapsed(node) => {
                Value::Duration(self.now().saturating_sub(self.active[node].0) as Micros)
            }
            ExprKind::Done(node) => Value::Bool(self.is_done(*node)),
            ExprKind::Not(operand) => Value::Bool(!self.eval(operand).is_true()),
            ExprKind::All(_) => self.chain(expr, false),
            ExprKind::Any(_) => self.chain(expr, true),
            ExprKind::Ask(query, arguments) => {
                let arguments = self.eval_all(arguments);
                self.ask(*query, arguments)
            }
            ExprKind::Compare(comparison, sides) => {
                Value::Bool(comparison.holds(self.eval(&sides[0]), self.eval(&sides[1])))
            }
            ExprKind::Apply(op, operands) => op.apply(&self.eval_all(operands)),
            ExprKind::Error => unreachable!("the machine has no errors"),
        }
    }

    fn eval_all(&mut self, exprs: &[Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn time(&mut self, expr: &Expr) -> u128 {
        let Value::Duration(time) = self.eval(expr) else {
            unreachable!("a wait is a duration")
        };
        time.into()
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

    fn print(&mut self, happening: Happening) {
        if Output::of(happening).is_some_and(|output| output.is_action()) {
            self.answers.clear();
        }
        self.world.observe(happening);
        self.lines.extend(trace_line(self.machine, happening));
    }
}
