//! Why a condition is true or false.

use fsm_dsl::model::{Expr, ExprKind};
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
        let machine = &self.now.program.machine;
        match &condition.kind {
            ExprKind::Not(operand) => self.of(operand, !answer),
            ExprKind::All(operands) | ExprKind::Any(operands) => {
                let culprits: Vec<String> = (operands.iter())
                    .filter(|operand| self.now.value(operand).is_true() == answer)
                    .map(|operand| self.of(operand, answer))
                    .collect();
                culprits.join("; ")
            }
            ExprKind::Let(named) => {
                let named = &machine.lets[*named];
                let cause = self.of(&named.value, answer);
                format!("{} is {answer}, as {cause}", named.decl.name)
            }
            ExprKind::Latch(latch) => {
                let latch = &machine.latches[*latch];
                let release = if answer { &latch.off } else { &latch.on };
                let end = release.lasting.as_ref().unwrap_or(&release.condition).span;
                let until = self.sources.one_line(release.condition.span.to(end));
                let readings = self.readings(&release.condition);
                format!("{} is {answer} until {until}{readings}", latch.decl.name)
            }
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
