//! Ticks the interpreter until it is back where it was.

use fsm_core::MOST_MOMENTS;

use super::zero_time::{ZeroTime, follows_at_once};
use crate::evidence::{Act, Move, Run};
use crate::logic::{Budgeted, Source, Term, key_of};
use crate::step::Slot;
use fsm_dsl_ir::model::{DEFAULT_TICK, Expr, ExprKind, NodeId, RuleId, Supplied, Value};
use fsm_dsl_ir::program::{Note, Occasion, RegionId};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::{Map, Set};
use fsm_dsl_ir::source::Span;

use crate::reading::{Through, as_ordering, branches_of, conditions_of, is_unwritten, parts_of};

/// How many ticks a cycle may take to close, beyond two for each state.
const SPARE_TICKS: usize = 80;

/// The region whose moves count, and all that they depend on.
pub struct Watch<'w, 'z> {
    zero_time: &'w ZeroTime<'z>,
    pub region: RegionId,
    slots: Set<usize>,
}

impl<'w, 'z> Watch<'w, 'z> {
    pub fn new(zero_time: &'w ZeroTime<'z>, region: RegionId) -> Budgeted<Self> {
        let own = &zero_time.regions[region];
        let mut pending = zero_time.slots_in(&[own.restarts])?.to_vec();
        pending.push(own.cursor);
        let mut slots = Set::default();
        while let Some(index) = pending.pop() {
            if slots.insert(index) {
                pending.extend_from_slice(&zero_time.slots_in(&[zero_time.step.next(index)?])?);
            }
        }
        Ok(Self {
            zero_time,
            region,
            slots,
        })
    }

    pub fn cursor(&self) -> usize {
        self.zero_time.regions[self.region].cursor
    }

    fn follows_region_of(&self, node: NodeId) -> bool {
        let region = self.zero_time.step.program.region_of[node];
        region.is_some_and(|it| self.slots.contains(&self.zero_time.regions[it].cursor))
    }

    /// Whether a tick from here depends on more of a var than its band.
    fn reads_vars_closely(&self, run: &Run) -> Budgeted<bool> {
        let (logic, step) = (self.zero_time.step.logic, self.zero_time.step);
        let is_var = |&index: &usize| matches!(step.storage.stored[index].slot, Slot::Var(_));
        if !self.slots.iter().any(is_var) {
            return Ok(false);
        }
        let is_within_band =
            |&unknown: &Term| matches!(logic.source(unknown), Some(Source::Var(..) | Source::Lost));
        for &index in self.slots.iter() {
            let next = logic.restrict(step.next(index)?, &|it| run.stored_key(it))?;
            for variable in logic.support(&[next])? {
                if logic.unknowns(variable).iter().any(is_within_band) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// States that the interpreter has gone round with no time passing.
#[derive(Clone)]
pub struct Cycle {
    /// The inputs of successive ticks, which repeat.
    pub inputs: Vec<Vec<Value>>,
    /// The input that differs between them.
    pub jittering: Option<Supplied>,
    /// The rules that move in it, each once.
    pub rules: Vec<RuleId>,
    /// Their places, which the copies of an abstract state share.
    pub places: Set<Span>,
    /// Whether they only go round inside sequences.
    pub is_in_sequence: bool,
    /// Their targets, each once; or the nodes of those sequences.
    pub states: Vec<NodeId>,
    /// The comparisons that those rules rest on and the jitter flips, each with its truth at the
    /// first inputs.
    pub turning: Vec<(Expr, bool)>,
    /// Whether it goes round within each tick, by waits of zero.
    pub is_instant: bool,
    pub script: String,
    /// The moves of each tick, from the first.
    moves: Vec<Vec<(RuleId, NodeId)>>,
}

impl Cycle {
    pub fn find(watch: &Watch, from: &Run, inputs: &[Vec<Value>]) -> Budgeted<Option<Cycle>> {
        let (mut run, mut seen, mut moves, mut looks) =
            (from.clone(), Map::default(), Vec::new(), Vec::new());
        let mut reads_vars = false;
        for tick in 0..2 * from.step.machine.nodes.len() + SPARE_TICKS {
            let phase = tick % inputs.len();
            let Some(next) = run.probe(&steady_tick(&run, &inputs[phase], 0))? else {
                break;
            };
            run = next;
            moves.push(moves_of(watch, &run));
            looks.push(look(watch, &run));
            reads_vars = reads_vars || watch.reads_vars_closely(&run)?;
            let mut situation = vec![phase as u64];
            for &index in watch.slots.iter() {
                situation.push(match run.step.storage.stored[index].slot {
                    Slot::Var(var) if reads_vars => key_of(run.instance.vars[var]),
                    _ => run.numbers[index],
                });
            }
            if let Some(earlier) = seen.insert(situation, tick) {
                let has_moved = spins(&run, &moves[tick])
                    || moves[earlier + 1..]
                        .iter()
                        .any(|moves| restarts(watch, moves))
                    || looks[earlier..].iter().any(|&look| look != looks[tick]);
                let has_drawn = run.instance.chance != from.instance.chance;
                let is_lasting = has_moved
                    && (!has_drawn || goes_on(watch, &run, inputs, tick + 1, tick - earlier)?);
                return Ok(is_lasting.then(|| Self::new(&run, inputs, moves, earlier + 1)));
            }
        }
        Ok(None)
    }

    fn new(
        run: &Run,
        inputs: &[Vec<Value>],
        moves: Vec<Vec<(RuleId, NodeId)>>,
        lead_in: usize,
    ) -> Self {
        let (machine, round) = (run.step.machine, moves[lead_in..].iter().flatten());
        let is_in_sequence = round.clone().all(|it| machine.rules[it.0].goes_onward());
        let (mut rules, mut states) = (Vec::new(), Vec::new());
        for &(rule, state) in round.clone() {
            if machine.rules[rule].goes_onward() == is_in_sequence {
                rules.extend((!rules.contains(&rule)).then_some(rule));
                states.extend((!states.contains(&state)).then_some(state));
            }
        }
        // A sequence that merely loops beside the cycle is no part of it.
        for &(rule, state) in round {
            let is_entered = states.iter().any(|&outer| machine.contains(outer, state));
            rules.extend((is_entered && !rules.contains(&rule)).then_some(rule));
        }
        let first = (0..states.len()).min_by_key(|&at| states[at]).unwrap_or(0);
        states.rotate_left(first);
        sort_by_key(&mut rules, |&rule| (machine.rules[rule].node, rule));

        let mut turning = Vec::new();
        if let [one, other] = inputs {
            // A rule of the cycle may fire only because one above it has stopped holding.
            let nodes = rules
                .iter()
                .map(|&rule| &machine.nodes[machine.rules[rule].node]);
            let mut conditions = Vec::new();
            for (node, last) in nodes.zip(&rules) {
                let earlier = node.rules.iter().take_while(|&rule| rule != last);
                for &rule in earlier.chain([last]) {
                    if machine.rules[rule].target.is_some()
                        && matches!(
                            run.step.program.rules[rule].occasion,
                            Occasion::Tick | Occasion::Done(_)
                        )
                    {
                        conditions.extend(conditions_of(machine, &machine.rules[rule]));
                    }
                }
            }
            for &state in &states {
                let first = machine.nodes[state]
                    .initial
                    .filter(|&it| machine.nodes[it].step.is_some());
                conditions.extend(
                    first
                        .iter()
                        .flat_map(|&it| branches_of(machine, &machine.nodes[it].enter)),
                );
            }
            for part in parts_of(machine, &conditions, Through::LetsAndLatches) {
                let is_new = turning
                    .iter()
                    .all(|(known, _): &(Expr, bool)| known.span != part.span);
                if is_new
                    && as_ordering(part).is_some()
                    && part.find(&is_of_a_step).is_none()
                    && run.eval(part, one) != run.eval(part, other)
                {
                    turning.push((part.clone(), run.eval(part, one).is_true()));
                }
            }
        }
        Self {
            inputs: inputs.to_vec(),
            jittering: None,
            places: rules.iter().map(|&rule| machine.rules[rule].span).collect(),
            is_in_sequence,
            rules,
            states,
            turning,
            is_instant: moves.last().is_some_and(|last| spins(run, last)),
            script: String::new(),
            moves,
        }
    }

    /// Whether mending an earlier cycle would mend this one, as when one region follows another.
    pub fn repeats(&self, earlier: &Cycle) -> bool {
        let is_within = |a: &Cycle, b: &Cycle| b.places.is_superset(&a.places);
        let places =
            |cycle: &Cycle| Vec::from_iter(cycle.turning.iter().map(|turning| turning.0.span));
        match earlier.jittering {
            None => is_within(self, earlier) || is_within(earlier, self),
            input if input != self.jittering => false,
            _ if self.turning.is_empty() => is_within(earlier, self),
            _ => places(self)
                .iter()
                .any(|place| places(earlier).contains(place)),
        }
    }

    /// The cycle with its script, in ordinary ticks and with the first of the `plainer` inputs if
    /// they make just the same moves.
    pub fn staged(
        mut self,
        watch: &Watch,
        from: &Run,
        plainer: &[Vec<Vec<Value>>],
    ) -> Budgeted<Option<Cycle>> {
        for dt in [DEFAULT_TICK, 0] {
            for inputs in plainer.iter().chain([&self.inputs.clone()]) {
                if let Some(script) = self.replay(watch, from, inputs, dt)? {
                    (self.inputs, self.script) = (inputs.clone(), script);
                    return Ok(Some(self));
                }
            }
        }
        Ok(None)
    }

    fn replay(
        &self,
        watch: &Watch,
        from: &Run,
        inputs: &[Vec<Value>],
        dt: u64,
    ) -> Budgeted<Option<String>> {
        let mut run = from.clone();
        for (tick, moves) in self.moves.iter().enumerate() {
            let next = steady_tick(&run, &inputs[tick % inputs.len()], dt);
            match run.then(&next)? {
                Some(next) if moves_of(watch, &next) == *moves => run = next,
                _ => return Ok(None),
            }
            let mut expected = Set::default();
            for &(_, state) in moves {
                if self.states.contains(&state) && expected.insert(state) {
                    run.expect_in(state);
                }
            }
        }
        // The script's own ticks may have outlasted the cycle.
        let goes_on = dt == 0 || Self::find(watch, &run, inputs)?.is_some();
        Ok(goes_on.then(|| run.script()))
    }
}

/// A tick before which the game writes no var that the machine assigns.
fn steady_tick(run: &Run, inputs: &[Value], dt: u64) -> Move {
    let (step, mut inputs) = (run.step, inputs.to_vec());
    for &var in step.storage.assigned.iter() {
        if step.storage.is_written_by_game(var) {
            inputs[Supplied::Var(var).index(step.machine)] = run.instance.vars[var];
        }
    }
    Move::new(inputs, Act::Tick(dt))
}

/// Whether the cursor is still moving after many more rounds, so that the first was no fluke of a pick.
fn goes_on(
    watch: &Watch,
    from: &Run,
    inputs: &[Vec<Value>],
    first: usize,
    round: usize,
) -> Budgeted<bool> {
    let (mut run, mut last_move, end) = (from.clone(), 0, first + SPARE_TICKS + 4 * round);
    for tick in first..end {
        let Some(next) = run.probe(&steady_tick(&run, &inputs[tick % inputs.len()], 0))? else {
            return Ok(false);
        };
        let moves = moves_of(watch, &next);
        if look(watch, &next) != look(watch, &run)
            || spins(&next, &moves)
            || restarts(watch, &moves)
        {
            last_move = tick;
        }
        run = next;
    }
    Ok(last_move + 4 * round >= end)
}

/// Whether an expression has a value only while a step runs.
fn is_of_a_step(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Local(_) | ExprKind::Payload(..) | ExprKind::Random(_)
    )
}

fn look(watch: &Watch, run: &Run) -> u64 {
    let region = &watch.zero_time.regions[watch.region];
    region.looks[run.numbers[region.cursor] as usize]
}

/// Whether one of these moves, in the region itself, may have hidden another.
fn restarts(watch: &Watch, moves: &[(RuleId, NodeId)]) -> bool {
    let step = watch.zero_time.step;
    moves.iter().any(|&(rule, state)| {
        follows_at_once(step.program, rule) && step.program.region_of[state] == Some(watch.region)
    })
}

/// Whether timed rules made so many of a tick's moves that only the limit on moments ended it.
fn spins(run: &Run, moves: &[(RuleId, NodeId)]) -> bool {
    let rules = &run.step.program.rules;
    let timed = run.fired().filter(|&rule| rules[rule].slot.is_some());
    let limit = MOST_MOMENTS as usize;
    timed.count() >= limit && moves.len() >= limit
}

/// The rules that moved a watched cursor in the last step, and where to or in whose sequence.
fn moves_of(watch: &Watch, run: &Run) -> Vec<(RuleId, NodeId)> {
    let (step, mut moves, mut fired) = (run.step, Vec::new(), None);
    for note in &run.notes {
        match *note {
            Note::Fired(id) => {
                let rule = &step.machine.rules[id];
                if rule.goes_onward()
                    && !is_unwritten(step.machine, rule)
                    && watch.follows_region_of(rule.node)
                {
                    moves.push((id, step.machine.shown_as(rule.node)));
                }
                fired = Some(id);
            }
            Note::Arrived(state) if watch.follows_region_of(state) => {
                moves.extend(fired.map(|rule| (rule, state)))
            }
            _ => {}
        }
    }
    moves
}
