//! Resolves and types rules and their targets.

use std::collections::HashMap;

use super::checker::{Site, TypeChecker};

use super::draft::DraftRule;
use super::report::{declared_twice, reserved};
use super::scope::{Want, built_in_value};
use crate::syntax::tree::{self, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    Destination, History, Member, NodeId, Origin, Phrase, Rule, Target, TargetKind, Trigger, Type,
    Value, Wait,
};
use fsm_dsl_ir::source::Span;

impl<'a> TypeChecker<'a> {
    /// A rule of `node`; `None` if it is for an unknown event.
    pub fn rule(mut self, node: NodeId, draft: &DraftRule<'a>, origin: Origin) -> Option<Rule> {
        let written = draft.rule;
        let trigger = match &written.trigger {
            tree::Trigger::On { event, bindings } => self.on(event, bindings.as_deref()),
            tree::Trigger::When(phrase) => Some(Trigger::When(self.phrase(phrase))),
            tree::Trigger::Else => Some(Trigger::Else),
            tree::Trigger::After(wait) => Some(Trigger::After(self.wait(wait))),
            tree::Trigger::Every(wait) => Some(Trigger::Every(self.wait(wait))),
        };
        let guard = written
            .guard
            .as_ref()
            .map(|guard| self.expr(guard, Type::Bool));
        let target = written.target.as_ref().map(|target| self.target(target));
        if written
            .target
            .as_ref()
            .is_some_and(|target| !matches!(target.kind, tree::TargetKind::Stay))
        {
            self.site = Site::Move;
        }
        let block = self.block(written.block.as_ref());
        Some(Rule {
            node,
            trigger: trigger?,
            guard,
            target,
            block,
            span: draft.span,
            head: written.head,
            origin,
        })
    }

    fn on(&mut self, event: &Name, bindings: Option<&'a [Name]>) -> Option<Trigger> {
        self.bindings = bindings.unwrap_or_default();
        let span = self.bindings.first().zip(self.bindings.last());
        let span = span.map_or(event.span, |(first, last)| first.span.to(last.span));
        if self.is_anim_end(event) {
            if !self.bindings.is_empty() {
                let error = Diagnostic::new(Code::Structure, span, "`on anim_end` names no clip");
                self.report
                    .error(error.help("write just `on anim_end`: it is for this state's own clip"));
            }
            return Some(Trigger::AnimEnd);
        }
        let Member::Event(id) = self.find(Want::Event, event)? else {
            return None;
        };
        if bindings
            .is_none_or(|names| self.fits_payload(&self.machine.events[id], names.len(), span))
        {
            self.event = Some(id);
        }
        let mut bound = HashMap::new();
        for (index, name) in self
            .bindings
            .iter()
            .enumerate()
            .filter(|(_, name)| name.text != "_")
        {
            if let Some(meaning) = built_in_value(&name.text) {
                self.report.error(reserved(name, meaning));
            } else if let Some(first) = bound.insert(&name.text, name.span) {
                self.report.error(declared_twice(name, first));
            } else if self.event.is_some() {
                self.refer(name.span, Member::Binding(id, index), name.span);
            }
        }
        Some(Trigger::Event(id))
    }

    pub fn phrase(&mut self, written: &tree::Phrase) -> Phrase {
        Phrase {
            condition: self.expr(&written.condition, Type::Bool),
            lasting: written
                .lasting
                .as_ref()
                .map(|lasting| self.expr(lasting, Type::Duration)),
        }
    }

    fn wait(&mut self, written: &tree::Wait) -> Wait {
        let (low, high) = match written {
            tree::Wait::Exactly(wait) => return Wait::Exactly(self.expr(wait, Type::Duration)),
            tree::Wait::Between(low, high) => (
                self.expr(low, Type::Duration),
                self.expr(high, Type::Duration),
            ),
        };
        if let (Ok(start), Ok(end)) = (
            self.machine.constant_value(&low),
            self.machine.constant_value(&high),
        ) && start >= end
        {
            self.empty_range(start, end, low.span.to(high.span));
        }
        Wait::Between(low, high)
    }

    fn empty_range(&mut self, start: Value, end: Value, span: Span) {
        let [start, end] = [start, end].map(|bound| self.machine.types.show(bound));
        let help = if start == end {
            format!("for a fixed wait, write just `{start}`")
        } else {
            format!("the shorter duration comes first: `{end}..{start}`")
        };
        let title = format!("the range `{start}..{end}` is empty");
        self.report
            .error(Diagnostic::new(Code::Structure, span, title).help(help));
    }

    pub fn target(&mut self, written: &tree::Target) -> Target {
        let (found, history) = match &written.kind {
            tree::TargetKind::Name(name) => (self.find(Want::StateOrChoice, name), History::None),
            tree::TargetKind::Resume { name, shallow } => {
                let history = if *shallow {
                    History::Shallow
                } else {
                    History::Deep
                };
                (self.find(Want::State, name), history)
            }
            tree::TargetKind::Pick(entries) => {
                let mut arms = Vec::new();
                for odds in entries {
                    arms.push((self.weight(&odds.weight), self.target(&odds.target)));
                }
                return Target {
                    kind: TargetKind::Pick(arms),
                    span: written.span,
                };
            }
            tree::TargetKind::Stay => {
                return Target {
                    kind: TargetKind::Stay,
                    span: written.span,
                };
            }
            tree::TargetKind::Error => (None, History::None),
        };
        let kind = match found {
            Some(Member::Node(state)) => TargetKind::State(Destination { state, history }),
            Some(Member::Choice(choice)) => TargetKind::Choice(choice),
            _ => {
                self.report.unresolved_targets.insert(written.span);
                TargetKind::Stay
            }
        };
        Target {
            kind,
            span: written.span,
        }
    }
}
