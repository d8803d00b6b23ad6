//! The order in which a diagram reads from top to bottom.
//!
//! Graphviz would break each cycle at whichever edge it meets last, which may fold an arrow at
//! its label. So every edge is printed pointing down this order, and some are drawn reversed.

use std::collections::{HashMap, HashSet, VecDeque};

use index_vec::IndexVec;

use crate::diagram::{Diagram, End};
use fsm_dsl_ir::model::NodeId;

/// Where everything stands.
pub struct Order {
    /// What each box directly holds: first what is fewest moves from its initial state.
    pub contents: IndexVec<NodeId, Vec<End>>,
    positions: HashMap<End, usize>,
}

impl Order {
    /// Orders a diagram.
    pub fn new(diagram: &Diagram) -> Self {
        let machine = diagram.machine;
        let mut next = HashMap::<End, Vec<End>>::new();
        for arrow in &diagram.arrows {
            let span = diagram.span_of(arrow);
            if let Some(from) = item_of(diagram, span, arrow.from) {
                let to = item_of(diagram, span, arrow.to);
                next.entry(from).or_default().extend(to);
            }
        }

        let mut written: IndexVec<NodeId, Vec<End>> = (machine.nodes.iter())
            .map(|node| {
                node.shown_initial()
                    .into_iter()
                    .chain(node.shown_children().iter().copied())
            })
            .map(|children| children.map(End::Node).collect())
            .collect();
        for (id, junction) in diagram.junctions.iter_enumerated() {
            written[junction.home].push(End::Junction(id));
        }
        let mut order = Self {
            contents: (written.iter())
                .map(|items| breadth_first(items, &next))
                .collect(),
            positions: HashMap::new(),
        };

        let mut pending = vec![End::Node(NodeId::ROOT)];
        while let Some(end) = pending.pop() {
            order.positions.insert(end, order.positions.len());
            if let End::Node(node) = end {
                pending.extend(order.contents[node].iter().rev());
            }
        }
        order
    }

    /// Whether `a` stands above `b`.
    pub fn is_above(&self, a: End, b: End) -> bool {
        self.positions[&a] < self.positions[&b]
    }
}

/// What `group` directly holds that is or holds `end`; `None` for the group itself.
fn item_of(diagram: &Diagram, group: NodeId, end: End) -> Option<End> {
    if end == End::Node(group) {
        return None;
    }
    let child = diagram.machine.child_toward(group, diagram.home(end));
    Some(child.map_or(end, End::Node))
}

fn breadth_first(items: &[End], next: &HashMap<End, Vec<End>>) -> Vec<End> {
    let mut rounds = Vec::new();
    let mut seen = HashSet::new();
    for &first in items {
        let mut ordered = Vec::new();
        let mut pending = VecDeque::from([first]);
        while let Some(item) = pending.pop_front() {
            if seen.insert(item) {
                ordered.push(item);
                pending.extend(next.get(&item).into_iter().flatten());
            }
        }
        rounds.push(ordered);
    }
    // What the initial state does not lead to is entered from the tab, and so stands near it.
    rounds.into_iter().rev().flatten().collect()
}
