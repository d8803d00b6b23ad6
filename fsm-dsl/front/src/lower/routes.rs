//! Moves along the step's route, which a decision has set.

use index_vec::{Idx, IndexVec, index_vec};

use super::builder::{Builder, Shared};
use super::reach::{Reach, containers, takes_route};
use fsm_dsl_ir::model::{Destination, NodeId};
use fsm_dsl_ir::program::{Block, Expr, RouteId, Stmt, TempRole};

impl Builder<'_> {
    /// The exits and the entries of a move along the route; nothing if that is `stay`. All rules
    /// share them, since sets of destinations can overlap in more ways than there are rules.
    pub fn follow_route(&mut self) -> (Block, Block) {
        let exits = self.shared(Shared::DepartByRoute, |this| {
            ("make way for route".to_owned(), this.by_route(Self::depart))
        });
        let entries = self.shared(Shared::ArriveByRoute, |this| {
            ("follow route".to_owned(), this.by_route(Self::arrive))
        });
        (exits, entries)
    }

    /// Sets [`TempRole::RouteIsActive`].
    pub fn test_route(&mut self) -> Block {
        self.shared(Shared::TestRoute, |this| {
            let mut block = vec![this.set(TempRole::RouteIsActive, Expr::FALSE)];
            block.extend(this.by_route(|this, _, to| {
                vec![this.set(TempRole::RouteIsActive, Expr::In(to.state))]
            }));
            ("test route".to_owned(), block)
        })
    }

    /// Code for each route that leads anywhere, given the containers that its move can have.
    fn by_route(&mut self, code: fn(&mut Self, &[NodeId], Destination) -> Block) -> Block {
        let machine = self.machine;
        let mut ways: IndexVec<RouteId, Vec<NodeId>> =
            index_vec![Vec::new(); self.program.routes.len()];
        for (rule, reach) in machine
            .rules
            .iter()
            .zip(self.reach)
            .filter(|(rule, _)| takes_route(rule))
        {
            for &to in &reach.destinations {
                let known = &mut ways[self.route(Some(to))];
                for container in containers(machine, rule.node, to.state) {
                    // Deepest first.
                    if let Err(at) = known.binary_search_by(|other| container.cmp(other)) {
                        known.insert(at, container);
                    }
                }
            }
        }
        let mut arms = Vec::new();
        for (route, around) in ways.iter_enumerated() {
            if let Some(to) = self.program.routes[route] {
                arms.push((route, code(self, around, to)));
            }
        }
        if arms.is_empty() {
            Vec::new()
        } else {
            vec![Stmt::MatchRoute(arms)]
        }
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

    pub fn route(&self, route: Option<Destination>) -> RouteId {
        RouteId::from_usize(
            self.program
                .routes
                .raw
                .partition_point(|other| *other < route),
        )
    }
}
