//! A run of one machine, recorded so that it can be gone through in either direction.

use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::interpret::{Happening, Instance, Player, show_call};
use fsm_dsl::model::{
    ActionId, ClipId, Command, CommandKind, DEFAULT_TICK, Given, NodeId, QueryId, Script,
    Sequences, Signal, Supplied, Value, VarId, unroll,
};
use fsm_dsl::program::{Note, Program};
use fsm_dsl::show_situation;
use fsm_dsl::source::Sources;

use super::record::{Entry, Literal, Record};
use super::situation::Situation;

/// The most steps of a run: an hour at 60 Hz.
pub const MOST_STEPS: usize = 216_000;

/// Going back replays from the nearest copy of the machine, and a copy is kept this often.
const CHECKPOINT_STEPS: usize = 256;

/// The most failed `expect`s that are kept.
const MOST_FAILURES: usize = 100;

/// A machine, the steps that it has been through, and the place among them that is shown.
pub struct Run {
    pub program: Arc<Program>,
    /// The same by name, with what this version of the machine has no place for.
    pub record: Record,
    /// How many steps have been dropped from before `steps`.
    pub first_step: usize,
    pub steps: Vec<Step>,
    /// How many of the steps `instance` has taken.
    pub position: usize,
    pub instance: Instance,
    /// What the controls show, and a new step gets: a value for each of [`Supplied::held`].
    pub inputs: Rc<[Value]>,
    /// Each `expect` that does not hold: after which step, those dropped counted, and why.
    pub failures: Vec<(usize, String)>,
    /// Where it falls short of its record, in sentences.
    pub caveats: Vec<String>,
    /// The time and the clips before the first of `steps`.
    outset: (u64, Vec<(ClipId, u64)>),
    checkpoints: Vec<Instance>,
}

/// One step, and what came of it.
pub struct Step {
    pub cause: Cause,
    /// Its place in [`Record::entries`].
    pub entry: usize,
    pub inputs: Rc<[Value]>,
    /// What a script answered, where one answer for the whole step would not do.
    pub answers: Sequences,
    /// The microseconds from the start of the run to the end of this step.
    pub time: u64,
    pub effects: Vec<Effect>,
    /// The nodes whose `pause while` held their clocks still.
    pub paused: Vec<NodeId>,
    /// The clips whose ends have yet to be sent, and the time at which each began.
    clips: Vec<(ClipId, u64)>,
}

/// What the game did.
#[derive(Clone, PartialEq)]
pub enum Cause {
    Start,
    Stop,
    Tick(u64),
    Send(Signal),
    Write(VarId, Value),
}

/// A [`Happening`] that can be kept.
pub enum Effect {
    Entered(NodeId),
    Exited(NodeId),
    /// An action, and the call as it would be written.
    Called(ActionId, String),
    /// A query, its arguments and the answer.
    Asked(QueryId, Vec<Value>, Value),
    Played(ClipId),
    Noted(Note),
}

impl Cause {
    /// A tick of 1/60 s.
    pub const TICK: Cause = Cause::Tick(DEFAULT_TICK);

    /// The microseconds that it takes.
    pub fn dt(&self) -> u64 {
        match self {
            Cause::Tick(dt) => *dt,
            Cause::Start | Cause::Stop | Cause::Send(_) | Cause::Write(..) => 0,
        }
    }

    /// Steps a machine.
    pub fn apply(
        &self,
        program: &Program,
        instance: &mut Instance,
        inputs: &[Value],
        answers: &Sequences,
    ) -> Vec<Effect> {
        let (mut effects, mut given) = (Vec::new(), Sequences::default());
        let mut observe = |happening: Happening| {
            effects.push(match happening {
                Happening::Entered(state) => Effect::Entered(state),
                Happening::Exited(state) => Effect::Exited(state),
                Happening::Called(action, arguments) => {
                    Effect::Called(action, show_call(&program.machine, action, arguments))
                }
                Happening::Asked(query, arguments, answer) => {
                    let nth = given.of(query).len();
                    answer.set(answers.nth(&program.machine, query, nth, inputs));
                    given.push(query, answer.get());
                    Effect::Asked(query, arguments.to_vec(), answer.get())
                }
                Happening::Played(clip) => Effect::Played(clip),
                Happening::Noted(note) => Effect::Noted(note),
                Happening::Raised(..) => return,
            });
        };
        match self {
            Cause::Start => instance.start(program, inputs, &mut observe),
            Cause::Stop => instance.stop(program, inputs, &mut observe),
            Cause::Tick(dt) => _ = instance.tick(program, *dt, inputs, &mut observe),
            Cause::Send(signal) => _ = instance.send(program, signal, inputs, &mut observe),
            Cause::Write(var, value) => instance.vars[*var] = *value,
        }
        effects
    }
}

impl Run {
    /// A run of no steps, of a machine that need not be fresh.
    pub fn new(program: Arc<Program>, instance: Instance, inputs: Rc<[Value]>) -> Self {
        let mut clips = instance.clips(&program);
        clips.retain(|&clip| instance.has_started() && !program.machine.clips[clip].is_looping);
        Self {
            program,
            record: Record::default(),
            first_step: 0,
            steps: Vec::new(),
            position: 0,
            checkpoints: vec![instance.clone()],
            instance,
            inputs,
            failures: Vec::new(),
            caveats: Vec::new(),
            outset: (0, clips.into_iter().map(|clip| (clip, 0)).collect()),
        }
    }

    /// The machine before the first of the steps.
    pub fn origin(&self) -> &Instance {
        &self.checkpoints[0]
    }

    /// The lines that begin a script at the origin, unless the machine is fresh there.
    pub fn situation(&self, sources: &Sources) -> Option<String> {
        let is_fresh = *self.origin() == Instance::new(&self.program, self.record.seed);
        (!is_fresh).then(|| show_situation(&self.program, sources, self.origin()))
    }

    /// The states that are active before the first of the steps.
    pub fn states_at_origin(&self) -> Vec<NodeId> {
        match self.origin().has_started() {
            true => self.origin().active(&self.program),
            false => Vec::new(),
        }
    }

    /// Adds the commands of a script to the end of the run, and shows that end.
    pub fn append(&mut self, script: &Script, sources: &Sources) {
        if self.position < self.steps.len() {
            self.seek(self.steps.len());
        }
        let (program, run) = (self.program.clone(), self);
        let mut player = Player::new(&program, 0);
        player.instance = run.instance.clone();
        for (supplied, &value) in Supplied::held(&program.machine).zip(&*run.inputs) {
            player.give(&match supplied {
                Supplied::Input(input) => Given::Input(input, value),
                Supplied::Answer(query) => Given::Answers(query, None, vec![value]),
                Supplied::Var(var) => Given::Var(var, value),
            });
        }
        // It takes a `wait` tick by tick, to see what each is told. An `expect` needs them together.
        let mut ahead = player.clone();
        // A run that is full ends the script early.
        _ = unroll(
            &script.commands,
            |command @ Command { kind, .. }, rounds| {
                let mut step = |cause, kind| {
                    run.follow(
                        &mut ahead,
                        cause,
                        &Command {
                            kind,
                            span: command.span,
                        },
                    )
                };
                let is_kept = match *kind {
                    CommandKind::Tick { dt, count } => (0..count)
                        .all(|_| step(Cause::Tick(dt), CommandKind::Tick { dt, count: 1 })),
                    CommandKind::Start => step(Cause::Start, kind.clone()),
                    CommandKind::Stop => step(Cause::Stop, kind.clone()),
                    CommandKind::Send(ref signal) => {
                        step(Cause::Send(signal.clone()), kind.clone())
                    }
                    CommandKind::Set(ref settings) => {
                        _ = ahead.run(command, &mut |_| {});
                        settings.iter().all(|given| run.give(given))
                    }
                    _ => true,
                };
                if !is_kept {
                    return Err(());
                }
                if let Err(failure) = player.run(command, &mut |_| {})
                    && run.failures.len() < MOST_FAILURES
                {
                    let label = rounds.locate(failure).primary;
                    let claim = sources.text(label.span);
                    let why = format!("“{claim}” does not hold: {}", label.text);
                    run.failures.push((run.first_step + run.position, why));
                }
                Ok(())
            },
        );
    }

    /// Forgets as many of the oldest steps as it can cheaply, and keeps at least the last `kept`.
    pub fn keep_last(&mut self, kept: usize, sources: &Sources) {
        let checkpoint = self.steps.len().saturating_sub(kept) / CHECKPOINT_STEPS;
        let dropped = checkpoint * CHECKPOINT_STEPS;
        let Some(last) = self.steps[..dropped].last() else {
            return;
        };
        let entries = last.entry + 1;
        self.outset = (last.time, last.clips.clone());
        if self.position < dropped {
            self.seek(dropped);
        }
        self.checkpoints.drain(..checkpoint);
        self.steps.drain(..dropped);
        self.steps.iter_mut().for_each(|step| step.entry -= entries);
        self.position -= dropped;
        self.first_step += dropped;
        self.failures.retain(|(step, _)| *step >= self.first_step);
        self.record.entries.drain(..entries);
        self.record.shown -= entries;
        self.record.script = None;
        self.record.situation = self.situation(sources);
    }

    /// Takes a step with the answers that a player gives in it. False if the run is full.
    fn follow(&mut self, player: &mut Player, cause: Cause, command: &Command) -> bool {
        let mut answers = Sequences::default();
        _ = player.run(command, &mut |happening| {
            if let Happening::Asked(query, _, answer) = happening {
                answers.push(query, answer.get());
            }
        });
        for (query, answers) in &answers.0 {
            let (supplied, last) = (Supplied::Answer(*query), answers[answers.len() - 1]);
            // Steps share their inputs for as long as they can.
            if self.inputs[supplied.index(&self.program.machine)] != last {
                self.supply(supplied, last);
            }
        }
        answers.drop_steady(&self.program.machine, &self.inputs);
        self.push_answered(cause, answers)
    }

    /// Does a part of a `set`. False if the run is full.
    fn give(&mut self, given: &Given) -> bool {
        match given {
            Given::Input(input, value) => self.supply(Supplied::Input(*input), *value),
            Given::Var(var, value) => self.supply(Supplied::Var(*var), *value),
            Given::Answers(query, None, answers) => {
                self.supply(Supplied::Answer(*query), answers[0])
            }
            Given::Answers(..) => true,
        }
    }

    /// Moves a control. Writing a var is a step, and gives false if the run is full.
    pub fn supply(&mut self, supplied: Supplied, value: Value) -> bool {
        let Supplied::Var(var) = supplied else {
            let machine = &self.program.machine;
            Rc::make_mut(&mut self.inputs)[supplied.index(machine)] = value;
            let name = supplied.decl(machine).name.clone();
            let literal = Literal::new(value, &machine.types);
            Rc::make_mut(&mut self.record.settings).insert(name, literal);
            return true;
        };
        let last = self.past().last().map(|step| &step.cause);
        if matches!(last, Some(Cause::Write(written, _)) if *written == var) {
            // Dragging a slider while paused is one step.
            let held = (self.inputs.clone(), self.record.settings.clone());
            self.retreat();
            (self.inputs, self.record.settings) = held;
        }
        self.push(Cause::Write(var, value))
    }

    /// The index of the step that starts the machine.
    pub fn start(&self) -> Option<usize> {
        let mut steps = self.steps.iter();
        let first = steps.position(|step| !matches!(step.cause, Cause::Write(..)));
        first.filter(|_| !self.origin().has_started())
    }

    /// The steps up to the place that is shown.
    pub fn past(&self) -> &[Step] {
        &self.steps[..self.position]
    }

    /// The microseconds up to the place that is shown.
    pub fn time(&self) -> u64 {
        self.time_at(self.position)
    }

    /// The microseconds up to the end of this many of the steps.
    pub fn time_at(&self, position: usize) -> u64 {
        let last = self.steps[..position].last();
        last.map_or(self.outset.0, |step| step.time)
    }

    /// The clips whose ends have yet to be sent at the place that is shown, and when each began.
    pub fn clips(&self) -> &[(ClipId, u64)] {
        self.past()
            .last()
            .map_or(&self.outset.1, |step| &step.clips)
    }

    /// Shows the nearest later or earlier step that entered a state, or else that end of the run.
    pub fn leap(&mut self, is_forward: bool) {
        let moves = |position: &usize| self.steps[position - 1].has_moved();
        self.seek(if is_forward {
            (self.position + 1..self.steps.len())
                .find(moves)
                .unwrap_or(self.steps.len())
        } else {
            (1..self.position).rfind(moves).unwrap_or(0)
        });
    }

    /// Forgets the steps after the place that is shown.
    pub fn branch(&mut self) {
        self.steps.truncate(self.position);
        (self.checkpoints).truncate(self.position / CHECKPOINT_STEPS + 1);
        let record = &mut self.record;
        record.entries.truncate(record.shown);
        if (record.script.take_if(|(_, length)| *length > record.shown)).is_some() {
            self.failures.clear();
        }
    }

    /// Takes a new step in place of any that followed. False if the run is full.
    pub fn push(&mut self, cause: Cause) -> bool {
        self.push_answered(cause, Sequences::default())
    }

    /// Like [`push`](Self::push), with answers that vary within the step.
    fn push_answered(&mut self, cause: Cause, answers: Sequences) -> bool {
        let settings = self.record.settings.clone();
        let entry = Entry::new(&self.program.machine, &cause, settings, &answers);
        self.take(cause, answers, entry)
    }

    /// Adds an entry to the record, and no step.
    pub fn pass_over(&mut self, entry: Entry) {
        self.record.entries.push(entry);
        self.record.shown = self.record.entries.len();
    }

    /// Takes the step that an entry stands for, in place of any that followed. False if the run is full.
    pub fn take(&mut self, cause: Cause, answers: Sequences, entry: Entry) -> bool {
        if self.position >= MOST_STEPS {
            return false;
        }
        self.branch();
        let paused = match cause {
            Cause::Tick(_) => self.paused(),
            _ => Vec::new(),
        };
        let effects = cause.apply(&self.program, &mut self.instance, &self.inputs, &answers);
        let time = self.time().saturating_add(cause.dt());
        let mut clips = self.clips().to_vec();
        clips.retain(|&(clip, _)| cause != Cause::Send(Signal::AnimEnd(clip)));
        let declared = &self.program.machine.clips;
        for effect in &effects {
            if let Effect::Played(new) = *effect {
                clips.retain(|&(old, _)| declared[old].layer != declared[new].layer);
                clips.extend((!declared[new].is_looping).then_some((new, time)));
            }
        }
        self.steps.push(Step {
            entry: self.record.entries.len(),
            effects,
            inputs: self.inputs.clone(),
            answers,
            time,
            paused,
            clips,
            cause,
        });
        self.pass_over(entry);
        self.position += 1;
        if self.position.is_multiple_of(CHECKPOINT_STEPS) {
            self.checkpoints.push(self.instance.clone());
        }
        true
    }

    /// The nodes whose `pause while` would be true as a tick began.
    pub fn paused(&self) -> Vec<NodeId> {
        let (program, inputs) = (&*self.program, &self.inputs[..]);
        let nodes = program.machine.nodes.iter_enumerated();
        let pauses = Vec::from_iter(nodes.filter_map(|(id, it)| Some((id, it.pause.as_ref()?))));
        if pauses.is_empty() {
            return Vec::new();
        }
        let mut started = self.instance.clone();
        Cause::Start.apply(program, &mut started, inputs, &Sequences::default());
        let now = Situation {
            program,
            instance: &started,
            inputs,
            payloads: &[],
        };
        let held = pauses
            .into_iter()
            .filter(|&(id, pause)| started.is_in(program, id) && now.value(pause).is_true());
        held.map(|(id, _)| id).collect()
    }

    /// What comes next: a recorded step, the end of a clip that has lasted `clip_micros`, or a tick.
    pub fn next_cause(&self, clip_micros: Option<u64>) -> Cause {
        if let Some(step) = self.steps.get(self.position) {
            return step.cause.clone();
        }
        let is_over = |start| clip_micros.is_some_and(|length| self.time() - start >= length);
        let over = self.clips().iter().find(|(_, start)| is_over(start));
        over.map_or(Cause::TICK, |&(clip, _)| Cause::Send(Signal::AnimEnd(clip)))
    }

    /// Takes the step of [`next_cause`](Self::next_cause). False if the run is full.
    pub fn advance(&mut self, clip_micros: Option<u64>) -> bool {
        if self.position == self.steps.len() {
            return self.push(self.next_cause(clip_micros));
        }
        self.seek(self.position + 1);
        true
    }

    /// Shows the step before.
    pub fn retreat(&mut self) {
        self.seek(self.position.saturating_sub(1));
    }

    /// Like [`seek`](Self::seek), but counting the steps that were dropped, as the page does.
    pub fn seek_step(&mut self, step: usize) {
        self.seek(step.saturating_sub(self.first_step));
    }

    /// Shows the run after this many steps, with the inputs of the last of them.
    pub fn seek(&mut self, position: usize) {
        let position = position.min(self.steps.len());
        let checkpoint = position / CHECKPOINT_STEPS;
        if !(checkpoint * CHECKPOINT_STEPS..=position).contains(&self.position) {
            self.position = checkpoint * CHECKPOINT_STEPS;
            self.instance = self.checkpoints[checkpoint].clone();
        }
        for step in &self.steps[self.position..position] {
            (step.cause).apply(
                &self.program,
                &mut self.instance,
                &step.inputs,
                &step.answers,
            );
        }
        self.position = position;
        if let Some(step) = self.steps.get(position.saturating_sub(1)) {
            self.inputs = step.inputs.clone();
            self.record.settings = self.record.entries[step.entry].settings.clone();
        }
        let next = self.steps.get(position);
        self.record.shown = next.map_or(self.record.entries.len(), |step| step.entry);
    }
}

impl Effect {
    /// The note, if it is one.
    pub fn note(&self) -> Option<Note> {
        match self {
            Effect::Noted(note) => Some(*note),
            _ => None,
        }
    }
}

impl Step {
    /// Whether it entered a state.
    pub fn has_moved(&self) -> bool {
        (self.effects.iter()).any(|effect| matches!(effect, Effect::Entered(_)))
    }
}
