//! The idle test as Rust.

use fsm_core::Timer;
use fsm_dsl_ir::model::{Comparison, Value};
use fsm_dsl_ir::program::{Expr, FlagId, Place, RegionId};

use super::{IdleTest, Limit, Limits, Row};
use crate::expr::Scope;
use crate::lints::Lints;
use crate::literal::{duration, list};
use crate::names::{Namespace, constant, snake};
use crate::printer::Printer;
use crate::sensing;
use crate::storage::Field;

/// A field that is named for a longer expression than this is only a `value`.
const LONGEST_NAME: usize = 40;

/// A region's limits, and their names in Rust.
struct Table<'a> {
    limits: &'a Limits,
    region: RegionId,
    /// The struct of one row.
    ty: String,
    /// The row that asks nothing.
    any: String,
    fields: Vec<String>,
}

impl Table<'_> {
    /// No number keeps a limit of NaN, so a row that is never idle then needs no test of its own.
    fn first_float(&self) -> Option<&String> {
        let is_float = |column: &Limit| matches!(column.limit, Value::Float(_));
        Some(&self.fields[self.limits.columns.iter().position(is_float)?])
    }
}

impl Printer<'_> {
    /// Prints the method that is the whole of an idle tick.
    pub fn idle_test(&self, out: &mut String, idle: &IdleTest) {
        out.push_str("/// Lets time pass and gives true, if the active states' limits show that nothing else can happen.\n");
        let head = format!(
            "#[inline(always)] fn {}(&mut self, tick_dt: u64, inputs: &Inputs) -> bool",
            self.if_idle
        );
        self.method(out, &head, |out| self.idle_body(out, idle));
    }

    fn idle_body(&self, out: &mut String, idle: &IdleTest) {
        self.allow("unused_variables", true);
        self.allow("clippy::inline_always", true);
        self.allow(
            "clippy::similar_names",
            idle.sensing.len() + idle.meters.len() > 2,
        );
        let scope = sensing::scope("next");
        let tables = idle
            .regions
            .iter_enumerated()
            .map(|(region, limits)| self.table(region, limits, &scope));
        let tables: Vec<_> = tables.collect();
        for table in &tables {
            self.define_table(out, table);
        }
        let written = self.written_fields(&idle.sensing);
        put!(
            out,
            "let {} next = *self;",
            if written.is_empty() { "" } else { "mut" }
        );
        for op in &idle.sensing {
            self.sense_op(out, op, &scope);
        }
        let mut tests = vec![self.expr(&!Expr::Get(Place::Flag(FlagId::STOPPED)), &scope)];
        tests.extend(
            (idle.gives_up != Expr::FALSE).then(|| self.expr(&!idle.gives_up.clone(), &scope)),
        );
        for table in &tables {
            let (row, cursor) = (snake(&table.ty), self.cursor(table.region, &scope));
            let mut found = format!("&{}[{cursor} as usize]", constant(&table.ty));
            if let Some(flag) = table.limits.switch {
                found += &format!("[usize::from({})]", self.place(Place::Flag(flag), &scope));
            }
            match table.first_float() {
                Some(_) => put!(out, "let {row} = {found};"),
                None => put!(out, "let Some({row}) = {found} else {{ return false }};"),
            }
            for (column, field) in table.limits.columns.iter().zip(&table.fields) {
                let (value, limit) = (self.subject(column, &scope), format!("{row}.{field}"));
                tests.push(match column.idle_if {
                    Comparison::NotEqual => format!("{limit}.ignores({value})"),
                    idle_if => format!("{value} {} {limit}", idle_if.symbol()),
                });
            }
        }
        let is_idle = tests.join(" && ");
        if written.is_empty() && idle.meters.is_empty() {
            return put!(out, "{is_idle}");
        }
        put!(out, "let is_idle = {is_idle}; if is_idle {{");
        for Field { name, .. } in written {
            put!(out, "self.{name} = next.{name};");
        }
        for op in &idle.meters {
            self.sense_op(out, op, &sensing::scope("self"));
        }
        out.push_str("} is_idle\n");
    }

    fn table<'a>(&self, region: RegionId, limits: &'a Limits, scope: &Scope) -> Table<'a> {
        let mut names = Namespace::default();
        let fields = limits.columns.iter().map(|column| {
            let subject = self
                .subject(column, scope)
                .replace("inputs.", "")
                .replace("next.", "");
            let words =
                Some(subject.replace(" - ", " minus ")).filter(|it| it.len() <= LONGEST_NAME);
            let bound = match column.idle_if {
                Comparison::GreaterOrEqual => "least",
                Comparison::LessOrEqual => "most",
                _ => "on",
            };
            names.claim(snake(&format!(
                "{bound} {}",
                words.as_deref().unwrap_or("value")
            )))
        });
        let ty = self.storage.cursors[region].ty.name.clone() + "Limits";
        Table {
            limits,
            region,
            any: constant(&format!("no {ty}")),
            ty,
            fields: fields.collect(),
        }
    }

    fn define_table(&self, out: &mut String, table: &Table) {
        let Table {
            limits, ty, any, ..
        } = table;
        let columns = || limits.columns.iter().zip(&table.fields);
        let lints = Lints::of_struct(
            ty,
            &Vec::from_iter(table.fields.iter().map(|it| (&**it, false))),
        );
        let declared =
            list(columns().map(|(it, field)| format!("{field}: {}", self.lenient(it).0)));
        let lenient = list(columns().map(|(it, field)| format!("{field}: {}", self.lenient(it).1)));
        put!(
            out,
            "{lints} #[derive(Clone, Copy)] struct {ty} {{ {declared} }} const {any}: {ty} = {ty} {{ {lenient} }};"
        );

        let mut row_type = table
            .first_float()
            .map_or(format!("Option<{ty}>"), |_| ty.clone());
        let mut busy = self.row(table, &None);
        if limits.switch.is_some() {
            (row_type, busy) = (format!("[{row_type}; 2]"), format!("[{busy}; 2]"));
        }
        let count = self.storage.cursors[table.region].ty.variants.len();
        put!(
            out,
            "const {}: [{row_type}; {count}] = {{ let mut of = [{busy}; {count}];",
            constant(ty)
        );
        for (cursor, rows) in &limits.rows {
            let rows: Vec<_> = rows.iter().map(|row| self.row(table, row)).collect();
            let value = match &rows[..] {
                [only] => only.clone(),
                [first, second] if first == second => format!("[{first}; 2]"),
                _ => format!("[{}]", rows.join(", ")),
            };
            put!(
                out,
                "of[{} as usize] = {value};",
                self.storage.cursor_at(table.region, *cursor)
            );
        }
        out.push_str("of };\n");
    }

    fn row(&self, table: &Table, row: &Row) -> String {
        let mut fields = Vec::new();
        match (row, table.first_float()) {
            (None, None) => return "None".to_owned(),
            (None, Some(float)) => fields.push(format!("{float}: f32::NAN")),
            (Some(row), _) => {
                for (column, field) in table.limits.columns.iter().zip(&table.fields) {
                    let own = row.iter().find(|it| it.is_like(column));
                    fields.extend(own.map(|it| format!("{field}: {}", self.limit(it))));
                }
            }
        }
        let Table { ty, any, .. } = table;
        let text = match fields.len() {
            0 => any.clone(),
            given if given == table.fields.len() => format!("{ty} {{ {} }}", list(fields)),
            _ => format!("{ty} {{ {}, ..{any} }}", list(fields)),
        };
        table
            .first_float()
            .map_or(format!("Some({text})"), |_| text)
    }

    /// What is compared with a limit. A timer is compared whole, which spares widening it.
    fn subject(&self, column: &Limit, scope: &Scope) -> String {
        match column.value {
            Expr::Left(timer) => self.timer(timer, scope),
            Expr::ByState(..) | Expr::If(..) if column.idle_if != Comparison::NotEqual => {
                format!("({})", self.expr(&column.value, scope))
            }
            _ => self.expr(&column.value, scope),
        }
    }

    fn limit(&self, limit: &Limit) -> String {
        match (&limit.value, limit.limit) {
            (Expr::Left(_), Value::Duration(left)) => match self.lenient(limit).0 {
                ty @ "rt::Timer" if left >= Timer::MARK => {
                    format!("{ty}::clock({})", duration(left - Timer::MARK))
                }
                ty => format!("{ty}::armed({})", duration(left)),
            },
            (_, Value::Bool(true)) => "rt::Wake::IfTrue".to_owned(),
            (_, Value::Bool(false)) => "rt::Wake::IfFalse".to_owned(),
            (_, number) => self.expr(&Expr::Const(number), &Scope::STEP),
        }
    }

    /// The type of a column, and the limit that all but NaN keeps.
    fn lenient(&self, column: &Limit) -> (&'static str, String) {
        let (ty, [least, most]) = match (&column.value, column.limit) {
            (Expr::Left(timer), _) => (
                self.storage.cell_type(self.program.timers[*timer].cell),
                ["ZERO", "RESTARTED"],
            ),
            (_, Value::Bool(_)) => ("rt::Wake", ["Never"; 2]),
            (_, Value::Float(_)) => ("f32", ["NEG_INFINITY", "INFINITY"]),
            (_, Value::Int(_)) => ("i32", ["MIN", "MAX"]),
            _ => ("u64", ["MIN", "MAX"]),
        };
        let is_floor = column.idle_if == Comparison::GreaterOrEqual;
        (ty, format!("{ty}::{}", if is_floor { least } else { most }))
    }
}
