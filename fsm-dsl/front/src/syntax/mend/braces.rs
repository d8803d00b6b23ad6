//! Balances braces, going by indentation to find the one that is missing or one too many.

use crate::syntax::report::SyntaxErrors;
use crate::syntax::token::{Token, Tokens};
use crate::syntax::words;
use fsm_dsl_ir::sort::sort;

pub(in crate::syntax) fn balance_braces(tokens: &mut Tokens<'_>, report: &mut SyntaxErrors) {
    let (mut unclosed, mut unopened) = (0_usize, 0);
    for token in &tokens.list {
        match token.text.as_bytes() {
            b"{" => unclosed += 1,
            b"}" if unclosed == 0 => unopened += 1,
            b"}" => unclosed -= 1,
            _ => {}
        }
    }
    if unclosed + unopened == 0 {
        return;
    }
    let mut balancer = Balancer {
        mended: Vec::new(),
        open: Vec::new(),
        heads: Vec::new(),
        supplied: Vec::new(),
        indent: 0,
        line_start: 0,
        unclosed: if report.ends_early { 0 } else { unclosed },
        unopened,
        report,
    };
    for &token in &tokens.list {
        balancer.add(token);
    }
    tokens.list = balancer.finish();
}

struct Balancer<'a, 'r> {
    mended: Vec<Token<'a>>,
    open: Vec<Open>,
    /// The last token of each line that has deeper lines under it but opens no brace.
    heads: Vec<usize>,
    /// The tokens after which a `{` is missing.
    supplied: Vec<usize>,
    /// That of the latest line that does not carry on the one above.
    indent: usize,
    line_start: usize,
    /// How many more `}` to supply.
    unclosed: usize,
    /// How many more `}` are without a partner.
    unopened: usize,
    report: &'r mut SyntaxErrors,
}

/// A `{` that waits for its `}`.
struct Open {
    at: usize,
    indent: usize,
}

impl<'a> Balancer<'a, '_> {
    fn add(&mut self, token: Token<'a>) {
        if token.starts_line {
            self.line_start = self.mended.len();
            if token.is_word() || token.is_any(&["}", "#"]) {
                self.start_line(&token);
            }
        }
        if token.is("{") {
            let (at, indent) = (self.mended.len(), self.indent);
            self.open.push(Open { at, indent });
        } else if token.is("}") && !self.close(&token) {
            return;
        }
        self.mended.push(token);
    }

    fn start_line(&mut self, token: &Token<'_>) {
        while self.unclosed > 0 && self.is_outside(token) {
            self.unclosed -= 1;
            self.report_unclosed(Some(token));
            self.supply_close();
        }
        let depth = token.indent + usize::from(token.is("}"));
        while (self.heads.last()).is_some_and(|&head| self.mended[head].indent >= depth) {
            self.heads.pop();
        }
        if token.indent > self.indent && self.mended.last().is_some_and(|last| !last.is("{")) {
            self.heads.push(self.mended.len() - 1);
        }
        self.indent = token.indent;
    }

    /// Whether a line that starts with this token is not indented as part of the open block.
    fn is_outside(&self, token: &Token<'_>) -> bool {
        self.open.last().is_some_and(|open| {
            // In a file with no indentation only a new item shows that a block has ended.
            let is_telling = open.indent > 0 || token.is_any(&words::ITEMS[..4]);
            token.indent < open.indent
                || (token.indent == open.indent && is_telling && !token.is("}"))
        })
    }

    /// Whether to keep this `}`.
    fn close(&mut self, token: &Token<'_>) -> bool {
        let is_partner = self.open.last().is_some_and(|open| {
            self.unopened == 0
                || open.at >= self.line_start
                || (token.starts_line && token.indent <= open.indent)
        });
        if is_partner {
            self.open.pop();
            return true;
        }
        self.unopened = self.unopened.saturating_sub(1);
        let inside = self.open.last().map_or(0, |open| open.at);
        let head = if token.starts_line {
            (self.heads).pop_if(|head| *head > inside && self.mended[*head].indent == token.indent)
        } else {
            self.head_on_this_line()
        };
        match head {
            Some(head) => {
                let place = self.mended[head].end..self.mended[head].end;
                let edit = (self.report.span(place.clone()), " {".to_owned());
                let error = (self.report.error(place, "a `{` is missing"))
                    .related(self.report.span(token.range()), "this `}` has no partner");
                self.report.push(error.fix("Add `{`", vec![edit]));
                self.supplied.push(head);
            }
            None => {
                let title = "this `}` closes nothing";
                self.report.advise(token.range(), title, "remove it");
            }
        }
        head.is_some()
    }

    /// The name in `state Idle when sees -> Chase }`.
    fn head_on_this_line(&self) -> Option<usize> {
        let line = &self.mended[self.line_start..];
        let keyword = line.iter().take(3).position(|token| token.is("state"))?;
        let head = self.line_start + keyword + 1;
        let is_bare = !line.get(keyword + 2)?.is("{") && self.supplied.last() != Some(&head);
        let is_innermost = self.open.last().is_none_or(|open| open.at < head);
        (is_bare && is_innermost).then_some(head)
    }

    fn report_unclosed(&mut self, next: Option<&Token<'_>>) {
        let Some(open) = self.open.last() else { return };
        let mut error = (self.report)
            .error(self.mended[open.at].range(), "this `{` is never closed")
            .help("add the `}`");
        if let Some(next) = next {
            let text = "going by the indentation, it should be closed before this";
            error = error.related(self.report.span(next.range()), text);
        }
        self.report.push(error);
    }

    fn supply_close(&mut self) {
        self.open.pop();
        let close = self.mended.last().map(|last| last.followed_by("}"));
        self.mended.extend(close);
        self.line_start = self.mended.len();
    }

    fn finish(mut self) -> Vec<Token<'a>> {
        // A file that stops short is one mistake, however many blocks are open.
        if !self.report.ends_early {
            self.report_unclosed(None);
        }
        while !self.open.is_empty() {
            self.supply_close();
        }
        sort(&mut self.supplied);
        let mut supplied = self.supplied.into_iter().peekable();
        let mut balanced = Vec::new();
        for (at, token) in self.mended.into_iter().enumerate() {
            balanced.push(token);
            while supplied.next_if_eq(&at).is_some() {
                balanced.push(token.followed_by("{"));
            }
        }
        balanced
    }
}
