//! What ticks do to a region while no time passes and the inputs are held.

use std::rc::Rc;

use fsm_core::Chance;

use super::threshold::Threshold;
use crate::checks::analysis::Analysis;
use crate::logic::{Budgeted, Dd, Logic, Meaning, Source, Term, Variable, VariableKind};
use crate::slice::{Cone, Slice, closure, leading_to};
use crate::step::{Kinds, Moment, Slot, Step, node_of, soonest};
use fsm_dsl_ir::model::{Comparison, Machine, RuleId, Value};
use fsm_dsl_ir::program::{self, Occasion, Program, RegionId, TimingKind};
use fsm_dsl_ir::sorted::Map;

/// Its conditions are on a situation and on the inputs, which stay free throughout.
pub struct ZeroTimeTicks<'c, 'a> {
    pub analysis: &'c Analysis<'a>,
    pub slice: Rc<Slice<'a>>,
    /// What the region's cursor depends on. The slice may follow more.
    pub cone: Cone,
    pub cursor: usize,
    /// For each of its numbers, the first that looks the same to the player: the steps of a
    /// sequence differ only if their clips do.
    pub looks: Vec<u64>,
    pub thresholds: Vec<Threshold>,
    /// How many states may lie on a cycle.
    pub states: usize,
    /// Relates a situation that may lie on a cycle to those after a tick.
    ticks: Dd,
    /// Where a tick can change how the region looks, or fire a rule that [leaves at once](leaves_at_once).
    moves: Dd,
    /// The situations that `ticks` starts from.
    domain: Dd,
}

/// Ticks that repeat: one with constant inputs, or one on each side of a threshold.
pub struct Motion<'a> {
    logic: &'a Logic,
    /// Each tick's relation, and the key that it gives the jittering variable.
    ticks: Vec<(Dd, Option<(Variable, u64)>)>,
    moves: Dd,
    domain: Dd,
}

impl<'c, 'a> ZeroTimeTicks<'c, 'a> {
    /// `None` if the region's states form no cycle, whatever the inputs do.
    pub fn new(analysis: &'c Analysis<'a>, region: RegionId) -> Budgeted<Option<Self>> {
        let (logic, step) = (analysis.logic, analysis.step);
        let cursor = step.storage.index(Slot::Cursor(region));
        let stored = &step.storage.stored[cursor];
        let slice = analysis.slice_around(step.program.regions[region].nodes[0])?;
        let mut zero_time = Self {
            analysis,
            cone: Cone::default(),
            cursor,
            looks: looks(step.machine, &stored.leaves),
            thresholds: Vec::new(),
            states: 0,
            ticks: Dd::FALSE,
            moves: Dd::FALSE,
            domain: Dd::FALSE,
            slice,
        };
        let restarts = zero_time.freeze(leaves_at_once(step, region)?)?;
        if stored.digits.size == 1 && restarts == Dd::FALSE {
            return Ok(None);
        }
        let ticks = logic.and(
            zero_time.freeze(zero_time.slice.relate(Dd::TRUE, &Ok, &|_| true)?)?,
            zero_time.slice.reachable,
        )?;
        let ticks = logic.and(ticks, zero_time.usual_inputs(ticks)?)?;

        let (mut from_each, mut successors) = (Vec::new(), Vec::new());
        let numbers: Vec<u64> = (0..stored.digits.size).collect();
        let (after, nowhere) = (
            stored.digits.after().select(logic, &numbers)?,
            logic.leaf(u64::MAX),
        );
        let is_cursor = |variable: Variable| step.slot_of(variable) == Some(cursor);
        for &number in &numbers {
            let here = |variable: Variable| {
                (variable.is(VariableKind::Before) && is_cursor(variable))
                    .then(|| stored.digits.digit(variable, number))
            };
            let from_here = logic.restrict(ticks, &here)?;
            let to = logic.exists(from_here, &|variable| !is_cursor(variable))?;
            let mut to = logic.leaves(logic.choose(to, after, nowhere)?)?;
            let may_restart = logic.intersects(from_here, logic.restrict(restarts, &here)?)?;
            to.retain(|&to| (to != number || may_restart) && to != u64::MAX);
            from_each.push(from_here);
            successors.push(to);
        }
        let mut tested_in: Map<(Variable, u64), Dd> = Map::default();
        for number in between_cycles(&successors) {
            let is_here = stored.digits.is(logic, number as u64)?;
            zero_time.domain = logic.or(zero_time.domain, is_here)?;
            zero_time.states += 1;
            for cut in logic.cuts(&[from_each[number]])? {
                if cut.0.is(VariableKind::Number) {
                    let states = tested_in.get_or_insert_with(cut, || Dd::FALSE);
                    *states = logic.or(*states, is_here)?;
                }
            }
        }
        if zero_time.domain == Dd::FALSE {
            return Ok(None);
        }
        zero_time.cone = analysis.slicer.cone(&[stored.before, restarts])?;
        zero_time.cone.slots.insert(cursor);
        zero_time.thresholds = Threshold::among(analysis, &tested_in)?;
        zero_time.ticks = logic.and(ticks, zero_time.domain)?;
        zero_time.domain = logic.and(zero_time.domain, zero_time.slice.reachable)?;
        let mut alike = vec![Dd::FALSE; numbers.len()];
        for (&number, &look) in numbers.iter().zip(&zero_time.looks) {
            let is_next = stored.digits.after().is(logic, number)?;
            alike[look as usize] = logic.or(alike[look as usize], is_next)?;
        }
        let look = stored.digits.select(logic, &zero_time.looks)?;
        let stays = logic.map(look, &mut |look| Ok(alike[look as usize]))?;
        zero_time.moves = logic.and_exists(
            zero_time.ticks,
            logic.implies(stays, restarts)?,
            &|variable| variable.is(VariableKind::After),
        )?;
        Ok(Some(zero_time))
    }

    /// A condition on a step, for some tick of no length, in terms of situations and inputs.
    pub fn freeze(&self, condition: Dd) -> Budgeted<Dd> {
        let (logic, kinds) = (self.analysis.logic, self.analysis.step.kinds);
        let in_a_tick = logic.restrict(
            condition,
            &|variable| match variable.is(VariableKind::Step) {
                true => Some(kinds.digits.digit(variable, Kinds::TICK)),
                false => (variable.is(VariableKind::Number)
                    && logic.meaning(variable) == Meaning::Value(kinds.dt))
                .then_some(0),
            },
        )?;
        logic.exists(in_a_tick, &|variable| {
            !self.slice.follows(variable) && !logic.is_of_inputs(variable)
        })
    }

    /// What a designer takes for granted of the inputs in `ticks`: no wait that they set is zero,
    /// and no radius that is scaled is negative.
    fn usual_inputs(&self, ticks: Dd) -> Budgeted<Dd> {
        let (logic, step, machine) = (
            self.analysis.logic,
            self.analysis.step,
            self.analysis.machine,
        );
        let mut waits = Vec::new();
        for cooldown in &machine.cooldowns {
            waits.push(step.program.expr(&cooldown.duration));
        }
        for latch in &machine.latches {
            for phrase in [&latch.on, &latch.off] {
                if let Some(wait) = &phrase.lasting {
                    waits.push(step.program.expr(wait));
                }
            }
        }
        for rule in &step.program.rules {
            if let Some(timing) = &rule.timing {
                waits.extend(timing.wait.exprs().into_iter().cloned());
            }
        }
        waits.retain(|wait| !matches!(wait, program::Expr::Const(_)));
        let mut conditions = step.order.usual.clone();
        for wait in waits {
            let is_some = program::Expr::compare(
                wait,
                Comparison::Greater,
                program::Expr::Const(Value::Duration(0)),
            );
            conditions.push(step.eval_lowered(Moment::Before, &is_some)?);
        }
        let mut usual = Dd::TRUE;
        if conditions.is_empty() {
            return Ok(usual);
        }
        let read = logic.support(&[ticks])?;
        for condition in conditions {
            let condition = logic.exists(condition, &|variable| {
                !logic.is_of_inputs(variable) || read.binary_search(&variable).is_err()
            })?;
            if logic.intersects(condition, ticks)? {
                usual = logic.and(usual, condition)?;
            }
        }
        Ok(usual)
    }

    pub fn motion(&self) -> Motion<'a> {
        Motion {
            logic: self.analysis.logic,
            ticks: vec![(self.ticks, None)],
            moves: self.moves,
            domain: self.domain,
        }
    }

    /// The motion for one random choice of inputs, and the condition that they are chosen.
    pub fn sample(&self, seed: u64) -> Budgeted<(Motion<'a>, Dd)> {
        let (logic, mut chance) = (self.analysis.logic, Chance::seeded(seed));
        let (cuts, mut inputs) = (logic.cuts(&[self.moves])?, Dd::TRUE);
        for cuts in cuts
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|cuts| cuts[0].0.is(VariableKind::Number))
        {
            let (variable, above) = (cuts[0].0, chance.between(0, cuts.len() as u64 + 1) as usize);
            let start = above.checked_sub(1).map_or(0, |below| cuts[below].1);
            let end = cuts.get(above).map_or(u64::MAX, |cut| cut.1);
            inputs = logic.and(inputs, logic.within(variable, start, end)?)?;
        }
        let [ticks, moves] = [self.ticks, self.moves].map(|all| logic.simplify(all, inputs));
        Ok((
            Motion {
                logic,
                ticks: vec![(ticks?, None)],
                moves: moves?,
                domain: self.domain,
            },
            inputs,
        ))
    }

    /// It covers only what follows from the states that test the threshold, so that a large
    /// machine is not gone through once for each.
    pub fn jittering(&self, threshold: &Threshold) -> Budgeted<Motion<'a>> {
        let (logic, variable) = (self.analysis.logic, threshold.variable);
        let is_near = logic.within(variable, threshold.sides[0], threshold.sides[1] + 1)?;
        let domain = closure(
            logic,
            logic.and(threshold.tested_in, self.domain)?,
            &|from| {
                let is_quantified =
                    |other: Variable| other.is(VariableKind::Before) || other == variable;
                logic.shift(
                    logic.and_exists(logic.and(from, is_near)?, self.ticks, &is_quantified)?,
                    VariableKind::Before,
                )
            },
        )?;
        let (mut ticks, near) = (Vec::new(), logic.and(self.ticks, domain)?);
        for key in threshold.sides {
            ticks.push((logic.fix(near, variable, key)?, Some((variable, key))));
        }
        Ok(Motion {
            logic,
            ticks,
            moves: logic.and(self.moves, domain)?,
            domain,
        })
    }

    /// Whether a tick from here depends on more of a var than its band.
    pub fn reads_vars_closely(
        &self,
        stored_key: &dyn Fn(Variable) -> Option<u64>,
    ) -> Budgeted<bool> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let is_numeric = |&index: &usize| matches!(step.storage.stored[index].slot, Slot::Var(_));
        if !self.cone.slots.iter().any(is_numeric) {
            return Ok(false);
        }
        let here = |variable: Variable| match variable.is(VariableKind::Step) {
            true => Some(step.kinds.digits.digit(variable, Kinds::TICK)),
            false if logic.meaning(variable) == Meaning::Value(step.kinds.dt) => Some(0),
            false => stored_key(variable),
        };
        for &index in self.cone.slots.iter() {
            for variable in logic.support(&[logic.restrict(step.next(index)?, &here)?])? {
                let is_var = |&unknown: &Term| {
                    matches!(logic.source(unknown), Some(Source::Var(..) | Source::Lost))
                };
                if logic.unknowns(variable).iter().any(is_var) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Motion<'_> {
    /// Where the cursor can always move again, whatever chance does.
    pub fn unsettled(&self) -> Budgeted<Dd> {
        let logic = self.logic;
        let can_move = self.leading_to(self.within_a_round(self.moves)?)?;
        // The facts may rule out one side of a threshold, and then there is no round at all.
        let goes_on = logic.and(can_move, self.round_before(Dd::TRUE)?)?;
        logic.without(self.domain, self.leading_to(logic.not(goes_on)?)?)
    }

    /// Where a condition is met at one of the ticks of the next round.
    pub fn within_a_round(&self, condition: Dd) -> Budgeted<Dd> {
        let (logic, mut found) = (self.logic, Dd::FALSE);
        for &(tick, side) in self.ticks.iter().rev() {
            let now = side.map_or(Ok(condition), |(variable, key)| {
                logic.fix(condition, variable, key)
            })?;
            found = logic.or(now, leading_to(logic, tick, found)?)?;
        }
        Ok(found)
    }

    /// The goal, and whatever leads to it in any number of rounds.
    pub fn leading_to(&self, goal: Dd) -> Budgeted<Dd> {
        closure(self.logic, goal, &|goal| self.round_before(goal))
    }

    fn round_before(&self, mut goal: Dd) -> Budgeted<Dd> {
        for (tick, _) in self.ticks.iter().rev() {
            goal = leading_to(self.logic, *tick, goal)?;
        }
        Ok(goal)
    }
}

fn looks(machine: &Machine, leaves: &[u64]) -> Vec<u64> {
    let mut firsts = Map::default();
    let first_like = |(number, &leaf)| {
        let look = node_of(leaf).map(|node| (machine.shown_as(node), machine.nodes[node].clip));
        *firsts.get_or_insert_with(look, || number)
    };
    (0..).zip(leaves).map(first_like).collect()
}

/// Whether a rule can undo a move in the tick that made it: it is an `on done` or a sequence's `->`.
pub fn follows_at_once(program: &Program, rule: RuleId) -> bool {
    matches!(program.rules[rule].occasion, Occasion::Done(_))
        && !program.machine.rules[rule].goes_onward()
}

/// The steps that fire one of a region's rules that has a target and may have no wait.
fn leaves_at_once(step: &Step, region: RegionId) -> Budgeted<Dd> {
    let (program, machine) = (step.program, step.machine);
    let nodes = program.regions[region].nodes.iter();
    let rules = nodes.flat_map(|&node| &machine.nodes[node].rules);
    let instant = rules.filter(|&&rule| {
        let is_once =
            matches!(&program.rules[rule].timing, Some(timing) if timing.kind == TimingKind::Once);
        machine.rules[rule].target.is_some()
            && (follows_at_once(program, rule) || (is_once && soonest(program, rule) == 0))
    });
    step.logic.any(instant.map(|&rule| step.seen.fired[rule]))
}

/// The nodes of a graph that both follow from a cycle and lead to one.
fn between_cycles(successors: &[Vec<u64>]) -> Vec<usize> {
    let mut links = vec![[Vec::new(), Vec::new()]; successors.len()];
    for (from, successors) in successors.iter().enumerate() {
        for &to in successors {
            links[from][0].push(to as usize);
            links[to as usize][1].push(from);
        }
    }
    let mut counts: Vec<_> = links
        .iter()
        .map(|[out, into]| [out.len(), into.len()])
        .collect();
    let mut is_kept = vec![true; links.len()];
    let mut pending: Vec<_> = (0..links.len()).collect();
    while let Some(node) = pending.pop() {
        if is_kept[node] && counts[node].contains(&0) {
            is_kept[node] = false;
            for (direction, others) in links[node].iter().enumerate() {
                for &other in others {
                    counts[other][1 - direction] -= 1;
                    pending.push(other);
                }
            }
        }
    }
    (0..links.len()).filter(|&node| is_kept[node]).collect()
}
