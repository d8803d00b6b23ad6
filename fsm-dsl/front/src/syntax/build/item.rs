//! What stands at the top of a file.

use super::{At, Builder, lost_script};
use crate::syntax::grammar::Rule;
use crate::syntax::respell::tidy_rust_type;
use crate::syntax::tree::{
    Attributes, Enum, File, HostType, Item, ItemKind, Machine, Test, Text, Variant,
};
use fsm_dsl_ir::source::Span;

/// Stands for a file that is past a limit, and so may declare anything.
pub(in crate::syntax) fn refused_file(span: Span) -> File {
    File {
        items: vec![lost_item(ItemKind::LostImport, span)],
        ..File::default()
    }
}

fn lost_item(kind: ItemKind, span: Span) -> Item {
    Item {
        attributes: Attributes::default(),
        kind,
        span,
        has_errors: true,
    }
}

impl<'a> Builder<'a> {
    pub fn file(mut self) -> File {
        let mut items = self.entries(self.parsed.root(), Self::item, |builder, at| {
            let is_import = at.rule() == Rule::import
                || builder.first_token(at).is_any(&["use", "include"])
                || builder.first_token(at).text.starts_with('"');
            let kind = if is_import {
                ItemKind::LostImport
            } else {
                ItemKind::Error
            };
            Some(lost_item(kind, builder.span(at)))
        });
        if self.report.ends_early {
            items.push(lost_item(
                ItemKind::LostImport,
                self.end_of(self.parsed.root()),
            ));
        }
        let comments = self.tokens.comments.iter();
        File {
            items,
            comments: comments
                .map(|comment| self.report.span(comment.range.clone()))
                .collect(),
            lost_words: self.lost_words,
        }
    }

    fn item(&mut self, at: At<'a>, attributes: Attributes) -> Option<Item> {
        let kind = match at.rule() {
            Rule::machine => ItemKind::Machine(self.machine(at)?),
            Rule::abstract_state => ItemKind::AbstractState(self.node(at)?),
            Rule::test => ItemKind::Test(self.test(at)?),
            Rule::import => ItemKind::Import(self.string(at.child(Rule::string)?)?),
            Rule::enumeration => ItemKind::Enum(self.enumeration(at)?),
            Rule::host_type => ItemKind::HostType(self.host_type(at)?),
            _ => return None,
        };
        let span = self.span(at);
        Some(Item {
            attributes,
            kind,
            span,
            has_errors: self.has_errors(at),
        })
    }

    /// Whether an error has been reported in a part that is already built.
    pub(super) fn has_errors(&self, at: At<'_>) -> bool {
        at.has_trouble()
            || self.report.touches(self.span(at).range())
            || self.tokens.list[at.part().tokens.end - 1].is_supplied()
    }

    fn machine(&mut self, at: At<'a>) -> Option<Machine> {
        let base = at.child(Rule::base);
        Some(Machine {
            is_abstract: at.child(Rule::is_abstract).is_some(),
            name: self.name_in(at)?,
            base: base.and_then(|base| self.name_in(base)),
            lost_base: base.is_some_and(At::has_trouble) || at.child(Rule::no_brace).is_some(),
            body: self.body_in(at),
        })
    }

    fn test(&mut self, at: At<'a>) -> Option<Test> {
        Some(Test {
            name: self.string(at.child(Rule::string)?)?,
            machine: self.name_in(at)?,
            script: match at.child(Rule::script) {
                Some(script) => self.script(script),
                None => lost_script(),
            },
        })
    }

    pub(super) fn enumeration(&mut self, at: At<'a>) -> Option<Enum> {
        let name = self.name_in(at)?;
        let variants = match at.child(Rule::variants) {
            Some(list) => self.entries(list, Self::variant, |_, _| None),
            None => Vec::new(),
        };
        if at.has_trouble() {
            self.lose(at);
        }
        Some(Enum {
            name,
            variants,
            has_errors: at.has_trouble(),
        })
    }

    fn variant(&mut self, at: At<'a>, attributes: Attributes) -> Option<Variant> {
        if at.rule() != Rule::variant {
            return None;
        }
        Some(Variant {
            attributes,
            name: self.name_in(at)?,
            number: self.expr_in(at),
        })
    }

    pub(super) fn host_type(&mut self, at: At<'a>) -> Option<HostType> {
        Some(HostType {
            name: self.name_in(at)?,
            rust: at.child(Rule::rust_type).map(|rust| Text {
                value: tidy_rust_type(self.first_token(rust).text),
                span: self.span(rust),
            }),
        })
    }
}
