//! A [`Diagram`] in Graphviz's DOT.
//!
//! Graphviz routes edges around nodes but not around labels, so all words are nodes: an arrow is
//! two edges with its caption between them, and a group's name is a tab that hangs from its top
//! border. In SVG, the parts of a state or an arrow have the class that [`End::id`] or
//! [`Subject::id`](super::diagram::Subject::id) gives, and line 0 of rule `r3` in a box has the id
//! `a_r3-0`.

mod label;
mod layout;
mod order;

use std::collections::HashSet;

use super::diagram::{Arrow, Diagram, End, JunctionId, Kind, palette};
use fsm_dsl_ir::model::{NodeId, NodeKind};
use layout::Arrangement;

/// Prints a diagram.
pub fn print(diagram: &Diagram) -> String {
    let mut printer = Printer {
        diagram,
        layout: &Arrangement::new(diagram),
        text: String::new(),
        depth: 0,
    };
    printer.graph();
    printer.text
}

struct Printer<'a> {
    diagram: &'a Diagram<'a>,
    layout: &'a Arrangement,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{:1$}{line}\n", "", self.depth * 2);
    }

    fn nest(&mut self, opening: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("{opening} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    /// The name of an end's node. The user's names have no spaces, so none of ours is taken.
    fn name(&self, end: End) -> String {
        let diagram = self.diagram;
        match end {
            End::Node(NodeId::ROOT) => r#""the machine""#.to_owned(),
            End::Node(node) => format!(r#""{}""#, diagram.machine.name_of(node)),
            End::Junction(id) => format!(r#""{} {}""#, diagram.junctions[id].name, end.id()),
        }
    }

    fn graph(&mut self) {
        let diagram = self.diagram;
        self.nest(
            &format!("digraph \"{}\"", diagram.machine.decl.name),
            |dot| {
                let font = r#"fontname="Helvetica,Arial,sans-serif" fontsize=11"#;
                let settings = layout::settings(diagram.arrows.len());
                dot.line(&format!(
                    "graph [{font} compound=true newrank=true pad=0.15 nodesep=0.3 {settings}]"
                ));
                dot.line(&format!(r#"node [{font} fontcolor="{}" shape=plaintext margin="0.02,0.05" width=0 height=0]"#, palette::INK));
                dot.line(&format!("edge [{font} arrowsize=0.75]"));
                dot.group(NodeId::ROOT);
                for (index, arrow) in diagram.arrows.iter().enumerate() {
                    dot.arrow(index, arrow);
                }
                dot.keep_tabs_on_top();
                // Last, or the clusters would inherit it.
                if let Some(legend) = label::legend(diagram) {
                    dot.line(&format!("graph [labelloc=b label=<{legend}>]"));
                }
            },
        );
    }

    /// Three clusters: room around the border, the border with the tab against it, and room inside.
    fn group(&mut self, node: NodeId) {
        let id = End::Node(node).id();
        let (style, fill) = match self.diagram.machine.nodes[node].kind {
            NodeKind::Root => ("rounded,filled", palette::PAPER),
            NodeKind::Region { .. } => ("rounded,filled,dashed", palette::PAPER),
            NodeKind::State { .. } => ("rounded,filled", palette::GROUP),
        };
        let border = palette::GROUP_BORDER;
        self.nest(&format!("subgraph cluster_{id}_outside"), |dot| {
            dot.line(r#"graph [style=invis margin=8 class=""]"#);
            dot.nest(&format!("subgraph cluster_{id}"), |dot| {
                dot.line(&format!(
                    r#"graph [style="{style}" margin=1 class="{id}" color="{border}" fillcolor="{fill}" penwidth=1.4]"#
                ));
                dot.card(node);
                // A spacer on each side keeps the tab off the rounded corners.
                let tab = dot.name(End::Node(node));
                dot.line(&format!(
                    r#"{{ rank=same node [shape=point style=invis] "left {id}" -> {tab} -> "right {id}" [style=invis] }}"#
                ));
                dot.nest(&format!("subgraph cluster_{id}_inside"), |dot| {
                    dot.line(r#"graph [style=invis margin=12 class=""]"#);
                    dot.contents(node);
                });
            });
        });
    }

    fn contents(&mut self, group: NodeId) {
        if let Some(initial) = self.diagram.machine.nodes[group].shown_initial() {
            let (id, ink) = (End::Node(group).id(), palette::INK);
            self.line(&format!(
                r#""start {id}" [shape=point width=0.13 height=0.13 color="{ink}"]"#
            ));
            let initial = self.name(End::Node(initial));
            self.line(&format!(
                r#""start {id}" -> {initial} [color="{ink}" weight=4]"#
            ));
        }
        for &item in &self.layout.order.contents[group] {
            match item {
                End::Node(node) if self.diagram.is_group(node) => self.group(node),
                End::Node(node) => self.card(node),
                End::Junction(junction) => self.junction(junction),
            }
        }
        for index in &self.layout.gates[group] {
            self.line(&format!(r#""gate {index}" [shape=point style=invis]"#));
        }
        for &index in &self.layout.captions[group] {
            let arrow = &self.diagram.arrows[index];
            self.line(&format!(
                r#""arrow {index}" [label=<{1}>{0}]"#,
                class(arrow),
                label::arrow(&arrow.caption),
            ));
        }
    }

    fn card(&mut self, node: NodeId) {
        let (machine, card) = (self.diagram.machine, &self.diagram.cards[node]);
        let id = End::Node(node).id();
        let (fill, border) = palette::card(card.is_inherited);
        let size = if node == NodeId::ROOT { 20 } else { 14 };
        let room = self.layout.size(End::Node(node));
        let look = if self.diagram.is_group(node) {
            let fill = palette::tab(card.is_inherited);
            format!(r#"style=filled color="{fill}" fillcolor="{fill}""#)
        } else {
            let borders = 1 + u8::from(machine.nodes[node].is_final());
            format!(
                r#"style="rounded,filled" color="{border}" fillcolor="{fill}" peripheries={borders}"#
            )
        };
        self.line(&format!(
            r#"{} [class="{id}" shape=box margin="0.13,0.08" {room} {look} label=<{}>]"#,
            self.name(End::Node(node)),
            label::card(machine.name_of(node), size, card)
        ));
    }

    fn junction(&mut self, id: JunctionId) {
        let junction = &self.diagram.junctions[id];
        let (fill, border) = palette::card(junction.is_inherited);
        let room = self.layout.size(End::Junction(id));
        let shape = if junction.forks { "diamond" } else { "oval" };
        self.line(&format!(
            r#"{} [shape={shape} {room} style=filled margin="0.04,0.06" color="{border}" fillcolor="{fill}" label=<{}>]"#,
            self.name(End::Junction(id)),
            label::junction(&junction.name),
        ));
    }

    fn arrow(&mut self, index: usize, arrow: &Arrow) {
        let kind = arrow.caption.kind;
        let line = match kind {
            Kind::Event => " penwidth=2",
            Kind::Timed => " penwidth=1.3 style=dashed",
            Kind::Polled | Kind::Plain => "",
        };
        let look = format!(r#"color="{}"{line}{}"#, palette::ink(kind), class(arrow));
        let [upper, lower] = self.layout.ends(arrow);
        let (mut top, bottom) = (self.name(upper), self.name(lower));
        if upper == lower {
            let words = label::beside(&arrow.caption);
            return self.line(&format!("{top} -> {top} [{look} label=<{words}>]"));
        }
        let mut hold = String::new();
        if let Some(group) = self.layout.flank(self.diagram, arrow) {
            if !self.layout.gates[group].is_empty() {
                top = format!(r#""gate {index}""#);
            }
            hold = format!(" ltail=cluster_{}", upper.id());
        } else if upper == End::Node(self.diagram.span_of(arrow)) {
            hold += " weight=8";
        }
        let [up, down] = if arrow.to == upper {
            ["back", "none"]
        } else {
            ["none", "forward"]
        };
        // From above, an edge meets a group's tab just where it meets its border.
        self.line(&format!(
            r#"{top} -> "arrow {index}":n [dir={up} {look}{hold}]"#
        ));
        self.line(&format!(
            r#""arrow {index}":s -> {bottom} [dir={down} {look}]"#
        ));
    }

    /// Ties under each tab whatever no edge inside the group already holds below it.
    fn keep_tabs_on_top(&mut self) {
        let diagram = self.diagram;
        let mut held = HashSet::new();
        for arrow in &diagram.arrows {
            let [upper, lower] = self.layout.ends(arrow);
            if upper != lower && diagram.home(lower) == diagram.span_of(arrow) {
                held.insert(lower);
            }
        }
        for (group, node) in diagram.machine.nodes.iter_enumerated() {
            let (id, tab) = (End::Node(group).id(), self.name(End::Node(group)));
            if node.shown_initial().is_some() {
                self.line(&format!(r#"{tab} -> "start {id}" [style=invis]"#));
            }
            for index in &self.layout.gates[group] {
                self.line(&format!(r#"{tab} -> "gate {index}" [style=invis]"#));
            }
            for &item in &self.layout.order.contents[group] {
                if !held.contains(&item) && Some(item) != node.initial.map(End::Node) {
                    self.line(&format!("{tab} -> {} [style=invis]", self.name(item)));
                }
            }
        }
    }
}

fn class(arrow: &Arrow) -> String {
    let id = arrow.caption.id.as_ref();
    id.map_or_else(String::new, |id| format!(r#" class="{id}""#))
}
