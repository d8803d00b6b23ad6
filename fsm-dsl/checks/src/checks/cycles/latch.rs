//! The latch that mends a flicker, in the user's own names and numbers.

use super::replay::Cycle;
use crate::findings::Findings;
use crate::reading::{Through, as_ordering, parts_of};
use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::model::{Decl, Expr, ExprKind, Let, Machine, NodeId, Supplied, Type, Value};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::source::Span;

/// How much further out than its threshold a latch lets go.
const MARGIN: f64 = 0.1;

/// A comparison, read with the jittering input on its left.
struct Limit<'a> {
    subject: &'a Expr,
    is_upper: bool,
    limit: &'a Expr,
}

/// Adds what to do, and the edits that do it if they are certain to compile.
pub fn offer(
    findings: &Findings,
    cycle: &Cycle,
    input: Supplied,
    warning: Diagnostic,
) -> Diagnostic {
    let machine = findings.machine;
    let in_latch = machine.latches.iter().find_map(|latch| {
        let mut turning = cycle.turning.iter().map(|(turning, _)| turning);
        Some((
            latch,
            turning.find(|turning| latch.off.condition.span.contains(turning.span))?,
        ))
    });
    if let Some((latch, off)) = in_latch {
        let name = &latch.decl.name;
        let Some(off) = Limit::of(machine, off, input) else {
            return warning.help(format!(
                "leave a gap between the two conditions of `{name}`"
            ));
        };
        let moved = off.moved(findings, !off.is_upper);
        let help =
            format!("`{name}` lets go right where it takes hold: move that limit to `{moved}`");
        let has_inputs = Supplied::named_by(machine, &off.limit.kind).is_some();
        return match has_inputs {
            true => warning.help(format!("`{name}` has no band at these inputs: if the game keeps its limits apart, say so with `assume`")),
            false => warning.help(help).fix(format!("Widen `{name}`"), vec![(off.limit.span, moved)]),
        };
    }

    let limit = cycle
        .turning
        .first()
        .and_then(|(on, _)| Limit::of(machine, on, input));
    let (Some((on, truth)), Some(limit)) = (cycle.turning.first(), limit) else {
        return warning
            .help("give the boundary a `latch`, or have one of the rules wait, with `for`");
    };
    let sign = if limit.is_upper { ">" } else { "<" };
    let until = format!(
        " until {} {sign} {}",
        findings.text(limit.subject.span),
        limit.moved(findings, limit.is_upper)
    );
    let whole_let = machine
        .lets
        .iter()
        .find(|named| named.value.span == on.span && named.owner == NodeId::ROOT);
    let name = match whole_let {
        Some(named) => named.decl.name.clone(),
        None => fresh_name(findings, &input.decl(machine).name, limit.is_upper),
    };
    let latch = format!("latch {name} = {}{until}", findings.text(on.span));
    let warning = warning.help(match whole_let {
        Some(_) => format!("make `{name}` a latch: `{latch}`"),
        None => format!("declare `{latch}`, and test `{name}` in place of the comparison"),
    });

    let Some(home) = findings.compilation.machine_at(on.span) else {
        return warning;
    };
    let mut edits = Vec::new();
    for (turning, is_true) in &cycle.turning {
        // A base cannot name what its heir declares.
        if !home.body.contains(turning.span) && !findings.machine.body.contains(turning.span) {
            return warning;
        }
        if whole_let.is_none() || turning.span != on.span {
            edits.push((
                turning.span,
                format!("{}{name}", if is_true == truth { "" } else { "!" }),
            ));
        }
    }
    let declared = match whole_let {
        Some(named) => turn_into_latch(findings, named, latch),
        None => declare(findings, home, &latch),
    };
    let Some(declared) = declared else {
        return warning;
    };
    edits.push(declared);
    sort_by_key(&mut edits, |edit| edit.0);
    if edits
        .windows(2)
        .any(|pair| pair[0].0.file == pair[1].0.file && pair[0].0.end > pair[1].0.start)
    {
        return warning;
    }
    warning.fix(format!("Add the latch `{name}`"), edits)
}

/// The `let` or latch in whose text an expression stands.
pub fn declaration_around<'a>(machine: &'a Machine, expr: &Expr) -> Option<&'a Decl> {
    let named = machine
        .lets
        .iter()
        .find(|named| named.value.span.contains(expr.span));
    let latch = machine.latches.iter().find(|latch| {
        latch
            .on
            .condition
            .span
            .to(latch.off.condition.span)
            .contains(expr.span)
    });
    named
        .map(|named| &named.decl)
        .or(latch.map(|latch| &latch.decl))
}

impl<'a> Limit<'a> {
    /// `None` if a latch could not say the same.
    fn of(machine: &'a Machine, comparison: &'a Expr, input: Supplied) -> Option<Self> {
        let (is_less, [left, right]) = as_ordering(comparison)?;
        let has = |expr, test: &dyn Fn(&ExprKind) -> bool| {
            parts_of(machine, &[expr], Through::Lets)
                .iter()
                .any(|part| test(&part.kind))
        };
        if has(comparison, &|kind| match *kind {
            ExprKind::Var(id) => {
                machine.vars[id].owner != NodeId::ROOT || machine.vars[id].is_hidden
            }
            ExprKind::Param(id) => machine.params[id].owner != NodeId::ROOT,
            ExprKind::Let(id) => machine.lets[id].owner != NodeId::ROOT,
            _ => matches!(kind, ExprKind::Elapsed(_) | ExprKind::Done(_)),
        }) {
            return None;
        }
        Some(
            match has(left, &|kind| {
                Supplied::named_by(machine, kind) == Some(input)
            }) {
                true => Self {
                    subject: left,
                    is_upper: is_less,
                    limit: right,
                },
                false => Self {
                    subject: right,
                    is_upper: !is_less,
                    limit: left,
                },
            },
        )
    }

    /// The text of the limit, a margin higher or lower.
    fn moved(&self, findings: &Findings, is_up: bool) -> String {
        let (text, sign) = (
            findings.text(self.limit.span),
            if is_up { 1.0 } else { -1.0 },
        );
        let constant = match self.limit.kind {
            ExprKind::Const(value) => Some(value),
            ExprKind::Param(param) => Some(findings.machine.params[param].value),
            _ => None,
        };
        let margin = match constant {
            Some(Value::Float(value)) if value != 0.0 => f64::from(value.abs()) * MARGIN,
            _ => MARGIN,
        };
        let tidy = |number: f64| format!("{:?}", format!("{number:.3e}").parse().unwrap_or(number));
        match (text.replace('_', "").parse::<f64>(), self.limit.ty) {
            (Ok(number), _) if number.is_finite() => tidy(number + sign * margin),
            (_, Type::Duration) => format!("{text} {} 100ms", if is_up { "+" } else { "-" }),
            _ => format!("{text} {} {}", if is_up { "+" } else { "-" }, tidy(margin)),
        }
    }
}

/// A name that stands nowhere in any file.
fn fresh_name(findings: &Findings, input: &str, is_low: bool) -> String {
    let stem = format!("{}_{input}", if is_low { "low" } else { "high" });
    let (mut name, mut number) = (stem.clone(), 1);
    while findings
        .compilation
        .sources
        .iter()
        .any(|(_, file)| file.text.contains(&name))
    {
        number += 1;
        name = format!("{stem}_{number}");
    }
    name
}

/// The edit that makes a `let` the latch.
fn turn_into_latch(findings: &Findings, named: &Let, latch: String) -> Option<(Span, String)> {
    let before_name = Span {
        end: named.decl.span.start,
        ..named.span
    };
    let start = named.span.start + findings.text(before_name).rfind("let")?;
    Some((
        Span {
            start,
            ..named.span
        },
        latch,
    ))
}

/// The edit that adds the latch after the machine's last input, param, var, `let` or latch.
fn declare(findings: &Findings, home: &Machine, latch: &str) -> Option<(Span, String)> {
    let (body, [first_member, after]) = (home.body, home.insertion?);
    let file = &findings.compilation.sources[body.file];
    let line = file.line_range(file.position(after).line)?;
    let rest = file.text[after..line.end].trim_start_matches([' ', '\t', ';']);
    let first = file.line_range(file.position(first_member).line)?;
    let indent = &file.text[first.clone()]
        [..file.text[first.clone()].len() - file.text[first].trim_start().len()];
    Some(match rest.is_empty() || rest.starts_with("//") {
        true => (
            Span {
                start: line.end,
                end: line.end,
                ..body
            },
            format!("\n{indent}{latch}"),
        ),
        false => (
            Span {
                start: after,
                end: after,
                ..body
            },
            format!("  {latch}"),
        ),
    })
}
