//! The idle test as Rust.

use fsm_dsl_ir::model::{Comparison, Value};
use fsm_dsl_ir::program::{Expr, FlagId, Place, RegionId};

use super::{IdleTest, Limit, Limits, Row};
use crate::expr::Scope;
use crate::literal::list;
use crate::printer::Printer;
use crate::sensing;
use crate::storage::Field;

impl Limits {
    /// No number keeps a limit of NaN, so a row that is never idle then needs no test of its own.
    fn has_float(&self) -> bool {
        self.columns
            .iter()
            .any(|it| matches!(it.limit, Value::Float(_)))
    }
}

impl Printer<'_> {
    /// Prints the method that is the whole of an idle tick.
    pub fn idle_test(&self, out: &mut String, idle: &IdleTest) {
        let scope = sensing::scope("next");
        self.allow("clippy::similar_names", idle.regions.len() > 1);
        put!(
            out,
            "/// Lets time pass and gives true, if nothing else can happen in this tick.
            #[allow(unused_mut, unused_variables, clippy::inline_always, clippy::type_complexity)]
            #[inline(always)] fn {}(&mut self, tick_dt: u64, inputs: &Inputs) -> bool {{",
            self.if_idle
        );
        let mut columns = idle.regions.iter().flat_map(|it| &it.columns);
        if columns.any(|it| it.idle_if == Comparison::NotEqual) {
            out.push_str("use rt::fast::Wake;\n");
        }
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
            let mut found = format!("&{table}[{cursor} as usize]");
            if let Some(flag) = limits.switch {
                found += &format!("[usize::from({})]", self.place(Place::Flag(flag), &scope));
            }
            match limits.has_float() {
                true => put!(out, "let {row} = {found};"),
                false => put!(out, "let Some({row}) = {found} else {{ return false }};"),
            }
            let columns = limits.columns.iter().enumerate();
            tests.extend(
                columns.map(|(at, column)| self.keeps(column, &format!("{row}.{at}"), &scope)),
            );
        }
        let (is_idle, written) = (tests.join(" && "), self.written_fields(&idle.sensing));
        if written.is_empty() {
            return put!(out, "{is_idle} }}");
        }
        put!(out, "let is_idle = {is_idle}; if is_idle {{");
        for Field { name, .. } in written {
            put!(out, "self.{name} = next.{name};");
        }
        out.push_str("} is_idle }\n");
    }

    /// The names of a region's row and of its table.
    fn limits_names(&self, region: RegionId) -> (String, String) {
        let row = format!("{}_limits", self.storage.cursors[region].field);
        let table = row.to_uppercase();
        (row, table)
    }

    fn limits_table(&self, out: &mut String, region: RegionId, limits: &Limits) {
        let count = self.storage.cursors[region].ty.variants.len();
        let mut ty = format!(
            "({})",
            tuple(limits.columns.iter().map(|it| self.column(it).0.to_owned()))
        );
        if !limits.has_float() {
            ty = format!("Option<{ty}>");
        }
        let mut busy = self.limits_row(limits, &None);
        if limits.switch.is_some() {
            (ty, busy) = (format!("[{ty}; 2]"), format!("[{busy}; 2]"));
        }
        let table = self.limits_names(region).1;
        put!(
            out,
            "const {table}: [{ty}; {count}] = {{ let mut limits = [{busy}; {count}];"
        );
        for (cursor, rows) in &limits.rows {
            let rows: Vec<_> = rows
                .iter()
                .map(|row| self.limits_row(limits, row))
                .collect();
            let value = match &rows[..] {
                [only] => only.clone(),
                [first, second] if first == second => format!("[{first}; 2]"),
                _ => format!("[{}]", rows.join(", ")),
            };
            put!(
                out,
                "limits[{} as usize] = {value};",
                self.storage.cursor_at(region, *cursor)
            );
        }
        out.push_str("limits };\n");
    }

    fn limits_row(&self, limits: &Limits, row: &Row) -> String {
        let values = limits.columns.iter().map(|column| {
            let own = row.iter().flatten().find(|it| it.is_like(column));
            match (own.map(|it| it.limit), column.limit) {
                (None, Value::Float(_)) if row.is_none() => "f32::NAN".to_owned(),
                (None, _) => self.column(column).1.to_owned(),
                (Some(Value::Bool(true)), _) => "Wake::IfTrue".to_owned(),
                (Some(Value::Bool(false)), _) => "Wake::IfFalse".to_owned(),
                (Some(limit), _) => self.expr(&Expr::Const(limit), &Scope::STEP),
            }
        });
        match row {
            _ if limits.has_float() => format!("({})", tuple(values)),
            Some(_) => format!("Some(({}))", tuple(values)),
            None => "None".to_owned(),
        }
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
