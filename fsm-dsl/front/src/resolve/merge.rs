//! Adds one machine's text to the draft that it inherits.

use std::collections::HashMap;

use super::attributes::{allowed, former_names};
use super::draft::{
    Declaration, Draft, DraftClip, DraftNode, DraftNodeId, DraftRule, Heading, Layer, Mark, Place,
    joined,
};
use super::globals::Visibility;
use super::report::{Report, declared_twice, reserved};
use super::scope::{Space, built_in_value};
use crate::syntax::tree::{self, Attributes, MemberKind, Name, Reuse, VariableKind};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::NodeKind;
use fsm_dsl_ir::source::Span;

/// One layer on its way into a draft.
pub struct Merger<'a, 't> {
    pub draft: &'a mut Draft<'t>,
    pub layer: Layer,
    pub visibility: &'a Visibility<'t>,
    pub report: &'a mut Report,
    /// What this layer's first `extend` or `override` of each place says.
    pub reused: HashMap<Place, (Reuse, &'t Name)>,
}

impl<'t> Draft<'t> {
    /// Makes this the draft of `machine`, which inherits what it holds so far.
    pub fn merge(
        &mut self,
        machine: &'t tree::Machine,
        item: &tree::Item,
        visibility: &Visibility<'t>,
        report: &mut Report,
    ) {
        self.layers.push(&machine.name);
        self.bytes += item.span.range().len();
        let layer = self.layer();
        let mut merger = Merger {
            draft: self,
            layer,
            visibility,
            report,
            reused: HashMap::new(),
        };
        let mut heading = merger.heading(&machine.name, &item.attributes);
        if let Some(root) = merger.draft.nodes.first_mut() {
            heading.mark.allowed = joined(&root.heading.mark.allowed, &heading.mark.allowed);
            root.heading = heading;
        } else {
            merger
                .draft
                .nodes
                .push(DraftNode::new(heading, NodeKind::Root, None));
        }
        merger.body(DraftNodeId::ROOT, &machine.body);
        merger.index_places();
    }
}

impl<'t> Merger<'_, 't> {
    pub fn mark(&mut self, attributes: &Attributes) -> Mark {
        let codes = allowed(attributes, self.report).into_iter();
        Mark {
            layer: self.layer,
            allowed: codes.map(|code| (code, self.layer)).collect(),
        }
    }

    pub fn heading(&mut self, name: &'t Name, attributes: &Attributes) -> Heading<'t> {
        Heading {
            name,
            doc: attributes.doc.clone(),
            former_names: former_names(attributes),
            mark: self.mark(attributes),
            replaces: None,
            mentions: Vec::new(),
            is_stub: false,
        }
    }

    /// Adds members to a node.
    pub fn body(&mut self, node: DraftNodeId, body: &'t tree::Body) {
        let mut rules = Vec::new();
        for member in &body.members {
            match &member.kind {
                MemberKind::Node(child) => self.node(node, child, &member.attributes),
                MemberKind::Rule(rule) => {
                    let mark = self.mark(&member.attributes);
                    rules.push(DraftRule {
                        rule,
                        span: member.span,
                        mark,
                    });
                }
                _ => self.member(node, member),
            }
        }
        insert_rules(&mut self.draft.nodes[node].rules, rules, self.layer);
    }

    fn member(&mut self, node: DraftNodeId, member: &'t tree::Member) {
        let attributes = &member.attributes;
        match &member.kind {
            MemberKind::Choice(choice) => return self.choice(node, choice, attributes),
            MemberKind::Play(name) => return self.clip(node, name, false, attributes),
            MemberKind::Loop(name) => return self.clip(node, name, true, attributes),
            MemberKind::Hook(hook, block) => {
                allowed(attributes, self.report);
                return self.draft.nodes[node]
                    .hooks
                    .push((*hook, block, member.span));
            }
            MemberKind::With(settings) => {
                allowed(attributes, self.report);
                let settings = settings.iter().map(|setting| (setting, self.layer));
                return self.draft.nodes[node].settings.extend(settings);
            }
            MemberKind::Node(_) | MemberKind::Rule(_) | MemberKind::Error => return,
            MemberKind::Enum(_) | MemberKind::HostType(_) => {}
            MemberKind::Assume(_) | MemberKind::AssertNever(_) | MemberKind::AssertCanReach(_) => {
                let mark = self.mark(attributes);
                self.draft.claims.push((member, mark));
            }
            MemberKind::Variable(tree::Variable { name, .. })
            | MemberKind::Let(name, _)
            | MemberKind::Latch(name, _)
            | MemberKind::Cooldown(name, _) => self.declare(Space::Value, name, member),
            MemberKind::Event(event) => self.declare(Space::Event, &event.name, member),
            MemberKind::Action(action) => self.declare(Space::Action, &action.name, member),
        }
        if node != DraftNodeId::ROOT {
            let holder = self.draft.nodes[node].kind.keyword();
            let title = format!("`{}` cannot stand inside a {holder}", keyword(&member.kind));
            let help = "move it to the top of the machine: declarations hold for all of it";
            self.report
                .error(Diagnostic::new(Code::Structure, member.span, title).help(help));
        }
    }

    fn declare(&mut self, space: Space, name: &'t Name, member: &'t tree::Member) {
        let key = (space, name.text.as_str());
        let mut heading = self.heading(name, &member.attributes);
        let kind = &member.kind;
        let meaning = match key {
            (Space::Value, word) => built_in_value(word),
            (Space::Event, "anim_end") => Some("the end of a clip"),
            _ => None,
        };
        if let Some(meaning) = meaning {
            self.draft.doubtful.insert(key);
            return self.report.error(reserved(name, meaning));
        }
        if let MemberKind::Event(message)
        | MemberKind::Action(message)
        | MemberKind::Variable(tree::Variable {
            message: Some(message),
            ..
        }) = kind
            && message.has_errors
        {
            self.draft.doubtful.insert(key);
        }
        let Some(&position) = self.draft.declared.get(&key) else {
            self.draft
                .declared
                .insert(key, self.draft.declarations.len());
            return self.draft.declarations.push(Declaration {
                heading,
                kind,
                span: member.span,
            });
        };
        let first = &mut self.draft.declarations[position];
        let (old, new) = (keyword(first.kind), keyword(kind));
        let is_replaceable = matches!(old, "param" | "let" | "latch" | "cooldown");
        let mut error = declared_twice(name, first.heading.name.span);
        if first.heading.mark.layer < self.layer {
            if is_replaceable && old == new {
                heading.replaces = Some(first.heading.name.span);
                heading.former_names.append(&mut first.heading.former_names);
                if heading.doc.is_empty() {
                    heading.doc.clone_from(&first.heading.doc);
                }
                *first = Declaration {
                    heading,
                    kind,
                    span: member.span,
                };
                return;
            }
            error = error.help(if is_replaceable {
                format!("an inherited `{old}` can only be replaced by another `{old}`")
            } else {
                format!(
                    "remove this one: the inherited `{old}` is in scope, and cannot be replaced"
                )
            });
        }
        self.draft.doubtful.insert(key);
        self.report.error(error);
    }

    fn clip(
        &mut self,
        node: DraftNodeId,
        name: &'t Name,
        is_looping: bool,
        attributes: &Attributes,
    ) {
        let heading = self.heading(name, attributes);
        let node = &mut self.draft.nodes[node];
        match &node.clip {
            Some(first) if first.heading.mark.layer == self.layer => {
                self.draft.doubtful.insert((Space::Clip, &name.text));
                self.report.error(second_clip(
                    &node.heading,
                    name.span,
                    first.heading.name.span,
                ));
            }
            _ => {
                node.clip = Some(DraftClip {
                    heading,
                    is_looping,
                })
            }
        }
    }
}

fn second_clip(node: &Heading, second: Span, first: Span) -> Diagnostic {
    let title = format!("`{}` names two clips", node.name.text);
    Diagnostic::new(Code::Structure, second, title)
        .related(first, "the first one")
        .help("to play one after the other, give each a state and move `on anim_end`")
}

/// New rules go after the inherited ones but before their `else`.
fn insert_rules<'t>(rules: &mut Vec<DraftRule<'t>>, new: Vec<DraftRule<'t>>, layer: Layer) {
    if new.is_empty() {
        return;
    }
    let is_event = |draft: &DraftRule| matches!(draft.rule.trigger, tree::Trigger::On { .. });
    let inherited_else = rules.iter().position(|draft| {
        draft.mark.layer < layer && matches!(draft.rule.trigger, tree::Trigger::Else)
    });
    let position = inherited_else.unwrap_or(rules.len());
    // An `else` is never tried for an event, so it gives no reason to overtake an inherited `on`.
    let has_later_events = rules[position..].iter().any(is_event);
    let (last, early): (Vec<_>, Vec<_>) = new
        .into_iter()
        .partition(|draft| has_later_events && is_event(draft));
    rules.splice(position..position, early);
    rules.extend(last);
}

/// The word that starts a declaration.
fn keyword(kind: &MemberKind) -> &'static str {
    match kind {
        MemberKind::Variable(variable) => match variable.kind {
            VariableKind::Input => "input",
            VariableKind::Query => "query",
            VariableKind::Var | VariableKind::PublicVar => "var",
            VariableKind::Param => "param",
        },
        MemberKind::Let(..) => "let",
        MemberKind::Latch(..) => "latch",
        MemberKind::Cooldown(..) => "cooldown",
        MemberKind::Event(_) => "event",
        MemberKind::Action(_) => "action",
        MemberKind::Enum(_) => "enum",
        MemberKind::HostType(_) => "type",
        MemberKind::Assume(_) => "assume",
        _ => "assert",
    }
}
