//! A [`Diagram`] in Graphviz's DOT.
//!
//! Graphviz routes edges around nodes but not around labels, so all words are nodes: an arrow is
//! two edges with its caption between them, and a group's name is a tab that hangs from its top
//! border. In SVG, the parts of a state or an arrow have the class that [`End::id`] or
//! [`Subject::id`](super::diagram::Subject::id) gives, and rule `r3` in a box or a table has the id
//! `a_r3-0`. A box or a tab that can be folded has the class `foldable`, and `folded` if it is.

mod label;
mod layout;
mod order;
mod shelves;

use std::collections::HashSet;

use super::diagram::{Arrow, Diagram, End, JunctionId, Kind, View, palette};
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
dot.stack_shelves();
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
        if let Some(initial) = self.diagram.initial(group) {
            let (id, ink) = (End::Node(group).id(), palette::INK);
            self.line(&format!(
                r#""start {id}" [shape=point width=0.13 height=0.13 color="{ink}"]"#
            ));
            let initial = self.name(End::Node(initial));
            self.line(&format!(
                r#""start {id}" -> {initial} [color="{ink}" weight=4]"#
            ));
        }
        let contents = &self.layout.order.contents[group];
        for shelf in 1..contents.ranges.len() {
            self.line(&format!(
                "{} [shape=point style=invis]",
                shelf_name(group, shelf)
            ));
        }
        for &item in &contents.items {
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
            let words = String::from_iter(arrow.caption.iter().map(label::arrow));
            self.line(&format!(
                r#""arrow {index}" [label=<{words}>{}]"#,
                class(arrow)
            ));
        }
    }

    fn card(&mut self, node: NodeId) {
        let (diagram, end) = (self.diagram, End::Node(node));
        let (card, entry) = (diagram.card(end), &diagram.machine.nodes[node]);
        let size = if node == NodeId::ROOT { 20 } else { 14 };
        let room = self.layout.size(end);
        let look = if diagram.is_group(node) {
            let fill = palette::tab(card.is_inherited);
            format!(r#"style=filled color="{fill}" fillcolor="{fill}""#)
        } else {
            let (fill, border) = palette::of(card);
            let dashes = if entry.is_state() { "" } else { ",dashed" };
            let borders = 1 + u8::from(entry.is_final());
            let pen = if diagram.is_folded(node) {
                " penwidth=2.5"
            } else {
                ""
            };
            format!(
                r#"style="rounded,filled{dashes}" color="{border}" fillcolor="{fill}" peripheries={borders}{pen}"#
            )
        };
        let folding = match card.view {
            View::Folded => " foldable folded",
            View::Open if diagram.is_foldable(node) => " foldable",
            _ => "",
        };
        self.line(&format!(
            r#"{} [class="{}{folding}" shape=box margin="0.13,0.08" {room} {look} label=<{}>]"#,
            self.name(end),
            end.id(),
            label::card(diagram, end, size)
        ));
    }

    fn junction(&mut self, id: JunctionId) {
        let (junction, end) = (&self.diagram.junctions[id], End::Junction(id));
        let (fill, border) = palette::card(junction.card.is_inherited);
        let room = self.layout.size(end);
        let (shape, margin, fill, label) = if junction.card.lines.is_empty() {
            ("diamond", 0.04, fill, label::junction(&junction.name))
        } else {
            (
                "rect",
                0.1,
                palette::PAPER,
                label::card(self.diagram, end, 12),
            )
        };
        self.line(&format!(
            r#"{} [shape={shape} {room} style=filled margin="{margin},0.06" color="{border}" fillcolor="{fill}" label=<{label}>]"#,
            self.name(end),
        ));
    }

    fn arrow(&mut self, index: usize, arrow: &Arrow) {
        let kind = arrow.kind();
        let line = match kind {
            Kind::Event => " penwidth=2",
            Kind::Timed => " penwidth=1.3 style=dashed",
            Kind::Polled | Kind::Plain => "",
        };
        let look = format!(r#"color="{}"{line}{}"#, palette::ink(kind), class(arrow));
        let [upper, lower] = self.layout.ends(arrow);
        let (mut top, bottom) = (self.name(upper), self.name(lower));
        if upper == lower {
            let words = String::from_iter(arrow.caption.iter().map(label::beside));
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
        if arrow.caption.is_none() {
            let dir = if arrow.to == upper { up } else { down };
            return self.line(&format!(
                "{top} -> {bottom} [dir={dir} minlen=2 {look}{hold}]"
            ));
        }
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
        for group in diagram.cards.indices() {
            let (id, tab) = (End::Node(group).id(), self.name(End::Node(group)));
            let initial = diagram.initial(group).map(End::Node);
            if initial.is_some() {
                self.line(&format!(r#"{tab} -> "start {id}" [style=invis]"#));
            }
            for index in &self.layout.gates[group] {
                self.line(&format!(r#"{tab} -> "gate {index}" [style=invis]"#));
            }
            let contents = &self.layout.order.contents[group];
            for (shelf, range) in contents.ranges.iter().enumerate() {
                for &item in &contents.items[range.clone()] {
                    if !held.contains(&item) && Some(item) != initial {
                        let above = match self.table_over(item, &contents.items[range.clone()]) {
                            Some(table) => self.name(table),
                            None if shelf == 0 => tab.clone(),
                            None => shelf_name(group, shelf),
                        };
                        self.line(&format!("{above} -> {} [style=invis]", self.name(item)));
                    }
                }
            }
        }
    }

    /// The table on the same shelf whose stub leads to a box, if arrows go on from there.
    fn table_over(&self, item: End, shelf: &[End]) -> Option<End> {
        let mut sources = self.diagram.card(item).stub_sources.iter().copied();
        sources.find(|&from| {
            matches!(from, End::Junction(_))
                && self.layout.has_arrow_below(item)
                && self.layout.order.is_above(from, item)
                && shelf.contains(&from)
        })
    }

    /// Ties the point that each shelf hangs from under the lowest boxes of the one above.
    fn stack_shelves(&mut self) {
        let all = &self.layout.order.contents;
        for (group, contents) in all.iter_enumerated() {
            for shelf in 1..contents.ranges.len() {
                let point = shelf_name(group, shelf);
                let mut pending = contents.items[contents.ranges[shelf - 1].clone()].to_vec();
                while let Some(item) = pending.pop() {
                    match item {
                        End::Node(node) if !all[node].items.is_empty() => {
                            pending.extend(&all[node].items)
                        }
                        _ if self.layout.has_arrow_below(item) => {}
                        _ => self.line(&format!(
                            "{} -> {point} [style=invis weight=0]",
                            self.name(item)
                        )),
                    }
                }
            }
        }
    }
}

fn shelf_name(group: NodeId, shelf: usize) -> String {
    format!(r#""shelf {shelf} {}""#, End::Node(group).id())
}

fn class(arrow: &Arrow) -> String {
    format!(r#" class="{}""#, arrow.ids.join(" "))
}
