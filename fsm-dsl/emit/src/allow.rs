//! Notes, while an item is printed, which lints it has to allow.

use std::collections::HashSet;

use fsm_dsl_ir::model::{Comparison, Op, Type, Value};
use fsm_dsl_ir::program::{Expr, Place};

use super::printer::Printer;

impl Printer<'_> {
    /// Allows a lint on the item being printed, if it is needed.
    pub fn allow(&self, lint: &'static str, is_needed: bool) {
        self.lints.replace(self.lints.take().and(lint, is_needed));
    }

    /// Prints an item with what was allowed while `print` made it.
    pub fn item(&self, out: &mut String, print: impl FnOnce(&mut String)) {
        let (outer, mut text) = (self.lints.take(), String::new());
        print(&mut text);
        let lints = self.lints.replace(outer);
        // After the documentation, where a reader expects attributes.
        let lines = text.split_inclusive('\n');
        let is_doc =
            |line: &&str| line.trim_start().starts_with("///") || line.starts_with("#[doc");
        let (doc, rest) = text.split_at(lines.take_while(is_doc).map(str::len).sum());
        put!(out, "{doc}{lints}{rest}");
    }

    /// Prints a method, given all that stands before its body.
    pub fn method(&self, out: &mut String, head: &str, print_body: impl FnOnce(&mut String)) {
        self.item(out, |out| {
            let mut body = String::new();
            print_body(&mut body);
            // A formatter wraps what is long.
            let lines: usize = body.lines().map(|line| line.len().div_ceil(70)).sum();
            self.allow("clippy::too_many_lines", lines > 100);
            self.allow("clippy::unused_self", !body.contains("self."));
            put!(out, "{head} {{\n{body}}}");
        });
    }

    /// Allows what an expression's outermost operator may draw.
    pub fn allow_for(&self, expr: &Expr) {
        match expr {
            Expr::Const(value) => self.allow_for_value(*value),
            Expr::Compare(comparison, sides) => {
                let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
                let has = |test: fn(&Value) -> bool| {
                    (sides.iter()).any(|side| matches!(side, Expr::Const(value) if test(value)))
                };
                let is_at_end = !is_equality && has(is_extreme);
                self.allow("unused_comparisons", is_at_end);
                self.allow("clippy::absurd_extreme_comparisons", is_at_end);
                self.allow(
                    "clippy::bool_comparison",
                    has(|it| matches!(it, Value::Bool(_))),
                );
                self.allow(
                    "clippy::nonminimal_bool",
                    sides.iter().any(|it| matches!(it, Expr::Not(_))),
                );
                let is_nan = |value: &Value| matches!(value, Value::Float(it) if it.is_nan());
                self.allow("invalid_nan_comparisons", has(is_nan));
                self.allow("clippy::float_cmp", is_equality && self.is_float(&sides[0]));
                self.allow("clippy::eq_op", sides[0] == sides[1]);
            }
            Expr::Apply(Op::SubFloat | Op::DivFloat, sides) => {
                self.allow("clippy::eq_op", sides[0] == sides[1]);
            }
            Expr::All(_) | Expr::Any(_) if repeats_a_subject(expr) => {
                for lint in OF_REPEATED_SUBJECTS {
                    self.allow(lint, true);
                }
            }

            Expr::If(ty, parts) => {
                let [condition, then, otherwise] = &**parts;
                let is_negative = matches!(
                    condition,
                    Expr::Not(_) | Expr::In(_) | Expr::Compare(Comparison::NotEqual, _)
                );
                let are_literals = matches!((then, otherwise), (Expr::Const(_), Expr::Const(_)));
                let repeats =
                    then == otherwise || matches!(otherwise, Expr::If(_, next) if next[1] == *then);
                self.allow("clippy::if_not_else", is_negative);
                self.allow("clippy::if_same_then_else", repeats);
                self.allow("clippy::needless_bool", are_literals && *ty == Type::Bool);
                let is_bit = |it: &Expr| matches!(it, Expr::Const(Value::Int(0 | 1)));
                self.allow("clippy::bool_to_int_with_if", parts[1..].iter().all(is_bit));
            }
            Expr::Not(operand) => {
                let is_compound = matches!(**operand, Expr::All(_) | Expr::Any(_));
                self.allow("clippy::nonminimal_bool", is_compound);
            }
            _ => {}
        }
    }

    /// Allows what a constant may draw.
    pub fn allow_for_value(&self, value: Value) {
        self.lints.replace(self.lints.take().and_of_value(value));
    }

    /// Whether an expression is an `f32`.
    pub fn is_float(&self, expr: &Expr) -> bool {
        let (program, machine) = (self.program, self.machine);
        Type::Float
            == match *expr {
                Expr::ByState(_, ref values) => return self.is_float(&values[0]),
                Expr::Const(value) => {
                    return matches!(value, Value::Float(_));
                }
                Expr::Input(id) => machine.inputs[id].ty,
                Expr::Get(Place::Var(id)) => machine.vars[id].ty,
                Expr::Get(Place::Temp(id)) => match program.temps.get(id) {
                    Some(temp) => temp.ty,
                    None => return false,
                },
                Expr::Payload(event, field) => machine.events[event].fields[field].ty,
                Expr::Function(id) => program.functions[id].ty,
                Expr::Apply(op, _) => op.result(),
                Expr::If(ty, _) => ty,
                _ => return false,
            }
    }
}

const OF_REPEATED_SUBJECTS: [&str; 7] = [
    "clippy::double_comparisons",
    "clippy::eq_op",
    "clippy::impossible_comparisons",
    "clippy::manual_range_contains",
    "clippy::nonminimal_bool",
    "clippy::overly_complex_bool_expr",
    "clippy::redundant_comparisons",
];

fn is_extreme(value: &Value) -> bool {
    matches!(
        value,
        Value::Int(i32::MIN | i32::MAX) | Value::Duration(0 | u64::MAX)
    )
}

/// Whether a condition tests one thing twice. The two sides of a latch, `(a < 2) | (latch & !(a >
/// 3))`, do not count: only comparisons that stand side by side are set against each other.
fn repeats_a_subject(condition: &Expr) -> bool {
    let mut seen = HashSet::new();
    let mut repeats = |expr: &Expr| !seen.insert(format!("{expr:?}"));
    let comparisons = (condition.operands().iter()).filter(|it| matches!(it, Expr::Compare(..)));
    let mut sides = comparisons.flat_map(Expr::operands);
    if sides.any(|side| !matches!(side, Expr::Const(_)) && repeats(side)) {
        return true;
    }
    let mut pending = vec![condition];
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::All(_) | Expr::Any(_) | Expr::Not(_) => pending.extend(expr.operands()),
            _ if repeats(expr) => return true,
            _ => {}
        }
    }
    false
}
