//! Asks whether the enemy can get to a candidate's rounds, and has the interpreter go round them.

use super::candidate::Candidate;
use super::motion::{Motion, is_luck};
use super::replay::{Cycle, Watch};
use super::zero_time::ZeroTime;
use super::{jitter, message};
use crate::checks::analysis::{Analysis, Answer, LONG_DETOURS, Question};
use crate::checks::doubt::Doubt;
use crate::evidence::{Act, Move, Run};
use crate::logic::{Budgeted, Dd, OutOfWork, Source};
use crate::step::node_of;
use fsm_dsl_ir::model::{NodeId, RuleId, Supplied};
use fsm_dsl_ir::sorted::Set;

/// The most cycles that are looked for among a candidate's states with the inputs held, and at each
/// threshold.
const MAX_CYCLES: usize = 8;

/// The work for the ticks that lead into a round. They only make its script shorter.
const WAY_IN_WORK: u64 = 3_000;

/// A round that is neither shown nor ruled out.
pub struct OpenRound {
    pub nodes: Vec<NodeId>,
    /// The rules that may move in it.
    pub rules: Vec<RuleId>,
    pub jittering: Option<Supplied>,
    pub doubt: Doubt,
}

pub struct Confirmation<'c, 'a, 'z> {
    analysis: &'c Analysis<'a>,
    zero_time: &'c ZeroTime<'z>,
    /// The cycles found so far, so that each is reported once.
    known: Vec<Cycle>,
}

impl<'c, 'a, 'z> Confirmation<'c, 'a, 'z> {
    pub fn new(analysis: &'c Analysis<'a>, zero_time: &'c ZeroTime<'z>) -> Self {
        Self {
            analysis,
            zero_time,
            known: Vec::new(),
        }
    }

    /// Reports the cycles that can be shown, and gives what is left in doubt.
    pub fn confirm(&mut self, candidate: &Candidate<'z>) -> Budgeted<Vec<OpenRound>> {
        let (zero_time, logic) = (self.zero_time, self.analysis.logic);
        let ticks = candidate.seen.as_ref().ok_or(OutOfWork)?;
        let watch = Watch::new(zero_time, candidate.region)?;
        if !ticks.focus.holds_inputs {
            let guess = candidate.guess_a_round(zero_time)?;
            if guess != Dd::FALSE {
                self.ask(&watch, &candidate.rounds[0].0, guess, &|_| Ok(true))?;
            }
            let doubt = Doubt::OutOfWork(Set::default());
            let open = self.open(&watch, None, candidate.situations, doubt)?;
            return Ok(vec![open]);
        }

        let (mut doubts, mut oscillating) = (Vec::new(), Dd::FALSE);
        for &(ref motion, mut round) in &candidate.rounds {
            match motion.jitter {
                None => oscillating = round,
                Some(_) => {
                    let held = &candidate.rounds[0].0;
                    let anyway = held.leading_to(oscillating, candidate.situations)?;
                    let anyway = motion.leading_to(logic.and(anyway, round)?, round)?;
                    round = logic.without(round, anyway)?;
                }
            }
            let mut doubt = Some(Doubt::OutOfWork(Set::default()));
            for _ in 0..MAX_CYCLES {
                let making = |cycle: &Cycle| {
                    let fired = cycle.rules.iter().map(|&it| zero_time.step.seen.fired[it]);
                    let fires = ticks.cut_down(zero_time, logic.any(fired)?)?;
                    logic.and_exists(fires, round, &|variable| is_luck(logic, variable))
                };
                let answer = match round {
                    Dd::FALSE => Answer::Never,
                    _ => self.ask(&watch, motion, round, &|it| Ok(making(it)? != Dd::FALSE))?,
                };
                doubt = match (answer, self.known.last()) {
                    (Answer::Shown, Some(cycle)) => {
                        round = logic.without(round, motion.leading_to(making(cycle)?, round)?)?;
                        continue;
                    }
                    (Answer::Open(Doubt::NoScript), _) if !ticks.unsteady.is_empty() => {
                        Some(Doubt::Slots(ticks.unsteady.clone()))
                    }
                    (Answer::Open(doubt), _) => Some(doubt),
                    _ => None,
                };
                break;
            }
            if let Some(doubt) = doubt.filter(|_| round != Dd::FALSE) {
                let jittering = motion.jitter.as_ref().map(|it| it.inputs[0]);
                doubts.push(self.open(&watch, jittering, round, doubt)?);
            }
        }
        Ok(doubts)
    }

    /// Looks for a script to these situations that goes on into a wanted cycle, and reports that.
    fn ask(
        &mut self,
        watch: &Watch,
        motion: &Motion,
        round: Dd,
        is_wanted: &dyn Fn(&Cycle) -> Budgeted<bool>,
    ) -> Budgeted<Answer> {
        let (analysis, logic) = (self.analysis, self.analysis.logic);
        let now_and_next = match &motion.jitter {
            None => [round; 2],
            Some(threshold) => threshold.on_each_side(logic, round)?,
        };
        let way_in = logic.with_at_most(WAY_IN_WORK, || self.zero_time.before(now_and_next[1]));
        let mut inputs = logic.or(now_and_next[0], way_in.unwrap_or(Dd::FALSE))?;
        if let Some(threshold) = &motion.jitter {
            let below = threshold.on_each_side(logic, inputs)?[0];
            inputs = logic.and(below, threshold.is_near(logic)?)?;
        }
        // A timer's readings are numbered apart in each kind of step.
        let is_reading = |&unknown: &_| matches!(logic.source(unknown), Some(Source::Timer(..)));
        let goal = logic.and_exists(inputs, analysis.step.kinds.tick, &|variable| {
            logic.unknowns(variable).iter().any(is_reading)
        })?;
        let question = Question {
            nodes: &self.nodes_in(watch, round)?,
            goal,
            detours: LONG_DETOURS,
        };
        let (mut found, mut last_tried) = (None, None);
        let answer = analysis.ask(question, &mut |run: &Run, next: &Move| {
            // The length of the planned tick makes no difference.
            let attempt = Some((run.instance.clone(), next.inputs.clone()));
            if !matches!(next.act, Act::Tick(_)) || attempt == last_tried {
                return Ok(false);
            }
            last_tried = attempt;
            found = match &motion.jitter {
                Some(threshold) => jitter::find_cycle(threshold, watch, run, &next.inputs)?,
                None => match Cycle::find(watch, run, std::slice::from_ref(&next.inputs))? {
                    Some(cycle) => cycle.staged(watch, run, &[])?,
                    None => None,
                },
            };
            found.as_ref().map_or(Ok(false), is_wanted)
        });
        if let (Answer::Shown, Some(cycle)) = (&answer, found) {
            if !self.known.iter().any(|earlier| cycle.repeats(earlier)) {
                message::report(analysis, &cycle);
            }
            self.known.push(cycle);
        }
        Ok(answer)
    }

    fn nodes_in(&self, watch: &Watch, round: Dd) -> Budgeted<Vec<NodeId>> {
        let (step, cursor) = (self.zero_time.step, watch.cursor());
        let numbers = self.zero_time.numbers_in(cursor, round)?.into_iter();
        let top = step.program.regions[watch.region].nodes[0];
        let leaves = &step.storage.stored[cursor].leaves;
        let node = |number| node_of(leaves[number as usize]).unwrap_or(top);
        Ok(numbers.map(node).collect())
    }

    fn open(
        &self,
        watch: &Watch,
        jittering: Option<Supplied>,
        round: Dd,
        doubt: Doubt,
    ) -> Budgeted<OpenRound> {
        let (step, nodes) = (self.zero_time.step, self.nodes_in(watch, round)?);
        let around = Set::from_iter(nodes.iter().flat_map(|&node| step.machine.lineage(node)));
        let mut rules = Vec::new();
        for &rule in around.iter().flat_map(|&it| &step.machine.nodes[it].rules) {
            if step.machine.rules[rule].target.is_some()
                && step.logic.intersects(step.seen.fired[rule], round)?
            {
                rules.push(rule);
            }
        }
        Ok(OpenRound {
            nodes,
            rules,
            jittering,
            doubt,
        })
    }
}
