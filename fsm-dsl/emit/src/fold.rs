//! What is known at build time of a step under way, and expressions simplified by it.

use fsm_dsl_ir::model::{Comparison, NodeId, Op, RuleId, Step, Value, VarId};
use fsm_dsl_ir::program::{
    Expr, FlagId, Place, Program, RegionId, RouteId, TempId, TimerId, TimingKind, Wait,
};
use fsm_dsl_ir::sorted::Map;

/// The part of a step's state that needs no code.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Known {
    /// One cursor as the step began; `None` if the code must serve every state.
    pub cursor: Option<NodeId>,
    /// The cursors that have been set since.
    pub cursors: Map<RegionId, Option<NodeId>>,
    /// One flag that is known.
    pub flag: Option<(FlagId, bool)>,
    /// The vars that have been given constants.
    pub vars: Map<VarId, Value>,
    /// What reading a temp gives, if not its zero: a value, or the temp itself.
    pub temps: Map<TempId, Expr>,
    /// The route is that of the first of these whose condition is true.
    pub routes: Vec<(Expr, RouteId)>,
}

/// Simplifies, within a budget of work that also bounds the size and depth of the result.
pub(super) struct Folder<'a> {
    pub program: &'a Program,
    pub fuel: usize,
}

impl Known {
    /// From now on the temp is read at run time.
    pub fn forget(&mut self, temp: TempId) {
        self.temps.insert(temp, Expr::Get(Place::Temp(temp)));
    }

    pub fn is_active(&self, program: &Program, node: NodeId) -> Option<bool> {
        let machine = &program.machine;
        if let Some(cursor) = program.region_of[node].and_then(|it| self.cursors.get(&it)) {
            return Some(cursor.is_some_and(|cursor| machine.contains(node, cursor)));
        }
        let common = machine.common_ancestor(node, self.cursor?);
        let is_parallel = common != node && machine.nodes[common].has_regions();
        (!is_parallel).then_some(common == node)
    }
}

impl Folder<'_> {
    pub fn spend(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// One timer stands for all in its cell, so that equal code is seen to be equal.
    pub fn timer(&self, timer: TimerId) -> TimerId {
        let timers = &self.program.timers;
        let first = timers.position(|other| other.cell == timers[timer].cell);
        first.unwrap_or(timer)
    }

    /// The result names no function, route or clock.
    pub fn fold(&mut self, expr: &Expr, known: &Known) -> Option<Expr> {
        self.spend()?;
        let program = self.program;
        let truth = |is_true| Expr::Const(Value::Bool(is_true));
        let folded = match expr {
            Expr::Get(Place::Temp(temp)) => match known.temps.get(temp) {
                Some(value) => value.clone(),
                None => Expr::Const(program.temps[*temp].ty.zero()),
            },
            Expr::Get(Place::Var(var)) => known
                .vars
                .get(var)
                .map_or(expr.clone(), |it| Expr::Const(*it)),
            // A machine that has been stopped takes no fast path.
            Expr::Get(Place::Flag(FlagId::STOPPED)) => Expr::FALSE,
            Expr::Get(Place::Flag(flag)) => match known.flag {
                Some((it, is_set)) if it == *flag => truth(is_set),
                _ => expr.clone(),
            },
            Expr::Function(function) => self.fold(&program.functions[*function].body, known)?,
            Expr::In(node) => known
                .is_active(program, *node)
                .map_or(Expr::In(*node), truth),
            Expr::ByState(nodes, values) => {
                let (mut open, mut folded, mut last) = (Vec::new(), Vec::new(), nodes.len());
                for (at, &node) in nodes.iter().enumerate() {
                    match known.is_active(program, node) {
                        Some(false) => {}
                        Some(true) => {
                            last = at;
                            break;
                        }
                        None => {
                            open.push(node);
                            folded.push(self.fold(&values[at], known)?);
                        }
                    }
                }
                let otherwise = self.fold(&values[last], known)?;
                if open.is_empty() {
                    return Some(otherwise);
                }
                folded.push(otherwise);
                Expr::ByState(open, folded)
            }
            Expr::RouteIn(among) => {
                let routes = known.routes.iter().rev();
                routes.fold(Expr::FALSE, |later, (is_taken, route)| {
                    match among.contains(route) {
                        true => Expr::any([is_taken.clone(), later]),
                        false => Expr::all([!is_taken.clone(), later]),
                    }
                })
            }
            Expr::Elapsed(clock) => {
                let span = Expr::Const(Value::Duration(program.span(*clock)));
                Expr::Apply(Op::SubTime, vec![span, Expr::Left(self.timer(*clock))])
            }
            Expr::Left(timer) => Expr::Left(self.timer(*timer)),
            Expr::Not(operand) => !self.fold(operand, known)?,
            Expr::All(operands) => Expr::all(self.fold_each(operands, known)?),
            Expr::Any(operands) => Expr::any(self.fold_each(operands, known)?),
            Expr::Compare(comparison, operands) => {
                match (
                    self.fold(&operands[0], known)?,
                    self.fold(&operands[1], known)?,
                ) {
                    (Expr::Const(left), Expr::Const(right)) => truth(comparison.holds(left, right)),
                    (left, right) => (self.has_reached(&operands[0], *comparison, &right))
                        .unwrap_or_else(|| Expr::compare(left, *comparison, right)),
                }
            }
            Expr::Apply(op, operands) => {
                let operands = self.fold_each(operands, known)?;
                match operands.iter().map(constant).collect::<Option<Vec<_>>>() {
                    Some(values) => Expr::Const(op.apply(&values)),
                    None => Expr::Apply(*op, operands),
                }
            }
            Expr::If(ty, parts) => match self.fold(&parts[0], known)? {
                Expr::Const(value) => {
                    self.fold(&parts[if value.is_true() { 1 } else { 2 }], known)?
                }
                condition => Expr::choose(
                    *ty,
                    condition,
                    self.fold(&parts[1], known)?,
                    self.fold(&parts[2], known)?,
                ),
            },
            Expr::Payload(..) | Expr::Ask(..) | Expr::Random(..) => return None,
            Expr::Const(_) | Expr::Input(_) | Expr::Get(_) | Expr::TickDt => expr.clone(),
        };
        // Code that is equal is shared, but -0.0 equals 0.0 and NaN does not equal itself.
        let defies_equality = matches!(
            folded,
            Expr::Const(Value::Float(it)) if it.is_nan() || it == 0.0 && it.is_sign_negative()
        );
        (!defies_equality).then_some(folded)
    }

    /// A condition, at the tick's end, without which a timed rule cannot fire in the tick. It takes
    /// in the guard unless that reads something of which `can_change` is true.
    pub fn may_fire(
        &mut self,
        rule: RuleId,
        known: &Known,
        can_change: fn(&Expr) -> bool,
    ) -> Option<Expr> {
        let rule = &self.program.rules[rule];
        // No query is asked unless the rest of its chain is true.
        let guard = match &rule.guard {
            Expr::All(parts) => Expr::all(parts.iter().filter(|it| !it.asks()).cloned()),
            guard if guard.asks() => Expr::TRUE,
            guard => guard.clone(),
        };
        let guard = if self.reads(&guard, known, can_change)? {
            &Expr::TRUE
        } else {
            &guard
        };
        let due = match rule.timing.as_ref().map(|it| (it.kind, &it.wait)) {
            // A wait that reads a clock can be over within the tick, and no longer at its end.
            Some((TimingKind::Once, Wait::Exactly(wait)))
                if self.reads(wait, known, reads_clock)? =>
            {
                &Expr::TRUE
            }
            _ => &rule.due,
        };
        Some(Expr::all([
            self.fold(due, known)?,
            self.fold(guard, known)?,
        ]))
    }

    /// Whether `is_sought` is true of any part of an expression, written out for any state.
    fn reads(&mut self, expr: &Expr, known: &Known, is_sought: fn(&Expr) -> bool) -> Option<bool> {
        let anywhere = Known {
            temps: known.temps.clone(),
            ..Known::default()
        };
        let mut is_found = false;
        self.fold(expr, &anywhere)?
            .walk(&mut |expr| is_found |= is_sought(expr));
        Some(is_found)
    }

    /// `elapsed >= wait` as a test of the cell itself, which the clocks that share it have in common.
    fn has_reached(&self, time: &Expr, comparison: Comparison, wait: &Expr) -> Option<Expr> {
        let (
            &Expr::Elapsed(clock),
            Comparison::GreaterOrEqual,
            &Expr::Const(Value::Duration(wait)),
        ) = (time, comparison, wait)
        else {
            return None;
        };
        if wait == 0 {
            return Some(Expr::TRUE);
        }
        let mark = Expr::Const(Value::Duration(self.program.span(clock).checked_sub(wait)?));
        Some(Expr::compare(
            Expr::Left(self.timer(clock)),
            Comparison::LessOrEqual,
            mark,
        ))
    }

    pub fn fold_each(&mut self, exprs: &[Expr], known: &Known) -> Option<Vec<Expr>> {
        exprs.iter().map(|expr| self.fold(expr, known)).collect()
    }
}

/// Whether a cursor can be on this node between the steps of a machine that has not finished.
pub(super) fn can_rest_on(program: &Program, node: NodeId) -> bool {
    let node = &program.machine.nodes[node];
    node.initial.is_none() && !matches!(node.step, Some(Step::Start | Step::Leave))
}

/// Whether this part of a folded expression is a timer.
pub(super) fn reads_clock(expr: &Expr) -> bool {
    matches!(expr, Expr::Left(_))
}

pub(super) fn constant(expr: &Expr) -> Option<Value> {
    match expr {
        Expr::Const(value) => Some(*value),
        _ => None,
    }
}

/// Whether the expression reads a temp of which `is_sought` is true.
pub(super) fn reads_temp(expr: &Expr, is_sought: &dyn Fn(TempId) -> bool) -> bool {
    match expr {
        Expr::Get(Place::Temp(temp)) => is_sought(*temp),
        _ => (expr.operands().iter()).any(|operand| reads_temp(operand, is_sought)),
    }
}
