//! The words of a diagram, as Graphviz's HTML-like labels.

use crate::emit::diagram::{Caption, Card, Definition, Diagram, Kind, palette, wrap};

const ARROW_WIDTH: usize = 28;
const CARD_WIDTH: usize = 40;
const LEGEND_WIDTH: usize = 72;
const LEFT: &str = r#"<br align="left"/>"#;

/// Makes text safe in a label. Graphviz reads backslash escapes even there.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('\\', r"\\")
}

fn font(size: u8, colour: &str, text: &str) -> String {
    format!(r#"<font point-size="{size}" color="{colour}">{text}</font>"#)
}

fn slanted(is_inherited: bool, text: String) -> String {
    if is_inherited {
        format!("<i>{text}</i>")
    } else {
        text
    }
}

fn table(rows: &str) -> String {
    format!(r#"<table border="0" cellspacing="0" cellpadding="1">{rows}</table>"#)
}

/// The words on an arrow.
pub fn arrow(caption: &Caption) -> String {
    let mut lines = wrap(&caption.numbered(), ARROW_WIDTH, escape);
    if !caption.effect.is_empty() {
        lines.extend(wrap(&caption.effect, ARROW_WIDTH, escape));
    }
    slanted(caption.is_inherited, lines.join("<br/>"))
}

/// The name of a box, in letters of this size, and all that is written under it.
pub fn card(name: &str, size: u8, card: &Card) -> String {
    let name = wrap(name, CARD_WIDTH, escape).join("<br/>");
    let mut rows = vec![font(size, palette::INK, &format!("<b>{name}</b>"))];
    for remark in [&card.remark, &card.doc] {
        if !remark.is_empty() {
            let lines = wrap(remark, CARD_WIDTH, escape).join("<br/>");
            rows.push(font(10, palette::FAINT, &lines));
        }
    }
    let mut rows: String = (rows.iter())
        .map(|row| format!("<tr><td>{row}</td></tr>"))
        .collect();
    for line in &card.lines {
        let text = format!("{} {}", line.numbered(), line.effect);
        let lines = wrap(&text, CARD_WIDTH, escape).join(&format!("{LEFT}    ")) + LEFT;
        let words = font(
            11,
            palette::ink(line.kind),
            &slanted(line.is_inherited, lines),
        );
        // Graphviz keeps a cell's id only if it has a link or a target.
        let id = (line.subject.iter())
            .map(|subject| format!(r#" id="{}" target="_self""#, subject.id()));
        let id: String = id.collect();
        rows += &format!(r#"<tr><td align="left"{id}>{words}</td></tr>"#);
    }
    table(&rows)
}

/// The definitions, and beside them a key to the marks that this diagram uses.
pub fn legend(diagram: &Diagram) -> String {
    let (definitions, key) = (definitions(diagram), key(diagram));
    let mut rows = String::new();
    for row in 0..definitions.len().max(key.len()) {
        let [keyword, text] = definitions.get(row).cloned().unwrap_or_default();
        let [mark, meaning] = key.get(row).cloned().unwrap_or_default();
        let cells = [
            ("right", keyword),
            ("left", text),
            ("right", mark),
            ("left", meaning),
        ];
        let cells =
            cells.map(|(side, text)| format!(r#"<td align="{side}" valign="top">{text}</td>"#));
        let (left, right) = (cells[..2].concat(), cells[2..].concat());
        rows += &format!(r#"<tr>{left}<td width="24"></td>{right}</tr>"#);
    }
    if rows.is_empty() { rows } else { table(&rows) }
}

fn definitions(diagram: &Diagram) -> Vec<[String; 2]> {
    let cells = |row: &Definition| {
        let text = format!("{} = {}", row.name, row.value);
        let lines = wrap(&text, LEGEND_WIDTH, escape).join(&format!("{LEFT}    ")) + LEFT;
        let keyword = font(11, palette::FAINT, &format!("{} ", row.keyword));
        [
            keyword,
            font(11, palette::INK, &slanted(row.is_inherited, lines)),
        ]
    };
    diagram.legend.iter().map(cells).collect()
}

fn key(diagram: &Diagram) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    let mut explain = |mark: &str, colour, meaning| {
        rows.push([
            font(11, colour, &format!("{mark} ")),
            font(11, palette::FAINT, meaning),
        ]);
    };
    let kinds = [
        (Kind::Event, "━━━", "on an event"),
        (Kind::Polled, "───", "tried every tick"),
        (Kind::Timed, "– – –", "after a time"),
    ];
    for (kind, mark, meaning) in kinds {
        if diagram.captions().any(|caption| caption.kind == kind) {
            explain(mark, palette::ink(kind), meaning);
        }
    }
    if diagram.captions().any(|caption| caption.turn.is_some()) {
        explain("1. 2.", palette::INK, "tried in order, outer frame first");
    }
    if diagram.machine.base.is_some() {
        explain("<i>grey, italic</i>", palette::INK, "inherited");
    }
    rows
}
