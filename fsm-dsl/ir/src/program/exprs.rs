//! The user's expressions in the terms of a step program. Scripts and assertions need this too.

use super::{Expr, Place, Program, TempRole, TimerRole, Wait};
use crate::model::{self, ExprKind, NodeId, Type};

impl Program {
    /// Lowers an expression of this program's machine, or of a script for it.
    ///
    /// # Panics
    /// If it holds a stand-in for a mistake.
    pub fn expr(&self, expr: &model::Expr) -> Expr {
        match &expr.kind {
            ExprKind::Const(value) => Expr::Const(*value),
            ExprKind::Input(input) => Expr::Input(*input),
            ExprKind::Var(var) => Expr::Get(Place::Var(*var)),
            ExprKind::Latch(latch) => Expr::Get(Place::Latch(*latch)),
            ExprKind::Param(param) => Expr::Function(self.params[*param]),
            ExprKind::Ask(query, arguments) => Expr::Ask(*query, self.exprs(arguments)),
            // Written out, so that its parts without a query can go first.
            ExprKind::Let(named) if self.machine.lets[*named].asks => {
                self.expr(&self.machine.lets[*named].value)
            }
            ExprKind::Let(named) => Expr::Function(self.lets[*named]),
            ExprKind::Payload(event, field) => Expr::Payload(*event, *field),
            ExprKind::In(node) => Expr::In(*node),
            ExprKind::Local(local) => Expr::Get(Place::Temp(self.locals[local])),
            ExprKind::Remaining(cooldown) => Expr::Left(self.cooldowns[*cooldown]),
            ExprKind::TimeIn(node) => {
                let clock = Expr::Elapsed(self.timer_of[&TimerRole::Elapsed(*node)]);
                Expr::choose(Type::Duration, Expr::In(*node), clock, Expr::NO_TIME)
            }
            ExprKind::Random(range) => {
                Expr::Random(expr.ty, Box::new(range.each_ref().map(|it| self.expr(it))))
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|it| self.expr(it));
                Expr::choose(expr.ty, condition, then, otherwise)
            }
            ExprKind::Ready(cooldown) => Expr::has_run_out(self.cooldowns[*cooldown]),
            // If the machine never reads `dt`, this is a script's, read between steps.
            ExprKind::Dt => match self.temps.position(|temp| temp.role == TempRole::Dt) {
                Some(dt) => Expr::Get(Place::Temp(dt)),
                None => Expr::NO_TIME,
            },
            ExprKind::Elapsed(node) => Expr::Elapsed(self.timer_of[&TimerRole::Elapsed(*node)]),
            ExprKind::Done(NodeId::ROOT) => self.is_finished(),
            ExprKind::Done(node) => self.done[*node].clone(),
            ExprKind::Not(operand) => !self.expr(operand),
            ExprKind::All(operands) => Expr::all(self.exprs(operands)),
            ExprKind::Any(operands) => Expr::any(self.exprs(operands)),
            ExprKind::Compare(comparison, sides) => {
                Expr::compare(self.expr(&sides[0]), *comparison, self.expr(&sides[1]))
            }
            ExprKind::Apply(op, operands) => Expr::Apply(*op, self.exprs(operands)),
            ExprKind::Error => unreachable!("only what has no errors is lowered"),
        }
    }

    /// Lowers several.
    pub fn exprs(&self, exprs: &[model::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// Lowers the wait of an `after` or `every`.
    pub fn wait(&self, wait: &model::Wait) -> Wait {
        match wait {
            model::Wait::Exactly(wait) => Wait::Exactly(self.expr(wait)),
            model::Wait::Between(low, high) => Wait::Between(self.expr(low), self.expr(high)),
        }
    }
}
