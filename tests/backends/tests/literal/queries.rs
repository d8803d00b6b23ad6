//! The manual's "Queries": what is asked, and in which order.

use std::cell::Cell;

use fsm_dsl::interpret::Happening;
use fsm_dsl::model::{Expr, ExprKind, LatchId, Machine, Phrase, QueryId, Value};

use super::Literal;
use super::phrases::Sampled;

impl Literal<'_> {
    pub(super) fn ask(&mut self, query: QueryId, arguments: Vec<Value>) -> Value {
        let last = self.answers.get(&query);
        if let Some(&(_, answer)) = last.filter(|(last, _)| *last == arguments) {
            self.remembered += 1;
            return answer;
        }
        let answer = Cell::new(self.machine.queries[query].ty.zero());
        self.print(Happening::Asked(query, &arguments, &answer));
        self.answers.insert(query, (arguments, answer.get()));
        answer.get()
    }

    /// A chain that is decided by the first part with the value `decisive`.
    pub(super) fn chain(&mut self, chain: &Expr, decisive: bool) -> Value {
        let machine = self.machine;
        let mut parts = parts(machine, chain, decisive);
        parts.sort_by_key(|part| asks(machine, part));
        let is_decided = (parts.iter()).any(|part| self.eval(part).is_true() == decisive);
        Value::Bool(is_decided == decisive)
    }

    pub(super) fn update_latch(&mut self, id: LatchId, on: &Phrase, off: &Phrase) {
        let [on_asks, off_asks] = [on, off].map(|half| {
            let mut exprs = half.lasting.iter().chain([&half.condition]);
            exprs.any(|expr| asks(self.machine, expr))
        });
        let was_on = self.latches[id];
        let is_plainly_on = !on_asks && self.half(Sampled::On(id), on, true);
        let is_off = self.half(
            Sampled::Off(id),
            off,
            !off_asks || (was_on && !is_plainly_on),
        );
        let stays_on = was_on && !is_off;
        let is_on = is_plainly_on || (on_asks && self.half(Sampled::On(id), on, !stays_on));
        self.latches[id] = is_on || stays_on;
    }

    fn half(&mut self, key: Sampled, phrase: &Phrase, is_looked_at: bool) -> bool {
        if !is_looked_at {
            self.set_sample(key, false);
            return false;
        }
        self.sample(key, phrase);
        self.phrase(key, phrase)
    }
}

/// With the `let`s that hold a query written out, and without `!!` or an `if` that a literal decides.
fn written_out<'a>(machine: &'a Machine, expr: &'a Expr) -> &'a Expr {
    match &expr.kind {
        ExprKind::Let(named) if machine.lets[*named].asks => {
            written_out(machine, &machine.lets[*named].value)
        }
        ExprKind::If(parts) => match constant(machine, &parts[0]) {
            Some(condition) => {
                written_out(machine, &parts[if condition.is_true() { 1 } else { 2 }])
            }
            None => expr,
        },
        ExprKind::Not(operand) => match &written_out(machine, operand).kind {
            ExprKind::Not(inner) => written_out(machine, inner),
            _ => expr,
        },
        _ => expr,
    }
}

fn parts<'a>(machine: &'a Machine, expr: &'a Expr, decisive: bool) -> Vec<&'a Expr> {
    let expr = written_out(machine, expr);
    match (&expr.kind, decisive) {
        (ExprKind::All(operands), false) | (ExprKind::Any(operands), true) => {
            Vec::from_iter(operands.iter().flat_map(|it| parts(machine, it, decisive)))
        }
        _ => vec![expr],
    }
}

fn asks(machine: &Machine, expr: &Expr) -> bool {
    let expr = written_out(machine, expr);
    matches!(expr.kind, ExprKind::Ask(..) | ExprKind::Random(_))
        || (constant(machine, expr).is_none() && expr.operands().iter().any(|it| asks(machine, it)))
}

/// The value of what is made of literals, or is a chain that a literal decides.
fn constant(machine: &Machine, expr: &Expr) -> Option<Value> {
    let expr = written_out(machine, expr);
    let operands = Vec::from_iter(expr.operands().iter().map(|it| constant(machine, it)));
    let all = || operands.iter().copied().collect::<Option<Vec<_>>>();
    match &expr.kind {
        ExprKind::Const(value) => Some(*value),
        ExprKind::Not(_) => Some(Value::Bool(!operands[0]?.is_true())),
        ExprKind::All(_) | ExprKind::Any(_) => {
            let decisive = Some(Value::Bool(matches!(expr.kind, ExprKind::Any(_))));
            if operands.contains(&decisive) {
                decisive
            } else {
                Some(all()?[0])
            }
        }
        ExprKind::Compare(comparison, _) => {
            Some(Value::Bool(comparison.holds(operands[0]?, operands[1]?)))
        }
        ExprKind::Apply(op, _) => Some(op.apply(&all()?)),
        _ => None,
    }
}
