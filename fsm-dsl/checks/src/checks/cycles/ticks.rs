//! The ticks of one candidate, as a relation on just the slots that are followed.

use super::candidate::Candidate;
use super::motion::is_luck;
use super::steady::SteadyVar;
use super::zero_time::ZeroTime;
use crate::logic::{Budgeted, Dd, Source, Variable, VariableKind};
use crate::step::Slot;
use fsm_dsl_ir::program::RegionId;
use fsm_dsl_ir::sorted::Set;

/// How much is followed. All else may be anything at each tick.
#[derive(Clone, Default)]
pub struct Focus {
    /// Once the inputs are held, what the region's own cursor reads is followed besides.
    pub slots: Set<usize>,
    pub holds_inputs: bool,
    /// Without this, a tick that leaves the candidate's states is taken to do whatever is simplest.
    /// Then what only the ways out read need not be followed.
    pub heeds_exits: bool,
    /// Without this, a tick that moves another region where no cycle lies is treated
    /// likewise, and a var that goes only one way is taken to stay as it is.
    pub is_exact: bool,
}

/// For a region, relates its cursor's numbers to those that may follow them on some cycle.
pub type CyclicMoves<'f> = &'f dyn Fn(RegionId) -> Budgeted<Dd>;

#[derive(Clone)]
pub struct Ticks {
    /// Relates a situation, the held inputs and a tick's luck to the situations after it.
    pub relation: Dd,
    /// The situations for which it is right. They hold all the candidate's cycles.
    pub situations: Dd,
    /// The luck that a tick can have.
    pub possible: Dd,
    /// The part of the relation that counts as a move of the candidate's region.
    pub moves: Dd,
    /// The part of that which may end where it began.
    pub restarts: Dd,
    pub focus: Focus,
    /// Every slot that those ticks read, whether followed or not.
    pub reads: Set<usize>,
    pub steady: Vec<SteadyVar>,
    /// The followed vars that go both up and down, and are tested more closely than by their bands.
    pub unsteady: Set<usize>,
    /// Whether an exact focus might give another relation.
    pub is_simplified: bool,
    /// The variables that are not quantified away, sorted.
    kept: Vec<Variable>,
}

struct Builder<'b, 'z> {
    zero_time: &'b ZeroTime<'z>,
    candidate: &'b Candidate<'z>,
    focus: Focus,
    cyclic_moves: CyclicMoves<'b>,
    /// It holds in every tick of the candidate's cycles.
    care: Dd,
    /// What else has been taken to hold, of other regions, in order to simplify a diagram.
    other_cares: Set<Dd>,
    steady: Vec<SteadyVar>,
}

impl Ticks {
    pub fn new<'z>(
        zero_time: &ZeroTime<'z>,
        candidate: &Candidate<'z>,
        focus: &Focus,
        cyclic_moves: CyclicMoves,
    ) -> Budgeted<Self> {
        let (step, logic) = (zero_time.step, zero_time.step.logic);
        let region = &zero_time.regions[candidate.region];
        let situations = candidate.situations;
        let mut builder = Builder {
            zero_time,
            candidate,
            focus: focus.clone(),
            cyclic_moves,
            care: situations,
            other_cares: Set::default(),
            steady: Vec::new(),
        };
        let (parts, restarts) = builder.parts()?;
        let tested = [&parts[..], &[restarts]].concat();
        let facts = zero_time.facts.about(&tested)?;

        let mut ticks = Self {
            relation: facts,
            situations,
            possible: Dd::FALSE,
            moves: Dd::FALSE,
            restarts: Dd::FALSE,
            focus: builder.focus.clone(),
            reads: zero_time.slots_in(&[&tested[..], &[facts]].concat())?,
            steady: builder.steady.clone(),
            unsteady: Set::default(),
            is_simplified: !builder.other_cares.is_empty()
                || builder.steady.iter().any(SteadyVar::may_change),
            kept: Vec::new(),
        };
        if ticks.focus.heeds_exits {
            // The relation is right only within the situations.
            ticks
                .reads
                .extend(zero_time.slots_in(&[situations])?.iter().copied());
        }
        let mut variables = Set::from_iter(logic.support(&[&tested[..], &[situations]].concat())?);
        for &index in ticks.focus.slots.iter() {
            variables.extend(step.storage.stored[index].digits.variables.iter().copied());
        }
        for &variable in variables.iter() {
            if builder.is_kept(variable, &mut ticks.unsteady) {
                ticks.kept.push(variable);
            }
        }
        let whole = logic.and(logic.all(parts)?, facts)?;
        ticks.relation = ticks.cut_down(zero_time, whole)?;
        ticks.possible = ticks.cut_down(zero_time, facts)?;
        ticks.situations = ticks.cut_down(zero_time, situations)?;
        for &care in builder
            .other_cares
            .iter()
            .filter(|_| ticks.focus.heeds_exits)
        {
            let is_open = |variable| !ticks.keeps(variable) || is_luck(logic, variable);
            ticks.situations = logic.and_exists(ticks.situations, care, &is_open)?;
        }
        // The first look also finds the cycles that only other regions can notice.
        let is_no_move = match ticks.focus.holds_inputs {
            true => region.looks_the_same,
            false => region.is_the_same,
        };
        ticks.restarts = logic.and_exists(whole, restarts, &|variable| !ticks.keeps(variable))?;
        ticks.moves = logic.or(logic.without(ticks.relation, is_no_move)?, ticks.restarts)?;
        Ok(ticks)
    }

    fn keeps(&self, variable: Variable) -> bool {
        self.kept.binary_search(&variable).is_ok()
    }

    /// Where a condition holds for some value of what is not followed.
    pub fn cut_down(&self, zero_time: &ZeroTime, condition: Dd) -> Budgeted<Dd> {
        (zero_time.step.logic).exists(condition, &|variable| !self.keeps(variable))
    }
}

impl Builder<'_, '_> {
    /// The conditions that together make the relation, and the one for a restart.
    fn parts(&mut self) -> Budgeted<(Vec<Dd>, Dd)> {
        let (zero_time, candidate) = (self.zero_time, self.candidate);
        let (step, logic) = (zero_time.step, zero_time.step.logic);
        let region = &zero_time.regions[candidate.region];
        let mut next = self.simplified(step.next(region.cursor)?)?;
        let stays = zero_time.keeping_to(region.cursor, next, candidate.moves_within)?;
        self.care = logic.and(self.care, stays)?;
        if !self.focus.heeds_exits {
            next = logic.simplify(next, self.care)?;
        }
        let restarts = self.simplified(region.restarts)?;
        if self.focus.holds_inputs {
            let read = zero_time.slots_in(&[next, restarts])?;
            self.focus.slots.extend(read.iter().copied());
        }
        self.focus.slots.insert(region.cursor);
        let mut parts = vec![zero_time.becomes(region.cursor, next)?];
        for &index in self.focus.slots.clone().iter() {
            if index != region.cursor {
                parts.push(zero_time.becomes(index, self.next(index)?)?);
            }
        }
        let tested = logic.support(&[&parts[..], &[restarts]].concat())?;
        for var in &self.steady {
            parts.push(var.consequence(step, &tested)?);
        }
        Ok((parts, restarts))
    }

    /// What a slot's variables spell after a tick. It is right for those on the candidate's cycles.
    fn next(&mut self, index: usize) -> Budgeted<Dd> {
        let (zero_time, step) = (self.zero_time, self.zero_time.step);
        let (logic, same) = (step.logic, zero_time.number(index)?);
        match step.storage.stored[index].slot {
            Slot::Var(_) => {
                let on_cycles = &mut |diagram| self.simplified_by_other_regions(diagram);
                let steady = SteadyVar::find(zero_time, index, on_cycles)?;
                let rests = steady.as_ref().is_some_and(SteadyVar::goes_one_way);
                self.steady.extend(steady);
                if rests && !self.focus.is_exact {
                    return Ok(same);
                }
            }
            Slot::Cursor(region) if !self.focus.is_exact => {
                let next = step.next(index)?;
                let cyclic = self.cyclic_ticks(region)?;
                let on_cycles = logic.choose(cyclic, next, same)?;
                self.other_cares
                    .extend((on_cycles != next).then_some(cyclic));
                return self.simplified(on_cycles);
            }
            _ => {}
        }
        self.simplified(step.next(index)?)
    }

    /// A simpler diagram that is right for the ticks on the candidate's cycles.
    fn simplified(&mut self, value: Dd) -> Budgeted<Dd> {
        match self.focus.holds_inputs && !self.focus.is_exact {
            true => self.simplified_by_other_regions(value),
            false => self.zero_time.step.logic.simplify(value, self.care),
        }
    }

    fn simplified_by_other_regions(&mut self, value: Dd) -> Budgeted<Dd> {
        let (logic, step) = (self.zero_time.step.logic, self.zero_time.step);
        let (simple, mut care) = (logic.simplify(value, self.care)?, self.care);
        for &index in self.zero_time.slots_in(&[simple])?.iter() {
            if let Slot::Cursor(region) = step.storage.stored[index].slot
                && region != self.candidate.region
            {
                care = logic.and(care, self.cyclic_ticks(region)?)?;
            }
        }
        let simpler = logic.simplify(value, care)?;
        self.other_cares.extend((simpler != simple).then_some(care));
        Ok(simpler)
    }

    /// The ticks in which another region does what it may do on some cycle.
    fn cyclic_ticks(&self, region: RegionId) -> Budgeted<Dd> {
        let (zero_time, cursor) = (self.zero_time, self.zero_time.regions[region].cursor);
        let allowed = (self.cyclic_moves)(region)?;
        zero_time.keeping_to(cursor, zero_time.step.next(cursor)?, allowed)
    }

    /// Whether a variable is followed, is luck, or has one key all the way round a cycle.
    fn is_kept(&self, variable: Variable, unsteady: &mut Set<usize>) -> bool {
        let (logic, step) = (self.zero_time.step.logic, self.zero_time.step);
        let follows = |index| self.focus.slots.contains(&index);
        if !variable.is(VariableKind::Number) {
            return step.slot_of(variable).is_none_or(follows);
        }
        let mut is_held = |unknown| match logic.source(unknown) {
            Some(Source::Input(_)) => true,
            Some(Source::Timer(timer, ..)) => {
                follows(step.storage.index(Slot::of_timer(step.program, timer)))
            }
            Some(Source::Var(var, _)) => {
                let index = step.storage.index(Slot::Var(var));
                let is_steady = self.steady.iter().any(|steady| steady.slot == index);
                unsteady.extend((follows(index) && !is_steady).then_some(index));
                is_steady
            }
            _ => false,
        };
        is_luck(logic, variable)
            || (self.focus.holds_inputs && logic.unknowns(variable).into_iter().all(&mut is_held))
    }
}
