//! A few states of one region among which a cycle may lie, and how it is narrowed down.
//!
//! The first look follows only the region's own waits, which in a real enemy leaves a handful of
//! states. Each later one follows more of what the ticks among those read.

use super::components::strongly_connected;
use super::motion::{Motion, is_luck};
use super::threshold::Threshold;
use super::ticks::{CyclicMoves, Focus, Ticks};
use super::zero_time::ZeroTime;
use crate::logic::{Budgeted, Dd, Logic, VariableKind};
use crate::step::Slot;
use fsm_dsl_ir::program::{RegionId, TimerId, TimerRole};
use fsm_dsl_ir::sorted::Set;

#[derive(Clone)]
pub struct Candidate<'z> {
    pub region: RegionId,
    /// Relates its numbers of the region's cursor to one another.
    pub moves_within: Dd,
    /// Every cycle among them keeps to these situations and inputs.
    pub situations: Dd,
    /// What the next look follows. `None` if it would see no more than the last.
    pub next_focus: Option<Focus>,
    /// What the last look saw.
    pub seen: Option<Ticks>,
    /// Each way in which it may go round, and from where. The first holds all the inputs.
    pub rounds: Vec<(Motion<'z>, Dd)>,
}

impl<'z> Candidate<'z> {
    /// All the states of a region.
    pub fn whole(zero_time: &ZeroTime<'z>, region: RegionId) -> Self {
        let step = zero_time.step;
        let times_a_rule = |&timer: &TimerId| {
            use TimerRole::{Elapsed, Lasting, Wait};
            let timer = &step.program.timers[timer];
            matches!(timer.role, Elapsed(_) | Lasting(_) | Wait(_))
                && step.program.region_of[timer.owner] == Some(region)
        };
        let slots = step.storage.stored.iter().enumerate().filter(|(_, it)| {
            it.slot == Slot::Cursor(region) || it.timers.iter().any(times_a_rule)
        });
        Self {
            region,
            moves_within: Dd::TRUE,
            situations: Dd::TRUE,
            next_focus: Some(Focus {
                slots: slots.map(|(index, _)| index).collect(),
                ..Focus::default()
            }),
            seen: None,
            rounds: Vec::new(),
        }
    }

    /// What is left of it when so much is followed.
    pub fn narrow(
        &self,
        zero_time: &ZeroTime<'z>,
        focus: &Focus,
        cyclic_moves: CyclicMoves,
        with_jitter: bool,
    ) -> Budgeted<Vec<Self>> {
        let logic = zero_time.step.logic;
        let ticks = Ticks::new(zero_time, self, focus, cyclic_moves)?;
        let rounds = self.find_rounds(zero_time, &ticks, with_jitter)?;
        let mut left = Dd::FALSE;
        for (motion, situations) in &rounds {
            let jittering = motion.jitter.as_ref().map(|threshold| threshold.variable);
            left = logic.or(
                left,
                logic.exists(*situations, &|it| Some(it) == jittering)?,
            )?;
        }
        let mut parts = Vec::new();
        for is_inside in self.components(zero_time, ticks.relation, left)? {
            let moves_within =
                logic.and(is_inside, logic.shift(is_inside, VariableKind::After)?)?;
            let situations = logic.all([is_inside, left, self.situations])?;
            if !logic.intersects(ticks.moves, logic.and(situations, moves_within)?)? {
                continue;
            }
            let mut own = rounds.clone();
            for (_, round) in &mut own {
                *round = logic.and(*round, situations)?;
            }
            own.retain(|(motion, round)| *round != Dd::FALSE || motion.jitter.is_none());
            parts.push(Self {
                region: self.region,
                moves_within,
                situations,
                next_focus: self.widened(&ticks, situations),
                seen: Some(ticks.clone()),
                rounds: own,
            });
        }
        Ok(parts)
    }

    /// First the cycles with the inputs held, and then those at each threshold.
    fn find_rounds(
        &self,
        zero_time: &ZeroTime<'z>,
        ticks: &Ticks,
        with_jitter: bool,
    ) -> Budgeted<Vec<(Motion<'z>, Dd)>> {
        let logic = zero_time.step.logic;
        let situations = ticks.situations;
        let held = Motion {
            logic,
            ticks: ticks.relation,
            possible: ticks.possible,
            jitter: None,
        };
        // Once no cycle holds all the inputs, only the thresholds that are left can make one.
        let may_oscillate = self.rounds.first().is_none_or(|round| round.1 != Dd::FALSE);
        let oscillating = match may_oscillate {
            true => held.lasting(situations, &[ticks.moves])?,
            false => Dd::FALSE,
        };
        let mut rounds = vec![(held.clone(), oscillating)];
        if !with_jitter {
            return Ok(rounds);
        }
        let left = self
            .rounds
            .iter()
            .filter_map(|round| round.0.jitter.as_ref());
        let mut cuts = logic.cuts(&[ticks.relation, ticks.restarts])?;
        cuts.retain(|cut| !ticks.steady.iter().any(|it| it.pins(zero_time.step, cut.0)));
        cuts.extend(left.clone().flat_map(Threshold::cuts));
        for threshold in Threshold::among(zero_time.step, &Set::from_iter(cuts)) {
            if !may_oscillate && !left.clone().any(|it| threshold.contains(it)) {
                continue;
            }
            let is_on_a_side = threshold.is_on_a_side(logic)?;
            let mut recurring = vec![ticks.moves];
            if may_oscillate {
                // A cycle on which the sides never differ is one with the inputs held.
                let differs = differs(logic, ticks, &threshold, situations)?;
                recurring.insert(0, logic.and(ticks.relation, differs)?);
            }
            let motion = Motion {
                jitter: Some(threshold),
                ..held
            };
            let lasting = motion.lasting(logic.and(situations, is_on_a_side)?, &recurring)?;
            rounds.push((motion, lasting));
        }
        Ok(rounds)
    }

    /// What to follow after a look that has left these situations.
    fn widened(&self, ticks: &Ticks, left: Dd) -> Option<Focus> {
        let mut focus = ticks.focus.clone();
        let reads_more = !focus.slots.is_superset(&ticks.reads);
        let was_widened = self.seen.as_ref().is_some_and(|it| it.focus.holds_inputs);
        if !focus.holds_inputs {
            // What is left says which waits are fresh.
            (focus.slots, focus.holds_inputs) = (Set::default(), true);
        } else if !focus.heeds_exits && (was_widened || !reads_more) {
            focus.heeds_exits = true;
        } else if reads_more {
            focus.slots.extend(ticks.reads.iter().copied());
        } else if ticks.is_simplified && !focus.is_exact {
            focus.is_exact = true;
        } else if ticks.unsteady.is_empty() || left == self.situations {
            // Otherwise a var may go only one way in what is left.
            return None;
        }
        Some(focus)
    }

    /// The groups of the cursor's numbers that lead to one another within these situations.
    fn components(&self, zero_time: &ZeroTime, relation: Dd, situations: Dd) -> Budgeted<Vec<Dd>> {
        let (step, logic) = (zero_time.step, zero_time.step.logic);
        let cursor = zero_time.regions[self.region].cursor;
        let edges = logic.and_exists(
            logic.and(relation, situations)?,
            logic.shift(situations, VariableKind::After)?,
            &|variable| step.slot_of(variable) != Some(cursor),
        )?;
        let digits = &step.storage.stored[cursor].digits;
        let mut successors = vec![Vec::new(); digits.size as usize];
        for from in zero_time.numbers_in(cursor, situations)? {
            let to = logic.shift(zero_time.at(cursor, from, edges)?, VariableKind::Before)?;
            let to = zero_time.numbers_in(cursor, to)?.into_iter();
            successors[from as usize] = to.map(|number| number as usize).collect();
        }
        let mut components = Vec::new();
        for numbers in strongly_connected(&successors) {
            let is_at = |all, &number| logic.or(all, digits.is(logic, number as u64)?);
            components.push(numbers.iter().try_fold(Dd::FALSE, is_at)?);
        }
        Ok(components)
    }

    /// Where one round begins whose conditions can all hold, for a tangle that is too much to go
    /// through for all inputs. Nothing follows from finding none.
    pub fn guess_a_round(&self, zero_time: &ZeroTime) -> Budgeted<Dd> {
        let (step, logic) = (zero_time.step, zero_time.step.logic);
        let cursor = zero_time.regions[self.region].cursor;
        let next = logic.simplify(step.next(cursor)?, self.situations)?;
        let numbers = zero_time.numbers_in(cursor, self.situations)?;
        'starts: for &start in &numbers {
            let (mut at, mut held, mut passed) = (start, Dd::TRUE, Set::default());
            while passed.insert(at) {
                let here = zero_time.at(cursor, at, next)?;
                let ways = logic.cases(logic.choose(held, here, logic.leaf(at))?)?;
                let ways = ways
                    .iter()
                    .filter(|way| way.0 != at && numbers.contains(&way.0));
                match ways.max_by_key(|way| passed.contains(&way.0)) {
                    Some(&way) => (at, held) = way,
                    None => continue 'starts,
                }
            }
            return logic.and(held, step.storage.stored[cursor].digits.is(logic, at)?);
        }
        Ok(Dd::FALSE)
    }
}

/// Those of the situations in which a tick depends on the side of a threshold.
fn differs(logic: &Logic, ticks: &Ticks, threshold: &Threshold, situations: Dd) -> Budgeted<Dd> {
    let mut differs = Dd::FALSE;
    for relation in [ticks.relation, ticks.restarts] {
        let [below, above] = threshold.on_each_side(logic, relation)?;
        differs = logic.or(differs, logic.choose(below, logic.not(above)?, above)?)?;
    }
    logic.and_exists(differs, situations, &|variable| {
        variable.is(VariableKind::After) || is_luck(logic, variable)
    })
}
