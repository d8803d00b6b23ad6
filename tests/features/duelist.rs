//! One enemy with sequences, reused states, a pause and layers, under random steps.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use fsm_dsl::interpret::run_script;
use fsm_runtime::Live;
use fsm_runtime::save::{Save, Saved};
use fsm_runtime::trace::{Recorder, Step, Traced};

use self::duelist::{Action, Event, Inputs, Layer};
use crate::{millis, states};

fsm_runtime::fsm!("fixtures/duelist.fsm");

fn steps(seed: u64) -> impl Iterator<Item = (Step<Event>, Inputs)> {
    let mut rng = Rng::with_seed(seed);
    (0..150).map(move |_| {
        let step = match rng.u8(..20) {
            0 => Step::Send(Event::Parried),
            1..4 => Step::Send(Event::Touched {
                force: rng.i32(1..4),
            }),
            _ => Step::Tick(millis(rng.u64(10..120))),
        };
        let (near, frozen) = (rng.u8(..3) > 0, rng.u8(..6) == 0);
        (step, Inputs { near, frozen })
    })
}

fn take(
    enemy: &mut impl Traced<Event = Event, Inputs = Inputs, Action = Action>,
    step: Step<Event>,
    inputs: &Inputs,
) -> (Vec<Action>, Vec<String>) {
    let (mut actions, mut moves) = (Vec::new(), Vec::new());
    enemy.step_traced(step, inputs, &mut |it| actions.push(it), &mut |it| {
        moves.push(it.to_string())
    });
    (actions, moves)
}

#[test]
fn a_save_from_any_moment_goes_on_exactly() {
    let mut seen = BTreeSet::new();
    for seed in 0..8 {
        let mut enemy = Duelist::seeded(seed);
        for (step, inputs) in steps(seed) {
            let json = serde_json::to_string(&enemy).unwrap();
            let save: Save = serde_json::from_str(&json).unwrap();
            assert_eq!(
                Duelist::load_reporting(&save),
                Ok((enemy, vec![])),
                "{json}"
            );
            let (mut live, changes) = Live::<Duelist>::load_reporting(&save).unwrap();
            assert_eq!(
                (live.state(), live.arms(), changes),
                (enemy.state(), enemy.arms(), vec![])
            );

            assert_eq!(
                take(&mut live, step, &inputs),
                take(&mut enemy, step, &inputs),
                "{json}"
            );
            assert_eq!(
                (live.save(), states(&live)),
                (enemy.save(), states(&enemy)),
                "{json}"
            );
            seen.extend(enemy.active());
        }
    }
    assert_eq!(
        Vec::from_iter(seen).join(" "),
        "Fight Guard Slam Slash Slash.Cut Slash.Windup Stagger Thrust Thrust.Cut Thrust.Windup"
    );
}

/// The machines that the fixture holds, a save to a line.
fn stored_moments() -> Vec<Duelist> {
    let mut enemy = Duelist::seeded(1);
    let moments = steps(1).map(|(step, inputs)| {
        take(&mut enemy, step, &inputs);
        enemy
    });
    moments.step_by(12).collect()
}

#[test]
fn stored_saves_of_version_2_load_unchanged() {
    let stored = include_str!("fixtures/duelist.v2.jsonl");
    for kind in "sequence history leftover streak missed namesakes".split(' ') {
        assert!(stored.contains(&format!(r#""kind":"{kind}""#)), "{kind}");
    }
    let load = |line| Duelist::load_reporting(&serde_json::from_str(line).unwrap()).unwrap();
    let unchanged = stored_moments().into_iter().map(|it| (it, vec![]));
    assert_eq!(
        Vec::from_iter(stored.lines().map(load)),
        Vec::from_iter(unchanged)
    );
}

#[test]
fn the_current_clip_of_a_layer_is_the_last_that_was_played_in_it() {
    for seed in 0..8 {
        let (mut enemy, mut live) = (Duelist::seeded(seed), Live::<Duelist>::seeded(seed));
        let mut last = HashMap::new();
        for (step, inputs) in steps(seed) {
            take(&mut live, step, &inputs);
            for action in take(&mut enemy, step, &inputs).0 {
                if let Action::Play(clip) = action {
                    last.insert(clip.layer(), clip);
                }
            }
            let expected = [Layer::Base, Layer::Arms, Layer::Legs].map(|layer| {
                let has_clip = enemy.in_stagger() == (layer == Layer::Base);
                has_clip.then(|| last[&layer])
            });
            assert_eq!(
                [enemy.clip(), enemy.arms_clip(), enemy.legs_clip()],
                expected
            );
            assert_eq!([live.clip(), live.arms_clip(), live.legs_clip()], expected);
        }
    }
}

#[test]
fn recordings_replay_to_the_same_states() {
    let mut text = include_str!("fixtures/duelist.fsm").to_owned();
    for seed in 0..20 {
        let mut enemy = Recorder::<Duelist>::seeded(seed);
        steps(seed).for_each(|(step, inputs)| _ = take(&mut enemy, step, &inputs));
        text += &enemy.to_test(&seed.to_string());
    }
    assert!(text.contains(".Windup)") && text.contains("expect in(Slam)"));
    let compilation = fsm_dsl::compile_text("duelist.fsm", &text);
    assert!(!compilation.has_errors(), "{:?}", compilation.diagnostics);
    assert_eq!(compilation.root_tests().count(), 20);
    for test in compilation.root_tests() {
        let program = compilation.programs[test.machine].as_ref().unwrap();
        run_script(program, &test.script, &mut |_| {}).unwrap();
    }
}
