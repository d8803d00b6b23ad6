//! Why each rule of the active states fires or does not.
//!
//! Whether it fires is never reasoned out: a copy of the machine takes the step. Only the cause is
//! then looked for, in the rule's clock, its guard and the rules before it.

use fsm_dsl::diagram::{End, Subject, pause_text, statements};
use fsm_dsl::model::{DEFAULT_TICK, Expr, ExprKind, NodeId, RuleId, Sequences, Signal, Type};
use fsm_dsl::program::{Note, Occasion, Program, Rule, TimingKind};
use fsm_dsl::source::Sources;
use index_vec::Idx;

use super::blame::Blame;
use super::protocol::{Reason, StateRules, Status};
use super::run::{Cause, Effect};
use super::situation::{Situation, is_fleeting, show_time};

/// The rules of the active nodes, in the order tried. `paused` are those whose pause is true.
pub fn reasons(now: Situation, paused: &[NodeId], sources: &Sources) -> Vec<StateRules> {
    let machine = &now.program.machine;
    let mut started = now.instance.clone();
    let steady = Sequences::default();
    Cause::Start.apply(now.program, &mut started, now.inputs, &steady);
    let now = Situation {
        instance: &started,
        ..now
    };

    let mut ticked = started.clone();
    let on_tick = Cause::TICK.apply(now.program, &mut ticked, now.inputs, &steady);
    // A tick updates the latches before it tries the rules.
    let mut sensed = started.clone();
    sensed.latches = ticked.latches;

    let explain = |id: RuleId| {
        let rule = &now.program.rules[id];
        let judge = Judge {
            now,
            sources,
            id,
            rule,
        };
        let node = machine.rules[id].node;
        let pauser = paused.iter().find(|&&outer| machine.contains(outer, node));
        let (status, why) = match rule.occasion {
            _ if started.is_done(now.program) => (Status::Waits, "the machine is done".to_owned()),
            Occasion::Event(event) => {
                let signal = Signal::Event(event, now.payloads[event.index()].clone());
                judge.on(signal, &machine.events[event].decl.name)
            }
            Occasion::AnimEnd(Some(clip)) => {
                let name = format!("the end of {}", machine.clips[clip].decl.name);
                judge.on(Signal::AnimEnd(clip), &name)
            }
            Occasion::AnimEnd(None) => (Status::Waits, "the state has no clip".to_owned()),
            Occasion::Done(node) => judge.on_done(node, &on_tick),
            Occasion::Tick if pauser.is_some() => {
                let pauser = pauser.map_or("", |&it| machine.name_of(it));
                (Status::Waits, format!("skipped while {pauser} is paused"))
            }
            Occasion::Tick => {
                let now = Situation {
                    instance: &sensed,
                    ..now
                };
                Judge { now, ..judge }.polled(&on_tick)
            }
        };
        let text = headline(now.program, id, sources);
        let id = Subject::of_rule(machine, id).id();
        Reason {
            id,
            text,
            status,
            why,
        }
    };
    let mut listed = Vec::<StateRules>::new();
    let mut list = |node, reason| {
        let state = machine.name_of(machine.shown_as(node));
        match listed.last_mut() {
            Some(last) if last.state == state => last.rules.push(reason),
            _ => listed.push(StateRules {
                state: state.to_owned(),
                rules: vec![reason],
            }),
        }
    };
    let active = now.active();
    // These wait for the nodes inside theirs, so the first to be tried is on top.
    let mut defaults = Vec::<RuleId>::new();
    for next in active.iter().copied().map(Some).chain([None]) {
        let is_due = |rule: &mut RuleId| {
            next.is_none_or(|next| !machine.contains(machine.rules[*rule].node, next))
        };
        while let Some(rule) = defaults.pop_if(is_due) {
            list(machine.rules[rule].node, explain(rule));
        }
        let Some(node) = next else { break };
        if let Some(reason) = pause(now, node, paused.contains(&node), sources) {
            list(node, reason);
        }
        let rules = rules_of(now, &active, node).into_iter();
        let (late, own): (Vec<_>, Vec<_>) = rules.partition(|&it| machine.rules[it].is_default);
        own.into_iter().for_each(|rule| list(node, explain(rule)));
        defaults.extend(late.into_iter().rev());
    }
    listed
}

/// A node's `pause while`, as if it were its first rule.
fn pause(now: Situation, node: NodeId, is_paused: bool, sources: &Sources) -> Option<Reason> {
    let condition = now.program.machine.nodes[node].pause.as_ref()?;
    let cause = Blame { now, sources }.of(condition, is_paused);
    let (status, verdict) = match is_paused {
        true => (Status::Holds, "paused"),
        false => (Status::Waits, "running"),
    };
    Some(Reason {
        id: End::Node(node).id(),
        text: pause_text(sources, condition),
        status,
        why: format!("{verdict}: {cause}"),
    })
}

/// A node's rules. Of the copies of an `on anim_end`, one for each clip of its sequence, it has
/// the one for the current clip.
fn rules_of(now: Situation, active: &[NodeId], node: NodeId) -> Vec<RuleId> {
    let machine = &now.program.machine;
    let is_current = |&rule: &RuleId| match now.program.rules[rule].occasion {
        Occasion::AnimEnd(clip) => active.iter().any(|&it| machine.nodes[it].clip == clip),
        _ => true,
    };
    let rules = &machine.nodes[node].rules;
    let copies = rules.chunk_by(|&a, &b| machine.rules[a].span == machine.rules[b].span);
    let shown = copies.map(|copies| copies.iter().copied().find(is_current).unwrap_or(copies[0]));
    shown.collect()
}

/// A rule as written, up to its block if it has a target.
fn headline(program: &Program, id: RuleId, sources: &Sources) -> String {
    let (label, rule) = (&program.rules[id].label, &program.machine.rules[id]);
    match rule.target {
        Some(_) => label.clone(),
        None => format!(
            "{label} {{ {} }}",
            statements(sources, &rule.block).join("; ")
        ),
    }
}

struct Judge<'a> {
    now: Situation<'a>,
    sources: &'a Sources,
    id: RuleId,
    rule: &'a Rule,
}

impl Judge<'_> {
    fn on(&self, signal: Signal, name: &str) -> (Status, String) {
        let Situation {
            program,
            instance,
            inputs,
            ..
        } = self.now;
        let effects = Cause::Send(signal).apply(
            program,
            &mut instance.clone(),
            inputs,
            &Sequences::default(),
        );
        let why = if self.fires(&effects) {
            format!("waits for {name}")
        } else {
            let obstacle = self.false_guard().unwrap_or_else(|| self.rival(&effects));
            format!("would not fire on {name}: {obstacle}")
        };
        (Status::Waits, why)
    }

    fn fires(&self, effects: &[Effect]) -> bool {
        notes(effects).any(|note| note == Note::Fired(self.id))
    }

    fn on_done(&self, node: NodeId, effects: &[Effect]) -> (Status, String) {
        if self.fires(effects) {
            return self.polled(effects);
        }
        let (machine, rule) = (&self.now.program.machine, self.id);
        let is_done = Expr {
            kind: ExprKind::Done(node),
            ty: Type::Bool,
            span: machine.rules[rule].head,
        };
        let name = machine.name_of(node);
        let why = if self.now.value(&is_done).is_true() {
            format!("{name} is done already, and that is offered only once")
        } else if let Some(obstacle) = self.false_guard() {
            format!("would not fire if {name} were done: {obstacle}")
        } else {
            format!("waits for {name} to be done")
        };
        (Status::Waits, why)
    }

    fn polled(&self, effects: &[Effect]) -> (Status, String) {
        if self.fires(effects) {
            let is_wait = self.now.program.machine.rules[self.id].goes_onward();
            let verb = if is_wait { "ends" } else { "fires" };
            return (Status::Fires, format!("{verb} on the next tick"));
        }
        if notes(effects).any(|note| note == Note::Held(self.id)) {
            return (Status::Holds, "holds: its target is active".to_owned());
        }
        let obstacle = self.not_due().or_else(|| self.false_guard());
        (
            Status::Waits,
            obstacle.unwrap_or_else(|| self.rival(effects)),
        )
    }

    fn not_due(&self) -> Option<String> {
        let timing = self.rule.timing.as_ref()?;
        if timing
            .spent
            .is_some_and(|flag| self.now.instance.flags[flag])
        {
            return Some("has fired in this visit".to_owned());
        }
        let words = match timing.kind {
            TimingKind::Lasting if self.false_guard().is_some() => return None,
            TimingKind::Lasting => "must stay true for another",
            TimingKind::Once | TimingKind::Repeating => "due in",
        };
        let left = self.now.time_left(self.id)?;
        (left > DEFAULT_TICK).then(|| format!("{words} {}", show_time(left)))
    }

    fn false_guard(&self) -> Option<String> {
        let guard = self.now.program.machine.rules[self.id].condition()?;
        let is_false = |part: &&Expr| !is_fleeting(part) && !self.now.value(part).is_true();
        let parts = match &guard.kind {
            ExprKind::All(parts) => parts,
            _ => std::slice::from_ref(guard),
        };
        let (now, sources) = (self.now, self.sources);
        let (blame, culprits) = (Blame { now, sources }, parts.iter().filter(is_false));
        let culprits = Vec::from_iter(culprits.map(|part| blame.of(part, false)));
        (!culprits.is_empty()).then(|| culprits.join("; "))
    }

    /// The rule that kept this one from being tried.
    fn rival(&self, effects: &[Effect]) -> String {
        let machine = &self.now.program.machine;
        let winners = notes(effects).filter_map(|note| match note {
            Note::Fired(rule) | Note::Held(rule) => Some(rule),
            _ => None,
        });
        // The nearest one around this rule, or else one in a region beside it.
        let own = &machine.rules[self.id];
        let node = own.node;
        // A default gives way to any rule for its event, here or inside.
        let displaces = |winner: RuleId| {
            own.is_default
                && self.now.program.rules[winner].occasion == self.rule.occasion
                && machine.contains(node, machine.rules[winner].node)
        };
        let winner = winners
            .filter(|&winner| machine.rules[winner].target.is_some() || displaces(winner))
            .max_by_key(|&winner| {
                (
                    displaces(winner),
                    machine.contains(machine.rules[winner].node, node),
                )
            });
        match winner {
            Some(winner) => format!(
                "“{}” comes first",
                headline(self.now.program, winner, self.sources)
            ),
            None if own.condition().is_some_and(is_fleeting) => {
                "chance is against it this time".to_owned()
            }
            None if matches!(self.rule.occasion, Occasion::AnimEnd(_)) => {
                "another clip is playing".to_owned()
            }
            None => "its condition is false by the time it is tried".to_owned(),
        }
    }
}

fn notes(effects: &[Effect]) -> impl Iterator<Item = Note> {
    effects.iter().filter_map(Effect::note)
}
