//! Why each rule of the active states fires or does not.
//!
//! Whether it fires is never reasoned out: a copy of the machine takes the step. Only the cause is
//! then looked for, in the rule's clock, its guard and the rules before it.

use fsm_dsl::diagram::{Subject, statements};
use fsm_dsl::model::{DEFAULT_TICK, Expr, ExprKind, NodeId, RuleId, Sequences, Signal, Value};
use fsm_dsl::program::{self, Note, Occasion, Program, Rule, TimingKind, Wait};
use fsm_dsl::source::Sources;
use index_vec::Idx;

use super::protocol::{Reason, StateRules, Status};
use super::run::{Cause, Effect};
use super::situation::{Situation, show_time};

/// The rules of these active nodes, in the order tried.
pub fn reasons(now: Situation, active: &[NodeId], sources: &Sources) -> Vec<StateRules> {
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

    let explain = |&id: &RuleId| {
        let rule = &now.program.rules[id];
        let judge = Judge {
            now,
            sources,
            id,
            rule,
        };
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
            Occasion::Tick => {
                let now = Situation {
                    instance: &sensed,
                    ..now
                };
                Judge { now, ..judge }.polled(&on_tick)
            }
            _ => todo!(),
        };
        let text = headline(now.program, id, sources);
        let id = Subject::Rule(id).id();
        Reason {
            id,
            text,
            status,
            why,
        }
    };
    let nodes = active.iter().map(|&node| &machine.nodes[node]);
    nodes
        .filter(|node| !node.rules.is_empty())
        .map(|node| StateRules {
            state: node.decl.name.clone(),
            rules: node.rules.iter().map(explain).collect(),
        })
        .collect()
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
        let why = if notes(&effects).any(|note| note == Note::Fired(self.id)) {
            format!("waits for {name}")
        } else {
            let obstacle = self.false_guard().unwrap_or_else(|| self.rival(&effects));
            format!("would not fire on {name}: {obstacle}")
        };
        (Status::Waits, why)
    }

    fn polled(&self, effects: &[Effect]) -> (Status, String) {
        if notes(effects).any(|note| note == Note::Fired(self.id)) {
            return (Status::Fires, "fires on the next tick".to_owned());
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
        let Situation {
            program, instance, ..
        } = self.now;
        let timing = self.rule.timing.as_ref()?;
        if timing.spent.is_some_and(|flag| instance.flags[flag]) {
            return Some("has fired in this visit".to_owned());
        }
        let words = match timing.kind {
            TimingKind::Lasting if self.false_guard().is_some() => return None,
            TimingKind::Lasting => "must stay true for another",
            TimingKind::Once | TimingKind::Repeating => "due in",
        };
        let left = match &timing.wait {
            Wait::Exactly(wait) if !program.timers[timing.timer].role.is_countdown() => self
                .time(wait)
                .saturating_sub(instance.elapsed(program, timing.timer)),
            _ => instance.left(program, timing.timer),
        };
        (left > DEFAULT_TICK).then(|| format!("{words} {}", show_time(left)))
    }

    fn time(&self, duration: &program::Expr) -> u64 {
        match self.now.evaluate(duration) {
            Value::Duration(micros) => micros,
            _ => 0,
        }
    }

    fn false_guard(&self) -> Option<String> {
        let guard = self.now.program.machine.rules[self.id].condition()?;
        (!self.now.value(guard).is_true()).then(|| self.blame(guard, false))
    }

    /// The rule that kept this one from being tried.
    fn rival(&self, effects: &[Effect]) -> String {
        let machine = &self.now.program.machine;
        let winners = notes(effects).filter_map(|note| match note {
            Note::Fired(rule) | Note::Held(rule) => Some(rule),
            _ => None,
        });
        // The nearest one around this rule, or else one in a region beside it.
        let node = machine.rules[self.id].node;
        let winner = winners
            .filter(|&winner| machine.rules[winner].target.is_some())
            .max_by_key(|&winner| machine.contains(machine.rules[winner].node, node));
        match winner {
            Some(winner) => format!(
                "“{}” comes first",
                headline(self.now.program, winner, self.sources)
            ),
            None if matches!(self.rule.occasion, Occasion::AnimEnd(_)) => {
                "an inner state's clip is playing".to_owned()
            }
            None => "its condition is false by the time it is tried".to_owned(),
        }
    }

    /// The smallest parts of a condition that give it the answer that it has.
    fn blame(&self, condition: &Expr, answer: bool) -> String {
        let machine = &self.now.program.machine;
        match &condition.kind {
            ExprKind::Not(operand) => self.blame(operand, !answer),
            ExprKind::All(operands) | ExprKind::Any(operands) => {
                let culprits: Vec<String> = (operands.iter())
                    .filter(|operand| self.now.value(operand).is_true() == answer)
                    .map(|operand| self.blame(operand, answer))
                    .collect();
                culprits.join("; ")
            }
            ExprKind::Let(named) => {
                let named = &machine.lets[*named];
                let cause = self.blame(&named.value, answer);
                format!("{} is {answer}, as {cause}", named.decl.name)
            }
            ExprKind::Latch(latch) => {
                let latch = &machine.latches[*latch];
                let release = if answer { &latch.off } else { &latch.on };
                let end = release.lasting.as_ref().unwrap_or(&release.condition).span;
                let until = self.sources.one_line(release.condition.span.to(end));
                let readings = self.readings(&release.condition);
                format!("{} is {answer} until {until}{readings}", latch.decl.name)
            }
            ExprKind::Ready(cooldown) if !answer => {
                let program = self.now.program;
                let left = self
                    .now
                    .instance
                    .left(program, program.cooldowns[*cooldown]);
                let name = &machine.cooldowns[*cooldown].decl.name;
                format!("{name} is ready in {}", show_time(left))
            }
            _ => {
                let text = self.sources.one_line(condition.span);
                format!("{text} is {answer}{}", self.readings(condition))
            }
        }
    }

    /// The values of the names inside a condition, in brackets.
    fn readings(&self, condition: &Expr) -> String {
        let mut readings = Vec::new();
        let mut read = |expr: &Expr| {
            let is_name = expr.operands().is_empty() && !matches!(expr.kind, ExprKind::Const(_));
            if is_name || matches!(expr.kind, ExprKind::Ask(..)) {
                let (name, value) = (self.sources.one_line(expr.span), self.now.value(expr));
                let reading = format!("{name} = {}", self.now.show(value));
                if !readings.contains(&reading) {
                    readings.push(reading);
                }
            }
        };
        for operand in condition.operands() {
            operand.walk(&mut read);
        }
        if readings.is_empty() {
            return String::new();
        }
        format!(" ({})", readings.join(", "))
    }
}

fn notes(effects: &[Effect]) -> impl Iterator<Item = Note> {
    effects.iter().filter_map(Effect::note)
}
