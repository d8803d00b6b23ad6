//! Resolves and types blocks.

use super::checker::TypeChecker;
use super::lookup::needs_name;
use super::report::counted;
use super::scope::{Space, Want};
use crate::syntax::tree::{self, Assign, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Member, Message, Stmt, StmtKind, Type};
use fsm_dsl_ir::source::Span;

impl TypeChecker<'_> {
    /// The statements of a block that are free of mistakes.
    pub fn block(&mut self, written: Option<&tree::Block>) -> Vec<Stmt> {
        let mut block = Vec::new();
        for stmt in written.map_or(&[][..], |block| &block.stmts) {
            let kind = match &stmt.kind {
                tree::StmtKind::If(condition, then, otherwise) => Some(StmtKind::If(
                    self.expr(condition, Type::Bool),
                    self.block(Some(then)),
                    self.block(otherwise.as_ref()),
                )),
                tree::StmtKind::Call(call) => self.call_stmt(call),
                tree::StmtKind::Assign(name, how, value) => {
                    self.assign(name, *how, value, stmt.span)
                }
                tree::StmtKind::Raise(call) => self.raise(call),
                tree::StmtKind::Error => None,
            };
            block.extend(kind.map(|kind| Stmt {
                kind,
                span: stmt.span,
            }));
        }
        block
    }

    fn call_stmt(&mut self, call: &tree::Call) -> Option<StmtKind> {
        if call.name.text == "start" && self.starts_cooldown(call) {
            let Member::Cooldown(id) = self.sole_name(call, Want::Cooldown)? else {
                return None;
            };
            return Some(StmtKind::Start(id));
        }
        let Some(Member::Action(id)) = self.find(Want::Action, &call.name) else {
            return self.check_alone(&call.arguments);
        };
        Some(StmtKind::Call(
            id,
            self.arguments(&self.machine.actions[id], call, Self::expr)?,
        ))
    }

    /// Whether `start(..)` is the language's, since an action may have that name too.
    fn starts_cooldown(&self, call: &tree::Call) -> bool {
        if let [
            tree::Expr {
                kind: tree::ExprKind::Name(name),
                ..
            },
        ] = &call.arguments[..]
            && let Some(Member::Cooldown(_)) = self.scope.get(Space::Value, &name.text)
            && self.bindings.iter().all(|bound| bound.text != name.text)
        {
            return true;
        }
        self.scope.get(Space::Action, "start").is_none()
            && !self.scope.is_doubtful(Space::Action, "start")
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
        if let Some(bound) = self.bindings.iter().find(|bound| bound.text == name.text) {
            let title = format!(
                "`{}` is the event's payload here, which cannot be assigned",
                name.text
            );
            let error =
                Diagnostic::new(Code::Name, name.span, title).related(bound.span, "bound here");
            self.report
                .error(error.help("to assign a var of this name, call the payload something else"));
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
