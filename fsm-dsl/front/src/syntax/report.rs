//! Collects the syntax errors of one file.

use std::ops::Range;

use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::source::{FileId, Span};

#[derive(Clone)]
pub(super) struct SyntaxErrors {
    file: FileId,
    diagnostics: Vec<Diagnostic>,
    /// Whether a comment or string ran to the end, so that whatever is missing there is its doing.
    pub ends_early: bool,
}

impl SyntaxErrors {
    pub fn new(file: FileId) -> Self {
        Self {
            file,
            diagnostics: Vec::new(),
            ends_early: false,
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span {
            file: self.file,
            start: range.start,
            end: range.end,
        }
    }

    /// An error to add to and then [`push`](Self::push).
    pub fn error(&self, range: Range<usize>, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Syntax, self.span(range), title)
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Whether any further error is left out.
    pub fn is_full(&self) -> bool {
        self.diagnostics.len() > limits::SYNTAX_ERRORS
    }

    /// Reports a mistake, and says what to do.
    pub fn advise(&mut self, range: Range<usize>, title: impl Into<String>, help: &str) {
        self.push(self.error(range, title).help(help));
    }

    /// Reports a mistake that is mended by writing `replacement` in its place.
    pub fn replace(&mut self, range: Range<usize>, title: impl Into<String>, replacement: &str) {
        let error = self.error(range, title);
        self.push(with_replacement(error, replacement));
    }

    /// Reports input that is past a limit.
    pub fn refuse(&mut self, range: Range<usize>, title: String, help: &str) {
        self.push(Diagnostic::new(Code::Limit, self.span(range), title).help(help));
    }

    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// Whether an error in these bytes, or at their end, was reported or may have been left out.
    pub fn touches(&self, range: Range<usize>) -> bool {
        let is_inside = |span: Span| range.start <= span.start && span.start <= range.end;
        // An error that stands for many places has an edit for each, in the order of the text.
        let is_edited = |edits: &[(Span, String)]| {
            let next = edits.partition_point(|(span, _)| span.start < range.start);
            edits.get(next).is_some_and(|(span, _)| is_inside(*span))
        };
        self.is_full()
            || self.diagnostics.iter().any(|error| {
                is_inside(error.primary.span) || error.fix.iter().any(|fix| is_edited(&fix.edits))
            })
    }

    /// The errors, in the order of the text.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        sort_by_key(&mut self.diagnostics, |error| error.primary.span);
        if let Some(excess) = self.diagnostics.get_mut(limits::SYNTAX_ERRORS) {
            let title = format!("more than {} syntax errors", limits::SYNTAX_ERRORS);
            *excess = Diagnostic::new(Code::Limit, excess.primary.span, title)
                .note("the rest are not shown");
        }
        self.diagnostics
    }
}

/// Offers `replacement` for the text that an error points at.
pub(super) fn with_replacement(error: Diagnostic, replacement: &str) -> Diagnostic {
    let edit = (error.primary.span, replacement.to_owned());
    error
        .help(format!("write `{replacement}`"))
        .fix(format!("Write `{replacement}`"), vec![edit])
}
