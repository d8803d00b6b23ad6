//! Abstract states. A state that extends one begins as a copy of its text.

use super::attributes::allowed;
use super::draft::{DraftNodeId, joined};
use super::globals::{Globals, Lookup};
use super::merge::Merger;
use super::report::{Report, declared_twice};
use crate::syntax::tree::{self, Attributes, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits;
use fsm_dsl_ir::model::Symbol;
use fsm_dsl_ir::source::Span;

#[derive(Clone, Copy)]
pub struct AbstractState<'t> {
    written: &'t tree::Node,
    attributes: &'t Attributes,
    /// Whether a syntax error was reported in it, and not in the machine that uses it.
    has_errors: bool,
}

/// What all the machines of a compilation copy text from.
pub struct Library<'t> {
    /// The abstract states at the top of files.
    pub states: Globals<'t, AbstractState<'t>>,
    pub inherited_bytes: usize,
}

impl<'t> AbstractState<'t> {
    pub fn new(
        written: &'t tree::Node,
        attributes: &'t Attributes,
        has_errors: bool,
        report: &mut Report,
    ) -> Self {
        let span = written.name.span;
        report.refer(span, Symbol::AbstractState(span), span);
        allowed(attributes, report);
        Self {
            written,
            attributes,
            has_errors,
        }
    }
}

impl Library<'_> {
    /// Counts text that the name at `span` copies, and says whether that is within the limit.
    pub fn inherit(&mut self, bytes: usize, span: Span, report: &mut Report) -> bool {
        let most = limits::INHERITED_BYTES;
        if self.inherited_bytes > most {
            return false;
        }
        self.inherited_bytes += bytes;
        if self.inherited_bytes > most {
            let title = format!(
                "all heirs together inherit more than {} MiB of text",
                most >> 20
            );
            report.error(Diagnostic::new(Code::Limit, span, title));
        }
        self.inherited_bytes <= most
    }
}

impl<'t> Merger<'_, 't> {
    /// Adds those of a machine's own text, so that its states can extend them in any order.
    pub fn declare_abstract_states(&mut self, body: &'t tree::Body) {
        for member in &body.members {
            let tree::MemberKind::AbstractState(written) = &member.kind else {
                continue;
            };
            let state = AbstractState::new(written, &member.attributes, false, self.report);
            if let Some(first) = self.draft.abstract_states.insert(&written.name.text, state) {
                self.report
                    .error(declared_twice(&written.name, first.written.name.span));
            }
        }
    }

    /// Fills a state with the text of its bases, the oldest first, and then with its own.
    pub fn extend_state(&mut self, id: DraftNodeId, base: &'t Name, own: &'t tree::Body) {
        let around = (self.generation, self.copy.replace(id));
        match self.base(base) {
            Some(state) => {
                let AbstractState {
                    written,
                    attributes,
                    ..
                } = state;
                let mark = self.mark(attributes);
                let heading = &mut self.draft.nodes[id].heading;
                heading.mark.allowed = joined(&heading.mark.allowed, &mark.allowed);
                if heading.doc.is_empty() {
                    heading.doc.clone_from(&attributes.doc);
                }
                self.draft.is_partial |= state.has_errors;
                self.bases.push(&written.name);
                self.generation = self.draft.next_generation();
                self.fill(id, written);
                self.bases.pop();
            }
            None => self.draft.is_partial = true,
        }
        self.generation = self.draft.next_generation();
        self.body(id, own);
        (self.generation, self.copy) = around;
    }

    /// The abstract state that a name stands for, if it can be copied here.
    fn base(&mut self, name: &Name) -> Option<AbstractState<'t>> {
        let state = self.find_abstract_state(name)?;
        let definition = &state.written.name;
        self.report.refer(
            name.span,
            Symbol::AbstractState(definition.span),
            definition.span,
        );
        let error = if self.bases.contains(&definition) {
            let title = format!("`{}` extends or holds itself", name.text);
            Diagnostic::new(Code::Cycle, name.span, title)
                .help("each use is a copy, so this would never end")
        } else if self.bases.len() >= limits::ANCESTORS {
            let title = format!(
                "abstract states use each other more than {} deep",
                limits::ANCESTORS
            );
            Diagnostic::new(Code::Limit, name.span, title)
        } else {
            let bytes = definition.span.to(state.written.body.span).range().len();
            self.draft.bytes += bytes;
            return self
                .library
                .inherit(bytes, name.span, self.report)
                .then_some(state);
        };
        self.report.error(error);
        None
    }

    fn find_abstract_state(&mut self, name: &Name) -> Option<AbstractState<'t>> {
        if let Some(&state) = self.draft.abstract_states.get(name.text.as_str()) {
            return Some(state);
        }
        let states = &self.library.states;
        match states.find(name, self.report) {
            Lookup::Found(_, state) => return Some(state),
            Lookup::Unknown if !self.draft.is_partial => {
                let known = self.draft.abstract_states.keys().copied();
                let mut error = self.report.unknown(
                    "abstract state",
                    name,
                    known.chain(states.names(name.span.file)),
                );
                error.help.get_or_insert_with(|| {
                    format!(
                        "a state can extend only what is declared `abstract state {} {{ .. }}`",
                        name.text
                    )
                });
                self.report.error(states.hint_import(name, error));
            }
            Lookup::Unknown | Lookup::Failed => {}
        }
        None
    }
}
