//! Chooses the operation for an operator's or a function's types, and explains when there is none.

use super::checker::TypeChecker;
use super::constant::folded;
use super::expr::{stub, widened};
use super::report::listed;
use crate::syntax::tree::{self, BinaryOp, UnaryOp};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Comparison, Expr, ExprKind, Op, Type, Value};
use fsm_dsl_ir::source::Span;

/// The operations that an operator or function may mean, the narrowest first.
fn overloads(symbol: &str) -> &'static [Op] {
    match symbol {
        "+" => &[Op::AddInt, Op::AddFloat, Op::AddTime],
        "-" => &[
            Op::SubInt,
            Op::SubFloat,
            Op::SubTime,
            Op::NegInt,
            Op::NegFloat,
        ],
        "*" => &[Op::MulInt, Op::MulFloat, Op::MulTimeInt, Op::MulTimeFloat],
        "/" => &[Op::DivFloat, Op::DivTimeInt, Op::DivTimeFloat, Op::Ratio],
        "%" => &[Op::RemInt, Op::RemFloat, Op::RemTime],
        "abs" => &[Op::AbsInt, Op::AbsFloat],
        "min" => &[Op::MinInt, Op::MinFloat, Op::MinTime],
        "max" => &[Op::MaxInt, Op::MaxFloat, Op::MaxTime],
        "clamp" => &[Op::ClampInt, Op::ClampFloat, Op::ClampTime],
        "secs" => &[Op::Secs],
        "round" => &[Op::Round],
        _ => &[],
    }
}

fn fits(found: Type, wanted: Type) -> bool {
    found == wanted || (found, wanted) == (Type::Int, Type::Float)
}

fn is_number(ty: Type) -> bool {
    fits(ty, Type::Float)
}

impl TypeChecker<'_> {
    /// `left OP right`, with the operator at `at`.
    pub fn binary(
        &mut self,
        op: BinaryOp,
        at: Span,
        written: &[tree::Expr; 2],
        span: Span,
    ) -> Expr {
        let meaning = match op {
            BinaryOp::Equal => Ok(Comparison::Equal),
            BinaryOp::NotEqual => Ok(Comparison::NotEqual),
            BinaryOp::Less => Ok(Comparison::Less),
            BinaryOp::LessOrEqual => Ok(Comparison::LessOrEqual),
            BinaryOp::Greater => Ok(Comparison::Greater),
            BinaryOp::GreaterOrEqual => Ok(Comparison::GreaterOrEqual),
            BinaryOp::Add => Err("+"),
            BinaryOp::Subtract => Err("-"),
            BinaryOp::Multiply => Err("*"),
            BinaryOp::Divide => Err("/"),
            BinaryOp::Remainder => Err("%"),
        };
        match meaning {
            Ok(comparison) => match self.compared(comparison, written, span) {
                Some(operands) => self.compare(comparison, at, operands, span),
                None => stub(Type::Bool, span),
            },
            Err(symbol) => {
                let operands = vec![self.infer(&written[0]), self.infer(&written[1])];
                self.function(symbol, at, operands, span)
            }
        }
    }

    /// The two sides of a comparison, unless it is a slip that spoils both.
    fn compared(
        &mut self,
        comparison: Comparison,
        written: &[tree::Expr; 2],
        span: Span,
    ) -> Option<[Expr; 2]> {
        if let Some(error) = self.comparison_with_state(comparison, written, span) {
            self.report.error(error);
            return None;
        }
        let [left, right] = written;
        if self.is_host_value(left) {
            let right = self.infer(right);
            return Some([self.infer_expecting(left, right.ty), right]);
        }
        let left = match &left.kind {
            tree::ExprKind::Unary(UnaryOp::Not, operand) => {
                let operand = self.infer(operand);
                if !matches!(operand.ty, Type::Bool | Type::Error) {
                    let right = self.infer_expecting(right, operand.ty);
                    self.report
                        .error(self.negated_side(left.span, &operand, &right));
                    return None;
                }
                self.not(operand, left.span)
            }
            _ => self.infer(left),
        };
        let right = self.infer_expecting(right, left.ty);
        Some([left, right])
    }

    /// The error for `!hp > 0`, whose left side is at `negation`.
    fn negated_side(&self, negation: Span, operand: &Expr, right: &Expr) -> Diagnostic {
        let found = self.machine.types.name(operand.ty);
        let title = format!("`!` applies only to this `{found}`, not to the comparison");
        let error = Diagnostic::new(Code::Type, operand.span, title)
            .help("put the comparison in parentheses: `!(..)`");
        let is_comparable = fits(operand.ty, right.ty) || fits(right.ty, operand.ty);
        // In `(!hp) > 0` the left side ends after its operand.
        if !is_comparable || negation.end != operand.span.end {
            return error;
        }
        let file = negation.file;
        let insertions = [(operand.span.start, "("), (right.span.end, ")")];
        let edits = insertions.map(|(start, text)| {
            let end = start;
            (Span { file, start, end }, text.to_owned())
        });
        error.fix("Negate the whole comparison", edits.into())
    }

    /// `!operand`. If that is no `bool`, there is no telling what type was meant.
    pub fn not(&mut self, operand: Expr, span: Span) -> Expr {
        let is_bool = operand.ty == Type::Bool;
        let operand = self.coerce(operand, Type::Bool);
        match is_bool {
            true => folded(ExprKind::Not(Box::new(operand)), Type::Bool, span),
            false => stub(Type::Error, span),
        }
    }

    /// An arithmetic operator or function, written at `at`.
    pub fn function(
        &mut self,
        symbol: &str,
        at: Span,
        mut operands: Vec<Expr>,
        span: Span,
    ) -> Expr {
        if operands.iter().any(|operand| operand.ty == Type::Error) {
            return stub(Type::Error, span);
        }
        if symbol == "*" && is_number(operands[0].ty) && operands[1].ty == Type::Duration {
            operands.reverse();
        }
        if symbol == "round" && operands[0].ty == Type::Int {
            return Expr {
                span,
                ..operands.remove(0)
            };
        }
        let chosen = overloads(symbol).iter().find(|op| {
            let mut pairs = operands.iter().zip(op.operands());
            operands.len() == op.operands().len()
                && pairs.all(|(operand, &ty)| fits(operand.ty, ty))
        });
        let Some(&op) = chosen else {
            let names = operands
                .iter()
                .map(|operand| self.machine.types.name(operand.ty));
            let title = format!("`{symbol}` does not apply to {}", listed(names));
            let mut error = self.operand_error(title, at, &operands);
            if let (
                "-" | "abs",
                [
                    Expr {
                        ty: Type::Duration, ..
                    },
                ],
            ) = (symbol, &operands[..])
            {
                error = error.note("a duration is never negative");
            }
            self.report.error(error);
            return stub(Type::Error, span);
        };
        let pairs = operands.into_iter().zip(op.operands());
        let operands = pairs
            .map(|(operand, &ty)| self.coerce(operand, ty))
            .collect();
        folded(ExprKind::Apply(op, operands), op.result(), span)
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        at: Span,
        mut operands: [Expr; 2],
        span: Span,
    ) -> Expr {
        let (left, right) = (operands[0].ty, operands[1].ty);
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let name = |ty| self.machine.types.name(ty);
        let title = match (left, right) {
            (Type::Error, _) | (_, Type::Error) => return stub(Type::Bool, span),
            _ if !fits(left, right) && !fits(right, left) => {
                format!("cannot compare `{}` with `{}`", name(left), name(right))
            }
            (Type::Bool | Type::Enum(_) | Type::Host(_), _) if !is_equality => {
                format!("`{}` has no order, only `==` and `!=`", name(left))
            }
            _ => {
                if left != right {
                    operands = operands.map(widened);
                }
                return folded(
                    ExprKind::Compare(comparison, Box::new(operands)),
                    Type::Bool,
                    span,
                );
            }
        };
        self.report.error(self.operand_error(title, at, &operands));
        stub(Type::Bool, span)
    }

    fn operand_error(&self, title: String, at: Span, operands: &[Expr]) -> Diagnostic {
        let mut error = Diagnostic::new(Code::Type, at, title);
        for operand in operands {
            error = error.related(
                operand.span,
                format!("`{}`", self.machine.types.name(operand.ty)),
            );
        }
        let has = |test: fn(Type) -> bool| operands.iter().find(|operand| test(operand.ty));
        if has(|ty| matches!(ty, Type::Host(_))).is_some() {
            error.help("let the game look at it, through a `query`")
        } else if let (Some(number), Some(_)) = (has(is_number), has(|ty| ty == Type::Duration)) {
            give_unit(error, number)
        } else {
            error
        }
    }

    /// Reports an expression that does not have the type `wanted`.
    pub fn mismatch(&mut self, expr: &Expr, wanted: Type) {
        let name = |ty| self.machine.types.name(ty);
        let title = format!("expected `{}`, found `{}`", name(wanted), name(expr.ty));
        let error = Diagnostic::new(Code::Type, expr.span, title);
        self.report.error(match (expr.ty, wanted) {
            (Type::Int | Type::Float, Type::Duration) => give_unit(error, expr),
            (Type::Duration, Type::Float) => error.help("`secs(..)` gives a duration in seconds"),
            (Type::Int | Type::Float, Type::Bool) => error.help("compare it, as in `.. > 0`"),
            (Type::Float, Type::Int) => {
                error.note("`/` always gives an `f32`, and only `round(..)` makes an `i32` of one")
            }
            (_, Type::Host(_)) => {
                error.note("a host value comes from the game, or is `default`; a script also has `_1`, `_2` and so on")
            }
            _ => error,
        });
    }
}

/// Says how to make a duration of a number.
fn give_unit(error: Diagnostic, number: &Expr) -> Diagnostic {
    let digits = match number.kind {
        ExprKind::Const(Value::Int(value)) if value >= 0 => value.to_string(),
        ExprKind::Const(Value::Float(value)) if (0.0..1e9).contains(&value) => {
            value.abs().to_string()
        }
        _ => {
            return error.help(
                "`n * 1s` makes a duration of a number, and `secs(d)` a number of a duration",
            );
        }
    };
    error
        .help(format!(
            "a duration needs a unit: `{digits}s` or `{digits}ms`"
        ))
        .fix(
            format!("Change to `{digits}s`"),
            vec![(number.span, format!("{digits}s"))],
        )
}
