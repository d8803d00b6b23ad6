//! How much of a machine to draw.

use std::collections::BTreeSet;

use fsm_dsl_ir::model::NodeId;

/// How much of a machine to draw. By default, all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// How many levels of states to draw, below the focus or else the machine. The last is folded.
    pub depth: Option<usize>,
    /// Draw only this state, and the rules that lead into it and out of it.
    pub focus: Option<NodeId>,
    /// Whether to show statements.
    pub blocks: bool,
    /// The states to draw as one box, without the states or the steps inside.
    pub folded: BTreeSet<NodeId>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            depth: None,
            focus: None,
            blocks: true,
            folded: BTreeSet::new(),
        }
    }
}
