//! Finds what a name stands for, and says why when it stands for nothing that will do.

use super::checker::{Site, TypeChecker};
use super::report::{suggest, with_article};
use super::scope::{Found, STATE_HABIT, Space, Want, built_in_value, type_of};
use crate::syntax::tree::{self, Name};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{Comparison, Machine, Member, Symbol, Type};
use fsm_dsl_ir::source::Span;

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
        Member::Query(_) => "query",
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
        Member::Routine(_) => "`fn`",
        Member::Local(_) => "`let`",
    }
}

impl TypeChecker<'_> {
    /// What a name stands for, if that is what is wanted.
    pub fn find(&mut self, want: Want, name: &Name) -> Option<Member> {
        self.find_expecting(want, name, Type::Error)
    }

    /// The same, but a value is suggested in its place only if it may suit the type `expected`.
    pub fn find_expecting(&mut self, want: Want, name: &Name, expected: Type) -> Option<Member> {
        let space = want.space();
        if let Some(found) = self.scope.find(self.node, space, &name.text) {
            return self.accept(want, name, found);
        }
        let error = match self.scope.places.get(&name.text).map(Vec::as_slice) {
            _ if self.is_excused(space, name) => return None,
            Some(&[first, second, ..]) if space == Space::Place => {
                self.ambiguous_place(name, [first, second])
            }
            _ => self.unknown(want, name, expected),
        };
        self.report.error(error);
        None
    }

    /// What a name has been found to stand for, if that is what is wanted.
    pub fn accept(
        &mut self,
        want: Want,
        name: &Name,
        (member, definition): Found,
    ) -> Option<Member> {
        self.refer(name.span, member, definition);
        if want.accepts(member, self.machine) {
            return Some(member);
        }
        self.report
            .error(self.wrong_kind(want, name, member, definition));
        None
    }

    /// Whether a name that stands for nothing needs no error of its own.
    pub fn is_excused(&mut self, space: Space, name: &Name) -> bool {
        let is_lost = self.scope.is_doubtful(space, &name.text) || self.may_be_missing(name);
        if is_lost {
            self.report.already_reported();
        }
        // Its heirs may define it, and are checked for that.
        is_lost || (space == Space::Place && self.machine.is_abstract)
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
                    .any(|&file| table.globals.visibility.may_have_lost(file, &name.text))
            })
    }

    fn unknown(&mut self, want: Want, name: &Name, expected: Type) -> Diagnostic {
        let machine = self.machine;
        let members = self.scope.candidates(self.node, want.space()).into_iter();
        let declared = members.filter(|(_, member)| want.accepts(*member, machine));
        let locals = if want == Want::Value {
            self.local_names()
        } else {
            Vec::new()
        };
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
            .map(|(name, member)| (name, type_of(member, machine)))
            .chain(locals.iter().map(|(name, ty)| (name.as_str(), *ty)))
            .chain(bound.map(|name| (name.text.as_str(), Type::Error)))
            .chain(built_in.iter().copied())
            .filter(|&(_, ty)| !is_nothing && may_suit(ty, expected))
            .map(|(name, _)| name);
        let mut error = self.report.unknown(want.noun(), name, candidates);
        if let Some((owner, (_, definition))) = self.scope.find_anywhere(want.space(), &name.text) {
            let label = format!("this one is seen only inside `{}`", machine.name_of(owner));
            let error = Diagnostic {
                fix: None,
                ..error.related(definition, label)
            };
            return error.help(
                "declare it further out, in a state that holds both places or in the machine",
            );
        }
        if let Some((member, definition)) = self.scope.find_in_any_space(self.node, &name.text) {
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
                (Type::Host(_), _) => suggest(error, "default"),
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
        if matches!(name.text.as_str(), "streak" | "missed") {
            return Diagnostic {
                fix: None,
                ..error.help("it has a meaning only in an arm of a `pick`")
            };
        }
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
            let place = self.declared(Space::Place, &name.text);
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
        let is_known = self.is_taken(Space::Value, word)
            || self.host_number(word).is_some()
            || built_in_value(word).is_some()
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
            (Want::Var, Member::Cooldown(_)) => format!("write `start({text})` or `clear({text})`"),
            (Want::Var, Member::Input(_)) => {
                "only the game sets an input; keep a copy in a `var`".to_owned()
            }
            (Want::Param, Member::Var(_)) => {
                format!("assign it in a block: `enter {{ {text} = .. }}`")
            }
            (Want::Input, _) => {
                "a script plays the game's part, so it sets only inputs, queries and each `pub var`"
                    .to_owned()
            }
            (Want::Action, Member::Query(_)) => {
                format!("a query gives an answer; test it, as in `if {text} {{ .. }}`")
            }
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

/// The error for a function such as `in` or `start` that is given anything but one name.
pub fn needs_name(function: &str, want: Want, span: Span) -> Diagnostic {
    let title = format!("`{function}` takes the name of one {}", want.noun());
    Diagnostic::new(Code::Type, span, title)
}
