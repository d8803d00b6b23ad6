//! `unused`: declarations that nothing uses.

use index_vec::{IndexVec, index_vec};

use crate::findings::Findings;
use crate::reading::{Through, parts_of};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    ActionId, Claim, CooldownId, Decl, EventId, Expr, ExprKind, InputId, Let, Local, Machine,
    Member, NodeId, Origin, QueryId, StmtKind, Symbol, walk_block,
};
use fsm_dsl_ir::program::Occasion;
use fsm_dsl_ir::sorted::Set;
use fsm_dsl_ir::source::Span;

struct Uses {
    inputs: IndexVec<InputId, bool>,
    queries: IndexVec<QueryId, bool>,
    events: IndexVec<EventId, bool>,
    actions: IndexVec<ActionId, bool>,
    started: IndexVec<CooldownId, bool>,
    asked: IndexVec<CooldownId, bool>,
    /// The vars, params, `let`s and `fn`s, by the places of their names, so that any copy counts.
    named: Set<Span>,
}

pub fn check(findings: &Findings) {
    let machine = findings.machine;
    let uses = Uses::of(findings);
    let warn = |is_used: bool, decl: &Decl, title: &str, label: &str, help: &str| {
        if !is_used && !findings.is_inherited(&decl.origin, decl.span) {
            let [title, help] = [title, help].map(|text| text.replace("NAME", decl.own_name()));
            let warning = Diagnostic::new(Code::Unused, decl.span, title).label(label);
            findings.add_once(&decl.origin, warning.help(help + ", or remove it"));
        }
    };
    let is_named = |decl: &Decl| uses.named.contains(&decl.span);
    let vars = machine.vars.iter().filter(|var| !var.is_hidden);
    let vars = vars.map(|var| (var.owner, &var.decl));
    for (owner, decl) in vars.chain(machine.params.iter().map(|it| (it.owner, &it.decl))) {
        warn(
            owner == NodeId::ROOT || is_named(decl),
            decl,
            "nothing reads `NAME`",
            "what a state declares has no getter",
            "use it in a rule",
        );
    }
    for routine in machine.routines.iter().filter(|it| it.parameters.is_some()) {
        warn(
            is_named(&routine.decl),
            &routine.decl,
            "nothing calls `NAME`",
            "these statements never run",
            "call it in a block",
        );
    }
    for (origin, name) in block_lets(machine) {
        let decl = Decl {
            name: findings.text(name).to_owned(),
            span: name,
            doc: String::new(),
            origin: origin.clone(),
            former_names: Vec::new(),
        };
        warn(
            is_named(&decl),
            &decl,
            "nothing reads `NAME`",
            "",
            "use it before the end of its block or the next wait",
        );
    }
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
    for named in &machine.lets {
        let is_used =
            is_named(&named.decl) || named.is_in_constant || is_for_the_game(machine, named);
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

/// The name of each `let` in a block, with the origin of what holds the block.
fn block_lets(machine: &Machine) -> Vec<(&Origin, Span)> {
    let (mut blocks, mut targets, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for node in &machine.nodes {
        blocks.extend([&node.enter, &node.update, &node.exit].map(|it| (&node.decl.origin, it)));
    }
    blocks.extend(
        machine
            .routines
            .iter()
            .map(|it| (&it.decl.origin, &it.body)),
    );
    for rule in &machine.rules {
        blocks.push((&rule.origin, &rule.block));
        targets.extend(rule.target.iter().map(|target| (&rule.origin, target)));
    }
    for arm in machine.choices.iter().flat_map(|choice| &choice.arms) {
        blocks.push((&arm.origin, &arm.block));
        targets.push((&arm.origin, &arm.target));
    }
    for (origin, target) in targets {
        target.walk(&mut |it| blocks.extend(it.arms().iter().map(|arm| (origin, &arm.block))));
    }
    for (origin, block) in blocks {
        walk_block(block, &mut |stmt| {
            // An argument is bound far from its name, and what an `await` names by the name alone.
            if let StmtKind::Bind(Local { name, .. }, _) = stmt.kind
                && stmt.span != name
                && stmt.span.contains(name)
            {
                found.push((origin, name));
            }
        });
    }
    found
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
                | ExprKind::Remaining(_)
                | ExprKind::TimeIn(_)
        )
    };
    named.owner == NodeId::ROOT
        && !named.reads_input
        && parts_of(machine, &[&named.value], Through::Lets)
            .iter()
            .any(is_stored)
}

impl Uses {
    fn of(findings: &Findings) -> Self {
        let (program, machine) = (findings.program, findings.machine);
        let mut uses = Self {
            inputs: index_vec![false; machine.inputs.len()],
            queries: index_vec![false; machine.queries.len()],
            named: Set::default(),
            events: index_vec![false; machine.events.len()],
            actions: index_vec![false; machine.actions.len()],
            started: index_vec![false; machine.cooldowns.len()],
            asked: index_vec![false; machine.cooldowns.len()],
        };
        machine.walk_exprs(&mut |expr| uses.read(machine, expr));
        machine
            .assumptions
            .iter()
            .for_each(|expr| uses.read(machine, expr));
        for assertion in &machine.assertions {
            if let Claim::Never(expr) = &assertion.claim {
                uses.read(machine, expr);
            }
        }
        machine.walk_stmts(&mut |stmt| match stmt.kind {
            StmtKind::Call(action, _) => uses.actions[action] = true,
            StmtKind::Run(id) => _ = uses.named.insert(machine.routines[id].decl.span),
            StmtKind::Start(cooldown) => uses.started[cooldown] = true,
            _ => {}
        });
        for rule in &program.rules {
            if let Occasion::Event(event) = rule.occasion {
                uses.events[event] = true;
            }
        }
        // A sequence keeps neither a constant condition nor the branch that it rules out.
        let sequences = Vec::from_iter(machine.nodes.iter().filter_map(|node| node.sequence));
        for reference in findings.compilation.unit.references.iter() {
            if let Symbol::Member(_, Member::Let(_) | Member::Param(_) | Member::Local(_)) =
                reference.symbol
                && reference.span != reference.definition
                && sequences.iter().any(|it| it.contains(reference.span))
            {
                uses.named.insert(reference.definition);
            }
        }
        uses
    }

    fn read(&mut self, machine: &Machine, expr: &Expr) {
        expr.walk(&mut |part| match part.kind {
            ExprKind::Input(input) => self.inputs[input] = true,
            ExprKind::Ask(query, _) => self.queries[query] = true,
            ExprKind::Let(id) => _ = self.named.insert(machine.lets[id].decl.span),
            ExprKind::Var(id) => _ = self.named.insert(machine.vars[id].decl.span),
            ExprKind::Param(id) => _ = self.named.insert(machine.params[id].decl.span),
            ExprKind::Local(local) => _ = self.named.insert(local.name),
            ExprKind::Ready(cooldown) | ExprKind::Remaining(cooldown) => {
                self.asked[cooldown] = true
            }
            _ => {}
        });
    }
}
