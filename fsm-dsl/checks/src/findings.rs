//! Collects one machine's findings, less those that an `#[allow]` silences.

use std::cell::RefCell;

use crate::Effort;
use fsm_dsl_ir::Compiled;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Machine, Origin};
use fsm_dsl_ir::program::Program;
use fsm_dsl_ir::sorted::Set;
use fsm_dsl_ir::source::Span;

/// The most names or places that one message lists.
pub const MAX_LISTED: usize = 8;

pub struct Findings<'a> {
    pub compilation: &'a Compiled,
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub effort: Effort,
    found: RefCell<Vec<Diagnostic>>,
    unfinished: RefCell<Set<Code>>,
    /// Why they were cut short.
    reasons: RefCell<Set<String>>,
}

impl<'a> Findings<'a> {
    pub fn new(compilation: &'a Compiled, program: &'a Program, effort: Effort) -> Self {
        Self {
            compilation,
            program,
            machine: &program.machine,
            effort,
            found: RefCell::default(),
            unfinished: RefCell::default(),
            reasons: RefCell::default(),
        }
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.compilation.sources.text(span)
    }

    /// Whether text is there for other machines too, so that this one need not use it all: a base's,
    /// or that of an abstract state which is imported or has other machines beside it.
    pub fn is_inherited(&self, origin: &Origin, span: Span) -> bool {
        let body = self.machine.body;
        origin.inherited_from.is_some()
            || (!body.contains(span)
                && (span.file != body.file || self.compilation.unit.machines.len() > 1))
    }

    /// Adds a finding, unless another copy of its text has had it.
    pub fn add_once(&self, origin: &Origin, finding: Diagnostic) {
        let place = |it: &Diagnostic| (it.code, it.primary.span);
        if !self
            .found
            .borrow()
            .iter()
            .any(|it| place(it) == place(&finding))
        {
            self.add(origin, finding);
        }
    }

    /// Adds a finding about the member that has this origin.
    pub fn add(&self, origin: &Origin, mut finding: Diagnostic) {
        if origin.allowed.contains(&finding.code) || self.is_allowed_throughout(finding.code) {
            return;
        }
        if let Some(base) = &origin.inherited_from {
            let heir = &self.machine.decl.name;
            finding = finding.note(format!(
                "found in `{heir}`, which inherits this from `{base}`"
            ));
        }
        self.found.borrow_mut().push(finding);
    }

    /// Whether an `#[allow]` on the machine silences a warning, in what it inherits too.
    pub fn is_allowed_throughout(&self, code: Code) -> bool {
        self.machine.decl.origin.allowed.contains(&code)
    }

    /// Records that a check ran out of work.
    pub fn give_up(&self, check: Code) {
        if !self.is_allowed_throughout(check) {
            self.unfinished.borrow_mut().insert(check);
        }
    }

    /// Records why a check was cut short.
    pub fn note_doubt(&self, reason: String) {
        self.reasons.borrow_mut().insert(reason);
    }

    pub fn has_given_up(&self, check: Code) -> bool {
        self.unfinished.borrow().contains(&check)
    }

    pub fn has_errors(&self) -> bool {
        self.found.borrow().iter().any(Diagnostic::is_error)
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let (unfinished, decl) = (self.unfinished.take(), &self.machine.decl);
        if !unfinished.is_empty() {
            let checks = list(unfinished.iter().map(|check| check.name()).collect());
            let title = format!("`{}` is too intricate to check in full", decl.name);
            let mut warning = Diagnostic::new(Code::Unproved, decl.span, title);
            warning.notes.extend(self.reasons.take().iter().cloned());
            let help = "let fewer regions, latches and vars depend on one another, or put `#[allow(unproved)]` before the machine";
            let warning = warning
                .note(format!(
                    "this cut short {checks}; what was found until then holds"
                ))
                .help(match self.effort {
                    Effort::Usual => format!(
                        "`fsm check --thorough` works far longer; to end this warning, {help}"
                    ),
                    Effort::Thorough => help.to_owned(),
                });
            self.add(&decl.origin, warning);
        }
        self.found.into_inner()
    }
}

/// "`a`, `b` and `c`".
pub fn list(names: Vec<&str>) -> String {
    let mut parts = Vec::new();
    for name in names.iter().take(MAX_LISTED) {
        parts.push(format!("`{name}`"));
    }
    let last = match names.len().saturating_sub(MAX_LISTED) {
        0 => parts.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if parts.is_empty() {
        last
    } else {
        format!("{} and {last}", parts.join(", "))
    }
}
