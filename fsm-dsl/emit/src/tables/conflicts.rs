//! Keeps one region from acting alone where that would wake another in the same tick.

use fsm_dsl_ir::model::NodeId;
use fsm_dsl_ir::program::{Expr, RegionId};

use super::specialise::{Decision, ORDINARY, Phased};
use super::tree::Tree;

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
        // Regions are polled in order, and all of them before any update.
        ends.iter().any(|end| {
            all.meets(&end.writes.all) || watcher.region > region && polls.meets(&end.writes.polls)
        })
    });
    let is_disturbed = Expr::any(disturbed.map(|watcher| Expr::In(watcher.cursor)));
    Tree::test(is_disturbed, ORDINARY, decision.clone())
}
