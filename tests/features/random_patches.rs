//! Random patches, several in a row, against a count of when each `after` should fire.

use fastrand::Rng;
use fsm_runtime::live::Blueprint;
use fsm_runtime::save::Saved;

use crate::{millis, send, states, tick};

fsm_runtime::fsm! {
    #[allow(unused)]
    machine Bell {
        event next
        action a0() action a1() action a2() action a3() action a4() action a5()
        action a6() action a7() action a8() action a9() action a10() action a11()
    }
}

const ACTIONS: usize = 12;
const TICK: u64 = 100;

/// `after WAIT { aID() }`, and what has become of it.
struct After {
    id: usize,
    /// The machine, the fight or its second phase.
    owner: usize,
    wait: u64,
    uses_var: bool,
    waited: u64,
    has_fired: bool,
}

#[derive(Default)]
struct Design {
    afters: Vec<After>,
    made: usize,
    /// How often the fight, the phase and the var have been renamed.
    renames: [usize; 3],
    wrappers: usize,
    has_regions: bool,
}

impl Design {
    fn add(&mut self, rng: &mut Rng) {
        if self.made < ACTIONS {
            self.afters.push(After {
                id: self.made,
                owner: rng.usize(..3),
                // A new rule with the very wait of one that is gone would be an edit of it.
                wait: rng.u64(1..15) * TICK + 1 + self.made as u64,
                uses_var: rng.bool(),
                waited: 0,
                has_fired: false,
            });
            self.made += 1;
        }
    }

    fn patch(&mut self, rng: &mut Rng) {
        self.afters.retain(|_| rng.u8(..8) > 0);
        for after in &mut self.afters {
            if rng.bool() {
                after.wait = rng.u64(1..15) * TICK;
            }
        }
        (0..rng.u8(..3)).for_each(|_| self.add(rng));
        rng.shuffle(&mut self.afters);
        self.renames = self.renames.map(|count| count + rng.usize(..2));
        self.wrappers += rng.usize(..2);
        self.has_regions |= rng.bool();
    }

    fn text(&self) -> String {
        let [(fight_was, fight), (phase_was, phase), (var_was, var)] = [0, 1, 2].map(|which| {
            let name = |count| format!("{}{count}", ["Fight", "Phase", "count"][which]);
            let former = (0..self.renames[which]).map(|count| format!("#[was({})]", name(count)));
            (String::from_iter(former), name(self.renames[which]))
        });
        let [of_machine, of_fight, of_phase] = [0, 1, 2].map(|owner| {
            let afters = self.afters.iter().filter(|it| it.owner == owner);
            String::from_iter(afters.map(
                |After {
                     id, wait, uses_var, ..
                 }| match uses_var {
                    true => format!("after {wait}ms if {var} >= 0 {{ a{id}()  {var} += 1 }}\n"),
                    false => format!("after {wait}ms {{ a{id}() }}\n"),
                },
            ))
        });
        let mut inside = format!(
            "state First {{ on next -> {phase} }} {phase_was} state {phase} {{ {of_phase} }}"
        );
        for wrapper in 0..self.wrappers {
            inside = format!("state Wrapper{wrapper} {{ {inside} }}");
        }
        if self.has_regions {
            inside = format!("region Voice {{ state Quiet {{}} }} region Body {{ {inside} }}");
        }
        let actions = String::from_iter((0..ACTIONS).map(|id| format!("action a{id}() ")));
        format!(
            "#[allow(unused, dead_end)] machine Bell {{ event next {actions} {var_was} var {var}: i32
             {of_machine} {fight_was} state {fight} {{ {of_fight} {inside} }} }}"
        )
    }

    /// The actions of the next tick, in no order.
    fn tick(&mut self) -> Vec<String> {
        let mut due = Vec::new();
        for after in &mut self.afters {
            after.waited += TICK;
            if after.waited >= after.wait && !std::mem::replace(&mut after.has_fired, true) {
                due.push(format!("A{}", after.id));
            }
        }
        due
    }
}

#[test]
fn each_after_fires_once_and_on_time_whatever_is_patched_around_it() {
    let (inputs, mut fired) = (bell::Inputs {}, 0);
    for seed in 0..60 {
        let (mut rng, mut design) = (Rng::with_seed(seed), Design::default());
        (0..6).for_each(|_| design.add(&mut rng));
        let blueprint = Blueprint::<Bell>::from_text(&design.text()).unwrap();
        let mut bell = blueprint.spawn(0);
        send(&mut bell, bell::Event::Next, &inputs);

        for (round, ticks) in [rng.u8(..8), rng.u8(1..6), rng.u8(1..6), 16]
            .into_iter()
            .enumerate()
        {
            if round > 0 {
                let save = bell.save().unwrap();
                design.patch(&mut rng);
                blueprint.replace(&design.text()).unwrap();
                if rng.bool() {
                    bell = blueprint.load(&save).unwrap();
                }
            }
            for _ in 0..ticks {
                let actions = tick(&mut bell, millis(TICK), &inputs);
                let mut actions = Vec::from_iter(actions.iter().map(|it| format!("{it:?}")));
                let mut due = design.tick();
                actions.sort();
                due.sort();
                assert_eq!(actions, due, "seed {seed}: {}", design.text());
                assert!(states(&bell).contains("Phase"), "seed {seed}");
                fired += due.len();
            }
        }
        assert!(design.afters.iter().all(|it| it.has_fired));
    }
    assert!(fired > 300, "{fired}");
}
