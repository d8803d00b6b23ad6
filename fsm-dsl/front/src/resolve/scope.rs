//! The names inside one machine.

use std::collections::{HashMap, HashSet};

use index_vec::{Idx, IndexVec};

use super::checker::{Checker, Site};
use super::report::{suggest, with_article};
use crate::syntax::tree::{self, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Comparison, Decl, Machine, MachineId, Member, NodeId, Symbol, Type};
use fsm_dsl_ir::source::Span;

/// A set of names that must differ from each other. An event and a clip may both be `hurt`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Place,
    Event,
    Action,
    Clip,
}

const SPACES: [Space; 5] = [
    Space::Value,
    Space::Place,
    Space::Event,
    Space::Action,
    Space::Clip,
];

const STATE_HABIT: &str = "`in(Name)` says whether a state is active";

/// What a name is expected to stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Value,
    Input,
    Var,
    Param,
    Cooldown,
    Event,
    Action,
    Clip,
    State,
    StateOrChoice,
}

/// What a word of the language means where a value is expected.
pub fn built_in_value(word: &str) -> Option<&'static str> {
    match word {
        "dt" => Some("the duration of the step"),
        "elapsed" => Some("the time since a state was entered"),
        "done" => Some("whether a state's active child is `final`"),
        _ => None,
    }
}

/// The names that a machine declares.
#[derive(Default)]
pub struct Scope {
    /// The machine, unless no references are wanted.
    pub machine: Option<MachineId>,
    members: [HashMap<String, (Member, Span)>; SPACES.len()],
    doubtful: [HashSet<String>; SPACES.len()],
}

impl Scope {
    pub fn of(machine: &Machine, id: Option<MachineId>) -> Self {
        let mut scope = Self {
            machine: id,
            ..Self::default()
        };
        scope.add(Space::Value, &machine.inputs, Member::Input, |it| &it.decl);
        scope.add(Space::Value, &machine.vars, Member::Var, |it| &it.decl);
        scope.add(Space::Value, &machine.params, Member::Param, |it| &it.decl);
        scope.add(Space::Value, &machine.lets, Member::Let, |it| &it.decl);
        scope.add(Space::Value, &machine.latches, Member::Latch, |it| &it.decl);
        scope.add(Space::Value, &machine.cooldowns, Member::Cooldown, |it| {
            &it.decl
        });
        scope.add(Space::Event, &machine.events, Member::Event, |it| &it.decl);
        scope.add(Space::Action, &machine.actions, Member::Action, |it| {
            &it.decl
        });
        scope.add(Space::Clip, &machine.clips, Member::Clip, |it| &it.decl);
        scope.add(Space::Place, &machine.nodes, Member::Node, |it| &it.decl);
        scope.add(Space::Place, &machine.choices, Member::Choice, |it| {
            &it.decl
        });
        scope
    }

    fn add<I: Idx, T>(
        &mut self,
        space: Space,
        table: &IndexVec<I, T>,
        member: fn(I) -> Member,
        decl: fn(&T) -> &Decl,
    ) {
        for (id, entry) in table.iter_enumerated() {
            if member(id) != Member::Node(NodeId::ROOT) {
                let Decl { name, span, .. } = decl(entry);
                self.members[space as usize].insert(name.clone(), (member(id), *span));
            }
        }
    }

    /// Makes each use of a name a silent stand-in.
    pub fn doubt(&mut self, space: Space, name: &str) {
        self.members[space as usize].remove(name);
        self.doubtful[space as usize].insert(name.to_owned());
    }

    pub fn is_doubtful(&self, space: Space, name: &str) -> bool {
        self.doubtful[space as usize].contains(name)
    }

    pub fn get(&self, space: Space, name: &str) -> Option<Member> {
        self.members[space as usize]
            .get(name)
            .map(|&(member, _)| member)
    }
}

impl Want {
    fn space(self) -> Space {
        match self {
            Want::Value | Want::Input | Want::Var | Want::Param | Want::Cooldown => Space::Value,
            Want::Event => Space::Event,
            Want::Action => Space::Action,
            Want::Clip => Space::Clip,
            Want::State | Want::StateOrChoice => Space::Place,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Want::Value => "value",
            Want::Input => "input",
            Want::Var => "var",
            Want::Param => "param",
            Want::Cooldown => "cooldown",
            Want::Event => "event",
            Want::Action => "action",
            Want::Clip => "clip",
            Want::State | Want::StateOrChoice => "state",
        }
    }

    fn accepts(self, member: Member, machine: &Machine) -> bool {
        match (self, member) {
            (
                Want::Value,
                Member::Input(_)
                | Member::Var(_)
                | Member::Param(_)
                | Member::Let(_)
                | Member::Latch(_),
            )
            | (Want::Input, Member::Input(_))
            | (Want::Var, Member::Var(_))
            | (Want::Param, Member::Param(_))
            | (Want::Cooldown, Member::Cooldown(_))
            | (Want::Event, Member::Event(_))
            | (Want::Action, Member::Action(_))
            | (Want::Clip, Member::Clip(_))
            | (Want::StateOrChoice, Member::Choice(_)) => true,
            (Want::State | Want::StateOrChoice, Member::Node(id)) => machine.nodes[id].is_state(),
            _ => false,
        }
    }

    /// What someone who writes this name is used to from elsewhere, and how it is said here.
    fn habit(self, name: &str) -> Option<&'static str> {
        Some(match (self, name) {
            (Want::Event, "enter" | "entry") => "what runs on entry goes in `enter { }`",
            (Want::Event, "exit") => "what runs on exit goes in `exit { }`",
            (Want::Event | Want::Value, "update" | "tick" | "frame") => {
                "what runs on every tick goes in `update { }`"
            }
            (Want::Value, "second") => "a duration is a number with a unit: `1s`",
            (Want::Value, "state") => STATE_HABIT,
            (Want::Action, "play" | "loop") => "a state names its clip: `play hurt` or `loop walk`",
            (Want::Action, "emit" | "send" | "raise") => "a block sends an event with `raise name`",
            (Want::StateOrChoice, "self") => "name the state to start it afresh, or write `stay`",
            _ => return None,
        })
    }

    /// How to declare a missing one.
    fn declaration(self, name: &str) -> Option<String> {
        Some(match self {
            Want::Value => format!("if the game supplies it, declare `input {name}: ..`"),
            Want::Var | Want::Param => format!("declare it with `{} {name}: .. = ..`", self.noun()),
            Want::Cooldown => format!("declare it with `cooldown {name} = 1s`"),
            Want::Event => format!("declare it with `event {name}`"),
            Want::Action => format!("declare it with `action {name}()`"),
            Want::Clip => "a clip is declared by the `play` or `loop` that names it".to_owned(),
            Want::Input | Want::State | Want::StateOrChoice => return None,
        })
    }
}

/// The type that a member has as a value, or else `Type::Error`.
pub fn type_of(member: Member, machine: &Machine) -> Type {
    match member {
        Member::Input(id) => machine.inputs[id].ty,
        Member::Var(id) => machine.vars[id].ty,
        Member::Param(id) => machine.params[id].ty,
        Member::Let(id) => machine.lets[id].value.ty,
        Member::Latch(_) => Type::Bool,
        _ => Type::Error,
    }
}

/// Whether a value of the type `found` may be what was meant where `expected` is.
fn may_suit(found: Type, expected: Type) -> bool {
    matches!(
        (found, expected),
        (Type::Error, _) | (_, Type::Error) | (Type::Int | Type::Float, Type::Int | Type::Float)
    ) || found == expected
}

/// Whether other languages use this word for the lack of a value.
fn means_nothing(word: &str) -> bool {
    matches!(word, "None" | "none" | "null" | "NULL" | "nullptr" | "nil")
}

fn noun(member: Member, machine: &Machine) -> &'static str {
    match member {
        Member::Input(_) => "input",
        Member::Var(_) => "var",
        Member::Param(_) => "param",
        Member::Let(_) => "`let`",
        Member::Latch(_) => "latch",
        Member::Cooldown(_) => "cooldown",
        Member::Event(_) => "event",
        Member::Action(_) => "action",
        Member::Clip(_) => "clip",
        Member::Node(id) => machine.nodes[id].kind.keyword(),
        Member::Choice(_) => "choice",
        Member::Binding(..) => "payload",
    }
}

impl Checker<'_> {
    /// What a name stands for, if that is what is wanted.
    pub fn find(&mut self, want: Want, name: &Name) -> Option<Member> {
        self.find_expecting(want, name, Type::Error)
    }

    /// The same, but a value is suggested in its place only if it may suit the type `expected`.
    pub fn find_expecting(&mut self, want: Want, name: &Name, expected: Type) -> Option<Member> {
        let space = want.space();
        let found = self.scope.members[space as usize].get(&name.text).copied();
        let error = match found {
            Some((member, definition)) => {
                self.refer(name.span, member, definition);
                if want.accepts(member, self.machine) {
                    return Some(member);
                }
                self.wrong_kind(want, name, member, definition)
            }
            None if self.scope.is_doubtful(space, &name.text) || self.may_be_missing(name) => {
                self.report.already_reported();
                return None;
            }
            // Its heirs may define it, and are checked for that.
            None if space == Space::Place && self.machine.is_abstract => return None,
            None => self.unknown(want, name, expected),
        };
        self.report.error(error);
        None
    }

    pub fn refer(&mut self, span: Span, member: Member, definition: Span) {
        if let Some(machine) = self.scope.machine {
            self.report
                .refer(span, Symbol::Member(machine, member), definition);
        }
    }

    /// Whether an error elsewhere may have hidden the declaration of a name.
    pub fn may_be_missing(&self, name: &Name) -> bool {
        let files = [name.span.file, self.machine.decl.span.file];
        self.types.is_partial
            || self.types.table.is_some_and(|table| {
                files
                    .iter()
                    .any(|&file| table.globals.sight.may_have_lost(file, &name.text))
            })
    }

    fn unknown(&mut self, want: Want, name: &Name, expected: Type) -> Diagnostic {
        let machine = self.machine;
        let members = self.scope.members[want.space() as usize].iter();
        let declared = members.filter(|(_, (member, _))| want.accepts(*member, machine));
        let built_in: &[(&str, Type)] = match want {
            Want::Value => &[
                ("true", Type::Bool),
                ("false", Type::Bool),
                ("dt", Type::Duration),
                ("elapsed", Type::Duration),
                ("done", Type::Bool),
            ],
            Want::Event => &[("anim_end", Type::Error)],
            Want::StateOrChoice => &[("stay", Type::Error)],
            _ => &[],
        };
        let bound = self.bindings.iter().filter(|_| want == Want::Value);
        let is_nothing = want == Want::Value && means_nothing(&name.text);
        let candidates = declared
            .map(|(name, (member, _))| (name.as_str(), type_of(*member, machine)))
            .chain(bound.map(|name| (name.text.as_str(), Type::Error)))
            .chain(built_in.iter().copied())
            .filter(|&(_, ty)| !is_nothing && may_suit(ty, expected))
            .map(|(name, _)| name);
        let mut error = self.report.unknown(want.noun(), name, candidates);
        let elsewhere = self
            .scope
            .members
            .iter()
            .find_map(|space| space.get(&name.text));
        if let Some(&(member, definition)) = elsewhere {
            let other = self.wrong_kind(want, name, member, definition);
            if other.help.is_some() || error.fix.is_none() {
                error = other;
            }
        }
        if want == Want::Value {
            error = self.hint_at_value(name, expected, error);
        }
        if is_nothing && error.help.is_none() {
            return match (expected, self.site) {
                (Type::Host(_), Site::Script) => suggest(error, "_"),
                (Type::Host(_), _) => error.help(
                    "a machine cannot build a value of a host type; \
                     a `var` of that type that is never assigned holds its `Default`",
                ),
                _ => error
                    .help("a value is never missing; keep a `bool` that says whether it counts"),
            };
        }
        error.help = (error.help)
            .or_else(|| want.habit(&name.text).map(str::to_owned))
            .or_else(|| want.declaration(&name.text));
        error
    }

    /// A field that the rule did not bind, or a variant without its enum.
    fn hint_at_value(&mut self, name: &Name, expected: Type, error: Diagnostic) -> Diagnostic {
        if let Some(event) = self.event.map(|event| &self.machine.events[event])
            && event
                .fields
                .iter()
                .any(|field| field.decl.name == name.text)
        {
            let fields: Vec<_> = event
                .fields
                .iter()
                .map(|field| field.decl.name.as_str())
                .collect();
            let help = format!(
                "to read the payload, write `on {}({})`",
                event.decl.name,
                fields.join(", ")
            );
            return Diagnostic {
                fix: None,
                ..error.help(help)
            };
        }
        match self.enum_with_variant(&name.text, expected) {
            Some(owner) => suggest(error, &format!("{owner}::{}", name.text)),
            None => error,
        }
    }

    fn enum_with_variant(&self, variant: &str, expected: Type) -> Option<&str> {
        let mut enums = self.machine.types.enums.iter_enumerated();
        let (_, owner) = enums.find(|(id, it)| {
            may_suit(Type::Enum(*id), expected)
                && it.variants.iter().any(|it| it.decl.name == variant)
        })?;
        Some(&owner.decl.name)
    }

    /// The one error for `state == Idle`, in which neither side is a value.
    pub fn comparison_with_state(
        &self,
        comparison: Comparison,
        [left, right]: &[tree::Expr; 2],
        span: Span,
    ) -> Option<Diagnostic> {
        let not = match comparison {
            Comparison::Equal => "",
            Comparison::NotEqual => "!",
            _ => return None,
        };
        let (left, right) = (self.non_value(left)?, self.non_value(right)?);
        let is_state = |name: &Name| {
            let place = self.scope.get(Space::Place, &name.text);
            place.is_some_and(|place| Want::State.accepts(place, self.machine))
        };
        let (subject, state) =
            [(left, right), (right, left)]
                .into_iter()
                .find(|(subject, state)| {
                    let is_variant = self.enum_with_variant(&state.text, Type::Error).is_some();
                    subject.text == "state"
                        || (is_state(state) && !is_variant && !is_state(subject))
                })?;
        let title = format!("there is no value named `{}`", subject.text);
        let error = Diagnostic::new(Code::Name, subject.span, title);
        if !is_state(state) {
            return Some(error.help(STATE_HABIT));
        }
        let test = format!("{not}in({})", state.text);
        let error = error.help(format!("to ask whether a state is active, write `{test}`"));
        Some(error.fix(format!("Change to `{test}`"), vec![(span, test)]))
    }

    /// The name that an expression ends in, if it is `name` or `Owner::name` and surely no value.
    fn non_value<'t>(&self, written: &'t tree::Expr) -> Option<&'t Name> {
        let (first, last) = match &written.kind {
            tree::ExprKind::Name(name) => (name, name),
            tree::ExprKind::Variant(owner, name) => (owner, name),
            _ => return None,
        };
        let word = first.text.as_str();
        let is_known = self.scope.get(Space::Value, word).is_some()
            || self.scope.is_doubtful(Space::Value, word)
            || built_in_value(word).is_some()
            || self.bindings.iter().any(|bound| bound.text == word)
            || self
                .machine
                .types
                .enums
                .iter()
                .any(|it| it.decl.name == word)
            || self.may_be_missing(first);
        (!is_known).then_some(last)
    }

    fn wrong_kind(&self, want: Want, name: &Name, member: Member, definition: Span) -> Diagnostic {
        let (text, found) = (&name.text, noun(member, self.machine));
        let title = format!(
            "`{text}` is {}, not {}",
            with_article(found),
            with_article(want.noun())
        );
        let error =
            Diagnostic::new(Code::Name, name.span, title).related(definition, "declared here");
        let help = match (want, member) {
            (Want::Value, Member::Cooldown(_)) => return suggest(error, &format!("ready({text})")),
            (Want::Value, Member::Node(_)) if found == "state" => {
                return suggest(error, &format!("in({text})"));
            }
            (Want::Value, Member::Event(_)) => format!("react to an event with `on {text}`"),
            (Want::Var, Member::Param(_)) => {
                format!("a state sets a param with `with {text} = ..`")
            }
            (Want::Var, Member::Cooldown(_)) => format!("start it with `start({text})`"),
            (Want::Var, Member::Input(_)) => {
                "only the game sets an input; keep a copy in a `var`".to_owned()
            }
            (Want::Param, Member::Var(_)) => {
                format!("assign it in a block: `enter {{ {text} = .. }}`")
            }
            (Want::Input, _) => "a script plays the game's part, so it sets only inputs".to_owned(),
            (Want::Action, Member::Event(_)) => {
                format!("a block sends an event with `raise {text}`")
            }
            (
                Want::Event,
                Member::Input(_) | Member::Let(_) | Member::Latch(_) | Member::Var(_),
            ) => {
                format!("a condition is watched with `when {text}`")
            }
            (Want::State | Want::StateOrChoice, Member::Node(_)) => {
                "a region is active whenever its state is; name a state inside it".to_owned()
            }
            _ => return error,
        };
        error.help(help)
    }
}
