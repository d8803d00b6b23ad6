//! Rules and their targets.

use super::{At, Builder};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{self, Arm, Attributes, Odds, Phrase, Target, TargetKind, Trigger, Wait};
use fsm_dsl_ir::source::Span;

impl<'a> Builder<'a> {
    pub(super) fn rule(&mut self, at: At<'a>) -> Option<tree::Rule> {
        let trigger = match at.rule() {
            Rule::when => Trigger::When(self.phrase(at.child(Rule::phrase)?)),
            Rule::wait_for => match at.child(Rule::phrase) {
                Some(phrase) => Trigger::When(self.phrase(phrase)),
                None => Trigger::After(self.period(at.child(Rule::period)?)),
            },
            Rule::on | Rule::awaiting => {
                let event = at
                    .children()
                    .find(|it| it.rule() != Rule::is_default)
                    .filter(|it| it.rule() == Rule::name)?;
                let bindings = at.child(Rule::names);
                // With its bindings in doubt, no name in the rule can be judged.
                if bindings.is_some_and(At::has_trouble) {
                    return None;
                }
                Trigger::On {
                    event: self.name(event),
                    bindings: bindings.map(|names| self.names(names)),
                }
            }
            Rule::after => Trigger::After(self.period(at.child(Rule::period)?)),
            Rule::every => Trigger::Every(self.period(at.child(Rule::period)?)),
            _ => Trigger::Else,
        };
        let (arrow, block) = (at.child(Rule::arrow), at.child(Rule::block));

        let is_step = matches!(at.rule(), Rule::wait_for | Rule::awaiting);
        let needs_target =
            !is_step && (arrow.is_some() || block.is_none() || matches!(trigger, Trigger::Else));
        Some(tree::Rule {
            trigger,
            is_default: at.child(Rule::is_default).is_some(),
            guard: at.child(Rule::guard).map(|guard| self.needed_expr(guard)),
            head: self.span_before(at, arrow.or(block)),
            target: needs_target.then(|| self.target_in(at)),
            block: self.block_in(at),
        })
    }

    /// The text of a part, up to its child `tail` if it has that.
    fn span_before(&self, at: At<'a>, tail: Option<At<'a>>) -> Span {
        let tokens = &at.part().tokens;
        let end = tail.map_or(tokens.end, |tail| tail.part().tokens.start);
        self.report.span(self.bytes(tokens.start..end))
    }

    pub(super) fn phrase(&mut self, at: At<'a>) -> Phrase {
        Phrase {
            condition: self.needed_expr(at),
            lasting: self.second_expr_in(at),
        }
    }

    fn period(&mut self, at: At<'a>) -> Wait {
        let first = self.needed_expr(at);
        match self.second_expr_in(at) {
            Some(last) => Wait::Between(first, last),
            None => Wait::Exactly(first),
        }
    }

    pub(super) fn arm(&mut self, at: At<'a>, attributes: Attributes) -> Option<Arm> {
        (at.rule() == Rule::arm).then(|| Arm {
            attributes,
            condition: self.expr_in(at),
            target: self.target_in(at),
            block: self.block_in(at),
            span: self.span_before(at, at.child(Rule::block)),
        })
    }

    /// The target of a rule, an arm or a `->`.
    pub(super) fn target_in(&mut self, at: At<'a>) -> Target {
        let mut children = at.children();
        if matches!(at.rule(), Rule::on) {
            // The name before the arrow is the event's.
            children.find_rule(Rule::arrow);
        }
        let target = children.find(|child| {
            matches!(
                child.rule(),
                Rule::name | Rule::stay | Rule::resume | Rule::pick | Rule::best
            )
        });
        let kind = target.and_then(|target| self.target(at, target));
        let span = target.map_or_else(|| self.end_of(at), |target| self.span(target));
        Target {
            kind: kind.unwrap_or(TargetKind::Error),
            span: at
                .all(Rule::inner)
                .last()
                .map_or(span, |last| span.to(self.span(last))),
        }
    }

    fn target(&mut self, holder: At<'a>, at: At<'a>) -> Option<TargetKind> {
        Some(match at.rule() {
            Rule::name => TargetKind::Name(self.path(holder, at)?),
            Rule::stay => TargetKind::Stay,
            Rule::resume => TargetKind::Resume {
                name: self.path_in(at)?,
                shallow: at.child(Rule::shallow).is_some(),
            },
            Rule::best => TargetKind::Best(self.odds(at)?),
            _ => TargetKind::Pick(self.odds(at)?),
        })
    }

    fn odds(&mut self, at: At<'a>) -> Option<Vec<Odds>> {
        if at.has_trouble() {
            self.lose(at);
            return None;
        }
        let entries = at.child(Rule::chances)?.all(Rule::odds);
        let odds: Vec<Odds> = entries
            .map(|odds| Odds {
                value: self.needed_expr(odds),
                guard: odds.child(Rule::guard).map(|guard| self.needed_expr(guard)),
                target: self.target_in(odds),
                block: self.block_in(odds),
                span: self.span_before(odds, odds.child(Rule::block)),
            })
            .collect();
        if odds.is_empty() {
            let help = "each entry is written `WEIGHT: Target`";
            let range = self.span(at).range();
            self.report
                .advise(range, "this `pick` has nothing to pick from", help);
            return None;
        }
        Some(odds)
    }
}
