//! One exploration of a machine on the interpreter, which all questions share.
//!
//! What it has seen happen needs no proof, and in a sound enemy that is nearly everything. Its runs
//! also bring a search near to its goal, however deep that lies.

use std::cell::{Cell, RefCell};

use fsm_core::Chance;
use index_vec::{IndexVec, index_vec};

use super::run::{Move, Run};
use crate::logic::{Budgeted, Dd};
use crate::step::{Slot, Step};
use fsm_dsl_ir::model::{self, NodeId, RuleId, TargetKind};
use fsm_dsl_ir::program::Note;
use fsm_dsl_ir::sorted::{Map, Set};
use fsm_dsl_ir::source::Span;

/// The most work that exploring gets for each rule.
const WORK_PER_RULE: u64 = 2_500;
/// How many plans may fail before an aim is left to the prover.
const ATTEMPTS: u64 = 6;
/// How often a move is taken again for an arm of a pick.
const DRAWS: u64 = 64;
/// How many moves a walk takes from the run that it begins with.
const WALK: usize = 40;
/// Walking ends after so many moves for each rule in which nothing new has happened.
const PATIENCE_PER_RULE: usize = 2;

/// A step that has yet to be seen: a rule that fires or holds, or an arm that is taken.
struct Aim {
    goal: Dd,
    /// Whether a pick is on the way to it.
    needs_luck: bool,
    failures: u64,
    /// How often another region has been moved for its sake.
    asides: u64,
}

pub struct Explored<'a> {
    pub step: &'a Step<'a>,
    is_begun: Cell<bool>,
    /// The first run to give each slot each of its values.
    runs: RefCell<Vec<Run<'a>>>,
    values: RefCell<Set<(usize, u64)>>,
    /// The cursors of the runs that [`move_aside`](Self::move_aside) has added to those.
    asides: RefCell<Set<Vec<Option<NodeId>>>>,
    /// Where those runs end, and other situations that no slice can rule out.
    pub situations: RefCell<Vec<Vec<u64>>>,
    /// The conditions of [`Step::seen`] that some run has met.
    happened: RefCell<Set<Dd>>,
    /// The last move to fire each rule.
    moves: RefCell<IndexVec<RuleId, Option<Move>>>,
}

impl<'a> Explored<'a> {
    pub fn new(step: &'a Step<'a>) -> Self {
        Self {
            step,
            is_begun: Cell::new(false),
            runs: RefCell::default(),
            values: RefCell::default(),
            asides: RefCell::default(),
            situations: RefCell::default(),
            happened: RefCell::default(),
            moves: RefCell::new(index_vec![None; step.machine.rules.len()]),
        }
    }

    /// Whether a condition is one of [`Step::seen`], and some run has met it.
    pub fn has_met(&self, condition: Dd) -> bool {
        self.begin();
        self.happened.borrow().contains(&condition)
    }

    /// Whether a run ends in one of these situations.
    pub fn has_run_among(&self, situations: Dd) -> Budgeted<bool> {
        Ok(!self.positions_among(situations, 1)?.is_empty())
    }

    /// Some scripts that end in one of these situations, the earliest first. If the earliest run
    /// needs luck that no seed gives, it is forgotten, and there may be none.
    pub fn scripts_among(&self, situations: Dd, most: usize) -> Budgeted<Vec<Run<'a>>> {
        let positions = self.positions_among(situations, most)?;
        let mut runs = self.runs.borrow_mut();
        if let Some(&first) = positions.first().filter(|&&first| runs[first].is_steered) {
            let Some(script) = runs[first].by_seed()? else {
                runs.remove(first);
                return Ok(Vec::new());
            };
            runs[first] = script;
        }
        let found = positions.into_iter().map(|at| &runs[at]);
        Ok(found.filter(|run| !run.is_steered).cloned().collect())
    }

    fn positions_among(&self, situations: Dd, most: usize) -> Budgeted<Vec<usize>> {
        self.begin();
        let mut found = Vec::new();
        for (at, run) in self.runs.borrow().iter().enumerate() {
            if found.len() < most && run.is_among(situations)? {
                found.push(at);
            }
        }
        Ok(found)
    }

    /// Takes note of a run's last move.
    pub fn record(&self, run: &Run<'a>, last: &Move) {
        let (seen, mut happened) = (&self.step.seen, self.happened.borrow_mut());
        happened.extend(run.entered.iter().map(|&node| seen.entered[node]));
        for note in &run.notes {
            happened.insert(match *note {
                Note::Fired(rule) => {
                    self.moves.borrow_mut()[rule] = Some(last.clone());
                    seen.fired[rule]
                }
                Note::Held(rule) => seen.held[rule],
                Note::Took(arm) => seen.took[arm],
                Note::Arrived(_) => continue,
            });
        }
        let (mut values, mut is_new) = (self.values.borrow_mut(), false);
        for (index, stored) in self.step.storage.stored.iter().enumerate() {
            is_new |= !matches!(stored.slot, Slot::Timer(..))
                && values.insert((index, run.numbers[index]));
        }
        if is_new && !run.instance.is_done(self.step.program) {
            self.keep(run.clone());
        }
    }

    /// Keeps the runs in which a region moves on, if only its state stands between a run and a goal
    /// in another's node. So an attack of a later phase is tried where it begins. True if it kept any.
    fn move_aside(&self, run: &Run<'a>, node: NodeId, goal: Dd) -> Budgeted<bool> {
        let (step, storage, mut is_kept) = (self.step, self.step.storage, false);
        let goal = step.given(
            goal,
            &run.numbers,
            &|index| match storage.stored[index].slot {
                Slot::Cursor(region) => step
                    .machine
                    .contains(step.program.regions[region].nodes[0], node),
                _ => true,
            },
        )?;
        let fires = |rule: RuleId| step.given(step.seen.fired[rule], &run.numbers, &|_| true);
        for &index in step.slots_in(goal)?.iter() {
            if step.given(goal, &run.numbers, &|other| other != index)? == Dd::FALSE {
                continue;
            }
            let is_there = |&&other: &&NodeId| {
                step.program.region_of[other].map(Slot::Cursor) == Some(storage.stored[index].slot)
            };
            for &other in run.active().iter().filter(is_there) {
                for &rule in &step.machine.nodes[other].rules {
                    let mut wanted = fires(rule)?;
                    for &own in &step.machine.nodes[node].rules {
                        wanted = step.logic.without(wanted, fires(own)?)?;
                    }
                    let moves = run.plan(wanted, 0)?;
                    if let Some(next) = moves.first()
                        && let Some(longer) = run.then(next)?
                        && longer.numbers[index] != run.numbers[index]
                        && longer.instance.is_in(step.program, node)
                        && self
                            .asides
                            .borrow_mut()
                            .insert(longer.instance.cursors.iter().copied().collect())
                    {
                        self.keep(longer);
                        is_kept = true;
                    }
                }
            }
        }
        Ok(is_kept)
    }

    /// Takes a move again while it changes a var's band and no state, as a round of a `repeat` does.
    fn count_on(&self, mut run: Run<'a>, next: &Move) -> Budgeted<()> {
        let stored = self.step.storage.stored.iter().enumerate();
        let vars = stored.filter(|(_, stored)| matches!(stored.slot, Slot::Var(_)));
        for _ in 0..WALK {
            let Some(longer) = run.then(next)? else { break };
            self.record(&longer, next);
            if longer.instance.cursors != run.instance.cursors
                || (vars.clone()).all(|(index, _)| longer.numbers[index] == run.numbers[index])
            {
                break;
            }
            run = longer;
        }
        Ok(())
    }

    fn keep(&self, run: Run<'a>) {
        self.situations.borrow_mut().push(run.numbers.clone());
        self.runs.borrow_mut().push(run);
    }

    /// Explores, on work of its own, when it is first needed. What it misses is left to the prover.
    fn begin(&self) {
        if self.is_begun.replace(true) {
            return;
        }
        let (step, logic) = (self.step, self.step.logic);
        let start = Run::new(step, 0, Run::default_inputs(step.machine));
        self.keep(start);
        let work = logic.work_left();
        logic.allow(work.min(WORK_PER_RULE * step.machine.rules.len() as u64));
        _ = Explorer::new(self).explore();
        logic.allow(work);
    }
}

struct Explorer<'e, 'a> {
    explored: &'e Explored<'a>,
    aims: IndexVec<NodeId, Vec<Aim>>,
    /// How many of the runs have had every aim tried from them.
    expanded: usize,
    /// How often a walk has chosen each rule.
    uses: IndexVec<RuleId, u32>,
}

impl<'e, 'a> Explorer<'e, 'a> {
    fn new(explored: &'e Explored<'a>) -> Self {
        let (step, machine) = (explored.step, explored.step.machine);
        let mut took: Map<Span, Vec<Dd>> = Map::default();
        for (arm, &condition) in step.program.arms.iter().zip(&step.seen.took) {
            took.get_or_default(arm.span).push(condition);
        }
        let mut aims: IndexVec<NodeId, Vec<Aim>> =
            machine.nodes.iter().map(|_| Vec::new()).collect();
        for (id, rule) in machine.rules.iter_enumerated() {
            let mut goals = vec![step.seen.fired[id], step.seen.held[id]];
            let mut add = |span| goals.extend(took.get(&span).into_iter().flatten());
            let mut has_pick = false;
            if let Some(target) = &rule.target {
                machine.walk_target(target, &mut |target| {
                    has_pick |= matches!(target.kind, TargetKind::Pick(_))
                });
                machine.walk_target(target, &mut |target| match target.kind {
                    TargetKind::Choice(choice) => machine.choices[choice]
                        .arms
                        .iter()
                        .for_each(|arm| add(arm.span)),
                    _ => target.arms().iter().for_each(|arm| add(arm.span)),
                });
            }
            let goals = goals.into_iter().filter(|&goal| goal != Dd::FALSE);
            // No step ends at a sequence's `->`, so it is aimed at from the waits before it.
            let node = match machine.nodes[rule.node].step {
                Some(model::Step::Leave) => machine.shown_as(rule.node),
                _ => rule.node,
            };
            aims[node].extend(goals.map(|goal| Aim {
                goal,
                needs_luck: has_pick,
                failures: 0,
                asides: 0,
            }));
        }
        Self {
            explored,
            aims,
            expanded: 0,
            uses: index_vec![0; machine.rules.len()],
        }
    }

    /// Goes breadth first while that finds anything, which keeps the runs short. Counters and meters
    /// need the same ground to be gone over again, and walks do that.
    fn explore(&mut self) -> Budgeted<()> {
        let explored = self.explored;
        let patience = PATIENCE_PER_RULE * self.uses.len();
        let (mut chance, mut fruitless) = (Chance::seeded(0), 0);
        while fruitless < patience {
            let known = explored.happened.borrow().len();
            let run_at = |at: usize| explored.runs.borrow().get(at).cloned();
            while let Some(run) = run_at(self.expanded) {
                self.expanded += 1;
                self.expand(&run)?;
            }
            let is_met = |aim: &Aim| explored.happened.borrow().contains(&aim.goal);
            if self.aims.iter().flatten().all(is_met) {
                break;
            }
            // The newest runs are those that have counted furthest.
            let back = chance.between(0, self.expanded as u64) >> chance.between(0, 4);
            let from = self.expanded - 1 - back as usize;
            self.walk(run_at(from))?;
            fruitless = match explored.happened.borrow().len() > known {
                true => 0,
                false => fruitless + WALK,
            };
        }
        Ok(())
    }

    /// Tries for each aim of the active states. Gives the last run that met one.
    fn expand(&mut self, run: &Run<'a>) -> Budgeted<Option<Run<'a>>> {
        let (explored, mut last) = (self.explored, None);
        let is_met = |aim: &Aim| explored.happened.borrow().contains(&aim.goal);
        for &node in run.active().iter() {
            for aim in &mut self.aims[node] {
                if aim.failures >= ATTEMPTS || is_met(aim) {
                    continue;
                }
                let moves = run.plan(aim.goal, aim.failures)?;
                aim.failures += u64::from(!moves.is_empty());
                if moves.is_empty() && aim.asides < ATTEMPTS {
                    aim.asides += u64::from(explored.move_aside(run, node, aim.goal)?);
                }
                for next in &moves {
                    let Some(mut longer) = run.then(next)? else {
                        continue;
                    };
                    explored.record(&longer, next);
                    let has_drawn = longer.notes.iter().any(|it| matches!(it, Note::Took(_)));
                    let draws = if aim.needs_luck && has_drawn {
                        DRAWS
                    } else {
                        0
                    };
                    for luck in 1..=draws {
                        if !is_met(aim)
                            && let Some(other) =
                                run.with_luck(luck + DRAWS * aim.failures).then(next)?
                        {
                            explored.record(&other, next);
                            longer = other;
                        }
                    }
                    if is_met(aim) {
                        if longer.instance.cursors == run.instance.cursors {
                            explored.count_on(longer.clone(), next)?;
                        }
                        last = Some(longer);
                    }
                    if is_met(aim) || draws > 0 {
                        break;
                    }
                }
            }
        }
        Ok(last)
    }

    /// Repeats the moves that fired the active states' rules, always the least used.
    fn walk(&mut self, mut run: Option<Run<'a>>) -> Budgeted<()> {
        let (explored, step) = (self.explored, self.explored.step);
        for _ in 0..WALK {
            let Some(here) = run.take() else { break };
            run = self.expand(&here)?;
            if run.is_none() {
                let active = here.active();
                let rules = active
                    .iter()
                    .flat_map(|&node| &step.machine.nodes[node].rules);
                let moves = explored.moves.borrow();
                let known = rules.filter_map(|&rule| Some((rule, moves[rule].as_ref()?)));
                let Some((rule, next)) = known.min_by_key(|(rule, _)| self.uses[*rule]) else {
                    break;
                };
                let next = next.clone();
                drop(moves);
                self.uses[rule] += 1;
                run = here.then(&next)?;
                run.iter().for_each(|run| explored.record(run, &next));
            }
            run = run
                .filter(|run| !run.instance.is_done(step.program))
                .or(Some(here));
        }
        Ok(())
    }
}
