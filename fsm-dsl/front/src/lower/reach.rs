//! Where each rule can lead, and which node each of its moves happens in.

use fsm_dsl_ir::model::{Rule, Trigger, Wait};
use fsm_dsl_ir::program::RouteId;
use fsm_dsl_ir::sorted::Set;
use index_vec::IndexVec;

use fsm_dsl_ir::model::{Destination, ExprKind, Machine, NodeId, RuleId, Target, TargetKind};

/// Every outcome of a rule's choices and picks.
#[derive(Default)]
pub(super) struct Reach {
    pub destinations: Vec<Destination>,
    /// A `stay` is written.
    pub names_stay: bool,
    /// A `stay` is written, or a `pick` or `best` may find no arm.
    pub can_stay: bool,
}

pub(super) fn of_rules(machine: &Machine) -> IndexVec<RuleId, Reach> {
    let of_target = |target: &Target| {
        let mut names_stay = false;
        machine.walk_target(target, &mut |it| {
            names_stay |= matches!(it.kind, TargetKind::Stay)
        });
        Reach {
            destinations: machine.destinations(target),
            names_stay,
            can_stay: machine.can_stay(target),
        }
    };
    machine
        .rules
        .iter()
        .map(|rule| rule.target.as_ref().map(of_target).unwrap_or_default())
        .collect()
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

/// The states that a rule in one of their regions can exit.
pub(super) fn left_from_inside(machine: &Machine, reach: &IndexVec<RuleId, Reach>) -> Set<NodeId> {
    let mut states = Set::default();
    for (rule, reach) in machine.rules.iter().zip(reach) {
        states.extend(machine.lineage(rule.node).skip(1).filter(|&state| {
            machine.nodes[state].has_regions()
                && reach
                    .destinations
                    .iter()
                    .any(|to| !machine.strictly_contains(state, to.state))
        }));
    }
    states
}

/// Where the choices and picks can lead.
pub(super) fn routes(
    machine: &Machine,
    reach: &IndexVec<RuleId, Reach>,
) -> IndexVec<RouteId, Option<Destination>> {
    let mut routes = Set::default();
    for (rule, reach) in machine.rules.iter().zip(reach) {
        if takes_route(rule) {
            routes.insert(None);
            routes.extend(reach.destinations.iter().copied().map(Some));
        }
    }
    routes.to_vec().into()
}

pub(super) fn takes_route(rule: &Rule) -> bool {
    let kind = rule.target.as_ref().map(|target| &target.kind);
    matches!(
        kind,
        Some(TargetKind::Pick(_) | TargetKind::Best(_) | TargetKind::Choice(_))
    )
}

/// Goes by what is written, so that an edit which makes a rule dead does not change the API.
pub(super) fn uses_chance(machine: &Machine) -> bool {
    let mut has_random = false;
    machine.walk_exprs(&mut |expr| {
        has_random |= expr
            .find(&|it| matches!(it.kind, ExprKind::Random(_)))
            .is_some()
    });
    has_random
        || machine.rules.iter().any(|rule| {
            let mut draws = matches!(
                rule.trigger,
                Trigger::After(Wait::Between(..)) | Trigger::Every(Wait::Between(..))
            );
            if let Some(target) = &rule.target {
                machine.walk_target(target, &mut |target| {
                    draws |= matches!(target.kind, TargetKind::Pick(_))
                });
            }
            draws
        })
}
