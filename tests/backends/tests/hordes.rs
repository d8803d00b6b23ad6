//! `tick_all` and `Crowd` give exactly what ticking each enemy does, and no step allocates.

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

mod instruction_sets {
    use fsm_runtime::Columnar;
    use fsm_runtime::fast::{Driven, Level, Tables, tick_all_at, tick_each, tick_part_at};

    use super::*;

    // Between them they have moves with no action, with constant ones and with computed ones. The
    // first is short enough to be sensed in words, and the second is not.
    fsm_runtime::fsm! {
        machine Imp {
            input near: bool
            input range: f32
            action hiss()
            action spit(range: f32)

            state Rest { when near -> Rear }
            state Rear { loop rear  when range > 0.5 -> Spit { spit(range) }  when !near -> Rest }
            state Spit { every 30ms { hiss() }  when !near -> Rest { hiss(); hiss() } }
        }

        machine Ogre extends Imp {
            var blows: i32
            var reach: f32
            event struck
            action boast(blows: i32)

            on struck { boast(blows) }
            extend state Spit { after 50ms { blows += 1; reach = range; raise struck } }
        }
    }

    /// The least that the target has, AVX2 if the processor has it, and the best that it has.
    fn levels() -> impl Iterator<Item = Level> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let avx2 = Level::new().as_avx2().map(Level::Avx2);
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let avx2 = None;
        [Level::baseline(), Level::new()].into_iter().chain(avx2)
    }

    type Game<'a, M> = dyn FnMut(usize, <M as fsm_runtime::Machine>::Action) + 'a;

    fn compare<M: Columnar + for<'a> Driven<Game<'a, M>> + Default>(
        inputs: fn(bool, f32) -> M::Inputs,
        columns: impl for<'a> Fn(&'a [bool], &'a [f32]) -> M::Columns<'a>,
    ) {
        const COUNT: usize = 2100;
        let (dt, mut rng) = (Duration::from_millis(20), Rng::with_seed(1));
        let (mut machines, mut count) = (vec![M::default(); COUNT], 0);
        for _ in 0..12 {
            let near: Vec<_> = (0..COUNT).map(|_| rng.u8(..4) > 0).collect();
            let range: Vec<_> = (0..COUNT).map(|_| rng.f32()).collect();
            let inputs: Vec<_> = (0..COUNT).map(|it| inputs(near[it], range[it])).collect();
            let (before, mut expected) = (machines.clone(), Vec::new());
            for (enemy, machine) in machines.iter_mut().enumerate() {
                machine.tick(dt, &inputs[enemy], |action| expected.push((enemy, action)));
            }
            count += expected.len();

            let check = |place: &str, tick: &dyn Fn(Vec<M>, Act<M>)| {
                let mut found = Vec::new();
                tick(before.clone(), &mut |enemy, action| {
                    found.push((enemy, action))
                });
                assert_same(&found, &expected, place);
            };
            check("no vectors", &|mut all, act| {
                tick_each(&mut all, dt, &inputs, act)
            });
            for level in levels() {
                check(&format!("tick_all with {level:?}"), &|mut all, act| {
                    tick_all_at(|| level, &mut all, dt, &inputs, act);
                });
                check(&format!("Crowd with {level:?}"), &|all, act| {
                    let (mut crowd, columns) = (Crowd::from_iter(all), columns(&near, &range));
                    tick_part_at(|| level, &mut crowd.whole(), dt, columns, act);
                });
            }
        }
        assert!(count > COUNT, "{count}");
    }

    #[test]
    fn actions_come_as_from_ticking_one_by_one() {
        compare::<Imp>(
            |near, range| imp::Inputs { near, range },
            |near, range| imp::Columns { near, range },
        );
        compare::<Ogre>(
            |near, range| ogre::Inputs { near, range },
            |near, range| ogre::Columns { near, range },
        );
        assert!(Imp::IN_TURN > 0 && Imp::common_actions(0).as_ref().len() > 1);
    }
}

mod columns {
    use super::*;

    fsm_runtime::fsm! {
        machine Sentry {
            input distance: f32
            input reach: f32
            input alarm: bool
            var heat: f32
            cooldown rest = 1000s
            action fire(distance: f32)
            update { heat = max(heat - secs(dt), 0.0) }
            state Watch { when (distance < reach || alarm) && ready(rest) -> Aim }
            state Aim { after 700s -> Watch { fire(distance)  start(rest)  heat += 900.0 } }
        }
    }

    /// Ticks a crowd in parts, each on a thread, with one `reach` and one `alarm` for all.
    fn compare(
        each: &mut [Sentry],
        crowd: &mut sentry::Crowd,
        dt: Duration,
        rng: &mut Rng,
    ) -> usize {
        let distance = Vec::from_iter(each.iter().map(|_| rng.f32()));
        let (reach, alarm) = (rng.f32(), rng.u8(..8) == 0);
        let mut expected = Vec::new();
        for (enemy, (machine, &distance)) in each.iter_mut().zip(&distance).enumerate() {
            let inputs = sentry::Inputs {
                distance,
                reach,
                alarm,
            };
            machine.tick(dt, &inputs, |action| expected.push((enemy, action)));
        }
        let columns = sentry::Columns {
            distance: &distance,
            reach: &[reach],
            alarm: &[alarm],
        };
        let count = rng.usize(1..5);
        let found = std::thread::scope(|scope| {
            let threads = Vec::from_iter(crowd.parts(count).map(|mut part| {
                scope.spawn(move || {
                    let (mut found, range) = (Vec::new(), part.range());
                    part.tick(dt, columns, |enemy, action| found.push((enemy, action)));
                    assert!(found.iter().all(|it| range.contains(&it.0)));
                    found
                })
            }));
            assert!(threads.len() <= count);
            Vec::from_iter(threads.into_iter().flat_map(|it| it.join().unwrap()))
        });
        assert_same(&found, &expected, "actions");
        assert_same(&Vec::from_iter(crowd.iter()), each, "machines");
        expected.len()
    }

    /// The ticks add up to hours, and some are longer than a block can owe its timers.
    #[test]
    fn parts_on_threads_and_lone_values_change_nothing() {
        let mut rng = Rng::with_seed(2);
        for size in SIZES {
            let mut each = vec![Sentry::new(); size];
            let mut crowd = each.iter().copied().collect();
            let ticks = (0..40).map(|_| {
                let dt = Duration::from_secs(draw(&[0, 1, 90, 400, 1073, 1074, 5000], &mut rng));
                compare(&mut each, &mut crowd, dt, &mut rng)
            });
            assert!(ticks.sum::<usize>() >= size);
        }
    }

    #[test]
    fn a_crowd_keeps_its_machines_as_it_shrinks_and_grows() {
        let (mut each, mut crowd, mut rng) = (Vec::new(), sentry::Crowd::new(), Rng::with_seed(3));
        for size in [300, 40, 20, 70, 0, 64] {
            while each.len() != size {
                if each.len() < size {
                    each.push(Sentry::new());
                    crowd.push(Sentry::new());
                } else {
                    let enemy = rng.usize(..each.len());
                    let counted = allocation_counter::measure(|| {
                        assert_eq!(crowd.swap_remove(enemy), each.swap_remove(enemy));
                    });
                    assert_eq!(counted.count_total, 0);
                }
                compare(&mut each, &mut crowd, Duration::from_secs(150), &mut rng);
            }
        }
    }
}

mod refusals {
    use super::*;

    fsm_runtime::fsm! {
        machine Lamp {
            input dark: bool
            input near: bool
            state Off { when dark && near -> On }
            state On { when !near -> Off }
        }
    }

    fn refusal(work: impl FnOnce()) -> String {
        let panic = catch_unwind(AssertUnwindSafe(work)).expect_err("it must panic");
        *panic.downcast().expect("the message is formatted")
    }

    #[test]
    fn unequal_lengths_panic_before_any_enemy_is_touched() {
        let mut lamps = [Lamp::new(); 300];
        let (dark, near) = (true, true);
        let inputs = [lamp::Inputs { dark, near }; 299];
        let message = refusal(|| Lamp::tick_all(&mut lamps, Duration::ZERO, &inputs, |_, _| {}));
        assert_eq!(message, "there are 300 enemies, but inputs for 299");
        assert_eq!(lamps, [Lamp::new(); 300]);

        let mut crowd: lamp::Crowd = lamps.into_iter().collect();
        let (dark, near) = (&[true; 300], &[true; 301]);
        let message =
            refusal(|| crowd.tick(Duration::ZERO, lamp::Columns { dark, near }, |_, _| {}));
        assert_eq!(message, "there are 300 enemies, but inputs for 301");
        assert!(crowd.iter().eq(lamps));
    }

    #[test]
    fn a_crowd_has_nothing_beyond_its_length() {
        let mut crowd: lamp::Crowd = [Lamp::new(); 3].into_iter().collect();
        crowd.swap_remove(0);
        let message = refusal(|| _ = crowd.get(2));
        assert_eq!(message, "there are 2 enemies, so none has the index 2");
    }
}
