//! `unused`: declarations that nothing uses.

use index_vec::{IndexVec, index_vec};

use crate::findings::Findings;
use crate::reading::{Through, parts_of};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    ActionId, Claim, CooldownId, Decl, EventId, Expr, ExprKind, InputId, Let, LetId, Machine,
    QueryId, StmtKind,
};
use fsm_dsl_ir::program::{Occasion, Program};

struct Uses {
    inputs: IndexVec<InputId, bool>,
    queries: IndexVec<QueryId, bool>,
    lets: IndexVec<LetId, bool>,
    events: IndexVec<EventId, bool>,
    actions: IndexVec<ActionId, bool>,
    started: IndexVec<CooldownId, bool>,
    asked: IndexVec<CooldownId, bool>,
}

pub fn check(findings: &Findings) {
    let machine = findings.machine;
    let uses = Uses::of(findings.program);
    let warn = |is_used: bool, decl: &Decl, title: &str, label: &str, help: &str| {
        if !is_used && decl.origin.inherited_from.is_none() {
            let [title, help] = [title, help].map(|text| text.replace("NAME", &decl.name));
            let warning = Diagnostic::new(Code::Unused, decl.span, title).label(label);
            findings.add(&decl.origin, warning.help(help + ", or remove it"));
        }
    };
    for (id, input) in machine.inputs.iter_enumerated() {
        warn(
            uses.inputs[id],
            &input.decl,
            "nothing reads the input `NAME`",
            "the enemy ignores it",
            "use it in a rule",
        );
    }
    for (id, query) in machine.queries.iter_enumerated() {
        warn(
            uses.queries[id],
            &query.message.decl,
            "nothing asks the query `NAME`",
            "the enemy ignores it",
            "use it in a rule",
        );
    }
    for (id, named) in machine.lets.iter_enumerated() {
        let is_used = uses.lets[id] || named.is_in_constant || is_for_the_game(machine, named);
        warn(
            is_used,
            &named.decl,
            "nothing reads `NAME`",
            "",
            "use it in a rule",
        );
    }
    for (id, event) in machine.events.iter_enumerated() {
        warn(
            uses.events[id],
            &event.decl,
            "no rule is for the event `NAME`",
            "the enemy ignores it",
            "write an `on NAME` rule",
        );
    }
    for (id, action) in machine.actions.iter_enumerated() {
        warn(
            uses.actions[id],
            &action.decl,
            "nothing calls the action `NAME`",
            "the enemy never does this",
            "call it in a block",
        );
    }
    for (id, cooldown) in machine.cooldowns.iter_enumerated() {
        match (uses.started[id], uses.asked[id]) {
            (false, true) => warn(
                false,
                &cooldown.decl,
                "nothing starts the cooldown `NAME`",
                "it is always ready",
                "put `start(NAME)` in a block",
            ),
            (_, is_asked) => warn(
                is_asked,
                &cooldown.decl,
                "nothing waits for the cooldown `NAME`",
                "it holds nothing back",
                "put `ready(NAME)` in a condition",
            ),
        }
    }
}

/// A `let` that sums up the machine's situation may be there only for its getter.
fn is_for_the_game(machine: &Machine, named: &Let) -> bool {
    let is_stored = |part: &&Expr| {
        matches!(
            part.kind,
            ExprKind::In(_)
                | ExprKind::Var(_)
                | ExprKind::Latch(_)
                | ExprKind::Param(_)
                | ExprKind::Ready(_)
        )
    };
    !named.reads_input
        && parts_of(machine, &[&named.value], Through::Lets)
            .iter()
            .any(is_stored)
}

impl Uses {
    fn of(program: &Program) -> Self {
        let machine = &program.machine;
        let mut uses = Self {
            inputs: index_vec![false; machine.inputs.len()],
            queries: index_vec![false; machine.queries.len()],
            lets: index_vec![false; machine.lets.len()],
            events: index_vec![false; machine.events.len()],
            actions: index_vec![false; machine.actions.len()],
            started: index_vec![false; machine.cooldowns.len()],
            asked: index_vec![false; machine.cooldowns.len()],
        };
        machine.walk_exprs(&mut |expr| uses.read(expr));
        machine.assumptions.iter().for_each(|expr| uses.read(expr));
        for assertion in &machine.assertions {
            if let Claim::Never(expr) = &assertion.claim {
                uses.read(expr);
            }
        }
        machine.walk_stmts(&mut |stmt| match stmt.kind {
            StmtKind::Call(action, _) => uses.actions[action] = true,
            StmtKind::Start(cooldown) => uses.started[cooldown] = true,
            _ => {}
        });
        for rule in &program.rules {
            if let Occasion::Event(event) = rule.occasion {
                uses.events[event] = true;
            }
        }
        uses
    }

    fn read(&mut self, expr: &Expr) {
        expr.walk(&mut |part| match part.kind {
            ExprKind::Input(input) => self.inputs[input] = true,
            ExprKind::Ask(query, _) => self.queries[query] = true,
            ExprKind::Let(named) => self.lets[named] = true,
            ExprKind::Ready(cooldown) => self.asked[cooldown] = true,
            _ => {}
        });
    }
}
