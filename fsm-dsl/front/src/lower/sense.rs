//! The opening of a tick: time passes, latches update and `for` phrases are sampled.

use super::builder::{Builder, Pass, branch};
use fsm_dsl_ir::model::{Comparison, NodeId, Phrase, RuleId, Trigger};
use fsm_dsl_ir::program::{Block, Expr, Place, Stmt, TempRole, TimerId, TimerRole};

impl Builder<'_> {
    pub fn sense(&mut self) -> Block {
        let mut block = Vec::new();
        if self
            .program
            .temps
            .iter()
            .any(|temp| temp.role == TempRole::Dt)
        {
            block.push(self.set(TempRole::Dt, Expr::TickDt));
        }
        block.extend(self.foresee());
        if !self.program.cells.is_empty() {
            block.push(Stmt::AdvanceTimers);
        }
        for (id, latch) in self.machine.latches.iter_enumerated() {
            let [on, off] = [
                (TimerRole::LatchOn(id), &latch.on),
                (TimerRole::LatchOff(id), &latch.off),
            ]
            .map(|(role, phrase)| {
                let condition = self.program.expr(&phrase.condition);
                let Some(&clock) = self.program.timer_of.get(&role) else {
                    return condition;
                };
                block.extend(restart_unless(condition.clone(), clock));
                Expr::all(
                    self.needs_sample(phrase)
                        .then_some(condition)
                        .into_iter()
                        .chain(self.has_lasted(phrase, clock)),
                )
            });
            let is_kept = Expr::all([Expr::Get(Place::Latch(id)), !off]);
            block.push(Stmt::Set(Place::Latch(id), Expr::any([on, is_kept])));
        }
        block.extend(self.over_active_rules("sample", Self::sample));
        block
    }

    fn sample(&mut self, rule: RuleId) -> Block {
        let clock = self.program.timer_of.get(&TimerRole::Lasting(rule));
        let (Trigger::When(phrase), Some(&clock)) = (&self.machine.rules[rule].trigger, clock)
        else {
            return Vec::new();
        };
        let condition = self.program.expr(&phrase.condition);
        if !self.needs_sample(phrase) {
            return restart_unless(condition, clock);
        }
        let sample = TempRole::Sample(self.program.timers[clock].cell);
        [
            vec![self.set(sample, condition)],
            restart_unless(self.get(sample), clock),
        ]
        .concat()
    }

    /// What stands for the condition of a `when .. for`, later in the same tick.
    pub fn sample_of(&mut self, rule: RuleId) -> Option<Expr> {
        let clock = *self.program.timer_of.get(&TimerRole::Lasting(rule))?;
        Some(match &self.machine.rules[rule].trigger {
            Trigger::When(phrase) if self.needs_sample(phrase) => {
                self.get(TempRole::Sample(self.program.timers[clock].cell))
            }
            _ => Expr::TRUE,
        })
    }

    /// A clock that has reached more than zero already shows that its condition was true.
    fn needs_sample(&self, phrase: &Phrase) -> bool {
        phrase
            .lasting
            .as_ref()
            .is_some_and(|lasting| self.bounds.of(lasting).contains(&0))
    }

    fn has_lasted(&self, phrase: &Phrase, clock: TimerId) -> Option<Expr> {
        let lasting = self.program.expr(phrase.lasting.as_ref()?);
        Some(Expr::compare(
            Expr::Elapsed(clock),
            Comparison::GreaterOrEqual,
            lasting,
        ))
    }

    /// The code of each rule of the active states that have timers.
    pub fn over_active_rules(
        &mut self,
        verb: &str,
        mut code_of: impl FnMut(&mut Self, RuleId) -> Block,
    ) -> Block {
        let timed: Vec<_> = self
            .shares
            .iter_enumerated()
            .filter(|(_, share)| !share.timers.is_empty())
            .map(|(node, _)| node)
            .collect();
        let pass = Pass {
            verb,
            event: None,
            is_search: false,
        };
        self.over_active(&pass, NodeId::ROOT, &timed, &mut |this, node| {
            this.machine.nodes[node]
                .rules
                .iter()
                .flat_map(|&rule| code_of(this, rule))
                .collect()
        })
    }
}

fn restart_unless(condition: Expr, clock: TimerId) -> Block {
    branch(!condition, vec![Stmt::Restart(clock)], Vec::new())
}
