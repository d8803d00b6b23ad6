//! What is settled about a diagram before any of it is printed.

use std::collections::HashMap;

use index_vec::IndexVec;

use super::order::Order;
use crate::diagram::{Arrow, Diagram, End};
use fsm_dsl_ir::model::NodeId;

/// A box grows no wider for more arrows than this.
const MOST_TRAFFIC: u8 = 8;

/// Where a diagram's arrows go.
pub struct Arrangement {
    /// What stands above what.
    pub order: Order,
    /// The arrows whose captions stand in each group.
    pub captions: IndexVec<NodeId, Vec<usize>>,
    /// The arrows that meet each group's border at a point of their own. Aimed at its tab, two
    /// would merge.
    pub gates: IndexVec<NodeId, Vec<usize>>,
    /// How many arrows meet each box from below and from above.
    traffic: HashMap<End, [u8; 2]>,
}

impl Arrangement {
    /// Lays a diagram out.
    pub fn new(diagram: &Diagram) -> Self {
        let none: IndexVec<_, _> = diagram.cards.iter().map(|_| Vec::new()).collect();
        let mut layout = Self {
            order: Order::new(diagram),
            captions: none.clone(),
            gates: none,
            traffic: HashMap::new(),
        };
        for (index, arrow) in diagram.arrows.iter().enumerate() {
            if arrow.from == arrow.to {
                continue;
            }
            if arrow.caption.is_some() {
                layout.captions[diagram.span_of(arrow)].push(index);
            }
            let [upper, lower] = layout.ends(arrow);
            match layout.flank(diagram, arrow) {
                Some(group) => layout.gates[group].push(index),
                None => layout.count(upper, 0),
            }
            layout.count(lower, 1);
        }
        for gates in layout.gates.iter_mut().filter(|gates| gates.len() == 1) {
            gates.clear();
        }
        layout
    }

    /// An arrow's upper end and its lower one.
    pub fn ends(&self, arrow: &Arrow) -> [End; 2] {
        if self.order.is_above(arrow.from, arrow.to) {
            [arrow.from, arrow.to]
        } else {
            [arrow.to, arrow.from]
        }
    }

    /// The group whose side an arrow meets.
    pub fn flank(&self, diagram: &Diagram, arrow: &Arrow) -> Option<NodeId> {
        let [End::Node(upper), lower] = self.ends(arrow) else {
            return None;
        };
        // With no words to pass through, an arrow from inside never leaves the frame.
        let is_within =
            arrow.caption.is_none() && diagram.machine.contains(upper, diagram.home(lower));
        (diagram.is_group(upper) && upper != diagram.span_of(arrow) && !is_within).then_some(upper)
    }

    /// The least width and height of a box, in inches. A busy one is larger, or its arrowheads
    /// would merge.
    pub fn size(&self, end: End) -> String {
        let [below, above] = self.traffic.get(&end).copied().unwrap_or_default();
        let (width, height) = (f32::from(below.max(above)), f32::from(below + above));
        format!("width={:.1} height={:.1}", 0.4 * width, 0.08 * height)
    }

    /// Whether an arrow meets a box from below.
    pub fn has_arrow_below(&self, end: End) -> bool {
        self.traffic.get(&end).is_some_and(|&[below, _]| below > 0)
    }

    fn count(&mut self, end: End, side: usize) {
        let arrows = &mut self.traffic.entry(end).or_default()[side];
        *arrows = MOST_TRAFFIC.min(*arrows + 1);
    }
}

/// The room and the effort for a diagram of so many arrows. A tangle needs room to turn in, and
/// Graphviz's best takes minutes on a huge one.
pub fn settings(arrows: usize) -> &'static str {
    match arrows {
        0..16 => "ranksep=0.3 mclimit=20",
        16..80 => "ranksep=0.45 mclimit=20",
        80..600 => "ranksep=0.6",
        _ => "ranksep=0.6 mclimit=0.1 nslimit=0.1 splines=line",
    }
}
