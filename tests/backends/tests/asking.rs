//! On random machines with queries, every back end asks the same questions in the same order.

use std::time::Duration;

use fastrand::Rng;
use fsm_backends::{Asker, AskerVisitor, Case, Input, Output, Step, World, asking, getters};
use fsm_dsl::interpret::Instance;
use fsm_runtime::Asking;

use crate::hordes::{SIZES, assert_same, draw};

#[test]
fn compiled_live_and_interpreted_ask_alike() {
    let mut comparison = OneByOne::default();
    asking::visit_all(&mut comparison);

    let OneByOne {
        questions,
        texts,
        writes,
    } = comparison;
    assert_eq!(questions.len(), asking::MACHINES);
    let curious = questions.iter().filter(|asked| asked.len() >= 50).count();
    assert!(curious >= asking::MACHINES * 2 / 3, "{curious}");
    assert!(writes > asking::MACHINES, "{writes}");
    let questions = format!("{questions:?}");
    for kind in ["[]", "[Host(", "[Bool(", "[Float(", "), Host("] {
        assert!(questions.contains(kind), "no question had {kind}");
    }
    // A query after one of these words, on its line.
    let places = [
        "when ", " if ", "let ", "latch ", " until ", " for ", "after ", "every ", "pick ",
        "choice ", "enter ", "{ a",
    ];
    for place in places {
        let mut rests = texts.lines().filter_map(|line| line.split_once(place));
        assert!(
            rests.any(|(_, rest)| rest.contains('q')),
            "no query follows {place:?}"
        );
    }
    for words in ["pub var", "default", "== seen"] {
        assert!(texts.contains(words), "no machine has {words:?}");
    }
}

#[derive(Default)]
struct OneByOne {
    /// Those of each machine.
    questions: Vec<Vec<Output>>,
    writes: usize,
    texts: String,
}

impl AskerVisitor for OneByOne {
    fn visit<M: Asker>(&mut self, case: &Case) {
        let (program, text) = (&case.program, case.random.text());
        let mut questions = Vec::new();
        for run in 0..4 {
            let steps = case.steps(run, 60);
            let [mut world, mut twin, mut of_live] =
                [(); 3].map(|()| World::fickle(program, steps.seed));
            let mut machine = M::create(steps.seed);
            let mut live = M::Live::from(machine);
            let mut instance = Instance::new(program, steps.seed);
            for step in &steps.steps {
                let (from, place) = (world.log.len(), format!("run {run}, {step:?}\n{text}"));
                let expected = step.interpret(program, &mut instance, &mut |it| world.observe(it));
                assert_eq!(machine.take(step, &mut twin), expected, "{place}");
                assert_eq!(twin.log[from..], world.log[from..], "{place}");
                let active = instance.active(program).into_iter();
                assert!(
                    machine
                        .active()
                        .eq(active.map(|it| program.machine.name_of(it))),
                    "{place}"
                );
                assert_same(&machine.getters(), &getters(program, &instance), &place);

                let place = format!("live, {place}");
                assert_eq!(
                    M::take_live(&mut live, step, &mut of_live),
                    expected,
                    "{place}"
                );
                assert_eq!(of_live.log[from..], world.log[from..], "{place}");
                assert!(live.active().eq(machine.active()), "{place}");
                assert_same(&M::live_getters(&live), &machine.getters(), &place);
                self.writes += step.writes.len();
            }
            let outputs = world.log.into_iter().map(|(_, output)| output);
            questions.extend(outputs.filter(|output| !output.is_action()));
        }
        self.questions.push(questions);
        self.texts += &text;
    }
}

#[test]
fn hordes_ask_as_their_enemies_do() {
    let mut comparison = Together::default();
    asking::visit_hordes(&mut comparison);

    let Together {
        machines,
        questions,
        silent,
    } = comparison;
    assert!(
        questions > 2000 * machines && silent > 200 * machines,
        "{questions} {silent}"
    );
}

#[derive(Default)]
struct Together {
    machines: usize,
    questions: usize,
    /// The ticks in which an enemy that is not done neither asked nor acted.
    silent: usize,
}

impl AskerVisitor for Together {
    fn visit<M: Asker>(&mut self, case: &Case) {
        let (mut pool, mut steps) = (Vec::new(), Vec::new());
        for run in 0..8 {
            let run = case.steps(run, 20);
            let (mut machine, mut world) =
                (M::create(run.seed), World::fickle(&case.program, run.seed));
            for step in run.steps {
                pool.push(machine);
                machine.take(&step, &mut world);
                steps.push(step);
            }
        }
        let steps = Vec::from_iter(&steps);
        let rng = &mut Rng::with_seed(self.machines as u64);
        for size in SIZES.into_iter().skip(self.machines % 5).step_by(5) {
            let machines = Vec::from_iter((0..size).map(|_| draw(&pool, rng)));
            let mut hordes = Hordes::new(&machines, || World::fickle(&case.program, 0));
            let mut sources = Vec::from_iter((0..size).map(|_| draw(&steps, rng)));
            for _ in 0..6 {
                let mut ticks = std::iter::repeat_with(|| draw(&steps, rng));
                let dt = ticks.find_map(|step| match step.input {
                    Input::Tick(dt) => Some(Duration::from_micros(dt)),
                    _ => None,
                });
                let inputs = Vec::from_iter(sources.iter().map(|it| M::inputs(&it.values)));
                let log = hordes.tick(dt.unwrap(), &inputs, &case.random.text());
                self.questions += log.iter().filter(|(_, it)| !it.is_action()).count();
                let is_heard = |enemy| log.binary_search_by_key(&enemy, |it| it.0).is_ok();
                self.silent += (0..size)
                    .filter(|&enemy| !is_heard(enemy) && !hordes.each[enemy].is_done())
                    .count();
                for (enemy, source) in sources.iter_mut().enumerate() {
                    if rng.u8(..5) == 0 {
                        *source = draw(&steps, rng);
                        hordes.tell(enemy, source);
                    }
                }
            }
        }
        self.machines += 1;
    }
}

/// The same enemies behind `tick`, `tick_all` and `Crowd`, each in a world of its own.
pub struct Hordes<M: Asker> {
    pub each: Vec<M>,
    all: Vec<M>,
    crowd: M::Crowd,
    worlds: [World; 3],
}

impl<M: Asker> Hordes<M> {
    pub fn new(machines: &[M], world: impl Fn() -> World) -> Self {
        Self {
            each: machines.to_vec(),
            all: machines.to_vec(),
            crowd: machines.iter().copied().collect(),
            worlds: [(); 3].map(|()| world()),
        }
    }

    /// Gives what the game got, which must be the same from all three.
    pub fn tick(
        &mut self,
        dt: Duration,
        inputs: &[<M as Asking<World>>::Inputs],
        place: &str,
    ) -> Vec<(usize, Output)> {
        let [of_each, of_all, of_crowd] = &mut self.worlds;
        let from = of_each.log.len();
        for (enemy, machine) in self.each.iter_mut().enumerate() {
            of_each.enemy = enemy;
            machine.tick(dt, &inputs[enemy], of_each);
        }
        M::tick_all(&mut self.all, dt, inputs, of_all);
        M::tick_crowd(&mut self.crowd, dt, inputs, of_crowd);
        for (interface, world, machines) in [
            ("tick_all", of_all, &self.all),
            ("Crowd", of_crowd, &M::members(&self.crowd)),
        ] {
            let place = format!("{interface} of {}\n{place}", machines.len());
            assert_same(&world.log[from..], &of_each.log[from..], &place);
            assert_same(machines, &self.each, &place);
        }
        of_each.log[from..].to_vec()
    }

    /// Gives one enemy the step, if it is a send or a stop.
    pub fn tell(&mut self, enemy: usize, step: &Step) {
        let event = match &step.input {
            Input::Tick(_) => return,
            Input::Send(signal) => Some(M::event(signal)),
            Input::Stop => None,
        };
        let step = Step {
            writes: Vec::new(),
            ..step.clone()
        };
        let [of_each, of_all, of_crowd] = &mut self.worlds;
        let from = of_each.log.len();
        (of_each.enemy, of_all.enemy) = (enemy, enemy);
        let fired = self.each[enemy].take(&step, of_each);
        self.all[enemy].take(&step, of_all);
        let inputs = M::inputs(&step.values);
        assert_eq!(
            M::tell_crowd(&mut self.crowd, enemy, event, &inputs, of_crowd),
            fired
        );
        assert_eq!(of_crowd.log[from..], of_each.log[from..]);
    }
}

/// The idle test asks for itself, and the `match` that may follow must not ask again.
mod sensing {
    use super::*;

    fsm_runtime::fsm! {
        machine Lookout {
            input bearing: f32
            query seen(at: f32): bool
            action yawn()

            latch alert = seen(bearing) for 20ms until !seen(bearing) for 20ms
            enter { yawn() }
            state Watch { when alert -> Fled }
            final state Fled {}
        }
    }

    /// How often it has been asked.
    struct Counter(usize);

    impl lookout::Game for Counter {
        fn act(&mut self, _: lookout::Action) {}

        fn seen(&mut self, _: f32) -> bool {
            self.0 += 1;
            true
        }
    }

    fn questions(machine: &mut Lookout, bearing: f32) -> usize {
        let mut game = Counter(0);
        machine.tick(
            Duration::from_millis(5),
            &lookout::Inputs { bearing },
            &mut game,
        );
        game.0
    }

    #[test]
    fn asks_once_in_each_tick_until_the_machine_finishes() {
        for bearing in [1.0, f32::NAN] {
            let mut machine = Lookout::new();
            assert_eq!(
                [(); 6].map(|()| questions(&mut machine, bearing)),
                [1, 1, 1, 1, 0, 0]
            );
        }
        let mut machine = Lookout::new();
        assert_eq!(questions(&mut machine, 1.0), 1);
        machine.stop(&lookout::Inputs { bearing: 1.0 }, &mut Counter(0));
        assert_eq!(questions(&mut machine, 1.0), 0);
    }
}
