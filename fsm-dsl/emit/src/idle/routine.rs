//! A short way through the ticks in which only `update` blocks run, for machines that these leave
//! with no idle test. Such a tick has to jump on the state anyway, but needs no agenda and no search.

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{
    Block, Expr, FlagId, Place, Program, RegionId, Stmt, TempRole, walk_block,
};
use index_vec::Idx;

use super::wakes::Wakes;
use super::{MOST_COST, cost, resting_states};
use crate::arms::Arm;
use crate::expr::Scope;
use crate::fold::Known;
use crate::printer::Printer;
use crate::sensing::{self, SenseOp};
use crate::storage::Field;

/// It is copied into each caller, so it is kept to the size of a `match` that one would write.
const MOST_CODE: usize = 4 * MOST_COST;

/// A tick is routine if, after sensing, no rule of the active states can fire.
pub struct Routine {
    sensing: Vec<SenseOp>,
    /// Whether sensing has a query to ask or finds a pause.
    gives_up: Expr,
    /// Each innermost state that has such ticks, the condition of one, and the `update` blocks.
    states: Vec<(NodeId, Expr, Block)>,
}

impl Routine {
    /// `None` for a machine with regions or without `update`, and if there would be too much code.
    ///
    /// A [flat](crate::inlining) tick is as short by itself, unless its sensing branches to ask.
    pub fn derive(program: &Program, is_flat: bool) -> Option<Self> {
        let [region] = &program.regions.raw[..] else {
            return None;
        };
        (region.nodes[0] == NodeId::ROOT).then_some(())?;
        let (sensing, gives_up) = sensing::without_branches(program)?;
        (!is_flat || gives_up != Expr::FALSE).then_some(())?;
        let known = Known::after_sensing(program, &sensing);
        let (mut states, mut size) = (Vec::new(), 0);
        for state in resting_states(program, &region.nodes) {
            let known = Known {
                cursor: Some(state),
                ..known.clone()
            };
            if let Some((is_routine, update)) = of_state(program, known, state) {
                size += cost(&is_routine);
                walk_block(&update, &mut |stmt| {
                    size += 1 + stmt.exprs().into_iter().map(cost).sum::<usize>()
                });
                (size <= MOST_CODE).then_some(())?;
                states.push((state, is_routine, update));
            }
        }
        let has_update = states.iter().any(|(.., update)| !update.is_empty());
        has_update.then_some(Self {
            sensing,
            gives_up,
            states,
        })
    }
}

fn of_state(program: &Program, known: Known, state: NodeId) -> Option<(Expr, Block)> {
    let mut wakes = Wakes::new(program, known);
    let mut update = Block::new();
    for node in program.machine.lineage(state) {
        wakes.code(&program.own[node].poll)?;
        update.splice(..0, program.own[node].update.iter().cloned());
    }
    // The rest need what lives for a step: the queue, the agenda or the remembered answers.
    let mut is_plain = true;
    walk_block(&update, &mut |stmt| {
        is_plain &= match stmt {
            Stmt::Set(Place::Temp(temp), _) => {
                matches!(program.temps[*temp].role, TempRole::Local(_))
            }
            _ => matches!(
                stmt,
                Stmt::If(..) | Stmt::Call(..) | Stmt::Set(Place::Var(_), _)
            ),
        };
    });
    wakes.when_done()?;
    let is_routine = Expr::all(wakes.causes.into_iter().map(|cause| !cause));
    (is_plain && is_routine != Expr::FALSE).then_some((is_routine, update))
}

impl Printer<'_> {
    /// Prints the method that is the whole of a routine tick.
    pub fn routine(&self, out: &mut String, routine: &Routine) {
        out.push_str(
            "/// Lets time pass, runs the `update` blocks and gives true, if no rule can fire.\n",
        );
        let head = format!(
            "#[inline(always)] fn {}(&mut self, tick_dt: u64, inputs: &Inputs, mut act: impl FnMut(Action)) -> bool",
            self.if_idle
        );
        self.method(out, &head, |out| self.routine_body(out, routine));
    }

    fn routine_body(&self, out: &mut String, routine: &Routine) {
        for lint in [
            "unused_mut",
            "unused_variables",
            "clippy::similar_names",
            "clippy::collapsible_if",
            "clippy::if_same_then_else",
            "clippy::if_not_else",
            "clippy::nonminimal_bool",
        ] {
            self.allow(lint, true);
        }
        let sensed = sensing::scope("next");
        out.push_str("let (mut next, dt) = (*self, tick_dt);\n");
        for op in &routine.sensing {
            self.sense_op(out, op, &sensed);
        }
        let sensed = Scope {
            eager: false,
            selects: false,
            ..sensed
        };
        let is_ordinary = Expr::any([
            Expr::Get(Place::Flag(FlagId::STOPPED)),
            routine.gives_up.clone(),
        ]);
        put!(
            out,
            "if {} {{ rt::fast::rarely(); return false; }}",
            self.expr(&is_ordinary, &sensed)
        );

        let mut keep = String::new();
        for Field { name, .. } in self.written_fields(&routine.sensing) {
            put!(keep, "self.{name} = next.{name};");
        }
        let updating = Scope {
            step: Some(""),
            ..Scope::between_steps("self", "inputs")
        };
        let arms = routine.states.iter().map(|(state, is_routine, update)| {
            let mut body = format!("{{\n{keep}");
            self.block(&mut body, update, &updating);
            Arm {
                guard: (*is_routine != Expr::TRUE).then(|| self.expr(is_routine, &sensed)),
                ..Arm::new(self.storage.run(*state).1, body + "true }")
            }
        });
        let region = RegionId::from_usize(0);
        let (ty, cursor) = (
            &self.storage.cursors[region].ty,
            self.cursor(region, &sensed),
        );
        out.push_str(&ty.matching(&cursor, arms.collect(), "{ rt::fast::rarely(); false }"));
    }
}
