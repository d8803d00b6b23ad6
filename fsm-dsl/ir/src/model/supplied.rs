//! What a game supplies to a machine, for the tools that stand in for one.

use index_vec::Idx;

use super::{Decl, ExprKind, InputId, Machine, QueryId, Type, Value, VarId};

/// Something whose value comes from the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Supplied {
    /// An input.
    Input(InputId),
    /// A query's answer, whatever the arguments.
    Answer(QueryId),
    /// A `pub var`.
    Var(VarId),
}

impl Supplied {
    /// The inputs, then the queries, then the `pub var`s.
    pub fn all(machine: &Machine) -> impl Iterator<Item = Self> {
        let vars = machine.vars.indices();
        let public = vars.filter(|&var| machine.vars[var].is_public);
        Self::held(machine).chain(public.map(Self::Var))
    }

    /// The first of [`all`](Self::all): those that only the game changes.
    pub fn held(machine: &Machine) -> impl Iterator<Item = Self> {
        let inputs = machine.inputs.indices().map(Self::Input);
        inputs.chain(machine.queries.indices().map(Self::Answer))
    }

    /// The one that an expression is, if any.
    pub fn named_by(machine: &Machine, expr: &ExprKind) -> Option<Self> {
        match *expr {
            ExprKind::Input(input) => Some(Self::Input(input)),
            ExprKind::Ask(query, _) => Some(Self::Answer(query)),
            ExprKind::Var(var) if machine.vars[var].is_public => Some(Self::Var(var)),
            _ => None,
        }
    }

    /// Its position in [`all`](Self::all).
    pub fn index(self, machine: &Machine) -> usize {
        match self {
            Self::Input(input) => input.index(),
            Self::Answer(query) => machine.inputs.len() + query.index(),
            Self::Var(var) => {
                let earlier = machine.vars.iter().take(var.index());
                let public = earlier.filter(|var| var.is_public).count();
                machine.inputs.len() + machine.queries.len() + public
            }
        }
    }

    /// Its declaration.
    pub fn decl(self, machine: &Machine) -> &Decl {
        match self {
            Self::Input(input) => &machine.inputs[input].decl,
            Self::Answer(query) => &machine.queries[query].message.decl,
            Self::Var(var) => &machine.vars[var].decl,
        }
    }

    /// Its type.
    pub fn ty(self, machine: &Machine) -> Type {
        match self {
            Self::Input(input) => machine.inputs[input].ty,
            Self::Answer(query) => machine.queries[query].ty,
            Self::Var(var) => machine.vars[var].ty,
        }
    }

    /// What it is until the game says otherwise.
    pub fn default(self, machine: &Machine) -> Option<Value> {
        match self {
            Self::Input(input) => machine.inputs[input].default,
            Self::Answer(query) => machine.queries[query].default,
            Self::Var(var) => Some(machine.vars[var].initial),
        }
    }
}

/// The answers to successive askings in one step, for the queries whose answers vary in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sequences(pub Vec<(QueryId, Vec<Value>)>);

impl Sequences {
    /// A query's answers so far.
    pub fn of(&self, query: QueryId) -> &[Value] {
        let found = self.0.iter().find(|sequence| sequence.0 == query);
        found.map_or(&[], |sequence| &sequence.1)
    }

    /// Adds the next answer to a query.
    pub fn push(&mut self, query: QueryId, answer: Value) {
        match self.0.iter_mut().find(|sequence| sequence.0 == query) {
            Some(sequence) => sequence.1.push(answer),
            None => self.0.push((query, vec![answer])),
        }
    }

    /// The answer after so many others. Past those listed, it is the one among the `supplied`.
    pub fn nth(&self, machine: &Machine, query: QueryId, nth: usize, supplied: &[Value]) -> Value {
        let listed = self.of(query).get(nth);
        *listed.unwrap_or(&supplied[Supplied::Answer(query).index(machine)])
    }

    /// Leaves out the queries whose every answer is the one among the `supplied`.
    pub fn drop_steady(&mut self, machine: &Machine, supplied: &[Value]) {
        self.0.retain(|(query, answers)| {
            let steady = supplied[Supplied::Answer(*query).index(machine)];
            answers.iter().any(|&answer| answer != steady)
        });
    }
}
