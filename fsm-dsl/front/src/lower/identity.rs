//! What a timed rule is known by from one version of a machine to the next.
//!
//! Rules have no names, so saves hold this text. It is printed from the checked machine, so that
//! formatting cannot change it. A change to how it is printed makes saved rules look edited.

use crate::syntax::squeezed;
use fsm_dsl_ir::model::{
    Arm, Expr, ExprKind, History, Machine, Op, RuleId, Stmt, StmtKind, Target, TargetKind, Trigger,
    Wait,
};
use fsm_dsl_ir::program::Identity;
use fsm_dsl_ir::source::Sources;

/// `None` for a rule that keeps no time.
pub(super) fn of(machine: &Machine, sources: &Sources, rule: RuleId) -> Option<Identity> {
    let rule = &machine.rules[rule];
    let mut printer = Printer {
        machine,
        sources,
        subjects: Vec::new(),
    };
    let (keyword, wait, condition) = match &rule.trigger {
        Trigger::After(wait) => ("after", printer.wait(wait), rule.guard.as_ref()),
        Trigger::Every(wait) => ("every", printer.wait(wait), rule.guard.as_ref()),
        Trigger::When(phrase) => {
            let lasting = printer.expr(phrase.lasting.as_ref()?);
            ("when", lasting, Some(&phrase.condition))
        }
        Trigger::Event(_) | Trigger::AnimEnd(_) | Trigger::Done | Trigger::Else => return None,
    };
    // What follows a wait is other steps, whose edits are none of this one.
    let has_effect = !rule.goes_onward();
    let target = rule
        .target
        .as_ref()
        .filter(|_| has_effect)
        .map(|target| format!("-> {}", printer.target(target)));
    let block = (has_effect && !rule.block.is_empty()).then(|| printer.block(&rule.block));
    fsm_dsl_ir::sort::sort(&mut printer.subjects);
    printer.subjects.dedup();
    Some(Identity {
        keyword,
        wait,
        condition: condition.map_or_else(String::new, |it| printer.expr(it)),
        effect: Vec::from_iter(target.into_iter().chain(block)).join(" "),
        subjects: printer.subjects,
        source: squeezed(sources.text(rule.head.to(rule.span))),
    })
}

struct Printer<'a> {
    machine: &'a Machine,
    sources: &'a Sources,
    subjects: Vec<String>,
}

impl Printer<'_> {
    fn subject(&mut self, name: &str) -> String {
        self.subjects.push(name.to_owned());
        name.to_owned()
    }

    fn wait(&self, wait: &Wait) -> String {
        Vec::from_iter(wait.exprs().map(|end| self.expr(end))).join("..")
    }

    fn target(&mut self, target: &Target) -> String {
        let machine = self.machine;
        match &target.kind {
            TargetKind::State(to) => {
                let history = match to.history {
                    History::None => "",
                    History::Shallow => "resume shallow ",
                    History::Deep => "resume ",
                };
                format!(
                    "{history}{}",
                    self.subject(machine.nodes[to.state].decl.own_name())
                )
            }
            TargetKind::Stay => "stay".to_owned(),
            TargetKind::Choice(id) => self.subject(machine.choices[*id].decl.own_name()),
            TargetKind::Pick(arms) => self.decision("pick", arms),
            TargetKind::Best(arms) => self.decision("best", arms),
            TargetKind::Onward(_) => String::new(),
        }
    }

    fn decision(&mut self, keyword: &str, arms: &[Arm]) -> String {
        let arms = arms.iter().map(|arm| {
            let guard = arm
                .guard
                .as_ref()
                .map(|it| format!(" if {}", self.expr(it)))
                .unwrap_or_default();
            let head = format!(
                "{}{guard}: {}",
                self.expr(&arm.value),
                self.target(&arm.target)
            );
            if arm.block.is_empty() {
                head
            } else {
                format!("{head} {}", self.block(&arm.block))
            }
        });
        format!("{keyword} {{ {} }}", Vec::from_iter(arms).join(", "))
    }

    fn block(&mut self, block: &[Stmt]) -> String {
        let stmts = block.iter().map(|stmt| self.stmt(stmt));
        format!("{{ {} }}", Vec::from_iter(stmts).join("; "))
    }

    fn stmt(&mut self, stmt: &Stmt) -> String {
        let machine = self.machine;
        match &stmt.kind {
            StmtKind::Call(id, values) => {
                let action = self.subject(&machine.actions[*id].decl.name);
                format!("{action}({})", self.joined(values, ", "))
            }
            StmtKind::Raise(id, values) => {
                let event = self.subject(&machine.events[*id].decl.name);
                format!("raise {event}({})", self.joined(values, ", "))
            }
            StmtKind::Assign(id, value) => {
                let var = self.subject(machine.vars[*id].decl.own_name());
                format!("{var} = {}", self.expr(value))
            }
            StmtKind::Start(id) => {
                format!("start({})", self.subject(&machine.cooldowns[*id].decl.name))
            }
            StmtKind::Clear(id) => {
                format!("clear({})", self.subject(&machine.cooldowns[*id].decl.name))
            }
            StmtKind::Bind(local, value) => format!(
                "let {} = {}",
                self.sources.text(local.name),
                self.expr(value)
            ),
            StmtKind::Run(id) => {
                format!("{}()", self.subject(machine.routines[*id].decl.own_name()))
            }
            StmtKind::Goto { .. } | StmtKind::RaiseDone(_) => {
                unreachable!("these are in no written rule")
            }
            StmtKind::If(condition, then, otherwise) => {
                let then = format!("if {} {}", self.expr(condition), self.block(then));
                match &otherwise[..] {
                    [] => then,
                    _ => format!("{then} else {}", self.block(otherwise)),
                }
            }
        }
    }

    fn joined(&self, exprs: &[Expr], separator: &str) -> String {
        Vec::from_iter(exprs.iter().map(|it| self.expr(it))).join(separator)
    }

    fn expr(&self, expr: &Expr) -> String {
        let machine = self.machine;
        let infix =
            |operands, symbol| format!("({})", self.joined(operands, &format!(" {symbol} ")));
        match &expr.kind {
            ExprKind::Const(value) => machine.types.show(*value),
            ExprKind::Input(id) => machine.inputs[*id].decl.name.clone(),
            // As an input is, so that a save outlives the change from one to the other.
            ExprKind::Ask(id, arguments) if arguments.is_empty() => {
                machine.queries[*id].message.decl.name.clone()
            }
            ExprKind::Ask(id, arguments) => format!(
                "{}({})",
                machine.queries[*id].message.decl.name,
                self.joined(arguments, ", ")
            ),
            ExprKind::Var(id) => machine.vars[*id].decl.own_name().to_owned(),
            ExprKind::Param(id) => machine.params[*id].decl.own_name().to_owned(),
            ExprKind::Let(id) => machine.lets[*id].decl.own_name().to_owned(),
            ExprKind::Latch(id) => machine.latches[*id].decl.name.clone(),
            ExprKind::In(state) => format!("in({})", machine.nodes[*state].decl.own_name()),
            ExprKind::Ready(id) => format!("ready({})", machine.cooldowns[*id].decl.name),
            ExprKind::Remaining(id) => format!("remaining({})", machine.cooldowns[*id].decl.name),
            ExprKind::TimeIn(state) => {
                format!("elapsed({})", machine.nodes[*state].decl.own_name())
            }
            ExprKind::Local(local) => self.sources.text(local.name).to_owned(),
            ExprKind::Random(range) => format!("random({})", self.joined(&range[..], "..")),
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|it| self.expr(it));
                format!("if {condition} {{ {then} }} else {{ {otherwise} }}")
            }
            ExprKind::Dt => "dt".to_owned(),
            ExprKind::Elapsed(_) => "elapsed".to_owned(),
            ExprKind::Done(_) => "done".to_owned(),
            ExprKind::Not(operand) => format!("!{}", self.expr(operand)),
            ExprKind::All(operands) => infix(operands, "&&"),
            ExprKind::Any(operands) => infix(operands, "||"),
            ExprKind::Compare(comparison, sides) => infix(&sides[..], comparison.symbol()),
            ExprKind::Apply(Op::Widen, operands) => self.joined(operands, ""),
            ExprKind::Apply(op, operands) => match op.spelling() {
                symbol if operands.len() == 2 && symbol.len() == 1 => infix(operands, symbol),
                name => format!("{name}({})", self.joined(operands, ", ")),
            },
            ExprKind::Payload(..) | ExprKind::Error => {
                unreachable!("a timed rule has no payload, and a lowered one no error")
            }
        }
    }
}
