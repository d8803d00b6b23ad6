//! Tracing, recording, saves, rollback and `Live`, on the random machines.

use std::sync::LazyLock;
use std::time::Duration;

use fsm_backends::{Case, Input, Output, Step, Steps, Subject, Visitor, random};
use fsm_dsl::interpret::{Happening, Instance, run_script};
use fsm_dsl::model::Value;
use fsm_dsl::program::{Note, Program};
use fsm_dsl::source::Sources;
use fsm_runtime::Live;
use fsm_runtime::save::{Error, Save, Saved};
use fsm_runtime::trace::{self, Move, Recorder, Traced};

const STEPS: usize = 40;

#[test]
fn traced_steps_equal_plain_ones_and_report_every_move() {
    let mut reported = 0;
    for (case, kit) in &*MACHINES {
        let (program, machine) = (&case.program, &case.program.machine);
        let run = case.steps(0, STEPS);
        let [mut plain, mut traced] = [(); 2].map(|()| (kit.compiled)(run.seed));
        let mut instance = Instance::new(program, run.seed);
        for step in &run.steps {
            // The interpreter's account of each move: its rule, and what it exited and entered.
            let (mut expected, mut current) = (Vec::new(), None);
            step.interpret(
                program,
                &mut instance,
                &mut |happening| match (happening, &mut current) {
                    (Happening::Noted(Note::Fired(rule)), _) => {
                        current = Some((rule, vec![], vec![]))
                    }
                    (Happening::Exited(state), Some(it)) => it.1.push(machine.name_of(state)),
                    (Happening::Entered(state), Some(it)) => it.2.push(machine.name_of(state)),
                    (Happening::Noted(Note::Arrived(_)), _) => expected.extend(current.take()),
                    _ => {}
                },
            );
            let (seen, moves) = traced.traced(step);
            let text = case.random.text();
            assert_eq!(seen, plain.plain(step), "{text}");
            assert_eq!(moves.len(), expected.len(), "{text}");
            for (moved, (rule, exited, entered)) in moves.iter().zip(expected) {
                let written = text[machine.rules[rule].span.range()].split_whitespace();
                assert!(
                    Vec::from_iter(written).join(" ").starts_with(moved.rule),
                    "{moved}\n{text}"
                );
                assert!(
                    exited.contains(&moved.from) && entered.contains(&moved.to),
                    "{moved}\n{text}"
                );
            }
            reported += moves.len();
        }
    }
    assert!(reported > 5 * MACHINES.len(), "{reported}");
}

#[test]
fn live_equals_compiled() {
    for (case, kit) in &*MACHINES {
        kit.assert_live_agrees(&case.steps(1, STEPS), &case.random.text());
    }
}

#[test]
fn a_recording_replays_to_the_same_trace() {
    for (case, kit) in &*MACHINES {
        kit.assert_recording_replays(&case.program, &case.steps(2, STEPS), &case.random.text());
    }
}

#[test]
fn saving_or_rolling_back_at_any_step_changes_nothing() {
    for (case, kit) in &*MACHINES {
        let (run, detour) = (case.steps(3, STEPS), case.steps(4, STEPS));
        kit.assert_saves_change_nothing(&run, &detour, &case.random.text());
    }
}

/// With its checksum, a damaged save gives an error or the very machine. Without, it may give
/// another, which must then run.
#[test]
fn damaged_saves_never_panic() {
    let (mut rng, mut refused, mut altered) = (fastrand::Rng::with_seed(5), 0, 0);
    for (case, kit) in &*MACHINES {
        let run = case.steps(5, 10);
        let mut machine = (kit.compiled)(run.seed);
        run.steps.iter().for_each(|step| _ = machine.plain(step));
        let save = machine.save();
        let mut open = serde_json::to_value(&save).unwrap();
        open["checksum"].take();
        let sealed = FORMATS.iter().map(|it| (it, (it.write)(&save), false));

        for (format, whole, is_open) in sealed.chain([(&FORMATS[0], open.to_string().into(), true)])
        {
            for _ in 0..20 {
                let Some(damaged) = (format.read)(&damage(&mut rng, whole.clone())) else {
                    continue;
                };
                match (kit.load)(&damaged) {
                    Err(_) => refused += 1,
                    Ok(loaded) if loaded.fields() == machine.fields() => {}
                    Ok(mut loaded) => {
                        assert!(is_open, "{damaged:?} passed for {save:?}");
                        run.steps.iter().for_each(|step| _ = loaded.plain(step));
                        altered += 1;
                    }
                }
            }
        }
    }
    assert!(
        refused > 5 * MACHINES.len() && altered > MACHINES.len() / 4,
        "{refused} refused, {altered} altered"
    );
}

fn damage(rng: &mut fastrand::Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    let [at, other] = [(); 2].map(|()| rng.usize(..bytes.len()));
    match rng.u8(..6) {
        0 => bytes.truncate(at),
        1 => _ = bytes.remove(at),
        2 => bytes.insert(at, rng.u8(..)),
        3 => bytes.swap(at, other),
        4 => bytes[at] ^= 1 << rng.u8(..8),
        // A digit makes another time, or the name of another state.
        _ => {
            let digit = bytes[at..].iter_mut().find(|byte| byte.is_ascii_digit());
            digit
                .into_iter()
                .for_each(|digit| *digit = rng.u8(b'0'..=b'9'));
        }
    }
    bytes
}

struct Format {
    write: fn(&Save) -> Vec<u8>,
    read: fn(&[u8]) -> Option<Save>,
}

const FORMATS: [Format; 3] = [
    Format {
        write: |save| serde_json::to_vec(save).unwrap(),
        read: |bytes| serde_json::from_slice(bytes).ok(),
    },
    Format {
        write: |save| ron::to_string(save).unwrap().into(),
        read: |bytes| ron::de::from_bytes(bytes).ok(),
    },
    Format {
        write: |save| postcard::to_allocvec(save).unwrap(),
        read: |bytes| postcard::from_bytes(bytes).ok(),
    },
];

/// One machine's types, erased, so that the tests above are compiled once and not for each.
pub struct Kit {
    compiled: fn(u64) -> Box<dyn Compiled>,
    load: fn(&Save) -> Result<Box<dyn Compiled>, Error>,
    live: fn(u64) -> Box<dyn Enemy>,
    record: fn(u64, &[Step]) -> Recording,
}

impl Kit {
    pub fn of<M: Subject>() -> Self {
        Self {
            compiled: |seed| Box::new(Own(M::create(seed))),
            load: |save| Ok(Box::new(Own(<M as Saved>::load(save)?))),
            live: |seed| Box::new(Live::<M>::seeded(seed)),
            record: record::<M>,
        }
    }

    pub fn assert_live_agrees(&self, run: &Steps, place: &str) {
        let (mut compiled, mut live) = ((self.compiled)(run.seed), (self.live)(run.seed));
        for step in &run.steps {
            assert_eq!(live.save(), compiled.save(), "{place}");
            assert_eq!(live.traced(step), compiled.traced(step), "{place}");
        }
    }

    pub fn assert_recording_replays(&self, program: &Program, run: &Steps, place: &str) {
        let machine = &program.machine;
        let (text, steps) = (self.record)(run.seed, &run.steps);
        let mut expected = Vec::new();
        for (outputs, active) in steps {
            expected.extend(outputs.iter().filter_map(|output| output.line(machine)));
            expected.push([&["="], &active[..]].concat().join(" "));
        }
        let script = fsm_dsl::compile_script(machine, &mut Sources::default(), "script", &text);
        let mut lines = Vec::new();
        run_script(program, &script.unwrap(), &mut |line| lines.push(line)).unwrap();
        lines.retain(|line| !line.starts_with("enter ") && !line.starts_with("exit "));
        assert_eq!(renumbered(&lines), renumbered(&expected), "{place}\n{text}");
    }

    /// Before each step, one machine is replaced by its own save, and one runs ahead and rolls back.
    pub fn assert_saves_change_nothing(&self, run: &Steps, detour: &Steps, place: &str) {
        let [mut plain, mut saved, mut rolled] = [(); 3].map(|()| (self.compiled)(run.seed));
        for (number, (step, detour)) in run.steps.iter().zip(&detour.steps).enumerate() {
            let format = &FORMATS[number % FORMATS.len()];
            saved = (self.load)(&(format.read)(&(format.write)(&saved.save())).unwrap()).unwrap();
            assert_eq!(saved.fields(), plain.fields(), "{place}");

            let copy = rolled.copy();
            rolled.plain(detour);
            rolled = copy;

            let expected = plain.plain(step);
            assert_eq!(saved.plain(step), expected, "{place}");
            assert_eq!(rolled.plain(step), expected, "{place}");
        }
    }
}

/// A trace with its host values numbered as they appear, since a recording numbers them its own way.
fn renumbered(lines: &[String]) -> String {
    let (trace, mut seen) = (lines.join("\n"), Vec::new());
    let words = trace.split_inclusive(['(', ' ']).map(|word| {
        let end = word.find([',', ')']).unwrap_or(word.len());
        let (value, rest) = word.split_at(end);
        if !value.starts_with('_') || value == "_" {
            return word.to_owned();
        }
        seen.extend((!seen.contains(&value)).then_some(value));
        format!(
            "_{}{rest}",
            seen.iter().take_while(|it| **it != value).count() + 1
        )
    });
    words.collect()
}

/// A script, and each step's outputs and states.
type Recording = (String, Vec<(Vec<Output>, States)>);
type States = Vec<&'static str>;

trait Enemy {
    fn traced(&mut self, step: &Step) -> (String, Vec<Move>);
    fn save(&self) -> Save;
}

trait Compiled: Enemy {
    fn plain(&mut self, step: &Step) -> String;
    fn copy(&self) -> Box<dyn Compiled>;
    /// All that it stores, as text, so that NaN equals NaN.
    fn fields(&self) -> String;
}

struct Own<M>(M);

impl<M: Subject> Enemy for Own<M> {
    fn traced(&mut self, step: &Step) -> (String, Vec<Move>) {
        let (result, moves) = traced::<M>(&mut self.0, step);
        (
            seen(
                result,
                &mut self.0.active(),
                self.0.is_done(),
                self.0.getters(),
            ),
            moves,
        )
    }

    fn save(&self) -> Save {
        self.0.save().unwrap()
    }
}

impl<M: Subject> Compiled for Own<M> {
    fn plain(&mut self, step: &Step) -> String {
        seen(
            step.run(&mut self.0),
            &mut self.0.active(),
            self.0.is_done(),
            self.0.getters(),
        )
    }

    fn copy(&self) -> Box<dyn Compiled> {
        Box::new(Own(self.0))
    }

    fn fields(&self) -> String {
        format!("{:?}", self.0)
    }
}

impl<M: Subject> Enemy for Live<M> {
    fn traced(&mut self, step: &Step) -> (String, Vec<Move>) {
        let (result, moves) = traced::<M>(self, step);
        (
            seen(
                result,
                &mut self.active(),
                self.is_done(),
                M::live_getters(self),
            ),
            moves,
        )
    }

    fn save(&self) -> Save {
        Saved::save(self).unwrap()
    }
}

/// All that a game can see of one step, as text.
fn seen(
    result: (bool, Vec<Output>),
    active: &mut dyn Iterator<Item = &str>,
    is_done: bool,
    getters: Vec<Value>,
) -> String {
    format!("{:?}", (result, Vec::from_iter(active), is_done, getters))
}

fn traced<M: Subject>(
    machine: &mut impl Traced<Inputs = M::Inputs, Event = M::Event, Action = M::Action>,
    step: &Step,
) -> ((bool, Vec<Output>), Vec<Move>) {
    let (mut outputs, mut moves) = (Vec::new(), Vec::new());
    let kind = match &step.input {
        Input::Tick(dt) => trace::Step::Tick(Duration::from_micros(*dt)),
        Input::Send(signal) => trace::Step::Send(M::event(signal)),
        Input::Stop => trace::Step::Stop,
    };
    let act = &mut |action| outputs.push(M::output(action));
    let result = machine.step_traced(kind, &M::inputs(&step.values), act, &mut |it| {
        moves.push(it)
    });
    ((result, outputs), moves)
}

fn record<M: Subject>(seed: u64, steps: &[Step]) -> Recording {
    let (mut recorder, mut seen) = (Recorder::<M>::seeded(seed), Vec::new());
    for step in steps {
        let ((_, outputs), _) = traced::<M>(&mut recorder, step);
        seen.push((outputs, states(&mut recorder.active())));
    }
    (recorder.script().to_owned(), seen)
}

fn states(active: &mut dyn Iterator<Item = &'static str>) -> States {
    active.collect()
}

static MACHINES: LazyLock<Vec<(Case, Kit)>> = LazyLock::new(machines);

fn machines() -> Vec<(Case, Kit)> {
    struct Gather(Vec<(Case, Kit)>);

    impl Visitor for Gather {
        fn visit<M: Subject>(&mut self, case: &Case) {
            self.0.push((case.clone(), Kit::of::<M>()));
        }
    }

    let mut gather = Gather(Vec::new());
    random::visit_all(&mut gather);
    assert_eq!(gather.0.len(), random::MACHINES);
    gather.0
}
