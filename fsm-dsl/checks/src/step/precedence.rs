//! What the text alone tells of the order in which timed rules fall due.

use fsm_core::arith::Micros;
use index_vec::{IndexVec, index_vec};

use crate::logic::key_of;
use crate::reading::{Through, parts_of};
use fsm_dsl_ir::model::{ExprKind, Machine, NodeId, Rule, RuleId, StmtKind, TargetKind, Value};
use fsm_dsl_ir::program::{Expr, Occasion, Program, TimerId, TimerRole, TimingKind, Wait};
use fsm_dsl_ir::sorted::Set;

pub struct Precedence<'a> {
    program: &'a Program,
    /// Each node's rules that cannot miss their moment, with the latest that it can be.
    punctual: IndexVec<NodeId, Vec<(RuleId, Micros)>>,
    /// The nodes that may be entered at a tick's end, and then have a state inside them entered as
    /// of an earlier moment.
    overtaken: Set<NodeId>,
}

impl<'a> Precedence<'a> {
    pub fn new(program: &'a Program) -> Self {
        let machine = &program.machine;
        let mut punctual = index_vec![Vec::new(); machine.nodes.len()];
        let mut is_held_back = index_vec![false; machine.nodes.len()];
        for (id, node) in machine.nodes.iter_enumerated() {
            is_held_back[id] = node.parent.is_some_and(|parent| is_held_back[parent]);
            for &rule in &node.rules {
                is_held_back[id] |= holds_back(program, rule);
                if !is_held_back[id] {
                    punctual[id].extend(deadline(program, rule).map(|latest| (rule, latest)));
                }
            }
        }
        Self {
            program,
            punctual,
            overtaken: overtaken(program),
        }
    }

    /// Whether `outer` is entered no later than a node that it holds.
    pub fn is_oldest(&self, outer: NodeId, inner: NodeId) -> bool {
        outer == inner || !self.overtaken.contains(&outer)
    }

    /// The rules on a timer that are never still due when a tick ends, unless the machine is done
    /// or their state is paused. One with no wait may be due from the tick that enters its state.
    pub fn never_overdue(&self, timer: TimerId) -> impl Iterator<Item = RuleId> {
        let program = self.program;
        let rules = self.punctual[program.timers[timer].owner].iter();
        rules
            .map(|&(rule, _)| rule)
            .filter(move |&rule| program.timing(rule).timer == timer && soonest(program, rule) > 0)
    }

    /// The rules that have fired, in this visit to their states, by the time that a timed one does.
    /// Beside each is whether it may be due at the very same moment.
    pub fn before(&self, rule: RuleId) -> Vec<(RuleId, bool)> {
        let machine = &self.program.machine;
        let (node, soonest) = (machine.rules[rule].node, soonest(self.program, rule));
        let mut found = Vec::new();
        for outer in machine.lineage(node) {
            if !self.is_oldest(outer, node) {
                continue;
            }
            let mut rules = machine.nodes[outer].rules.iter();
            let below = rules.position(|&it| it == rule);
            let below = below.map_or(&[][..], |at| &machine.nodes[outer].rules[at..]);
            for &(other, latest) in &self.punctual[outer] {
                if latest < soonest || (latest == soonest && !below.contains(&other)) {
                    found.push((other, latest == soonest));
                }
            }
        }
        found
    }
}

/// The least that a timed rule can wait.
pub fn soonest(program: &Program, rule: RuleId) -> Micros {
    limits(program, rule).map_or(0, |[soonest, _]| soonest)
}

/// Whether a rule's wait reads a timer or a query, and so differs from moment to moment.
pub fn has_moving_wait(machine: &Machine, rule: RuleId) -> bool {
    let waits = machine.rules[rule].wait();
    let waits = Vec::from_iter(waits.into_iter().flat_map(|wait| wait.exprs()));
    parts_of(machine, &waits, Through::Lets).iter().any(|part| {
        matches!(
            part.kind,
            ExprKind::Elapsed(_)
                | ExprKind::TimeIn(_)
                | ExprKind::Remaining(_)
                | ExprKind::Ready(_)
                | ExprKind::Ask(..)
        )
    })
}

/// The shortest and the longest wait, if they are constants.
fn limits(program: &Program, rule: RuleId) -> Option<[Micros; 2]> {
    let length = |wait| constant(program, wait).map(key_of);
    match &program.rules[rule].timing.as_ref()?.wait {
        Wait::Exactly(wait) => Some([length(wait)?; 2]),
        Wait::Between(one, other) => {
            let (one, other) = (length(one)?, length(other)?);
            Some([one.min(other), one.max(other)])
        }
    }
}

/// A cooldown's durations above zero, ascending. It has none unless all are constants.
pub fn durations(program: &Program, timer: TimerId) -> Vec<Micros> {
    let TimerRole::Cooldown(id) = program.timers[timer].role else {
        return Vec::new();
    };
    let duration = program.expr(&program.machine.cooldowns[id].duration);
    let (mut found, mut seen, mut pending) = (Set::default(), Set::default(), vec![&duration]);
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Function(id) => {
                pending.extend(seen.insert(*id).then_some(&program.functions[*id].body));
            }
            Expr::ByState(_, values) => pending.extend(values.iter()),
            Expr::If(_, parts) => pending.extend(&parts[1..]),
            _ => match constant(program, expr) {
                Some(value) => _ = found.insert(key_of(value)),
                None => return Vec::new(),
            },
        }
    }
    found.remove(&0);
    found.to_vec()
}

fn constant(program: &Program, expr: &Expr) -> Option<Value> {
    match expr {
        Expr::Const(value) => Some(*value),
        Expr::Function(function) => constant(program, &program.functions[*function].body),
        Expr::Apply(op, operands) => {
            let values = operands.iter().map(|operand| constant(program, operand));
            Some(op.apply(&values.collect::<Option<Vec<_>>>()?))
        }
        _ => None,
    }
}

/// By when a rule has fired, for one that then either is spent or has left its state.
fn deadline(program: &Program, id: RuleId) -> Option<Micros> {
    let (machine, rule) = (&program.machine, &program.machine.rules[id]);
    let fires_once = match program.rules[id].timing.as_ref()?.kind {
        TimingKind::Once => true,
        TimingKind::Repeating => rule.target.is_some() && !may_remain(machine, rule),
        TimingKind::Lasting => false,
    };
    if !fires_once || program.rules[id].guard != Expr::TRUE {
        return None;
    }
    let [soonest, latest] = limits(program, id)?;
    // A countdown that starts at zero waits for the tick's end.
    let is_countdown = program.timers[program.timing(id).timer].role.is_countdown();
    (soonest > 0 || !is_countdown).then_some(latest)
}

/// Whether it is a polled rule that can keep a search from the timed rules after it.
fn holds_back(program: &Program, rule: RuleId) -> bool {
    program.rules[rule].holds && may_remain(&program.machine, &program.machine.rules[rule])
}

/// Whether a rule has a target that may leave its state as it is.
pub fn may_remain(machine: &Machine, rule: &Rule) -> bool {
    let mut remains = false;
    if let Some(target) = &rule.target {
        machine.walk_target(target, &mut |target| {
            remains |= match &target.kind {
                TargetKind::State(to) => machine.strictly_contains(rule.node, to.state),
                TargetKind::Stay => true,
                TargetKind::Pick(_) | TargetKind::Best(_) => target.may_take_no_arm(),
                TargetKind::Onward(_) | TargetKind::Choice(_) => false,
            }
        });
    }
    remains
}

fn overtaken(program: &Program) -> Set<NodeId> {
    let machine = &program.machine;
    let (mut raised, mut found) = (Set::default(), Set::default());
    machine.walk_stmts(&mut |stmt| {
        if let StmtKind::Raise(event, _) = stmt.kind {
            raised.insert(event);
        }
    });
    for (rule, lowered) in machine.rules.iter().zip(&program.rules) {
        let is_raised = match lowered.occasion {
            Occasion::Event(event) => raised.contains(&event),
            Occasion::Done(_) => true,
            Occasion::Tick | Occasion::AnimEnd(_) => false,
        };
        let Some(target) = rule.target.as_ref() else {
            continue;
        };
        if !is_raised && lowered.slot.is_none() {
            continue;
        }
        for to in machine.destinations(target) {
            found.extend(machine.lineage(to.state).skip(1).filter(|&outer| {
                machine.strictly_contains(rule.node, outer)
                    || (is_raised && outer != NodeId::ROOT && machine.contains(outer, rule.node))
            }));
        }
    }
    found
}
