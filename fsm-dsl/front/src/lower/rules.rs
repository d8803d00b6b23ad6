//! The search for rules: outside in, top to bottom.

use super::builder::{Builder, Pass, always_returns, branch};
use super::decisions::Decision;
use super::reach::containers;
use fsm_dsl_ir::model::{EventId, NodeId, RuleId, TargetKind, Trigger};
use fsm_dsl_ir::program::{Block, Expr, Note, Occasion, Place, ProcId, Stmt, TempRole};
use fsm_dsl_ir::sorted::Map;

/// Past this many, whether a rule's target is active is found by code that all rules share.
const MOST_TESTED_IN_PLACE: usize = 8;

/// The rules that one search tries, by node.
pub(super) type Tried = Map<NodeId, Vec<RuleId>>;

/// A rule's part in its state's holds.
#[derive(Clone, Copy)]
struct Holds {
    /// An earlier rule of the state may have held.
    follows_one: bool,
    /// A later rule of the state is passed over if this one holds.
    precedes_one: bool,
}

/// What a rule does with its target, whether that is written or is a route.
struct Way {
    resolve: Block,
    exits: Block,
    /// The blocks of the arms that it took.
    conclude: Block,
    entries: Block,
    leads_inside: Expr,
    is_active: Expr,
    stays: Expr,
}

impl Builder<'_> {
    pub fn search(&mut self, verb: &str, event: Option<EventId>, tried: &Tried) -> ProcId {
        let nodes: Vec<_> = tried.iter().map(|(node, _)| *node).collect();
        let (mut ordinary, mut defaults) = (Tried::default(), Tried::default());
        let mut is_of_tick = false;
        for &(node, ref rules) in tried.iter() {
            for &rule in rules {
                let part = if self.machine.rules[rule].is_default {
                    &mut defaults
                } else {
                    &mut ordinary
                };
                part.get_or_default(node).push(rule);
                is_of_tick = self.program.rules[rule].occasion == Occasion::Tick;
            }
        }
        let pass = Pass {
            verb,
            event,
            is_of_tick,
            defaults: Some(&defaults),
        };
        let body = self.over_active(&pass, NodeId::ROOT, &nodes, &mut |this, node| {
            let block = ordinary
                .get(&node)
                .map(|rules| this.rules(rules))
                .unwrap_or_default();
            if is_of_tick {
                this.program.own[node].poll.clone_from(&block);
            }
            block
        });
        self.proc(verb.to_owned(), event, body)
    }

    /// Follows the search in and inside a node with its `default on` rules.
    pub fn with_defaults(&mut self, node: NodeId, search: Block, rules: &[RuleId]) -> Block {
        let handled = TempRole::Handled(node);
        let mut block = [vec![self.set(handled, Expr::FALSE)], search].concat();
        for &rule in rules {
            if !always_returns(&block) {
                let tried = self.rules(&[rule]);
                block.extend(branch(!self.get(handled), tried, Vec::new()));
            }
        }
        block
    }

    fn rules(&mut self, rules: &[RuleId]) -> Block {
        let first_hold = rules
            .iter()
            .position(|&rule| self.can_hold(rule))
            .unwrap_or(rules.len());
        let last_passed = rules
            .iter()
            .rposition(|&rule| self.can_be_passed_over(rule))
            .unwrap_or(0);
        let mut block = Vec::new();
        if first_hold < last_passed {
            block.push(self.set(TempRole::Holding, Expr::FALSE));
        }
        let is_tick = self.program.rules[rules[0]].occasion == Occasion::Tick;
        let mut position = 0;
        let runs = rules.chunk_by(|a, b| self.slot_of.get(a).or(self.slot_of.get(b)).is_none());
        for run in runs.collect::<Vec<_>>() {
            let mut code = Vec::new();
            for &rule in run {
                let holds = Holds {
                    follows_one: first_hold < position,
                    precedes_one: position < last_passed,
                };
                position += 1;
                if !always_returns(&code) {
                    code.extend(self.rule(rule, holds));
                }
            }
            let is_polled = is_tick && self.slot_of.get(&run[0]).is_none();
            block.extend(if is_polled {
                self.polled_turn(code)
            } else {
                code
            });
        }
        block
    }

    fn can_hold(&self, id: RuleId) -> bool {
        let (machine, rule) = (self.machine, &self.machine.rules[id]);
        let around = self.reach[id]
            .destinations
            .iter()
            .any(|to| machine.contains(to.state, rule.node));
        self.can_be_passed_over(id) || (rule.holds() && around)
    }

    fn can_be_passed_over(&self, id: RuleId) -> bool {
        let (machine, rule) = (self.machine, &self.machine.rules[id]);
        rule.holds()
            && self.reach[id]
                .destinations
                .iter()
                .any(|to| machine.strictly_contains(rule.node, to.state))
    }

    fn rule(&mut self, id: RuleId, holds: Holds) -> Block {
        let (machine, rule, reach) = (self.machine, &self.machine.rules[id], &self.reach[id]);
        let mut condition = self.condition(id);
        let is_timed = self.program.rules[id].slot.is_some();
        // A timed rule has its moment even if its guard is never true.
        if condition == Expr::FALSE && !is_timed {
            return Vec::new();
        }
        let way = self.way(id);
        let mut outcome = self.fire(id, &way);

        if is_timed {
            return self.timed_turn(id, [way.resolve, outcome].concat());
        }
        if self.can_hold(id) {
            let mut held = vec![Stmt::Note(Note::Held(id))];
            if holds.precedes_one {
                held.push(self.set(TempRole::Holding, Expr::TRUE));
            }
            outcome = branch(way.is_active, held, outcome);
        }
        if holds.follows_one && self.can_be_passed_over(id) {
            let holding = self.get(TempRole::Holding);
            // A rule that can only lead inside is passed over before it draws on chance.
            if !reach.names_stay
                && reach
                    .destinations
                    .iter()
                    .all(|to| machine.strictly_contains(rule.node, to.state))
            {
                condition = Expr::all([!holding, condition]);
            } else {
                outcome = branch(!Expr::all([holding, way.leads_inside]), outcome, Vec::new());
            }
        }
        branch(condition, [way.resolve, outcome].concat(), Vec::new())
    }

    /// Whether the rule matches and its guard is true.
    fn condition(&mut self, id: RuleId) -> Expr {
        let guard = self
            .sample_of(id)
            .unwrap_or_else(|| self.program.rules[id].guard.clone());
        Expr::all([self.program.rules[id].due.clone(), guard])
    }

    fn way(&mut self, id: RuleId) -> Way {
        let (machine, rule, reach) = (self.machine, &self.machine.rules[id], &self.reach[id]);
        let source = rule.node;
        let is_active = |state| match state {
            _ if machine.contains(state, source) => Expr::TRUE,
            _ if machine.contains(source, state) => Expr::In(state),
            _ => Expr::FALSE,
        };
        let nowhere = Way {
            resolve: Vec::new(),
            exits: Vec::new(),
            conclude: Vec::new(),
            entries: Vec::new(),
            leads_inside: Expr::FALSE,
            is_active: Expr::FALSE,
            stays: Expr::FALSE,
        };
        match rule.target.as_ref().map(|target| (target, &target.kind)) {
            None | Some((_, TargetKind::Stay)) => Way {
                stays: Expr::TRUE,
                ..nowhere
            },
            Some((_, &TargetKind::State(to))) => Way {
                exits: self.depart_from(source, to),
                entries: self.arrive(&containers(machine, source, to.state), to),
                leads_inside: if machine.strictly_contains(source, to.state) {
                    Expr::TRUE
                } else {
                    Expr::FALSE
                },
                is_active: is_active(to.state),
                ..nowhere
            },
            Some((_, TargetKind::Onward(_))) => Way {
                exits: self.exit(machine.shown_as(source), source),
                ..nowhere
            },
            Some((target, TargetKind::Pick(_) | TargetKind::Best(_) | TargetKind::Choice(_))) => {
                let (exits, entries) = self.follow_route();
                let Decision {
                    mut resolve,
                    conclude,
                } = self.decision(target);
                let may_be_active = reach
                    .destinations
                    .iter()
                    .filter(|to| rule.holds() && is_active(to.state) != Expr::FALSE);
                let may_be_active: Vec<_> = may_be_active.collect();
                let is_active = if may_be_active.len() > MOST_TESTED_IN_PLACE {
                    resolve.extend(self.test_route());
                    self.get(TempRole::RouteIsActive)
                } else {
                    let routes = may_be_active.into_iter();
                    Expr::any(
                        routes.map(|&to| Expr::all([self.route_is(Some(to)), is_active(to.state)])),
                    )
                };
                Way {
                    resolve,
                    exits,
                    conclude,
                    entries,
                    leads_inside: self.route_leads_inside(source, reach),
                    is_active,
                    stays: if reach.can_stay {
                        self.route_is(None)
                    } else {
                        Expr::FALSE
                    },
                }
            }
        }
    }

    fn fire(&mut self, id: RuleId, way: &Way) -> Block {
        let rule = &self.machine.rules[id];
        let mut block = vec![Stmt::Note(Note::Fired(id))];
        block.extend(
            self.flag_of
                .get(&id)
                .map(|&flag| Stmt::Set(Place::Flag(flag), Expr::TRUE)),
        );
        for node in self.machine.lineage(rule.node) {
            if self
                .defaults
                .contains(&(node, self.program.rules[id].occasion))
            {
                block.push(self.set(TempRole::Handled(node), Expr::TRUE));
            }
        }
        block.extend_from_slice(&way.exits);
        block.extend(self.block(&rule.block));
        block.extend_from_slice(&way.conclude);
        block.extend_from_slice(&way.entries);
        let is_still_here = Expr::any([way.stays.clone(), way.leads_inside.clone()]);
        match rule.trigger {
            // Last, as on entry, so that the next wait sees what the block assigned.
            Trigger::Every(_) => {
                let again = self.start_wait(id).into_iter().collect();
                block.extend(branch(is_still_here, again, Vec::new()));
            }
            Trigger::When(_) | Trigger::Else
                if rule.target.is_some() && is_still_here != Expr::FALSE =>
            {
                block.extend(self.skip_after(id));
            }
            _ => {}
        }
        if self.machine.nodes[rule.node].step.is_some() && !rule.goes_onward() {
            // A `->` that stays leaves the search to the rule that goes on with the sequence.
            block.extend(branch(!way.stays.clone(), vec![Stmt::Return], Vec::new()));
        } else if rule.target.is_some() {
            block.push(Stmt::Return);
        }
        block
    }
}
