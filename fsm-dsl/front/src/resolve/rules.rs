//! Resolves and types rules.

use std::collections::HashMap;

use super::checker::{Site, TypeChecker};

use super::draft::DraftRule;
use super::report::{declared_twice, reserved};
use super::scope::{Space, Want, built_in_value};
use crate::syntax::tree::{self, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Expr, Member, NodeId, Origin, Phrase, Rule, Stmt, Trigger, Type, Wait};

impl<'a> TypeChecker<'a> {
    /// A rule of the node; `None` if it is for an unknown event.
    pub fn rule(&mut self, draft: &DraftRule<'a>, origin: Origin) -> Option<Rule> {
        let written = draft.rule;
        let (trigger, guard) = self.head(written);
        let target = written
            .target
            .as_ref()
            .map(|target| self.target(target, ""));
        let block = self.block_after(written.target.as_ref(), written.block.as_ref());
        Some(Rule {
            node: self.node,
            trigger: trigger?,
            is_default: written.is_default,
            guard,
            target,
            block,
            span: draft.span,
            head: written.head,
            origin,
        })
    }

    /// The trigger and the guard of a rule. Its payload's names stay in scope.
    pub fn head(&mut self, written: &'a tree::Rule) -> (Option<Trigger>, Option<Expr>) {
        let trigger = match &written.trigger {
            tree::Trigger::On { event, bindings } => self.on(event, bindings.as_deref()),
            tree::Trigger::When(phrase) => {
                Some(Trigger::When(self.drawing(false, |it| it.phrase(phrase))))
            }
            tree::Trigger::Else => Some(Trigger::Else),
            tree::Trigger::After(wait) => Some(Trigger::After(self.wait(wait))),
            tree::Trigger::Every(wait) => Some(Trigger::Every(self.wait(wait))),
        };
        let is_tried_once = matches!(written.trigger, tree::Trigger::On { .. });
        let guard = written
            .guard
            .as_ref()
            .map(|guard| self.drawing(is_tried_once, |it| it.expr(guard, Type::Bool)));
        (trigger, guard)
    }

    /// The block of a rule or an arm, which runs after the exits if its target can move.
    pub fn block_after(
        &mut self,
        target: Option<&tree::Target>,
        block: Option<&tree::Block>,
    ) -> Vec<Stmt> {
        let site = self.site;
        if matches!(site, Site::Node(_))
            && target.is_some_and(|it| !matches!(it.kind, tree::TargetKind::Stay))
        {
            self.site = Site::Move;
        }
        let block = self.block(block);
        self.site = site;
        block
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
            return Some(Trigger::AnimEnd(None));
        }
        if event.text == "done" && !self.is_taken(Space::Event, "done") {
            let error = match (self.node, bindings) {
                (_, Some([_, ..])) => {
                    Diagnostic::new(Code::Structure, span, "`done` carries no values")
                }
                (NodeId::ROOT, _) => Diagnostic::new(
                    Code::Structure,
                    event.span,
                    "a machine that is done takes no more rules",
                )
                .help("what runs when it finishes goes in its `exit { }`"),
                _ => return Some(Trigger::Done),
            };
            self.report.error(error);
            return None;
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
        self.check_range(&low, &high);
        Wait::Between(low, high)
    }
}
