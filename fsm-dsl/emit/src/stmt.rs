//! Statements.

use std::ops::Range;

use index_vec::Idx;

use super::arms::{self, Arm, NOTHING};
use super::expr::Scope;
use super::fold::reads_temp;
use super::literal::{InRust, list, to_public};
use super::names::camel;
use super::printer::{Printer, is_variable};
use super::simplify::{sets_fired, watched};
use super::types::construct;
use fsm_dsl_ir::model::{Message, NodeId, Type};
use fsm_dsl_ir::program::{
    Block, Expr, Note, Place, ProcId, RegionId, Stmt, Subject, TempId, TempRole, TimerId, Turn,
    Wait, walk_block,
};

/// The text of a [`Stmt::If`].
enum Branch {
    If(String),
    /// The statements that both its blocks came to.
    Alike(String),
}

impl Printer<'_> {
    /// Prints statements, with no braces around them.
    pub fn block(&self, out: &mut String, block: &[Stmt], scope: &Scope) {
        for stmt in block {
            self.stmt(out, stmt, scope);
        }
    }

    fn braced(&self, block: &[Stmt], scope: &Scope) -> String {
        let mut text = "{\n".to_owned();
        self.block(&mut text, block, scope);
        // Arms that were merged into one.
        if matches!(
            block,
            [Stmt::Match(..) | Stmt::MatchRoute(_) | Stmt::Pick(..)]
        ) && text.starts_with("{\nif ")
        {
            self.allow("clippy::collapsible_if", true);
            self.allow("clippy::collapsible_match", true);
        }
        text + "}"
    }

    /// An arm whose only statement is an `if` has that for its guard.
    fn match_arm(&self, variants: Range<usize>, block: &[Stmt], scope: &Scope) -> Arm<usize> {
        match block {
            [Stmt::If(condition, then, otherwise)] if otherwise.is_empty() => Arm {
                guard: Some(self.expr(condition, scope)),
                ..Arm::new(variants, self.braced(then, scope))
            },
            [Stmt::Turn(turn, block)] => {
                let (test, block) = self.turn(*turn, block, scope);
                Arm {
                    guard: Some(test),
                    ..Arm::new(variants, self.braced(block, scope))
                }
            }
            _ => Arm::new(variants, self.braced(block, scope)),
        }
    }

    /// The test for a turn and what it guards, with a lone `if` inside made part of the test.
    fn turn<'b>(&self, turn: Turn, block: &'b [Stmt], scope: &Scope) -> (String, &'b [Stmt]) {
        let test = self.is_turn(turn);
        match block {
            [Stmt::If(condition, then, otherwise)] if otherwise.is_empty() => (
                format!("{test} && {}", self.conjunct(condition, scope)),
                then,
            ),
            _ => (test, block),
        }
    }

    fn stmt(&self, out: &mut String, stmt: &Stmt, scope: &Scope) {
        let storage = &self.storage;
        let (machine, step) = (scope.machine, scope.step.unwrap_or_default());
        match stmt {
            Stmt::If(condition, then, otherwise) => {
                let (Branch::If(text) | Branch::Alike(text)) =
                    self.branch(condition, then, otherwise, scope);
                out.push_str(&text);
            }
            Stmt::Match(subject, arms) => self.match_cursor(out, *subject, arms, scope),
            Stmt::MatchRoute(arms) => {
                let arms = arms.iter().map(|(route, arm)| {
                    self.match_arm(route.index()..route.index() + 1, arm, scope)
                });
                let subject = format!("{step}route");
                put!(
                    out,
                    "{}",
                    self.routes.matching(&subject, arms.collect(), NOTHING)
                );
            }
            Stmt::Pick(arms, none) => self.pick(out, arms, none, scope),
            Stmt::Run(proc) if self.procs[*proc].body.is_empty() => {}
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
            Stmt::Set(Place::Temp(temp), value) if is_variable(self.program.temps[*temp].role) => {
                self.allow("unused_variables", true);
                let ty = self.machine.types.rust_type(self.program.temps[*temp].ty);
                put!(
                    out,
                    "let {}: {ty} = {};",
                    self.temps[*temp],
                    self.expr(value, scope)
                );
            }
            Stmt::Draw(range, temp) => {
                self.allow("unused_variables", true);
                let method = match self.program.temps[*temp].ty {
                    Type::Int => "between_ints",
                    Type::Float => "between_floats",
                    _ => "between",
                };
                let range = list(range.iter().map(|end| self.expr(end, scope)));
                put!(
                    out,
                    "let {} = {machine}.{}.{method}({range});",
                    self.temps[*temp],
                    storage.chance
                );
            }
            Stmt::Advance(cell) => put!(
                out,
                "{machine}.{}.advance({});",
                storage.cells[*cell],
                self.expr(&Expr::TickDt, scope)
            ),
            Stmt::Set(place, value) => self.assign(out, *place, value, scope),
            Stmt::SetRoute(route) => put!(out, "{step}route = {};", self.routes.at(route.index())),

            Stmt::AdvanceTimers => {
                let dt = self.expr(&Expr::TickDt, scope);
                for cell in &storage.cells {
                    put!(out, "{machine}.{cell}.advance({dt});");
                }
            }
            Stmt::EachMoment(is_over, search) => self.each_moment(out, is_over, search, scope),
            Stmt::Turn(turn, block) => {
                let (test, block) = self.turn(*turn, block, scope);
                put!(out, "if {test} {}", self.braced(block, scope));
            }
            Stmt::Plan(plan) => self.plan(out, plan, scope),
            Stmt::Restart(timer) => put!(
                out,
                "{} = {};",
                self.timer(*timer, scope),
                self.restarted(*timer, scope)
            ),
            Stmt::Arm(timer, wait) => self.arm(out, *timer, wait, scope),
            Stmt::Clear(cell) => {
                put!(
                    out,
                    "{machine}.{} = {}::ZERO;",
                    storage.cells[*cell],
                    storage.cell_type(*cell)
                );
            }

            Stmt::Ask(query, arguments, temp) => {
                // The rule may have nothing to do, and still asks.
                self.allow("unused_variables", true);
                let arguments = list(arguments.iter().map(|it| self.expr(it, scope)));
                let asker = super::game::asker(&self.machine.queries[*query]);
                put!(
                    out,
                    "let {} = {step}{asker}({arguments});",
                    self.temps[*temp]
                );
            }
            Stmt::Call(..) | Stmt::Play(_) if self.module.interface.asks() => {
                put!(out, "{step}act({});", self.action(stmt, scope))
            }
            Stmt::Call(..) | Stmt::Play(_) => {
                put!(out, "({step}act)({});", self.action(stmt, scope))
            }
            Stmt::Raise(id, values) => {
                let event = self.message("Event", &self.machine.events[*id], values, scope);
                self.enqueue(out, &self.raised_event(event), step);
            }
            Stmt::RaiseDone(node) => self.enqueue(out, &self.raised_done(*node), step),
            Stmt::OfferSent => put!(out, "{}", self.call_offer(step, "event")),
            Stmt::OfferRaised(stop) => {
                let (item, resume) = match self.queues_moments() {
                    true => ("(raised, moment)", format!("{step}agenda.resume(moment);")),
                    false => ("raised", String::new()),
                };
                let offer = format!("let Some({item}) = {step}queue.pop()");
                match !stop.clone() {
                    Expr::Const(_) => put!(out, "while {offer} {{"),
                    go_on => put!(
                        out,
                        "while {} {{ {offer} else {{ break }};",
                        self.expr(&go_on, scope)
                    ),
                }
                put!(out, "{resume} {} }}", self.call_offer_raised(step));
            }
            Stmt::Note(note) => self.note(out, *note, step),
        }
    }

    /// Prints an assignment, unless it changes nothing.
    pub fn assign(&self, out: &mut String, place: Place, value: &Expr, scope: &Scope) {
        if *value == Expr::Get(place) {
            return;
        }
        let is_update = matches!(value, Expr::All(_) | Expr::Any(_) | Expr::Apply(..))
            && value.operands().contains(&Expr::Get(place));
        // A stored condition, such as a latch, is cheaper computed than branched on, unless the
        // asking of a query has just taken the same branches.
        let is_verdict = |temp: TempId| {
            let temp = self.program.temps.get(temp);
            temp.is_some_and(|it| matches!(it.role, TempRole::Verdict(..)))
        };
        let eager = scope.eager || !reads_temp(value, &is_verdict);
        let value = self.expr(value, &Scope { eager, ..*scope });
        self.allow(
            "clippy::assign_op_pattern",
            is_update && !value.starts_with("rt::"),
        );
        put!(out, "{} = {value};", self.place(place, scope));
    }

    /// The position of the arm that chance takes, as an `Option`.
    pub fn draw(&self, arms: &[(Expr, Block)], scope: &Scope) -> String {
        let weights = list(arms.iter().map(|(weight, _)| self.expr(weight, scope)));
        let method = if self.is_float(&arms[0].0) {
            "pick_by_floats"
        } else {
            "pick"
        };
        format!(
            "{}.{}.{method}(&[{weights}])",
            scope.machine, self.storage.chance
        )
    }

    fn pick(&self, out: &mut String, arms: &[(Expr, Block)], none: &Block, scope: &Scope) {
        let draw = self.draw(arms, scope);
        let none = self.braced(none, scope);
        let arms = arms.iter().enumerate();
        let arms =
            arms.map(|(at, (_, arm))| Arm::new([format!("Some({at})")], self.braced(arm, scope)));
        let arms = Vec::from_iter(arms.filter(|arm| arm.body != none));
        if arms.is_empty() {
            return put!(out, "_ = {draw};\n{}", unbraced(&none));
        }
        let text = arms::matching(&draw, arms, Some(("_", &none)));
        self.allow("clippy::unnested_or_patterns", text.contains(") | Some("));
        put!(out, "{text}");
    }

    fn note(&self, out: &mut String, note: Note, step: &str) {
        let rules = &self.program.rules;
        let comment = match note {
            Note::Fired(rule) => Some((rules[rule].label.clone(), rules[rule].span)),
            Note::Held(rule) => Some((format!("holds: {}", rules[rule].label), rules[rule].span)),
            Note::Took(arm) => Some((
                self.program.arms[arm].label.clone(),
                self.program.arms[arm].span,
            )),
            Note::Arrived(_) => None,
        };
        match comment {
            Some((label, span)) => {
                let (path, line) = (
                    self.sources[span.file].path.display(),
                    self.sources.position(span).line,
                );
                arms::comment(out, &format!("{path}:{line}: {label}"));
            }
            None => put!(out, "{step}moved = true;"),
        }
        if sets_fired(self.program, note) {
            put!(out, "{step}fired = true;");
        }
        if let Some((method, subject)) = watched(self.program, note).filter(|_| self.is_watched) {
            put!(
                out,
                "rt::trace::Watch::{method}(&mut {step}watch, {step}machine, {subject});"
            );
        }
    }

    fn branch(&self, condition: &Expr, then: &Block, otherwise: &Block, scope: &Scope) -> Branch {
        let is_collapsible = matches!(then[..], [Stmt::Turn(..)]) && otherwise.is_empty();
        self.allow("clippy::collapsible_if", is_collapsible);
        // Clippy sees through the names of variables.
        let binds = |block: &Block| {
            let mut binds = false;
            walk_block(block, &mut |stmt| {
                binds |= match stmt {
                    Stmt::Set(Place::Temp(temp), _) => is_variable(self.program.temps[*temp].role),
                    _ => matches!(stmt, Stmt::Draw(..)),
                }
            });
            binds
        };
        let may_look_alike = then.len() == otherwise.len() && binds(then) && binds(otherwise);
        self.allow("clippy::if_same_then_else", may_look_alike);
        let then = self.braced(then, scope);
        let otherwise = match &otherwise[..] {
            [] => return Branch::If(format!("if {} {then}\n", self.expr(condition, scope))),
            [Stmt::Turn(turn, block)] => {
                let (test, block) = self.turn(*turn, block, scope);
                format!("if {test} {}\n", self.braced(block, scope))
            }
            [Stmt::If(next, then, otherwise)] => match self.branch(next, then, otherwise, scope) {
                Branch::If(text) => text,
                Branch::Alike(text) => format!("{{\n{text}}}"),
            },
            _ => self.braced(otherwise, scope),
        };
        if then == otherwise {
            return Branch::Alike(unbraced(&then).to_owned());
        }
        let test = self.expr(condition, scope);
        self.allow(
            "clippy::if_not_else",
            matches!(condition, Expr::In(_)) && test.contains("!="),
        );
        Branch::If(format!("if {test} {then} else {otherwise}\n"))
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
        let arms =
            (arms.iter()).map(|(node, arm)| self.match_arm(self.storage.run(*node).1, arm, scope));
        put!(out, "{}", ty.matching(&subject, arms.collect(), NOTHING));
    }

    fn arm(&self, out: &mut String, timer: TimerId, wait: &Wait, scope: &Scope) {
        let wait = match wait {
            Wait::Exactly(time) => self.expr(time, scope),
            Wait::Between(low, high) => {
                let [low, high] = [low, high].map(|time| self.expr(time, scope));
                format!(
                    "{}.{}.between({low}, {high})",
                    scope.machine, self.storage.chance
                )
            }
        };
        let wait = self.started(timer, wait, scope);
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
        let proc = &self.procs[id];
        let generics = if proc.takes_turns { "::<FIRST>" } else { "" };
        let arguments = list(parameters.map(|(name, _)| name));
        format!("{}{generics}({arguments})", proc.name)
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
        parameters.extend(proc.takes_locals.iter().map(|&temp| {
            (
                self.temps[temp].clone(),
                self.machine.types.rust_type(self.program.temps[temp].ty),
            )
        }));
        parameters
    }
}

/// The statements in what [`Printer::braced`] gives.
fn unbraced(block: &str) -> &str {
    &block["{\n".len()..block.len() - 1]
}
