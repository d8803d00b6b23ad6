//! A machine to a [`Diagram`].

use std::collections::HashMap;
use std::iter;

use index_vec::IndexVec;

use super::legend::legend;
use super::text::{one_line, statements};
use super::{Arrow, Caption, Card, Diagram, End, Junction, Kind, Subject};
use crate::Compilation;
use fsm_dsl_ir::model::{
    EventId, History, Machine, Node, NodeId, NodeKind, Origin, Rule, RuleId, Setting, Stmt, Target,
    TargetKind, Trigger,
};

/// Says what to draw for a machine that has no errors.
pub fn describe<'a>(machine: &'a Machine, compilation: &Compilation) -> Diagram<'a> {
    let diagram = Diagram {
        machine,
        cards: IndexVec::new(),
        junctions: IndexVec::new(),
        arrows: Vec::new(),
        legend: legend(machine, &compilation.sources),
    };
    let mut describer = Describer {
        machine,
        compilation,
        diagram,
    };
    describer.choices();
    for (id, node) in machine.nodes.iter_enumerated() {
        let card = describer.card(id, node);
        describer.diagram.cards.push(card);
        describer.rules(id, node);
    }
    describer.diagram
}

struct Describer<'a, 's> {
    machine: &'a Machine,
    compilation: &'s Compilation,
    diagram: Diagram<'a>,
}

/// Rules compete only with those that are tried in the same step.
#[derive(PartialEq, Eq, Hash)]
enum Occasion {
    Tick,
    Event(EventId),
    AnimEnd,
}

impl Describer<'_, '_> {
    fn card(&self, id: NodeId, node: &Node) -> Card {
        let machine = self.machine;
        let origin = &node.decl.origin;
        let remark = match node.kind {
            // Regions take turns in the order written, which a layout need not keep.
            NodeKind::Region { one_way } => {
                let siblings = &machine.nodes[self.diagram.home(End::Node(id))].children;
                let turn = siblings.partition_point(|&sibling| sibling <= id);
                format!("region {turn}{}", if one_way { ", one way" } else { "" })
            }
            NodeKind::State { .. } => String::new(),
            NodeKind::Root => self.ancestry(),
        };
        let is_root = node.kind == NodeKind::Root;
        let doc = if is_root {
            &machine.decl.doc
        } else {
            &node.decl.doc
        };
        Card {
            remark,
            doc: one_line(doc.split("\n\n").next().unwrap_or_default()),
            lines: self.lines(node),
            is_inherited: !is_root && is_inherited(origin),
        }
    }

    /// `extends Follower, Squad`, or nothing.
    fn ancestry(&self) -> String {
        let machines = &self.compilation.unit.machines;
        let bases = iter::successors(self.machine.base, |&base| machines[base].base);
        match Vec::from_iter(bases.map(|base| &*machines[base].decl.name)).join(", ") {
            names if names.is_empty() => names,
            names => format!("extends {names}"),
        }
    }

    /// A state's clip, settings and blocks. What an heir added to them gets a line of its own.
    fn lines(&self, node: &Node) -> Vec<Caption> {
        let mut lines = Vec::new();
        if let Some(clip) = node.clip.map(|clip| &self.machine.clips[clip]) {
            let verb = if clip.is_looping { "loop" } else { "play" };
            let is_old = is_inherited(&node.decl.origin) && is_inherited(&clip.decl.origin);
            lines.push(Caption::plain(format!("{verb} {}", clip.decl.name), is_old));
        }
        let is_old = |span| {
            self.compilation
                .machine_at(span)
                .is_some_and(|owner| owner.decl.span != self.machine.decl.span)
        };
        for run in node
            .settings
            .chunk_by(|a, b| is_old(a.span) == is_old(b.span))
        {
            let written = |setting: &Setting| self.compilation.sources.one_line(setting.span);
            let settings = Vec::from_iter(run.iter().map(written)).join(", ");
            lines.push(Caption::plain(
                format!("with {settings}"),
                is_old(run[0].span),
            ));
        }
        for (keyword, block) in [
            ("enter", &node.enter),
            ("update", &node.update),
            ("exit", &node.exit),
        ] {
            for run in block.chunk_by(|a, b| is_old(a.span) == is_old(b.span)) {
                lines.push(Caption {
                    block: self.block(run),
                    ..Caption::plain(keyword.to_owned(), is_old(run[0].span))
                });
            }
        }
        lines
    }

    fn rules(&mut self, id: NodeId, node: &Node) {
        let rules = &self.machine.rules;
        let mut rivals = HashMap::<Occasion, usize>::new();
        for &rule in &node.rules {
            *rivals.entry(occasion(&rules[rule])).or_default() += 1;
        }
        let mut turns = 1..;
        for &rule_id in &node.rules {
            let rule = &rules[rule_id];
            let turn = (rivals[&occasion(rule)] > 1).then(|| turns.next());
            let mut caption = self.caption(rule_id, turn.flatten());
            match &rule.target {
                Some(target) if !self.is_kept_in_box(id, target) => {
                    self.arrow(End::Node(id), target, caption, Subject::Rule(rule_id));
                }
                target => {
                    if let Some(target) = target {
                        let sources = &self.compilation.sources;
                        caption.text += &format!(" -> {}", sources.one_line(target.span));
                    }
                    self.diagram.cards[id].lines.push(caption);
                }
            }
        }
    }

    /// Whether a rule is a line in its box: it stays, or it would be a loop on a whole frame.
    fn is_kept_in_box(&self, node: NodeId, target: &Target) -> bool {
        match target.kind {
            TargetKind::Stay | TargetKind::Onward(_) => true,
            TargetKind::State(to) => to.state == node && self.diagram.is_group(node),
            _ => false,
        }
    }

    fn caption(&self, id: RuleId, turn: Option<usize>) -> Caption {
        let rule = &self.machine.rules[id];
        Caption {
            kind: match rule.trigger {
                Trigger::Event(_) | Trigger::AnimEnd(_) | Trigger::Done => Kind::Event,
                Trigger::When(_) | Trigger::Else => Kind::Polled,
                Trigger::After(_) | Trigger::Every(_) => Kind::Timed,
            },
            turn,
            text: self.compilation.sources.one_line(rule.head),
            block: self.block(&rule.block),
            history: "",
            id: Some(Subject::Rule(id).id()),
            is_inherited: is_inherited(&rule.origin),
        }
    }

    fn choices(&mut self) {
        let choices = &self.machine.choices;
        for choice in choices {
            let targets = choice.arms.iter().map(|arm| &arm.target);
            let home = self.box_around(targets).unwrap_or(NodeId::ROOT);
            self.diagram.junctions.push(Junction {
                name: choice.decl.name.clone(),
                forks: true,
                home,
                is_inherited: is_inherited(&choice.decl.origin),
            });
        }
        for (id, choice) in choices.iter_enumerated() {
            for (position, arm) in choice.arms.iter().enumerate() {
                let text = match &arm.condition {
                    Some(condition) => {
                        format!("when {}", self.compilation.sources.one_line(condition.span))
                    }
                    None => "else".to_owned(),
                };
                let mut caption = Caption::plain(text, is_inherited(&arm.origin));
                // One `when` and its `else` need no numbers.
                caption.turn = (choice.arms.len() > 2).then_some(position + 1);
                let subject = Subject::Arm(id, position);
                caption.id = Some(subject.id());
                self.arrow(End::of_choice(id), &arm.target, caption, subject);
            }
        }
    }

    fn arrow(&mut self, from: End, target: &Target, mut caption: Caption, subject: Subject) {
        let is_inherited = caption.is_inherited;
        let to = match &target.kind {
            TargetKind::State(destination) => {
                caption.history = match destination.history {
                    History::None => "",
                    History::Shallow => "resume shallow",
                    History::Deep => "resume",
                };
                End::Node(destination.state)
            }
            TargetKind::Choice(choice) => End::of_choice(*choice),
            _ => self.waypoint(from, target, is_inherited),
        };
        caption.id.get_or_insert_with(|| subject.id_of_odds(to));
        self.diagram.arrows.push(Arrow { from, to, caption });
        if let TargetKind::Pick(arms) = &target.kind {
            for fsm_dsl_ir::model::Arm {
                value: weight,
                target: arm,
                ..
            } in arms
            {
                let text = format!("weight {}", self.compilation.sources.one_line(weight.span));
                self.arrow(to, arm, Caption::plain(text, is_inherited), subject);
            }
        }
    }

    /// The innermost box that holds every state that the targets lead to.
    fn box_around<'t>(&self, targets: impl Iterator<Item = &'t Target>) -> Option<NodeId> {
        targets
            .flat_map(|target| self.machine.destinations(target))
            .map(|destination| self.diagram.home(End::Node(destination.state)))
            .reduce(|a, b| self.machine.common_ancestor(a, b))
    }

    /// Adds the junction of a `pick` or a `stay`.
    fn waypoint(&mut self, from: End, target: &Target, is_inherited: bool) -> End {
        let start = match from {
            End::Node(node) if self.diagram.is_group(node) => node,
            _ => self.diagram.home(from),
        };
        let home = self.box_around([target].into_iter()).unwrap_or(start);
        let forks = matches!(target.kind, TargetKind::Pick(_));
        End::Junction(self.diagram.junctions.push(Junction {
            name: if forks { "pick" } else { "stay" }.to_owned(),
            forks,
            home,
            is_inherited,
        }))
    }

    fn block(&self, block: &[Stmt]) -> Vec<String> {
        statements(&self.compilation.sources, block)
    }
}

fn occasion(rule: &Rule) -> Occasion {
    match rule.trigger {
        Trigger::Event(event) => Occasion::Event(event),
        Trigger::AnimEnd(_) | Trigger::Done => Occasion::AnimEnd,
        _ => Occasion::Tick,
    }
}

fn is_inherited(origin: &Origin) -> bool {
    origin.inherited_from.is_some()
}
