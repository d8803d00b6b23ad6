//! The words of a diagram, as Graphviz's HTML-like labels.
//!
//! Each line is a row of a table, since Graphviz sets the lines of one text too close.

use super::shelves::{Size, stacked};
use crate::diagram::{Caption, Diagram, End, Goal, Kind, palette, wrap, wrap_prose};

const ARROW_WIDTH: usize = 28;
const CARD_WIDTH: usize = 40;
const REMARK_WIDTH: usize = 52;
const LEGEND_WIDTH: usize = 64;
const LEFT: &str = r#" align="left""#;
/// The mean width of a letter, and the height of a line, in points.
const LETTER: Size = [5.5, 15.0];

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

/// The words on an arrow. A block of several lines is set flush left, to show its nesting.
pub fn arrow(caption: &Caption) -> String {
    let colour = palette::ink(caption.kind);
    let lines = caption.arrow_lines(ARROW_WIDTH);
    let is_nested = lines.iter().any(|line| line == "}");
    let align = if is_nested { LEFT } else { "" };
    let rows = (lines.iter()).map(|line| row(align, &words(line, colour, caption.is_inherited)));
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

/// The name of a box, in letters of this size, and all that is written under it. Goals have a
/// column of their own.
pub fn card(diagram: &Diagram, end: End, size: u8) -> String {
    let (card, name) = (diagram.card(end), junction(diagram.name(end)));
    let has_goals = card.lines.iter().any(|it| side_goal(it).is_some());
    let whole = if has_goals { r#" colspan="2""# } else { "" };
    let mut rows = row(
        whole,
        &format!(r#"<font point-size="{size}"><b>{name}</b></font>"#),
    );
    if let Some(arrivals) = diagram.arrivals(end) {
        rows += &row(whole, &stub("", &arrivals));
    }
    for remark in diagram.remarks(end) {
        for line in wrap_prose(&remark, REMARK_WIDTH) {
            rows += &row(whole, &words(&line, palette::FAINT, false));
        }
    }
    if !card.lines.is_empty() {
        rows += &format!("{}<hr/>{0}", row(&format!(r#"{whole} height="2""#), ""));
    }
    for (position, caption) in card.lines.iter().enumerate() {
        if matches!(end, End::Junction(_)) && position > 0 && caption.depth == 0 {
            rows += "<hr/>";
        }
        let is_new = card.is_inherited && !caption.is_inherited;
        let fill = if is_new { tint(false) } else { String::new() };
        let cell = |at: u8, span: &str, content: String| {
            // Graphviz keeps a cell's id only if it also has a target and a tooltip.
            let anchor = String::from_iter(caption.id.iter().map(|id| {
                let meaning = meaning(caption.kind);
                format!(r#" id="{id}-{at}" target="_self" tooltip="{meaning}""#)
            }));
            format!(r#"<td cellpadding="0"{span}{fill}{anchor}>{content}</td>"#)
        };
        let cells = match side_goal(caption) {
            Some(it) => cell(0, "", line(caption)) + &cell(1, "", goal(caption, it, " ")),
            None => cell(0, whole, line(caption)),
        };
        rows += &format!("<tr>{cells}</tr>");
    }
    table(&rows)
}

/// The goal that stands beside a line. In a sequence, a `->` is a line by itself.
fn side_goal(caption: &Caption) -> Option<&Goal> {
    caption.goal.as_ref().filter(|_| !caption.is_step)
}

fn line(caption: &Caption) -> String {
    let lines = caption.lines(CARD_WIDTH);
    if let Some(step) = caption.goal.as_ref().filter(|_| caption.is_step) {
        return goal(caption, step, &lines.concat());
    }
    let gap = if caption.goal.is_some() { "  " } else { "" };
    flush_left(caption, lines.into_iter().map(|line| line + gap))
}

fn goal(caption: &Caption, goal: &Goal, indent: &str) -> String {
    let text = format!("{indent}{}", goal.text());
    if goal.is_stub {
        table(&row("", &stub(LEFT, &format!("{text} "))))
    } else {
        flush_left(caption, [text].into_iter())
    }
}

fn flush_left(caption: &Caption, lines: impl Iterator<Item = String>) -> String {
    let colour = palette::ink(caption.kind);
    let rows = lines.map(|line| row(LEFT, &words(&line, colour, caption.is_inherited)));
    table(&String::from_iter(rows))
}

/// Words that stand in for an arrow.
fn stub(attributes: &str, text: &str) -> String {
    let attributes = format!(r#"{attributes} bgcolor="{}""#, palette::STUB);
    table(&row(&attributes, &words(text, palette::INK, false)))
}

/// A guess at the size of a box.
pub fn size(diagram: &Diagram, end: End) -> Size {
    let mut lines = vec![diagram.name(end).to_uppercase()];
    lines.extend(diagram.arrivals(end));
    lines.extend((diagram.remarks(end).iter()).flat_map(|it| wrap_prose(it, REMARK_WIDTH)));
    for caption in &diagram.card(end).lines {
        let goal = caption.goal.as_ref().map_or_else(String::new, Goal::text);
        lines.extend(caption.lines(CARD_WIDTH).into_iter().map(|it| it + &goal));
    }
    let width = |line: &String| (line.chars().count() + 4) as f32 * LETTER[0];
    stacked(lines.iter().map(|line| [width(line), LETTER[1]]))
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
    let mut goals = diagram.captions().flat_map(|caption| &caption.goal);
    if goals.any(|goal| goal.is_stub) {
        explain(&stub("", "→ Name"), "an arrow to that box");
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
