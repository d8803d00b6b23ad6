//! Numbers the combinations of cursors.

use index_vec::IndexVec;

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{LaneId, Program};

/// A row is a byte.
const MOST_ROWS: usize = 256;

/// The cursor of each lane.
pub(super) type Cursors = IndexVec<LaneId, Option<NodeId>>;

/// A row is the sum of each cursor's position times its lane's stride. `None` is at position 0,
/// and the lane's nodes follow.
#[derive(Clone, Debug)]
pub struct Rows {
    /// The stride of each lane.
    pub strides: IndexVec<LaneId, usize>,
    /// How many rows there are.
    pub count: usize,
}

impl Rows {
    pub(super) fn of(program: &Program) -> Option<Self> {
        let mut strides = IndexVec::new();
        let mut count = 1;
        for lane in &program.lanes {
            strides.push(count);
            count *= lane.nodes.len() + 1;
            if count > MOST_ROWS {
                return None;
            }
        }
        Some(Self { strides, count })
    }

    /// A row's cursors, if a machine that has started can have them between steps.
    pub(super) fn resting_cursors(&self, program: &Program, row: usize) -> Option<Cursors> {
        let machine = &program.machine;
        let lanes = program.lanes.iter().zip(&self.strides);
        let cursors: Cursors = lanes
            .map(|(lane, stride)| {
                let position = row / stride % (lane.nodes.len() + 1);
                Some(lane.nodes[position.checked_sub(1)?])
            })
            .collect();
        let is_resting = program.lanes.iter().zip(&cursors).all(|(lane, cursor)| {
            let holder = machine.nodes[lane.nodes[0]].parent;
            let is_active = holder.is_none_or(|holder| {
                program.lane_of[holder].is_none_or(|outer| cursors[outer] == Some(holder))
            });
            match *cursor {
                Some(node) => is_active && machine.nodes[node].initial.is_none(),
                None => !is_active,
            }
        });
        is_resting.then_some(cursors)
    }
}
