//! Describes the vars, with those that the compiler has added.

use std::collections::HashMap;

use fsm_layout::{self as layout, Table, Text, VarRole};
use index_vec::Idx;

use super::Describer;
use fsm_dsl_ir::model::{Machine, Target, TargetKind};

impl<T: Text> Describer<'_, T> {
    pub(super) fn vars(&self, machine: &Machine) -> Table<layout::Var<T>> {
        let of_rules = machine.rules.iter().filter_map(|rule| {
            let target = rule.target.as_ref()?;
            Some((rule.node, self.sources.one_line(rule.head), target))
        });
        let of_choices = machine.choices.iter().flat_map(|choice| {
            let arms = choice.arms.iter();
            arms.map(|arm| (choice.node, choice.decl.own_name().to_owned(), &arm.target))
        });
        let mut tallies = HashMap::new();
        for (node, head, target) in of_rules.chain(of_choices) {
            target.walk(&mut |target| {
                for arm in target.arms() {
                    for (name, var) in [("streak", arm.streak), ("missed", arm.missed)] {
                        let Some(var) = var else { continue };
                        let text = self.sources.one_line(arm.span);
                        let arm = [&*head, own_name(machine, &arm.target), &text];
                        tallies.insert(var, (machine.shown_as(node), name, arm.map(self.text)));
                    }
                }
            });
        }
        let vars = machine.vars.iter_enumerated().map(|(id, var)| {
            let (owner, name, role) = match tallies.remove(&id) {
                Some((owner, name, arm)) => (owner, name, VarRole::Tally(arm)),
                None if var.is_hidden => (var.owner, var.decl.own_name(), VarRole::Sequence),
                None => (var.owner, var.decl.own_name(), VarRole::Declared),
            };
            layout::Var {
                owner: owner.index(),
                name: (self.text)(name),
                ty: self.slot(&var.decl, var.ty).1,
                role,
            }
        });
        vars.collect()
    }
}

/// A name for a target that neither a namesake nor an edit to its arms can change.
fn own_name<'a>(machine: &'a Machine, target: &Target) -> &'a str {
    match &target.kind {
        TargetKind::State(to) => machine.nodes[to.state].decl.own_name(),
        TargetKind::Choice(id) => machine.choices[*id].decl.own_name(),
        TargetKind::Pick(_) => "pick",
        TargetKind::Best(_) => "best",
        TargetKind::Stay | TargetKind::Onward(_) => "stay",
    }
}
