//! Expressions, with Rust's precedence.

use super::{At, Builder, Children};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{BinaryOp, Call, Expr, ExprKind, UnaryOp};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::source::Span;

/// An expression, and how deep its operators nest.
struct Deep(Expr, usize);

#[derive(Clone, Copy)]
enum Operator {
    Any,
    All,
    Binary(BinaryOp),
}

const COMPARISON: u8 = 3;

/// What a symbol does, and how tightly it binds.
fn operator(symbol: &str) -> (Operator, u8) {
    let (op, precedence) = match symbol.as_bytes() {
        b"||" => return (Operator::Any, 1),
        b"&&" => return (Operator::All, 2),
        b"!=" => (BinaryOp::NotEqual, COMPARISON),
        b"<" => (BinaryOp::Less, COMPARISON),
        b"<=" => (BinaryOp::LessOrEqual, COMPARISON),
        b">" => (BinaryOp::Greater, COMPARISON),
        b">=" => (BinaryOp::GreaterOrEqual, COMPARISON),
        b"+" => (BinaryOp::Add, 4),
        b"-" => (BinaryOp::Subtract, 4),
        b"*" => (BinaryOp::Multiply, 5),
        b"/" => (BinaryOp::Divide, 5),
        b"%" => (BinaryOp::Remainder, 5),
        _ => (BinaryOp::Equal, COMPARISON),
    };
    (Operator::Binary(op), precedence)
}

fn error(span: Span) -> Expr {
    let kind = ExprKind::Error;
    Expr { kind, span }
}

fn is_expr(at: &At<'_>) -> bool {
    matches!(at.rule(), Rule::expr | Rule::no_expr)
}

impl<'a> Builder<'a> {
    /// The first expression directly inside a part.
    pub(super) fn expr_in(&mut self, at: At<'a>) -> Option<Expr> {
        Some(self.expr(at.children().find(is_expr)?).0)
    }

    pub(super) fn second_expr_in(&mut self, at: At<'a>) -> Option<Expr> {
        Some(self.expr(at.children().filter(is_expr).nth(1)?).0)
    }

    /// The first expression of a part that lacks one only after a reported mistake.
    pub(super) fn needed_expr(&mut self, at: At<'a>) -> Expr {
        self.expr_in(at).unwrap_or_else(|| error(self.end_of(at)))
    }

    /// The name and the optional arguments directly inside a part.
    pub(super) fn call_in(&mut self, at: At<'a>) -> Option<Call> {
        let call = self.call(at.child(Rule::name)?, at.child(Rule::arguments));
        Some(call.0)
    }

    fn call(&mut self, name: At<'a>, list: Option<At<'a>>) -> (Call, usize) {
        let (mut arguments, mut depth) = (Vec::new(), 0);
        let mut rest = list.map(At::children);
        while let Some(rest) = &mut rest
            && let Some(at) = rest.next()
        {
            let Some(Deep(argument, its_depth)) = self.argument(at, rest) else {
                continue;
            };
            arguments.push(argument);
            depth = depth.max(its_depth);
        }
        let last = list.unwrap_or(name);
        let call = Call {
            name: self.name(name),
            arguments,
            has_errors: last.has_trouble() || self.is_cut_short(last),
            span: self.span(name).to(self.span(last)),
        };
        (call, depth + 1)
    }

    /// `None` for a part of the list that is no argument.
    fn argument(&mut self, at: At<'a>, rest: &mut Children<'a>) -> Option<Deep> {
        let mut span = self.span(at);
        let (kind, depth) = match (at.rule(), rest.peek()) {
            (Rule::qualified, _) => (self.path_in(at).map_or(ExprKind::Error, ExprKind::Path), 0),
            (Rule::expr, Some(end)) if end.rule() == Rule::range_end => {
                let Deep(low, low_depth) = self.expr(at);
                let Deep(high, high_depth) = self.expr(end.children().next()?);
                span = span.to(self.span(end));
                (
                    ExprKind::Range(Box::new([low, high])),
                    low_depth.max(high_depth),
                )
            }
            (Rule::expr, _) => return Some(self.expr(at)),
            _ => return None,
        };
        Some(Deep(Expr { kind, span }, depth))
    }

    /// The grammar gives a chain of `else if` flat, and the tree nests it.
    fn conditional(&mut self, at: At<'a>) -> Option<Deep> {
        let parts = Vec::from_iter(at.children());
        let (last, cases) = parts.split_last()?;
        let mut rest = self.expr(last.child(Rule::expr)?);
        for case in cases.rchunks_exact(2) {
            let (condition, then) = (self.expr(case[0]), self.expr(case[1].child(Rule::expr)?));
            let depth = condition.1.max(then.1).max(rest.1) + 1;
            let span = condition.0.span.to(self.span(at));
            let kind = ExprKind::If(Box::new([condition.0, then.0, rest.0]));
            rest = self.bounded(Deep(Expr { kind, span }, depth))?;
        }
        Some(rest)
    }

    fn expr(&mut self, at: At<'a>) -> Deep {
        // Half of an expression has the wrong type as often as not.
        if !at.has_trouble()
            && !self.is_cut_short(at)
            && let Some(expr) = self.operation(&mut at.children(), 0)
        {
            return expr;
        }
        self.lose(at);
        Deep(error(self.span(at)), 0)
    }

    /// Reads operands for as long as their operators bind tighter than `floor`.
    fn operation(&mut self, rest: &mut Children<'a>, floor: u8) -> Option<Deep> {
        let mut left = self.operand(rest)?;
        let mut previous = 0;
        while let Some(symbol) = rest.peek() {
            let (operator, precedence) = operator(self.first_token(symbol).text);
            if precedence <= floor {
                break;
            }
            let place = self.span(symbol);
            if precedence == COMPARISON && previous == COMPARISON {
                let help = "join two comparisons with `&&`, as in `1 < x && x < 5`";
                self.report
                    .advise(place.range(), "comparisons cannot be chained", help);
                return None;
            }
            rest.next();
            let right = self.operation(rest, precedence)?;
            left = self.bounded(join(left, operator, place, right, precedence == previous))?;
            previous = precedence;
        }
        Some(left)
    }

    fn operand(&mut self, rest: &mut Children<'a>) -> Option<Deep> {
        let mut prefixes = Vec::new();
        let mut term = rest.next()?;
        while matches!(term.rule(), Rule::prefix) {
            prefixes.push(self.first_token(term));
            term = rest.next()?;
        }
        let mut operand = if matches!(term.rule(), Rule::number) {
            let minus = prefixes.pop_if(|prefix| prefix.is("-"));
            Deep(self.number(minus, term)?, 0)
        } else {
            let term = self.term(term, rest)?;
            self.bounded(term)?
        };
        while let Some(prefix) = prefixes.pop() {
            let Deep(inner, depth) = operand;
            let op = if prefix.is("!") {
                UnaryOp::Not
            } else {
                UnaryOp::Negate
            };
            let span = self.report.span(prefix.range()).to(inner.span);
            let kind = ExprKind::Unary(op, Box::new(inner));
            operand = self.bounded(Deep(Expr { kind, span }, depth + 1))?;
        }
        Some(operand)
    }

    fn term(&mut self, at: At<'a>, rest: &mut Children<'a>) -> Option<Deep> {
        let mut span = self.span(at);
        let suffix = rest.peek().map(At::rule);
        let (kind, depth) = match (at.rule(), suffix) {
            (Rule::name, Some(Rule::arguments)) => {
                let (call, depth) = self.call(at, rest.next());
                if self.first_token(at).is("not") {
                    self.report
                        .replace(span.range(), "`not` is written `!` here", "!");
                    return None;
                }
                span = call.span;
                (ExprKind::Call(call), depth)
            }
            (Rule::name, Some(Rule::path)) => {
                let variant = self.name_in(rest.next()?)?;
                span = span.to(variant.span);
                (ExprKind::Variant(self.name(at), variant), 0)
            }
            (Rule::name, _) => (ExprKind::Name(self.name(at)), 0),
            (Rule::boolean, _) => (ExprKind::Bool(self.first_token(at).is("true")), 0),
            (Rule::placeholder, _) => (ExprKind::Placeholder, 0),
            (Rule::conditional, _) => {
                let Deep(whole, depth) = self.conditional(at)?;
                (whole.kind, depth)
            }
            _ => {
                let Deep(inner, depth) = self.expr(at.child(Rule::expr)?);
                (inner.kind, depth)
            }
        };
        Some(Deep(Expr { kind, span }, depth))
    }

    fn bounded(&mut self, expr: Deep) -> Option<Deep> {
        if expr.1 <= limits::EXPRESSION_DEPTH {
            return Some(expr);
        }
        let most = limits::EXPRESSION_DEPTH;
        let title = format!("this expression is more than {most} operators deep");
        let help = "name a part of it with `let`";
        self.report.refuse(expr.0.span.range(), title, help);
        None
    }
}

/// `continues` says that `left` was made by an operator of the same precedence.
fn join(left: Deep, operator: Operator, place: Span, right: Deep, continues: bool) -> Deep {
    let (Deep(mut left, left_depth), Deep(right, right_depth)) = (left, right);
    let span = left.span.to(right.span);
    if continues && let ExprKind::All(operands) | ExprKind::Any(operands) = &mut left.kind {
        operands.push(right);
        left.span = span;
        return Deep(left, left_depth.max(right_depth + 1));
    }
    let kind = match operator {
        Operator::Any => ExprKind::Any(vec![left, right]),
        Operator::All => ExprKind::All(vec![left, right]),
        Operator::Binary(op) => ExprKind::Binary(op, place, Box::new([left, right])),
    };
    Deep(Expr { kind, span }, left_depth.max(right_depth) + 1)
}
