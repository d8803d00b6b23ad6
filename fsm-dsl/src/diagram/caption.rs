//! The words of an arrow, or of a line in a box.

use index_vec::Idx;

use super::wrap;
use fsm_dsl_ir::model::{ChoiceId, Machine, Rule, RuleId, Trigger};
use fsm_dsl_ir::source::Span;

/// A longer block is cut short, or its box would dwarf the rest.
const MOST_STATEMENTS: usize = 8;

/// One level of a sequence's nesting, in spaces that no renderer drops.
const INDENT: &str = "\u{a0}\u{a0}\u{a0}";

/// The words of an arrow, or of a line in a box.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// What sets it off.
    pub kind: Kind,
    /// Its turn, from 1, if an earlier or later one of the same state competes with it.
    pub turn: Option<usize>,
    /// How deep it stands in a sequence.
    pub depth: usize,
    /// Its trigger and guard, as written.
    pub text: String,
    /// The statements of its block.
    pub block: Vec<String>,
    /// Its `resume`; may be empty.
    pub history: &'static str,
    /// The name that its [`Subject`] gives it, if it can fire.
    pub id: Option<String>,
    /// Whether it comes from a base machine.
    pub is_inherited: bool,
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

    /// All its words, in lines of about `width` characters.
    pub fn lines(&self, width: usize) -> Vec<String> {
        let head = match self.turn {
            Some(turn) => format!("{turn}. {}", self.text),
            None => self.text.clone(),
        };
        let mut lines = wrap(&head, width);
        match (&mut lines[..], &self.block_lines(width)[..]) {
            ([head], [block]) if head.len() + block.len() < width => *head += &format!(" {block}"),
            (_, block) => lines.extend_from_slice(block),
        }
        lines.extend((!self.history.is_empty()).then(|| format!("({})", self.history)));
        // Unmarked, the guard of a broken `await` would look like a step.
        if self.depth > 0 {
            (lines.iter_mut().skip(1)).for_each(|line| line.insert_str(0, "… "));
        }
        let indent = INDENT.repeat(self.depth);
        lines.iter().map(|line| format!("{indent}{line}")).collect()
    }

    /// One line if that fits, or else a line for each statement.
    fn block_lines(&self, width: usize) -> Vec<String> {
        let mut statements = Vec::from_iter(self.block.iter().take(MOST_STATEMENTS).cloned());
        if self.block.len() > MOST_STATEMENTS {
            statements.push(format!("… {} more", self.block.len() - MOST_STATEMENTS));
        }
        let joined = statements.join("; ");
        if joined.len() <= width {
            statements = Vec::from_iter((!joined.is_empty()).then_some(joined));
        }
        let mut lines = Vec::from_iter(statements.iter().flat_map(|text| wrap(text, width)));
        if let Some(last) = lines.len().checked_sub(1) {
            lines[0].insert_str(0, "{ ");
            lines[last] += " }";
        }
        lines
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

    fn lines(block: &[&str]) -> Vec<String> {
        let mut caption = Caption::plain("enter".to_owned(), false);
        caption.block = block.iter().map(ToString::to_string).collect();
        caption.lines(16)
    }

    #[test]
    fn the_rest_of_a_long_step_is_marked() {
        let mut step = Caption::plain("await hit if force > 1".to_owned(), false);
        step.depth = 1;
        let lines = step.lines(16).join("\n").replace('\u{a0}', " ");
        assert_eq!(lines, "   await hit\n   … if force > 1");
    }

    #[test]
    fn a_block_breaks_between_statements_and_never_at_its_braces() {
        assert_eq!(lines(&["a()"]), ["enter { a() }"]);
        assert_eq!(lines(&["a()", "b = 1"]), ["enter", "{ a(); b = 1 }"]);
        assert_eq!(
            lines(&["breathe_in()", "breathe_out_slowly()"]),
            ["enter", "{ breathe_in()", "breathe_out_slowly() }"]
        );
        assert_eq!(lines(&["a()"; 20])[8..], ["a()", "… 12 more }"]);
    }
}
