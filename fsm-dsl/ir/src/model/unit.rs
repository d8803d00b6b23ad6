//! Everything that a set of files defines.

use std::sync::Arc;

use index_vec::IndexVec;

use super::{Clip, Input, Machine, MachineId, Message, Query, References, Test, Types};

/// The machines, tests and types of a compilation.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// The enums and host types. An inherited one is the same type in every heir.
    pub types: Arc<Types>,
    /// The machines of all files in the order written, the root files first.
    pub machines: IndexVec<MachineId, Arc<Machine>>,
    /// The tests of all files, except those that have errors in their own text.
    pub tests: Vec<Test>,
    /// The families that the machines of the root files form.
    pub families: Vec<Family>,
    /// What each name in the text stands for.
    pub references: References,
}

/// Machines that share one `Inputs`, `Event`, `Action` and `Clip`.
///
/// A machine belongs to the family of its outermost abstract ancestor, however many machines lie
/// between. Each table holds the first member's entries and then those that the others add; a
/// member's entry is the one of the same name.
#[derive(Clone, Debug)]
pub struct Family {
    /// The outermost abstract machine. It may stand in an imported file.
    pub base: MachineId,
    /// Its concrete descendants in the root files; at least one.
    pub members: Vec<MachineId>,
    /// The abstract machines between the base and some of the members.
    pub branches: Vec<Branch>,
    /// The union of the inputs.
    pub inputs: Vec<Input>,
    /// The union of the queries.
    pub queries: Vec<Query>,
    /// The union of the events.
    pub events: Vec<Message>,
    /// The union of the actions.
    pub actions: Vec<Message>,
    /// The union of the clips.
    pub clips: Vec<Clip>,
    /// Whether a member has errors or two disagree. Then the tables hold the first one's entry.
    pub has_errors: bool,
}

/// An abstract machine inside a [`Family`]. It shares the family's types.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The abstract machine.
    pub base: MachineId,
    /// The members of the family that descend from it; at least one.
    pub members: Vec<MachineId>,
}

impl Unit {
    /// The family that a concrete machine is a member of.
    pub fn family_of(&self, machine: MachineId) -> Option<&Family> {
        self.families
            .iter()
            .find(|family| family.members.contains(&machine))
    }
}
