//! Keeps one region from acting alone where that would wake another in the same tick.

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{Expr, RegionId};

use super::specialise::{Decision, End, ORDINARY, Phased};
use super::tree::Tree;
use crate::footprint::Part;

/// A resting cursor, and what must not change if its region is to stay quiet there.
pub(super) struct Watcher {
    pub region: RegionId,
    pub cursor: NodeId,
    pub watched: Phased,
}

/// The decision of one of `region`'s cursors, with the ordinary tick where it disturbs a watcher.
pub(super) fn guard(decision: &Decision, region: RegionId, watchers: &[&Watcher]) -> Decision {
    if let Some((condition, then, otherwise)) = decision.as_test() {
        let [then, otherwise] = [then, otherwise].map(|arm| guard(arm, region, watchers));
        return Tree::test(condition.clone(), then, otherwise);
    }
    let ends = Vec::from_iter(decision.leaves().into_iter().flatten());
    let disturbed = watchers.iter().filter(|watcher| {
        let Phased { polls, all } = &watcher.watched;
        // Regions are polled in order, and all of them before any event is offered or update runs.
        ends.iter().any(
            |End {
                 writes,
                 has_offered,
                 ..
             }| {
                let has_no_turn =
                    !has_offered && writes.all.0.contains(&Part::Node(watcher.cursor));
                let is_later = watcher.region > region;
                !has_no_turn && (all.meets(&writes.all) || is_later && polls.meets(&writes.polls))
            },
        )
    });
    let is_disturbed = Expr::any(disturbed.map(|watcher| Expr::In(watcher.cursor)));
    Tree::test(is_disturbed, ORDINARY, decision.clone())
}
