//! The order of the variables, on which the size of every diagram depends.
//!
//! Each region's cursor comes first and what its states read follows it, so that the diagrams of
//! regions lie one after another and do not multiply.

use super::slot::Slot;
use crate::reading::{Through, conditions_of, parts_of, walk_through_calls};
use fsm_dsl_ir::model::{
    EventId, Expr, ExprKind, InputId, NodeId, QueryId, Stmt, StmtKind, Target, TargetKind, VarId,
};
use fsm_dsl_ir::program::{Program, RegionId, TimerRole};
use fsm_dsl_ir::sorted::{Map, Set};
use fsm_dsl_ir::source::Span;

/// The position of which step is taken, and of `dt`.
pub const FIRST: u32 = 0;

/// Something that has a place in the order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placed {
    Stored(Slot),
    Input(InputId),
    Query(QueryId),
    Payload(EventId),
    /// What is asked of a var's value within its band. Each assignment adds such questions, and
    /// only one of them matters on any path, so they follow all that decides which.
    Within(VarId),
}

pub struct Placement<'a> {
    program: &'a Program,
    positions: Map<Placed, u32>,
    /// The `let`s and latches that the region in hand has named.
    seen: Set<(Span, NodeId)>,
    /// The vars that the region in hand has named.
    recent_vars: Vec<VarId>,
    /// What the scores of its `best`s read of the game.
    recent_scores: Vec<Placed>,
    last: u32,
    region: Option<RegionId>,
}

impl<'a> Placement<'a> {
    pub fn new(program: &'a Program) -> Self {
        let machine = &program.machine;
        let mut placement = Self {
            program,
            positions: Map::default(),
            seen: Set::default(),
            recent_vars: Vec::new(),
            recent_scores: Vec::new(),
            last: FIRST,
            region: None,
        };
        placement.place(Placed::Stored(Slot::MidTick));
        let mut own: Map<_, Vec<_>> = Map::default();
        for (flag, rules) in program.flags.iter_enumerated() {
            let nodes = rules.iter().map(|&rule| machine.rules[rule].node);
            nodes.for_each(|node| own.get_or_default(node).push(Slot::Flag(flag)));
        }
        for (id, memory) in program.memories.iter_enumerated() {
            own.get_or_default(memory.node).push(Slot::Memory(id));
        }
        for &(role, timer) in program.timer_of.iter() {
            if let TimerRole::Elapsed(_) | TimerRole::Lasting(_) | TimerRole::Wait(_) = role {
                let owner = program.timers[timer].owner;
                own.get_or_default(owner)
                    .push(Slot::of_timer(program, timer));
            }
        }
        placement.place_widest_region(&own);
        for (id, node) in machine.nodes.iter_enumerated() {
            if !node.is_state() {
                placement.end_region();
            }
            if placement.region != program.region_of[id] {
                placement.region = program.region_of[id];
                placement.seen = Set::default();
            }
            let slots = program.region_of[id].map(Slot::Cursor).into_iter();
            let slots = slots.chain(own.remove(&id).unwrap_or_default());
            for slot in slots.chain([Slot::Visited(id), Slot::Paused(id)]) {
                placement.place(Placed::Stored(slot));
            }
            node.pause
                .iter()
                .for_each(|condition| placement.expr(condition));
            let rules = node.rules.iter().map(|&rule| &machine.rules[rule]);
            for rule in rules.clone() {
                for condition in conditions_of(machine, rule) {
                    placement.expr(condition);
                }
                if let Some(target) = &rule.target {
                    machine.walk_target(target, &mut |target| {
                        placement.note_scores(target);
                        placement.arm_blocks(target);
                    });
                }
            }
            let blocks = rules.map(|rule| &rule.block);
            for block in blocks.chain([&node.enter, &node.update, &node.exit]) {
                placement.block(block);
            }
        }
        let mut last_vars = std::mem::take(&mut placement.recent_vars);

        machine.walk_exprs(&mut |expr| placement.expr(expr));

        last_vars.extend(
            machine
                .vars
                .indices()
                .filter(|&var| placement.positions.get(&Placed::Within(var)).is_none()),
        );
        placement.recent_vars = last_vars;
        placement.end_region();
        placement
    }

    /// What nothing reads comes last.
    pub fn position(&self, placed: Placed) -> u32 {
        self.positions.get(&placed).copied().unwrap_or(u32::MAX - 1)
    }

    fn place(&mut self, placed: Placed) {
        if let Placed::Stored(Slot::Var(var)) = placed {
            self.recent_vars.push(var);
        }
        self.last += 1;
        self.positions.get_or_insert_with(placed, || self.last);
    }

    /// Begins with the cursor that has most states, since what came before it would multiply them all.
    /// Next is what the rules above most of them read, as the search does: once those have not
    /// fired, one diagram is left for each state.
    fn place_widest_region(&mut self, own: &Map<NodeId, Vec<Slot>>) {
        let (program, machine) = (self.program, &self.program.machine);
        let widest = program.regions.iter().max_by_key(|it| it.nodes.len());
        let nodes = widest.map_or(&[][..], |region| &region.nodes);
        let up_to = |last| nodes.partition_point(|&node| node <= last);
        let holds_most =
            |&id: &NodeId| 2 * (up_to(machine.nodes[id].last) - up_to(id)) > nodes.len();
        let around = Vec::from_iter(machine.nodes.indices().filter(holds_most));
        for region in around.iter().filter_map(|&id| program.region_of[id]) {
            self.place(Placed::Stored(Slot::Cursor(region)));
        }
        for id in around {
            for &slot in own.get(&id).into_iter().flatten() {
                self.place(Placed::Stored(slot));
            }
            for &rule in &machine.nodes[id].rules {
                for condition in conditions_of(machine, &machine.rules[rule]) {
                    self.expr(condition);
                }
            }
        }
    }

    /// Scores are all compared with one another, and the facts about their order would multiply
    /// whatever lay between them. So they go together, at the region's end.
    fn note_scores(&mut self, target: &Target) {
        let TargetKind::Best(arms) = &target.kind else {
            return;
        };
        let scores = Vec::from_iter(arms.iter().map(|arm| &arm.value));
        for part in parts_of(&self.program.machine, &scores, Through::Lets) {
            self.recent_scores.extend(match part.kind {
                ExprKind::Input(input) => Some(Placed::Input(input)),
                ExprKind::Ask(query, _) => Some(Placed::Query(query)),
                _ => None,
            });
        }
    }

    fn end_region(&mut self) {
        for score in self.recent_scores.drain(..) {
            self.last += 1;
            self.positions.insert(score, self.last);
        }
        self.last += 1;
        for var in self.recent_vars.drain(..) {
            self.positions.insert(Placed::Within(var), self.last);
        }
    }

    fn place_timer(&mut self, role: TimerRole) {
        if let Some(&timer) = self.program.timer_of.get(&role) {
            self.place(Placed::Stored(Slot::of_timer(self.program, timer)));
            self.place(Placed::Stored(Slot::Duration(timer)));
        }
    }

    fn arm_blocks(&mut self, target: &Target) {
        if let TargetKind::Choice(choice) = target.kind {
            for arm in &self.program.machine.choices[choice].arms {
                self.block(&arm.block);
            }
        }
        target.arms().iter().for_each(|arm| self.block(&arm.block));
    }

    fn block(&mut self, block: &[Stmt]) {
        walk_through_calls(&self.program.machine, block, &mut |stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign(var, value) => {
                self.place(Placed::Stored(Slot::Var(*var)));
                self.expr(value);
            }
            StmtKind::If(value, ..) | StmtKind::Bind(_, value) => self.expr(value),
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let machine = &self.program.machine;
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            pending.extend(expr.operands().iter().rev());
            match expr.kind {
                ExprKind::Input(input) => self.place(Placed::Input(input)),
                ExprKind::Ask(query, _) => self.place(Placed::Query(query)),
                ExprKind::Payload(event, _) => self.place(Placed::Payload(event)),
                ExprKind::Var(var) => self.place(Placed::Stored(Slot::Var(var))),
                ExprKind::Ready(cooldown) | ExprKind::Remaining(cooldown) => {
                    self.place_timer(TimerRole::Cooldown(cooldown))
                }
                ExprKind::Let(id)
                    if self
                        .seen
                        .insert((machine.lets[id].decl.span, machine.lets[id].owner)) =>
                {
                    pending.push(&machine.lets[id].value);
                }
                ExprKind::Latch(id)
                    if self
                        .seen
                        .insert((machine.latches[id].decl.span, NodeId::ROOT)) =>
                {
                    self.place(Placed::Stored(Slot::Latch(id)));
                    self.place_timer(TimerRole::LatchOn(id));
                    self.place_timer(TimerRole::LatchOff(id));
                    let latch = &machine.latches[id];
                    pending.extend([&latch.off.condition, &latch.on.condition]);
                }
                _ => {}
            }
        }
    }
}
