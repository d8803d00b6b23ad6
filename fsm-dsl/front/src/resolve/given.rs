//! Finds what the facts of a `given` name. `fsm_layout::Situation` writes the same words.

use fsm_core::script::kind_of_unnamed_var;

use super::checker::TypeChecker;
use super::scope::{Space, Want};
use crate::syntax::tree::{self, Name, Path, Subject};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    Fact, FactKind, LatchId, Member, NodeId, RuleId, Step, Trigger, Type, VarId, Wait,
};
use fsm_dsl_ir::program::TimerRole;
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::source::Span;

/// Each word that can stand before parentheses, and how it is used.
const PROPERTIES: [(&str, &str); 7] = [
    ("in", "write `in(State)` or `in(State.place 1)`"),
    ("last", "write `last(Resumed, State)`"),
    ("fired", "write `fired(State.after 1)`"),
    (
        "elapsed",
        "write `elapsed(State) = 1s`; `when 1`, `after 1` or `place 1` may follow a dot, unless that has a range",
    ),
    (
        "remaining",
        "write `remaining(cooldown) = 1s` or `remaining(State.every 1) = 1s`; an `after` or a `wait` counts down only if it has a range",
    ),
    (
        "rising",
        "write `rising(latch) = 1s`, for a latch with a `for` before its `until`",
    ),
    (
        "falling",
        "write `falling(latch) = 1s`, for a latch with a `for` after its `until`",
    ),
];

const KINDS: [&str; 8] = [
    "place", "after", "every", "when", "streak", "missed", "rounds", "value",
];

/// What a [`Subject`] stands for.
#[derive(Clone, Copy)]
enum Found {
    Node(NodeId),
    Rule(RuleId),
    Var(VarId),
    Member(Member),
}

impl TypeChecker<'_> {
    pub fn fact(&mut self, written: &tree::Fact) -> Option<Fact> {
        let kind = match &written.property {
            Some(property) => self.property(property, written)?,
            None => self.stored_value(written)?,
        };
        Some(Fact {
            kind,
            span: written.span,
        })
    }

    /// `hits = 3`, `started` or `stopped`.
    fn stored_value(&mut self, written: &tree::Fact) -> Option<FactKind> {
        let subject = written.subjects.first()?;
        let help = "write `var = VALUE`, `latch = true`, `in(State)`, `started` or `stopped`";
        let Some(value) = &written.value else {
            return match (
                &*subject.path.first.text,
                subject.path.inner.len(),
                subject.number,
            ) {
                ("started", 0, None) => Some(FactKind::In(NodeId::ROOT)),
                ("stopped", 0, None) => Some(FactKind::Stopped),
                _ => self.misfit(written.span, help),
            };
        };
        match self.subject(subject, Want::Value)? {
            Found::Var(var) | Found::Member(Member::Var(var)) => Some(FactKind::Var(
                var,
                self.constant(value, self.machine.vars[var].ty)?,
            )),
            Found::Member(Member::Latch(latch)) => Some(FactKind::Latch(
                latch,
                self.constant(value, Type::Bool)?.is_true(),
            )),
            Found::Member(Member::Input(_) | Member::Query(_)) => {
                self.misfit(written.span, "what comes from the game is given with `set`")
            }
            _ => self.misfit(written.span, help),
        }
    }

    fn property(&mut self, property: &Name, written: &tree::Fact) -> Option<FactKind> {
        let Some(&(word, help)) = PROPERTIES.iter().find(|it| it.0 == property.text) else {
            let error = self
                .report
                .unknown("kind of fact", property, PROPERTIES.map(|it| it.0));
            self.report.error(error);
            return None;
        };
        let want = match word {
            "remaining" => Want::Cooldown,
            "rising" | "falling" => Want::Value,
            _ => Want::Holder,
        };
        let subjects = written.subjects.iter().map(|it| self.subject(it, want));
        let subjects = subjects.collect::<Option<Vec<_>>>()?;
        let kind = match (word, &subjects[..], &written.value) {
            ("in", &[Found::Node(node)], None) => Some(FactKind::In(node)),
            ("last", &[Found::Node(holder), Found::Node(state)], None) => {
                Some(FactKind::Last(holder, state))
            }
            ("fired", &[Found::Rule(rule)], None) => {
                matches!(self.machine.rules[rule].trigger, Trigger::After(_))
                    .then_some(FactKind::Fired(rule))
            }
            (_, [] | [_], Some(value)) => {
                let subject = subjects
                    .first()
                    .copied()
                    .unwrap_or(Found::Node(NodeId::ROOT));
                self.timer(word, subject)
                    .map(|role| FactKind::Time(role, self.duration(value)))
            }
            _ => None,
        };
        kind.or_else(|| self.misfit(written.span, help))
    }

    /// The timer that a word reads of something.
    fn timer(&self, word: &str, subject: Found) -> Option<TimerRole> {
        let machine = self.machine;
        let of_rule = |rule: RuleId| match &machine.rules[rule].trigger {
            Trigger::After(Wait::Exactly(_)) => Some(TimerRole::After(rule)),
            Trigger::After(_) | Trigger::Every(_) => Some(TimerRole::Wait(rule)),
            Trigger::When(phrase) if phrase.lasting.is_some() => Some(TimerRole::Lasting(rule)),
            _ => None,
        };
        let latch = |id: LatchId| &machine.latches[id];
        let role = match (word, subject) {
            ("rising", Found::Member(Member::Latch(id))) => {
                return latch(id)
                    .on
                    .lasting
                    .as_ref()
                    .map(|_| TimerRole::LatchOn(id));
            }
            ("falling", Found::Member(Member::Latch(id))) => {
                return latch(id)
                    .off
                    .lasting
                    .as_ref()
                    .map(|_| TimerRole::LatchOff(id));
            }
            (_, Found::Member(Member::Cooldown(id))) => TimerRole::Cooldown(id),
            (_, Found::Rule(rule)) => of_rule(rule)?,
            (_, Found::Node(node)) if machine.nodes[node].step.is_none() => {
                TimerRole::Elapsed(node)
            }
            (_, Found::Node(place)) => match of_rule(*machine.nodes[place].rules.first()?)? {
                TimerRole::After(_) => TimerRole::Elapsed(place),
                role => role,
            },
            _ => return None,
        };
        let fitting = if role.is_countdown() {
            "remaining"
        } else {
            "elapsed"
        };
        (word == fitting).then_some(role)
    }

    fn misfit<T>(&mut self, span: Span, help: &str) -> Option<T> {
        let error = Diagnostic::new(Code::Script, span, "the machine stores no such thing");
        self.report.error(error.help(help));
        None
    }

    /// `want` says what it is if it has no number.
    fn subject(&mut self, subject: &Subject, want: Want) -> Option<Found> {
        let path = &subject.path;
        if subject.number.is_none() && want == Want::Holder {
            return self.holder(path).map(Found::Node);
        }
        let owner = match path.inner.split_last() {
            None => NodeId::ROOT,
            Some((_, between)) => self.holder(&Path {
                first: path.first.clone(),
                inner: between.to_vec(),
            })?,
        };
        match subject.number {
            Some(number) => self.numbered(owner, path.last(), number, subject.span),
            None if owner == NodeId::ROOT => self.find(want, path.last()).map(Found::Member),
            None => self.own_value(owner, path.last(), want).map(Found::Member),
        }
    }

    fn holder(&mut self, path: &Path) -> Option<NodeId> {
        match self.find_path(Want::Holder, path)? {
            Member::Node(node) => Some(node),
            _ => None,
        }
    }

    fn own_value(&mut self, owner: NodeId, name: &Name, want: Want) -> Option<Member> {
        let values = self.scope.own(owner, Space::Value);
        if let Some(&found) = values.get(&name.text) {
            return self.accept(want, name, found);
        }
        let noun = format!("var in `{}`", self.machine.name_of(owner));
        let error = self
            .report
            .unknown(&noun, name, values.keys().map(String::as_str));
        self.report.error(error);
        None
    }

    /// What has no name is counted from 1 among its owner's of that kind. Place 0 is the start.
    fn numbered(&mut self, owner: NodeId, kind: &Name, number: u64, span: Span) -> Option<Found> {
        let (machine, word) = (self.machine, kind.text.as_str());
        let node = &machine.nodes[owner];
        let all = match word {
            "place" => {
                let mut places = node.children.clone();
                places.retain(|&it| machine.nodes[it].step.is_some());
                sort_by_key(&mut places, |&id| {
                    let place = &machine.nodes[id];
                    (place.step == Some(Step::End), place.decl.span.start, id)
                });
                Vec::from_iter(places.into_iter().map(Found::Node))
            }
            "after" | "every" | "when" => {
                let mut rules = node.rules.clone();
                rules.retain(|&it| keyword_if_timed(&machine.rules[it].trigger) == Some(word));
                sort_by_key(&mut rules, |&id| id);
                Vec::from_iter(rules.into_iter().map(Found::Rule))
            }
            _ if KINDS.contains(&word) => {
                let vars = machine.vars.iter_enumerated().filter(|(_, var)| {
                    var.is_hidden
                        && var.owner == owner
                        && kind_of_unnamed_var(var.decl.own_name()) == word
                });
                Vec::from_iter(vars.map(|(id, _)| Found::Var(id)))
            }
            _ => {
                let error = self.report.unknown("numbered part", kind, KINDS);
                self.report.error(error);
                return None;
            }
        };
        let first = usize::from(word != "place");
        let position = usize::try_from(number)
            .ok()
            .and_then(|it| it.checked_sub(first));
        let found = position.and_then(|at| all.get(at)).copied();
        if found.is_none() {
            let title = format!("`{}` has no `{word} {number}`", machine.name_of(owner));
            let label = match all.len() {
                0 => "it has none of this kind".to_owned(),
                count => format!("they go from {first} to {}", count + first - 1),
            };
            self.report
                .error(Diagnostic::new(Code::Name, span, title).label(label));
        }
        found
    }
}

fn keyword_if_timed(trigger: &Trigger) -> Option<&'static str> {
    match trigger {
        Trigger::After(_) => Some("after"),
        Trigger::Every(_) => Some("every"),
        Trigger::When(phrase) if phrase.lasting.is_some() => Some("when"),
        _ => None,
    }
}
