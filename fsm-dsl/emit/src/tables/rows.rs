//! Numbers the combinations of cursors.

use crate::fold::{Cursors, can_rest_on};
use index_vec::IndexVec;

use fsm_dsl_ir::program::{Program, RegionId};

/// A row is a byte.
const MOST_ROWS: usize = 256;

/// A row is the sum of each cursor's position times its region's stride. `None` is at position 0,
/// and the region's nodes follow.
#[derive(Clone, Debug)]
pub struct Rows {
    /// The stride of each region.
    pub strides: IndexVec<RegionId, usize>,
    /// How many rows there are.
    pub count: usize,
}

impl Rows {
    pub(super) fn of(program: &Program) -> Option<Self> {
        let mut strides = IndexVec::new();
        let mut count = 1;
        for region in &program.regions {
            strides.push(count);
            count *= region.nodes.len() + 1;
            if count > MOST_ROWS {
                return None;
            }
        }
        Some(Self { strides, count })
    }

    /// A row's cursors, if a machine that has started can have them between steps.
    pub(super) fn resting_cursors(&self, program: &Program, row: usize) -> Option<Cursors> {
        let machine = &program.machine;
        let regions = program.regions.iter().zip(&self.strides);
        let cursors: Cursors = regions
            .map(|(region, stride)| {
                let position = row / stride % (region.nodes.len() + 1);
                Some(region.nodes[position.checked_sub(1)?])
            })
            .collect();
        let is_resting = program
            .regions
            .iter()
            .zip(&cursors)
            .all(|(region, cursor)| {
                let holder = machine.nodes[region.nodes[0]].parent;
                let is_active = holder.is_none_or(|holder| {
                    program.region_of[holder].is_none_or(|outer| cursors[outer] == Some(holder))
                });
                match *cursor {
                    Some(node) => is_active && can_rest_on(program, node),
                    None => !is_active,
                }
            });
        is_resting.then_some(cursors)
    }
}
