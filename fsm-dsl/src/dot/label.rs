//! The words of a diagram, as Graphviz's HTML-like labels.
//!
//! Each line is a row of a table, since Graphviz sets the lines of one text too close.

use crate::diagram::{Caption, Card, Diagram, Kind, palette, wrap};

const ARROW_WIDTH: usize = 28;
const CARD_WIDTH: usize = 44;
const REMARK_WIDTH: usize = 52;
const LEGEND_WIDTH: usize = 64;

/// Makes text safe in a label. Graphviz reads backslash escapes even there, and 2.43 loses a `]`
/// that ends a text, which its XML parser holds back in case `]]>` follows.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(']', "&#93;")
        .replace('\\', r"\\")
}

fn words(text: &str, colour: &str, is_inherited: bool) -> String {
    let text = format!(r#"<font color="{colour}">{}</font>"#, escape(text));
    if is_inherited {
        format!("<i>{text}</i>")
    } else {
        text
    }
}

/// Gives a cell the colour of a box.
fn tint(is_inherited: bool) -> String {
    format!(r#" bgcolor="{}""#, palette::card(is_inherited).0)
}

fn row(attributes: &str, content: &str) -> String {
    format!("<tr><td{attributes}>{content}</td></tr>")
}

fn table(rows: &str) -> String {
    let rule = palette::RULE;
    format!(r#"<table border="0" cellspacing="0" cellpadding="1" color="{rule}">{rows}</table>"#)
}

/// The lines of one text, with all but the first set in.
fn hanging(lines: Vec<String>) -> impl Iterator<Item = String> {
    let indents = std::iter::once("").chain(std::iter::repeat("    "));
    indents.zip(lines).map(|(gap, line)| format!("{gap}{line}"))
}

/// The words on an arrow.
pub fn arrow(caption: &Caption) -> String {
    let colour = palette::ink(caption.kind);
    let lines = caption.lines(ARROW_WIDTH).into_iter();
    let rows = lines.map(|line| row("", &words(&line, colour, caption.is_inherited)));
    table(&String::from_iter(rows))
}

/// The same with room at their left, where a loop passes.
pub fn beside(caption: &Caption) -> String {
    table(&format!("<tr><td></td><td>{}</td></tr>", arrow(caption)))
}

/// The name of a junction.
pub fn junction(name: &str) -> String {
    Vec::from_iter(wrap(name, CARD_WIDTH).iter().map(|line| escape(line))).join("<br/>")
}

/// The name of a box, in letters of this size, and all that is written under it.
pub fn card(name: &str, size: u8, card: &Card) -> String {
    let name = junction(name);
    let mut rows = row(
        "",
        &format!(r#"<font point-size="{size}"><b>{name}</b></font>"#),
    );
    for remark in [&card.remark, &card.doc] {
        for line in wrap(remark, REMARK_WIDTH) {
            if !line.is_empty() {
                rows += &row("", &words(&line, palette::FAINT, false));
            }
        }
    }
    if !card.lines.is_empty() {
        rows += &format!("{}<hr/>{0}", row(r#" height="2""#, ""));
    }
    for caption in &card.lines {
        let mut attributes = r#" align="left""#.to_owned();
        if card.is_inherited && !caption.is_inherited {
            attributes += &tint(false);
        }
        for (at, line) in hanging(caption.lines(CARD_WIDTH)).enumerate() {
            // Graphviz keeps a cell's id only if it also has a target and a tooltip.
            let anchor = caption.id.iter().map(|id| {
                let meaning = meaning(caption.kind);
                format!(r#" id="{id}-{at}" target="_self" tooltip="{meaning}""#)
            });
            rows += &row(
                &(attributes.clone() + &String::from_iter(anchor)),
                &words(&line, palette::ink(caption.kind), caption.is_inherited),
            );
        }
    }
    table(&rows)
}

/// The definitions, and beside them a key to the marks that this diagram uses.
pub fn legend(diagram: &Diagram) -> Option<String> {
    let columns = [definitions(diagram), key(diagram)];
    let height = columns[0].len().max(columns[1].len());
    let rows = (0..height).map(|at| {
        let [left, right] = columns.each_ref().map(|column| {
            let [mark, text] = column.get(at).cloned().unwrap_or_default();
            format!(r#"<td align="right">{mark}</td><td></td><td align="left">{text}</td>"#)
        });
        format!(r#"<tr>{left}<td width="28"></td>{right}</tr>"#)
    });
    (height > 0).then(|| table(&String::from_iter(rows)))
}

fn definitions(diagram: &Diagram) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    for definition in &diagram.legend {
        let mut keyword = words(definition.keyword, palette::FAINT, false);
        for line in wrap(&definition.text, LEGEND_WIDTH) {
            let mut text = words(&line, palette::INK, definition.is_inherited);
            if diagram.machine.base.is_some() && !definition.is_inherited {
                text = table(&row(&format!(r#" align="left"{}"#, tint(false)), &text));
            }
            rows.push([std::mem::take(&mut keyword), text]);
        }
    }
    rows
}

fn key(diagram: &Diagram) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    let mut explain = |mark: &str, meaning| {
        rows.push([mark.to_owned(), words(meaning, palette::FAINT, false)]);
    };
    for (kind, look) in [
        (Kind::Event, r#"border="2""#),
        (Kind::Polled, r#"border="1""#),
        (Kind::Timed, r#"border="1" style="dashed""#),
    ] {
        if diagram.captions().any(|caption| caption.kind == kind) {
            let colour = palette::ink(kind);
            let stroke = format!(r#" {look} sides="b" color="{colour}" width="30""#);
            explain(&table(&(row(&stroke, "") + &row("", ""))), meaning(kind));
        }
    }
    if diagram.captions().any(|caption| caption.turn.is_some()) {
        explain("1. 2.", "in this order, outer frame first");
    }
    if diagram.machine.rules.iter().any(|rule| rule.is_default) {
        explain("default", "only if no other rule inside has fired");
    }
    if diagram.machine.base.is_some() {
        explain(&table(&row(&tint(true), "<i>italic</i>")), "inherited");
    }
    rows
}

fn meaning(kind: Kind) -> &'static str {
    match kind {
        Kind::Event => "on an event",
        Kind::Timed => "after a time",
        Kind::Polled | Kind::Plain => "tried every tick",
    }
}
