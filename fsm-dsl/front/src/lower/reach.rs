//! Where each rule can lead, and which node each of its moves happens in.

use index_vec::IndexVec;

use fsm_dsl_ir::model::{
    Destination, Expr, ExprKind, Machine, NodeId, RuleId, Target, TargetKind, Value,
};

/// Every outcome of a rule's choices and picks.
#[derive(Default)]
pub(super) struct Reach {
    pub destinations: Vec<Destination>,
    /// A `stay` is written.
    pub names_stay: bool,
    /// A `stay` is written, or a pick may have no weight above zero.
    pub can_stay: bool,
}

pub(super) fn of_rules(machine: &Machine) -> IndexVec<RuleId, Reach> {
    let of_target = |target: &Target| {
        let mut reach = Reach {
            destinations: machine.destinations(target),
            ..Reach::default()
        };
        machine.walk_target(target, &mut |target| match &target.kind {
            TargetKind::Stay => reach.names_stay = true,
            TargetKind::Pick(arms) => reach.can_stay |= !always_picks(arms),
            TargetKind::State(_) | TargetKind::Choice(_) => {}
        });
        reach.can_stay |= reach.names_stay;
        reach
    };
    machine
        .rules
        .iter()
        .map(|rule| rule.target.as_ref().map(of_target).unwrap_or_default())
        .collect()
}

pub(super) fn always_picks(arms: &[(Expr, Target)]) -> bool {
    arms.iter()
        .any(|(weight, _)| matches!(weight.kind, ExprKind::Const(Value::Int(1..))))
}

/// The nodes that can be the deepest active one strictly around `target` when a rule of `source`
/// fires, deepest first. The last is always active. Each has child states, not regions.
pub(super) fn containers(machine: &Machine, source: NodeId, target: NodeId) -> Vec<NodeId> {
    let mut found = Vec::new();
    for node in machine.lineage(target).skip(1) {
        let can_be_active = machine.contains(source, node) || machine.contains(node, source);
        if can_be_active && !machine.nodes[node].has_regions() {
            found.push(node);
        }
        if machine.contains(node, source) {
            break;
        }
    }
    found
}
