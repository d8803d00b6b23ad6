//! A [`Diagram`] in Graphviz's DOT.
//!
//! Graphviz routes edges around nodes but not around labels, so all words are nodes: an arrow is
//! two edges with its caption between them, and a group's name is a tab that hangs from its top
//! border. In SVG, the parts of a state or an arrow have the class that [`End::id`] or
//! [`Subject::id`](super::diagram::Subject::id) gives, and a rule in a box has that id after `a_`.

mod label;
mod order;

use std::collections::{HashMap, HashSet};

use index_vec::IndexVec;

use super::diagram::{Arrow, Diagram, End, JunctionId, Kind, palette, wrap};
use crate::model::{NodeId, NodeKind};
use order::Order;

/// Prints a diagram.
pub fn print(diagram: &Diagram) -> String {
    let mut traffic = HashMap::new();
    let mut captions: IndexVec<NodeId, Vec<usize>> =
        diagram.cards.iter().map(|_| Vec::new()).collect();
    for (index, arrow) in diagram.arrows.iter().enumerate() {
        captions[diagram.span_of(arrow)].push(index);
        for end in [arrow.from, arrow.to] {
            *traffic.entry(end).or_default() += 1;
        }
    }
    let mut printer = Printer {
        diagram,
        order: Order::new(diagram),
        captions,
        traffic,
        text: String::new(),
        depth: 0,
    };
    printer.graph();
    printer.text
}

struct Printer<'a> {
    diagram: &'a Diagram<'a>,
    order: Order,
    /// The arrows whose captions stand in each group.
    captions: IndexVec<NodeId, Vec<usize>>,
    /// How many arrows meet each box.
    traffic: HashMap<End, usize>,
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

    fn graph(&mut self) {
        let diagram = self.diagram;
        self.nest(
            &format!("digraph \"{}\"", diagram.machine.decl.name),
            |dot| {
                let font = r#"fontname="Helvetica,Arial,sans-serif" fontsize=11"#;
                dot.line(&format!(
                    "graph [{font} compound=true newrank=true nodesep=0.25 ranksep=0.3 pad=0.15]"
                ));
                dot.line(&format!("node [{font} shape=box width=0 height=0]"));
                dot.line("edge [arrowsize=0.75]");
                dot.group(NodeId::ROOT);
                for (index, arrow) in diagram.arrows.iter().enumerate() {
                    dot.arrow(index, arrow);
                }
                dot.keep_tabs_on_top();
                // Last, or the clusters would inherit it.
                let legend = label::legend(diagram);
                if !legend.is_empty() {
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
                dot.nest(&format!("subgraph cluster_{id}_inside"), |dot| {
                    dot.line(r#"graph [style=invis margin=12 class=""]"#);
                    dot.contents(node);
                });
            });
        });
    }

    fn contents(&mut self, group: NodeId) {
        if let Some(initial) = self.diagram.machine.nodes[group].initial {
            let (id, ink) = (End::Node(group).id(), palette::INK);
            self.line(&format!(
                r#"{id}_start [shape=point width=0.13 height=0.13 color="{ink}"]"#
            ));
            let initial = End::Node(initial).id();
            self.line(&format!(
                r#"{id}_start -> {initial} [color="{ink}" weight=4]"#
            ));
        }
        for item in self.order.contents[group].clone() {
            match item {
                End::Node(node) if self.diagram.is_group(node) => self.group(node),
                End::Node(node) => self.card(node),
                End::Junction(junction) => self.junction(junction),
            }
        }
        for index in std::mem::take(&mut self.captions[group]) {
            let arrow = &self.diagram.arrows[index];
            self.line(&format!(
                r#"a{index} [shape=plaintext margin="0.03,0.03" fontcolor="{}"{} label=<{}>]"#,
                palette::ink(arrow.caption.kind),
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
        // A busy state is drawn larger, or its arrowheads would merge.
        let arrows = self
            .traffic
            .get(&End::Node(node))
            .map_or(0, |&arrows| arrows.min(12)) as f32;
        let (width, height) = (0.22 * arrows, 0.08 * arrows);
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
            r#"{id} [class="{id}" margin="0.12,0.06" width={width:.1} height={height:.1} {look} label=<{}>]"#,
            label::card(machine.name_of(node), size, card)
        ));
    }

    fn junction(&mut self, id: JunctionId) {
        let junction = &self.diagram.junctions[id];
        let (fill, border) = palette::card(junction.is_inherited);
        let shape = if junction.forks { "diamond" } else { "oval" };
        self.line(&format!(
            r#"{} [shape={shape} style=filled margin="0.02,0.04" color="{border}" fillcolor="{fill}" label=<{}>]"#,
            End::Junction(id).id(),
            wrap(&junction.name, 26, label::escape).join("<br/>"),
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
        let span = self.diagram.span_of(arrow);
        let caption = format!("a{index}");
        // An arrow from a state to itself hangs below it.
        let halves = [
            (
                arrow.from,
                !self.order.is_above(arrow.to, arrow.from),
                false,
            ),
            (arrow.to, !self.order.is_above(arrow.from, arrow.to), true),
        ];
        for (end, is_above, has_head) in halves {
            let id = end.id();
            let (edge, pointed) = if is_above {
                (format!("{id} -> {caption}:n"), "back")
            } else {
                (format!("{caption}:s -> {id}"), "forward")
            };
            let dir = if has_head { pointed } else { "none" };
            // From above, an edge meets a group's tab just where it meets its border.
            let from_group = match end {
                End::Node(node) if node == span => " weight=8".to_owned(),
                End::Node(node) if is_above && self.diagram.is_group(node) => {
                    format!(" ltail=cluster_{id}")
                }
                _ => String::new(),
            };
            self.line(&format!("{edge} [dir={dir}{from_group} {look}]"));
        }
    }

    /// Ties under each tab whatever no edge inside the group already holds below it.
    fn keep_tabs_on_top(&mut self) {
        let diagram = self.diagram;
        let mut held = HashSet::new();
        for arrow in &diagram.arrows {
            let span = diagram.span_of(arrow);
            for (upper, lower) in [(arrow.from, arrow.to), (arrow.to, arrow.from)] {
                if self.order.is_above(upper, lower) && diagram.home(lower) == span {
                    held.insert(lower);
                }
            }
        }
        for (group, node) in diagram.machine.nodes.iter_enumerated() {
            let tab = End::Node(group).id();
            if node.initial.is_some() {
                self.line(&format!("{tab} -> {tab}_start [style=invis]"));
            }
            for item in self.order.contents[group].clone() {
                if !held.contains(&item) && Some(item) != node.initial.map(End::Node) {
                    self.line(&format!("{tab} -> {} [style=invis]", item.id()));
                }
            }
        }
    }
}

fn class(arrow: &Arrow) -> String {
    (arrow.caption.subject).map_or_else(String::new, |subject| {
        format!(r#" class="{}""#, subject.id())
    })
}
