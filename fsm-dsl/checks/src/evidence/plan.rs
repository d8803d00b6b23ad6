//! From a condition on a step to moves that are likely to meet it.

use fsm_core::Chance;
use fsm_core::arith::Micros;
use index_vec::Idx;

use super::run::{Act, Move, Run, any_value};
use crate::logic::{Budgeted, Constraint, Dd, Meaning, NAN_KEY, Source, VariableKind, key_of};
use crate::step::Kinds;
use fsm_dsl_ir::model::{ClipId, DEFAULT_TICK, EventId, Machine, QueryId, Signal, Supplied, Value};
use fsm_dsl_ir::sorted::Set;

/// For waits whose length the text does not give.
const LONG_TICKS: [Micros; 3] = [1_000_000, 10_000_000, 3_600_000_000];
/// The most waits that one tick is tried against.
const MAX_WAITS: usize = 8;

/// Half a minute of ordinary ticks.
const MAX_REPEATS: u64 = 1_800;

impl Run<'_> {
    /// Moves from here, the most natural first. The first attempt changes as few inputs as it can,
    /// and later ones roam.
    pub fn plan(&self, wanted: Dd, attempt: u64) -> Budgeted<Vec<Move>> {
        let (step, logic) = (self.step, self.step.logic);
        let mut next = Move::new(self.inputs.clone(), Act::Tick(DEFAULT_TICK));
        let mut options = Dd::TRUE;
        for &condition in step
            .assumptions
            .iter()
            .chain(&step.precautions)
            .chain([&wanted])
        {
            options = logic.and(
                options,
                logic.restrict(condition, &|variable| self.stored_key(variable))?,
            )?;
        }
        if options == Dd::FALSE {
            return Ok(Vec::new());
        }
        // If the vars' real values rule the step out, it may still bring a counter nearer.
        let real_key = |variable| {
            self.key_in(&next, variable)
                .filter(|_| step.is_guess(variable))
        };
        let real = Some(logic.restrict(options, &real_key)?).filter(|&real| real != Dd::FALSE);

        let mut chance = Chance::seeded(attempt);
        let path = logic.path(real.unwrap_or(options), |ranges| match attempt {
            0 => self.most_natural(&next, ranges),
            _ => chance.between(0, ranges.len() as u64) as usize,
        });
        let kind = step.kinds.digits.number(|digit| {
            let constraint = path.iter().find(|constraint| constraint.variable == digit);
            constraint.map_or(0, |constraint| *constraint.keys.start())
        });
        if let Some(number) = kind.checked_sub(Kinds::SEND)
            && number < step.kinds.sends.len() as u64
        {
            next.act = Act::Send(signal(step.machine, number as usize));
        }
        let has_default = |source| matches!(source, Source::Input(input) if input.default(step.machine).is_some());
        let mut answers = Vec::new();
        let before = next.clone();
        for (source, value) in logic.solve(
            &path,
            &|source| self.value_in(&next, source),
            &has_default,
            &mut chance,
        )? {
            match (source, &mut next.act) {
                // A script cannot write NaN.
                _ if key_of(value) == NAN_KEY && matches!(value, Value::Float(_)) => {}
                (Source::Input(input), _) => next.inputs[input.index(step.machine)] = value,
                (Source::Answer(query, nth), _) => answers.push((query, nth, value)),
                (Source::Dt, Act::Tick(dt)) => *dt = key_of(value),
                (Source::Payload(event, field), Act::Send(Signal::Event(sent, payload)))
                    if event == *sent =>
                {
                    payload[field] = value;
                }
                _ => {}
            }
        }
        for query in step.machine.queries.indices() {
            for nth in 0..step.most_askings(query) {
                let changed = answers.iter().find(|it| (it.0, it.1) == (query, nth));
                let kept = before.answer(step.machine, query, nth);
                next.answers.push(query, changed.map_or(kept, |it| it.2));
            }
        }
        for query in step.machine.queries.indices() {
            next = self.steadied(&next, query, &path).unwrap_or(next);
        }
        let Act::Tick(planned) = next.act else {
            return Ok(vec![next]);
        };
        let on_dt = path
            .iter()
            .find(|each| logic.meaning(each.variable) == Meaning::Value(step.kinds.dt));
        let mut lengths = [&self.waits()[..], &LONG_TICKS, &[0]].concat();
        lengths.retain(|dt| *dt != planned && on_dt.is_none_or(|on| on.keys.contains(dt)));
        lengths.insert(0, planned);
        let with_dt = |dt| Move {
            act: Act::Tick(dt),
            ..next.clone()
        };
        let mut moves: Vec<_> = lengths.into_iter().map(with_dt).collect();
        // Where no tick may be so long, the soonest wait is sat out in ordinary ones.
        if let (Some(on), Some(wait)) = (on_dt, self.waits().first())
            && !on.keys.contains(wait)
            && on.keys.contains(&DEFAULT_TICK)
        {
            let repeats = (wait.div_ceil(DEFAULT_TICK) - 1).min(MAX_REPEATS);
            moves.push(Move {
                repeats,
                ..with_dt(DEFAULT_TICK)
            });
        }
        Ok(moves)
    }

    /// The move with one answer to a query throughout, if that does as well.
    fn steadied(&self, next: &Move, query: QueryId, path: &[Constraint]) -> Option<Move> {
        let at = Supplied::Answer(query).index(self.step.machine);
        let meets = |next: &Move, each: &Constraint| {
            let key = self.key_in(next, each.variable);
            key.is_some_and(|key| each.keys.contains(&key))
        };
        let answers = next.answers.of(query).iter().chain([&next.inputs[at]]);
        let mut moves = answers.map(|&answer| {
            let mut steady = next.clone();
            steady.answers.0.retain(|sequence| sequence.0 != query);
            steady.inputs[at] = answer;
            steady
        });
        let does_as_well = |steady: &Move| {
            path.iter()
                .all(|each| meets(steady, each) || !meets(next, each))
        };
        moves.find(does_as_well)
    }

    /// Moves that change no input.
    pub fn idle_moves(&self) -> Vec<Move> {
        let idle = |act| Move::new(self.inputs.clone(), act);
        let mut moves = vec![idle(Act::Tick(DEFAULT_TICK)), idle(Act::Tick(0))];
        for number in 0..self.step.kinds.sends.len().min(MAX_WAITS) {
            moves.push(idle(Act::Send(signal(self.step.machine, number))));
        }
        moves
    }

    /// The range that needs no change; or else a wide one, of positive numbers if there is one.
    fn most_natural(&self, next: &Move, ranges: &[Constraint]) -> usize {
        let (logic, variable) = (self.step.logic, ranges[0].variable);
        let current = self.key_in(next, variable);
        let oddness = |&at: &usize| {
            let (start, end) = ranges[at].keys.clone().into_inner();
            let strangeness = match logic.meaning(variable) {
                Meaning::Value(term) => {
                    let (range, zero) = (logic.range(term), key_of(logic.type_of(term).zero()));
                    (start > range.high, start == end, end < zero)
                }
                _ => (
                    variable.is(VariableKind::Number) && start == 3,
                    variable.is(VariableKind::Number) && (start, end) == (1, 1),
                    false,
                ),
            };
            (
                current.is_none_or(|key| !ranges[at].keys.contains(&key)),
                strangeness,
            )
        };
        (0..ranges.len()).min_by_key(oddness).unwrap_or(0)
    }

    /// How long until each running timer reaches a new band, the soonest first.
    fn waits(&self) -> Vec<Micros> {
        let (program, storage) = (self.step.program, self.step.storage);
        let mut waits = Set::default();
        for &timer in storage.running(&self.instance).iter() {
            if program.timers[timer].role.is_countdown() {
                waits.insert(self.instance.left(program, timer));
            } else {
                let elapsed = self.instance.elapsed(program, timer);
                waits.extend(
                    storage.bands.timers[timer]
                        .iter()
                        .map(|start| start.saturating_sub(elapsed)),
                );
            }
        }
        let mut waits = waits.to_vec();
        waits.retain(|&wait| wait > DEFAULT_TICK);
        waits.truncate(MAX_WAITS);
        waits
    }
}

/// The send with this number, and any payload.
fn signal(machine: &Machine, number: usize) -> Signal {
    match machine.events.get(EventId::from_usize(number)) {
        Some(event) => {
            let payload: Vec<Value> = event
                .fields
                .iter()
                .map(|field| any_value(machine, field.ty))
                .collect();
            Signal::Event(EventId::from_usize(number), payload)
        }
        None => Signal::AnimEnd(ClipId::from_usize(number - machine.events.len())),
    }
}
