//! The order in which a diagram reads from top to bottom.
//!
//! Graphviz would break each cycle at whichever edge it meets last, which may fold an arrow at
//! its label. So every edge is printed pointing down this order, and some are drawn reversed.

use std::collections::{HashMap, HashSet, VecDeque};

use index_vec::IndexVec;

use super::label;
use super::shelves::{Shelves, shelve, stacked};
use crate::diagram::{Diagram, End};
use fsm_dsl_ir::model::NodeId;

/// What a frame adds to the width and the height of its contents, in points.
const FRAME: f32 = 30.0;

/// Where everything stands.
pub struct Order {
    /// What each box directly holds. In each part, what is fewest moves from its start is first.
    pub contents: IndexVec<NodeId, Shelves>,
    positions: HashMap<End, usize>,
}

impl Order {
    /// Orders a diagram.
    pub fn new(diagram: &Diagram) -> Self {
        let machine = diagram.machine;
        let (mut next, mut neighbours) = <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        let mut top: IndexVec<NodeId, Vec<End>> = (machine.nodes.indices())
            .map(|node| Vec::from_iter(diagram.initial(node).map(End::Node)))
            .collect();
        let mut written = top.clone();
        for arrow in &diagram.arrows {
            let span = diagram.span_of(arrow);
            match [arrow.from, arrow.to].map(|end| item_of(diagram, span, end)) {
                [Some(from), Some(to)] => {
                    next.entry(from).or_default().push(to);
                    neighbours.entry(from).or_default().push(to);
                    neighbours.entry(to).or_default().push(from);
                }
                [_, to] => top[span].extend(to),
            }
        }
        for end in diagram.ends().skip(1).filter(|&end| diagram.is_shown(end)) {
            written[diagram.home(end)].push(end);
            for &from in &diagram.card(end).stub_sources {
                let span = diagram.span_between(from, end);
                if let Some(from) = item_of(diagram, span, from) {
                    next.entry(from)
                        .or_default()
                        .extend(item_of(diagram, span, end));
                }
            }
        }

        // A table stands above the targets that it shares with its source.
        for items in next.values_mut() {
            items.sort_by_key(|item| matches!(item, End::Node(_)));
        }

        // Inner frames first, since their sizes decide the shelves of the outer ones.
        let mut order = Self {
            contents: written.iter().map(|_| Shelves::default()).collect(),
            positions: HashMap::new(),
        };
        for group in machine.nodes.indices().rev() {
            let size_of = |end| {
                let card = label::size(diagram, end);
                match end {
                    End::Node(node) if diagram.is_group(node) => {
                        let [width, height] = stacked([card, order.contents[node].size]);
                        [width + FRAME, height + FRAME]
                    }
                    _ => card,
                }
            };
            let items = breadth_first(&written[group], &next);
            order.contents[group] = shelve(&items, &top[group], &neighbours, size_of);
        }

        let mut pending = vec![End::Node(NodeId::ROOT)];
        while let Some(end) = pending.pop() {
            order.positions.insert(end, order.positions.len());
            if let End::Node(node) = end {
                pending.extend(order.contents[node].items.iter().rev());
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
