//! A machine to a [`Diagram`].

use std::collections::HashMap;
use std::iter;

use index_vec::IndexVec;

use super::legend::legend;
use super::sequence::listing;
use super::text::{one_line, pause_text, statements};
use super::{Arrow, Caption, Card, Diagram, End, Junction, Kind, Options, Subject};
use crate::Compilation;
use fsm_dsl_front::syntax::tree::ItemKind;
use fsm_dsl_ir::model::{
    Decl, EventId, History, Machine, Node, NodeId, NodeKind, Origin, Rule, RuleId, Setting, Stmt,
    StmtKind, Target, TargetKind, Trigger,
};

/// Says what to draw for a machine that has no errors.
pub fn describe<'a>(
    machine: &'a Machine,
    compilation: &Compilation,
    _options: &Options,
) -> Diagram<'a> {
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
        if node.step.is_some() {
            describer.diagram.cards.push(Card::default());
            continue;
        }
        let card = describer.card(id, node);
        describer.diagram.cards.push(card);
        describer.rules(id, node);
        describer.sequence(id, node);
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
    Done,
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
            NodeKind::State { .. } => {
                let base = self.compilation.base_of_state(node.decl.span);
                base.map_or_else(String::new, |base| format!("extends {base}"))
            }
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
            lines: [self.own_values(id), self.lines(node)].concat(),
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

    /// The vars, params and lets that a state declares.
    fn own_values(&self, id: NodeId) -> Vec<Caption> {
        let (machine, mut lines) = (self.machine, Vec::new());
        let mut add = |keyword, decl: &Decl, value: String| {
            let text = format!("{keyword} {} = {value}", decl.own_name());
            lines.push(Caption::plain(text, is_inherited(&decl.origin)));
        };
        let is_own = |owner| owner == id && id != NodeId::ROOT;
        for var in machine
            .vars
            .iter()
            .filter(|it| is_own(it.owner) && !it.is_hidden)
        {
            add("var", &var.decl, machine.types.show(var.initial));
        }
        for param in machine.params.iter().filter(|it| is_own(it.owner)) {
            add("param", &param.decl, machine.types.show(param.value));
        }
        for named in machine.lets.iter().filter(|it| is_own(it.owner)) {
            add(
                "let",
                &named.decl,
                self.compilation.sources.one_line(named.value.span),
            );
        }
        lines
    }

    /// Whether a statement of a node's `enter` is not the user's: it resets a var, or raises `done`.
    fn is_added(&self, stmt: &Stmt, node: &Node) -> bool {
        match stmt.kind {
            StmtKind::Assign(var, _) => stmt.span == self.machine.vars[var].decl.span,
            _ => stmt.span == node.decl.span,
        }
    }

    /// A state's clip, pause, settings and blocks. What an heir added to them gets a line of its own.
    fn lines(&self, node: &Node) -> Vec<Caption> {
        let mut lines = Vec::new();
        // A sequence's first step has the clip that its state names.
        let first = node.sequence.and(node.initial);
        let clip = first.map_or(node.clip, |step| self.machine.nodes[step].clip);
        if let Some(clip) = clip.map(|clip| &self.machine.clips[clip]) {
            let verb = if clip.is_looping { "loop" } else { "play" };
            let is_old = is_inherited(&node.decl.origin) && is_inherited(&clip.decl.origin);
            lines.push(Caption::plain(format!("{verb} {}", clip.decl.name), is_old));
        }
        let is_old = |span| match self.compilation.item_at(span).map(|item| &item.kind) {
            Some(ItemKind::Machine(owner)) => owner.name.span != self.machine.decl.span,
            _ => is_inherited(&node.decl.origin),
        };
        if let Some(pause) = &node.pause {
            let text = pause_text(&self.compilation.sources, pause);
            lines.push(Caption::plain(text, is_old(pause.span)));
        }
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
        let mut enter = node.enter.clone();
        enter.retain(|stmt| !self.is_added(stmt, node));
        for (keyword, block) in [
            ("enter", &enter),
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
        let mut drawn = node.rules.clone();
        drawn.dedup_by_key(|rule| rules[*rule].span);
        drawn.sort_by_key(|&rule| rules[rule].is_default);
        for &rule in &drawn {
            *rivals.entry(occasion(&rules[rule])).or_default() += 1;
        }
        let mut turns = 1..;
        for rule_id in drawn {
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

    /// Adds a node's steps to its box, and an arrow for each `->` among them.
    fn sequence(&mut self, id: NodeId, node: &Node) {
        let listing = listing(self.machine, node, self.compilation);
        self.diagram.cards[id].lines.extend(listing.lines);
        for (rule_id, text) in listing.exits {
            let (rule, subject) = (&self.machine.rules[rule_id], Subject::Rule(rule_id));
            if let Some(target) = rule
                .target
                .as_ref()
                .filter(|it| !self.is_kept_in_box(id, it))
            {
                let caption = Caption {
                    id: Some(subject.id()),
                    ..Caption::plain(text, is_inherited(&rule.origin))
                };
                self.arrow(End::Node(id), target, caption, subject);
            }
        }
    }

    /// Whether a rule is a line in its box: it stays, or it would be a loop on a whole frame.
    fn is_kept_in_box(&self, node: NodeId, target: &Target) -> bool {
        match target.kind {
            TargetKind::Stay => true,
            TargetKind::State(to) => to.state == node && self.diagram.is_group(node),
            _ => false,
        }
    }

    fn caption(&self, id: RuleId, turn: Option<usize>) -> Caption {
        let rule = &self.machine.rules[id];
        Caption {
            kind: Kind::of(rule),
            turn,
            text: self.compilation.sources.one_line(rule.head),
            block: self.block(&rule.block),
            history: "",
            depth: 0,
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
                caption.block = self.block(&arm.block);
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
        self.diagram.arrows.push(Arrow { from, to, caption });
        let is_best = matches!(target.kind, TargetKind::Best(_));
        let (noun, sources) = (
            if is_best { "score" } else { "weight" },
            &self.compilation.sources,
        );
        for arm in target.arms() {
            let mut text = format!("{noun} {}", sources.one_line(arm.value.span));
            if let Some(guard) = &arm.guard {
                text += &format!(" if {}", sources.one_line(guard.span));
            }
            let caption = Caption {
                block: self.block(&arm.block),
                id: Some(subject.id_of_odds(self.machine, arm.span)),
                ..Caption::plain(text, is_inherited)
            };
            self.arrow(to, &arm.target, caption, subject);
        }
    }

    /// The innermost box that holds every state that the targets lead to.
    fn box_around<'t>(&self, targets: impl Iterator<Item = &'t Target>) -> Option<NodeId> {
        targets
            .flat_map(|target| self.machine.destinations(target))
            .map(|destination| self.diagram.home(End::Node(destination.state)))
            .reduce(|a, b| self.machine.common_ancestor(a, b))
    }

    /// Adds the junction of a `pick`, a `best` or a `stay`.
    fn waypoint(&mut self, from: End, target: &Target, is_inherited: bool) -> End {
        let start = match from {
            End::Node(node) if self.diagram.is_group(node) => node,
            _ => self.diagram.home(from),
        };
        let home = self.box_around([target].into_iter()).unwrap_or(start);
        let name = match target.kind {
            TargetKind::Pick(_) => "pick",
            TargetKind::Best(_) => "best",
            _ => "stay",
        };
        End::Junction(self.diagram.junctions.push(Junction {
            name: name.to_owned(),
            forks: !target.arms().is_empty(),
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
        Trigger::AnimEnd(_) => Occasion::AnimEnd,
        Trigger::Done => Occasion::Done,
        _ => Occasion::Tick,
    }
}

fn is_inherited(origin: &Origin) -> bool {
    origin.inherited_from.is_some()
}
