//! Why situations are still in doubt: the slots to follow next, or else words for the user.

use super::Claim;
use super::arena::Arena;
use super::moves::Moves;
use super::progress::is_number;
use crate::checks::doubt::Doubt;
use crate::findings::list;
use crate::logic::{Budgeted, Dd, Variable, VariableKind};
use crate::step::{Moment, Slot};
use fsm_dsl_ir::program::{TimerId, TimerRole};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::Set;

/// Kinds of slot, from what tends to be the cheapest to follow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    Wait,
    Other,
    Cooldown,
    Number,
    Region,
}

impl Claim<'_, '_> {
    /// Where a step may end the doubt, among these situations and by what all slots hold.
    fn exits(&self, moves: &Moves, situations: Dd) -> Budgeted<Dd> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let is_stored = |it: Variable| it.is(VariableKind::Before) && step.slot_of(it).is_some();
        let steps = logic.and(moves.legal, situations)?;
        let leaves = logic.and(steps, logic.shift(self.cleared()?, VariableKind::After)?)?;
        let leaves = moves.possible(&[&[leaves], &moves.relations[..]].concat(), &is_stored)?;
        let exits = logic.or(leaves, logic.and(steps, moves.enters)?)?;
        logic.exists(exits, &|variable| !is_stored(variable))
    }

    /// What the moves from these situations depend on.
    fn grounds(&self, arenas: &[Arena], situations: Dd) -> Budgeted<Vec<Dd>> {
        let mut parts = Vec::new();
        for Arena { moves, .. } in arenas {
            for &part in moves
                .relations
                .iter()
                .chain([&moves.enters, &moves.is_illegal])
            {
                parts.push(self.analysis.logic.simplify(part, situations)?);
            }
        }
        Ok(parts)
    }

    fn unfollowed(&self, conditions: &[Dd]) -> Budgeted<Vec<usize>> {
        let step = self.analysis.step;
        let read = step.logic.support(conditions)?.into_iter();
        let read = read.filter_map(|variable| step.slot_of(variable));
        Ok(Set::from_iter(read.filter(|slot| !self.followed.contains(slot))).to_vec())
    }

    /// Few slots that decide whether there is a way out of the doubt, and the states where they do.
    pub(super) fn blame_exits(&self, arenas: &[Arena]) -> Budgeted<(Dd, Vec<usize>)> {
        let (logic, frontier) = (self.analysis.logic, self.frontier(arenas)?);
        for situations in [self.nearest(arenas, frontier)?, frontier] {
            for Arena { moves, .. } in arenas {
                let exits = self.exits(moves, situations)?;
                let may_be_shut = logic.exists(logic.not(exits)?, &|it| !self.follows(it))?;
                let blamed = self.fewest_for(logic.and(exits, may_be_shut)?)?;
                if !blamed.is_empty() {
                    return Ok((self.states_of(situations, Dd::TRUE)?, blamed));
                }
            }
        }
        Ok((Dd::FALSE, Vec::new()))
    }

    /// The cheapest of the slots that have any say in the moves.
    pub(super) fn blame_any(&self, arenas: &[Arena]) -> Budgeted<Vec<usize>> {
        let mut blamed = self.unfollowed(&self.grounds(arenas, self.frontier(arenas)?)?)?;
        if blamed.is_empty() {
            blamed = self.unfollowed(&self.grounds(arenas, self.doubtful)?)?;
        }
        let cheapest = blamed.iter().map(|&slot| self.cost(slot)).min();
        blamed.retain(|&slot| Some(self.cost(slot)) == cheapest);
        Ok(blamed)
    }

    /// Every situation whose states are those of one that meets both conditions.
    fn states_of(&self, one: Dd, other: Dd) -> Budgeted<Dd> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let is_cursor = |slot: usize| matches!(step.storage.stored[slot].slot, Slot::Cursor(_));
        logic.and_exists(one, other, &|it| !step.slot_of(it).is_some_and(is_cursor))
    }

    /// The frontier in the states that are nearest to the start. Most of an enemy leads back to
    /// where it began, so a way on from there clears the most.
    fn nearest(&self, arenas: &[Arena], frontier: Dd) -> Budgeted<Dd> {
        let logic = self.analysis.logic;
        let (mut next, mut unseen) = (self.initial, self.doubtful);
        loop {
            let states = self.states_of(next, unseen)?;
            if states == Dd::FALSE {
                return Ok(frontier);
            }
            if logic.intersects(states, frontier)? {
                return logic.and(states, frontier);
            }
            unseen = logic.without(unseen, states)?;
            let parts = arenas.iter().map(|arena| arena.successors(states, self));
            next = logic.any(parts.collect::<Budgeted<Vec<_>>>()?)?;
        }
    }

    /// Slots that are enough to open one of these exits, whatever the others hold.
    fn fewest_for(&self, mut exits: Dd) -> Budgeted<Vec<usize>> {
        let (logic, step) = (self.analysis.logic, self.analysis.step);
        let mut slots = self.unfollowed(&[exits])?;
        sort_by_key(&mut slots, |&slot| std::cmp::Reverse(self.cost(slot)));
        for slot in slots {
            let is_of_slot = |variable: Variable| step.slot_of(variable) == Some(slot);
            let regardless = logic.not(logic.exists(logic.not(exits)?, &is_of_slot)?)?;
            // The states' own waits are taken together, since nearly every state needs one.
            if regardless != Dd::FALSE && self.cost(slot) != Cost::Wait {
                exits = regardless;
            }
        }
        self.unfollowed(&[exits])
    }

    pub(super) fn is_costly(&self, slot: usize) -> bool {
        self.cost(slot) >= Cost::Cooldown
    }

    fn cost(&self, slot: usize) -> Cost {
        let step = self.analysis.step;
        let stored = &step.storage.stored[slot];
        let is_cooldown =
            |&timer: &TimerId| matches!(step.program.timers[timer].role, TimerRole::Cooldown(_));
        match stored.slot {
            Slot::Timer(..) if stored.timers.iter().any(is_cooldown) => Cost::Cooldown,
            Slot::Timer(..) | Slot::Flag(_) => Cost::Wait,
            Slot::Cursor(_) => Cost::Region,
            _ if is_number(step, slot) => Cost::Number,
            _ => Cost::Other,
        }
    }

    /// Words for a doubt that following more would not end.
    pub(super) fn explain(&self, arenas: &[Arena]) -> Budgeted<String> {
        let (analysis, logic, step) = (self.analysis, self.analysis.logic, self.analysis.step);
        let frontier = match self.frontier(arenas)? {
            Dd::FALSE => self.doubtful,
            exits => exits,
        };
        let (machine, mut places) = (analysis.machine, Set::default());
        for (id, node) in machine.nodes.iter_enumerated() {
            let region = step.program.region_of[id];
            if region == step.program.region_of[self.state]
                && node.children.is_empty()
                && logic.intersects(frontier, step.is_in(Moment::Before, id)?)?
            {
                places.insert(machine.name_of(machine.shown_as(id)));
            }
        }
        let from = match places.is_empty() {
            true => String::new(),
            false => format!(" from {}", list(places.to_vec())),
        };
        Ok(format!(
            "no sure way was found{from}: {}",
            self.cause(arenas, frontier)?
        ))
    }

    fn cause(&self, arenas: &[Arena], frontier: Dd) -> Budgeted<String> {
        let (analysis, logic, step) = (self.analysis, self.analysis.logic, self.analysis.step);
        for &(rule, steps) in &self.ticks.irregular {
            if logic.intersects(steps, frontier)? {
                let label = &step.program.rules[rule].label;
                return Ok(format!(
                    "the order of what happens in one tick with `{label}` could not be followed"
                ));
            }
        }
        if arenas.iter().any(|it| it.moves.legal == Dd::FALSE) {
            return Ok("the proof needs very short ticks, which an `assume` rules out".to_owned());
        }
        let slice = analysis.slice_of(&self.followed, &[self.enters])?;
        let grounds = self.grounds(arenas, frontier)?;
        let is_rough =
            |&slot: &usize| is_number(step, slot) || !step.storage.stored[slot].timers.is_empty();
        let rough = Set::from_iter(self.followed.iter().copied().filter(is_rough));
        Ok(
            analysis.explain(&match analysis.doubt_about(&grounds, &slice)? {
                Doubt::NoScript | Doubt::Slots(_) if !rough.is_empty() => Doubt::Slots(rough),
                doubt => doubt,
            }),
        )
    }
}
