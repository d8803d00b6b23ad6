//! The opening of a tick: time passes, latches update and `for` phrases are sampled.

use super::builder::{Builder, Pass, branch};
use fsm_dsl_ir::model::{Comparison, LatchId, NodeId, Phrase, RuleId, Trigger, Type};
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
        block.extend(self.look_at_pauses());
        block.extend(self.foresee());
        block.extend(self.advance_timers());
        for id in self.machine.latches.indices() {
            self.update_latch(id, &mut block);
        }
        block.extend(self.over_active_rules("sample", Self::sample));
        block
    }

    /// A half that holds a query is looked at last, and only if it can change the outcome.
    fn update_latch(&mut self, id: LatchId, block: &mut Block) {
        let (latch, is_on) = (&self.machine.latches[id], Expr::Get(Place::Latch(id)));
        let halves = [
            (TimerRole::LatchOn(id), &latch.on),
            (TimerRole::LatchOff(id), &latch.off),
        ];
        let [on, off] = halves.map(|(role, phrase)| {
            let asks = phrase.exprs().any(|it| self.program.expr(it).asks());
            (!asks).then(|| self.half(role, phrase, self.program.expr(&phrase.condition), block))
        });
        let off = off.unwrap_or_else(|| {
            let matters = Expr::all([is_on.clone(), !on.clone().unwrap_or(Expr::FALSE)]);
            self.asking_half(halves[1], matters, block)
        });
        let is_kept = Expr::all([is_on, !off]);
        let on = on.unwrap_or_else(|| self.asking_half(halves[0], !is_kept.clone(), block));
        block.push(Stmt::Set(Place::Latch(id), Expr::any([on, is_kept])));
    }

    /// Whether a latch's half is true, given its condition.
    fn half(&self, role: TimerRole, phrase: &Phrase, condition: Expr, block: &mut Block) -> Expr {
        let Some(&clock) = self.program.timer_of.get(&role) else {
            return condition;
        };
        block.extend(restart_unless(condition.clone(), clock));
        let sample = self.needs_sample(phrase).then_some(condition);
        Expr::all(sample.into_iter().chain(self.has_lasted(phrase, clock)))
    }

    fn asking_half(
        &mut self,
        (role, phrase): (TimerRole, &Phrase),
        matters: Expr,
        block: &mut Block,
    ) -> Expr {
        let condition = Expr::all([matters, self.program.expr(&phrase.condition)]);
        let condition = self.verdict(Type::Bool, condition, block);
        match self.half(role, phrase, condition.clone(), block) {
            lasted if lasted.asks() => {
                self.verdict(Type::Bool, Expr::all([condition, lasted]), block)
            }
            half => half,
        }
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

    /// A clock that has reached more than zero already shows that its condition was true. But a
    /// query in the time is not to be asked if it was false.
    fn needs_sample(&self, phrase: &Phrase) -> bool {
        phrase.lasting.as_ref().is_some_and(|lasting| {
            self.bounds.of(lasting).contains(&0) || self.program.expr(lasting).asks()
        })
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
        let pass = Pass::of_tick(verb);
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
