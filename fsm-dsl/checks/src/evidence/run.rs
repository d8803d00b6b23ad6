//! A script in the making, and the machine that has been run through it.

use std::rc::Rc;

use fsm_core::arith::Micros;
use index_vec::Idx;

use crate::logic::{Budgeted, Dd, Range, Source, Variable, key_of, plain_value};

use crate::step::{Kinds, Slot, Step, is_in_one_way};
use fsm_dsl_ir::interpret::{Happening, Instance};
use fsm_dsl_ir::model::{
    Expr, Machine, NodeId, QueryId, RuleId, ScriptLine, ScriptWriter, Sequences, Signal, Supplied,
    Type, Value, VarId,
};
use fsm_dsl_ir::program::Note;
use fsm_dsl_ir::sorted::Set;

/// What one step of the interpreter costs, in steps of a diagram.
const STEP_WORK: usize = 60;

/// So many ticks in a row are written as a `wait`.
const MIN_WAIT: usize = 5;

#[derive(Clone, PartialEq)]
pub enum Act {
    Tick(Micros),
    Send(Signal),
}

/// One step of a script.
#[derive(Clone, PartialEq)]
pub struct Move {
    /// A value for each of [`Supplied::all`].
    pub inputs: Vec<Value>,
    pub answers: Sequences,
    pub act: Act,
    /// How often the step is taken again, for as long as the situation stays the same.
    pub repeats: u64,
}

impl Move {
    pub fn new(inputs: Vec<Value>, act: Act) -> Self {
        Self {
            inputs,
            answers: Sequences::default(),
            act,
            repeats: 0,
        }
    }

    pub fn answer(&self, machine: &Machine, query: QueryId, nth: usize) -> Value {
        self.answers.nth(machine, query, nth, &self.inputs)
    }
}

enum Line {
    /// With the answers that were really asked for, and what it passed.
    Move(Move, Vec<Note>),
    Set(Vec<Value>),
    Write(VarId, Value),
    Start,
    Expect(String),
}

impl Line {
    /// Whether both are the same tick.
    fn is_repeated_by(&self, next: &Line) -> bool {
        let (Line::Move(one, _), Line::Move(other, _)) = (self, next) else {
            return false;
        };
        matches!(one.act, Act::Tick(_))
            && one.act == other.act
            && one.inputs == other.inputs
            && one.answers.0.is_empty()
            && other.answers.0.is_empty()
    }
}

#[derive(Clone)]
pub struct Run<'a> {
    pub step: &'a Step<'a>,
    /// Before the first move, this is the machine as it would start with `inputs`.
    pub instance: Instance,
    pub inputs: Vec<Value>,
    /// What each slot's variables spell.
    pub numbers: Vec<u64>,
    /// What the last move passed.
    pub notes: Vec<Note>,
    /// The states that it entered.
    pub entered: Vec<NodeId>,
    /// The children of `one_way` regions that the last move entered again, and by which rule.
    pub entered_again: Vec<(RuleId, NodeId)>,
    /// The first rule in the whole script that did so.
    pub first_backward: Option<RuleId>,
    /// Whether chance has been set on the way, so that no script gives this run.
    pub is_steered: bool,
    visited: Set<NodeId>,
    seed: u64,
    /// What the last step was told.
    answers: Sequences,
    lines: Vec<Rc<Line>>,
}

/// The value that a script gives to something that does not matter.
pub fn any_value(machine: &Machine, ty: Type) -> Value {
    if let Type::Host(_) = ty {
        return ty.zero();
    }
    let range = Range::of_type(ty, &machine.types);
    plain_value(ty, &(range.low..=range.high))
}

/// The vars that the game writes, each with its position among a move's inputs.
fn written_vars<'a>(step: &'a Step) -> impl Iterator<Item = (VarId, usize)> + 'a {
    let vars = step.machine.vars.indices();
    vars.filter(|&var| step.storage.is_written_by_game(var))
        .map(|var| (var, Supplied::Var(var).index(step.machine)))
}

impl<'a> Run<'a> {
    /// An empty script, with the inputs that it would start with.
    pub fn new(step: &'a Step<'a>, seed: u64, inputs: Vec<Value>) -> Self {
        let mut run = Self {
            step,
            instance: Instance::new(step.program, seed),
            inputs: Vec::new(),
            answers: Sequences::default(),
            numbers: Vec::new(),
            notes: Vec::new(),
            entered: Vec::new(),
            entered_again: Vec::new(),
            first_backward: None,
            is_steered: false,
            visited: Set::default(),
            seed,
            lines: Vec::new(),
        };
        run.supply(&inputs);
        run.play(None);
        run.lines.clear();
        run
    }

    pub fn default_inputs(machine: &Machine) -> Vec<Value> {
        let any = |each: Supplied| any_value(machine, each.ty(machine));
        let first = |each: Supplied| each.default(machine).unwrap_or_else(|| any(each));
        Supplied::all(machine).map(first).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Each move, and the notes that it passed.
    pub fn moves(&self) -> impl Iterator<Item = (&Move, &[Note])> {
        self.lines.iter().filter_map(|line| match &**line {
            Line::Move(taken, notes) => Some((taken, &notes[..])),
            _ => None,
        })
    }

    /// The script with one more move, unless that breaks an assumption.
    pub fn then(&self, next: &Move) -> Budgeted<Option<Self>> {
        let mut run = self.then_given(&self.step.assumptions, next)?;
        for _ in 0..next.repeats {
            match run {
                Some(same) if same.numbers == self.numbers => {
                    run = same.then_given(&self.step.assumptions, next)?
                }
                _ => break,
            }
        }
        Ok(run)
    }

    /// Like [`then`](Self::then), but a tick may take no time whatever is assumed of `dt`.
    pub fn probe(&self, next: &Move) -> Budgeted<Option<Self>> {
        self.then_given(&self.step.lenient_assumptions, next)
    }

    fn then_given(&self, assumptions: &[Dd], next: &Move) -> Budgeted<Option<Self>> {
        let step = self.step;
        step.logic
            .spend(STEP_WORK + self.numbers.len() + self.lines.len() / 16)?;
        let mut run = match self.is_empty() {
            true => Self::new(step, self.seed, next.inputs.clone()),
            false => self.clone(),
        };
        for &assumption in assumptions.iter().chain(&step.precautions) {
            if step
                .logic
                .restrict(assumption, &|variable| run.key_in(next, variable))?
                != Dd::TRUE
            {
                return Ok(None);
            }
        }
        if self.is_empty() {
            run.instance = Instance::new(step.program, self.seed);
            run.visited = Set::default();
            // What starting asks or assigns must not take the place of what the move supplies.
            let is_assigned = |&var: &VarId| step.storage.is_written_by_game(var);
            if !run.answers.0.is_empty() || step.storage.assigned.iter().any(is_assigned) {
                run.supply(&next.inputs);
                run.play(None);
                run.lines
                    .extend([Line::Set(next.inputs.clone()), Line::Start].map(Rc::new));
            }
        }
        run.supply(&next.inputs);
        run.play(Some(next));
        let mut answers = run.answers.clone();
        answers.drop_steady(step.machine, &next.inputs);
        let taken = Move {
            answers,
            ..next.clone()
        };
        let line = Line::Move(taken, run.notes.clone());
        run.lines.push(Rc::new(line));
        Ok(Some(run))
    }

    /// Takes these values for the next step, and writes the vars among them.
    fn supply(&mut self, inputs: &[Value]) {
        self.inputs = inputs.to_vec();
        for (var, at) in written_vars(self.step) {
            if key_of(self.instance.vars[var]) != key_of(inputs[at]) {
                self.instance.vars[var] = inputs[at];
                self.lines.push(Rc::new(Line::Write(var, inputs[at])));
            }
        }
    }

    /// Takes a step, or only starts.
    fn play(&mut self, next: Option<&Move>) {
        let (program, machine) = (self.step.program, self.step.machine);
        let (mut notes, mut entered, mut again, mut last_fired) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        let (inputs, mut answers) = (&self.inputs, Sequences::default());
        let observe: &mut dyn FnMut(Happening) = &mut |happening| match happening {
            Happening::Noted(note) => {
                if let Note::Fired(rule) = note {
                    last_fired = Some(rule);
                }
                notes.push(note);
            }
            Happening::Entered(state) => {
                entered.push(state);
                if is_in_one_way(machine, state) && !self.visited.insert(state) {
                    again.extend(last_fired.map(|rule| (rule, state)));
                }
            }
            Happening::Asked(query, _, answer) => {
                let nth = answers.of(query).len();
                answer.set(match next {
                    Some(next) => next.answer(machine, query, nth),
                    None => inputs[Supplied::Answer(query).index(machine)],
                });
                answers.push(query, answer.get());
            }
            _ => {}
        };
        match next.map(|next| &next.act) {
            None => self.instance.start(program, &self.inputs, observe),
            Some(Act::Tick(dt)) => _ = self.instance.tick(program, *dt, &self.inputs, observe),
            Some(Act::Send(signal)) => {
                _ = self.instance.send(program, signal, &self.inputs, observe)
            }
        }
        self.answers = answers;
        for (var, at) in written_vars(self.step) {
            self.inputs[at] = self.instance.vars[var];
        }
        self.first_backward = self.first_backward.or(again.first().map(|again| again.0));
        (self.notes, self.entered, self.entered_again) = (notes, entered, again);
        self.numbers = self.step.storage.numbers(&self.instance, &self.visited);
    }

    /// The innermost active states in the regions whose cursors are among these slots.
    pub fn resting_states(&self, slots: &Set<usize>) -> Vec<NodeId> {
        let (step, mut states) = (self.step, Vec::new());
        for &cursor in self.instance.cursors.iter().flatten() {
            let state = step.machine.shown_as(cursor);
            let is_among = |region| slots.contains(&step.storage.index(Slot::Cursor(region)));
            if step.machine.nodes[state].is_state()
                && step.program.region_of[state].is_some_and(is_among)
            {
                states.pop_if(|&mut outer| step.machine.contains(outer, state));
                states.push(state);
            }
        }
        states
    }

    /// The nodes that are active.
    pub fn active(&self) -> Set<NodeId> {
        let cursors = self.instance.cursors.iter().flatten();
        let mut active: Set<_> = cursors
            .flat_map(|&at| self.step.machine.lineage(at))
            .collect();
        active.insert(NodeId::ROOT);
        active
    }

    /// The rules that the last move fired.
    pub fn fired(&self) -> impl Iterator<Item = RuleId> {
        self.notes.iter().filter_map(|note| match note {
            Note::Fired(rule) => Some(*rule),
            _ => None,
        })
    }

    /// Whether the last move fired a timed rule.
    pub fn has_fired_on_time(&self) -> bool {
        let rules = &self.step.program.rules;
        self.fired().any(|rule| rules[rule].slot.is_some())
    }

    pub fn eval(&self, expr: &Expr, inputs: &[Value]) -> Value {
        let program = self.step.program;
        let answer = |query, _: &[Value]| inputs[Supplied::Answer(query).index(&program.machine)];
        self.instance
            .evaluate_with(program, &program.expr(expr), inputs, &answer)
    }

    /// The value of a variable for storage.
    pub fn stored_key(&self, variable: Variable) -> Option<u64> {
        self.step.digit_in(&self.numbers, variable)
    }

    /// Whether the machine is in one of these situations.
    pub fn is_among(&self, situations: Dd) -> Budgeted<bool> {
        Ok(self.step.given(situations, &self.numbers, &|_| true)? == Dd::TRUE)
    }

    /// The value that an unknown would have in a move from here.
    pub fn value_in(&self, next: &Move, source: Source) -> Option<Value> {
        let machine = self.step.machine;
        match (source, &next.act) {
            (Source::Input(input), _) => Some(next.inputs[input.index(machine)]),
            (Source::Answer(query, nth), _) => Some(next.answer(machine, query, nth)),
            (Source::Var(var, _), _) => Some(self.instance.vars[var]),
            (Source::Dt, Act::Tick(dt)) => Some(Value::Duration(*dt)),
            (Source::Dt, Act::Send(_)) => Some(Value::Duration(0)),
            (Source::Payload(event, field), Act::Send(Signal::Event(sent, payload)))
                if event == *sent =>
            {
                Some(payload[field])
            }
            (Source::Payload(event, field), _) => {
                Some(any_value(machine, machine.events[event].fields[field].ty))
            }
            (Source::Timer(..) | Source::Drawn(..) | Source::Lost, _) => None,
        }
    }

    /// The value that a variable would have in a move from here.
    pub fn key_in(&self, next: &Move, variable: Variable) -> Option<u64> {
        let (step, digits) = (self.step, &self.step.kinds.digits);
        if digits.variables.contains(&variable) {
            let kind = match &next.act {
                Act::Tick(_) => Kinds::TICK,
                Act::Send(Signal::Event(event, _)) => Kinds::SEND + event.index() as u64,
                Act::Send(Signal::AnimEnd(clip)) => {
                    Kinds::SEND + (step.machine.events.len() + clip.index()) as u64
                }
            };
            return Some(digits.digit(variable, kind));
        }
        let given = || {
            step.logic
                .key_given(variable, &|source| self.value_in(next, source))
        };
        self.stored_key(variable).or_else(given)
    }

    /// Ends the script so far with an `expect`, which the caller has seen to hold.
    fn expect(&mut self, condition: impl Into<String>) {
        self.lines.push(Rc::new(Line::Expect(condition.into())));
    }

    /// The same for a condition that may name a query, and so needs the answers that stay.
    pub fn expect_claim(&mut self, condition: &str) {
        self.lines.push(Rc::new(Line::Set(self.inputs.clone())));
        self.expect(condition);
    }

    pub fn expect_in(&mut self, state: NodeId) {
        let is_shown = self.step.machine.nodes[state].is_shown();
        if is_shown && self.instance.is_in(self.step.program, state) {
            self.expect(format!("in({})", self.step.machine.name_of(state)));
        }
    }

    /// The text, for `fsm run`.
    pub fn script(&self) -> String {
        let mut script = ScriptWriter::new(self.step.machine);
        if self.seed != 0 {
            script.write(ScriptLine::Seed(self.seed));
        }
        for same in self.lines.chunk_by(|line, next| line.is_repeated_by(next)) {
            let (lines, ticks) = if same.len() < MIN_WAIT {
                (same, 1)
            } else {
                (&same[..1], same.len() as u64)
            };
            for line in lines {
                match &**line {
                    Line::Expect(condition) => script.write(ScriptLine::Expect(condition)),
                    Line::Set(inputs) => script.set(inputs, &Sequences::default()),
                    Line::Write(var, value) => script.set_var(*var, *value),
                    Line::Start => script.write(ScriptLine::Start),
                    Line::Move(
                        Move {
                            inputs,
                            answers,
                            act,
                            ..
                        },
                        _,
                    ) => {
                        script.set(inputs, answers);
                        match act {
                            Act::Tick(dt) => script.ticks(*dt, ticks),
                            Act::Send(signal) => script.send(signal),
                        }
                    }
                }
            }
        }
        script.text().to_owned()
    }
}
