//! A machine to a [`Diagram`].

use std::collections::HashMap;
use std::iter;

use index_vec::IndexVec;

use super::crop::crop;
use super::legend::legend;
use super::route::route;
use super::sequence::listing;
use super::text::{one_line, pause_text};
use super::{Caption, Card, Diagram, End, Kind, Options, Statement, Subject, View, block};
use crate::Compilation;
use fsm_dsl_front::syntax::tree::ItemKind;
use fsm_dsl_ir::model::{
    Decl, EventId, Machine, Node, NodeId, NodeKind, Origin, Rule, RuleId, Setting, Stmt, StmtKind,
    Trigger,
};
use fsm_dsl_ir::source::Span;

/// Says what to draw for a machine that has no errors.
pub fn describe<'a>(
    machine: &'a Machine,
    compilation: &Compilation,
    options: &Options,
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
        has_blocks: options.blocks,
        diagram,
    };
    describer.choices();
    for (id, node) in machine.nodes.iter_enumerated() {
        let mut card = Card::default();
        if node.step.is_none() {
            card = describer.card(id, node);
            card.lines.extend(describer.rules(id, node));
            card.lines.extend(describer.sequence(id, node));
        }
        describer.diagram.cards.push(card);
    }
    let mut diagram = describer.diagram;
    (diagram.legend).retain(|row| options.blocks || row.keyword != "fn");
    crop(&mut diagram, options);
    route(&mut diagram);
    diagram
}

/// Writes every rule and arm as a line in its box.
pub(super) struct Describer<'a, 's> {
    pub machine: &'a Machine,
    compilation: &'s Compilation,
    has_blocks: bool,
    pub diagram: Diagram<'a>,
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
            view: View::Open,
            stub_sources: Vec::new(),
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
        if !self.has_blocks {
            return lines;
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

    fn rules(&mut self, id: NodeId, node: &Node) -> Vec<Caption> {
        let rules = &self.machine.rules;
        let mut rivals = HashMap::<Occasion, usize>::new();
        let mut drawn = node.rules.clone();
        drawn.dedup_by_key(|rule| rules[*rule].span);
        drawn.sort_by_key(|&rule| rules[rule].is_default);
        for &rule in &drawn {
            *rivals.entry(occasion(&rules[rule])).or_default() += 1;
        }
        let mut turns = 1..;
        let line = |rule_id| {
            let rule = &rules[rule_id];
            let mut line = Caption {
                kind: Kind::of(rule),
                turn: (rivals[&occasion(rule)] > 1)
                    .then(|| turns.next())
                    .flatten(),
                block: self.block(&rule.block),
                ..Caption::plain(self.text(rule.head), is_inherited(&rule.origin))
            };
            // Its block is all that it does.
            if !self.has_blocks && rule.target.is_none() {
                line.block.push(Statement::Simple("…".to_owned()));
            }
            self.aim(&mut line, id, rule_id);
            line
        };
        drawn.into_iter().map(line).collect()
    }

    fn sequence(&mut self, id: NodeId, node: &Node) -> Vec<Caption> {
        let mut listing = listing(self.machine, node, self.compilation, self.has_blocks);
        for (line, rule) in listing.exits {
            self.aim(&mut listing.lines[line], id, rule);
        }
        listing.lines
    }

    /// Makes a line in the box of `from` stand for a rule.
    fn aim(&mut self, line: &mut Caption, from: NodeId, rule: RuleId) {
        let (target, subject) = (&self.machine.rules[rule].target, Subject::Rule(rule));
        line.id = Some(subject.id());
        line.goal =
            (target.as_ref()).map(|it| self.goal_of_rule(from, it, subject, line.is_inherited));
    }

    pub fn block(&self, block: &[Stmt]) -> Vec<Statement> {
        let shown = if self.has_blocks { block } else { &[] };
        block::read(&self.compilation.sources, shown)
    }

    pub fn text(&self, span: Span) -> String {
        self.compilation.sources.one_line(span)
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

pub(super) fn is_inherited(origin: &Origin) -> bool {
    origin.inherited_from.is_some()
}
