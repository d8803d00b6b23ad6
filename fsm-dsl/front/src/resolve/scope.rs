//! The names inside one machine.

use std::collections::{HashMap, HashSet};

use index_vec::{Idx, IndexVec};

use fsm_dsl_ir::model::{Decl, Machine, MachineId, Member, NodeId, Type};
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

pub const STATE_HABIT: &str = "`in(Name)` says whether a state is active";

/// What a name is expected to stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Value,
    /// What a script can set.
    Input,
    Query,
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
    pub members: [HashMap<String, (Member, Span)>; SPACES.len()],
    pub doubtful: [HashSet<String>; SPACES.len()],
}

impl Scope {
    pub fn of(machine: &Machine, id: Option<MachineId>) -> Self {
        let mut scope = Self {
            machine: id,
            ..Self::default()
        };
        scope.add(Space::Value, &machine.inputs, Member::Input, |it| &it.decl);
        scope.add(Space::Value, &machine.queries, Member::Query, |it| {
            &it.message.decl
        });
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

    pub fn add<I: Idx, T>(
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

    /// Makes each use of a name a silent stub.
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
    pub fn space(self) -> Space {
        match self {
            Want::Value | Want::Input | Want::Query | Want::Var | Want::Param | Want::Cooldown => {
                Space::Value
            }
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
            Want::Query => "query",
            Want::Var => "var",
            Want::Param => "param",
            Want::Cooldown => "cooldown",
            Want::Event => "event",
            Want::Action => "action",
            Want::Clip => "clip",
            Want::State | Want::StateOrChoice => "state",
        }
    }

    pub fn accepts(self, member: Member, machine: &Machine) -> bool {
        match (self, member) {
            (
                Want::Value,
                Member::Query(_)
                | Member::Input(_)
                | Member::Var(_)
                | Member::Param(_)
                | Member::Let(_)
                | Member::Latch(_),
            )
            | (Want::Input, Member::Input(_) | Member::Query(_))
            | (Want::Query, Member::Query(_))
            | (Want::Var, Member::Var(_))
            | (Want::Param, Member::Param(_))
            | (Want::Cooldown, Member::Cooldown(_))
            | (Want::Event, Member::Event(_))
            | (Want::Action, Member::Action(_))
            | (Want::Clip, Member::Clip(_))
            | (Want::StateOrChoice, Member::Choice(_)) => true,
            (Want::Input, Member::Var(id)) => machine.vars[id].is_public,
            (Want::State | Want::StateOrChoice, Member::Node(id)) => machine.nodes[id].is_state(),
            _ => false,
        }
    }

    /// What someone who writes this name is used to from elsewhere, and how it is said here.
    pub fn habit(self, name: &str) -> Option<&'static str> {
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
    pub fn declaration(self, name: &str) -> Option<String> {
        Some(match self {
            Want::Value => format!("if the game supplies it, declare `input {name}: ..`"),
            Want::Var | Want::Param => format!("declare it with `{} {name}: .. = ..`", self.noun()),
            Want::Cooldown => format!("declare it with `cooldown {name} = 1s`"),
            Want::Event => format!("declare it with `event {name}`"),
            Want::Action => format!("declare it with `action {name}()`"),
            Want::Clip => "a clip is declared by the `play` or `loop` that names it".to_owned(),
            Want::Query | Want::Input | Want::State | Want::StateOrChoice => return None,
        })
    }
}

/// The type that a member has as a value, or else `Type::Error`.
pub fn type_of(member: Member, machine: &Machine) -> Type {
    match member {
        Member::Input(id) => machine.inputs[id].ty,
        Member::Query(id) => machine.queries[id].ty,
        Member::Var(id) => machine.vars[id].ty,
        Member::Param(id) => machine.params[id].ty,
        Member::Let(id) => machine.lets[id].value.ty,
        Member::Latch(_) => Type::Bool,
        _ => Type::Error,
    }
}
