//! What a generated step tells of its moves.

use alloc::vec::Vec;

use fsm_layout::Layout;

use super::Move;
use crate::reflect::Described;

/// The observer of a step. The plain steps have `()`, which compiles to nothing.
pub trait Watch {
    /// A rule with a target fires.
    #[inline(always)]
    fn fired(&mut self, _machine: &impl Described, _rule: usize) {}

    /// Its move has entered the target and all below it.
    #[inline(always)]
    fn arrived(&mut self, _machine: &impl Described, _target: usize) {}
}

impl Watch for () {}

/// Gives each move to the game's closure.
pub struct Watching<'a> {
    layout: &'a Layout,
    observe: &'a mut dyn FnMut(Move),
    /// The rule that last fired.
    rule: usize,
    /// The machine's words as they were then, or at least its cursors.
    before: Vec<u64>,
}

impl<'a> Watching<'a> {
    /// Watches one step.
    pub fn new(layout: &'a Layout, observe: &'a mut dyn FnMut(Move)) -> Self {
        Self {
            layout,
            observe,
            rule: 0,
            before: Vec::new(),
        }
    }

    pub(crate) fn leave(&mut self, rule: usize, words: Vec<u64>) {
        (self.rule, self.before) = (rule, words);
    }

    pub(crate) fn arrive(&mut self, target: usize, words: &[u64]) {
        let (layout, rule) = (self.layout, &self.layout.rules[self.rule]);
        let innermost = |near, words: &[u64]| {
            let mut regions = layout
                .lineage(near)
                .filter_map(|it| layout.nodes[it].region);
            let node = regions.find_map(|region| layout.node_at(region, words[region]));
            layout.nodes[node.unwrap_or(near)].name
        };
        let leads_inside = layout.lineage(target).any(|node| node == rule.node);
        (self.observe)(Move {
            machine: layout.name,
            from: innermost(if leads_inside { target } else { rule.node }, &self.before),
            to: innermost(target, words),
            rule: rule.text,
            file: layout.files[rule.file],
            line: rule.line,
        });
    }
}

impl Watch for Watching<'_> {
    fn fired(&mut self, machine: &impl Described, rule: usize) {
        self.leave(rule, machine.words(&mut Vec::new()));
    }

    fn arrived(&mut self, machine: &impl Described, target: usize) {
        self.arrive(target, &machine.words(&mut Vec::new()));
    }
}
