//! A run of one machine, recorded so that it can be gone through in either direction.

use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::interpret::{Happening, Instance, Player, show_call};
use fsm_dsl::model::{
    ActionId, ClipId, Command, CommandKind, DEFAULT_TICK, Given, NodeId, QueryId, Script,
    Sequences, Signal, Supplied, Value, VarId, unroll,
};
use fsm_dsl::program::{Note, Program};

use super::situation::Situation;

/// The most steps of a run: an hour at 60 Hz.
pub const MOST_STEPS: usize = 216_000;

/// Going back replays from the nearest copy of the machine, and a copy is kept this often.
const CHECKPOINT_STEPS: usize = 256;

/// A machine, the steps that it has been through, and the place among them that is shown.
pub struct Run {
    pub program: Arc<Program>,
    pub seed: u64,
    pub steps: Vec<Step>,
    /// How many of the steps `instance` has taken.
    pub position: usize,
    pub instance: Instance,
    /// What the controls show, and a new step gets: a value for each of [`Supplied::held`].
    pub inputs: Rc<[Value]>,
    checkpoints: Vec<Instance>,
}

/// One step, and what came of it.
pub struct Step {
    pub cause: Cause,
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
    /// A run of no steps.
    pub fn new(program: Arc<Program>, seed: u64, inputs: Rc<[Value]>) -> Self {
        let instance = Instance::new(&program, seed);
        Self {
            program,
            seed,
            steps: Vec::new(),
            position: 0,
            checkpoints: vec![instance.clone()],
            instance,
            inputs,
        }
    }

    /// The run of a script, shown at its start, and the first `expect` that failed with its step.
    pub fn of_script(
        program: &Arc<Program>,
        script: &Script,
    ) -> (Self, Option<(usize, Diagnostic)>) {
        let mut player = Player::new(program, script.seed);
        // It takes a `wait` tick by tick, to see what each is told. An `expect` needs them together.
        let mut ahead = player.clone();
        let machine = &program.machine;
        let first = |each: Supplied| each.default(machine).unwrap_or(each.ty(machine).zero());
        let inputs = Supplied::held(machine).map(first).collect();
        let mut run = Self::new(program.clone(), script.seed, inputs);
        let mut first_failure = None;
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
                if let Err(failure) = player.run(command, &mut |_| {}) {
                    first_failure.get_or_insert_with(|| (run.position, rounds.locate(failure)));
                }
                Ok(())
            },
        );
        run.seek(0);
        (run, first_failure)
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
            Rc::make_mut(&mut self.inputs)[supplied.index(&self.program.machine)] = value;
            return true;
        };
        let last = self.past().last().map(|step| &step.cause);
        if matches!(last, Some(Cause::Write(written, _)) if *written == var) {
            // Dragging a slider while paused is one step.
            let inputs = self.inputs.clone();
            self.seek(self.position - 1);
            self.inputs = inputs;
        }
        self.push(Cause::Write(var, value))
    }

    /// The index of the step that starts the machine.
    pub fn start(&self) -> Option<usize> {
        (self.steps.iter()).position(|step| !matches!(step.cause, Cause::Write(..)))
    }

    /// The steps up to the place that is shown.
    pub fn past(&self) -> &[Step] {
        &self.steps[..self.position]
    }

    /// The microseconds up to the place that is shown.
    pub fn time(&self) -> u64 {
        self.past().last().map_or(0, |step| step.time)
    }

    /// The clips whose ends have yet to be sent at the place that is shown, and when each began.
    pub fn clips(&self) -> &[(ClipId, u64)] {
        self.past().last().map_or(&[], |step| &step.clips)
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
    }

    /// Takes a new step in place of any that followed. False if the run is full.
    pub fn push(&mut self, cause: Cause) -> bool {
        self.push_answered(cause, Sequences::default())
    }

    /// Like [`push`](Self::push), with answers that vary within the step.
    pub fn push_answered(&mut self, cause: Cause, answers: Sequences) -> bool {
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
            effects,
            inputs: self.inputs.clone(),
            answers,
            time,
            paused,
            clips,
            cause,
        });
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

    /// Takes the next recorded step, or else a new tick. False if the run is full.
    pub fn advance(&mut self) -> bool {
        if self.position == self.steps.len() {
            return self.push(Cause::TICK);
        }
        self.seek(self.position + 1);
        true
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
        }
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
