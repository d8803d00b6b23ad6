//! What each name in the text stands for, for an editor.

use super::{
    ActionId, ChoiceId, ClipId, CooldownId, EnumId, EventId, HostId, InputId, LatchId, LetId,
    MachineId, NodeId, ParamId, QueryId, RoutineId, Type, VarId, VariantId,
};
use crate::sort::sort;
use crate::source::{FileId, Span};

/// A thing that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// A machine.
    Machine(MachineId),
    /// An abstract state, by the place of its name.
    AbstractState(Span),
    /// An enum.
    Enum(EnumId),
    /// A variant of an enum.
    Variant(EnumId, VariantId),
    /// A host type.
    Host(HostId),
    /// Something in a machine, which may have inherited it.
    Member(MachineId, Member),
}

/// A named thing in a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Member {
    /// An input.
    Input(InputId),
    /// A query.
    Query(QueryId),
    /// A var.
    Var(VarId),
    /// A param.
    Param(ParamId),
    /// A `let`.
    Let(LetId),
    /// A latch.
    Latch(LatchId),
    /// A cooldown.
    Cooldown(CooldownId),
    /// An event.
    Event(EventId),
    /// An action.
    Action(ActionId),
    /// A clip. Its definition is the first `play` or `loop` that names it.
    Clip(ClipId),
    /// A state or a region.
    Node(NodeId),
    /// A choice.
    Choice(ChoiceId),
    /// The name that a rule gives to a field, by position, of an event.
    Binding(EventId, usize),
    /// A `fn`.
    Routine(RoutineId),
    /// A block's `let`, a parameter of a `fn`, or a name that an `await` gives.
    Local(Type),
}

/// One name in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reference {
    /// Where it is written.
    pub span: Span,
    /// What it stands for.
    pub symbol: Symbol,
    /// The name in the declaration. A declaration refers to itself.
    pub definition: Span,
}

/// Every name that resolved.
///
/// A name in a base machine has one reference for the base and one for each heir, since an heir
/// may replace what it names.
#[derive(Clone, Debug, Default)]
pub struct References {
    sorted: Vec<Reference>,
}

impl FromIterator<Reference> for References {
    fn from_iter<I: IntoIterator<Item = Reference>>(references: I) -> Self {
        let mut sorted: Vec<_> = references.into_iter().collect();
        sort(&mut sorted);
        sorted.dedup();
        Self { sorted }
    }
}

impl References {
    /// All of them, by place.
    pub fn iter(&self) -> impl Iterator<Item = &Reference> {
        self.sorted.iter()
    }

    /// The meanings of the name that holds or ends at a byte offset.
    pub fn at(&self, file: FileId, offset: usize) -> &[Reference] {
        let first = self
            .sorted
            .partition_point(|found| (found.span.file, found.span.end) < (file, offset));
        let rest = &self.sorted[first..];
        &rest[..rest.partition_point(|found| found.span.file == file && found.span.start <= offset)]
    }

    /// Every place, sorted, that must change with the name at `span` when it is renamed: its uses,
    /// its declaration, and the declarations in bases and heirs that it replaces or is replaced by.
    #[cfg(feature = "tools")]
    pub fn occurrences(&self, span: Span) -> Vec<Span> {
        use std::collections::{BTreeMap, BTreeSet};

        let mut links = BTreeMap::<Span, Vec<Span>>::new();
        for found in &self.sorted {
            links.entry(found.span).or_default().push(found.definition);
            links.entry(found.definition).or_default().push(found.span);
        }
        let mut reached = BTreeSet::new();
        let mut pending = vec![span];
        while let Some(span) = pending.pop() {
            if let Some(linked) = links.remove(&span) {
                reached.insert(span);
                pending.extend(linked);
            }
        }
        reached.into_iter().collect()
    }
}
