//! Resolves and types blocks.

use super::checker::TypeChecker;
use super::lookup::needs_name;
use super::report::counted;
use super::scope::{Space, Want};
use crate::syntax::tree::{self, Assign, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    CooldownId, Expr, ExprKind, Local, Member, Message, Routine, Stmt, StmtKind, Type,
};
use fsm_dsl_ir::source::Span;

/// The error for a step that stands outside a `do`.
fn misplaced(step: &tree::Step, span: Span) -> Diagnostic {
    let (what, instead) = match step {
        tree::Step::Clip(..) => ("name a clip", "or name it in the state itself"),
        tree::Step::Wait(_) => (
            "wait",
            "or put what comes later in a rule such as `after DURATION { }`",
        ),
        tree::Step::Leave(_) => ("move", "or write `-> Target` in the rule, before its block"),
        tree::Step::Repeat(..) | tree::Step::While(..) => ("loop", "with a wait in the loop"),
    };
    Diagnostic::new(
        Code::Structure,
        span,
        format!("only a `do` can {what}, not another block"),
    )
    .help(format!(
        "write these steps in the state's `do {{ }}`, {instead}"
    ))
}

impl TypeChecker<'_> {
    /// The statements of a block that are free of mistakes.
    pub fn block(&mut self, written: Option<&tree::Block>) -> Vec<Stmt> {
        let (mut block, outside) = (Vec::new(), self.locals.count());
        for stmt in written.map_or(&[][..], |block| &block.stmts) {
            self.drawing(true, |it| it.stmt(stmt, &mut block));
        }
        self.locals.truncate(outside);
        block
    }

    /// Adds what a statement comes to, if it is free of mistakes.
    pub fn stmt(&mut self, stmt: &tree::Stmt, block: &mut Vec<Stmt>) {
        let kind = match &stmt.kind {
            tree::StmtKind::If(condition, then, otherwise) => Some(StmtKind::If(
                self.expr(condition, Type::Bool),
                self.block(Some(then)),
                self.block(otherwise.as_ref()),
            )),
            tree::StmtKind::Call(call) => self.call_stmt(call, block),
            tree::StmtKind::Assign(name, how, value) => self.assign(name, *how, value, stmt.span),
            tree::StmtKind::Raise(call) => self.raise(call),
            tree::StmtKind::Let(name, value) => {
                let value = self.any_expr(value);
                Some(StmtKind::Bind(self.bind(name, value.ty), value))
            }
            tree::StmtKind::Step(step) => {
                self.report.error(misplaced(step, stmt.span));
                None
            }
            tree::StmtKind::Error => None,
        };
        block.extend(kind.map(|kind| Stmt {
            kind,
            span: stmt.span,
        }));
    }

    /// The arguments of a `fn` are added to the block.
    fn call_stmt(&mut self, call: &tree::Call, block: &mut Vec<Stmt>) -> Option<StmtKind> {
        let machine = self.machine;
        if let Some(stmt) = self.of_cooldown(call) {
            let Member::Cooldown(id) = self.sole_name(call, Want::Cooldown)? else {
                return None;
            };
            return Some(stmt(id));
        }
        match self.find(Want::Action, &call.name) {
            Some(Member::Action(id)) => Some(StmtKind::Call(
                id,
                self.arguments(&machine.actions[id], call, Self::expr)?,
            )),
            Some(Member::Routine(id)) => {
                let Routine {
                    decl,
                    owner,
                    parameters,
                    ..
                } = &machine.routines[id];
                let message = Message {
                    decl: decl.clone(),
                    fields: parameters.clone()?,
                };
                let values = self.arguments(&message, call, Self::expr)?;
                block.extend(message.fields.iter().zip(values).map(|(field, value)| {
                    let parameter = Local {
                        node: *owner,
                        name: field.decl.span,
                        ty: field.ty,
                    };
                    Stmt {
                        span: value.span,
                        kind: StmtKind::Bind(parameter, value),
                    }
                }));
                Some(StmtKind::Run(id))
            }
            _ => self.check_alone(&call.arguments),
        }
    }

    /// The language's `start(..)` or `clear(..)`, if it is that, since an action may have either name too.
    fn of_cooldown(&self, call: &tree::Call) -> Option<fn(CooldownId) -> StmtKind> {
        let stmt = match call.name.text.as_str() {
            "start" => StmtKind::Start,
            "clear" => StmtKind::Clear,
            _ => return None,
        };
        let names_cooldown = matches!(&call.arguments[..], [tree::Expr { kind: tree::ExprKind::Name(name), .. }]
        if matches!(self.declared(Space::Value, &name.text), Some(Member::Cooldown(_))) && self.bound_at(&name.text).is_none());
        (names_cooldown || !self.is_taken(Space::Action, &call.name.text)).then_some(stmt)
    }

    /// What the one argument of `start` or `anim_end` names.
    pub fn sole_name(&mut self, call: &tree::Call, want: Want) -> Option<Member> {
        let function = &call.name.text;
        match &call.arguments[..] {
            _ if call.has_errors => self.report.already_reported(),
            [argument] => return self.named_argument(function, want, argument),
            _ => self.report.error(needs_name(function, want, call.span)),
        }
        None
    }

    fn raise(&mut self, call: &tree::Call) -> Option<StmtKind> {
        if self.is_anim_end(&call.name) {
            let title = "`anim_end` cannot be raised: only the game knows when a clip ends";
            self.report
                .error(Diagnostic::new(Code::Structure, call.name.span, title));
            return None;
        }
        let Some(Member::Event(id)) = self.find(Want::Event, &call.name) else {
            return self.check_alone(&call.arguments);
        };
        Some(StmtKind::Raise(
            id,
            self.arguments(&self.machine.events[id], call, Self::expr)?,
        ))
    }

    /// Whether a name is the language's `anim_end`.
    pub fn is_anim_end(&self, name: &Name) -> bool {
        name.text == "anim_end" && !self.scope.is_doubtful(Space::Event, "anim_end")
    }

    fn assign(
        &mut self,
        name: &Name,
        how: Assign,
        value: &tree::Expr,
        span: Span,
    ) -> Option<StmtKind> {
        if let Some(bound) = self.bound_at(&name.text) {
            let is_payload = self.bindings.iter().any(|it| it.span == bound);
            let (what, help) = match is_payload {
                true => (
                    "the event's payload",
                    "to assign a var of this name, call the payload something else",
                ),
                false => (
                    "a name for a value",
                    "write `let` again for a new value, or use a `var`",
                ),
            };
            let title = format!("`{}` is {what} here, which cannot be assigned", name.text);
            self.report.error(
                Diagnostic::new(Code::Name, name.span, title)
                    .related(bound, "bound here")
                    .help(help),
            );
            return None;
        }
        let Some(Member::Var(id)) = self.find(Want::Var, name) else {
            return self.check_alone(std::slice::from_ref(value));
        };
        let ty = self.machine.vars[id].ty;
        let symbol = match how {
            Assign::Set => return Some(StmtKind::Assign(id, self.expr(value, ty))),
            Assign::Add => "+",
            Assign::Subtract => "-",
        };
        let var = Expr {
            kind: ExprKind::Var(id),
            ty,
            span: name.span,
        };
        let operands = vec![var, self.expr(value, ty)];
        Some(StmtKind::Assign(
            id,
            self.function(symbol, span, operands, span),
        ))
    }

    /// Looks for mistakes in expressions whose wanted types are unknown.
    pub fn check_alone<T>(&mut self, values: &[tree::Expr]) -> Option<T> {
        for value in values {
            // A bare name may be meant as a cooldown or a clip.
            if !matches!(value.kind, tree::ExprKind::Name(_)) {
                self.expr(value, Type::Error);
            }
        }
        None
    }

    /// Checks each argument against its field.
    pub fn arguments<T>(
        &mut self,
        message: &Message,
        call: &tree::Call,
        check: fn(&mut Self, &tree::Expr, Type) -> T,
    ) -> Option<Vec<T>> {
        if call.has_errors {
            self.report.already_reported();
            return None;
        }
        if !self.fits_payload(message, call.arguments.len(), call.span) {
            return self.check_alone(&call.arguments);
        }
        let pairs = call.arguments.iter().zip(&message.fields);
        Some(
            pairs
                .map(|(argument, field)| check(self, argument, field.ty))
                .collect(),
        )
    }

    /// Whether an event or action has `count` fields.
    pub fn fits_payload(&mut self, message: &Message, count: usize, span: Span) -> bool {
        let wanted = message.fields.len();
        if count != wanted {
            let title = format!(
                "`{}` carries {}, not {count}",
                message.decl.name,
                counted(wanted, "value")
            );
            let declared = format!("declared as `{}`", message.signature(&self.machine.types));
            self.report.error(
                Diagnostic::new(Code::Type, span, title).related(message.decl.span, declared),
            );
        }
        count == wanted
    }
}
