//! Sensing and meters, with their branches turned into selects.

use index_vec::Idx;

use crate::expr::Scope;
use crate::fold::{Folder, Known, reads_temp};
use crate::game;
use crate::literal::InRust;
use crate::printer::Printer;
use crate::storage::Field;
use fsm_dsl_ir::model::{NodeId, QueryId, Type};
use fsm_dsl_ir::program::{Expr, Place, Program, Stmt, Subject, TempId, TempRole, TimerId};

/// Every enemy pays for every operation, whatever its state.
const FUEL: usize = 400;

/// One operation. They run in order, and each of them always.
#[derive(Clone, Debug, PartialEq)]
pub enum SenseOp {
    /// [`Stmt::AdvanceTimers`].
    Advance,
    /// Assigns. A temp may be one beyond [`Program::temps`], and is assigned before it is read.
    Set(Place, Expr),
    /// [`Stmt::Restart`], if the condition is true.
    RestartIf(TimerId, Expr),
    /// [`Stmt::Ask`], if the condition is true. Otherwise the temp is zero.
    AskIf(QueryId, Vec<Expr>, TempId, Expr),
}

struct Converter<'a> {
    folder: Folder<'a>,
    known: Known,
    sensing: Vec<SenseOp>,
    next_temp: usize,
    /// Where each query is reached, and where each pause holds.
    gives_up: Vec<Expr>,
    /// Whether it asks queries, and does not give up at them.
    asks: bool,
}

/// Only the temps that are bools are computed, and all of those that the phase assigns.
/// Beside them comes the condition that it would ask the game or find a state paused. Then they are
/// no use, so they and all that follows can take it that nothing is paused.
pub(super) fn without_branches(program: &Program) -> Option<(Vec<SenseOp>, Expr)> {
    within(program, FUEL)
}

/// The same, with this much work allowed.
pub(super) fn within(program: &Program, fuel: usize) -> Option<(Vec<SenseOp>, Expr)> {
    let mut converter = Converter::new(program, fuel);
    converter.block(&program.procs[program.phases.sense].body, &Expr::TRUE)?;
    let gives_up = match Expr::any(std::mem::take(&mut converter.gives_up)) {
        Expr::Const(always) => (!always.is_true()).then_some(Expr::FALSE)?,
        sometimes => converter.held(sometimes),
    };
    Some((converter.sensing, gives_up))
}

/// Sensing with its queries, if it never gives up and each query has the same arguments throughout.
/// The step's memory of the answers then lets sensing be done over without asking anything twice.
pub(super) fn asking(program: &Program) -> Option<Vec<SenseOp>> {
    let mut converter = Converter::new(program, FUEL);
    converter.asks = true;
    converter.block(&program.procs[program.phases.sense].body, &Expr::TRUE)?;
    converter.gives_up.is_empty().then_some(converter.sensing)
}

/// Statements that only assign vars and locals, each for when its node is active.
pub(super) fn arithmetic<'a>(
    program: &Program,
    statements: impl Iterator<Item = (NodeId, &'a Stmt)>,
) -> Option<Vec<SenseOp>> {
    let mut converter = Converter::new(program, FUEL);
    converter.known = Known::after_sensing(program, &[]);
    for (node, stmt) in statements {
        let is_active = match node {
            NodeId::ROOT => Expr::TRUE,
            _ => Expr::In(node),
        };
        converter.block(std::slice::from_ref(stmt), &is_active)?;
    }
    Some(converter.sensing)
}

impl Known {
    /// What is known of the temps once these operations have run.
    pub fn after_sensing(program: &Program, sensing: &[SenseOp]) -> Self {
        let mut known = Self::default();
        for op in sensing {
            if let SenseOp::Set(Place::Temp(temp), _) = op {
                known.forget(*temp);
            }
        }
        let dt = program.temps.position(|temp| temp.role == TempRole::Dt);
        if let Some(dt) = dt {
            known.temps.insert(dt, Expr::TickDt);
        }
        known
    }
}

impl<'a> Converter<'a> {
    fn new(program: &'a Program, fuel: usize) -> Self {
        Self {
            folder: Folder { program, fuel },
            known: Known::default(),
            sensing: Vec::new(),
            next_temp: program.temps.len(),
            gives_up: Vec::new(),
            asks: false,
        }
    }

    /// Adds operations that have the block's effect where `enabled` is true, and otherwise none.
    fn block(&mut self, block: &[Stmt], enabled: &Expr) -> Option<()> {
        let program = self.folder.program;
        let and = |condition| Expr::all([enabled.clone(), condition]);
        for (position, stmt) in block.iter().enumerate().filter(|it| matters(program, it.1)) {
            self.folder.spend()?;
            match stmt {
                Stmt::AdvanceTimers if *enabled == Expr::TRUE => {
                    self.sensing.push(SenseOp::Advance)
                }
                Stmt::Set(Place::Temp(temp), Expr::TickDt) if *enabled == Expr::TRUE => {
                    self.known.temps.insert(*temp, Expr::TickDt);
                }
                Stmt::Ask(query, arguments, temp) if self.asks => {
                    self.ask(*query, arguments, *temp, enabled)?;
                }
                Stmt::Ask(..) if *enabled != Expr::FALSE => {
                    self.gives_up.push(enabled.clone());
                    return self.block(&block[position + 1..], &Expr::FALSE);
                }
                Stmt::Ask(..) | Stmt::Restart(_) | Stmt::AdvanceTimers | Stmt::Advance(_)
                    if *enabled == Expr::FALSE => {}
                Stmt::Set(Place::Temp(temp), condition) if is_pause(program, *temp) => {
                    if *enabled != Expr::FALSE {
                        let is_paused = and(self.value(condition)?);
                        let is_paused = self.held(is_paused);
                        self.gives_up.push(is_paused);
                    }
                }
                // Past a query, all that is needed is that each temp has some value.
                Stmt::Set(place, _) if *enabled == Expr::FALSE => {
                    if let Place::Temp(temp) = *place
                        && self.known.temps.get(&temp).is_none()
                    {
                        self.sensing.push(SenseOp::Set(*place, Expr::FALSE));
                        self.known.forget(temp);
                    }
                }
                Stmt::If(..) if *enabled == Expr::FALSE => {
                    stmt.blocks()
                        .into_iter()
                        .try_for_each(|it| self.block(it, enabled))?;
                }
                Stmt::Restart(timer) => self
                    .sensing
                    .push(SenseOp::RestartIf(*timer, enabled.clone())),
                Stmt::Set(place @ Place::Temp(temp), value) if is_local(program, *temp) => {
                    let value = self.value(value)?;
                    self.sensing.push(SenseOp::Set(*place, value));
                    self.known.forget(*temp);
                }
                Stmt::Set(place @ Place::Var(var), value) if !is_bool(program, *place) => {
                    let (ty, new) = (program.machine.vars[*var].ty, self.value(value)?);
                    let value = Expr::choose(ty, enabled.clone(), new, Expr::Get(*place));
                    self.sensing.push(SenseOp::Set(*place, value));
                }
                Stmt::Set(place, value) if is_bool(program, *place) => {
                    let old = self.value(&Expr::Get(*place))?;
                    let kept = Expr::all([!enabled.clone(), old]);
                    let value = Expr::any([and(self.value(value)?), kept]);
                    self.sensing.push(SenseOp::Set(*place, value));
                    if let Place::Temp(temp) = place {
                        self.known.forget(*temp);
                    }
                }
                Stmt::If(condition, then, otherwise) => {
                    let is_of_pause = reads_temp(condition, &|temp| is_pause(program, temp));
                    let condition = match self.value(condition)? {
                        settled @ Expr::Const(_) if is_of_pause => settled,
                        condition => self.held(condition),
                    };
                    self.block(then, &and(condition.clone()))?;
                    self.block(otherwise, &and(!condition))?;
                }
                Stmt::Match(Subject::Cursor(_), arms) => {
                    for (node, arm) in arms {
                        self.block(arm, &and(Expr::In(*node)))?;
                    }
                }
                Stmt::Run(proc) => self.block(&program.procs[*proc].body, enabled)?,
                _ => return None,
            }
        }
        Some(())
    }

    fn ask(
        &mut self,
        query: QueryId,
        arguments: &[Expr],
        temp: TempId,
        enabled: &Expr,
    ) -> Option<()> {
        let arguments = self.folder.fold_each(arguments, &self.known)?;
        let differs = |op: &SenseOp| matches!(op, SenseOp::AskIf(it, its, ..) if *it == query && *its != arguments);
        (arguments.iter().all(is_steady) && !self.sensing.iter().any(differs)).then_some(())?;
        // A Rust type may have no `Default` to stand for an answer that is not asked for.
        let ty = self.folder.program.machine.queries[query].ty;
        (!matches!(ty, Type::Host(_))).then_some(())?;
        self.sensing
            .push(SenseOp::AskIf(query, arguments, temp, enabled.clone()));
        self.known.forget(temp);
        Some(())
    }

    fn value(&mut self, expr: &Expr) -> Option<Expr> {
        let program = self.folder.program;
        // A temp that no operation computes would be taken for its zero.
        let is_unknown =
            |temp| !is_bool(program, Place::Temp(temp)) && self.known.temps.get(&temp).is_none();
        (!reads_temp(expr, &is_unknown)).then_some(())?;
        self.folder.fold(expr, &self.known)
    }

    /// The condition as it is now, since the operations under it may change what it reads.
    fn held(&mut self, condition: Expr) -> Expr {
        let place = Place::Temp(TempId::from_usize(self.next_temp));
        self.next_temp += 1;
        self.sensing.push(SenseOp::Set(place, condition));
        Expr::Get(place)
    }
}

/// Whether it is a plain value that sensing does not change.
fn is_steady(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Const(_) | Expr::Input(_) | Expr::Get(Place::Var(_))
    )
}

pub(super) fn is_pause(program: &Program, temp: TempId) -> bool {
    matches!(program.temps[temp].role, TempRole::Paused(_))
}

fn is_local(program: &Program, temp: TempId) -> bool {
    matches!(program.temps[temp].role, TempRole::Local(_))
}

fn is_bool(program: &Program, place: Place) -> bool {
    match place {
        Place::Latch(_) | Place::Flag(_) => true,
        Place::Var(var) => program.machine.vars[var].ty == Type::Bool,
        Place::Temp(temp) => program.temps[temp].ty == Type::Bool,
    }
}

/// Whether a statement does more than assign temps that nothing after them reads.
fn matters(program: &Program, stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Set(place @ Place::Temp(temp), value) => {
            is_bool(program, *place) || is_local(program, *temp) || *value == Expr::TickDt
        }
        Stmt::Run(proc) => program.procs[*proc]
            .body
            .iter()
            .any(|inner| matters(program, inner)),
        Stmt::Note(_) | Stmt::Plan(_) => false,
        Stmt::If(..) | Stmt::Match(..) => {
            (stmt.blocks().into_iter().flatten()).any(|inner| matters(program, inner))
        }
        _ => true,
    }
}

/// Where sensing, and the conditions after it, are evaluated: without branches, and with temps in locals.
pub(super) fn scope(machine: &'static str) -> Scope<'static> {
    Scope {
        step: Some(""),
        eager: true,
        selects: true,
        replace: Some(&|expr| match expr {
            Expr::Get(Place::Temp(temp)) => Some(local(*temp)),
            _ => None,
        }),
        ..Scope::between_steps(machine, "inputs")
    }
}

impl Printer<'_> {
    pub(super) fn sense_op(&self, out: &mut String, op: &SenseOp, scope: &Scope) {
        match op {
            SenseOp::Advance => self.block(out, &[Stmt::AdvanceTimers], scope),
            SenseOp::Set(Place::Temp(temp), value) => {
                let ty = self
                    .program
                    .temps
                    .get(*temp)
                    .filter(|it| it.ty != Type::Bool);
                let ty = ty.map(|it| format!(": {}", self.machine.types.rust_type(it.ty)));
                let (name, ty) = (local(*temp), ty.unwrap_or_default());
                put!(out, "let {name}{ty} = {};", self.expr(value, scope));
            }
            SenseOp::Set(place, value) => self.assign(out, *place, value, scope),
            SenseOp::AskIf(query, arguments, temp, condition) => {
                let query = &self.machine.queries[*query];
                let given = game::arguments(query).zip(arguments);
                let given =
                    given.map(|(name, it)| format!("let {name} = {};", self.expr(it, scope)));
                put!(
                    out,
                    "let {} = if {} {{ {} {} }} else {{ {} }};",
                    local(*temp),
                    self.expr(condition, scope),
                    String::from_iter(given),
                    game::recall(query, ""),
                    self.machine.types.rust_value(query.ty.zero())
                );
            }
            SenseOp::RestartIf(timer, condition) => {
                let (cell, condition) = (self.timer(*timer, scope), self.expr(condition, scope));
                let restarted = self.storage.clock(*timer);
                put!(
                    out,
                    "rt::fast::set_if({condition}, &mut {cell}, {restarted});"
                );
            }
        }
    }

    /// The field for a place that is not a temp.
    pub(super) fn place_field(&self, place: Place) -> Option<&String> {
        match place {
            Place::Var(var) => Some(&self.storage.vars[var]),
            Place::Latch(latch) => Some(&self.storage.latches[latch]),
            Place::Flag(flag) => Some(&self.storage.flags[flag]),
            Place::Temp(_) => None,
        }
    }

    /// The fields that these operations assign.
    pub(super) fn written_fields(&self, sensing: &[SenseOp]) -> Vec<&Field> {
        let storage = &self.storage;
        let is_written = |name: &String| {
            sensing.iter().any(|op| match *op {
                SenseOp::Advance => storage.cells.iter().any(|cell| cell == name),
                SenseOp::RestartIf(timer, _) => {
                    storage.cells[self.program.timers[timer].cell] == *name
                }
                SenseOp::Set(place, _) => self.place_field(place) == Some(name),
                SenseOp::AskIf(..) => false,
            })
        };
        let fields = storage.fields.iter();
        fields.filter(|field| is_written(&field.name)).collect()
    }
}

pub(super) fn local(temp: TempId) -> String {
    format!("temp{}", temp.index())
}
