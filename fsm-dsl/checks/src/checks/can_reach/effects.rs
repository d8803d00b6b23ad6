//! What the steps of one pace do, cut down to the situations in doubt.

use fsm_core::arith::Micros;

use super::progress::{self, is_number};
use super::ticks::Ticks;
use crate::logic::{
    Budgeted, Dd, Meaning, Range, RangeOf, Samples, Source, Term, Variable, VariableKind,
};
use crate::step::{Moment, Slot, Step};
use fsm_dsl_ir::program::Occasion;
use fsm_dsl_ir::sorted::{Map, Set};

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Sends, and ticks that take no time.
    Instant,
    /// Ticks as [`Ticks`] has them.
    Waiting,
}

/// What a step does to one slot.
#[derive(Default)]
pub struct Effect {
    /// Each relates a step to a part of what comes after it: the slot, or a measure's mark.
    pub relations: Vec<Dd>,
    /// Each measure's situations, and the mark on a step that meets it.
    pub measures: Vec<(Dd, Dd)>,
}

/// The doubt only ever shrinks, so what is cut down to it once stays right.
pub struct Effects<'a> {
    step: &'a Step<'a>,
    pace: Pace,
    /// The least and the most time that a step takes.
    lengths: [Micros; 2],
    /// The kinds of step, less the sends for which no active state has a rule.
    kinds: Dd,
    /// Those, from the situations in doubt.
    pub steps: Dd,
    pub of_slots: Map<usize, Effect>,
    samples: Map<Vec<(Variable, u64)>, Samples>,
}

/// Whether the game, or chance, can give an unknown any value in its range.
pub fn is_given(step: &Step, unknown: Term) -> bool {
    match step.logic.source(unknown) {
        Some(Source::Input(_) | Source::Answer(..) | Source::Payload(..)) => true,
        Some(Source::Drawn(..)) => !step.seen.loose_draws.contains(&unknown),
        _ => false,
    }
}

impl<'a> Effects<'a> {
    pub fn new(step: &'a Step<'a>, pace: Pace, ticks: &Ticks) -> Budgeted<Self> {
        let (logic, mut kinds) = (step.logic, step.kinds.tick);
        for (id, rule) in step.program.rules.iter_enumerated() {
            let is_sent = match rule.occasion {
                _ if pace == Pace::Waiting => break,
                Occasion::Event(event) => step.kinds.send(event),
                Occasion::AnimEnd(Some(clip)) => step.kinds.anim_end(clip),
                _ => continue,
            };
            let is_heard = step.is_in(Moment::Before, step.machine.rules[id].node)?;
            kinds = logic.or(kinds, logic.and(is_sent, is_heard)?)?;
        }
        Ok(Self {
            step,
            pace,
            lengths: match pace {
                Pace::Instant => [0, 0],
                Pace::Waiting => [1, ticks.length],
            },
            kinds,
            steps: kinds,
            of_slots: Map::default(),
            samples: Map::default(),
        })
    }

    /// Works out the effect on each of these slots that it does not have yet.
    pub fn update(&mut self, followed: &Set<usize>, doubtful: Dd) -> Budgeted<()> {
        let step = self.step;
        let is_unfollowed = |it| step.slot_of(it).is_some_and(|it| !followed.contains(&it));
        self.steps = step
            .logic
            .and_exists(self.kinds, doubtful, &is_unfollowed)?;
        for &slot in followed.iter() {
            if self.of_slots.get(&slot).is_none() {
                let effect = self.effect_on(slot)?;
                self.of_slots.insert(slot, effect);
            }
        }
        Ok(())
    }

    /// Values for what the game gives to the arithmetic in these tests.
    pub fn samples(&mut self, cuts: &[(Variable, u64)]) -> Budgeted<Vec<Samples>> {
        let (step, mut known) = (self.step, std::mem::take(&mut self.samples));
        let is_chosen = |unknown| is_given(step, unknown);
        let samples = step
            .logic
            .samples(cuts, &is_chosen, &|it| self.range(it), &mut known);
        self.samples = known;
        samples
    }

    /// The range of an unknown in any step.
    fn range(&self, unknown: Term) -> Range {
        match unknown == self.step.kinds.dt {
            true => Range::new(self.lengths[0], self.lengths[1]),
            false => self.step.logic.range(unknown),
        }
    }

    /// A diagram that is the same for these steps, and smaller.
    pub fn fit(&self, dd: Dd) -> Budgeted<Dd> {
        let (logic, mut keys) = (self.step.logic, Map::default());
        let dd = logic.simplify(dd, self.steps)?;
        for variable in logic.support(&[dd])? {
            if logic.unknowns(variable).contains(&self.step.kinds.dt) {
                keys.insert(variable, logic.keys_given(variable, &|it| self.range(it)));
            }
        }
        logic.narrow(dd, &keys)
    }

    fn effect_on(&self, slot: usize) -> Budgeted<Effect> {
        let (step, logic) = (self.step, self.step.logic);
        let stored = &step.storage.stored[slot];
        let (after, next) = (stored.digits.after(), self.fit(step.next(slot)?)?);
        let mut effect = Effect::default();
        effect
            .relations
            .push(logic.map(next, &mut |it| after.is(logic, it))?);
        let when_not_cut_short = |unknown| match unknown == step.kinds.dt {
            true => Range::new(self.lengths[1], self.lengths[1]),
            false => logic.range(unknown),
        };
        let measures = match stored.slot {
            Slot::Timer(..) if self.pace == Pace::Waiting => {
                vec![progress::of_timers(step, slot, self.steps)?]
            }
            Slot::Var(var) if is_number(step, slot) => {
                let ranges: [RangeOf; 2] = [&|it| self.range(it), &when_not_cut_short];
                progress::of_number(step, var, self.steps, ranges)?
            }
            _ => Vec::new(),
        };
        for measure in measures {
            let mark = logic.variable(stored.position, VariableKind::After, Meaning::Other, 0..=1);
            let mark = logic.at_least(mark, 1);
            let marks = logic.choose(self.fit(measure.steps)?, mark, logic.not(mark)?)?;
            effect.relations.push(marks);
            effect.measures.push((measure.situations, mark));
        }
        Ok(effect)
    }
}
