//! Puts a machine in the situation that a script's `given` describes.

use fsm_core::arith::Micros;
use index_vec::{IndexVec, index_vec};

use super::Instance;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{
    Expr, ExprKind, Fact, FactKind, Machine, NodeId, RuleId, Script, Step, Value, show_duration,
};
use crate::program::{FlagId, Program, TimerId, TimerRole};
use crate::source::Span;

impl Instance {
    /// The machine as a script begins: seeded, and in the situation that is `given`. No block runs.
    ///
    /// # Errors
    /// If the machine cannot be in that situation, or the program is not [loadable](Program::is_loadable)
    /// and the script [needs](Script::needs_loading) that.
    pub fn given(program: &Program, script: &Script) -> Result<Self, Diagnostic> {
        let situation = Situation::of(program, script)?;
        match situation.as_if_loaded.filter(|_| !program.is_loadable) {
            Some(span) => Err(
                impossible(span, "only `fsm run` and tests can begin like this").help(
                    "name the place in each active `do`, and give no `after` a time of its own",
                ),
            ),
            None => Ok(situation.instance),
        }
    }
}

impl Script {
    /// Whether it begins as only a load leaves a machine: at the start of a sequence, or with an
    /// `after` that counts from another time than its state.
    pub fn needs_loading(&self, program: &Program) -> bool {
        !self.given.is_empty()
            && Situation::of(program, self).is_ok_and(|it| it.as_if_loaded.is_some())
    }
}

struct Situation<'a> {
    program: &'a Program,
    instance: Instance,
    /// The fact that makes each node active.
    active: IndexVec<NodeId, Option<Span>>,
    is_timed: IndexVec<TimerId, bool>,
    /// A fact that no steps can lead to.
    as_if_loaded: Option<Span>,
}

fn impossible(span: Span, title: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Script, span, title.into())
}

impl<'a> Situation<'a> {
    fn of(program: &'a Program, script: &Script) -> Result<Self, Diagnostic> {
        let mut situation = Self {
            program,
            instance: Instance::new(program, script.seed),
            active: index_vec![None; program.machine.nodes.len()],
            is_timed: index_vec![false; program.timers.len()],
            as_if_loaded: None,
        };
        situation.activate(&script.given)?;
        // The time of an `after` overrides its state's, wherever that is written.
        let (afters, others): (Vec<_>, Vec<_>) = (script.given.iter())
            .partition(|it| matches!(it.kind, FactKind::Time(TimerRole::After(_), _)));
        for fact in others.into_iter().chain(afters) {
            situation.apply(fact)?;
        }
        // A wait may read a clock, so those come first.
        for is_countdown in [false, true] {
            for (id, timer) in program.timers.iter_enumerated() {
                if timer.role.is_countdown() == is_countdown {
                    situation.start_unless_timed(id)?;
                }
            }
        }
        Ok(situation)
    }

    /// Activates the named nodes, those around them, and the initial ones below and beside those.
    fn activate(&mut self, facts: &[Fact]) -> Result<(), Diagnostic> {
        let machine = &*self.program.machine;
        let mut chosen: IndexVec<NodeId, Option<NodeId>> = index_vec![None; machine.nodes.len()];
        for fact in facts {
            let FactKind::In(state) = fact.kind else {
                continue;
            };
            for node in machine.lineage(state) {
                let parent = machine.nodes[node]
                    .parent
                    .filter(|_| machine.nodes[node].is_state());
                if let Some(other) = parent.and_then(|parent| chosen[parent].replace(node))
                    && let Some(first) = self.active[other].filter(|_| other != node)
                {
                    let title = match machine.nodes[node].step {
                        Some(_) => "a `do` is at only one place".to_owned(),
                        None => format!(
                            "`{}` and `{}` cannot be active together",
                            machine.name_of(other),
                            machine.name_of(node)
                        ),
                    };
                    return Err(impossible(fact.span, title).related(first, "the other one"));
                }
                self.active[node].get_or_insert(fact.span);
            }
        }
        for (id, node) in machine.nodes.iter_enumerated() {
            let Some(span) = self.active[id] else {
                continue;
            };
            let entered = match node.has_regions() {
                true => &node.children[..],
                false => node.initial.as_slice(),
            };
            for &child in entered.iter().filter(|_| chosen[id].is_none()) {
                self.active[child].get_or_insert(span);
            }
            if let Some(region) = self.program.region_of[id] {
                self.instance.cursors[region] = Some(id);
            }
            match node.step {
                Some(Step::Start) => self.as_if_loaded = Some(span),
                Some(Step::Leave) => {
                    let error = impossible(span, "a `do` does not stay at this place");
                    return Err(error.related(node.decl.span, "it goes on from here at once"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn apply(&mut self, &Fact { kind, span }: &Fact) -> Result<(), Diagnostic> {
        let (program, machine) = (self.program, &*self.program.machine);
        match kind {
            FactKind::In(_) => {}
            FactKind::Stopped => self.instance.flags[FlagId::STOPPED] = true,
            FactKind::Var(var, value) => self.instance.vars[var] = value,
            FactKind::Latch(latch, is_on) => self.instance.latches[latch] = is_on,
            FactKind::Last(holder, state) => self.remember(holder, state, span)?,
            FactKind::Fired(rule) => {
                self.require_active(machine.rules[rule].node, span)?;
                let Some(flag) = program.timing(rule).spent else {
                    let error =
                        impossible(span, "this cannot have fired while its state is active");
                    return Err(error.related(machine.rules[rule].head, "it always leaves"));
                };
                self.instance.flags[flag] = true;
            }
            FactKind::Time(TimerRole::Elapsed(node), time) => {
                self.require_active(node, span)?;
                let afters = machine.nodes[node]
                    .rules
                    .iter()
                    .map(|&it| TimerRole::After(it));
                for role in afters.chain([TimerRole::Elapsed(node)]) {
                    // A state whose time nothing reads has no clock.
                    if let Some(&clock) = program.timer_of.get(&role) {
                        self.set(clock, time);
                    }
                }
            }
            FactKind::Time(role, time) => {
                let timer = match role {
                    TimerRole::After(rule) => {
                        self.as_if_loaded = Some(span);
                        program.timing(rule).timer
                    }
                    _ => program.timer_of[&role],
                };
                self.require_active(program.timers[timer].owner, span)?;
                let most = program.timers[timer].horizon;
                if role.is_countdown() && time > most {
                    let title = format!("at most {} can remain of this", show_duration(most));
                    return Err(impossible(span, title));
                }
                self.set(timer, time);
            }
        }
        Ok(())
    }

    fn remember(&mut self, holder: NodeId, state: NodeId, span: Span) -> Result<(), Diagnostic> {
        let (program, machine) = (self.program, &*self.program.machine);
        if !machine.strictly_contains(holder, state)
            || program.region_of[holder] != program.region_of[state]
        {
            let title = format!(
                "`{}` cannot have been left in `{}`",
                shown(machine, holder),
                shown(machine, state)
            );
            return Err(impossible(span, title)
                .help("name a state inside it; each region remembers for itself"));
        }
        // What nothing resumes has no memory.
        if let Ok(at) = program
            .memories
            .raw
            .binary_search_by_key(&holder, |it| it.node)
        {
            let inward = std::iter::successors(Some(state), |&it| machine.nodes[it].initial);
            self.instance.memories.raw[at] = inward.last().unwrap_or(state);
        }
        Ok(())
    }

    fn require_active(&self, node: NodeId, span: Span) -> Result<(), Diagnostic> {
        let machine = &*self.program.machine;
        let (title, help) = match machine.nodes[node].step {
            _ if self.active[node].is_some() => return Ok(()),
            _ if node == NodeId::ROOT => (
                "the machine has not started".to_owned(),
                "add `given started`, or name a state with `in(..)`",
            ),
            Some(_) => (
                format!("`{}` is not at this place", shown(machine, node)),
                "add it with `in(..)`",
            ),
            None => (
                format!("`{}` is not active", shown(machine, node)),
                "add it with `in(..)`",
            ),
        };
        Err(impossible(span, title).help(help))
    }

    fn set(&mut self, id: TimerId, time: Micros) {
        let timer = &self.program.timers[id];
        self.is_timed[id] = true;
        self.instance.cells[timer.cell] = match timer.role.is_countdown() {
            true => time,
            false => self.program.span(id).saturating_sub(time),
        };
    }

    fn start_unless_timed(&mut self, id: TimerId) -> Result<(), Diagnostic> {
        let timer = &self.program.timers[id];
        if let Some(span) = self.active[timer.owner].filter(|_| !self.is_timed[id]) {
            let time = match timer.role {
                TimerRole::Wait(rule) => self.fresh_wait(rule, span)?,
                _ => 0,
            };
            self.set(id, time.min(timer.horizon));
        }
        Ok(())
    }

    fn fresh_wait(&mut self, id: RuleId, span: Span) -> Result<Micros, Diagnostic> {
        let (program, rule) = (self.program, &self.program.machine.rules[id]);
        let mut ends = Vec::new();
        for end in rule.wait().into_iter().flat_map(|wait| wait.exprs()) {
            if needs_a_step(&program.machine, end) {
                return Err(impossible(
                    span,
                    "this situation needs the time that remains of a wait",
                )
                .related(rule.head, "only a step can work this one out")
                .help("give it with `remaining(..) = DURATION`"));
            }
            if let Value::Duration(time) = self.instance.evaluate(program, &program.expr(end), &[])
            {
                ends.push(time);
            }
        }
        Ok(match ends[..] {
            [low, high] => self.instance.chance.between(low, high),
            _ => ends.first().copied().unwrap_or(0),
        })
    }
}

fn shown(machine: &Machine, node: NodeId) -> &str {
    machine.name_of(machine.shown_as(node))
}

/// Whether an expression reads more than the machine stores.
fn needs_a_step(machine: &Machine, expr: &Expr) -> bool {
    let mut needs = false;
    expr.walk(&mut |part| {
        needs |= match part.kind {
            ExprKind::Let(id) => needs_a_step(machine, &machine.lets[id].value),
            ExprKind::Input(_) | ExprKind::Ask(..) | ExprKind::Random(_) | ExprKind::Dt => true,
            _ => false,
        };
    });
    needs
}
