//! The members of a machine, a state or a region.

use crate::declarations::Locals;
use crate::exprs::Scope;
use crate::machine::Writer;
use crate::rules::Rules;
use crate::sequence::{self, clip_line};
use crate::tree::{Kind, Tree};
use crate::{Mix, braced, one_in, one_of};

impl Writer {
    pub fn members(&mut self, rules: &mut Rules, outer: &Scope, id: usize) -> Vec<String> {
        let tree = rules.tree;
        let node = &tree.nodes[id];
        let mut lines = self.settings(tree, id);
        let scope = &self.declare_in(tree, id, outer, &mut lines).inside(outer);
        let is_machines = tree.prefix.is_empty();
        if let Some(clip) = &node.clip {
            lines.push(clip_line(clip));
            // Every heir of an abstract state may replace its clip.
            self.interface
                .clips
                .extend((is_machines || id > 0).then(|| clip.0.clone()));
        }

        // Each copy of an abstract state has the choice, so its name must be the nearest.
        if node.kind != Kind::Final && (is_machines || id == 0) && one_in(&mut self.rng, 6) {
            lines.push(rules.choice(&mut self.rng, id));
        }
        let may_pause = scope.sugar.clocks && scope.mix != Mix::OnlyTimed;
        if may_pause && node.kind != Kind::Final && node.base.is_none() && one_in(&mut self.rng, 6)
        {
            lines.push(format!("pause while {}", scope.guard(&mut self.rng)));
        }
        let mut behaviour = self.behaviour(rules, scope, id);
        behaviour.retain(|line| node.base.is_none() || !line.starts_with("else"));
        lines.extend(behaviour);
        if node.base.is_some() {
            lines.extend(self.extend_inherited_child(rules, scope, id));
            return lines;
        }
        if node.has_sequence {
            let clips = &mut self.interface.clips;
            lines.extend(sequence::generate(&mut self.rng, rules, scope, id, clips));
        }
        for &child in &node.children {
            let members = self.members(rules, scope, child);
            lines.extend(braced(&self.head(tree, child), members));
        }
        if self.has_heir
            && is_machines
            && node.kind == Kind::State
            && one_in(&mut self.rng, if scope.shape.sugar { 2 } else { 3 })
        {
            let is_plain = node.children.is_empty() && node.clip.is_none() && !node.has_sequence;
            let is_replaced = is_plain && (self.rng.bool() || scope.shape.sugar);
            let is_replaced = is_replaced && !lines.iter().any(|line| line.starts_with("choice"));
            let added = if is_replaced {
                braced(
                    &format!("override state {}", node.name),
                    self.behaviour(rules, outer, id),
                )
            } else {
                self.extension(rules, scope, id)
            };
            self.heir_lines.extend(added);
        }
        lines
    }

    fn head(&self, tree: &Tree, id: usize) -> String {
        let node = &tree.nodes[id];
        let keyword = match node.kind {
            Kind::Machine | Kind::State if node.is_marked_initial => "initial state",
            Kind::Machine | Kind::State => "state",
            Kind::Final => "final state",
            Kind::Region => "region",
            Kind::OneWay => "one_way region",
        };
        match node.base {
            Some(base) => format!(
                "{keyword} {} extends {}",
                node.own_name(),
                self.bases[base].0
            ),
            None => format!("{keyword} {}", node.own_name()),
        }
    }

    /// What a state declares or inherits.
    fn declare_in(
        &mut self,
        tree: &Tree,
        id: usize,
        outer: &Scope,
        lines: &mut Vec<String>,
    ) -> Locals {
        let node = &tree.nodes[id];
        match node.base {
            Some(base) => {
                let locals = self.bases[base].1.clone();
                if let Some((name, ty)) = locals.param.as_ref().filter(|_| self.rng.bool()) {
                    let value = ty.literal(&mut self.rng);
                    lines.push(format!("param {name}: {} = {value}", ty.name()));
                }
                locals
            }
            None if outer.sugar.reuse && node.kind == Kind::State && one_in(&mut self.rng, 5) => {
                self.locals(outer, &format!("s{}{id}", tree.prefix), lines)
            }
            None => Locals::default(),
        }
    }

    fn extend_inherited_child(&mut self, rules: &Rules, scope: &Scope, id: usize) -> Vec<String> {
        let nodes = &rules.tree.nodes;
        match self.rng.choice(&nodes[id].children) {
            Some(&child) if nodes[child].kind == Kind::State && one_in(&mut self.rng, 3) => {
                self.extension(rules, scope, child)
            }
            _ => Vec::new(),
        }
    }

    fn extension(&mut self, rules: &Rules, scope: &Scope, id: usize) -> Vec<String> {
        let mut added = self.behaviour(rules, scope, id);
        added.retain(|line| !line.starts_with("else"));
        let own_name = rules.tree.nodes[id].own_name();
        braced(&format!("extend state {own_name}"), added)
    }

    fn settings(&mut self, tree: &Tree, id: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (param, ty) in &self.params {
            let is_taken = self
                .setters
                .iter()
                .any(|(other, node)| other == param && tree.are_parallel(*node, id));
            if !is_taken && self.rng.u8(..4) == 0 {
                let mut vars = self.scope.vars.iter().filter(|_| self.scope.shape.queries);
                let value = match vars.find(|(_, other)| other == ty) {
                    Some((var, _)) => var,
                    None => ty.wild_literal(&mut self.rng),
                };
                lines.push(format!("with {param} = {value}"));
                self.setters.push((param.clone(), id));
            }
        }
        lines
    }

    fn behaviour(&mut self, rules: &Rules, scope: &Scope, id: usize) -> Vec<String> {
        let (node, rng) = (&rules.tree.nodes[id], &mut self.rng);
        let mut lines = Vec::new();
        let may_update = node.kind != Kind::Final && self.scope.mix != Mix::OnlyTimed;
        for keyword in ["enter", "exit", "update"] {
            let mut scope = scope.in_state(rules.tree.can_be_done(id));
            if keyword != "update" {
                scope = scope.drawing().seldom_raising(rng);
            }
            if rng.u8(..if keyword == "update" { 8 } else { 3 }) == 0
                && (keyword != "update" || may_update)
            {
                lines.push(format!("{keyword} {}", scope.block(rng, 1)));
            }
        }
        let count = match node.kind {
            Kind::Final => 0,
            // Few, so that they leave the steps time to run.
            _ if node.has_sequence || node.base.is_some() => rng.usize(usize::from(id > 0)..=2),
            _ if node.children.is_empty() => rng.usize(1..=3),
            _ => one_of(rng, &[0, 0, 1, 1, 2, 3]),
        };
        lines.extend((1..=count).map(|position| rules.rule(rng, scope, id, position == count)));
        lines
    }
}
