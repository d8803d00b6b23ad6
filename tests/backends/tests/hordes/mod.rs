//! `tick_all` and `Crowd` give exactly what ticking each enemy does, and no step allocates.

mod columns;
mod instruction_sets;
mod refusals;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fastrand::Rng;
use fsm_backends::{Case, Input, Steps, Subject, Visitor, random};
use fsm_dsl::rust::tables::FastTick;
use fsm_random::sample_size;
use fsm_runtime::Crowd;

use crate::compiled::{OTHER_WORDS, RULE_WORDS};

/// Around every length at which the loops change: a vector, a block, a chunk and their thresholds.
pub const SIZES: [usize; 20] = [
    0, 1, 31, 32, 33, 63, 64, 65, 255, 256, 257, 511, 512, 513, 700, 1023, 1024, 1025, 1100, 2049,
];
const TICKS: usize = 12;

#[test]
fn hordes_act_as_their_enemies_do() {
    let mut comparison = Comparison::default();
    random::visit_hordes(&mut comparison);

    assert_eq!(comparison.machines, random::HORDES);
    assert!(
        comparison.with_idle_test >= random::HORDES / 4,
        "{}",
        comparison.with_idle_test
    );
    assert!(
        comparison.actions > 2500 * random::HORDES,
        "{}",
        comparison.actions
    );
    assert!(comparison.saw_nan);
    // A few machines have most of the words, and the thorough run has all.
    let words = RULE_WORDS.iter().chain(&OTHER_WORDS);
    let may_miss = sample_size(words.clone().count() / 5, 0);
    let missing = Vec::from_iter(words.filter(|&word| !comparison.fast_texts.contains(word)));
    assert!(
        missing.len() <= may_miss,
        "no fast machine has these: {missing:?}"
    );
}

/// A horde in which every enemy takes these steps acts as its enemies do.
pub fn assert_all_follow<M: Subject>(run: &Steps, name: &str) {
    const COUNT: usize = 1100;
    let mut hordes = Hordes::<M>::new(name);
    hordes.slices = [(); 2].map(|()| vec![M::create(run.seed); COUNT]);
    hordes.crowd = hordes.slices[0].iter().copied().collect();
    for step in &run.steps {
        hordes.inputs = vec![M::inputs(&step.values); COUNT];
        match &step.input {
            Input::Tick(dt) => _ = hordes.tick(Duration::from_micros(*dt)),
            Input::Send(signal) => {
                (0..COUNT).for_each(|enemy| hordes.send(enemy, M::event(signal)))
            }
            Input::Stop => (0..COUNT).for_each(|enemy| hordes.stop(enemy)),
        }
    }
}

#[derive(Default)]
struct Comparison {
    machines: usize,
    with_idle_test: usize,
    actions: usize,
    saw_nan: bool,
    fast_texts: String,
}

impl Visitor for Comparison {
    fn visit<M: Subject>(&mut self, case: &Case) {
        let pool = Pool::<M>::of(case);
        let mut rng = Rng::with_seed(self.machines as u64);
        for size in SIZES.into_iter().skip(self.machines % 5).step_by(5) {
            let mut hordes = Hordes::new(&case.random.name);
            (0..size).for_each(|_| hordes.push(&pool, &mut rng));
            for tick in 0..TICKS {
                self.actions += hordes.tick(draw(&pool.dts, &mut rng));
                // At first the size is exactly the one to be tried.
                hordes.stir(&pool, &mut rng, tick > 1);
            }
        }
        self.machines += 1;
        self.saw_nan |= format!("{:?}", pool.inputs).contains("NaN");
        self.with_idle_test += usize::from(has_idle_test(case));
        if FastTick::derive(&case.program).is_some() {
            self.fast_texts += &case.random.text();
        }
    }
}

fn has_idle_test(case: &Case) -> bool {
    let compilation =
        fsm_dsl::compile::compile_text_without_checks("random.fsm", &case.random.text());
    fsm_dsl::rust::text(&compilation, &Default::default()).contains("fn tick_if_idle")
}

/// What some random runs pass through, machines that have not started or are done included.
struct Pool<M: Subject> {
    machines: Vec<M>,
    inputs: Vec<M::Inputs>,
    events: Vec<M::Event>,
    dts: Vec<Duration>,
}

impl<M: Subject> Pool<M> {
    fn of(case: &Case) -> Self {
        let mut pool = Self {
            machines: Vec::new(),
            inputs: Vec::new(),
            events: Vec::new(),
            dts: vec![Duration::ZERO],
        };
        for run in 0..8 {
            let steps = case.steps(run, 20);
            let mut machine = M::create(steps.seed);
            for step in &steps.steps {
                pool.machines.push(machine);
                pool.inputs.push(M::inputs(&step.values));
                match &step.input {
                    Input::Tick(dt) => pool.dts.push(Duration::from_micros(*dt)),
                    Input::Send(signal) => pool.events.push(M::event(signal)),
                    Input::Stop => {}
                }
                step.run(&mut machine);
            }
        }
        pool
    }
}

/// The same enemies behind each interface.
struct Hordes<'a, M: Subject> {
    name: &'a str,
    inputs: Vec<M::Inputs>,
    /// Ticked one by one, and by `tick_all`.
    slices: [Vec<M>; 2],
    /// Ticked now whole and now in parts.
    crowd: Crowd<M>,
    ticks: usize,
}

type Act<'a, M> = &'a mut dyn FnMut(usize, <M as fsm_runtime::Machine>::Action);

impl<'a, M: Subject> Hordes<'a, M> {
    fn new(name: &'a str) -> Self {
        Self {
            name,
            inputs: Vec::new(),
            slices: Default::default(),
            crowd: Crowd::new(),
            ticks: 0,
        }
    }

    fn push(&mut self, pool: &Pool<M>, rng: &mut Rng) {
        let machine = draw(&pool.machines, rng);
        self.inputs.push(draw(&pool.inputs, rng));
        self.slices.iter_mut().for_each(|all| all.push(machine));
        self.crowd.push(machine);
    }

    /// Gives how many actions there were.
    fn tick(&mut self, dt: Duration) -> usize {
        let (inputs, [each, all]) = (&self.inputs, &mut self.slices);
        let expected = actions::<M>(&mut |act| {
            for (enemy, machine) in each.iter_mut().enumerate() {
                let act: &mut dyn FnMut(_) = &mut |action| act(enemy, action);
                machine.tick(dt, &inputs[enemy], act);
            }
        });
        let mut of_crowd = Vec::new();
        self.ticks += 1;
        M::with_columns(inputs, |columns| {
            of_crowd = actions::<M>(&mut |act| match self.ticks % 4 {
                0 | 1 => self.crowd.tick(dt, columns, act),
                count => {
                    (self.crowd.parts(count)).for_each(|mut it| it.tick(dt, columns, &mut *act))
                }
            });
        });
        let of_all = actions::<M>(&mut |act| M::tick_all(all, dt, inputs, act));
        for (interface, actions, machines) in [
            ("tick_all", of_all, &*all),
            ("Crowd", of_crowd, &self.crowd.iter().collect()),
        ] {
            let place = format!("{interface} of {} {}", each.len(), self.name);
            assert_same(&actions, &expected, &place);
            assert_same(machines, each, &place);
        }
        expected.len()
    }

    /// Changes some inputs and sends some events, and may add and remove enemies.
    fn stir(&mut self, pool: &Pool<M>, rng: &mut Rng, may_resize: bool) {
        for enemy in 0..self.crowd.len() {
            match rng.u8(..16) {
                0..3 => self.inputs[enemy] = draw(&pool.inputs, rng),
                3 if !pool.events.is_empty() => self.send(enemy, draw(&pool.events, rng)),
                _ => {}
            }
        }
        for _ in 0..if may_resize { rng.u8(..6) } else { 0 } {
            if self.crowd.is_empty() || rng.bool() {
                self.push(pool, rng);
                continue;
            }
            let enemy = rng.usize(..self.crowd.len());
            self.inputs.swap_remove(enemy);
            let [expected, ..] = self.slices.each_mut().map(|all| all.swap_remove(enemy));
            assert_same(&[self.crowd.swap_remove(enemy)], &[expected], self.name);
        }
    }

    fn send(&mut self, enemy: usize, event: M::Event) {
        self.step(
            enemy,
            |machine, inputs, act| machine.send(event, inputs, act),
            |crowd, inputs, act| crowd.send(enemy, event, inputs, act),
        );
    }

    fn stop(&mut self, enemy: usize) {
        self.step(
            enemy,
            |machine, inputs, act| machine.stop(inputs, act),
            |crowd, inputs, act| crowd.stop(enemy, inputs, act),
        );
    }

    /// Takes one enemy through the same step, alone and in the crowd.
    fn step<T: PartialEq + Debug>(
        &mut self,
        enemy: usize,
        alone: impl Fn(&mut M, &M::Inputs, &mut dyn FnMut(M::Action)) -> T,
        in_crowd: impl Fn(&mut Crowd<M>, &M::Inputs, &mut dyn FnMut(M::Action)) -> T,
    ) {
        let (inputs, mut results) = (&self.inputs[enemy], [None, None]);
        let [each, others @ ..] = &mut self.slices;
        let expected = actions::<M>(&mut |act| {
            results[0] = Some(alone(&mut each[enemy], inputs, &mut |it| act(enemy, it)));
        });
        let found = actions::<M>(&mut |act| {
            results[1] = Some(in_crowd(&mut self.crowd, inputs, &mut |it| act(enemy, it)));
        });
        assert_same(&found, &expected, self.name);
        assert_eq!(results[1], results[0], "{}", self.name);
        others.iter_mut().for_each(|all| all[enemy] = each[enemy]);
    }
}

/// The actions of some steps, as they come. The steps must not allocate.
fn actions<M: Subject>(steps: &mut dyn FnMut(Act<M>)) -> Vec<(usize, M::Action)> {
    let mut actions = Vec::new();
    let counted = allocation_counter::measure(|| {
        steps(&mut |enemy, action| {
            allocation_counter::opt_out(|| actions.push((enemy, action)));
        });
    });
    assert_eq!(counted.count_total, 0, "a step allocated");
    actions
}

pub fn draw<T: Copy>(pool: &[T], rng: &mut Rng) -> T {
    pool[rng.usize(..pool.len())]
}

#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(found: &[T], expected: &[T], place: &str) {
    for (position, (found, expected)) in found.iter().zip(expected).enumerate() {
        // As printed, NaN equals NaN.
        if found != expected {
            let [found, expected] = [found, expected].map(|it| format!("{it:?}"));
            assert_eq!(found, expected, "{place}, at {position}");
        }
    }
    assert_eq!(found.len(), expected.len(), "{place}");
}
