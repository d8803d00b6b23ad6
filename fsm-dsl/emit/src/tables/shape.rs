//! Outcomes that share their code. Most moves differ only in constants, and looking those up
//! costs less than a jump that cannot be predicted.

use fsm_core::arith::Micros;
use fsm_dsl_ir::model::{NodeId, Op, Value, VariantId};
use fsm_dsl_ir::program::{Block, CellId, Expr, FlagId, Place, Program, RegionId, Stmt, Wait};
use fsm_dsl_ir::sorted::Map;
use index_vec::Idx;

use super::moment::LATE;
use super::tree::{Tree, edit_terms, exprs_mut};
use crate::footprint::{Footprint, Part};

/// With one more for the enemy's turn, as many as the runtime lists for an outcome.
const MOST_ACTIONS: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub region: RegionId,
    /// The code of each, with all its constants zero.
    pub skeleton: Block,
    pub endings: Vec<Ending>,
}

/// All that one outcome does between the sensing and the meters, in this order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ending {
    pub code: Block,
    /// What follows from the game's answers. With it there are no stores or actions.
    pub asking: Option<Tree<Block>>,
    pub stores: Map<Target, Store>,
    /// Those whose values are the same for every enemy.
    pub actions: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Cursor(RegionId),
    Cell(CellId),
    Flag(FlagId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Store {
    Cursor(RegionId, Option<NodeId>),
    /// Less [`LATE`], if the code sets that.
    Cell(Micros),
    Flag(bool),
}

impl Ending {
    /// Drops what nothing reads, and sinks each store of a constant that no later code can notice.
    pub fn of(program: &Program, code: Block) -> Self {
        let has_moment = sets_lateness(&code);
        let mut ending = Self::default();
        let (mut read, mut overwritten) = (Footprint::default(), Footprint::default());
        let (mut remembered, mut is_in_turn) = (Vec::new(), false);
        for stmt in code.into_iter().rev() {
            let mut writes = Footprint::default();
            writes.add_writes(program, &stmt);
            let is_needed = writes.meets(&read) || writes.0.contains(&Part::Chance);
            let is_temp = matches!(stmt, Stmt::Set(Place::Temp(_), _));
            let is_asked = matches!(stmt, Stmt::Ask(..));
            if !is_needed && !is_asked && (is_temp || writes.meets(&overwritten)) {
                continue;
            }
            for part in writes.0.into_iter().filter(|it| *it != Part::Chance) {
                read.0.remove(&part);
                overwritten.0.insert(part);
            }
            for expr in stmt.exprs() {
                read.add_reads(program, expr);
            }
            match (store(program, &stmt, has_moment), &stmt) {
                (Some((Target::Cursor(region), _)), _) if remembered.contains(&region) => {
                    ending.code.push(stmt);
                }
                (Some((target, value)), _) if !is_needed => {
                    ending.stores.get_or_insert_with(target, || value);
                }
                _ if is_common_action(&stmt)
                    && !is_in_turn
                    && ending.actions.len() < MOST_ACTIONS =>
                {
                    ending.actions.insert(0, stmt);
                }
                _ => {
                    if let Stmt::Remember(memory) = stmt {
                        remembered.push(program.memories[memory].region);
                    }
                    is_in_turn |= speaks(&stmt);
                    ending.code.push(stmt);
                }
            }
        }
        ending.code.reverse();
        ending
    }

    /// Whether the machine is left as sensing and meters leave it.
    pub fn is_passive(&self) -> bool {
        self.code.is_empty() && self.stores.iter().next().is_none() && self.asking.is_none()
    }

    /// Whether its code speaks to the game, and so has to wait for the enemy's turn.
    pub fn is_in_turn(&self) -> bool {
        self.asking.is_some() || self.code.iter().any(speaks)
    }

    pub fn statements(&self) -> Vec<&Stmt> {
        let forks = self.asking.iter().flat_map(Tree::statements);
        let leaves = self.asking.iter().flat_map(Tree::leaves).flatten();
        self.code.iter().chain(forks).chain(leaves).collect()
    }

    pub fn skeleton(&self) -> Block {
        let mut code = self.code.clone();
        for expr in code.iter_mut().flat_map(exprs_mut) {
            edit_terms(expr, &mut |term| match term {
                Expr::Const(Value::Bool(it)) => *it = false,
                Expr::Const(Value::Int(it)) => *it = 0,
                Expr::Const(Value::Float(it)) => *it = 0.0,
                Expr::Const(Value::Duration(it)) => *it = 0,
                Expr::Const(Value::Enum(_, it)) => *it = VariantId::from_usize(0),
                _ => {}
            });
        }
        code
    }
}

pub(super) fn sets_lateness(code: &[Stmt]) -> bool {
    (code.iter()).any(|stmt| matches!(stmt, Stmt::Set(place, _) if *place == LATE.place()))
}

pub(super) fn speaks(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Call(..) | Stmt::Play(_) | Stmt::Ask(..))
}

/// Whether it is an action that reads nothing but `dt`.
pub(super) fn is_common_action(stmt: &Stmt) -> bool {
    fn is_common(expr: &Expr) -> bool {
        match expr {
            Expr::Const(_) | Expr::TickDt => true,
            Expr::ByState(..) => false,
            _ => !expr.operands().is_empty() && expr.operands().iter().all(is_common),
        }
    }
    matches!(stmt, Stmt::Call(..) | Stmt::Play(_)) && stmt.exprs().into_iter().all(is_common)
}

fn store(program: &Program, stmt: &Stmt, has_moment: bool) -> Option<(Target, Store)> {
    Some(match *stmt {
        Stmt::SetCursor(region, node) => (Target::Cursor(region), Store::Cursor(region, node)),
        Stmt::Set(Place::Flag(flag), Expr::Const(it)) => {
            (Target::Flag(flag), Store::Flag(it.is_true()))
        }
        Stmt::Clear(cell) => (Target::Cell(cell), Store::Cell(0)),
        Stmt::Arm(timer, Wait::Exactly(ref left)) => {
            let wait = match left {
                Expr::Apply(Op::SubTime, sides) if sides[1] == LATE.get() => &sides[0],
                _ if has_moment => return None,
                _ => left,
            };
            let Expr::Const(Value::Duration(wait)) = *wait else {
                return None;
            };
            (Target::Cell(program.timers[timer].cell), Store::Cell(wait))
        }
        _ => return None,
    })
}
