//! The lints that a machine has to allow.
//!
//! They are about names and conditions that its designer chose, so they could not be mended where
//! they are reported. Each test here is a cheap one that errs towards allowing.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use fsm_dsl_ir::model::{Comparison, Op, Type, Value};
use fsm_dsl_ir::program::{Expr, Place};
use heck::ToSnakeCase;

use super::printer::Printer;

/// Lints, which are displayed as an `#[allow]` or as nothing.
#[derive(Default)]
pub(super) struct Lints(BTreeSet<&'static str>);

impl fmt::Display for Lints {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        let names = Vec::from_iter(self.0.iter().copied());
        write!(out, "#[allow({})]", names.join(", "))
    }
}

impl Lints {
    /// These, and `lint` if it is needed.
    pub fn and(mut self, lint: &'static str, is_needed: bool) -> Self {
        self.0.extend(is_needed.then_some(lint));
        self
    }

    /// These, and what a constant may draw.
    pub fn and_of_value(self, value: Value) -> Self {
        let Value::Float(number) = value else {
            return self.and(
                "clippy::default_trait_access",
                matches!(value, Value::Host(_)),
            );
        };
        let text = format!("{:?}", number.abs());
        let (whole, fraction) = text.split_once('.').unwrap_or_default();
        let is_like_pi =
            whole.len() == 1 && fraction.len() > 2 || ["3.14", "6.28"].contains(&&*text);
        self.and("clippy::approx_constant", is_like_pi).and(
            "clippy::unreadable_literal",
            whole.len().max(fraction.len()) > 5,
        )
    }

    /// For an enum with these variants.
    pub fn of_enum(name: &str, variants: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::default().and("clippy::enum_variant_names", stutters(name, variants))
    }

    /// For a struct with these fields, each with whether it is a `bool`.
    pub fn of_struct(name: &str, fields: &[(&str, bool)]) -> Self {
        let bools = fields.iter().filter(|(_, is_bool)| *is_bool).count();
        let names = fields.iter().map(|(name, _)| name);
        Self::default()
            .and("clippy::struct_excessive_bools", bools > 3)
            .and("clippy::struct_field_names", stutters(name, names))
    }

    /// For an item with this documentation, where code may stand without backticks.
    pub fn of_doc(doc: &str) -> Self {
        let mut words = doc.split('`').step_by(2).flat_map(str::split_whitespace);
        let is_code = |word: &str| {
            word.contains('_')
                || word.trim_end_matches(':').contains(':')
                || word.ends_with("()")
                || word.chars().skip(1).any(char::is_uppercase)
        };
        Self::default().and("clippy::doc_markdown", words.any(is_code))
    }
}

/// Whether a part repeats the name of the whole, or all parts begin or end with one word.
fn stutters(name: &str, parts: impl IntoIterator<Item = impl AsRef<str>>) -> bool {
    let name = name.to_snake_case();
    let parts = Vec::from_iter(parts.into_iter().map(|it| it.as_ref().to_snake_case()));
    let share = |word: fn(&str) -> Option<&str>| parts.iter().all(|it| word(it) == word(&parts[0]));
    let repeats = |part: &String| part.starts_with(&name) || part.ends_with(&name);
    parts.iter().any(repeats)
        || parts.len() >= 3
            && (share(|it| it.split('_').next()) || share(|it| it.rsplit('_').next()))
}

/// Whether values of these types may fit in a register, so that Clippy would have them copied.
pub(super) fn is_small(types: impl Iterator<Item = Type>) -> bool {
    let least_size = |ty| match ty {
        Type::Bool => 1,
        Type::Int | Type::Float => 4,
        Type::Duration => 8,
        _ => 0,
    };
    types.map(least_size).sum::<usize>() <= 8
}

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
                Expr::Const(value) | Expr::ByState(_, value) => {
                    return matches!(value, Value::Float(_));
                }
                Expr::Input(id) => machine.inputs[id].ty,
                Expr::Get(Place::Var(id)) => machine.vars[id].ty,
                Expr::Get(Place::Temp(id)) => program.temps[id].ty,
                Expr::Payload(event, field) => machine.events[event].fields[field].ty,
                Expr::Function(id) => program.functions[id].ty,
                Expr::Apply(op, _) => op.result(),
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
