//! Choices and picks. They set the step's route, and the move then follows it, so that neither a
//! choice nor a rule's block is pasted once for each state that it can lead to.

use std::collections::BTreeSet;

use index_vec::{Idx, IndexVec};

use super::builder::{Builder, Shared, always_returns, branch};
use super::reach::{Reach, always_picks, containers};
use fsm_dsl_ir::model::{
    ChoiceId, Destination, Machine, NodeId, RuleId, Target, TargetKind, Trigger, Wait,
};
use fsm_dsl_ir::program::{Block, Expr, Note, RouteId, Stmt};

pub(super) fn of_rules(
    machine: &Machine,
    reach: &IndexVec<RuleId, Reach>,
) -> IndexVec<RouteId, Option<Destination>> {
    let mut routes = BTreeSet::new();
    for (rule, reach) in machine.rules.iter().zip(reach) {
        if let Some(Target {
            kind: TargetKind::Pick(_) | TargetKind::Choice(_),
            ..
        }) = rule.target
        {
            routes.insert(None);
            routes.extend(reach.destinations.iter().copied().map(Some));
        }
    }
    routes.into_iter().collect()
}

/// Goes by what is written, so that an edit which makes a rule dead does not change the API.
pub(super) fn uses_chance(machine: &Machine) -> bool {
    machine.rules.iter().any(|rule| {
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

impl Builder<'_> {
    /// Sets the route to where the target leads now.
    pub fn resolve(&mut self, target: &Target) -> Block {
        match &target.kind {
            TargetKind::State(destination) => vec![Stmt::SetRoute(self.route(Some(*destination)))],
            TargetKind::Stay => vec![Stmt::SetRoute(self.route(None))],
            TargetKind::Choice(choice) => self.choose(*choice),
            TargetKind::Pick(arms) => {
                let no_weight = if always_picks(arms) {
                    Vec::new()
                } else {
                    vec![Stmt::SetRoute(self.route(None))]
                };
                let arms = arms
                    .iter()
                    .map(|(weight, arm)| (self.program.expr(weight), self.resolve(arm)));
                vec![Stmt::Pick(arms.collect(), no_weight)]
            }
        }
    }

    fn choose(&mut self, id: ChoiceId) -> Block {
        let choice = &self.machine.choices[id];
        self.shared(Shared::Choose(id), |this| {
            let mut block = Vec::new();
            for (position, arm) in choice.arms.iter().enumerate() {
                let condition = arm
                    .condition
                    .as_ref()
                    .map_or(Expr::TRUE, |condition| this.program.expr(condition));
                if condition != Expr::FALSE && !always_returns(&block) {
                    let taken = [
                        vec![Stmt::Note(Note::Chose(id, position))],
                        this.resolve(&arm.target),
                        vec![Stmt::Return],
                    ];
                    block.extend(branch(condition, taken.concat(), Vec::new()));
                }
            }
            (format!("choose {}", choice.decl.name), block)
        })
    }

    /// The exits and the entries of a move by a rule of `source`; nothing if the route is `stay`.
    pub fn follow_route(&mut self, source: NodeId, destinations: &[Destination]) -> (Block, Block) {
        let ways: Vec<_> = destinations
            .iter()
            .map(|&to| {
                (
                    self.route(Some(to)),
                    containers(self.machine, source, to.state),
                )
            })
            .collect();
        let dispatch =
            |this: &mut Self, name: &str, half: fn(&mut Self, &[NodeId], Destination) -> Block| {
                let arms: Vec<_> = ways
                    .iter()
                    .zip(destinations)
                    .map(|((route, around), &to)| (*route, half(this, around, to)))
                    .collect();
                (
                    name.to_owned(),
                    if arms.is_empty() {
                        Vec::new()
                    } else {
                        vec![Stmt::MatchRoute(arms)]
                    },
                )
            };
        let exits = self.shared(Shared::DepartByRoute(ways.clone()), |this| {
            dispatch(this, "make way for route", Self::depart)
        });
        let entries = self.shared(Shared::ArriveByRoute(ways.clone()), |this| {
            dispatch(this, "follow route", Self::arrive)
        });
        (exits, entries)
    }

    pub fn route_is(&self, route: Option<Destination>) -> Expr {
        let route = self.route(route);
        Expr::RouteIn(route..RouteId::from_usize(route.index() + 1))
    }

    /// Whether the route leads strictly inside `node`, given that it is one of `reach`.
    pub fn route_leads_inside(&self, node: NodeId, reach: &Reach) -> Expr {
        let inside: Vec<_> = reach
            .destinations
            .iter()
            .filter(|to| self.machine.strictly_contains(node, to.state))
            .collect();
        match (inside.first(), inside.last()) {
            _ if inside.len() == reach.destinations.len() && !reach.can_stay => Expr::TRUE,
            (Some(&&first), Some(&&last)) => Expr::RouteIn(
                self.route(Some(first))..RouteId::from_usize(self.route(Some(last)).index() + 1),
            ),
            _ => Expr::FALSE,
        }
    }

    fn route(&self, route: Option<Destination>) -> RouteId {
        RouteId::from_usize(
            self.program
                .routes
                .raw
                .partition_point(|other| *other < route),
        )
    }
}
