//! The words of an arrow, or of a line in a box.

use index_vec::Idx;

use super::text::{INDENT, hanging, wrap};
use super::{End, Statement, block};
use fsm_dsl_ir::model::{ChoiceId, Machine, Rule, RuleId, Trigger};
use fsm_dsl_ir::source::Span;

/// The words of an arrow, or of a line in a box.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// What sets it off.
    pub kind: Kind,
    /// Its turn, from 1, if an earlier or later one of the same state competes with it.
    pub turn: Option<usize>,
    /// How deep it stands in a sequence or a table.
    pub depth: usize,
    /// Its trigger and guard, as written.
    pub text: String,
    /// The statements of its block.
    pub block: Vec<Statement>,
    /// Where it leads.
    pub goal: Option<Goal>,
    /// Whether it is part of a sequence.
    pub is_step: bool,
    /// For a `->` in a sequence, its words anywhere else: the wait or branch that leads to it.
    pub cause: Option<String>,
    /// The name that its [`Subject`] gives it, if it can fire.
    pub id: Option<String>,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
}

/// What follows a `->`.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    /// The box that it leads to, if that is drawn.
    pub end: Option<End>,
    /// A state, a choice, `pick`, `best` or `stay`.
    pub name: String,
    /// Its `resume`; may be empty.
    pub history: &'static str,
    /// The name of the box that hides it.
    pub cover: Option<String>,
    /// Whether its name stands in for an arrow.
    pub is_stub: bool,
}

/// What sets a [`Caption`] off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// `on` and `await`.
    Event,
    /// `when`, `else` and `wait until`.
    Polled,
    /// `after`, `every` and `wait`.
    Timed,
    /// Not a rule: an arm of a junction, a clip, a setting or a block.
    #[default]
    Plain,
}

/// What a [`Caption`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A rule.
    Rule(RuleId),
    /// The arm of a choice at this position.
    Arm(ChoiceId, usize),
}

impl Caption {
    /// Words that are no rule.
    pub(super) fn plain(text: String, is_inherited: bool) -> Self {
        Self {
            text,
            is_inherited,
            ..Self::default()
        }
    }

    /// The box that it leads to.
    pub fn end(&self) -> Option<End> {
        self.goal.as_ref()?.end
    }

    /// As it reads away from the lines above it.
    pub(super) fn out_of_listing(self) -> Self {
        Self {
            text: self.cause.unwrap_or(self.text),
            cause: None,
            depth: 0,
            is_step: false,
            ..self
        }
    }

    /// Its words in a box, but for its goal, in lines of about `width` characters.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let mut lines = hanging(&self.head(), width);
        block::append(&mut lines, &self.block, width);
        let indent = INDENT.repeat(self.depth);
        lines.iter().map(|line| format!("{indent}{line}")).collect()
    }

    /// Its words on an arrow, with what the arrow's head cannot show.
    pub fn arrow_lines(&self, width: usize) -> Vec<String> {
        let mut lines = wrap(&self.head(), width);
        block::append(&mut lines, &self.block, width);
        // Above a column of statements, an unmarked guard would look like one.
        if lines.last().is_some_and(|line| line == "}") {
            lines = self.lines(width);
        }
        lines.extend(self.goal.as_ref().and_then(Goal::note));
        lines
    }

    fn head(&self) -> String {
        match self.turn {
            Some(turn) => format!("{turn}. {}", self.text),
            None => self.text.clone(),
        }
    }
}

impl Goal {
    /// `→ resume Cut in Slash`.
    pub fn text(&self) -> String {
        let cover = self.cover.iter().flat_map(|cover| ["in", cover]);
        let words = ["→", self.history, &self.name].into_iter().chain(cover);
        Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
    }

    fn note(&self) -> Option<String> {
        match (self.history, &self.cover) {
            ("", None) => None,
            (history, None) => Some(format!("({history})")),
            ("", Some(_)) => Some(format!("(to {})", self.name)),
            (history, Some(_)) => Some(format!("({history} {})", self.name)),
        }
    }
}

impl Kind {
    pub(super) fn of(rule: &Rule) -> Self {
        match rule.trigger {
            Trigger::Event(_) | Trigger::AnimEnd(_) | Trigger::Done => Kind::Event,
            Trigger::When(_) | Trigger::Else => Kind::Polled,
            Trigger::After(_) | Trigger::Every(_) => Kind::Timed,
        }
    }
}

impl Subject {
    /// A rule as it is drawn. A sequence has copies of a rule for its several clips, and the
    /// first stands for all.
    pub fn of_rule(machine: &Machine, id: RuleId) -> Self {
        let rule = &machine.rules[id];
        let holder = machine.shown_as(rule.node);
        if machine.nodes[holder].sequence.is_none() {
            return Subject::Rule(id);
        }
        let mut rules = machine
            .subtree(holder)
            .flat_map(|it| &machine.nodes[it].rules);
        let first = rules.find(|&&it| machine.rules[it].span == rule.span);
        Subject::Rule(*first.unwrap_or(&id))
    }

    /// A name by which a page can find it in the picture.
    pub fn id(self) -> String {
        match self {
            Subject::Rule(rule) => format!("r{}", rule.index()),
            Subject::Arm(choice, arm) => format!("c{}_{arm}", choice.index()),
        }
    }

    /// The same for the arm, of a `pick` or `best` in its target, that is written at `arm`.
    pub fn id_of_odds(self, machine: &Machine, arm: Span) -> String {
        let target = match self {
            Subject::Rule(rule) => machine.rules[rule].target.as_ref(),
            Subject::Arm(choice, arm) => Some(&machine.choices[choice].arms[arm].target),
        };
        let mut earlier = 0;
        if let Some(target) = target {
            target.walk(&mut |it| {
                earlier += it.arms().partition_point(|it| it.span.start < arm.start)
            });
        }
        format!("{}_{earlier}", self.id())
    }
}

#[cfg(test)]
mod tests {
    use super::Caption;

    #[test]
    fn the_rest_of_a_long_step_is_marked() {
        let mut step = Caption::plain("await hit if force > 1".to_owned(), false);
        step.depth = 1;
        let lines = step.lines(16).join("\n").replace('\u{a0}', " ");
        assert_eq!(lines, "   await hit\n   … if force > 1");
    }
}
