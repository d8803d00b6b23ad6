//! The idle test as Rust.

use fsm_dsl_ir::model::{Comparison, Value};
use fsm_dsl_ir::program::{Expr, FlagId, Place, RegionId};

use super::{IdleTest, Limit, Limits};
use crate::expr::Scope;
use crate::literal::{InRust, list};
use crate::printer::Printer;
use crate::sensing;
use crate::storage::Field;

impl Printer<'_> {
    /// Prints the method that is the whole of an idle tick.
    pub fn idle_test(&self, out: &mut String, idle: &IdleTest) {
        let scope = sensing::scope("next");
        put!(
            out,
            "/// Lets time pass and gives true, if nothing else can happen in this tick.
            #[allow(unused_mut, unused_variables, clippy::inline_always, clippy::type_complexity)]
            #[inline(always)] fn {}(&mut self, tick_dt: u64, inputs: &Inputs) -> bool {{",
            self.if_idle
        );
        let mut columns = idle.regions.iter().flat_map(|it| &it.columns);
if columns.any(|it| it.idle_if == Comparison::NotEqual) { out.push_str("use rt::fast::Wake;\n"); }
for (region, limits) in idle.regions.iter_enumerated() {
            self.limits_table(out, region, limits);
        }
        out.push_str("let mut next = *self;\n");
        for op in &idle.sensing {
            self.sense_op(out, op, &scope);
        }
        let stopped = Expr::Get(Place::Flag(FlagId::STOPPED));
        let mut tests = vec![self.expr(&!stopped, &scope)];
        for (region, limits) in idle.regions.iter_enumerated() {
            let (row, table) = self.limits_names(region);
            let cursor = self.cursor(region, &scope);
            put!(
                out,
                "let Some({row}) = &{table}[{cursor} as usize] else {{ return false }};"
            );
            let columns = limits.columns.iter().enumerate();
            tests.extend(
                columns.map(|(at, column)| self.keeps(column, &format!("{row}.{at}"), &scope)),
            );
        }
        put!(out, "let is_idle = {};", tests.join(" && "));
        let written = self.written_fields(&idle.sensing);
        if !written.is_empty() {
            out.push_str("if is_idle {\n");
            for Field { name, .. } in written {
                put!(out, "self.{name} = next.{name};");
            }
            out.push_str("}\n");
        }
        out.push_str("is_idle }\n");
    }

    /// The names of a region's row and of its table.
    fn limits_names(&self, region: RegionId) -> (String, String) {
        let row = format!("{}_limits", self.storage.cursors[region].field);
        let table = row.to_uppercase();
        (row, table)
    }

    fn limits_table(&self, out: &mut String, region: RegionId, limits: &Limits) {
        let count = self.storage.cursors[region].ty.variants.len();
        let types = limits.columns.iter().map(|it| self.column(it).0.to_owned());
        put!(
            out,
            "const {}: [Option<({})>; {count}] = {{ let mut limits = [None; {count}];",
            self.limits_names(region).1,
            tuple(types)
        );
        for (cursor, row) in &limits.rows {
            let values = limits.columns.iter().map(|column| {
                match row.iter().find(|it| it.is_like(column)).map(|it| it.limit) {
                    None => self.column(column).1.to_owned(),
                    Some(Value::Bool(true)) => "Wake::IfTrue".to_owned(),
Some(Value::Bool(false)) => "Wake::IfFalse".to_owned(),
                    Some(limit) => self.machine.types.rust_value(limit),
                }
            });
            let cursor = self.storage.cursor_at(region, *cursor);
            put!(
                out,
                "limits[{cursor} as usize] = Some(({}));",
                tuple(values)
            );
        }
        out.push_str("limits };\n");
    }

    /// The type of a column, and the limit that all but NaN keeps.
    fn column(&self, column: &Limit) -> (&'static str, &'static str) {
        let (ty, [least, most]) = match column.limit {
            Value::Bool(_) => ("Wake", ["Wake::Never"; 2]),
            Value::Float(_) => ("f32", ["f32::NEG_INFINITY", "f32::INFINITY"]),
            Value::Int(_) => ("i32", ["i32::MIN", "i32::MAX"]),
            _ => ("u64", ["0", "u64::MAX"]),
        };
        (
            ty,
            if column.idle_if == Comparison::GreaterOrEqual {
                least
            } else {
                most
            },
        )
    }

    fn keeps(&self, column: &Limit, limit: &str, scope: &Scope) -> String {
        let value = self.expr(&column.value, scope);
        match (column.idle_if, &column.value) {
            (Comparison::NotEqual, _) => format!("{limit}.ignores({value})"),
            (idle_if, Expr::ByState(..)) => format!("({value}) {} {limit}", idle_if.symbol()),
            (idle_if, _) => format!("{value} {} {limit}", idle_if.symbol()),
        }
    }
}

/// The inside of a tuple.
fn tuple(parts: impl ExactSizeIterator<Item = String>) -> String {
    let comma = if parts.len() == 1 { "," } else { "" };
    list(parts) + comma
}
