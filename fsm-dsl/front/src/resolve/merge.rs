//! Adds one machine's text to the draft that it inherits.

use std::collections::HashMap;

use super::abstract_states::Library;
use super::attributes::{allowed, former_names};
use super::draft::{
    Declaration, Draft, DraftClip, DraftNode, DraftNodeId, DraftRule, DraftSequence, Generation,
    Heading, Layer, Mark, Place, joined,
};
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
    /// That of the text being merged.
    pub generation: Generation,
    /// The innermost state with `extends` that is being filled.
    pub copy: Option<DraftNodeId>,
    /// The abstract states whose text is being merged, outermost first.
    pub bases: Vec<&'t Name>,
    pub library: &'a mut Library<'t>,
    pub report: &'a mut Report,
    /// What each generation's first `extend` or `override` of a place says.
    pub reused: HashMap<(Place, Generation), (Reuse, &'t Name)>,
    /// The places inside what this layer overrides, and the generation that does.
    pub overridden: HashMap<Place, Generation>,
}

impl<'t> Draft<'t> {
    /// Makes this the draft of `machine`, which inherits what it holds so far.
    pub fn merge(
        &mut self,
        machine: &'t tree::Machine,
        item: &tree::Item,
        library: &mut Library<'t>,
        report: &mut Report,
    ) {
        self.layers.push(&machine.name);
        self.bytes += item.span.range().len();
        let layer = self.layer();
        let mut merger = Merger {
            generation: self.next_generation(),
            draft: self,
            layer,
            copy: None,
            bases: Vec::new(),
            library,
            report,
            reused: HashMap::new(),
            overridden: HashMap::new(),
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
        merger.declare_abstract_states(&machine.body);
        merger.body(DraftNodeId::ROOT, &machine.body);
        merger.index_places();
    }
}

impl<'t> Merger<'_, 't> {
    pub fn mark(&mut self, attributes: &Attributes) -> Mark {
        let codes = allowed(attributes, self.report).into_iter();
        Mark {
            layer: self.layer,
            generation: self.generation,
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
        insert_rules(&mut self.draft.nodes[node].rules, rules, self.generation);
    }

    fn member(&mut self, node: DraftNodeId, member: &'t tree::Member) {
        let attributes = &member.attributes;
        let is_for_machine = match &member.kind {
            MemberKind::Choice(choice) => return self.choice(node, choice, attributes),
            MemberKind::Play(name) => return self.clip(node, name, false, attributes),
            MemberKind::Loop(name) => return self.clip(node, name, true, attributes),
            MemberKind::Sequence(block) => return self.sequence(node, block, member),
            MemberKind::Hook(hook, block) => {
                allowed(attributes, self.report);
                return self.draft.nodes[node]
                    .hooks
                    .push((*hook, block, member.span));
            }
            MemberKind::Pause(condition) => {
                allowed(attributes, self.report);
                return self.draft.nodes[node].pauses.push(condition);
            }
            MemberKind::With(settings) => {
                allowed(attributes, self.report);
                let settings = settings.iter().map(|setting| (setting, self.generation));
                return self.draft.nodes[node].settings.extend(settings);
            }
            MemberKind::Node(_) | MemberKind::Rule(_) | MemberKind::Error => return,
            MemberKind::Enum(_) | MemberKind::HostType(_) | MemberKind::AbstractState(_) => true,
            MemberKind::Assume(_) | MemberKind::AssertNever(_) | MemberKind::AssertCanReach(_) => {
                let mark = self.mark(attributes);
                self.draft.claims.push((member, mark));
                true
            }
            MemberKind::Variable(tree::Variable { name, .. })
            | MemberKind::Let(name, _)
            | MemberKind::Latch(name, _)
            | MemberKind::Cooldown(name, _) => self.declare(node, Space::Value, name, member),
            MemberKind::Event(event) => self.declare(node, Space::Event, &event.name, member),
            MemberKind::Action(action) | MemberKind::Routine(action, _) => {
                self.declare(node, Space::Action, &action.name, member)
            }
        };
        if is_for_machine && node != DraftNodeId::ROOT {
            let holder = self.draft.nodes[node].kind.keyword();
            let title = format!("`{}` cannot stand inside a {holder}", keyword(&member.kind));
            let help = "move it to the top of the machine: only a `var`, `param`, `let` or `fn` can be a state's own";
            self.report
                .error(Diagnostic::new(Code::Structure, member.span, title).help(help));
        }
    }

    /// Whether it is of a kind that only the machine declares. If so, it is the machine's wherever it stands.
    fn declare(
        &mut self,
        node: DraftNodeId,
        space: Space,
        name: &'t Name,
        member: &'t tree::Member,
    ) -> bool {
        let is_for_machine = !matches!(keyword(&member.kind), "var" | "param" | "let" | "fn");
        self.declare_in(
            if is_for_machine {
                DraftNodeId::ROOT
            } else {
                node
            },
            space,
            name,
            member,
        );
        is_for_machine
    }

    fn declare_in(
        &mut self,
        node: DraftNodeId,
        space: Space,
        name: &'t Name,
        member: &'t tree::Member,
    ) {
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
        | MemberKind::Routine(message, _)
        | MemberKind::Variable(tree::Variable {
            message: Some(message),
            ..
        }) = kind
            && message.has_errors
        {
            self.draft.doubtful.insert(key);
        }
        let DraftNode {
            declarations,
            declared,
            ..
        } = &mut self.draft.nodes[node];
        let Some(&position) = declared.get(&key) else {
            declared.insert(key, declarations.len());
            return declarations.push(Declaration {
                heading,
                kind,
                span: member.span,
            });
        };
        let first = &mut declarations[position];
        let (old, new) = (keyword(first.kind), keyword(kind));
        let is_replaceable = matches!(old, "param" | "let" | "latch" | "cooldown" | "fn");
        let mut error = declared_twice(name, first.heading.name.span);
        if first.heading.mark.generation < self.generation {
            if is_replaceable && old == new {
                if let Some(error) = changed_type(name, first, kind) {
                    self.report.error(error);
                }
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

    fn sequence(&mut self, node: DraftNodeId, block: &'t tree::Block, member: &tree::Member) {
        let mut clips = Vec::new();
        block.walk_steps(&mut |step| {
            if let tree::Step::Clip(name, is_looping) = step {
                let heading = self.heading(name, &member.attributes);
                clips.push(DraftClip {
                    heading: Heading {
                        doc: String::new(),
                        ..heading
                    },
                    is_looping: *is_looping,
                });
            }
        });
        let (span, mark) = (member.span, self.mark(&member.attributes));
        let node = &mut self.draft.nodes[node];
        if let Some(first) = node.sequence.replace(DraftSequence {
            block,
            span,
            mark,
            clips,
        }) && first.mark.generation == self.generation
        {
            let title = format!("`{}` has two `do` blocks", node.heading.name.text);
            let error = Diagnostic::new(Code::Structure, keyword_of_sequence(span), title)
                .related(keyword_of_sequence(first.span), "the first one");
            self.report
                .error(error.help("join them, or give each a region to run side by side"));
        }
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
            Some(first) if first.heading.mark.generation == self.generation => {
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

/// The `do` that a sequence's text begins with.
pub fn keyword_of_sequence(span: Span) -> Span {
    Span {
        end: span.start + "do".len(),
        ..span
    }
}

/// The error for a param that replaces one of another type.
fn changed_type(name: &Name, inherited: &Declaration, kind: &MemberKind) -> Option<Diagnostic> {
    let (MemberKind::Variable(old), MemberKind::Variable(new)) = (inherited.kind, kind) else {
        return None;
    };
    let (old, new) = (&old.ty.as_ref()?.text, new.ty.as_ref()?);
    let title = format!("`{}` must keep its inherited type, `{old}`", name.text);
    (*old != new.text).then(|| {
        Diagnostic::new(Code::Type, new.span, title)
            .related(inherited.heading.name.span, "inherited from here")
    })
}

fn second_clip(node: &Heading, second: Span, first: Span) -> Diagnostic {
    let title = format!("`{}` names two clips", node.name.text);
    Diagnostic::new(Code::Structure, second, title)
        .related(first, "the first one")
        .help("to play one after the other, write `do { play first  await anim_end  play second }`")
}

/// New rules go after the inherited ones but before their `else`.
fn insert_rules<'t>(
    rules: &mut Vec<DraftRule<'t>>,
    new: Vec<DraftRule<'t>>,
    generation: Generation,
) {
    if new.is_empty() {
        return;
    }
    let is_event = |draft: &DraftRule| matches!(draft.rule.trigger, tree::Trigger::On { .. });
    let inherited_else = rules.iter().position(|draft| {
        draft.mark.generation < generation && matches!(draft.rule.trigger, tree::Trigger::Else)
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
            VariableKind::Var => "var",
            VariableKind::PublicVar => "pub var",
            VariableKind::Param => "param",
        },
        MemberKind::Let(..) => "let",
        MemberKind::Latch(..) => "latch",
        MemberKind::Cooldown(..) => "cooldown",
        MemberKind::Event(_) => "event",
        MemberKind::Action(_) => "action",
        MemberKind::Routine(..) => "fn",
        MemberKind::AbstractState(_) => "abstract state",
        MemberKind::Enum(_) => "enum",
        MemberKind::HostType(_) => "type",
        MemberKind::Assume(_) => "assume",
        _ => "assert",
    }
}
