//! Lays out the cursors that say which states are active, and the memories that `resume` reads.

use index_vec::IndexVec;

use super::reach::Reach;
use fsm_dsl_ir::model::{History, Machine, NodeId, NodeKind, RuleId};
use fsm_dsl_ir::program::{Memory, MemoryId, Region, RegionId};
use fsm_dsl_ir::sorted::Set;

pub(super) struct Regions {
    pub regions: IndexVec<RegionId, Region>,
    pub region_of: IndexVec<NodeId, Option<RegionId>>,
    /// In the order of their nodes.
    pub memories: IndexVec<MemoryId, Memory>,
}

pub(super) fn lay_out(machine: &Machine, reach: &IndexVec<RuleId, Reach>) -> Regions {
    let mut regions = IndexVec::<RegionId, Region>::new();
    let mut region_of = IndexVec::<NodeId, Option<RegionId>>::new();
    for (id, node) in machine.nodes.iter_enumerated() {
        let region = match node.kind {
            NodeKind::State { .. } => node.parent.and_then(|parent| region_of[parent]),
            NodeKind::Root if node.has_regions() => None,
            NodeKind::Root | NodeKind::Region { .. } => {
                let initial = is_initial(machine, id).then(|| initial_cursor(machine, id));
                Some(regions.push(Region {
                    nodes: Vec::new(),
                    initial,
                }))
            }
        };
        region_of.push(region);
        if let Some(region) = region {
            regions[region].nodes.push(id);
        }
    }
    let memories = remembered(machine, reach)
        .iter()
        .filter_map(|&node| {
            Some(Memory {
                node,
                region: region_of[node]?,
                initial: initial_cursor(machine, node),
            })
        })
        .collect();
    Regions {
        regions,
        region_of,
        memories,
    }
}

fn is_initial(machine: &Machine, node: NodeId) -> bool {
    machine.lineage(node).all(|inner| {
        let sibling = machine.nodes[inner]
            .parent
            .and_then(|parent| machine.nodes[parent].initial);
        sibling.is_none_or(|initial| initial == inner)
    })
}

fn initial_cursor(machine: &Machine, node: NodeId) -> NodeId {
    machine.nodes[node]
        .initial
        .map_or(node, |child| initial_cursor(machine, child))
}

/// A region inside a resumed state needs no memory for that state alone: if the state's own
/// memory leads to the region, then the two were last exited together.
fn remembered(machine: &Machine, reach: &IndexVec<RuleId, Reach>) -> Set<NodeId> {
    let destinations = reach.iter().flat_map(|reach| &reach.destinations);
    let resumed: Set<_> = destinations
        .filter(|destination| destination.history != History::None)
        .collect();
    let mut nodes = Set::default();
    for destination in resumed.iter() {
        let state = destination.state;
        nodes.extend(machine.subtree(state).filter(|&id| {
            let node = &machine.nodes[id];
            let is_in_depth = destination.history == History::Deep || node.parent == Some(state);
            node.initial.is_some() && (id == state || (!node.is_state() && is_in_depth))
        }));
    }
    nodes
}
