//! Says what each rule waits for, once, for the searches and for all that comes after lowering.

use fsm_dsl_ir::model::{self, Comparison, Machine, RuleId, Trigger};
use fsm_dsl_ir::program::{Expr, Occasion, Place, Rule, TimerRole, Timing, TimingKind, Wait};

use super::builder::Builder;
use super::identity;

pub(super) fn occasion(machine: &Machine, rule: RuleId) -> Occasion {
    let rule = &machine.rules[rule];
    match rule.trigger {
        Trigger::Event(event) => Occasion::Event(event),
        Trigger::AnimEnd(clip) => Occasion::AnimEnd(clip),
        Trigger::Done => Occasion::Done(rule.node),
        Trigger::When(_) | Trigger::Else | Trigger::After(_) | Trigger::Every(_) => Occasion::Tick,
    }
}

impl Builder<'_> {
    pub fn publish_rules(&mut self) {
        for (id, rule) in self.machine.rules.iter_enumerated() {
            let timing = self.timing(id);
            let due = match (&rule.trigger, &timing) {
                (Trigger::AnimEnd(Some(clip)), _) => self.has_current_clip(rule.node, *clip),
                // The state may have been entered again since it was raised.
                (Trigger::Done, _) if self.machine.nodes[rule.node].step.is_none() => {
                    self.program.done[rule.node].clone()
                }
                (_, Some(timing)) => self.is_over(timing),
                (_, None) => Expr::TRUE,
            };
            let span = rule
                .head
                .to(rule.target.as_ref().map_or(rule.head, |it| it.span));
            self.program.rules.push(Rule {
                occasion: occasion(self.machine, id),
                due,
                guard: rule
                    .condition()
                    .map_or(Expr::TRUE, |it| self.program.expr(it)),
                timing,
                slot: self.slot_of.get(&id).copied(),
                holds: rule.holds(),
                label: match self.sources.one_line(span) {
                    brace if brace == "}" => "the end of `do`".to_owned(),
                    text => text,
                },
                span,
            });
        }
    }

    fn timing(&self, id: RuleId) -> Option<Timing> {
        let (program, rule) = (&self.program, &self.machine.rules[id]);
        let (kind, role, wait) = match &rule.trigger {
            Trigger::After(wait @ model::Wait::Exactly(_)) => {
                let own =
                    Some(TimerRole::After(id)).filter(|it| program.timer_of.get(it).is_some());
                (
                    TimingKind::Once,
                    own.unwrap_or(TimerRole::Elapsed(rule.node)),
                    program.wait(wait),
                )
            }
            Trigger::After(wait) => (TimingKind::Once, TimerRole::Wait(id), program.wait(wait)),
            Trigger::Every(wait) => (
                TimingKind::Repeating,
                TimerRole::Wait(id),
                program.wait(wait),
            ),
            Trigger::When(phrase) => {
                let wait = Wait::Exactly(program.expr(phrase.lasting.as_ref()?));
                (TimingKind::Lasting, TimerRole::Lasting(id), wait)
            }
            Trigger::Event(_) | Trigger::AnimEnd(_) | Trigger::Done | Trigger::Else => return None,
        };
        Some(Timing {
            kind,
            timer: program.timer_of[&role],
            wait,
            spent: self.flag_of.get(&id).copied(),
            identity: identity::of(self.machine, self.sources, id)?,
        })
    }

    /// What a rule's clock has to reach; `None` if it has a countdown.
    pub fn wait_on_clock(&self, timing: &Timing) -> Option<Expr> {
        match &timing.wait {
            Wait::Exactly(wait) if !self.program.timers[timing.timer].role.is_countdown() => {
                Some(wait.clone())
            }
            _ => None,
        }
    }

    fn is_over(&self, timing: &Timing) -> Expr {
        let has_passed = match self.wait_on_clock(timing) {
            Some(wait) => Expr::compare(
                Expr::Elapsed(timing.timer),
                Comparison::GreaterOrEqual,
                wait,
            ),
            None => Expr::has_run_out(timing.timer),
        };
        let is_unspent = timing.spent.map(|flag| !Expr::Get(Place::Flag(flag)));
        Expr::all([has_passed].into_iter().chain(is_unspent))
    }
}
