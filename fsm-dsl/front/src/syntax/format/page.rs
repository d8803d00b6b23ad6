//! Fits groups of text to the width of the page.

use std::borrow::Cow;

const WIDTH: usize = 100;
const INDENT: usize = 4;

/// One step in writing a file.
pub(super) enum Piece<'a> {
    Text(Cow<'a, str>),
    /// A `//` comment, which may run past the edge of the page.
    Remark(&'a str),
    /// At least this much white space. Of two in a row the larger is written.
    Gap(Gap),
    /// This many spaces if the group is on one line, and else a new line.
    Break(usize),
    /// A space, or a new line if that keeps all up to the end of the next group on one line. The
    /// number is how much must fit after the space.
    Hang(usize),
    /// A comma, unless the group is on one line.
    LastComma,
    /// Starts a group, which goes on one line if it can.
    Open(Group),
    Close,
    Indent,
    Outdent,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Spaces(usize),
    Line,
    BlankLine,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Plain,
    /// Never on one line.
    Tall,
    /// On one line, it starts in the same column as those on the lines next to it whose keywords
    /// are as wide as its own.
    Aligned(usize),
}

pub(super) fn print(pieces: &[Piece<'_>]) -> String {
    let mut page = Page {
        text: String::new(),
        line: 0,
        column: 0,
        indent: 0,
        gap: Gap::Spaces(0),
    };
    let mut rows = Vec::new();
    // How many of the open groups are on one line. They are always the innermost.
    let mut flat = 0_usize;
    for (at, piece) in pieces.iter().enumerate() {
        match *piece {
            Piece::Text(ref text) => page.write(text),
            Piece::Remark(text) => page.write(text),
            Piece::Gap(gap) => page.gap = page.gap.max(gap),
            Piece::Break(spaces) if flat > 0 => page.gap = page.gap.max(Gap::Spaces(spaces)),
            Piece::Break(_) => page.gap = page.gap.max(Gap::Line),
            Piece::Hang(_) if flat > 0 => page.gap = page.gap.max(Gap::Spaces(1)),
            Piece::Hang(width) => page.hang(width, &pieces[at + 1..]),
            Piece::LastComma if flat > 0 => {}
            Piece::LastComma => page.write(","),
            Piece::Open(_) if flat > 0 => flat += 1,
            Piece::Open(group) => {
                let Some(end) = page.end_on_one_line(page.gap, &pieces[at..]) else {
                    continue;
                };
                flat = 1;
                if let Group::Aligned(keywords) = group {
                    rows.push(page.row(keywords, end));
                }
            }
            Piece::Close => flat = flat.saturating_sub(1),
            Piece::Indent => page.indent += INDENT,
            Piece::Outdent => page.indent -= INDENT,
        }
    }
    if !page.text.is_empty() {
        page.text.push('\n');
    }
    align(&page.text, &rows)
}

struct Page {
    text: String,
    line: usize,
    column: usize,
    indent: usize,
    /// What is owed before the next text.
    gap: Gap,
}

/// An aligned group on one line.
struct Row {
    keywords: usize,
    offset: usize,
    line: usize,
    column: usize,
    width: usize,
}

impl Page {
    fn write(&mut self, text: &str) {
        let (breaks, spaces) = match std::mem::replace(&mut self.gap, Gap::Spaces(0)) {
            _ if self.text.is_empty() => (0, 0),
            Gap::Spaces(spaces) => (0, spaces),
            Gap::Line => (1, self.indent),
            Gap::BlankLine => (2, self.indent),
        };
        let gap = std::iter::repeat_n('\n', breaks).chain(std::iter::repeat_n(' ', spaces));
        for character in gap.chain(text.chars()) {
            self.text.push(character);
            (self.line, self.column) = match character {
                '\n' => (self.line + 1, 0),
                _ => (self.line, self.column + 1),
            };
        }
    }

    fn hang(&mut self, width: usize, pieces: &[Piece<'_>]) {
        let space = self.gap.max(Gap::Spaces(1));
        let fits_after = |gap| self.end_on_one_line(gap, pieces).is_some();
        let breaks =
            self.column + 1 + width > WIDTH || (!fits_after(space) && fits_after(Gap::Line));
        self.gap = if breaks { space.max(Gap::Line) } else { space };
    }

    /// The column where the line could next end, if all up to the end of the first group in
    /// `pieces` fits on it.
    fn end_on_one_line(&self, gap: Gap, pieces: &[Piece<'_>]) -> Option<usize> {
        let (mut column, mut owed) = match gap {
            Gap::Spaces(spaces) => (self.column, spaces),
            Gap::Line | Gap::BlankLine => (self.indent, 0),
        };
        let (mut depth, mut is_inside) = (0_usize, true);
        for piece in pieces {
            match piece {
                Piece::Text(text) if !text.contains('\n') => {
                    column += std::mem::take(&mut owed) + text.chars().count();
                }
                Piece::Gap(Gap::Spaces(spaces)) => owed = owed.max(*spaces),
                Piece::Break(spaces) if is_inside => owed = owed.max(*spaces),
                Piece::Hang(_) if is_inside => owed = owed.max(1),
                Piece::Open(Group::Tall) | Piece::Text(_) | Piece::Remark(_) | Piece::Gap(_)
                    if is_inside =>
                {
                    return None;
                }
                Piece::Text(_) | Piece::Remark(_) | Piece::Gap(_) => break,
                Piece::Break(_) | Piece::Hang(_) => break,
                Piece::Open(_) if is_inside => depth += 1,
                Piece::Close if is_inside => {
                    depth -= 1;
                    is_inside = depth > 0;
                }
                Piece::LastComma if !is_inside => column += 1,
                _ => {}
            }
            if column > WIDTH {
                return None;
            }
        }
        Some(column)
    }

    fn row(&self, keywords: usize, end: usize) -> Row {
        Row {
            keywords,
            offset: self.text.len(),
            line: self.line,
            column: self.column,
            width: end.saturating_sub(self.column),
        }
    }
}

/// Pads each run of rows to one column, unless that would take a row off the page.
fn align(text: &str, rows: &[Row]) -> String {
    let mut aligned = String::with_capacity(text.len());
    let mut copied = 0;
    let go_together =
        |above: &Row, below: &Row| above.line + 1 == below.line && above.keywords == below.keywords;
    for run in rows.chunk_by(go_together) {
        let column = run.iter().map(|row| row.column).max().unwrap_or(0);
        if run.iter().all(|row| column + row.width <= WIDTH) {
            for row in run {
                aligned.push_str(&text[copied..row.offset]);
                aligned.push_str(&" ".repeat(column - row.column));
                copied = row.offset;
            }
        }
    }
    aligned + &text[copied..]
}
