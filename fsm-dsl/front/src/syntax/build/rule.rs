//! Rules and their targets.

use super::{At, Builder};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{self, Arm, Attributes, Odds, Phrase, Target, TargetKind, Trigger, Wait};

impl<'a> Builder<'a> {
    pub(super) fn rule(&mut self, at: At<'a>) -> Option<tree::Rule> {
        let trigger = match at.rule() {
            Rule::when => Trigger::When(self.phrase(at.child(Rule::phrase)?)),
            Rule::on => {
                let event = at.children().next().filter(|it| it.rule() == Rule::name)?;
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
        let tokens = &at.part().tokens;
        let head_end = (arrow.or(block)).map_or(tokens.end, |tail| tail.part().tokens.start);
        let needs_target = arrow.is_some() || block.is_none() || matches!(trigger, Trigger::Else);
        Some(tree::Rule {
            trigger,
            guard: at.child(Rule::guard).map(|guard| self.needed_expr(guard)),
            head: self.report.span(self.bytes(tokens.start..head_end)),
            target: needs_target.then(|| self.target_in(at)),
            block: block.map(|block| self.block(block)),
        })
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
            span: self.span(at),
        })
    }

    /// The target of a rule, an arm or an entry of a `pick`.
    fn target_in(&mut self, at: At<'a>) -> Target {
        let mut children = at.children();
        if matches!(at.rule(), Rule::on) {
            // The name before the arrow is the event's.
            children.find_rule(Rule::arrow);
        }
        let target = children.find(|child| {
            matches!(
                child.rule(),
                Rule::name | Rule::stay | Rule::resume | Rule::pick
            )
        });
        let kind = target.and_then(|target| self.target(target));
        Target {
            kind: kind.unwrap_or(TargetKind::Error),
            span: target.map_or_else(|| self.end_of(at), |target| self.span(target)),
        }
    }

    fn target(&mut self, at: At<'a>) -> Option<TargetKind> {
        Some(match at.rule() {
            Rule::name => TargetKind::Name(self.name(at)),
            Rule::stay => TargetKind::Stay,
            Rule::resume => TargetKind::Resume {
                name: self.name_in(at)?,
                shallow: at.child(Rule::shallow).is_some(),
            },
            _ => self.pick(at)?,
        })
    }

    fn pick(&mut self, at: At<'a>) -> Option<TargetKind> {
        if at.has_trouble() {
            self.lose(at);
            return None;
        }
        let entries = at.child(Rule::chances)?.all(Rule::odds);
        let odds: Vec<Odds> = entries
            .map(|odds| Odds {
                weight: self.needed_expr(odds),
                target: self.target_in(odds),
            })
            .collect();
        if odds.is_empty() {
            let help = "each entry is written `WEIGHT: Target`";
            let range = self.span(at).range();
            self.report
                .advise(range, "this `pick` has nothing to pick from", help);
            return None;
        }
        Some(TargetKind::Pick(odds))
    }
}
