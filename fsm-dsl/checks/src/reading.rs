//! What a rule's text says, for the checks that point into it.

use fsm_dsl_ir::model::{
    Claim, Expr, ExprKind, Machine, Rule, Step, Stmt, StmtKind, TargetKind, VarId, walk_block,
};
use fsm_dsl_ir::program::Program;
use fsm_dsl_ir::sorted::Set;

/// What decides whether a rule fires and where it leads: its condition, those of its decisions with
/// their weights and scores, and in a sequence those on the way to the next step.
pub fn conditions_of<'a>(machine: &'a Machine, rule: &'a Rule) -> Vec<&'a Expr> {
    let mut conditions = Vec::from_iter(rule.condition());
    if let Some(target) = &rule.target {
        machine.walk_target(target, &mut |target| {
            if let TargetKind::Choice(choice) = target.kind {
                for arm in &machine.choices[choice].arms {
                    conditions.extend(&arm.condition);
                }
            }
            for arm in target.arms() {
                conditions.extend(arm.guard.iter().chain([&arm.value]));
            }
        });
    }
    if rule.goes_onward() {
        conditions.extend(branches_of(machine, &rule.block));
    }
    conditions
}

/// The conditions by which a block of a sequence chooses its next step.
pub fn branches_of<'a>(machine: &'a Machine, block: &'a [Stmt]) -> Vec<&'a Expr> {
    let mut conditions = Vec::new();
    walk_through_calls(machine, block, &mut |stmt| {
        if let StmtKind::If(condition, then, _) = &stmt.kind
            && !machine.steps_after(then).is_empty()
        {
            conditions.push(condition);
        }
    });
    conditions
}

/// Visits every statement of a block, and once those of each routine that it leads to.
pub fn walk_through_calls<'a>(
    machine: &'a Machine,
    block: &'a [Stmt],
    visit: &mut dyn FnMut(&'a Stmt),
) {
    let (mut pending, mut seen) = (vec![block], Set::default());
    while let Some(block) = pending.pop() {
        walk_block(block, &mut |stmt| match stmt.kind {
            StmtKind::Run(id) if seen.insert(id) => pending.push(&machine.routines[id].body),
            _ => visit(stmt),
        });
    }
}

/// Whether a rule stands for no text of its own: it only takes a sequence past its end or a `->`.
pub fn is_unwritten(machine: &Machine, rule: &Rule) -> bool {
    machine.nodes[rule.node].step == Some(Step::Leave) && rule.goes_onward()
}

/// How far [`parts_of`] looks.
#[derive(Clone, Copy, PartialEq)]
pub enum Through {
    Lets,
    LetsAndLatches,
}

/// Every part of these expressions, outermost first. Each name is looked into once.
pub fn parts_of<'a>(machine: &'a Machine, exprs: &[&'a Expr], through: Through) -> Vec<&'a Expr> {
    let (mut parts, mut pending) = (Vec::new(), exprs.to_vec());
    let (mut lets, mut latches) = (Set::default(), Set::default());
    pending.reverse();
    while let Some(part) = pending.pop() {
        parts.push(part);
        pending.extend(part.operands().iter().rev());
        match part.kind {
            ExprKind::Let(id) if lets.insert(id) => {
                pending.push(&machine.lets[id].value);
            }
            ExprKind::Latch(id) if through == Through::LetsAndLatches && latches.insert(id) => {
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
    machine.walk_arms(&mut |arm| assigned.extend(arm.streak.into_iter().chain(arm.missed)));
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
