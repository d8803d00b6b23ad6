//! Executes statements.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow;

use fsm_core::Moment;
use fsm_core::arith::{self, Micros};
use index_vec::Idx;

use super::Instance;
use super::eval::Frame;
use super::few::Few;
use crate::model::{ActionId, ClipId, Comparison, EventId, NodeId, QueryId, Signal, Value};
use crate::program::{Expr, Note, Place, ProcId, RegionId, Stmt, Subject, Wait};

/// Something that a step does, reported as it happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening<'a> {
    /// A state becomes active, just before its `enter`.
    Entered(NodeId),
    /// A state stops being active, just after its `exit`.
    Exited(NodeId),
    /// The game gets an action.
    Called(ActionId, &'a [Value]),
    /// The game gets `Action::Play`.
    Played(ClipId),
    /// The game is asked. The observer answers in the cell, which holds the default until then.
    Asked(QueryId, &'a [Value], &'a Cell<Value>),
    /// An event joins the queue.
    Raised(EventId, &'a [Value]),
    /// A rule fires or holds, a decision takes an arm, or a move ends.
    Noted(Note),
}

pub(super) struct Step<'a> {
    pub instance: &'a mut Instance,
    pub frame: Frame<'a>,
    pub observe: &'a mut dyn FnMut(Happening),
    /// The search for each raised event, with its payload.
    queue: VecDeque<(Option<ProcId>, Vec<Value>, Moment)>,
    /// The last arguments and answer of each query that has been asked since the last action.
    answers: Vec<(QueryId, Few<Value>, Value)>,
    pub sent: Option<&'a Signal>,
    pub has_fired: bool,
    pub has_moved: bool,
}

impl<'a> Step<'a> {
    #[inline]
    pub fn new(
        instance: &'a mut Instance,
        frame: Frame<'a>,
        observe: &'a mut dyn FnMut(Happening),
    ) -> Self {
        Self {
            instance,
            frame,
            observe,
            queue: VecDeque::new(),
            answers: Vec::new(),
            sent: None,
            has_fired: false,
            has_moved: false,
        }
    }

    pub fn run(&mut self, proc: ProcId) {
        _ = self.block(&self.frame.program.procs[proc].body);
    }

    /// Breaks at a `Return`. It takes all that a quiet tick has, and leaves the rest to calls.
    pub fn block(&mut self, block: &[Stmt]) -> ControlFlow<()> {
        for stmt in block {
            let inner: &[Stmt] = match stmt {
                Stmt::Return => return ControlFlow::Break(()),
                Stmt::If(condition, then, _) if self.holds(condition) => then,
                Stmt::If(_, _, otherwise) => otherwise,
                Stmt::Match(subject, arms) => self.matching_arm(*subject, arms),
                Stmt::MatchRoute(arms) => {
                    let found = arms.binary_search_by_key(&self.frame.route, |(route, _)| *route);
                    found.map_or(&[][..], |arm| &arms[arm].1)
                }
                Stmt::Pick(arms, no_weight) => self.pick(arms).unwrap_or(no_weight),
                Stmt::Turn(turn, block) if self.is_turn(*turn) => block,
                Stmt::Turn(..) => continue,
                Stmt::EachMoment(is_over, _) if self.holds(is_over) => continue,
                Stmt::EachMoment(is_over, search) => {
                    self.frame.agenda.first_search();
                    self.block(search)?;
                    while !self.holds(is_over) && self.frame.agenda.next_search() {
                        self.block(search)?;
                    }
                    continue;
                }
                Stmt::Run(proc) => {
                    self.run(*proc);
                    continue;
                }
                Stmt::Set(place, value) => {
                    self.set(*place, value);
                    continue;
                }
                _ => {
                    self.effect(stmt);
                    continue;
                }
            };
            if !inner.is_empty() {
                self.block(inner)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(never)]
    fn pick<'b>(&mut self, arms: &'b [(Expr, Vec<Stmt>)]) -> Option<&'b Vec<Stmt>> {
        let (mut ints, mut floats) = (Vec::new(), Vec::new());
        for (weight, _) in arms {
            match self.eval(weight) {
                Value::Int(weight) => ints.push(weight),
                Value::Float(weight) => floats.push(weight),
                _ => unreachable!("a weight is a number"),
            }
        }
        let chance = &mut self.instance.chance;
        let picked = if floats.is_empty() {
            chance.pick(&ints)
        } else {
            chance.pick_by_floats(&floats)
        };
        Some(&arms[picked?].1)
    }

    #[inline(never)]
    fn effect(&mut self, stmt: &Stmt) {
        let program = self.frame.program;
        match stmt {
            Stmt::SetCursor(region, to) => self.set_cursor(*region, *to),
            Stmt::Remember(memory) => {
                if let Some(cursor) = self.instance.cursors[program.memories[*memory].region] {
                    self.instance.memories[*memory] = cursor;
                }
            }
            Stmt::SetRoute(route) => self.frame.route = *route,
            Stmt::AdvanceTimers => self.instance.advance_timers(self.frame.dt),
            Stmt::Advance(cell) => {
                let left = &mut self.instance.cells[*cell];
                *left = arith::sub_time(*left, self.frame.dt);
            }
            Stmt::Draw(range, temp) => self.frame.temps[temp.index()] = self.random(range),
            Stmt::RaiseDone(node) => self.raise(Some(program.on_done[node]), Vec::new()),
            Stmt::Plan(plan) => self.plan(plan),
            Stmt::Restart(clock) => self.restart(*clock),
            Stmt::Arm(countdown, wait) => {
                let wait = self.draw(wait);
                self.arm(*countdown, wait);
            }
            Stmt::Clear(cell) => self.instance.cells[*cell] = 0,
            Stmt::Call(action, arguments) => {
                let arguments = self.eval_all(arguments);
                self.act(Happening::Called(*action, &arguments));
            }
            Stmt::Play(clip) => self.act(Happening::Played(*clip)),
            Stmt::Ask(query, arguments, temp) => {
                self.frame.temps[temp.index()] = self.ask(*query, arguments)
            }
            Stmt::Raise(event, payload) => {
                let payload = self.eval_all(payload);
                (self.observe)(Happening::Raised(*event, &payload));
                self.raise(program.on_event[*event], payload.to_vec());
            }
            Stmt::OfferSent => match self.sent {
                Some(Signal::Event(event, payload)) => {
                    self.offer(program.on_event[*event], payload.clone())
                }
                Some(Signal::AnimEnd(clip)) => self.offer(program.on_anim_end[*clip], Vec::new()),
                None => {}
            },
            Stmt::OfferRaised(is_over) => {
                while let Some((search, payload, raised)) =
                    self.queue.pop_front().filter(|_| !self.holds(is_over))
                {
                    self.frame.agenda.resume(raised);
                    self.offer(search, payload);
                }
            }
            Stmt::Note(note) => {
                self.has_fired |= matches!(note, Note::Fired(_));
                self.has_moved |= matches!(note, Note::Arrived(_));
                (self.observe)(Happening::Noted(*note));
            }
            Stmt::Return
            | Stmt::If(..)
            | Stmt::Match(..)
            | Stmt::MatchRoute(_)
            | Stmt::Pick(..)
            | Stmt::EachMoment(..)
            | Stmt::Turn(..)
            | Stmt::Run(_)
            | Stmt::Set(..) => {
                unreachable!("`block` takes these")
            }
        }
    }

    fn raise(&mut self, search: Option<ProcId>, payload: Vec<Value>) {
        self.queue
            .push_back((search, payload, self.frame.agenda.now()));
    }

    fn random(&mut self, range: &[Expr; 2]) -> Value {
        let range = range.each_ref().map(|end| self.eval(end));
        let chance = &mut self.instance.chance;
        match range {
            [Value::Int(low), Value::Int(high)] => Value::Int(chance.between_ints(low, high)),
            [Value::Float(low), Value::Float(high)] => {
                Value::Float(chance.between_floats(low, high))
            }
            [Value::Duration(low), Value::Duration(high)] => {
                Value::Duration(chance.between(low, high))
            }
            _ => unreachable!("the ends of a range are numbers or durations, and alike"),
        }
    }

    fn act(&mut self, action: Happening) {
        self.answers.clear();
        (self.observe)(action);
    }

    fn ask(&mut self, query: QueryId, arguments: &[Expr]) -> Value {
        let arguments = self.eval_all(arguments);
        if let Some(at) = self.answers.iter().position(|last| last.0 == query) {
            let mut pairs = self.answers[at].1.iter().zip(&*arguments);
            if pairs.all(|(last, now)| self.frame.compare(Comparison::Equal, *last, *now)) {
                return self.answers[at].2;
            }
            self.answers.swap_remove(at);
        }
        let answer = Cell::new(self.frame.program.machine.queries[query].unanswered());
        (self.observe)(Happening::Asked(query, &arguments, &answer));
        self.answers.push((query, arguments, answer.get()));
        answer.get()
    }

    fn matching_arm<'b>(&self, subject: Subject, arms: &'b [(NodeId, Vec<Stmt>)]) -> &'b [Stmt] {
        let node = match subject {
            Subject::Cursor(region) => self.instance.cursors[region],
            Subject::Memory(memory) => Some(self.instance.memories[memory]),
        };
        let Some(node) = node else { return &[] };
        match arms[..arms.partition_point(|(first, _)| *first <= node)].last() {
            Some((first, arm)) if self.frame.program.machine.contains(*first, node) => arm,
            _ => &[],
        }
    }

    fn set_cursor(&mut self, region: RegionId, to: Option<NodeId>) {
        let machine = &self.frame.program.machine;
        let from = std::mem::replace(&mut self.instance.cursors[region], to);
        let is_state = |node: &NodeId| machine.nodes[*node].is_state();
        let is_shown = |node: &NodeId| machine.nodes[*node].is_shown();
        if to > from {
            to.into_iter()
                .filter(is_shown)
                .for_each(|state| (self.observe)(Happening::Entered(state)));
        } else if let Some(from) = from {
            let exited = machine
                .lineage(from)
                .take_while(|node| Some(*node) != to && is_state(node));
            exited
                .filter(is_shown)
                .for_each(|state| (self.observe)(Happening::Exited(state)));
        }
    }

    fn set(&mut self, place: Place, value: &Expr) {
        match place {
            Place::Var(var) => self.instance.vars[var] = self.eval(value),
            Place::Latch(latch) => self.instance.latches[latch] = self.holds(value),
            Place::Flag(flag) => self.instance.flags[flag] = self.holds(value),
            Place::Temp(temp) => self.frame.temps[temp.index()] = self.eval(value),
        }
    }

    fn offer(&mut self, search: Option<ProcId>, payload: Vec<Value>) {
        if let Some(search) = search {
            self.frame.payload = payload;
            self.run(search);
        }
    }

    fn draw(&mut self, wait: &Wait) -> Micros {
        match wait {
            Wait::Exactly(wait) => self.time(wait),
            Wait::Between(low, high) => {
                let (low, high) = (self.time(low), self.time(high));
                self.instance.chance.between(low, high)
            }
        }
    }

    fn eval(&self, expr: &Expr) -> Value {
        self.frame.eval(self.instance, expr)
    }

    fn holds(&self, condition: &Expr) -> bool {
        self.frame.holds(self.instance, condition)
    }

    fn eval_all(&self, exprs: &[Expr]) -> Few<Value> {
        Few::new(exprs.iter().map(|expr| self.eval(expr)), Value::Bool(false))
    }

    pub fn time(&self, expr: &Expr) -> Micros {
        let Value::Duration(time) = self.eval(expr) else {
            unreachable!("a wait is a duration")
        };
        time
    }
}
