//! `no_band`: a latch that is always being switched on or off, and so remembers nothing.

use super::Checker;
use crate::logic::{Dd, Role, Work};
use crate::reading::as_ordering;
use crate::report::Report;
use crate::step::Moment;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::Latch;

pub fn check(checker: &Checker) -> Work<()> {
    let (logic, step) = (checker.logic, checker.step);
    for latch in &checker.machine.latches {
        if latch.on.lasting.is_some() || latch.off.lasting.is_some() {
            continue;
        }
        let on = step.eval(Moment::Before, &latch.on.condition)?;
        let off = step.eval(Moment::Before, &latch.off.condition)?;
        // Storage may have changed between the assumptions and the latch's turn.
        let facts = logic.join(
            checker.slicer.facts_about(&[on, off])?,
            step.kinds.tick,
            &|variable| variable.is(Role::Before),
        )?;
        let mut band = logic.without(facts, logic.or(on, off)?)?;
        let read = logic.support(&[band])?;
        for &fact in &step.order.but_for_rounding {
            band = logic.and(
                band,
                logic.hide(fact, &|variable| !read.contains(&variable))?,
            )?;
        }
        for variable in read {
            // That `0.0 / 0.0` is on neither side makes no band.
            band = logic.and(band, step.is_number(variable)?)?;
        }
        if band == Dd::FALSE && facts != Dd::FALSE {
            let overlaps = logic.meet(logic.and(on, off)?, facts)?;
            checker
                .report
                .add(&latch.decl.origin, explain(checker.report, latch, overlaps));
        }
    }
    Ok(())
}

fn explain(report: &Report, latch: &Latch, overlaps: bool) -> Diagnostic {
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
            [on_sides, off_sides].map(|sides| sides.each_ref().map(|side| report.text(side.span)))
        && overlaps
        && on_is_less != off_is_less
        && subject == off_subject
        && on_limit != off_limit
    {
        let [on_start, off_start] = [(on, on_sides), (off, off_sides)].map(|(whole, sides)| {
            &report.text(whole.span)[..sides[1].span.start - whole.span.start]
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
