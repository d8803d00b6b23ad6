//! The sensing phase with its branches turned into selects.

use index_vec::Idx;

use super::known::{Folder, Known, reads_temp};
use fsm_dsl_ir::model::Type;
use fsm_dsl_ir::program::{Expr, Place, Program, Stmt, Subject, TempId, TimerId};

/// Every enemy pays for every gate, whatever its state.
const FUEL: usize = 400;

/// One step of sensing. Gates run in order, and each of them always.
#[derive(Clone, Debug, PartialEq)]
pub enum Gate {
    /// [`Stmt::AdvanceTimers`].
    Advance,
    /// Assigns a bool. A temp may be one beyond [`Program::temps`], and is assigned before it is read.
    Set(Place, Expr),
    /// [`Stmt::Restart`], if the condition is true.
    RestartIf(TimerId, Expr),
}

struct Converter<'a> {
    folder: Folder<'a>,
    known: Known,
    gates: Vec<Gate>,
    next_temp: usize,
}

/// Only the temps that are bools are computed, and all of those that the phase assigns.
pub(super) fn gates(program: &Program) -> Option<Vec<Gate>> {
    let mut converter = Converter {
        folder: Folder {
            program,
            fuel: FUEL,
        },
        known: Known::default(),
        gates: Vec::new(),
        next_temp: program.temps.len(),
    };
    converter.block(&program.procs[program.phases.sense].body, &Expr::TRUE)?;
    Some(converter.gates)
}

/// Whether gates and atoms can evaluate this.
pub(super) fn can_evaluate(program: &Program, expr: &Expr) -> bool {
    !reads_temp(expr, &|temp| program.temps[temp].ty != Type::Bool)
}

impl Converter<'_> {
    /// Adds gates that have the block's effect where `enabled` is true, and otherwise none.
    fn block(&mut self, block: &[Stmt], enabled: &Expr) -> Option<()> {
        let program = self.folder.program;
        let and = |condition| Expr::all([enabled.clone(), condition]);
        for stmt in block.iter().filter(|stmt| matters(program, stmt)) {
            self.folder.spend()?;
            match stmt {
                Stmt::AdvanceTimers if *enabled == Expr::TRUE => self.gates.push(Gate::Advance),
                Stmt::Set(Place::Temp(temp), Expr::TickDt) if *enabled == Expr::TRUE => {
                    self.known.temps.insert(*temp, Expr::TickDt);
                }
                Stmt::Restart(timer) => self.gates.push(Gate::RestartIf(*timer, enabled.clone())),
                Stmt::Set(place, value) if is_bool(program, *place) => {
                    let old = self.value(&Expr::Get(*place))?;
                    let kept = Expr::all([!enabled.clone(), old]);
                    let value = Expr::any([and(self.value(value)?), kept]);
                    self.gates.push(Gate::Set(*place, value));
                    if let Place::Temp(temp) = place {
                        self.known.forget(*temp);
                    }
                }
                Stmt::If(condition, then, otherwise) => {
                    let condition = self.value(condition)?;
                    let condition = self.held(condition);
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

    fn value(&mut self, expr: &Expr) -> Option<Expr> {
        let program = self.folder.program;
        // A temp that no gate computes would be taken for its zero.
        let is_unknown =
            |temp| !is_bool(program, Place::Temp(temp)) && !self.known.temps.contains_key(&temp);
        (!reads_temp(expr, &is_unknown)).then_some(())?;
        self.folder.fold(expr, &self.known)
    }

    /// The condition as it is now, since the gates under it may change what it reads.
    fn held(&mut self, condition: Expr) -> Expr {
        let place = Place::Temp(TempId::from_usize(self.next_temp));
        self.next_temp += 1;
        self.gates.push(Gate::Set(place, condition));
        Expr::Get(place)
    }
}

fn is_bool(program: &Program, place: Place) -> bool {
    match place {
        Place::Latch(_) | Place::Flag(_) => true,
        Place::Var(var) => program.machine.vars[var].ty == Type::Bool,
        Place::Temp(temp) => program.temps[temp].ty == Type::Bool,
    }
}

/// Whether a statement does more than assign temps that no gate or atom reads.
fn matters(program: &Program, stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Set(place @ Place::Temp(_), value) => {
            is_bool(program, *place) || *value == Expr::TickDt
        }
        Stmt::Run(proc) => program.procs[*proc]
            .body
            .iter()
            .any(|inner| matters(program, inner)),
        Stmt::Note(_) => false,
        Stmt::If(..) | Stmt::Match(..) => {
            (stmt.blocks().into_iter().flatten()).any(|inner| matters(program, inner))
        }
        _ => true,
    }
}
