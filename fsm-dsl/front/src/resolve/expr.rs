//! Resolves and types expressions.

use super::checker::{Site, TypeChecker};
use super::constant::folded;

use super::scope::{Space, Want, type_of};
use crate::syntax::tree::{self, Name, UnaryOp};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Member, NodeId, Op, Symbol, Type, Value};
use fsm_dsl_ir::source::Span;

/// What takes the place of an expression with a mistake in it.
pub fn stub(ty: Type, span: Span) -> Expr {
    Expr {
        kind: ExprKind::Error,
        ty,
        span,
    }
}

/// An `i32` as an `f32`, and anything else as it is.
pub fn widened(expr: Expr) -> Expr {
    let span = expr.span;
    match expr.ty {
        Type::Int => folded(ExprKind::Apply(Op::Widen, vec![expr]), Type::Float, span),
        _ => expr,
    }
}

impl TypeChecker<'_> {
    /// A whole expression of any type.
    pub fn any_expr(&mut self, written: &tree::Expr) -> Expr {
        let expr = self.infer(written);
        self.bounded(expr)
    }

    /// A whole expression that must have the type `ty`.
    pub fn expr(&mut self, written: &tree::Expr, ty: Type) -> Expr {
        let expr = self.infer_expecting(written, ty);
        let expr = self.bounded(expr);
        self.coerce(expr, ty)
    }

    /// Two expressions with one type, an `i32` being widened if it meets an `f32`.
    pub fn alike(&mut self, [first, second]: &[tree::Expr; 2], expected: Type) -> [Expr; 2] {
        let (first, second) = if self.is_host_value(first) && expected == Type::Error {
            let second = self.infer(second);
            (self.infer_expecting(first, second.ty), second)
        } else {
            let first = self.infer_expecting(first, expected);
            let second = self.infer_expecting(second, first.ty);
            (first, second)
        };
        let ty = match (first.ty, second.ty) {
            (Type::Int, Type::Float) | (_, Type::Error) => second.ty,
            _ => first.ty,
        };
        [self.coerce(first, ty), self.coerce(second, ty)]
    }

    /// Gives an expression the type `ty`, or reports why not.
    pub fn coerce(&mut self, expr: Expr, ty: Type) -> Expr {
        match (expr.ty, ty) {
            _ if expr.ty == ty => return expr,
            (Type::Int, Type::Float) => return widened(expr),
            (Type::Error, _) | (_, Type::Error) => {}
            _ => self.mismatch(&expr, ty),
        }
        stub(ty, expr.span)
    }

    pub(super) fn infer(&mut self, written: &tree::Expr) -> Expr {
        self.infer_expecting(written, Type::Error)
    }

    /// `expected` guides advice and gives `default` its type. It is `Type::Error` if any type may do.
    pub(super) fn infer_expecting(&mut self, written: &tree::Expr, expected: Type) -> Expr {
        let span = written.span;
        let (kind, ty) = match &written.kind {
            tree::ExprKind::Binary(op, at, operands) => {
                return self.binary(*op, *at, operands, span);
            }
            tree::ExprKind::Unary(UnaryOp::Negate, operand) => {
                let operand = self.infer(operand);
                return self.function("-", span, vec![operand], span);
            }
            tree::ExprKind::Call(call) => return self.call(call, span),
            tree::ExprKind::Unary(UnaryOp::Not, operand) => {
                let operand = self.infer_expecting(operand, Type::Bool);
                return self.not(operand, span);
            }
            tree::ExprKind::All(parts) => (ExprKind::All(self.conditions(parts)), Type::Bool),
            tree::ExprKind::Any(parts) => (ExprKind::Any(self.conditions(parts)), Type::Bool),
            tree::ExprKind::If(parts) => self.conditional(parts, expected),
            _ => self
                .leaf(written, expected)
                .unwrap_or((ExprKind::Error, Type::Error)),
        };
        folded(kind, ty, span)
    }

    fn conditional(
        &mut self,
        [condition, outcomes @ ..]: &[tree::Expr; 3],
        expected: Type,
    ) -> (ExprKind, Type) {
        let condition = self.condition(condition);
        let [then, otherwise] = self.alike(outcomes, expected);
        let ty = then.ty;
        (ExprKind::If(Box::new([condition, then, otherwise])), ty)
    }

    fn condition(&mut self, written: &tree::Expr) -> Expr {
        let expr = self.infer_expecting(written, Type::Bool);
        self.coerce(expr, Type::Bool)
    }

    fn conditions(&mut self, parts: &[tree::Expr]) -> Vec<Expr> {
        // A plain loop keeps an unoptimised build's stack small.
        let mut conditions = Vec::with_capacity(parts.len());
        for part in parts {
            conditions.push(self.condition(part));
        }
        conditions
    }

    fn leaf(&mut self, written: &tree::Expr, expected: Type) -> Option<(ExprKind, Type)> {
        let (value, ty) = match &written.kind {
            tree::ExprKind::Bool(value) => (Value::Bool(*value), Type::Bool),
            tree::ExprKind::Int(value) => (Value::Int(*value), Type::Int),
            tree::ExprKind::Float(value) => (Value::Float(*value), Type::Float),
            tree::ExprKind::Duration(value) => (Value::Duration(*value), Type::Duration),
            tree::ExprKind::Variant(owner, name) => self.variant(owner, name)?,
            tree::ExprKind::Name(name) => return self.name(name, expected),
            tree::ExprKind::Placeholder if self.site == Site::Script => {
                return self.host_value("_", 0, expected, written.span);
            }
            tree::ExprKind::Path(_) | tree::ExprKind::Range(_) => {
                let (title, help) = match written.kind {
                    tree::ExprKind::Path(_) => (
                        "a value has no fields",
                        "a dot only says which state is meant, as in `in(Slash.Cut)`",
                    ),
                    _ => (
                        "a range is not a value",
                        "draw one from it with `random(LOW..HIGH)`",
                    ),
                };
                self.report
                    .error(Diagnostic::new(Code::Type, written.span, title).help(help));
                return None;
            }
            tree::ExprKind::Placeholder => {
                let title = "`_` stands only for a value of a host type, and only in a script";
                self.report
                    .error(Diagnostic::new(Code::Type, written.span, title));
                return None;
            }
            _ => {
                self.report.already_reported();
                return None;
            }
        };
        Some((ExprKind::Const(value), ty))
    }

    fn name(&mut self, name: &Name, expected: Type) -> Option<(ExprKind, Type)> {
        let machine = self.machine;
        if let Some(read) = self.local(name).or_else(|| self.arm_count(name)) {
            return Some(read);
        }
        if let Some(index) = self
            .bindings
            .iter()
            .position(|bound| bound.text == name.text)
        {
            let event = self.event?;
            let ty = machine.events[event].fields.get(index)?.ty;
            self.refer(
                name.span,
                Member::Binding(event, index),
                self.bindings[index].span,
            );
            return Some((ExprKind::Payload(event, index), ty));
        }
        if !self.scope.is_doubtful(Space::Value, &name.text) {
            match name.text.as_str() {
                "dt" => return Some((ExprKind::Dt, Type::Duration)),
                "elapsed" => {
                    return Some((ExprKind::Elapsed(self.own_node(name)?), Type::Duration));
                }
                "done" => return Some((ExprKind::Done(self.own_node(name)?), Type::Bool)),
                _ => {}
            }
        }
        if let Some(number) = self.host_number(&name.text) {
            return self.host_value(&name.text, number, expected, name.span);
        }
        let member = self.find_expecting(Want::Value, name, expected)?;
        let kind = match member {
            Member::Input(id) => ExprKind::Input(id),
            Member::Query(id) if self.fits_payload(&machine.queries[id].message, 0, name.span) => {
                ExprKind::Ask(id, Vec::new())
            }
            Member::Var(id) => ExprKind::Var(id),
            Member::Param(id) => ExprKind::Param(id),
            Member::Latch(id) => ExprKind::Latch(id),
            // A `let` on a cycle is still a stub here, which breaks the cycle.
            Member::Let(id) if matches!(machine.lets[id].value.kind, ExprKind::Error) => {
                ExprKind::Error
            }
            Member::Let(id) => ExprKind::Let(id),
            _ => return None,
        };
        Some((kind, type_of(member, machine)))
    }

    /// The node that `elapsed` or `done` is about.
    fn own_node(&mut self, name: &Name) -> Option<NodeId> {
        let word = &name.text;
        let place = match self.site {
            Site::Node(node) => return Some(node),
            Site::Assertion | Site::Script if word == "done" => return Some(NodeId::ROOT),
            Site::Assertion => "an `assert`",
            Site::Script => "a script",
            Site::Move => "the block of a rule that can move",
            Site::Stateless(place) => place,
        };
        let help = match self.site {
            Site::Move => "this block runs after the exits; read it in the guard or in `exit { }`",
            Site::Stateless(_) if word == "elapsed" => {
                "it belongs to a state; say which, with `elapsed(State)`"
            }
            _ => "it belongs to a state; use it in that state's guards and blocks",
        };
        let title = format!("`{word}` has no meaning in {place}");
        self.report
            .error(Diagnostic::new(Code::Structure, name.span, title).help(help));
        None
    }

    fn variant(&mut self, owner: &Name, name: &Name) -> Option<(Value, Type)> {
        let ty = self.types.resolve(Some(owner), self.report);
        let Type::Enum(id) = ty else {
            if ty != Type::Error {
                let title = format!("`{}` is not an enum, so `::` cannot follow it", owner.text);
                self.report
                    .error(Diagnostic::new(Code::Type, owner.span, title));
            }
            return None;
        };
        let variants = &self.machine.types.enums[id].variants;
        if let Some(variant) = variants.position(|variant| variant.decl.name == name.text) {
            self.report.refer(
                name.span,
                Symbol::Variant(id, variant),
                variants[variant].decl.span,
            );
            return Some((Value::Enum(id, variant), ty));
        }
        if self
            .types
            .table
            .is_some_and(|table| table.incomplete.contains(&ty))
        {
            self.report.already_reported();
        } else {
            let names = variants.iter().map(|variant| variant.decl.name.as_str());
            let error = self
                .report
                .unknown(&format!("variant of `{}`", owner.text), name, names);
            self.report.error(error);
        }
        None
    }
}
