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
    /// What stands before a dot: a state or a region.
    Holder,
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

/// What a name stands for, and where that is declared.
pub type Found = (Member, Span);

/// The names that a machine declares.
#[derive(Default)]
pub struct Scope {
    /// The machine, unless no references are wanted.
    pub machine: Option<MachineId>,
    /// Its name and those of its bases, any of which can begin a path.
    pub machine_names: Vec<String>,
    nodes: IndexVec<NodeId, Names>,
    /// The states, regions and choices of each name, wherever they are.
    pub places: HashMap<String, Vec<Found>>,
    /// The node that each of those stands in.
    pub holders: HashMap<Member, NodeId>,
    doubtful: [HashSet<String>; SPACES.len()],
}

/// What one node declares or directly holds.
struct Names {
    parent: Option<NodeId>,
    members: [HashMap<String, Found>; SPACES.len()],
}

impl Scope {
    pub fn of(machine: &Machine, id: Option<MachineId>) -> Self {
        let nodes = machine.nodes.iter().map(|node| Names {
            parent: node.parent,
            members: Default::default(),
        });
        let mut scope = Self {
            machine: id,
            machine_names: vec![machine.decl.name.clone()],
            nodes: nodes.collect(),
            ..Self::default()
        };
        let root = Some(NodeId::ROOT);
        scope.add(Space::Value, &machine.inputs, Member::Input, &|it| {
            (&it.decl, root)
        });
        scope.add(Space::Value, &machine.queries, Member::Query, &|it| {
            (&it.message.decl, root)
        });
        scope.add(Space::Value, &machine.vars, Member::Var, &|it| {
            (&it.decl, (!it.is_hidden).then_some(it.owner))
        });
        scope.add(Space::Value, &machine.params, Member::Param, &|it| {
            (&it.decl, Some(it.owner))
        });
        scope.add(Space::Value, &machine.lets, Member::Let, &|it| {
            (&it.decl, Some(it.owner))
        });
        scope.add(Space::Value, &machine.latches, Member::Latch, &|it| {
            (&it.decl, root)
        });
        scope.add(Space::Value, &machine.cooldowns, Member::Cooldown, &|it| {
            (&it.decl, root)
        });
        scope.add(Space::Event, &machine.events, Member::Event, &|it| {
            (&it.decl, root)
        });
        scope.add(Space::Action, &machine.actions, Member::Action, &|it| {
            (&it.decl, root)
        });
        scope.add(Space::Action, &machine.routines, Member::Routine, &|it| {
            (&it.decl, it.parameters.as_ref().and(Some(it.owner)))
        });
        scope.add(Space::Clip, &machine.clips, Member::Clip, &|it| {
            (&it.decl, root)
        });
        scope.add(Space::Place, &machine.nodes, Member::Node, &|it| {
            (&it.decl, it.parent.filter(|_| it.step.is_none()))
        });
        scope.add(Space::Place, &machine.choices, Member::Choice, &|it| {
            (&it.decl, Some(it.node))
        });
        scope
    }

    /// `decl` also gives the node in which an entry can be named, if it can be.
    fn add<I: Idx, T>(
        &mut self,
        space: Space,
        table: &IndexVec<I, T>,
        member: fn(I) -> Member,
        decl: &dyn Fn(&T) -> (&Decl, Option<NodeId>),
    ) {
        for (id, entry) in table.iter_enumerated() {
            if let (decl, Some(owner)) = decl(entry) {
                let (name, found) = (decl.own_name().to_owned(), (member(id), decl.span));
                if space == Space::Place {
                    self.holders.insert(found.0, owner);
                    self.places.entry(name.clone()).or_default().push(found);
                }
                self.nodes[owner].members[space as usize].insert(name, found);
            }
        }
    }

    /// Makes each use of a name a silent stub.
    pub fn doubt(&mut self, space: Space, name: &str) {
        self.doubtful[space as usize].insert(name.to_owned());
    }

    pub fn is_doubtful(&self, space: Space, name: &str) -> bool {
        self.doubtful[space as usize].contains(name)
    }

    /// What a node itself declares or directly holds.
    pub fn own(&self, node: NodeId, space: Space) -> &HashMap<String, Found> {
        &self.nodes[node].members[space as usize]
    }

    fn around(&self, node: NodeId, space: Space) -> impl Iterator<Item = &HashMap<String, Found>> {
        self.lineage(node).map(move |node| self.own(node, space))
    }

    fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// What a name means in a node: the nearest from there outward, or else the only place in the
    /// innermost node around it that holds any.
    pub fn find(&self, node: NodeId, space: Space, name: &str) -> Option<Found> {
        let nearest = self.around(node, space).find_map(|names| names.get(name));
        let only = || {
            let alike = self.places.get(name).filter(|_| space == Space::Place)?;
            let is_inside =
                |outer, place: &Found| self.lineage(self.holders[&place.0]).any(|it| it == outer);
            // Each copy of an abstract state means its own, however many copies there are.
            let outer = self
                .lineage(node)
                .find(|&outer| alike.iter().any(|it| is_inside(outer, it)))?;
            let mut inside = alike.iter().filter(|it| is_inside(outer, it));
            inside.next().filter(|_| inside.next().is_none())
        };
        nearest
            .or_else(only)
            .copied()
            .filter(|_| !self.is_doubtful(space, name))
    }

    /// The same in whichever space has the name.
    pub fn find_in_any_space(&self, node: NodeId, name: &str) -> Option<Found> {
        SPACES
            .into_iter()
            .find_map(|space| self.find(node, space, name))
    }

    /// Some node that declares a name, and what it means there.
    pub fn find_anywhere(&self, space: Space, name: &str) -> Option<(NodeId, Found)> {
        self.nodes
            .indices()
            .find_map(|node| Some((node, *self.own(node, space).get(name)?)))
    }

    /// Every name that could be meant in a node, in no order.
    pub fn candidates(&self, node: NodeId, space: Space) -> Vec<(&str, Member)> {
        let names: Vec<_> = match space {
            Space::Place => self
                .places
                .iter()
                .map(|(name, all)| (name, &all[0]))
                .collect(),
            _ => self.around(node, space).flatten().collect(),
        };
        let names = names
            .into_iter()
            .filter(|(name, _)| !self.is_doubtful(space, name));
        names
            .map(|(name, found)| (name.as_str(), found.0))
            .collect()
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
            Want::State | Want::StateOrChoice | Want::Holder => Space::Place,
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
            Want::State | Want::StateOrChoice | Want::Holder => "state",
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
            | (Want::Action, Member::Action(_) | Member::Routine(_))
            | (Want::Clip, Member::Clip(_))
            | (Want::Holder, Member::Node(_))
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
            Want::Query | Want::Input | Want::State | Want::StateOrChoice | Want::Holder => {
                return None;
            }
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
        Member::Local(ty) => ty,
        _ => Type::Error,
    }
}
