//! Statements.

use crate::literal::InRust;
use index_vec::Idx;

use super::expr::Scope;
use super::literal::{list, to_public};
use super::names::camel;
use super::printer::Printer;
use super::types::construct;
use fsm_dsl_ir::model::{Message, NodeId, Value};
use fsm_dsl_ir::program::{
    Block, Expr, Note, Place, ProcId, RegionId, Stmt, Subject, TempId, TimerId, Wait,
};

impl Printer<'_> {
    /// Prints statements, with no braces around them.
    pub fn block(&self, out: &mut String, block: &[Stmt], scope: &Scope) {
        for (position, stmt) in block.iter().enumerate() {
            if !is_overwritten(stmt, &block[position + 1..]) {
                self.stmt(out, stmt, scope);
            }
        }
    }

    fn braced(&self, out: &mut String, head: &str, block: &[Stmt], scope: &Scope) {
        out.push_str(head);
        out.push_str(" {\n");
        self.block(out, block, scope);
        out.push_str("}\n");
    }

    fn stmt(&self, out: &mut String, stmt: &Stmt, scope: &Scope) {
        let storage = &self.storage;
        let (machine, step) = (scope.machine, scope.step.unwrap_or_default());
        match stmt {
            Stmt::If(condition, then, otherwise) => {
                self.branch(out, condition, then, otherwise, scope)
            }
            Stmt::Match(subject, arms) => self.match_cursor(out, *subject, arms, scope),
            Stmt::MatchRoute(arms) => {
                put!(out, "match {step}route {{");
                for (route, arm) in arms {
                    self.braced(
                        out,
                        &format!("{} =>", self.routes.at(route.index())),
                        arm,
                        scope,
                    );
                }
                let is_whole = arms.len() == self.routes.variants.len();
                out.push_str(if is_whole { "}\n" } else { "_ => {} }\n" });
            }
            Stmt::Pick(arms, none) => {
                let weights = list(arms.iter().map(|(weight, _)| self.expr(weight, scope)));
                put!(
                    out,
                    "match {machine}.{}.pick(&[{weights}]) {{",
                    storage.chance
                );
                for (position, (_, arm)) in arms.iter().enumerate() {
                    self.braced(out, &format!("Some({position}) =>"), arm, scope);
                }
                self.braced(out, "_ =>", none, scope);
                out.push_str("}\n");
            }
            Stmt::Run(proc) => put!(out, "{step}{};", self.run(*proc)),
            Stmt::Return => out.push_str("return;\n"),

            Stmt::SetCursor(region, node) => {
                put!(
                    out,
                    "{} = {};",
                    self.cursor(*region, scope),
                    storage.cursor_at(*region, *node)
                );
            }
            Stmt::Remember(id) => {
                let cursor = self.cursor(self.program.memories[*id].region, scope);
                put!(out, "{machine}.{} = {cursor};", storage.memories[*id]);
            }
            Stmt::Set(place, value) => {
                // A stored condition, such as a latch, is cheaper computed than branched on.
                let value = self.expr(
                    value,
                    &Scope {
                        eager: true,
                        ..*scope
                    },
                );
                put!(out, "{} = {value};", self.place(*place, scope));
            }
            Stmt::SetRoute(route) => put!(out, "{step}route = {};", self.routes.at(route.index())),

            Stmt::AdvanceTimers => {
                let dt = self.expr(&Expr::TickDt, scope);
                for cell in &storage.cells {
                    put!(out, "{machine}.{cell}.advance({dt});");
                }
            }
            Stmt::Restart(timer) => {
                let span = Expr::Const(Value::Duration(self.program.span(*timer)));
                self.arm(out, *timer, &Wait::Exactly(span), None, scope);
            }
            Stmt::Arm(timer, wait, late) => self.arm(out, *timer, wait, *late, scope),
            Stmt::Clear(cell) => {
                put!(
                    out,
                    "{machine}.{} = {}::ZERO;",
                    storage.cells[*cell],
                    storage.cell_type(*cell)
                );
            }

            Stmt::Call(..) | Stmt::Play(_) => {
                put!(out, "({step}act)({});", self.action(stmt, scope))
            }
            Stmt::Raise(id, values) => {
                let event = self.message("Event", &self.machine.events[*id], values, scope);
                put!(out, "{step}queue.push({event});");
            }
            Stmt::OfferSent => put!(out, "{step}offer(event);"),
            Stmt::OfferRaised(stop) => {
                let offer = format!("let Some(raised) = {step}queue.pop()");
                match !stop.clone() {
                    Expr::Const(_) => put!(out, "while {offer} {{"),
                    go_on => put!(
                        out,
                        "while {} {{ {offer} else {{ break }};",
                        self.expr(&go_on, scope)
                    ),
                }
                put!(out, "{step}offer(raised); }}");
            }
            Stmt::Note(note) => self.note(out, *note, step),
        }
    }

    fn note(&self, out: &mut String, note: Note, step: &str) {
        match note {
            Note::Fired(_) => put!(out, "{step}fired = true;"),
            Note::Arrived(_) => put!(out, "{step}moved = true;"),
            Note::Held(_) | Note::Chose(..) => {}
        }
        let (method, subject) = match note {
            _ if !self.is_watched => return,
            Note::Fired(rule) if self.machine.rules[rule].target.is_some() => {
                ("fired", rule.index())
            }
            Note::Arrived(target) => ("arrived", target.index()),
            _ => return,
        };
        put!(
            out,
            "rt::trace::Watch::{method}(&mut {step}watch, {step}machine, {subject});"
        );
    }

    fn branch(
        &self,
        out: &mut String,
        condition: &Expr,
        then: &Block,
        otherwise: &Block,
        scope: &Scope,
    ) {
        self.braced(
            out,
            &format!("if {}", self.expr(condition, scope)),
            then,
            scope,
        );
        match &otherwise[..] {
            [] => {}
            [next @ Stmt::If(..)] => {
                out.push_str("else ");
                self.stmt(out, next, scope);
            }
            _ => self.braced(out, "else", otherwise, scope),
        }
    }

    fn match_cursor(
        &self,
        out: &mut String,
        subject: Subject,
        arms: &[(NodeId, Block)],
        scope: &Scope,
    ) {
        let (region, subject) = match subject {
            Subject::Cursor(region) => (region, self.cursor(region, scope)),
            Subject::Memory(id) => {
                let memory = format!("{}.{}", scope.machine, self.storage.memories[id]);
                (self.program.memories[id].region, memory)
            }
        };
        let ty = &self.storage.cursors[region].ty;
        if let [(node, arm)] = arms {
            let test = ty.test(&subject, self.storage.run(*node).1);
            return self.braced(out, &format!("if {test}"), arm, scope);
        }
        put!(out, "match {subject} {{");
        for (node, arm) in arms {
            let pattern = ty.pattern(self.storage.run(*node).1);
            self.braced(out, &format!("{pattern} =>"), arm, scope);
        }
        out.push_str("_ => {} }\n");
    }

    fn arm(
        &self,
        out: &mut String,
        timer: TimerId,
        wait: &Wait,
        late: Option<TempId>,
        scope: &Scope,
    ) {
        let mut wait = match wait {
            Wait::Exactly(time) => self.expr(time, scope),
            Wait::Between(low, high) => {
                let [low, high] = [low, high].map(|time| self.expr(time, scope));
                format!(
                    "{}.{}.between({low}, {high})",
                    scope.machine, self.storage.chance
                )
            }
        };
        if let Some(late) = late {
            let late = self.expr(&Expr::Get(Place::Temp(late)), scope);
            wait = format!("rt::arith::sub_time({wait}, {late})");
        }
        let ty = self.storage.cell_type(self.program.timers[timer].cell);
        put!(out, "{} = {ty}::armed({wait});", self.timer(timer, scope));
    }

    /// The `Action` that a `Call` or `Play` gives the game.
    pub fn action(&self, stmt: &Stmt, scope: &Scope) -> String {
        match stmt {
            Stmt::Call(id, values) => {
                self.message("Action", &self.machine.actions[*id], values, scope)
            }
            Stmt::Play(clip) => format!(
                "Action::Play(Clip::{})",
                camel(&self.machine.clips[*clip].decl.name)
            ),
            _ => unreachable!("{stmt:?} is no action"),
        }
    }

    /// The field that holds a region's cursor.
    pub fn cursor(&self, region: RegionId, scope: &Scope) -> String {
        format!("{}.{}", scope.machine, self.storage.cursors[region].field)
    }

    fn message(&self, ty: &str, message: &Message, values: &[Expr], scope: &Scope) -> String {
        let fields = message.fields.iter().zip(values);
        let values = fields.map(|(field, value)| to_public(field.ty, self.expr(value, scope)));
        construct(ty, message, values)
    }

    /// A call of a procedure's method, whose arguments are in variables of their own names.
    pub fn run(&self, id: ProcId) -> String {
        let parameters = self.parameters(id).into_iter();
        format!(
            "{}({})",
            self.procs[id].name,
            list(parameters.map(|(name, _)| name))
        )
    }

    /// The name and type of each parameter of a procedure's method.
    pub fn parameters(&self, id: ProcId) -> Vec<(String, String)> {
        let proc = &self.procs[id];
        let mut parameters = Vec::new();
        if proc.takes_event {
            parameters.push(("event".to_owned(), "Event".to_owned()));
        }
        if let Some(event) = self.program.procs[id].event {
            parameters.extend(proc.takes_fields.iter().map(|&field| {
                let ty = self.machine.events[event].fields[field].ty;
                (self.payload(event, field), self.machine.types.rust_type(ty))
            }));
        }
        parameters
    }
}

/// Whether this moves a cursor that moves again before anything looks at it.
fn is_overwritten(stmt: &Stmt, rest: &[Stmt]) -> bool {
    let Stmt::SetCursor(region, _) = stmt else {
        return false;
    };
    let next = rest
        .iter()
        .find(|later| !matches!(later, Stmt::Clear(_) | Stmt::Restart(_)));
    matches!(next, Some(Stmt::SetCursor(other, _)) if other == region)
}
