//! `no_band`: a latch that is always being switched on or off, and so remembers nothing.

use super::analysis::Analysis;
use crate::findings::Findings;
use crate::logic::{Budgeted, Dd, VariableKind};
use crate::reading::{as_ordering, asks_alike};
use crate::step::Moment;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::Latch;

pub fn check(analysis: &Analysis) -> Budgeted<()> {
    let (logic, step) = (analysis.logic, analysis.step);
    for latch in &analysis.machine.latches {
        if latch.on.lasting.is_some() || latch.off.lasting.is_some() {
            continue;
        }
        if !asks_alike(step.program, &[&latch.on.condition, &latch.off.condition]) {
            // An asking with other arguments may come between two that look the same.
            continue;
        }
        let on = step.eval(Moment::Before, &latch.on.condition)?;
        let off = step.eval(Moment::Before, &latch.off.condition)?;
        // Storage may have changed between the assumptions and the latch's turn.
        let facts = logic.and_exists(
            analysis.slicer.facts_about(&[on, off])?,
            step.kinds.tick,
            &|variable| variable.is(VariableKind::Before),
        )?;
        let mut band = logic.without(facts, logic.or(on, off)?)?;
        let read = logic.support(&[band])?;
        for &fact in &step.order.but_for_rounding {
            band = logic.and(
                band,
                logic.exists(fact, &|variable| !read.contains(&variable))?,
            )?;
        }
        for variable in read {
            // That `0.0 / 0.0` is on neither side makes no band.
            band = logic.and(band, step.is_number(variable)?)?;
        }
        if band == Dd::FALSE && facts != Dd::FALSE {
            let overlaps = logic.intersects(logic.and(on, off)?, facts)?;
            analysis.findings.add(
                &latch.decl.origin,
                explain(analysis.findings, latch, overlaps),
            );
        }
    }
    Ok(())
}

fn explain(findings: &Findings, latch: &Latch, overlaps: bool) -> Diagnostic {
    let (name, on, off) = (&latch.decl.name, &latch.on.condition, &latch.off.condition);
    let error = Diagnostic::new(
        Code::NoBand,
        off.span,
        format!("the latch `{name}` has no band in which it holds"),
    )
    .label("this switches it off at once")
    .related(on.span, "whenever this is false")
    .note(
        "so it is no steadier than a plain comparison, and the enemy will twitch at the boundary",
    );
    if let (Some((on_is_less, on_sides)), Some((off_is_less, off_sides))) =
        (as_ordering(on), as_ordering(off))
        && let [[subject, on_limit], [off_subject, off_limit]] =
            [on_sides, off_sides].map(|sides| sides.each_ref().map(|side| findings.text(side.span)))
        && overlaps
        && on_is_less != off_is_less
        && subject == off_subject
        && on_limit != off_limit
    {
        let [on_start, off_start] = [(on, on_sides), (off, off_sides)].map(|(whole, sides)| {
            &findings.text(whole.span)[..sides[1].span.start - whole.span.start]
        });
        let edits = vec![
            (on_sides[1].span, off_limit.to_owned()),
            (off_sides[1].span, on_limit.to_owned()),
        ];
        return error
            .help(format!("the limits are the wrong way round: `{on_start}{off_limit} until {off_start}{on_limit}`"))
            .fix("Swap the limits", edits);
    }
    error.help(
        "leave a gap between the two conditions, or give one of them a wait, such as `for 0.5s`",
    )
}
