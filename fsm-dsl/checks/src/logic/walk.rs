//! Operations that visit each node of a diagram once.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::diagram::{Budgeted, Dd, Diagrams};
use super::store::{LEAF, Node, Store};
use super::variable::{Constraint, Variable, VariableKind};
use fsm_dsl_ir::sorted::Map;

/// Each value of a diagram, ascending, with the condition under which it is taken.
pub type Cases = Rc<[(u64, Dd)]>;

/// How many tests a walk remembers having listed.
const RECENT_TESTS: usize = 127;

impl Diagrams {
    /// Every variable and cut in these diagrams, sorted; a leaf is the cut of `LEAF`.
    fn contents(&self, roots: &[Dd], wants_leaves: bool) -> Budgeted<Vec<(Variable, u64)>> {
        let mut found = Vec::new();
        let mut pending: Vec<u32> = roots.iter().map(|root| root.0).collect();
        // Most nodes repeat a recent test, and sorting them all would cost more than the walk.
        let mut recent = [(0, 0); RECENT_TESTS];
        self.compute(|store| {
            let walk = store.begin_walk();
            while let Some(mut id) = pending.pop() {
                while store.nodes[id as usize].walk != walk && store.pay(0) {
                    let node = &mut store.nodes[id as usize];
                    node.walk = walk;
                    let last = &mut recent[(node.variable >> 3 ^ node.cut) as usize % RECENT_TESTS];
                    if (node.variable == LEAF) == wants_leaves
                        && (last.0 != node.variable || last.1 != node.cut)
                    {
                        *last = (node.variable, node.cut);
                        found.push((Variable(node.variable), node.cut));
                    }
                    if node.variable != LEAF {
                        pending.push(node.below);
                        id = node.above;
                    }
                }
            }
            0
        })?;
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// The tests that these diagrams make, sorted.
    pub fn cuts(&self, roots: &[Dd]) -> Budgeted<Vec<(Variable, u64)>> {
        self.contents(roots, false)
    }

    /// The variables that these diagrams depend on, sorted.
    pub fn support(&self, roots: &[Dd]) -> Budgeted<Vec<Variable>> {
        let mut variables: Vec<_> = self.cuts(roots)?.iter().map(|cut| cut.0).collect();
        variables.dedup();
        Ok(variables)
    }

    /// The values that a diagram can take, sorted.
    pub fn leaves(&self, dd: Dd) -> Budgeted<Vec<u64>> {
        Ok(self
            .contents(&[dd], true)?
            .iter()
            .map(|leaf| leaf.1)
            .collect())
    }

    /// Replaces each leaf with a diagram.
    pub fn map(&self, dd: Dd, replace: &mut dyn FnMut(u64) -> Budgeted<Dd>) -> Budgeted<Dd> {
        if let Some(value) = self.as_leaf(dd) {
            return replace(value);
        }
        let walk = self.mark_leaves(dd, replace)?;
        self.compute(|store| store.rebuild(dd.0, &Rebuild::Graft, walk, 0))
    }

    /// Where `care` and the condition that replaces `dd`'s leaf hold, for some value of the quantified
    /// variables. It is quick where [`map`](Self::map) would be large, and this result is not.
    /// Neither `dd` nor `care` may test a variable of those conditions.
    pub fn map_exists(
        &self,
        dd: Dd,
        replace: &mut dyn FnMut(u64) -> Budgeted<Dd>,
        care: Dd,
        is_quantified: &dyn Fn(Variable) -> bool,
    ) -> Budgeted<Dd> {
        let walk = self.mark_leaves(dd, replace)?;
        self.compute(|store| {
            store.begin_walk();
            store.map_exists(dd.0, care.0, is_quantified, walk, 0)
        })
    }

    /// Begins a walk in which each leaf of a diagram has an image.
    fn mark_leaves(&self, dd: Dd, replace: &mut dyn FnMut(u64) -> Budgeted<Dd>) -> Budgeted<u32> {
        let mut images = Vec::new();
        for value in self.leaves(dd)? {
            images.push((self.leaf(value), replace(value)?));
        }
        let store = &mut *self.store.borrow_mut();
        let walk = store.begin_walk();
        for (leaf, image) in images {
            let node = &mut store.nodes[leaf.0 as usize];
            (node.walk, node.image) = (walk, image.0);
        }
        Ok(walk)
    }

    /// Fixes the variables that are given a value.
    pub fn restrict(&self, dd: Dd, value_of: &dyn Fn(Variable) -> Option<u64>) -> Budgeted<Dd> {
        self.rebuild(dd, &Rebuild::Restrict(value_of))
    }

    /// Drops the tests that are decided if each variable is among these keys.
    pub fn narrow(&self, dd: Dd, keys_of: &Map<Variable, RangeInclusive<u64>>) -> Budgeted<Dd> {
        self.rebuild(dd, &Rebuild::Narrow(keys_of))
    }

    /// The values of the kept variables with which a diagram may come to test one that is sought.
    pub fn reads(
        &self,
        dd: Dd,
        is_sought: &dyn Fn(Variable) -> bool,
        is_kept: &dyn Fn(Variable) -> bool,
    ) -> Budgeted<Dd> {
        self.rebuild(dd, &Rebuild::Reads { is_sought, is_kept })
    }

    /// Fixes one variable.
    pub fn fix(&self, dd: Dd, variable: Variable, key: u64) -> Budgeted<Dd> {
        self.restrict(dd, &|other| (other == variable).then_some(key))
    }

    /// Turns a condition on storage at one end of a step into the same at the other.
    pub fn shift(&self, dd: Dd, to: VariableKind) -> Budgeted<Dd> {
        self.rebuild(dd, &Rebuild::Shift(to))
    }

    fn rebuild(&self, dd: Dd, how: &Rebuild) -> Budgeted<Dd> {
        self.compute(|store| {
            let walk = store.begin_walk();
            store.rebuild(dd.0, how, walk, 0)
        })
    }

    pub fn cases(&self, dd: Dd) -> Budgeted<Cases> {
        let mut cases = Cases::default();
        self.compute(|store| {
            cases = store.cases(dd.0, &mut HashMap::new(), 0);
            0
        })?;
        Ok(cases)
    }

    /// One way to satisfy a condition. `pick` chooses among the ranges that a variable can take.
    pub fn path(&self, dd: Dd, mut pick: impl FnMut(&[Constraint]) -> usize) -> Vec<Constraint> {
        let node_at = |id: u32| self.store.borrow().nodes[id as usize];
        let (mut id, mut path) = (dd.0, Vec::new());
        while id > 1 {
            let variable = Variable(node_at(id).variable);
            let (mut ranges, mut children, mut low) = (Vec::new(), Vec::new(), Some(0));
            while let Some(from) = low {
                let node = node_at(id);
                low = (node.variable == variable.0).then_some(node.cut);
                let (child, high) = low.map_or((id, u64::MAX), |cut| (node.below, cut - 1));
                if child != 0 {
                    children.push(child);
                    ranges.push(Constraint {
                        variable,
                        keys: from..=high,
                    });
                }
                id = node.above;
            }
            let picked = pick(&ranges);
            id = children[picked];
            path.push(ranges.swap_remove(picked));
        }
        path
    }
}

enum Rebuild<'a> {
    /// The leaves already bear their images.
    Graft,
    Restrict(&'a dyn Fn(Variable) -> Option<u64>),
    Narrow(&'a Map<Variable, RangeInclusive<u64>>),
    Shift(VariableKind),
    Reads {
        is_sought: &'a dyn Fn(Variable) -> bool,
        is_kept: &'a dyn Fn(Variable) -> bool,
    },
}

impl Store {
    fn rebuild(&mut self, id: u32, how: &Rebuild, walk: u32, depth: u32) -> u32 {
        let node = self.nodes[id as usize];
        if node.walk == walk {
            return node.image;
        }
        if node.variable == LEAF || !self.pay(depth) {
            return if let Rebuild::Reads { .. } = how {
                0
            } else {
                id
            };
        }
        let image = if let Rebuild::Restrict(value_of) = how
            && let Some(value) = value_of(Variable(node.variable))
        {
            self.rebuild(self.descend(id, value), how, walk, depth + 1)
        } else if let Rebuild::Narrow(keys_of) = how
            && let Some(keys) = keys_of.get(&Variable(node.variable))
            && (node.cut <= *keys.start() || node.cut > *keys.end())
        {
            let is_above = node.cut <= *keys.start();
            let branch = if is_above { node.above } else { node.below };
            self.rebuild(branch, how, walk, depth + 1)
        } else {
            let below = self.rebuild(node.below, how, walk, depth + 1);
            let above = self.rebuild(node.above, how, walk, depth + 1);
            let variable = Variable(node.variable);
            match how {
                Rebuild::Graft => self.graft(&node, below, above, depth),
                Rebuild::Reads { is_sought, .. } if is_sought(variable) => 1,
                Rebuild::Reads { is_kept, .. } if !is_kept(variable) => {
                    self.choose(below, 1, above, depth + 1)
                }
                Rebuild::Shift(to)
                    if variable.is(VariableKind::Before) || variable.is(VariableKind::After) =>
                {
                    self.test(variable.with_kind(*to).0, node.cut, below, above)
                }
                _ => self.test(node.variable, node.cut, below, above),
            }
        };
        let node = &mut self.nodes[id as usize];
        (node.walk, node.image) = (walk, image);
        image
    }

    /// Where a value of a node's variable leads.
    fn descend(&self, mut id: u32, value: u64) -> u32 {
        let variable = self.nodes[id as usize].variable;
        loop {
            let node = &self.nodes[id as usize];
            if node.variable != variable {
                return id;
            }
            id = if value < node.cut {
                node.below
            } else {
                node.above
            };
        }
    }

    fn cases(&mut self, id: u32, known: &mut HashMap<u32, Cases>, depth: u32) -> Cases {
        let Node {
            variable,
            cut,
            below,
            above,
            ..
        } = self.nodes[id as usize];
        if variable == LEAF {
            return Rc::new([(cut, Dd::TRUE)]);
        }
        if let Some(cases) = known.get(&id) {
            return cases.clone();
        }
        if !self.pay(depth) {
            return Cases::default();
        }
        let below = self.cases(below, known, depth + 1);
        let above = self.cases(above, known, depth + 1);
        let (mut below, mut above, mut merged) = (&below[..], &above[..], Vec::new());
        while let Some(value) = [below, above]
            .iter()
            .flat_map(|side| side.first())
            .map(|case| case.0)
            .min()
            && self.pay(0)
        {
            let [low, high] = [&mut below, &mut above].map(|side| match side {
                [(first, condition), rest @ ..] if *first == value => {
                    *side = rest;
                    condition.0
                }
                _ => 0,
            });
            merged.push((value, Dd(self.test(variable, cut, low, high))));
        }
        known.entry(id).or_insert(merged.into()).clone()
    }
}
