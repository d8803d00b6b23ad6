//! When a node's own code does something in a tick.

use fsm_dsl_ir::model::{Comparison, NodeId, Value};
use fsm_dsl_ir::program::{Expr, Note, Place, Program, Stmt, TempRole, Turn};

use super::cost;
use crate::fold::{Folder, Known, reads_clock};

/// The work allowed for one state. If that is not enough, it is never idle.
const FUEL: usize = 1_000;

/// Collects conditions of which one is true if any of the code has an effect. It may name too many.
///
/// Only the first effect matters, so each statement is taken to run as if none had come before it.
pub struct Wakes<'a> {
    folder: Folder<'a>,
    pub known: Known,
    pub causes: Vec<Expr>,
}

impl<'a> Wakes<'a> {
    pub fn new(program: &'a Program, known: Known) -> Self {
        Self {
            folder: Folder {
                program,
                fuel: FUEL,
            },
            known,
            causes: Vec::new(),
        }
    }

    /// Adds that the machine has finished, since sensing must not change one that has.
    pub fn when_done(&mut self) -> Option<()> {
        let done = &self.folder.program.done[NodeId::ROOT];
        self.causes.push(self.folder.fold(done, &self.known)?);
        Some(())
    }

    /// `None` if that is too much work.
    pub fn code(&mut self, code: &[Stmt]) -> Option<()> {
        for stmt in code {
            self.known.routes.clear();
            match stmt {
                Stmt::Turn(Turn::Polled, rules) => self.code(rules)?,
                _ => self.block(std::slice::from_ref(stmt), &Expr::TRUE)?,
            }
        }
        Some(())
    }

    fn block(&mut self, block: &[Stmt], reached: &Expr) -> Option<()> {
        let program = self.folder.program;
        for stmt in block.iter().filter(|_| *reached != Expr::FALSE) {
            self.folder.spend()?;
            match stmt {
                Stmt::If(condition, then, otherwise) => {
                    let condition = self.folder.fold(condition, &self.known)?;
                    self.block(then, &Expr::all([reached.clone(), condition.clone()]))?;
                    self.block(otherwise, &Expr::all([reached.clone(), !condition]))?;
                }

                Stmt::Turn(Turn::Timed(rule), _) => {
                    let may_fire = self.folder.may_fire(*rule, &self.known, reads_clock)?;
                    self.causes.push(Expr::all([reached.clone(), may_fire]));
                }
                Stmt::Run(proc) => self.block(&program.procs[*proc].body, reached)?,
                Stmt::SetRoute(route) => self.known.routes.push((reached.clone(), *route)),
                // Whatever reads it comes after a pick, a score or a rule's firing, which are all causes.
                Stmt::Set(Place::Temp(temp), _)
                    if matches!(program.temps[*temp].role, TempRole::Taken(_)) => {}
                Stmt::Set(Place::Temp(temp), value)
                    if matches!(program.temps[*temp].role, TempRole::Local(_)) =>
                {
                    let value = self.folder.fold(value, &self.known)?;
                    // Each reading copies it, so that names of names could double again and again.
                    self.folder.fuel = self.folder.fuel.checked_sub(cost(&value))?;
                    self.known.temps.insert(*temp, value);
                }
                Stmt::Set(place @ Place::Temp(temp), Expr::Const(Value::Bool(value))) => {
                    let old = self.folder.fold(&Expr::Get(*place), &self.known)?;
                    let new = match value {
                        true => Expr::any([reached.clone(), old]),
                        false => Expr::all([!reached.clone(), old]),
                    };
                    self.known.temps.insert(*temp, new);
                }
                // Before any effect, only a choice returns, and its first route is the one that counts.
                Stmt::Return | Stmt::Plan(_) | Stmt::Note(Note::Held(_) | Note::Took(_)) => {}
                Stmt::Note(Note::Fired(rule)) if program.machine.rules[*rule].target.is_none() => {}
                // As in `when grounded { can_dash = true }`, which fires on most ticks.
                Stmt::Set(place @ Place::Var(_), Expr::Const(value))
                    if matches!(value, Value::Bool(_) | Value::Int(_)) =>
                {
                    let old = Expr::Get(*place);
                    let differs = match value {
                        Value::Bool(true) => !old,
                        Value::Bool(false) => old,
                        _ => Expr::compare(old, Comparison::NotEqual, Expr::Const(*value)),
                    };
                    self.causes.push(Expr::all([reached.clone(), differs]));
                }
                Stmt::Pick(..) => {
                    let chosen = self
                        .known
                        .routes
                        .iter()
                        .map(|(is_taken, _)| is_taken.clone());
                    self.causes
                        .push(Expr::all([reached.clone(), !Expr::any(chosen)]));
                }
                _ => {
                    self.causes.push(reached.clone());
                    break;
                }
            }
        }
        Some(())
    }
}
