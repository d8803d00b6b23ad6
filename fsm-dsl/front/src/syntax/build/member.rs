//! States, regions and declarations.

use super::{At, Builder};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{
    Attributes, Body, Choice, Field, Hook, Member, MemberKind, Message, Name, Node, NodeKind,
    Reuse, Setting, Variable, VariableKind,
};
use crate::syntax::words;
use fsm_dsl_ir::source::Span;

/// The words before `state`, `region` or `choice`.
#[derive(Default)]
struct Modifiers {
    reuse: Option<(Reuse, Span)>,
    initial: Option<Span>,
    is_final: Option<Span>,
    one_way: Option<Span>,
}

impl<'a> Builder<'a> {
    /// The body of a machine, state or region.
    pub(super) fn body_in(&mut self, at: At<'a>) -> Body {
        if let Some(stray) = at.child(Rule::stray_head) {
            self.lose(stray);
        }
        let Some(body) = at.child(Rule::body) else {
            return Body {
                members: Vec::new(),
                span: self.end_of(at),
            };
        };
        self.nesting += 1;
        let members = self.entries(body, Self::member, |builder, at| {
            Some(Member {
                attributes: Attributes::default(),
                kind: MemberKind::Error,
                span: builder.span(at),
            })
        });
        self.nesting -= 1;
        let span = self.span(body);
        Body { members, span }
    }

    fn member(&mut self, at: At<'a>, attributes: Attributes) -> Option<Member> {
        // A state is built apart from the rest, so that nested ones do not stack up a large frame.
        let kind = match at.rule() {
            Rule::node => MemberKind::Node(self.node(at)?),
            _ => self.other_member(at)?,
        };
        Some(Member {
            attributes,
            kind,
            span: self.span(at),
        })
    }

    fn other_member(&mut self, at: At<'a>) -> Option<MemberKind> {
        Some(match (at.rule(), self.first_token(at).text) {
            (Rule::when | Rule::on | Rule::after | Rule::every | Rule::otherwise, _) => {
                MemberKind::Rule(Box::new(self.rule(at)?))
            }
            (Rule::hook, keyword) => {
                let hook = match keyword {
                    "enter" => Hook::Enter,
                    "update" => Hook::Update,
                    _ => Hook::Exit,
                };
                MemberKind::Hook(hook, self.block(at.child(Rule::block)?))
            }
            (Rule::abstract_state, _) => MemberKind::AbstractState(self.node(at)?),
            (Rule::sequence, _) => MemberKind::Sequence(self.block(at.child(Rule::block)?)),
            (Rule::routine, _) => MemberKind::Routine(self.message(at)?, self.block_in(at)),
            (Rule::pause, _) => MemberKind::Pause(self.needed_expr(at)),
            (Rule::clip, "play") => MemberKind::Play(self.name_in(at)?),
            (Rule::clip, _) => MemberKind::Loop(self.name_in(at)?),
            (Rule::with, _) => MemberKind::With(self.settings(at)),
            (Rule::variable, keyword) => MemberKind::Variable(self.variable(at, keyword)?),
            (Rule::definition, "let") => MemberKind::Let(self.name_in(at)?, self.needed_expr(at)),
            (Rule::definition, _) => MemberKind::Cooldown(self.name_in(at)?, self.needed_expr(at)),
            (Rule::latch, _) => {
                let name = self.name_in(at)?;
                let mut phrases = at.all(Rule::phrase);
                let halves = [(); 2].map(|()| self.phrase(phrases.next().unwrap_or(at)));
                MemberKind::Latch(name, Box::new(halves))
            }
            (Rule::message, "event") => MemberKind::Event(self.message(at)?),
            (Rule::message, _) => MemberKind::Action(self.message(at)?),
            (Rule::choice, _) => MemberKind::Choice(self.choice(at)?),
            (Rule::assume, _) => MemberKind::Assume(self.needed_expr(at)),
            (Rule::assert, _) => match self.path_in(at) {
                Some(state) => MemberKind::AssertCanReach(state),
                None => MemberKind::AssertNever(self.expr_in(at)?),
            },
            (Rule::enumeration, _) => MemberKind::Enum(self.enumeration(at)?),
            (Rule::host_type, _) => MemberKind::HostType(self.host_type(at)?),
            _ => return None,
        })
    }

    pub(super) fn node(&mut self, at: At<'a>) -> Option<Node> {
        let keyword = at
            .child(Rule::node_kind)
            .map_or("state", |it| self.first_token(it).text);
        let modifiers = self.modifiers(at, keyword);
        Some(Node {
            kind: match keyword {
                "state" => NodeKind::State,
                _ => NodeKind::Region,
            },
            reuse: modifiers.reuse,
            initial: modifiers.initial,
            is_final: modifiers.is_final,
            one_way: modifiers.one_way,
            name: self.target_name(at, keyword)?,
            base: at.child(Rule::base).and_then(|base| self.name_in(base)),
            body: self.body_in(at),
        })
    }

    fn choice(&mut self, at: At<'a>) -> Option<Choice> {
        Some(Choice {
            reuse: self.modifiers(at, "choice").reuse,
            name: self.target_name(at, "choice")?,
            arms: at
                .child(Rule::arms)
                .map_or_else(Vec::new, |arms| self.entries(arms, Self::arm, |_, _| None)),
            has_errors: at.has_trouble(),
        })
    }

    /// The name of something that `->` can lead to.
    fn target_name(&mut self, at: At<'a>, keyword: &str) -> Option<Name> {
        let name = at.child(Rule::name)?;
        let token = self.first_token(name);
        if token.is_any(words::TARGETS) {
            let word = token.text;
            let title = format!("`{word}` is a keyword after `->`, and cannot name a {keyword}");
            let help = format!("choose another name, or write `r#{word}`");
            self.report.advise(token.range(), title, &help);
        }
        Some(self.name(name))
    }

    fn modifiers(&mut self, at: At<'a>, keyword: &str) -> Modifiers {
        let mut modifiers = Modifiers::default();
        for modifier in at.all(Rule::modifier) {
            let (word, span) = (self.first_token(modifier).text, self.span(modifier));
            let reuse = |reuse| (reuse, span);
            let is_repeated = match (word, keyword) {
                ("extend", _) => modifiers.reuse.replace(reuse(Reuse::Extend)).is_some(),
                ("override", _) => modifiers.reuse.replace(reuse(Reuse::Override)).is_some(),
                ("initial", "state") => modifiers.initial.replace(span).is_some(),
                ("final", "state") => modifiers.is_final.replace(span).is_some(),
                ("one_way", "region") => modifiers.one_way.replace(span).is_some(),
                _ => {
                    let title = format!("a {keyword} cannot be `{word}`");
                    self.report.advise(span.range(), title, "remove the word");
                    false
                }
            };
            if is_repeated {
                let title = format!("`{word}` repeats or contradicts a word before it");
                self.report.advise(span.range(), title, "keep one of them");
            }
        }
        modifiers
    }

    fn variable(&mut self, at: At<'a>, keyword: &str) -> Option<Variable> {
        let kind = match keyword {
            "input" => VariableKind::Input,
            "query" => VariableKind::Query,
            "var" => VariableKind::Var,
            "pub" => VariableKind::PublicVar,
            _ => VariableKind::Param,
        };
        Some(Variable {
            kind,
            name: self.name_in(at)?,
            message: if kind == VariableKind::Query {
                self.message(at)
            } else {
                None
            },
            ty: self.type_in(at),
            value: match kind {
                VariableKind::Param => Some(self.needed_expr(at)),
                _ => self.expr_in(at),
            },
        })
    }

    /// The second name in `name: type`.
    fn type_in(&mut self, at: At<'a>) -> Option<Name> {
        at.all(Rule::name).nth(1).map(|ty| self.name(ty))
    }

    fn message(&mut self, at: At<'a>) -> Option<Message> {
        let name = self.name_in(at)?;
        let mut fields = Vec::new();
        for field in (at.child(Rule::fields).iter()).flat_map(|list| list.all(Rule::field)) {
            fields.push(Field {
                attributes: self.docs_of(field),
                name: self.name_in(field)?,
                ty: self.type_in(field),
            });
        }
        Some(Message {
            name,
            fields,
            has_errors: match at.child(Rule::block) {
                Some(_) => at.child(Rule::fields).is_some_and(At::has_trouble),
                None => at.has_trouble() || self.is_cut_short(at),
            },
        })
    }

    /// What a `with` or a `set` sets.
    pub(super) fn settings(&mut self, at: At<'a>) -> Vec<Setting> {
        let setting = |setting: At<'a>| {
            let call = self.call_in(setting)?;
            let extra = setting.child(Rule::arguments).or(setting.child(Rule::then));
            if let Some(extra) = extra.filter(|_| at.rule() == Rule::with) {
                let (place, help) = (self.span(extra).range(), "write `with name = VALUE`");
                self.report
                    .advise(place, "a param takes one value, and no arguments", help);
            }
            Some(Setting {
                name: call.name,
                arguments: setting.child(Rule::arguments).map(|_| call.arguments),
                value: self.needed_expr(setting),
                later: setting
                    .all(Rule::then)
                    .map(|it| self.needed_expr(it))
                    .collect(),
            })
        };
        at.all(Rule::setting).filter_map(setting).collect()
    }
}
