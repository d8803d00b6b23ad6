//! Where a rule leads, and the tables of choices, picks and bests.

use super::describe::{Describer, is_inherited};
use super::{Caption, Card, End, Goal, Junction, Subject, View};
use fsm_dsl_ir::model::{Arm, ExprKind, History, NodeId, Target, TargetKind, Value};

impl Describer<'_, '_> {
    /// Adds a junction for each choice, with a line for each arm.
    pub(super) fn choices(&mut self) {
        for (id, choice) in self.machine.choices.iter_enumerated() {
            let mut lines = Vec::new();
            for (position, arm) in choice.arms.iter().enumerate() {
                let text = match &arm.condition {
                    Some(condition) => format!("when {}", self.text(condition.span)),
                    None => "else".to_owned(),
                };
                let subject = Subject::Arm(id, position);
                let line = Caption {
                    turn: (choice.arms.len() > 1).then_some(position + 1),
                    id: Some(subject.id()),
                    block: self.block(&arm.block),
                    ..Caption::plain(text, is_inherited(&arm.origin))
                };
                self.list_arm(line, &arm.target, subject, &mut lines);
            }
            let targets = choice.arms.iter().map(|arm| &arm.target);
            self.diagram.junctions.push(Junction {
                name: choice.decl.name.clone(),
                home: self.box_around(targets).unwrap_or(NodeId::ROOT),
                card: table(lines, is_inherited(&choice.decl.origin)),
            });
        }
    }

    /// Where a rule in the box of `from` leads. A `pick` or a `best` gets a junction.
    pub(super) fn goal_of_rule(
        &mut self,
        from: NodeId,
        target: &Target,
        subject: Subject,
        is_inherited: bool,
    ) -> Goal {
        let mut goal = self.goal(target);
        if target.arms().is_empty() {
            return goal;
        }
        let mut lines = Vec::new();
        self.list_odds(target, subject, 0, is_inherited, &mut lines);
        let node = &self.machine.nodes[from];
        let beside = node.parent.filter(|_| node.shown_children().is_empty());
        let start = beside.unwrap_or(from);
        let around = self.box_around([target].into_iter()).unwrap_or(start);
        goal.end = Some(End::Junction(self.diagram.junctions.push(Junction {
            name: goal.name.clone(),
            home: self.machine.common_ancestor(start, around),
            card: table(lines, is_inherited),
        })));
        goal
    }

    fn goal(&self, target: &Target) -> Goal {
        let (end, name, history) = match target.kind {
            TargetKind::State(to) => {
                let name = self.machine.name_of(to.state);
                (Some(End::Node(to.state)), name, to.history)
            }
            TargetKind::Choice(id) => {
                let name = &*self.machine.choices[id].decl.name;
                (Some(End::of_choice(id)), name, History::None)
            }
            TargetKind::Pick(_) => (None, "pick", History::None),
            TargetKind::Best(_) => (None, "best", History::None),
            TargetKind::Stay | TargetKind::Onward(_) => (None, "stay", History::None),
        };
        Goal {
            end,
            name: name.to_owned(),
            history: match history {
                History::None => "",
                History::Shallow => "resume shallow",
                History::Deep => "resume",
            },
            ..Goal::default()
        }
    }

    /// Lists an arm, and under it those of the `pick` or `best` that it leads to.
    fn list_arm(
        &self,
        mut line: Caption,
        target: &Target,
        subject: Subject,
        lines: &mut Vec<Caption>,
    ) {
        let (depth, is_inherited) = (line.depth + 1, line.is_inherited);
        line.goal = Some(self.goal(target));
        lines.push(line);
        self.list_odds(target, subject, depth, is_inherited, lines);
    }

    fn list_odds(
        &self,
        target: &Target,
        subject: Subject,
        depth: usize,
        is_inherited: bool,
        lines: &mut Vec<Caption>,
    ) {
        let is_best = matches!(target.kind, TargetKind::Best(_));
        let total: Option<f64> = target.arms().iter().map(fixed_weight).sum();
        for (position, arm) in target.arms().iter().enumerate() {
            let noun = if is_best { "score" } else { "weight" };
            let mut text = format!("{noun} {}", self.text(arm.value.span));
            if let Some(guard) = &arm.guard {
                text += &format!(" if {}", self.text(guard.span));
            }
            let total = total.filter(|&total| !is_best && total > 0.0);
            if let Some((weight, total)) = fixed_weight(arm).zip(total) {
                text += &format!(" ({})", percentage(weight / total));
            }
            let line = Caption {
                turn: is_best.then_some(position + 1),
                depth,
                block: self.block(&arm.block),
                id: Some(subject.id_of_odds(self.machine, arm.span)),
                ..Caption::plain(text, is_inherited)
            };
            self.list_arm(line, &arm.target, subject, lines);
        }
    }

    /// The innermost box that holds every state that the targets lead to.
    fn box_around<'t>(&self, targets: impl Iterator<Item = &'t Target>) -> Option<NodeId> {
        targets
            .flat_map(|target| self.machine.destinations(target))
            .map(|destination| self.diagram.home(End::Node(destination.state)))
            .reduce(|a, b| self.machine.common_ancestor(a, b))
    }
}

fn table(lines: Vec<Caption>, is_inherited: bool) -> Card {
    Card {
        view: View::Open,
        lines,
        is_inherited,
        ..Card::default()
    }
}

/// An arm's weight, if it is the same at every draw.
fn fixed_weight(arm: &Arm) -> Option<f64> {
    let weight = match arm.value.kind {
        ExprKind::Const(Value::Int(weight)) => f64::from(weight),
        ExprKind::Const(Value::Float(weight)) => f64::from(weight),
        _ => return None,
    };
    (arm.guard.is_none() && weight.is_finite() && weight >= 0.0).then_some(weight)
}

/// Only what never happens is 0%, and only what always does is 100%.
fn percentage(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 1.0 => "<1%".to_owned(),
        percent if percent > 99.0 && percent < 100.0 => ">99%".to_owned(),
        percent => format!("{}%", percent.round()),
    }
}
