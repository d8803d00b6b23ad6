//! Evaluates the step program's expressions to diagrams whose leaves are terms.

use index_vec::Idx;

use super::execute::Executor;
use super::placement::Placed;
use super::queries::Game;
use super::slot::Slot;
use super::storage::node_leaf;
use crate::logic::{Budgeted, Dd, Logic, Range, Source, Term};
use fsm_dsl_ir::model::{NodeId, Supplied, Type, Value};
use fsm_dsl_ir::program::Expr;

/// What making or comparing a term costs, in steps of a diagram.
const TERM_WORK: usize = 6;

impl Executor<'_> {
    pub fn eval(&mut self, expr: &Expr) -> Budgeted<Dd> {
        self.nested(|this| this.eval_here(expr))
    }

    fn eval_here(&mut self, expr: &Expr) -> Budgeted<Dd> {
        let (logic, machine) = (self.logic, &self.program.machine);
        match expr {
            Expr::Const(value) => Ok(self.constant(*value)),
            Expr::Input(id) => self.given(
                Source::Input(Supplied::Input(*id)),
                machine.inputs[*id].ty,
                Placed::Input(*id),
            ),
            Expr::Payload(event, field) => match &self.payload {
                Some(payload) => Ok(payload[*field]),
                None => {
                    let ty = machine.events[*event].fields[*field].ty;
                    self.given(Source::Payload(*event, *field), ty, Placed::Payload(*event))
                }
            },
            Expr::Ask(query, arguments) => self.named_answer(*query, arguments),
            Expr::TickDt => Ok(logic.leaf(self.kinds.dt.0)),
            Expr::Get(place) => self.read_here(self.index_of(*place)),
            Expr::Function(function) => {
                if self.functions[*function].0 != self.version {
                    let value = self.eval(&self.program.functions[*function].body)?;
                    self.functions[*function] = (self.version, value);
                }
                Ok(self.functions[*function].1)
            }
            Expr::In(node) => self.is_in(*node),
            Expr::Random(ty, ends) => self.draw(*ty, ends),
            Expr::If(_, parts) => {
                let [condition, then, otherwise] = &**parts;
                logic.choose(
                    self.eval(condition)?,
                    self.eval(then)?,
                    self.eval(otherwise)?,
                )
            }
            Expr::ByState(nodes, values) => {
                let mut value = self.eval(&values[nodes.len()])?;
                logic.spend(nodes.len() / 4)?;
                for (node, setting) in nodes.iter().zip(values).rev() {
                    let is_active = self.is_in(*node)?;
                    if is_active != Dd::FALSE {
                        value = logic.choose(is_active, self.eval(setting)?, value)?;
                    }
                }
                Ok(value)
            }
            Expr::RouteIn(routes) => self.is_among(
                self.route(),
                routes.start.index() as u64,
                routes.end.index() as u64,
            ),
            Expr::Elapsed(timer) | Expr::Left(timer) => self.read_timer(*timer),
            Expr::Not(operand) => logic.not(self.eval(operand)?),
            Expr::All(operands) => operands
                .iter()
                .rev()
                .try_fold(Dd::TRUE, |all, operand| logic.and(self.eval(operand)?, all)),
            Expr::Any(operands) => operands
                .iter()
                .rev()
                .try_fold(Dd::FALSE, |any, operand| logic.or(self.eval(operand)?, any)),
            Expr::Compare(comparison, _) => self.combine(expr.operands(), &|terms| {
                logic.compare(terms[0], *comparison, terms[1])
            }),
            Expr::Apply(op, operands) => {
                let apply = match self.kinds.game {
                    Game::Any => Logic::apply,
                    Game::Steady => Logic::apply_to_finite,
                };
                self.combine(
                    operands,
                    &|terms| Ok(logic.leaf(apply(logic, *op, terms).0)),
                )
            }
        }
    }

    fn constant(&self, value: Value) -> Dd {
        self.logic.leaf(self.logic.constant(value).0)
    }

    /// A value that the game gives.
    pub fn given(&self, source: Source, ty: Type, placed: Placed) -> Budgeted<Dd> {
        let range = match source {
            // The machine may have left NaN in it.
            Source::Input(Supplied::Var(var))
                if ty == Type::Float && self.storage.assigned.contains(&var) =>
            {
                Range::anything(ty)
            }
            _ => Range::of_type(ty, &self.program.machine.types),
        };
        let term = self
            .logic
            .unknown(source, ty, range, self.storage.placement.position(placed));
        match ty {
            Type::Bool => self.logic.reaches(term, 1),
            _ => Ok(self.logic.leaf(term.0)),
        }
    }

    /// Applies a function to each combination of the operands' terms.
    fn combine(
        &mut self,
        operands: &[Expr],
        apply: &dyn Fn(&[Term]) -> Budgeted<Dd>,
    ) -> Budgeted<Dd> {
        let mut values = Vec::new();
        for operand in operands {
            values.push(self.eval(operand)?);
        }
        self.combine_values(&values, apply)
    }

    pub fn combine_values(
        &self,
        values: &[Dd],
        apply: &dyn Fn(&[Term]) -> Budgeted<Dd>,
    ) -> Budgeted<Dd> {
        self.combine_from(values, Dd::TRUE, &mut Vec::new(), apply)
    }

    /// The first operands have the `chosen` terms where `given` holds. A combination that cannot
    /// occur, as of two bands of one var, is not made: its term would only slow all that follows.
    fn combine_from(
        &self,
        values: &[Dd],
        given: Dd,
        chosen: &mut Vec<Term>,
        apply: &dyn Fn(&[Term]) -> Budgeted<Dd>,
    ) -> Budgeted<Dd> {
        let logic = self.logic;
        let Some((&value, later)) = values.split_first() else {
            logic.spend(TERM_WORK)?;
            return apply(chosen);
        };
        let is_single = |value: &Dd| logic.as_leaf(*value).is_some();
        let is_free = is_single(&value) || (given == Dd::TRUE && later.iter().all(is_single));
        let cases = match is_free {
            true => None,
            false => Some(logic.cases(logic.choose(given, value, logic.leaf(u64::MAX))?)?),
        };
        logic.map(value, &mut |term| {
            let given = match &cases {
                None => given,
                Some(cases) => match cases.binary_search_by_key(&term, |case| case.0) {
                    Ok(at) => cases[at].1,
                    Err(_) => return Ok(Dd::FALSE),
                },
            };
            chosen.push(Term(term));
            let result = self.combine_from(later, given, chosen, apply);
            chosen.pop();
            result
        })
    }

    pub fn is_in(&mut self, node: NodeId) -> Budgeted<Dd> {
        // A machine that holds regions has started once its first region has.
        let region = self.program.region_of[node].unwrap_or(Idx::from_usize(0));
        self.points_into(self.storage.index(Slot::Cursor(region)), node)
    }

    /// Whether a cursor or memory is on this node or inside it.
    pub fn points_into(&mut self, index: usize, node: NodeId) -> Budgeted<Dd> {
        let last = self.program.machine.nodes[node].last;
        self.is_among(index, node_leaf(Some(node)), node_leaf(Some(last)) + 1)
    }

    /// Whether the leaf of a cursor, a memory or the route is in `start..end`.
    pub fn is_among(&mut self, index: usize, start: u64, end: u64) -> Budgeted<Dd> {
        let (logic, stored) = (self.logic, self.storage.stored.get(index));
        let is_among = |value| {
            if let Some(leaf) = logic.as_leaf(value) {
                return Ok(Dd::of((start..end).contains(&leaf)));
            }
            match stored.filter(|stored| stored.before == value) {
                Some(stored) => {
                    let [start, end] =
                        [start, end].map(|at| stored.leaves.partition_point(|&leaf| leaf < at));
                    stored.digits.within(logic, start as u64, end as u64)
                }
                None => logic.map(value, &mut |leaf| Ok(Dd::of((start..end).contains(&leaf)))),
            }
        };
        let value = self.path.values[index];
        self.joins.test(logic, value, (start, end), &is_among)
    }
}
