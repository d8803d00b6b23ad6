//! A [`Diagram`] in Mermaid.
//!
//! It is a flowchart, since Mermaid's state diagrams have one kind of arrow and no room for
//! arrows between nested states.

use index_vec::IndexVec;

use super::diagram::{
    Arrow, Caption, Diagram, End, JunctionId, Kind, View, palette, wrap, wrap_prose,
};
use fsm_dsl_ir::model::{NodeId, NodeKind};

/// The characters in a line.
const WIDTH: usize = 24;
/// The same in a box.
const CARD_WIDTH: usize = 36;
/// The lines are broken already, so Mermaid is told to leave them whole.
const FRONT_MATTER: &str = "---\nconfig: { flowchart: { wrappingWidth: 400 } }\n---\n";

/// A diagram as Mermaid reads it.
pub struct Chart {
    /// The source.
    pub text: String,
    /// Each reason why Mermaid, with its default settings, will refuse it.
    pub excesses: Vec<Excess>,
}

/// A limit of Mermaid's that a chart is past.
pub struct Excess {
    /// How many the chart has.
    pub count: usize,
    /// What is counted, in the plural.
    pub unit: &'static str,
    /// The most that Mermaid takes by default.
    pub limit: usize,
    /// The setting that raises the limit. Mermaid ignores it in a chart's own front matter.
    pub setting: &'static str,
}

/// Prints a diagram.
pub fn print(diagram: &Diagram) -> Chart {
    let mut printer = Printer {
        diagram,
        junctions: diagram.cards.iter().map(|_| Vec::new()).collect(),
        lines: vec!["flowchart TB".to_owned()],
        edges: diagram.arrows.len(),
    };
    for (id, junction) in diagram.junctions.iter_enumerated() {
        if diagram.is_shown(End::Junction(id)) {
            printer.junctions[junction.home].push(id);
        }
    }
    printer.contents(NodeId::ROOT, 1);
    printer.legend();
    printer.arrows();
    printer.classes();
    let body = printer.lines.join("\n") + "\n";
    let sizes = [
        (printer.edges, "edges", 500, "maxEdges"),
        (
            body.encode_utf16().count(),
            "characters",
            50_000,
            "maxTextSize",
        ),
    ];
    let sizes = sizes.map(|(count, unit, limit, setting)| Excess {
        count,
        unit,
        limit,
        setting,
    });
    Chart {
        text: format!("{FRONT_MATTER}{body}"),
        excesses: sizes.into_iter().filter(|it| it.count > it.limit).collect(),
    }
}

struct Printer<'a> {
    diagram: &'a Diagram<'a>,
    junctions: IndexVec<NodeId, Vec<JunctionId>>,
    lines: Vec<String>,
    /// The arrows, and the links that only mark a start or hold a box in place.
    edges: usize,
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.lines.push(format!("{:1$}{line}", "", depth * 2));
    }

    /// A group's card stands inside its box, where the rules that lead inside can start from it.
    fn contents(&mut self, group: NodeId, depth: usize) {
        let diagram = self.diagram;
        self.card(End::Node(group), depth);
        if diagram.initial(group).is_some() {
            let id = End::Node(group).id();
            self.line(depth, &format!("{id}_start@{{ shape: f-circ }}"));
        }
        for child in diagram.children(group) {
            if !diagram.is_group(child) {
                self.card(End::Node(child), depth);
                continue;
            }
            let id = End::Node(child).id();
            let (fill, dashes) = match diagram.machine.nodes[child].kind {
                NodeKind::Region { .. } => (palette::PAPER, ",stroke-dasharray:6 4"),
                _ => (palette::GROUP, ""),
            };
            let border = palette::GROUP_BORDER;
            self.line(depth, &format!("subgraph {id}_box[\" \"]"));
            self.line(depth + 1, "direction TB");
            self.contents(child, depth + 1);
            self.line(depth, "end");
            self.line(
                depth,
                &format!("style {id}_box fill:{fill},stroke:{border}{dashes}"),
            );
        }
        for id in std::mem::take(&mut self.junctions[group]) {
            self.card(End::Junction(id), depth);
        }
    }

    fn card(&mut self, end: End, depth: usize) {
        let (diagram, card) = (self.diagram, self.diagram.card(end));
        let mut rows = vec![format!("<b>{}</b>", escape(diagram.name(end)))];
        let remarks = diagram
            .arrivals(end)
            .into_iter()
            .chain(diagram.remarks(end));
        rows.extend(remarks.map(|text| joined(&wrap_prose(&text, WIDTH))));
        rows.extend(card.lines.iter().map(line));
        let (open, close) = match end {
            End::Junction(_) if card.lines.is_empty() => ("{", "}"),
            End::Junction(_) => ("[[", "]]"),
            End::Node(node) if diagram.is_group(node) => ("[", "]"),
            End::Node(node) if diagram.machine.nodes[node].is_final() => ("(((", ")))"),
            End::Node(_) => ("(", ")"),
        };
        let (id, text) = (end.id(), rows.join("<br>"));
        let class = match card.view {
            View::Outside => "note",
            _ => class(card.is_inherited),
        };
        self.line(depth, &format!("{id}{open}\"{text}\"{close}:::{class}"));
        if !card.lines.is_empty() {
            self.line(depth, &format!("style {id} text-align:left"));
        }
    }

    fn legend(&mut self) {
        let rows: Vec<String> = (self.diagram.legend.iter())
            .map(|row| {
                format!(
                    "<b>{}</b> {}",
                    row.keyword,
                    joined(&wrap(&row.text, 2 * WIDTH))
                )
            })
            .collect();
        if !rows.is_empty() {
            self.line(1, &format!("legend[\"{}\"]:::note", rows.join("<br>")));
        }
    }

    fn arrows(&mut self) {
        let diagram = self.diagram;
        for arrow in &diagram.arrows {
            let link = match arrow.kind() {
                Kind::Event => "==>",
                Kind::Timed => "-.->",
                Kind::Polled | Kind::Plain => "-->",
            };
            let (from, to) = (self.anchor(arrow, arrow.from), self.anchor(arrow, arrow.to));
            let words = arrow.caption.as_ref().map_or_else(String::new, |caption| {
                format!("|\"{}\"|", styled(caption, &caption.arrow_lines(WIDTH)))
            });
            self.line(1, &format!("{from} {link}{words} {to}"));
        }
        for kind in [Kind::Event, Kind::Timed] {
            let arrows = diagram.arrows.iter().enumerate();
            let alike = arrows.filter(|(_, arrow)| arrow.kind() == kind);
            let links = Vec::from_iter(alike.map(|(index, _)| index.to_string())).join(",");
            if !links.is_empty() {
                self.line(
                    1,
                    &format!("linkStyle {links} stroke:{}", palette::ink(kind)),
                );
            }
        }
        for id in diagram.cards.indices() {
            let card = End::Node(id).id();
            if let Some(initial) = diagram.initial(id) {
                let initial = self.outline(initial);
                self.line(1, &format!("{card} ~~~ {card}_start --> {initial}"));
                self.edges += 2;
            } else {
                for region in diagram.children(id) {
                    self.line(1, &format!("{card} ~~~ {}", self.outline(region)));
                    self.edges += 1;
                }
            }
        }
    }

    /// Mermaid cannot join a box to what is in it, so then the group's card stands in.
    fn anchor(&self, arrow: &Arrow, end: End) -> String {
        let other = if end == arrow.from {
            arrow.to
        } else {
            arrow.from
        };
        match end {
            End::Node(node)
                if other != end
                    && !self
                        .diagram
                        .machine
                        .contains(node, self.diagram.home(other)) =>
            {
                self.outline(node)
            }
            _ => end.id(),
        }
    }

    fn outline(&self, node: NodeId) -> String {
        let suffix = if self.diagram.is_group(node) {
            "_box"
        } else {
            ""
        };
        End::Node(node).id() + suffix
    }

    fn classes(&mut self) {
        let border = palette::GROUP_BORDER;
        let classes = [
            (class(false), palette::card(false), ""),
            (class(true), palette::card(true), ""),
            ("note", (palette::PAPER, border), ",text-align:left"),
        ];
        for (name, (fill, stroke), more) in classes {
            let ink = palette::INK;
            self.line(
                1,
                &format!("classDef {name} fill:{fill},stroke:{stroke},color:{ink}{more}"),
            );
        }
    }
}

fn class(is_inherited: bool) -> &'static str {
    if is_inherited { "inherited" } else { "own" }
}

/// A line of a box. A stub is bold.
fn line(caption: &Caption) -> String {
    let text = styled(caption, &caption.lines(CARD_WIDTH));
    match &caption.goal {
        Some(goal) if goal.is_stub => format!("{text} <b>{}</b>", escape(&goal.text())),
        Some(goal) => format!("{text} {}", escape(&goal.text())),
        None => text,
    }
}

fn styled(caption: &Caption, lines: &[String]) -> String {
    let text = joined(lines);
    if caption.is_inherited {
        format!("<i>{text}</i>")
    } else {
        text
    }
}

fn joined(lines: &[String]) -> String {
    Vec::from_iter(lines.iter().map(|line| escape(line))).join("<br>")
}

/// A label may be read as HTML, Markdown, TeX, an icon or a directive, so only marks that mean
/// nothing in any of them stay as they are.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut rest = text;
    while let Some(mark) = rest.chars().next() {
        rest = &rest[mark.len_utf8()..];
        let is_inside_word =
            escaped.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
        // Mermaid takes a line with `direction LR` anywhere in it for that statement.
        let is_special =
            mark.is_ascii_punctuation() || (mark == ' ' && escaped.ends_with("direction"));
        if !is_special || "(),=!/{}'?".contains(mark) || (is_inside_word && "._".contains(mark)) {
            escaped.push(mark);
        } else {
            escaped += &format!("#{};", u32::from(mark));
        }
        // Even escaped, `$$` begins TeX, `fa:fa-` an icon, and `ﬂ°` and `¶ß` are what Mermaid keeps
        // escapes between. A word joiner parts them unseen.
        if "$ﬂ¶".contains(mark) || (mark == ':' && rest.starts_with("fa-")) {
            escaped += "#8288;";
        }
    }
    escaped
}
