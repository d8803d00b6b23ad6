//! Why a condition is true or false.

use fsm_dsl::model::{Expr, ExprKind, LatchId};
use fsm_dsl::source::Sources;

use super::situation::{Situation, show_time};

/// Explains conditions as they stand.
pub struct Blame<'a> {
    pub now: Situation<'a>,
    pub sources: &'a Sources,
}

impl Blame<'_> {
    /// The smallest parts of a condition that give it the answer that it has.
    pub fn of(&self, condition: &Expr, answer: bool) -> String {
        self.explain(condition, answer, true)
    }

    /// Latches may read one another, so only the outermost is opened.
    fn explain(&self, condition: &Expr, answer: bool, opens_latches: bool) -> String {
        let machine = &self.now.program.machine;
        match &condition.kind {
            ExprKind::Not(operand) => self.explain(operand, !answer, opens_latches),
            ExprKind::All(operands) | ExprKind::Any(operands) => {
                let culprits: Vec<String> = (operands.iter())
                    .filter(|operand| self.now.value(operand).is_true() == answer)
                    .map(|operand| self.explain(operand, answer, opens_latches))
                    .collect();
                culprits.join("; ")
            }
            ExprKind::Let(named) => {
                let named = &machine.lets[*named];
                let cause = self.explain(&named.value, answer, opens_latches);
                format!("{} is {answer}, as {cause}", named.decl.name)
            }
            ExprKind::Latch(latch) if opens_latches => self.latch(*latch, answer),
            ExprKind::Ready(cooldown) if !answer => {
                let program = self.now.program;
                let left = self
                    .now
                    .instance
                    .left(program, program.cooldowns[*cooldown]);
                let name = &machine.cooldowns[*cooldown].decl.name;
                format!("{name} is ready in {}", show_time(left))
            }
            _ => {
                let text = self.sources.one_line(condition.span);
                format!("{text} is {answer}{}", self.readings(condition))
            }
        }
    }

    /// What would flip a latch, and what that is waiting for.
    fn latch(&self, id: LatchId, is_on: bool) -> String {
        let latch = &self.now.program.machine.latches[id];
        let flip = if is_on { &latch.off } else { &latch.on };
        let condition = &flip.condition;
        let end = flip.lasting.as_ref().unwrap_or(condition).span;
        let until = self.sources.one_line(condition.span.to(end));
        let is_true = self.now.value(condition).is_true();
        let cause = match self.now.time_to_flip(id) {
            Some(left) => format!(", which must stay true for another {}", show_time(left)),
            None if is_true && is_on && self.now.value(&latch.on.condition).is_true() => {
                format!(", but {}", self.explain(&latch.on.condition, true, false))
            }
            None if is_true || matches!(condition.kind, ExprKind::Compare(..)) => {
                self.readings(condition)
            }
            None => format!(": {}", self.explain(condition, false, false)),
        };
        format!("{} is {is_on} until {until}{cause}", latch.decl.name)
    }

    /// The values of the names inside a condition, in brackets.
    fn readings(&self, condition: &Expr) -> String {
        let mut readings = Vec::new();
        let mut read = |expr: &Expr| {
            let is_name = expr.operands().is_empty() && !matches!(expr.kind, ExprKind::Const(_));
            if is_name || matches!(expr.kind, ExprKind::Ask(..)) {
                let (name, value) = (self.sources.one_line(expr.span), self.now.value(expr));
                let reading = format!("{name} = {}", self.now.show(value));
                if !readings.contains(&reading) {
                    readings.push(reading);
                }
            }
        };
        for operand in condition.operands() {
            operand.walk(&mut read);
        }
        if readings.is_empty() {
            return String::new();
        }
        format!(" ({})", readings.join(", "))
    }
}
