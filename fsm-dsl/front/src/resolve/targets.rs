//! Checks where targets lead, through picks and choices.

use std::collections::HashSet;
use std::mem;

use index_vec::IndexVec;

use super::graph::{Edges, dependency_order};
use super::machine::Builder;
use super::report::Report;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::{Choice, ChoiceId, Extent, Machine, Rule, Target, TargetKind, Trigger};
use fsm_dsl_ir::source::Span;

/// What a target comes to with its choices written out.
#[derive(Clone, Copy)]
struct Reach {
    extent: Extent,
    /// The parts that come from choices.
    gained: usize,
    /// A `stay` that is written in a pick.
    rolled_stay: Option<Span>,
}

const LEAF: Reach = Reach {
    extent: Extent::LEAF,
    gained: 0,
    rolled_stay: None,
};

struct Survey<'a> {
    /// `None` for a choice that cannot be used: it is too large, or closes a cycle.
    choices: IndexVec<ChoiceId, Option<Reach>>,
    unresolved: &'a HashSet<Span>,
}

impl Builder<'_, '_> {
    /// `unresolved` holds the targets that are `stay` only as stubs.
    pub fn check_targets(&mut self, unresolved: &HashSet<Span>) {
        let edges: Edges<ChoiceId> = self.machine.choices.iter().map(choices_named).collect();
        let (order, cycles) = dependency_order(&edges);
        for cycle in cycles {
            let error =
                cycle.diagnostic("leads to", |id| self.machine.choices[id].decl.name.clone());
            self.report
                .error(error.help("every way through a choice must end at a state or at `stay`"));
        }
        let mut survey = Survey {
            choices: edges.iter().map(|_| None).collect(),
            unresolved,
        };
        for id in order {
            let choice = &mut self.machine.choices[id];
            let targets = choice.arms.iter_mut().map(|arm| &mut arm.target);
            let reach = survey.fork(targets, false);
            survey.choices[id] = is_bounded(reach, choice.decl.span, self.report).then_some(reach);
        }
        let mut rules = mem::take(&mut self.machine.rules);
        let mut gained = 0;
        for rule in &mut rules {
            let Some(target) = &mut rule.target else {
                continue;
            };
            let reach = survey.reach(target, false);
            if !is_bounded(reach, target.span, self.report)
                || !fits_beside(&mut gained, reach, target.span, self.report)
            {
                target.kind = TargetKind::Stay;
            }
            check_rule(rule, reach, &self.machine, self.report);
        }
        self.machine.rules = rules;
    }
}

fn choices_named(choice: &Choice) -> Vec<(ChoiceId, Span)> {
    let mut named = Vec::new();
    for arm in &choice.arms {
        arm.target.walk(&mut |target| {
            if let TargetKind::Choice(id) = target.kind {
                named.push((id, target.span));
            }
        });
    }
    named
}

impl Survey<'_> {
    /// Also cuts the target off from each choice that cannot be used.
    fn reach(&self, target: &mut Target, is_in_pick: bool) -> Reach {
        match &mut target.kind {
            TargetKind::Pick(arms) => self.fork(arms.iter_mut().map(|arm| &mut arm.target), true),
            TargetKind::Best(arms) => self.fork(arms.iter_mut().map(|arm| &mut arm.target), false),
            TargetKind::Choice(id) => match self.choices[*id] {
                Some(reach) => Reach {
                    gained: reach.extent.size,
                    ..reach
                },
                None => {
                    target.kind = TargetKind::Stay;
                    LEAF
                }
            },
            TargetKind::Stay if is_in_pick && !self.unresolved.contains(&target.span) => Reach {
                rolled_stay: Some(target.span),
                ..LEAF
            },
            TargetKind::Stay | TargetKind::State(_) | TargetKind::Onward(_) => LEAF,
        }
    }

    fn fork<'a>(&self, arms: impl Iterator<Item = &'a mut Target>, is_pick: bool) -> Reach {
        let mut whole = LEAF;
        for arm in arms {
            let part = self.reach(arm, is_pick);
            whole.extent.hold(part.extent);
            whole.gained = whole.gained.saturating_add(part.gained);
            whole.rolled_stay = whole.rolled_stay.or(part.rolled_stay);
        }
        whole
    }
}

fn is_bounded(reach: Reach, span: Span, report: &mut Report) -> bool {
    let excess = if reach.extent.depth > limits::NESTING {
        format!("nests more than {} deep", limits::NESTING)
    } else if reach.gained > limits::EXPANDED_SIZE {
        format!("has more than {} parts", limits::EXPANDED_SIZE)
    } else {
        return true;
    };
    let title = format!("with each choice written out, this decision {excess}");
    report.error(
        Diagnostic::new(Code::Limit, span, title).help("let a state take part of the decision"),
    );
    false
}

/// Adds to what the machine's targets have `gained`, and reports the first that is too much.
fn fits_beside(gained: &mut usize, reach: Reach, span: Span, report: &mut Report) -> bool {
    let most = limits::EXPANDED_TARGETS;
    if *gained > most {
        return false;
    }
    *gained += reach.gained;
    if *gained > most {
        let title = format!(
            "with each choice written out, this machine's decisions have more than {most} parts"
        );
        let help = "let one rule on a parent state lead to the choice";
        report.error(Diagnostic::new(Code::Limit, span, title).help(help));
    }
    *gained <= most
}

fn check_rule(rule: &Rule, reach: Reach, machine: &Machine, report: &mut Report) {
    let Some(target) = &rule.target else { return };
    let keyword = match rule.trigger {
        _ if !rule.holds() => return,
        Trigger::When(_) => "when",
        _ => "else",
    };
    if let Some(stay) = reach.rolled_stay {
        let title = format!("a `stay` in a pick needs `on`, `after` or `every`, not `{keyword}`");
        let error = if target.span.contains(stay) {
            Diagnostic::new(Code::Structure, stay, title)
        } else {
            Diagnostic::new(Code::Structure, target.span, title)
                .related(stay, "it leads to this `stay`")
        };
        report.error(
            error
                .note("odds that are rolled on every tick depend on the frame rate")
                .help("roll at a steady pace: `every 1s if .. -> pick { .. }`"),
        );
    }
    target.walk(&mut |target| {
        if let TargetKind::State(to) = target.kind
            && machine.contains(to.state, rule.node)
        {
            let name = machine.name_of(to.state);
            let title =
                format!("this `{keyword}` leads to `{name}`, which is active whenever it is tried");
            let help =
                "staying needs no rule; to start the state afresh, use `on`, `after` or `every`";
            report.error(Diagnostic::new(Code::Structure, target.span, title).help(help));
        }
    });
}
