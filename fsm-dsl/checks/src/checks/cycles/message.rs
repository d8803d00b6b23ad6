//! Words a cycle.

use fsm_core::MOST_MOMENTS;

use super::confirm::OpenRound;
use super::latch;
use super::replay::Cycle;
use crate::checks::analysis::Analysis;
use crate::findings::{MAX_LISTED, list};
use crate::reading::{Through, as_ordering, conditions_of, parts_of};
use crate::step::is_in_one_way;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, Machine, NodeId, RuleId, Supplied};
use fsm_dsl_ir::sorted::Set;

pub fn report(analysis: &Analysis, cycle: &Cycle) {
    let machine = analysis.machine;
    if !cycle.is_in_sequence
        && cycle
            .states
            .iter()
            .any(|&state| is_in_one_way(machine, state))
    {
        // `backward` has said it.
        return;
    }
    let rules: Vec<_> = cycle
        .rules
        .iter()
        .map(|&rule| &machine.rules[rule])
        .collect();
    // What an heir adds to a base's cycle is what its author can mend.
    let own = rules
        .iter()
        .find(|rule| rule.origin.inherited_from.is_none());
    let Some(first) = own
        .or(rules.first())
        .filter(|_| !is_allowed(machine, cycle))
    else {
        return;
    };

    let states = list(
        cycle
            .states
            .iter()
            .map(|&state| machine.name_of(state))
            .collect(),
    );
    let is_alone = cycle.states.len() == 1 && !cycle.is_in_sequence;
    let title = match cycle.jittering {
        None if cycle.is_instant && cycle.is_in_sequence => {
            format!("the sequence of {states} goes round and round, with no wait")
        }
        None if cycle.is_in_sequence => {
            format!("the enemy goes round the clips of {states} for ever, though nothing changes")
        }
        Some(input) if cycle.is_in_sequence => format!(
            "the enemy flickers between the clips of {states} when `{}` trembles",
            input.decl(machine).name
        ),
        Some(input) if is_alone => format!(
            "the enemy enters {states} over and over when `{}` trembles",
            input.decl(machine).name
        ),
        None if is_alone && !cycle.is_instant => {
            format!("the enemy enters {states} over and over, though nothing changes")
        }
        Some(input) => format!(
            "the enemy flickers between {states} when `{}` trembles",
            input.decl(machine).name
        ),
        None if cycle.is_instant => {
            format!("the enemy enters {states} over and over, with no wait")
        }
        None => format!("the enemy goes round {states} for ever, though nothing changes"),
    };
    let mut warning = Diagnostic::new(code_of(cycle.jittering), first.span, title)
        .label("this fires again and again");
    let others = cycle.places.iter().filter(|&&span| span != first.span);
    for &span in others.take(MAX_LISTED) {
        warning = warning.related(span, "and so does this");
    }
    let warning = match cycle.jittering {
        Some(input) => {
            let [one, other] = [0, 1].map(|side| machine.types.show(cycle.inputs[side][input.index(machine)]));
            let note = format!("it need only waver between {one} and {other}, and the player sees the enemy twitch as its states restart");
            latch::offer(analysis.findings, cycle, input, warning.note(note))
        }
        None if cycle.is_instant => warning
            .note(format!("a wait of zero is due at once, so every tick goes round until it has had {MOST_MOMENTS} moments"))
            .help("make a wait in the loop longer than zero; to act once a tick, write `update`"),
        None if compares_inputs(machine, cycle) => warning
            .note("the player sees it twitch as its states restart, tick after tick")
            .help("make the conditions exclude one another; or, if the game never gives such inputs, say so with `assume`"),
        None => warning
            .note("the player sees it twitch as its states restart, tick after tick")
            .help("make the conditions exclude one another, or have one of the rules wait, with `after` or `for`"),
    };
    analysis
        .findings
        .add(&first.origin, warning.evidence(cycle.script.clone()));
}

pub fn report_doubt(analysis: &Analysis, round: &OpenRound) {
    let (machine, code) = (analysis.machine, code_of(round.jittering));
    let states = Set::from_iter(round.nodes.iter().map(|&node| machine.shown_as(node)));
    let is_allowed = |code| {
        analysis.findings.is_allowed_throughout(code)
            || is_allowed_on(machine, code, &round.rules, &states)
    };
    // A way back into a phase is for `backward` to show or to doubt.
    let goes_back = states.len() > 1 && states.iter().all(|&it| is_in_one_way(machine, it));
    if is_allowed(code) || is_allowed(Code::Unproved) || goes_back {
        return;
    }
    let names = list(states.iter().map(|&it| machine.name_of(it)).collect());
    let title = match round.jittering {
        Some(input) => format!(
            "could not tell whether the enemy flickers in {names} when `{}` trembles",
            input.decl(machine).name
        ),
        None => format!("could not tell whether the enemy goes round {names} for ever"),
    };
    let first = &machine.nodes[states[0]].decl;
    let warning = Diagnostic::new(Code::Unproved, first.span, title)
        .label(analysis.explain(&round.doubt))
        .help(format!(
            "have one of the rules wait, with `after` or `for`; or, if it cannot happen, put `#[allow({})]` before one of them",
            code.name()
        ));
    analysis.findings.add_once(&first.origin, warning);
}

fn code_of(jittering: Option<Supplied>) -> Code {
    if jittering.is_some() {
        Code::Flicker
    } else {
        Code::Oscillation
    }
}

/// Whether an `#[allow]` stands on anything that takes part.
fn is_allowed(machine: &Machine, cycle: &Cycle) -> bool {
    let code = code_of(cycle.jittering);
    is_allowed_on(machine, code, &cycle.rules, &cycle.states)
        || cycle.turning.iter().any(|(turning, _)| {
            latch::declaration_around(machine, turning)
                .is_some_and(|decl| decl.origin.allowed.contains(&code))
        })
}

fn is_allowed_on(machine: &Machine, code: Code, rules: &[RuleId], states: &[NodeId]) -> bool {
    let rules = rules.iter().map(|&rule| &machine.rules[rule].origin);
    let states = states.iter().map(|&it| &machine.nodes[it].decl.origin);
    rules.chain(states).any(|it| it.allowed.contains(&code))
}

/// Whether a limit in the cycle's conditions is itself an input.
fn compares_inputs(machine: &Machine, cycle: &Cycle) -> bool {
    let mut conditions = Vec::new();
    for &rule in &cycle.rules {
        conditions.append(&mut conditions_of(machine, &machine.rules[rule]));
    }
    let parts = parts_of(machine, &conditions, Through::LetsAndLatches);
    let is_input = |side: &Expr| Supplied::named_by(machine, &side.kind).is_some();
    parts
        .into_iter()
        .filter_map(as_ordering)
        .any(|(_, sides)| sides.iter().all(is_input))
}
