//! A block of statements, on one line or on several that keep its nesting.

use super::text::{INDENT, fits, hanging};
use fsm_dsl_ir::model::{Stmt, StmtKind};
use fsm_dsl_ir::source::Sources;

/// A longer block is cut short, or its box would dwarf the rest.
const MOST_STATEMENTS: usize = 8;

/// A statement as it is written.
#[derive(Clone, Debug)]
pub enum Statement {
    /// One that holds no others.
    Simple(String),
    /// The head and the block of an `if`, of each `else if` and of the `else`.
    If(Vec<(String, Vec<Statement>)>),
}

/// Each statement of a block on one line. Those inside an `if` get the `;` that a line break was.
pub fn statements(sources: &Sources, block: &[Stmt]) -> Vec<String> {
    Vec::from_iter(read(sources, block).iter().map(Statement::flat))
}

/// The statements of a block that the user wrote.
pub fn read(sources: &Sources, block: &[Stmt]) -> Vec<Statement> {
    let statement = |mut stmt: &Stmt| {
        let (mut branches, mut keyword) = (Vec::new(), "if");
        while let StmtKind::If(condition, then, otherwise) = &stmt.kind {
            let head = format!("{keyword} {}", sources.one_line(condition.span));
            branches.push((head, read(sources, then)));
            match &otherwise[..] {
                [only] if matches!(only.kind, StmtKind::If(..)) => {
                    (stmt, keyword) = (only, "else if");
                    continue;
                }
                [] => {}
                _ => branches.push(("else".to_owned(), read(sources, otherwise))),
            }
            return Statement::If(branches);
        }
        Statement::Simple(sources.one_line(stmt.span))
    };
    // The arguments of a `fn` are bound by statements of their own.
    let is_argument = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Bind(local, _) if !stmt.span.contains(local.name));
    let written = block.iter().filter(|stmt| !is_argument(stmt));
    written.map(statement).collect()
}

/// Adds a block to the lines of its head: on one line if that fits, or else a statement to a line.
pub fn append(lines: &mut Vec<String>, block: &[Statement], width: usize) {
    let Some(head) = lines.last_mut().filter(|_| !block.is_empty()) else {
        return;
    };
    let flat = braced(block);
    if fits(&format!("{head} {flat}"), width) {
        *head += &format!(" {flat}");
    } else if fits(&flat, width) {
        lines.push(format!("{INDENT}{flat}"));
    } else {
        *head += " {";
        lines.extend(nested(block, width));
        lines.push("}".to_owned());
    }
}

fn braced(block: &[Statement]) -> String {
    let statements = Vec::from_iter(block.iter().map(Statement::flat));
    format!("{{ {} }}", statements.join("; "))
}

fn nested(block: &[Statement], width: usize) -> impl Iterator<Item = String> + use<> {
    let shown = block.iter().take(MOST_STATEMENTS);
    let mut lines = Vec::from_iter(shown.flat_map(|it| it.lines(width)));
    if block.len() > MOST_STATEMENTS {
        lines.push(format!("… {} more", block.len() - MOST_STATEMENTS));
    }
    lines.into_iter().map(|line| format!("{INDENT}{line}"))
}

impl Statement {
    fn flat(&self) -> String {
        match self {
            Statement::Simple(text) => text.clone(),
            Statement::If(branches) => {
                let branches = branches.iter();
                let flat = branches.map(|(head, block)| format!("{head} {}", braced(block)));
                Vec::from_iter(flat).join(" ")
            }
        }
    }

    fn lines(&self, width: usize) -> Vec<String> {
        let flat = self.flat();
        let branches = match self {
            Statement::If(branches) if !fits(&flat, width) => branches,
            _ => return hanging(&flat, width),
        };
        let mut lines = Vec::new();
        for (head, block) in branches {
            let brace = if lines.is_empty() { "" } else { "} " };
            lines.extend(hanging(&format!("{brace}{head} {{"), width));
            lines.extend(nested(block, width));
        }
        lines.push("}".to_owned());
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::{Statement, append};

    fn simple(texts: &[&str]) -> Vec<Statement> {
        Vec::from_iter(texts.iter().map(|&it| Statement::Simple(it.to_owned())))
    }

    fn text(block: &[Statement]) -> String {
        let mut lines = vec!["enter".to_owned()];
        append(&mut lines, block, 16);
        lines.join("\n").replace('\u{a0}', " ")
    }

    #[test]
    fn a_short_block_is_one_line_and_a_long_one_is_cut() {
        assert_eq!(text(&simple(&["a()"])), "enter { a() }");
        assert_eq!(text(&simple(&["a()", "b = 1"])), "enter\n   { a(); b = 1 }");
        assert!(text(&simple(&["a()"; 20])).ends_with("a()\n   … 12 more\n}"));
    }

    #[test]
    fn a_block_keeps_its_nesting() {
        let inner = Statement::If(vec![("if b".to_owned(), simple(&["c()"]))]);
        let outer = Statement::If(vec![
            ("if a".to_owned(), vec![inner]),
            ("else".to_owned(), simple(&["d()", "e()"])),
        ]);
        let expected = "\
enter {
   if a {
      if b { c() }
   } else {
      d()
      e()
   }
}";
        assert_eq!(text(&[outer]), expected);
    }
}
