//! The ends of arrows.

use fsm_dsl_ir::model::{ChoiceId, NodeId};
use index_vec::Idx;

fsm_dsl_ir::ids! {
    /// A junction of a diagram.
    JunctionId
}

/// What an arrow can join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// A state, a region or the machine.
    Node(NodeId),
    /// A junction.
    Junction(JunctionId),
}

impl End {
    /// The junction of a choice.
    pub fn of_choice(choice: ChoiceId) -> End {
        End::Junction(JunctionId::from_usize(choice.index()))
    }

    /// A name for it that is safe in any language, as the user's names are not.
    pub fn id(self) -> String {
        match self {
            End::Node(node) => format!("n{}", node.index()),
            End::Junction(junction) => format!("j{}", junction.index()),
        }
    }
}
