//! Resolves and types expressions.

use super::checker::{Site, TypeChecker};
use super::constant::folded;
use super::lookup::needs_name;
use super::report::counted;
use super::scope::{Space, Want, type_of};
use crate::syntax::tree::{self, Name, UnaryOp};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, ExprKind, Member, NodeId, Op, Symbol, Type, Value};
use fsm_dsl_ir::source::Span;

const FUNCTIONS: [(&str, usize); 7] = [
    ("abs", 1),
    ("min", 2),
    ("max", 2),
    ("clamp", 3),
    ("secs", 1),
    ("in", 1),
    ("ready", 1),
];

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

    /// One of a `pick`'s weights.
    pub fn weight(&mut self, written: &tree::Expr) -> Expr {
        let expr = self.any_expr(written);
        if expr.ty != Type::Float {
            return self.coerce(expr, Type::Int);
        }
        let error = Diagnostic::new(Code::Type, expr.span, "a weight is an `i32`, not an `f32`");
        self.report
            .error(error.help("write a chance of 0.3 as the weights 30 and 70"));
        stub(Type::Int, expr.span)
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
            _ => self
                .leaf(written, expected)
                .unwrap_or((ExprKind::Error, Type::Error)),
        };
        folded(kind, ty, span)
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

    fn call(&mut self, call: &tree::Call, span: Span) -> Expr {
        let function = call.name.text.as_str();
        if let Some(Member::Query(id)) = self.scope.get(Space::Value, function) {
            self.find(Want::Query, &call.name);
            let query = &self.machine.queries[id];
            let arguments = self.arguments(&query.message, call, Self::expr);
            let kind = arguments.map_or(ExprKind::Error, |it| ExprKind::Ask(id, it));
            return Expr {
                kind,
                ty: query.ty,
                span,
            };
        }
        if !self.is_sound_call(call) {
            return stub(Type::Error, span);
        }
        if let ("in" | "ready", [argument]) = (function, &call.arguments[..]) {
            let want = if function == "in" {
                Want::State
            } else {
                Want::Cooldown
            };
            let kind = match self.named_argument(function, want, argument) {
                Some(Member::Node(state)) => ExprKind::In(state),
                Some(Member::Cooldown(cooldown)) => ExprKind::Ready(cooldown),
                _ => ExprKind::Error,
            };
            return Expr {
                kind,
                ty: Type::Bool,
                span,
            };
        }
        let mut operands = Vec::new();
        for argument in &call.arguments {
            operands.push(self.infer(argument));
        }
        self.function(function, call.name.span, operands, span)
    }

    /// Whether it calls a function of the language with the right number of arguments.
    fn is_sound_call(&mut self, call: &tree::Call) -> bool {
        let (name, given) = (&call.name, call.arguments.len());
        let error = match FUNCTIONS
            .iter()
            .find(|(function, _)| *function == name.text)
        {
            _ if call.has_errors || self.scope.is_doubtful(Space::Value, &name.text) => {
                self.report.already_reported();
                return false;
            }
            Some(&(_, count)) if count == given => return true,
            Some(&(_, count)) => {
                let title = format!(
                    "`{}` takes {}, not {given}",
                    name.text,
                    counted(count, "argument")
                );
                Diagnostic::new(Code::Type, call.span, title)
            }
            None => {
                let names = FUNCTIONS.map(|(function, _)| function);
                let error = self.report.unknown("function", name, names);
                if self.scope.get(Space::Value, &name.text).is_some() {
                    let edit = (call.span, name.text.clone());
                    error
                        .help("a value is read without parentheses")
                        .fix("Remove the parentheses", vec![edit])
                } else if self.scope.get(Space::Action, &name.text).is_some() {
                    Diagnostic {
                        fix: None,
                        ..error.help(
                            "an action gives nothing back; declare a `query` for the game to answer",
                        )
                    }
                } else if name.text == "Some" {
                    Diagnostic { fix: None, ..error.help("a machine cannot build a value of a host type; let the game pass it in whole") }
                } else if name.text.starts_with("rand") {
                    error.help(
                        "chance is written `after 1s..3s` or `-> pick { 3: Often, 1: Seldom }`",
                    )
                } else {
                    error.note(format!("the functions are {}", names.join(", ")))
                }
            }
        };
        self.report.error(error);
        false
    }

    /// The argument of `in`, `ready`, `start` or `anim_end`, which is a name and not a value.
    pub fn named_argument(
        &mut self,
        function: &str,
        want: Want,
        argument: &tree::Expr,
    ) -> Option<Member> {
        match &argument.kind {
            tree::ExprKind::Name(name) => return self.find(want, name),
            tree::ExprKind::Error => self.report.already_reported(),
            _ => self.report.error(needs_name(function, want, argument.span)),
        }
        None
    }
}
