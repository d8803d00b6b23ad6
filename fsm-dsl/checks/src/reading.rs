//! What a rule's text says, for the checks that point into it.

use fsm_dsl_ir::model::{Claim, Expr, ExprKind, Machine, Rule, StmtKind, TargetKind, VarId};
use fsm_dsl_ir::program::Program;
use fsm_dsl_ir::sorted::Set;

/// A rule's condition, and those of the choices that it leads through.
pub fn conditions_of<'a>(machine: &'a Machine, rule: &'a Rule) -> Vec<&'a Expr> {
    let mut conditions = Vec::from_iter(rule.condition());
    if let Some(target) = &rule.target {
        machine.walk_target(target, &mut |target| {
            if let TargetKind::Choice(choice) = target.kind {
                for arm in &machine.choices[choice].arms {
                    conditions.extend(&arm.condition);
                }
            }
        });
    }
    conditions
}

/// How far [`parts_of`] looks.
#[derive(Clone, Copy, PartialEq)]
pub enum Through {
    Lets,
    LetsAndLatches,
}

/// Every part of these expressions, outermost first. Each name is looked into once.
pub fn parts_of<'a>(machine: &'a Machine, exprs: &[&'a Expr], through: Through) -> Vec<&'a Expr> {
    let (mut parts, mut pending, mut seen) = (Vec::new(), exprs.to_vec(), Set::default());
    pending.reverse();
    while let Some(part) = pending.pop() {
        parts.push(part);
        pending.extend(part.operands().iter().rev());
        match part.kind {
            ExprKind::Let(id) if seen.insert(machine.lets[id].decl.span) => {
                pending.push(&machine.lets[id].value);
            }
            ExprKind::Latch(id)
                if through == Through::LetsAndLatches
                    && seen.insert(machine.latches[id].decl.span) =>
            {
                let latch = &machine.latches[id];
                pending.extend([&latch.off.condition, &latch.on.condition]);
            }
            _ => {}
        }
    }
    parts
}

/// Whether an expression is `<`, `<=`, `>` or `>=`; and if so, whether it is true when its left
/// side is the lower, and its sides.
pub fn as_ordering(expr: &Expr) -> Option<(bool, &[Expr; 2])> {
    let ExprKind::Compare(comparison, sides) = &expr.kind else {
        return None;
    };
    let is_less = comparison.holds(0, 1);
    (is_less != comparison.holds(1, 0)).then_some((is_less, sides))
}

/// The vars that the machine itself assigns.
pub fn assigned_vars(machine: &Machine) -> Set<VarId> {
    let mut assigned = Set::default();
    machine.walk_stmts(&mut |stmt| {
        if let StmtKind::Assign(var, _) = stmt.kind {
            assigned.insert(var);
        }
    });
    assigned
}

/// Whether each query in these expressions has the same arguments wherever the machine names it.
pub fn asks_alike(program: &Program, exprs: &[&Expr]) -> bool {
    let (machine, mut is_alike) = (&*program.machine, true);
    for part in parts_of(machine, exprs, Through::Lets) {
        let ExprKind::Ask(query, arguments) = &part.kind else {
            continue;
        };
        let arguments = program.exprs(arguments);
        let mut compare = |expr: &Expr| {
            expr.walk(&mut |other| {
                if let ExprKind::Ask(asked, others) = &other.kind {
                    is_alike &= asked != query || program.exprs(others) == arguments;
                }
            });
        };
        machine.walk_exprs(&mut compare);
        machine.assumptions.iter().for_each(&mut compare);
        for assertion in &machine.assertions {
            if let Claim::Never(claim) = &assertion.claim {
                compare(claim);
            }
        }
    }
    is_alike
}
