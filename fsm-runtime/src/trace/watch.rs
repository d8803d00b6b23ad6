//! What a generated step tells of its moves.

use alloc::vec::Vec;

use fsm_layout::Layout;

use super::{Arm, Arms, Move};
use crate::reflect::Described;

/// The observer of a step. The plain steps have `()`, which compiles to nothing.
pub trait Watch {
    /// A choice, `pick` or `best` takes an arm, for the rule that next fires or holds.
    #[inline(always)]
    fn took(&mut self, _machine: &impl Described, _arm: usize) {}

    /// A rule that took arms holds.
    #[inline(always)]
    fn held(&mut self, _machine: &impl Described, _rule: usize) {}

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
    /// The arms that it took, and those taken since.
    arms: Arms,
    next_arms: Arms,
}

impl<'a> Watching<'a> {
    /// Watches one step.
    pub fn new(layout: &'a Layout, observe: &'a mut dyn FnMut(Move)) -> Self {
        Self {
            layout,
            observe,
            rule: 0,
            before: Vec::new(),
            arms: Arms::default(),
            next_arms: Arms::default(),
        }
    }

    pub(crate) fn take(&mut self, arm: usize) {
        let arm = &self.layout.arms[arm];
        self.next_arms.push(Arm {
            text: arm.text,
            file: self.layout.files[arm.file],
            line: arm.line,
        });
    }

    pub(crate) fn hold(&mut self) {
        self.next_arms = Arms::default();
    }

    pub(crate) fn leave(&mut self, rule: usize, words: Vec<u64>) {
        (self.rule, self.before) = (rule, words);
        self.arms = core::mem::take(&mut self.next_arms);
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
            arms: self.arms,
        });
    }
}

impl Watch for Watching<'_> {
    fn took(&mut self, _: &impl Described, arm: usize) {
        self.take(arm);
    }

    fn held(&mut self, _: &impl Described, _: usize) {
        self.hold();
    }

    fn fired(&mut self, machine: &impl Described, rule: usize) {
        self.leave(rule, machine.words(&mut Vec::new()));
    }

    fn arrived(&mut self, machine: &impl Described, target: usize) {
        self.arrive(target, &machine.words(&mut Vec::new()));
    }
}
