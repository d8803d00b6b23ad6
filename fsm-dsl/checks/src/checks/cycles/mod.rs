//! `oscillation` and `flicker`: states that keep trading places while no time passes.
//!
//! `zero_time` is the tick that takes none. A `candidate` is a few states that may go round in such
//! `ticks`; following more of what they read narrows it, by the fixpoints of `motion`, and most come
//! to nothing. For the rest, `confirm` asks for a script: `replay` runs the interpreter until it is
//! back where it was, and `jitter` picks two values around a `threshold` for an input to take in
//! turn. `message` and `latch` word the warning and the fix.

mod candidate;
mod components;
mod confirm;
mod facts;
mod jitter;
mod latch;
mod message;
mod motion;
mod replay;
mod steady;
mod threshold;
mod ticks;
mod zero_time;

use index_vec::index_vec;

use super::analysis::Analysis;
use crate::logic::{Budgeted, Dd, OutOfWork};
use crate::step::Step;
use candidate::Candidate;
use confirm::Confirmation;
use fsm_dsl_ir::diagnostic::Code;
use zero_time::ZeroTime;

/// Once all that a candidate's own rules read is followed, it is likely real. Each further look
/// gets only this much work before a script is tried.
const FURTHER_LOOK_WORK: u64 = 60_000;

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let logic = analysis.logic;
    let kinds = analysis.step.kinds.of_zero_time(logic);
    let step = Step::new(logic, analysis.step.storage, &kinds)?;
    let zero_time = &ZeroTime::new(&step)?;
    let with_jitter = !analysis.findings.is_allowed_throughout(Code::Flicker);
    let regions = step.program.regions.indices();
    let mut pending = Vec::from_iter(regions.map(|it| Candidate::whole(zero_time, it)));
    // Those that were shown, or left in doubt.
    let mut standing = Vec::new();
    // The moves that the first look leaves. Later ones pass over those that the player cannot see.
    let mut untimed = index_vec![Dd::FALSE; zero_time.regions.len()];
    let mut confirmation = Confirmation::new(analysis, zero_time);

    while let Some(candidate) = take_next(zero_time, &mut pending) {
        let cyclic_moves = |region| {
            let others = pending.iter().chain(&standing);
            let others = others.filter(|other: &&Candidate| other.region == region);
            let within = logic.any(others.map(|other| other.moves_within))?;
            let unseen = logic.and(untimed[region], zero_time.regions[region].looks_the_same)?;
            logic.any([within, unseen, zero_time.regions[region].is_the_same])
        };
        let narrow = |work| {
            let focus = candidate.next_focus.as_ref()?;
            let narrow = || candidate.narrow(zero_time, focus, &cyclic_moves, with_jitter);
            Some(logic.with_at_most(work, narrow))
        };
        let half = logic.work_left() / 2;
        let is_likely = candidate
            .seen
            .as_ref()
            .is_some_and(|it| it.focus.heeds_exits);
        let is_brief = is_likely && FURTHER_LOOK_WORK < half;
        let mut parts = narrow(if is_brief { FURTHER_LOOK_WORK } else { half });
        if !matches!(parts, Some(Ok(_))) {
            let doubts = confirmation.confirm(&candidate)?;
            if is_brief && !doubts.is_empty() {
                parts = narrow(logic.work_left() / 2);
            }
            if let None | Some(Err(OutOfWork)) = parts {
                for doubt in doubts {
                    message::report_doubt(analysis, &doubt);
                }
            }
        }
        match parts {
            Some(Ok(parts)) => {
                if candidate.seen.is_none() {
                    untimed[candidate.region] =
                        logic.any(parts.iter().map(|it| it.moves_within))?;
                }
                pending.extend(parts);
            }
            _ => standing.push(candidate),
        }
    }
    Ok(())
}

/// If possible one that reads no other region with a candidate to narrow, since a region that is known
/// to settle costs its readers nothing. Those that only need a script come last, in the text's order.
fn take_next<'z>(zero_time: &ZeroTime, pending: &mut Vec<Candidate<'z>>) -> Option<Candidate<'z>> {
    let waits_for = |one: &Candidate, other: &Candidate| {
        let cursor = zero_time.regions[other.region].cursor;
        one.region != other.region
            && other.next_focus.is_some()
            && one
                .seen
                .as_ref()
                .is_some_and(|it| it.reads.contains(&cursor))
    };
    let lateness = |(_, one): &(usize, &Candidate)| match one.next_focus {
        Some(_) => (None, pending.iter().any(|other| waits_for(one, other))),
        None => (Some(one.region), false),
    };
    let (at, _) = pending.iter().enumerate().min_by_key(lateness)?;
    Some(pending.remove(at))
}
