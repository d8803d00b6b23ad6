//! Makes the runs of the shared exploration, by aiming at each rule and arm in turn.

use std::collections::VecDeque;

use fsm_core::Chance;
use index_vec::{IndexVec, index_vec};

use super::explore::Explored;
use super::run::{Move, Run};
use crate::logic::{Budgeted, Dd};
use crate::step::Slot;
use fsm_dsl_ir::model::{self, NodeId, RuleId, TargetKind};
use fsm_dsl_ir::program::Note;
use fsm_dsl_ir::sorted::Map;
use fsm_dsl_ir::source::Span;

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
    rule: RuleId,
    goal: Dd,
    /// Whether a pick is on the way to it.
    needs_luck: bool,
    /// How many plans have been made for it.
    plans: u64,
    /// How often another region has been moved for its sake.
    asides: u64,
}

pub struct Explorer<'e, 'a> {
    explored: &'e Explored<'a>,
    aims: IndexVec<NodeId, Vec<Aim>>,
    /// How many of the runs have had every aim tried from them.
    expanded: usize,
    /// The runs that have met an aim. One that has come back to a state, as from an attack that is now
    /// cooling down, may get further than the first did.
    successes: VecDeque<Run<'a>>,
    /// How often a walk has chosen each rule.
    uses: IndexVec<RuleId, u32>,
}

impl<'e, 'a> Explorer<'e, 'a> {
    pub fn new(explored: &'e Explored<'a>) -> Self {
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
                plans: 0,
                rule: id,
                asides: 0,
            }));
        }
        Self {
            explored,
            aims,
            expanded: 0,
            successes: VecDeque::new(),
            uses: index_vec![0; machine.rules.len()],
        }
    }

    /// Goes breadth first while that finds anything, which keeps the runs short. Counters and meters
    /// need the same ground to be gone over again, and walks do that.
    pub fn explore(&mut self) -> Budgeted<()> {
        let explored = self.explored;
        let patience = PATIENCE_PER_RULE * self.uses.len();
        let (mut chance, mut fruitless) = (Chance::seeded(0), 0);
        while fruitless < patience {
            let known = explored.happened.borrow().len();
            let run_at = |at: usize| explored.runs.borrow().get(at).cloned();
            loop {
                let kept = run_at(self.expanded);
                self.expanded += usize::from(kept.is_some());
                let Some(run) = kept.or_else(|| self.successes.pop_front()) else {
                    break;
                };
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
        let (explored, mut last, mut asides) = (self.explored, None, Vec::new());
        for &node in run.active().iter() {
            for aim in &mut self.aims[node] {
                // One that was met by the way is still tried once, for the run that this leads to.
                if aim.plans >= ATTEMPTS || (aim.plans > 0 && explored.has_met(aim.goal)) {
                    continue;
                }
                let moves = run.plan(aim.goal, aim.plans)?;
                if !moves.is_empty() {
                    aim.plans += 1;
                } else if aim.asides < ATTEMPTS && !explored.has_met(aim.goal) {
                    let found = moved_aside(run, node, aim.goal)?;
                    aim.asides += found.len() as u64;
                    asides.extend(found);
                }
                if let Some(longer) = aim.pursue(explored, run, &moves)? {
                    self.successes.push_back(longer.clone());
                    last = Some(longer);
                }
            }
        }
        for aside in asides {
            last = self.expand(&aside)?.or(last);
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

impl Aim {
    /// The run after the first of these moves that meets it.
    fn pursue<'a>(
        &self,
        explored: &Explored<'a>,
        run: &Run<'a>,
        moves: &[Move],
    ) -> Budgeted<Option<Run<'a>>> {
        let notes = [Note::Fired(self.rule), Note::Held(self.rule)];
        for next in moves {
            for luck in 0..=if self.needs_luck { DRAWS } else { 0 } {
                let longer = match luck {
                    0 => run.then(next)?,
                    _ => run.with_luck(luck + DRAWS * self.plans).then(next)?,
                };
                let Some(longer) = longer else { break };
                explored.record(&longer, next);
                if !longer.notes.iter().any(|note| notes.contains(note)) {
                    break;
                }
                if explored.has_met(self.goal) {
                    count_on(explored, self.rule, run, longer.clone(), next)?;
                    return Ok(Some(longer));
                }
                if luck == DRAWS {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }
}

/// Takes a move again while it changes a var's band and stays in a rule's state, as a round of a
/// `repeat` does.
fn count_on<'a>(
    explored: &Explored<'a>,
    rule: RuleId,
    before: &Run<'a>,
    mut run: Run<'a>,
    next: &Move,
) -> Budgeted<()> {
    let step = explored.step;
    let stored = step.storage.stored.iter().enumerate();
    let vars = stored.filter(|(_, stored)| matches!(stored.slot, Slot::Var(_)));
    let mut numbers = before.numbers.clone();
    for _ in 0..WALK {
        let has_counted = (vars.clone()).any(|(index, _)| run.numbers[index] != numbers[index]);
        if !has_counted
            || !run
                .instance
                .is_in(step.program, step.machine.rules[rule].node)
        {
            break;
        }
        let Some(longer) = run.then(next)? else { break };
        explored.record(&longer, next);
        numbers = std::mem::replace(&mut run, longer).numbers;
    }
    Ok(())
}

/// The runs in which another region moves on, if only its state stands between a run and a goal in
/// this node. So an attack of a later phase is tried from where it begins.
fn moved_aside<'a>(run: &Run<'a>, node: NodeId, goal: Dd) -> Budgeted<Vec<Run<'a>>> {
    let (step, machine, stored) = (run.step, run.step.machine, &run.step.storage.stored);
    let goal = step.given(goal, &run.numbers, &|index| match stored[index].slot {
        Slot::Cursor(region) => machine.contains(step.program.regions[region].nodes[0], node),
        _ => true,
    })?;
    let fires = |rule: RuleId| step.given(step.seen.fired[rule], &run.numbers, &|_| true);
    let mut found = Vec::new();
    for &index in step.slots_in(goal)?.iter() {
        if step.given(goal, &run.numbers, &|other| other != index)? == Dd::FALSE {
            continue;
        }
        let mut there = run.active().to_vec();
        there
            .retain(|&it| step.program.region_of[it].map(Slot::Cursor) == Some(stored[index].slot));
        for &rule in there.iter().flat_map(|&other| &machine.nodes[other].rules) {
            let mut wanted = fires(rule)?;
            for &own in &machine.nodes[node].rules {
                wanted = step.logic.without(wanted, fires(own)?)?;
            }
            if let Some(next) = run.plan(wanted, 0)?.first()
                && let Some(longer) = run.then(next)?
                && longer.numbers[index] != run.numbers[index]
                && longer.instance.is_in(step.program, node)
            {
                found.push(longer);
            }
        }
    }
    Ok(found)
}
