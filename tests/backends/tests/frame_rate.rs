//! An enemy does the same things in the same order at any frame rate.

use std::time::Duration;

use fastrand::Rng;
use fsm_backends::Case;
use fsm_core::arith::Micros;
use fsm_dsl::interpret::{Happening, Instance, trace_line};
use fsm_dsl::model::Value;
use fsm_dsl::program::Note;
use fsm_random::{Mix, RandomMachine, Shape, sample_size};
use fsm_runtime::Machine;

const TOTAL: Micros = 3_000_000;

#[test]
fn any_cut_into_ordinary_ticks_gives_the_same_trace() {
    let seeds = sample_size(120, 1500);
    let (mut lively, mut fired) = (0, String::new());
    for seed in 0..seeds {
        let Some(case) = Case::of(RandomMachine::mixed(seed, Shape::FULL, Mix::OnlyTimed)) else {
            continue;
        };
        let inputs = &case.steps(seed, 8).steps[0].values;
        let mut rng = Rng::with_seed(seed);
        let expected = run(&case, inputs, &mut || 2_500);
        let cuts: [(&str, &mut dyn FnMut() -> Micros); 5] = [
            ("144 Hz", &mut || 6_945),
            ("30 Hz", &mut || 33_334),
            ("4 Hz", &mut || 250_000),
            ("uneven", &mut {
                let mut rng = rng.fork();
                move || rng.u64(..=250_000)
            }),
            ("uneven, on the waits' grid", &mut || {
                rng.u64(..=25) * 10_000
            }),
        ];
        for (name, cut) in cuts {
            let found = run(&case, inputs, cut);
            let place = format!("{name}\n{}", case.random.text());
            for (index, (found, expected)) in found.lines.iter().zip(&expected.lines).enumerate() {
                assert_eq!(found, expected, "line {index} at {place}");
            }
            assert_eq!(found.lines.len(), expected.lines.len(), "{place}");
            assert_eq!(found.ending, expected.ending, "{place}");
        }
        // Over two rules to a tick at 4 Hz, so that their order within a tick matters.
        if expected.fired.len() > 24 {
            lively += 1;
            fired += &expected.fired.concat();
        }
    }
    assert!(lively > seeds / 2, "only {lively} machines did much");
    let words = [
        "after ",
        "every ",
        "..",
        "pick",
        "resume",
        "raise",
        "on e",
        "start(",
        "ready(",
        "elapsed",
        "wait ",
        "on done",
        "best",
        "streak",
        "random(",
        "remaining(",
        "elapsed(",
        "default on",
    ];
    for word in words {
        assert!(fired.contains(word), "no rule with `{word}` fired");
    }
}

#[derive(Default)]
struct Run {
    lines: Vec<String>,
    /// The text of each rule that fired.
    fired: Vec<String>,
    /// The vars and the state of chance, as text, so that NaN equals NaN.
    ending: String,
}

fn run(case: &Case, inputs: &[Value], cut: &mut dyn FnMut() -> Micros) -> Run {
    let (program, text) = (&case.program, case.random.text());
    let (mut instance, mut run) = (Instance::new(program, 7), Run::default());
    let mut left = TOTAL;
    while left > 0 {
        let dt = cut().min(left);
        left -= dt;
        instance.tick(program, dt, inputs, &mut |happening| {
            if let Happening::Noted(Note::Fired(rule)) = happening {
                let span = program.machine.rules[rule].span;
                run.fired.push(text[span.range()].to_owned());
            }
            run.lines.extend(trace_line(&program.machine, happening));
        });
    }
    run.ending = format!("{:?}", (&instance.vars, instance.chance));
    run
}

fsm_runtime::fsm! {
    machine Crossbow {
        action shoot()
        state Load { after 50ms -> Draw }
        state Draw { after 50ms -> Loose { shoot() } }
        state Loose { after 50ms -> Load }
    }

    machine Repeater {
        action shoot()
        state Volley {
            on done -> Volley
            do { wait 90ms  repeat 3 { shoot()  wait 20ms } }
        }
    }

    machine Flamer {
        action burn()
        every 20ms { burn() }
    }

    machine Pistol {
        cooldown reload = 110ms
        action shoot()
        when ready(reload) { shoot()  start(reload) }
    }

    machine Axe {
        action blow()
        state Swing { after 0.5s -> Recover  after 0.48s { blow() } }
        state Recover { after 1s -> Swing }
    }
}

fsm_runtime::fsm!("../../examples/enemies/boss.fsm");

/// Asserts that a minute at each rate has the right number of actions, to within one.
#[track_caller]
fn assert_in_a_minute<M: Machine + Default>(inputs: &M::Inputs, rates: &[u32], right: usize) {
    let count = |&rate: &u32| {
        let (mut machine, mut actions) = (M::default(), 0_usize);
        for _ in 0..60 * rate {
            machine.tick(Duration::from_secs(1) / rate, inputs, |_| actions += 1);
        }
        actions
    };
    let counts = Vec::from_iter(rates.iter().map(count));
    assert!(
        counts.iter().all(|count| count.abs_diff(right) <= 1),
        "{counts:?} at {rates:?} Hz"
    );
}

const RATES: [u32; 4] = [10, 30, 60, 144];

#[test]
fn chained_waits_lose_no_time() {
    assert_in_a_minute::<Crossbow>(&crossbow::Inputs {}, &RATES, 400);
}

#[test]
fn a_sequence_loses_no_time() {
    assert_in_a_minute::<Repeater>(&repeater::Inputs {}, &RATES, 1200);
}

#[test]
fn an_every_may_be_faster_than_the_frames() {
    assert_in_a_minute::<Flamer>(&flamer::Inputs {}, &RATES, 3000);
}

#[test]
fn a_cooldown_keeps_its_rate() {
    assert_in_a_minute::<Pistol>(&pistol::Inputs {}, &RATES[1..], 546);
}

#[test]
fn a_blow_just_before_the_end_of_a_swing_lands() {
    assert_in_a_minute::<Axe>(&axe::Inputs {}, &RATES, 40);
}

const FRAME: Duration = Duration::from_micros(16_667);

#[test]
fn the_boss_leaps_even_in_one_long_frame() {
    let inputs = boss::Inputs {
        distance: 2.0,
        health: 1.0,
    };
    let mut boss = Boss::seeded(0);
    let has_jumped = (0..10_000).any(|_| {
        boss.tick(FRAME, &inputs, |_| {});
        boss.in_leap()
    });
    assert!(has_jumped);

    let mut actions = Vec::new();
    boss.tick(Duration::from_secs(2), &inputs, |action| {
        actions.push(action)
    });
    assert_eq!(
        actions,
        [boss::Action::Leap, boss::Action::Play(boss::Clip::Walk)]
    );
}

#[test]
fn an_every_fires_once_in_a_hitch_and_then_waits_in_full() {
    for hitch in [251, 300, 1_000, 60_000].map(Duration::from_millis) {
        let mut flamer = Flamer::new();
        let burns = [FRAME, hitch, FRAME, FRAME].map(|dt| {
            let mut burns = 0;
            flamer.tick(dt, &flamer::Inputs {}, |_| burns += 1);
            burns
        });
        assert_eq!(burns, [0, 1, 0, 1], "{hitch:?}");
    }
}
