//! The idle test as Rust.

use fsm_core::Timer;
use fsm_dsl_ir::model::{Comparison, NodeId, Value};
use fsm_dsl_ir::program::{Expr, FlagId, Place, RegionId};

use super::{IdleTest, Limit, Limits, Row};
use crate::expr::Scope;
use crate::lints::Lints;
use crate::literal::{duration, list};
use crate::names::{Namespace, constant, snake};
use crate::printer::Printer;
use crate::sensing::{self, SenseOp};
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
    /// A field with a limit that nothing keeps. A row that is never idle then needs no test of its own.
    impossible: Option<String>,
}

impl Printer<'_> {
    /// Prints the method that is the whole of an idle tick.
    pub fn idle_test(&self, out: &mut String, idle: &IdleTest) {
        out.push_str("/// Lets time pass and gives true, if the active states' limits show that nothing else can happen.\n");
        let memories = idle.queries().into_iter().map(|it| self.memory_of(it));
        let mut more = list(memories.map(|(name, ty)| format!("{name}: &mut {ty}")));
        if !more.is_empty() {
            more.insert_str(0, "game: &mut (impl Game + ?Sized), ");
        }
        let head = format!(
            "#[inline(always)] fn {}(&mut self, tick_dt: u64, inputs: &Inputs, {more}) -> bool",
            self.if_idle
        );
        self.method(out, &head, |out| {
            self.allow("clippy::if_not_else", !more.is_empty());
            self.idle_body(out, idle);
            let binds = |op: &SenseOp| matches!(op, SenseOp::Set(Place::Temp(_), _));
            let may_leave_unused = idle.sensing.iter().chain(&idle.meters).any(binds)
                || idle.regions.iter().any(|it| it.columns.is_empty())
                || !(out.contains("inputs.") && out.contains("(tick_dt)"));
            self.allow("unused_variables", may_leave_unused);
        });
    }

    fn idle_body(&self, out: &mut String, idle: &IdleTest) {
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
        let mut tests = Vec::new();
        match idle.queries().is_empty() {
            true => tests.push(self.expr(&!Expr::Get(Place::Flag(FlagId::STOPPED)), &scope)),
            false => self.give_up_unless_answers_last(out, idle, &scope),
        }
        for op in &idle.sensing {
            self.sense_op(out, op, &scope);
        }
        tests.extend(
            (idle.gives_up != Expr::FALSE).then(|| self.expr(&!idle.gives_up.clone(), &scope)),
        );
        for table in &tables {
            let row = match tables.len() {
                1 => "limits".to_owned(),
                _ => snake(&table.ty),
            };
            let cursor = self.cursor(table.region, &scope);
            let rows = constant(&table.ty);
            let found = match table.limits.switch.map(Place::Flag) {
                // One sum takes fewer instructions than two indices.
                Some(flag) => format!(
                    "&{rows}.as_flattened()[2 * {cursor} as usize + usize::from({})]",
                    self.place(flag, &scope)
                ),
                None => format!("&{rows}[{cursor} as usize]"),
            };
            match table.impossible {
                Some(_) => put!(out, "let {row} = {found};"),
                None => put!(
                    out,
                    "let Some({row}) = {found} else {{ rt::fast::rarely(); return false }};"
                ),
            }
            for (column, field) in table.limits.columns.iter().zip(&table.fields) {
                let (value, limit) = (self.subject(column, &scope), format!("{row}.{field}"));
                tests.push(match column.idle_if {
                    Comparison::NotEqual => format!("{limit}.ignores({value})"),
                    idle_if => format!("{value} {} {limit}", idle_if.symbol()),
                });
            }
        }
        if !tests.is_empty() {
            put!(out, "let is_idle = {};", tests.join(" && "));
            put!(out, "if !is_idle {{ rt::fast::rarely(); return false; }}");
        }
        for Field { name, .. } in written {
            put!(out, "self.{name} = next.{name};");
        }
        for op in &idle.meters {
            self.sense_op(out, op, &sensing::scope("self"));
        }
        out.push_str("true\n");
    }

    /// Prints a way out for a tick that would not ask, or in which the `match` would ask again:
    /// after the actions of a start, or for an argument that equals nothing, as NaN does.
    fn give_up_unless_answers_last(&self, out: &mut String, idle: &IdleTest, scope: &Scope) {
        let is_running = Expr::all([Expr::In(NodeId::ROOT), !self.program.is_finished()]);
        let mut reasons = vec![self.expr(&!is_running, scope)];
        for argument in idle.asked().flat_map(|(_, arguments)| arguments) {
            let argument = self.expr(argument, scope);
            let reason = format!("!rt::fast::equal({argument}, {argument})");
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        let reasons = reasons.join(" || ");
        put!(out, "if {reasons} {{ rt::fast::rarely(); return false; }}");
    }

    fn table<'a>(&self, region: RegionId, limits: &'a Limits, scope: &Scope) -> Table<'a> {
        let mut names = Namespace::default();
        let fields = limits.columns.iter().map(|column| {
            let subject = self
                .subject(column, scope)
                .replace("inputs.", "")
                .replace("next.", "")
                .replace(".left()", "");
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
        let fields = Vec::from_iter(fields);
        let mut columns = limits.columns.iter().zip(&fields);
        let impossible =
            columns.find_map(|(it, field)| Some(format!("{field}: {}", self.impossible(it)?)));
        let ty = self.storage.cursors[region].ty.name.clone() + "Limits";
        Table {
            limits,
            region,
            any: constant(&format!("no {ty}")),
            ty,
            fields,
            impossible,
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
        let declared = list(columns().map(|(it, field)| format!("{field}: {}", lenient(it).0)));
        let loosest = list(columns().map(|(it, field)| format!("{field}: {}", lenient(it).1)));
        put!(
            out,
            "{lints} #[derive(Clone, Copy)] struct {ty} {{ {declared} }} const {any}: {ty} = {ty} {{ {loosest} }};"
        );

        let mut row_type = table
            .impossible
            .as_ref()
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
        match (row, &table.impossible) {
            (None, None) => return "None".to_owned(),
            (None, Some(impossible)) => fields.push(impossible.clone()),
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
            .impossible
            .as_ref()
            .map_or(format!("Some({text})"), |_| text)
    }

    /// What is compared with a limit.
    fn subject(&self, column: &Limit, scope: &Scope) -> String {
        match column.value {
            Expr::ByState(..) | Expr::If(..) if column.idle_if != Comparison::NotEqual => {
                format!("({})", self.expr(&column.value, scope))
            }
            _ => self.expr(&column.value, scope),
        }
    }

    fn limit(&self, limit: &Limit) -> String {
        match (&limit.value, limit.limit) {
            (Expr::Left(_), Value::Duration(left))
                if (Timer::MARK..=Timer::SPAN).contains(&left) =>
            {
                format!("rt::Timer::clock({}).left()", duration(left - Timer::MARK))
            }
            (_, Value::Bool(true)) => "rt::Wake::IfTrue".to_owned(),
            (_, Value::Bool(false)) => "rt::Wake::IfFalse".to_owned(),
            (_, number) => self.expr(&Expr::Const(number), &Scope::STEP),
        }
    }

    /// A limit that no value of a column keeps.
    fn impossible(&self, column: &Limit) -> Option<&'static str> {
        let program = self.program;
        match (&column.value, column.idle_if, column.limit) {
            (.., Value::Float(_)) => Some("f32::NAN"),
            (Expr::Left(timer), Comparison::GreaterOrEqual, _) => {
                (!program.cells[program.timers[*timer].cell].is_wide).then_some("u64::MAX")
            }
            _ => None,
        }
    }
}

/// The type of a column, and the limit that all but NaN keeps.
fn lenient(column: &Limit) -> (&'static str, String) {
    let (ty, [least, most]) = match column.limit {
        Value::Bool(_) => ("rt::Wake", ["Never"; 2]),
        Value::Float(_) => ("f32", ["NEG_INFINITY", "INFINITY"]),
        Value::Int(_) => ("i32", ["MIN", "MAX"]),
        _ => ("u64", ["MIN", "MAX"]),
    };
    let is_floor = column.idle_if == Comparison::GreaterOrEqual;
    (ty, format!("{ty}::{}", if is_floor { least } else { most }))
}
