//! Expressions.

use crate::literal::InRust;
use std::ops::Range;

use index_vec::Idx;

use super::arms::Arm;
use super::literal::{from_public, list};
use super::names::snake;
use super::ordinal::Ordinal;
use super::printer::{Printer, is_variable};
use fsm_dsl_ir::model::{Comparison, EventId, NodeId, Op, Value};
use fsm_dsl_ir::program::{Expr, FunctionId, Place, TimerId};

/// How the code being printed reaches what an expression reads.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// The machine, or a reference to it.
    pub machine: &'a str,
    /// A reference to the inputs.
    pub inputs: &'a str,
    /// What goes before a member of `Step`, such as `self.`. Between steps there is none, and
    /// the temps are zero.
    pub step: Option<&'a str>,
    /// The step's agenda, or a reference to it. Without one, it is the tick's end.
    pub agenda: Option<&'a str>,
    /// Whether `&&` and `||` are printed as `&` and `|`, which do not branch.
    pub eager: bool,
    /// Whether both values of an `if` are computed, and one is taken without a branch.
    pub selects: bool,
    /// Gives other text for an expression, which must need no brackets around it.
    pub replace: Option<Replace<'a>>,
}

pub(super) type Replace<'a> = &'a dyn Fn(&Expr) -> Option<String>;

impl<'a> Scope<'a> {
    /// In a method of `Step`.
    pub const STEP: Scope<'static> = Scope {
        step: Some("self."),
        agenda: Some("self.agenda"),
        ..Scope::between_steps("self.machine", "self.inputs")
    };

    pub const fn between_steps(machine: &'a str, inputs: &'a str) -> Self {
        Self {
            machine,
            inputs,
            step: None,
            agenda: None,
            eager: false,
            selects: false,
            replace: None,
        }
    }
}

/// How tightly Rust binds an expression's outermost operator.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Branch,
    Logic,
    Comparison,
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

impl Printer<'_> {
    /// An expression, with no brackets around it.
    pub fn expr(&self, expr: &Expr, scope: &Scope) -> String {
        self.bound(expr, scope).0
    }

    /// A condition that can stand beside `&&`.
    pub fn conjunct(&self, condition: &Expr, scope: &Scope) -> String {
        match condition {
            Expr::All(_) => self.expr(condition, scope),
            _ => self.operand(condition, scope, Binding::Logic),
        }
    }

    /// An expression as the operand of an operator.
    fn operand(&self, expr: &Expr, scope: &Scope, operator: Binding) -> String {
        match self.bound(expr, scope) {
            (text, binding) if binding > operator => text,
            (text, _) => format!("({text})"),
        }
    }

    fn bound(&self, expr: &Expr, scope: &Scope) -> (String, Binding) {
        if let Some(text) = scope.replace.and_then(|replace| replace(expr)) {
            return (text, Binding::Atom);
        }
        self.allow_for(expr);
        let types = &self.machine.types;
        let atom = match (expr, scope.step) {
            (Expr::Const(value), _) => {
                let text = types.rust_value(*value);
                if text.starts_with('-') {
                    return (text, Binding::Prefix);
                }
                text
            }
            (Expr::Input(id), _) => {
                let input = &self.machine.inputs[*id];
                from_public(
                    input.ty,
                    format!("{}.{}", scope.inputs, snake(&input.decl.name)),
                )
            }
            (Expr::Get(Place::Temp(id)), None) => {
                types.rust_value(self.program.temps[*id].ty.zero())
            }
            (Expr::Get(place), _) => self.place(*place, scope),
            (Expr::Ask(query, arguments), _) => self.scripted_answer(*query, arguments, scope),
            (Expr::Payload(event, field), _) => self.payload(*event, *field),
            (Expr::TickDt, None) => "0".to_owned(),
            (Expr::TickDt, Some(step)) => format!("{step}tick_dt"),
            (Expr::Function(id), _) => self.call(*id, scope),
            (Expr::Elapsed(timer), _) => self.elapsed(*timer, scope),
            (Expr::Left(timer), _) => self.left(*timer, scope),
            (Expr::In(node), _) => return self.is_active(*node, true, scope),
            (Expr::RouteIn(routes), step) => {
                let route = format!("{}route", step.unwrap_or_default());
                return in_run(
                    &self.routes,
                    &route,
                    routes.start.index()..routes.end.index(),
                    true,
                );
            }
            (Expr::If(_, parts), _) if scope.selects => {
                select(parts.each_ref().map(|it| self.expr(it, scope)))
            }
            (Expr::ByState(nodes, values), _) if scope.selects => {
                let last = self.expr(&values[nodes.len()], scope);
                (nodes.iter().zip(values)).rfold(last, |otherwise, (node, value)| {
                    let is_active = self.is_active(*node, true, scope).0;
                    select([is_active, self.expr(value, scope), otherwise])
                })
            }
            (Expr::ByState(nodes, values), _) => {
                return (self.by_state(nodes, values, scope), Binding::Branch);
            }
            (Expr::If(_, parts), _) => {
                let [condition, then, otherwise] = &**parts;
                let [condition, then] = [condition, then].map(|it| self.expr(it, scope));
                let otherwise = match (otherwise, self.expr(otherwise, scope)) {
                    (Expr::If(..), chain) if chain.starts_with("if ") => chain,
                    (_, value) => format!("{{ {value} }}"),
                };
                return (
                    format!("if {condition} {{ {then} }} else {otherwise}"),
                    Binding::Branch,
                );
            }
            (Expr::Random(..), _) => {
                unreachable!("no script draws, and code has statements that do")
            }
            (Expr::Not(operand), _) => return self.negation(operand, scope),
            (Expr::All(operands), _) => return self.logic(" && ", " & ", operands, scope),
            (Expr::Any(operands), _) => return self.logic(" || ", " | ", operands, scope),
            (Expr::Compare(comparison, sides), _) if has_default(sides) => {
                let equal = format!(
                    "rt::fast::equal({})",
                    list(sides.iter().map(|it| self.expr(it, scope)))
                );
                if *comparison == Comparison::NotEqual {
                    return (format!("!{equal}"), Binding::Prefix);
                }
                equal
            }
            (Expr::Compare(comparison, operands), _) => {
                return self.infix(
                    comparison.symbol(),
                    Binding::Comparison,
                    &operands[..],
                    scope,
                );
            }
            (Expr::Apply(op, operands), _) => return self.apply(*op, operands, scope),
        };
        (atom, Binding::Atom)
    }

    fn apply(&self, op: Op, operands: &[Expr], scope: &Scope) -> (String, Binding) {
        match op {
            Op::AddFloat => self.infix("+", Binding::Sum, operands, scope),
            Op::SubFloat => self.infix("-", Binding::Sum, operands, scope),
            Op::MulFloat => self.infix("*", Binding::Product, operands, scope),
            Op::DivFloat => self.infix("/", Binding::Product, operands, scope),
            Op::NegFloat => self.prefix('-', &operands[0], scope),
            _ => {
                let operands = list(operands.iter().map(|operand| self.expr(operand, scope)));
                (
                    format!("rt::arith::{}({operands})", op.function()),
                    Binding::Atom,
                )
            }
        }
    }

    /// Between floats only `==` and `!=` have opposites: `!(a < b)` is not `a >= b` where one is NaN.
    fn negation(&self, operand: &Expr, scope: &Scope) -> (String, Binding) {
        let is_replaced = scope
            .replace
            .is_some_and(|replace| replace(operand).is_some());
        match operand {
            Expr::In(node) if !is_replaced => self.is_active(*node, false, scope),
            Expr::Compare(comparison, sides) if !is_replaced && has_default(sides) => {
                let is_equal = *comparison == Comparison::Equal;
                let opposite = if is_equal {
                    Comparison::NotEqual
                } else {
                    Comparison::Equal
                };
                self.bound(&Expr::Compare(opposite, sides.clone()), scope)
            }
            Expr::Compare(comparison, sides) if !is_replaced => {
                let opposite = match comparison {
                    Comparison::Equal => Comparison::NotEqual,
                    Comparison::NotEqual => Comparison::Equal,
                    _ if self.is_float(&sides[0]) => {
                        self.allow("clippy::neg_cmp_op_on_partial_ord", true);
                        return self.prefix('!', operand, scope);
                    }
                    Comparison::Less => Comparison::GreaterOrEqual,
                    Comparison::LessOrEqual => Comparison::Greater,
                    Comparison::Greater => Comparison::LessOrEqual,
                    Comparison::GreaterOrEqual => Comparison::Less,
                };
                self.allow_for(operand);
                self.infix(opposite.symbol(), Binding::Comparison, &sides[..], scope)
            }
            _ => self.prefix('!', operand, scope),
        }
    }

    fn prefix(&self, symbol: char, operand: &Expr, scope: &Scope) -> (String, Binding) {
        let operand = self.operand(operand, scope, Binding::Prefix);
        (format!("{symbol}{operand}"), Binding::Prefix)
    }

    fn infix(
        &self,
        symbol: &str,
        binding: Binding,
        operands: &[Expr],
        scope: &Scope,
    ) -> (String, Binding) {
        let [left, right] = [0, 1].map(|side| self.operand(&operands[side], scope, binding));
        (format!("{left} {symbol} {right}"), binding)
    }

    fn logic(
        &self,
        lazy: &str,
        eager: &str,
        operands: &[Expr],
        scope: &Scope,
    ) -> (String, Binding) {
        let (symbol, binding) = if scope.eager {
            (eager, Binding::Bits)
        } else {
            (lazy, Binding::Logic)
        };
        let is_computed = |it: &Expr| !matches!(it, Expr::Get(_) | Expr::Input(_));
        self.allow(
            "clippy::needless_bitwise_bool",
            scope.eager && operands[1..].iter().any(is_computed),
        );
        let mut texts: Vec<_> = (operands.iter())
            .map(|operand| self.operand(operand, scope, binding))
            .collect();
        // rustc recurses once for each operator of a chain, so a long one is bracketed in parts.
        while texts.len() > LONGEST_CHAIN {
            let parts = texts.chunks(LONGEST_CHAIN);
            texts = parts
                .map(|part| format!("({})", part.join(symbol)))
                .collect();
        }
        (texts.join(symbol), binding)
    }

    /// Whether a node's being active is as `wanted`.
    fn is_active(&self, node: NodeId, wanted: bool, scope: &Scope) -> (String, Binding) {
        let (region, run) = self.storage.run(node);
        let cursor = &self.storage.cursors[region];
        let subject = format!("{}.{}", scope.machine, cursor.field);
        match run.start {
            1 => in_run(&cursor.ty, &subject, 0..1, !wanted),
            _ => in_run(&cursor.ty, &subject, run, wanted),
        }
    }

    /// One `match` for each stretch of cases that one cursor decides.
    fn by_state(&self, nodes: &[NodeId], values: &[Expr], scope: &Scope) -> String {
        let cases = Vec::from_iter(nodes.iter().copied().zip(values));
        let region_of = |node| self.storage.run(node).0;
        let stretches = cases.chunk_by(|a, b| region_of(a.0) == region_of(b.0));
        stretches.rfold(
            self.expr(&values[nodes.len()], scope),
            |otherwise, stretch| {
                let region = region_of(stretch[0].0);
                let ty = &self.storage.cursors[region].ty;
                let mut is_taken = vec![false; ty.variants.len()];
                let arms = stretch.iter().map(|(node, value)| {
                    let run = self.storage.run(*node).1;
                    let free = run.filter(|at| !std::mem::replace(&mut is_taken[*at], true));
                    Arm::new(free, self.expr(value, scope))
                });
                ty.matching(&self.cursor(region, scope), arms.collect(), &otherwise)
            },
        )
    }

    fn call(&self, id: FunctionId, scope: &Scope) -> String {
        let function = &self.functions[id];
        let inputs = function.takes_inputs.then(|| scope.inputs.to_owned());
        let dt = (function.takes_dt).then(|| {
            scope
                .step
                .map_or("0".to_owned(), |step| format!("{step}dt"))
        });
        let agenda = function.takes_agenda.then(|| match scope.agenda {
            Some(reference) if !reference.contains('.') => reference.to_owned(),
            field => format!("&{}", field.unwrap_or("rt::Agenda::EMPTY")),
        });
        let arguments = list(inputs.into_iter().chain(dt).chain(agenda));
        format!("{}.{}({arguments})", scope.machine, function.name)
    }

    /// What is read or assigned for a place.
    pub fn place(&self, place: Place, scope: &Scope) -> String {
        let field = match place {
            Place::Var(id) => &self.storage.vars[id],
            Place::Latch(id) => &self.storage.latches[id],
            Place::Flag(id) => &self.storage.flags[id],
            Place::Temp(id) if is_variable(self.program.temps[id].role) => {
                return self.temps[id].clone();
            }
            Place::Temp(id) => {
                return format!("{}{}", scope.step.unwrap_or_default(), self.temps[id]);
            }
        };
        format!("{}.{field}", scope.machine)
    }

    /// The field that holds a timer.
    pub fn timer(&self, timer: TimerId, scope: &Scope) -> String {
        let cell = self.program.timers[timer].cell;
        format!("{}.{}", scope.machine, self.storage.cells[cell])
    }

    /// The variable that holds a field of the payload.
    pub fn payload(&self, event: EventId, field: usize) -> String {
        snake(&self.machine.events[event].fields[field].decl.name)
    }
}

const LONGEST_CHAIN: usize = 32;

/// One of two values by a condition, without a branch.
pub(super) fn select([condition, then, otherwise]: [String; 3]) -> String {
    format!("rt::fast::select({condition}, {then}, {otherwise})")
}

fn has_default(sides: &[Expr; 2]) -> bool {
    sides.contains(&Expr::Const(Value::Host(0)))
}

fn in_run(ty: &Ordinal, subject: &str, run: Range<usize>, wanted: bool) -> (String, Binding) {
    match (run.len(), wanted) {
        (1, true) => (
            format!("{subject} == {}", ty.at(run.start)),
            Binding::Comparison,
        ),
        (1, false) => (
            format!("{subject} != {}", ty.at(run.start)),
            Binding::Comparison,
        ),
        (_, true) => (ty.test(subject, run), Binding::Atom),
        (_, false) => (format!("!{}", ty.test(subject, run)), Binding::Prefix),
    }
}
