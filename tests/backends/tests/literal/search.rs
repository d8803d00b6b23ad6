//! The manual's "The search", and the queue of what is raised.

use fsm_dsl::model::{
    Destination, NodeId, Rule, RuleId, Signal, Step, Target, TargetKind, Trigger,
};

use super::Literal;
use super::decisions::Route;
use super::phrases::Sampled;
use super::time::Cause;

pub enum Raised {
    Event(Signal),
    Done(NodeId),
}

/// Which rules a search tries.
#[derive(Clone, Copy)]
pub enum Search<'a> {
    /// The timed rules of one moment, and in the first search the polled ones.
    Tick {
        is_first: bool,
    },
    Signal(&'a Signal),
    Done(NodeId),
}

/// What has come of a node's rules in one search.
#[derive(Default)]
struct Progress {
    has_held: bool,
    has_fired: bool,
    has_ended: bool,
}

impl Literal<'_> {
    pub(super) fn raise_done(&mut self, node: NodeId) {
        let machine = self.machine;
        let mut rules = machine.nodes[node].rules.iter();
        if rules.any(|&rule| matches!(machine.rules[rule].trigger, Trigger::Done)) {
            self.raised.push_back((Raised::Done(node), self.cause));
        }
    }

    pub(super) fn offer_raised(&mut self) {
        let mut offered = 0;
        while let Some((raised, cause)) = self
            .raised
            .pop_front()
            .filter(|_| !self.is_done(NodeId::ROOT))
        {
            self.cause = cause;
            match raised {
                Raised::Event(signal) => self.offer(&signal),
                Raised::Done(node) => _ = self.search(NodeId::ROOT, Search::Done(node)),
            }
            offered += 1;
        }
        self.most_raised = self.most_raised.max(offered);
    }

    pub(super) fn offer(&mut self, signal: &Signal) {
        if let Signal::Event(_, payload) = signal {
            self.payload.clone_from(payload);
        }
        self.search(NodeId::ROOT, Search::Signal(signal));
    }

    /// Gives whether a rule fired in the node or inside it.
    pub(super) fn search(&mut self, node: NodeId, search: Search) -> bool {
        if matches!(search, Search::Tick { .. }) && self.is_paused(node) {
            return false;
        }
        let (machine, visit) = (self.machine, self.active[&node]);
        let goes_on =
            |this: &Self| this.active.get(&node) == Some(&visit) && !this.is_done(NodeId::ROOT);
        let rules = machine.nodes[node].rules.iter();
        let (defaults, others): (Vec<_>, Vec<_>) =
            rules.partition(|&&id| machine.rules[id].is_default);
        let mut progress = Progress::default();
        for id in others {
            self.try_rule(id, search, &mut progress);
            if progress.has_ended {
                return true;
            }
        }
        for child in self.active_children(node) {
            if goes_on(self) {
                progress.has_fired |= self.search(child, search);
            }
        }
        for id in defaults {
            if progress.has_fired {
                let is_for_it = matches!(
                    (&machine.rules[id].trigger, search),
                    (Trigger::Event(event), Search::Signal(Signal::Event(sent, _))) if event == sent
                );
                self.note("default on, giving way", is_for_it);
            } else {
                self.try_rule(id, search, &mut progress);
            }
        }
        progress.has_fired
    }

    fn try_rule(&mut self, id: RuleId, search: Search, progress: &mut Progress) {
        let machine = self.machine;
        let rule = &machine.rules[id];
        let visit = self.active[&rule.node];
        let is_polled = matches!(rule.trigger, Trigger::When(_) | Trigger::Else);
        let is_inside = |to: &Destination| machine.strictly_contains(rule.node, to.state);
        let leads_inside = |target: &Target| {
            let mut names_stay = false;
            machine.walk_target(target, &mut |target| {
                names_stay |= matches!(target.kind, TargetKind::Stay)
            });
            !names_stay && machine.destinations(target).iter().all(is_inside)
        };
        if (is_polled && progress.has_held && rule.target.as_ref().is_some_and(leads_inside))
            || !self.is_tried(id, search)
            || rule
                .guard
                .as_ref()
                .is_some_and(|guard| !self.eval(guard).is_true())
        {
            return;
        }
        let mut route = Route::of(&rule.block);
        if let Some(target) = &rule.target {
            self.resolve(target, &mut route);
        }
        let holds = |to: Destination| {
            self.active.contains_key(&to.state) || (progress.has_held && is_inside(&to))
        };
        if is_polled && route.destination.is_some_and(holds) {
            progress.has_held = true;
            return;
        }
        (self.has_fired, progress.has_fired) = (true, true);
        self.note_rule(rule, &route);
        self.spend(id);
        match route.destination {
            _ if rule.goes_onward() => self.go_on(rule),
            Some(destination) => self.make_move(destination, &route.blocks),
            None => route.blocks.iter().for_each(|block| self.run(block)),
        }
        if matches!(rule.trigger, Trigger::Every(_)) && self.active.get(&rule.node) == Some(&visit)
        {
            self.arm(id);
        }
        // A `->` that stays goes on by the step's next rule.
        let goes_on = machine.nodes[rule.node].step == Some(Step::Leave)
            && self.active.get(&rule.node) == Some(&visit);
        progress.has_ended = rule.target.is_some() && !goes_on;
        if progress.has_ended && is_polled {
            self.hold_back_after(id);
        }
    }

    fn is_tried(&mut self, id: RuleId, search: Search) -> bool {
        let rule = &self.machine.rules[id];
        match (&rule.trigger, search) {
            (Trigger::Event(event), Search::Signal(Signal::Event(sent, _))) => event == sent,
            (Trigger::AnimEnd(own), Search::Signal(Signal::AnimEnd(clip))) => {
                *own == Some(*clip) && self.is_playing(rule.node, *clip)
            }
            (Trigger::Done, Search::Done(node)) => {
                node == rule.node && (self.is_done(node) || self.machine.nodes[node].step.is_some())
            }
            (Trigger::When(phrase), Search::Tick { is_first }) => {
                self.cause = Cause::Other;
                is_first && self.phrase(Sampled::Rule(id), phrase)
            }
            (Trigger::Else, Search::Tick { is_first }) => {
                self.cause = Cause::Other;
                is_first
            }
            (Trigger::After(_) | Trigger::Every(_), Search::Tick { .. }) => self.try_timed(id),
            _ => false,
        }
    }

    fn note_rule(&mut self, rule: &Rule, route: &Route) {
        let node = &self.machine.nodes[rule.node];
        let is_pick = matches!(
            rule.target,
            Some(Target {
                kind: TargetKind::Pick(_),
                ..
            })
        );
        self.constructs.extend(match (&rule.trigger, node.step) {
            (Trigger::After(_), Some(_)) => Some("wait"),
            (Trigger::When(_), Some(_)) => Some("wait until"),
            (Trigger::Event(_), Some(_)) => Some("await"),
            (Trigger::AnimEnd(_), Some(_)) => Some("await anim_end"),
            (Trigger::Done, Some(_)) if route.destination.is_some() => Some("-> in a sequence"),
            (Trigger::Done, None) => Some("on done"),
            (Trigger::After(_), None) if is_pick && route.destination.is_none() => {
                Some("after, picking stay")
            }
            _ => rule.is_default.then_some("default on"),
        });
        let is_repeated = node.is_shown() && node.decl.name != node.decl.own_name();
        self.note("a state whose name repeats", is_repeated);
        self.note(
            "an arm's block",
            route.blocks[1..].iter().any(|it| !it.is_empty()),
        );
        self.note("on, in a pause", self.is_paused(rule.node));
    }
}
