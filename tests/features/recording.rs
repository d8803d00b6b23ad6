//! Recordings are scripts that read back exactly.

use std::time::Duration;

use fsm_dsl::interpret::run_script;
use fsm_dsl::model::{CommandKind, Given, Value};
use fsm_examples::{Fighter, Squad, squad};
use fsm_runtime::Asking;
use fsm_runtime::trace::Recorder;

use crate::{FRAME, PlainView, squad_inputs};

fsm_runtime::fsm!("fixtures/gauge.fsm");

const GAUGE: &str = include_str!("fixtures/gauge.fsm");

#[test]
fn any_value_reads_back() {
    let compilation = fsm_dsl::compile_text("gauge.fsm", GAUGE);
    let machine = compilation.root_machines().next().unwrap().1;
    let mut rng = fastrand::Rng::with_seed(1);
    let floats = [
        0.0,
        -0.0,
        f32::MAX,
        f32::MIN,
        1e-45,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::NAN,
    ];
    let edges = floats
        .into_iter()
        .zip([i32::MIN, i32::MAX].into_iter().cycle())
        .zip([u64::MAX, 0, 1].into_iter().cycle());
    let random = (0..300).map(|_| {
        (
            (f32::from_bits(rng.u32(..)), rng.i32(..)),
            rng.u64(..) >> rng.u8(..64),
        )
    });

    for ((level, count), micros) in edges.chain(random) {
        let (mut gauge, lag) = (Recorder::<Gauge>::new(), Duration::from_micros(micros));
        gauge.tick(lag, &gauge::Inputs { level, count, lag }, |_| {});
        let script =
            fsm_dsl::compile_script(machine, &mut Default::default(), "script", gauge.script());
        let script = script.unwrap_or_else(|errors| panic!("{}{errors:?}", gauge.script()));
        let kinds = Vec::from_iter(script.commands.iter().map(|command| &command.kind));
        let [CommandKind::Set(set), CommandKind::Tick { dt, count: 1 }] = kinds[..] else {
            panic!("{kinds:?}");
        };
        let given = [
            Value::Float(level),
            Value::Int(count),
            Value::Duration(micros),
        ];
        let read = Vec::from_iter(set.iter().map(|given| match given {
            Given::Input(_, value) => value,
            other => panic!("{other:?}"),
        }));
        assert_eq!((format!("{read:?}"), *dt), (format!("{given:?}"), micros));
    }
}

#[test]
fn a_member_of_a_family_becomes_a_test_of_its_own_file() {
    let mut fighter = Recorder::<Squad>::member::<Fighter>(0);
    fighter.send(
        squad::Event::AnimEnd(squad::Clip::Channel),
        &squad_inputs(9.0),
        &mut PlainView::default(),
    );
    fighter.tick(FRAME, &squad_inputs(9.0), &mut PlainView::default());
    fighter.tick(FRAME, &squad_inputs(5.5), &mut PlainView::default());
    fighter.send(
        squad::Event::Damaged { hp: 3 },
        &squad_inputs(5.5),
        &mut PlainView::default(),
    );
    let test = fighter.to_test("it \"chases\"");
    assert_eq!(
        test,
        r#"test "it \"chases\"" for Fighter {
    set distance = 9.0, wounded = true
    start
    tick 16.667ms
    set distance = 5.5, visible = true
    tick 16.667ms
    send damaged(3)
    expect in(Combat)
    expect in(Chase)
}
"#
    );

    let mut files = std::collections::HashMap::from([
        (
            "squad.fsm".into(),
            include_str!("../../examples/enemies/squad.fsm").to_owned(),
        ),
        (
            "fighter.fsm".into(),
            include_str!("../../examples/enemies/fighter.fsm").to_owned() + &test,
        ),
    ]);
    let compilation = fsm_dsl::compile::compile_without_checks(&["fighter.fsm".into()], &mut files);
    assert_eq!(compilation.diagnostics, []);
    let test = compilation.root_tests().last().unwrap();
    let program = compilation.programs[test.machine].as_ref().unwrap();
    run_script(program, &test.script, &mut |_| {}).unwrap();
}

fsm_runtime::fsm!("fixtures/tracker.fsm");

const TRACKER: &str = include_str!("fixtures/tracker.fsm");

/// Sees even ids, and keeps the number of the hunt of each strike.
#[derive(Default)]
struct Woods(Vec<i32>);

impl tracker::Game for Woods {
    fn act(&mut self, tracker::Action::Strike { hunts, .. }: tracker::Action) {
        self.0.push(hunts);
    }

    fn sight(&mut self, of: u64) -> bool {
        of.is_multiple_of(2)
    }
}

/// A frame in which the input changes, and now and then a new id is nearest.
fn hunt(tracker: &mut Recorder<Tracker>, frame: u64, woods: &mut Woods) {
    let level = fastrand::Rng::with_seed(frame).f32();
    tracker.tick(
        FRAME,
        &tracker::Inputs {
            nearest: frame / 100,
            level,
        },
        woods,
    );
    if frame.is_multiple_of(1000) {
        tracker.tune(|it| it.set_reach(level.min(0.9)));
    }
}

/// Runs the recording as a test, whose strikes must be the game's last. Gives how many there are.
fn replay(tracker: &Recorder<Tracker>, woods: &Woods) -> usize {
    let text = format!("{TRACKER}{}", tracker.to_test("replay"));
    let compilation = fsm_dsl::compile::compile_text_without_checks("tracker.fsm", &text);
    assert_eq!(compilation.diagnostics, []);
    let test = compilation.root_tests().next().unwrap();
    let program = compilation.program_for_tests(test.machine).unwrap();
    let mut strikes = Vec::new();
    let print = &mut |line: String| {
        let call = line
            .strip_prefix("call strike(")
            .and_then(|it| it.split_once(", "));
        strikes.extend(call.map(|(_, hunts)| hunts.trim_end_matches(')').parse::<i32>().unwrap()));
    };
    run_script(program, &test.script, print).unwrap();
    assert!(woods.0.ends_with(&strikes), "{strikes:?}");
    strikes.len()
}

#[test]
fn a_recording_outlasts_the_limit_on_a_file() {
    let (mut tracker, mut woods) = (Recorder::<Tracker>::seeded(3), Woods::default());
    let (mut frame, mut written) = (0, 0);
    while written <= fsm_dsl::limits::FILE_BYTES {
        let before = tracker.script().len();
        hunt(&mut tracker, frame, &mut woods);
        written += tracker.script().len().saturating_sub(before);
        frame += 1;
    }
    assert!(
        tracker
            .script()
            .starts_with("// The recording has dropped its first ")
    );
    assert!((woods.0.len() / 2..woods.0.len()).contains(&replay(&tracker, &woods)));
}

#[test]
fn the_last_stretch_replays_at_any_moment() {
    let mut tracker = Recorder::<Tracker>::seeded(5).keeping_last(Duration::from_secs(10));
    let (mut woods, mut strikes) = (Woods::default(), 0);
    for frame in 0..20_000 {
        hunt(&mut tracker, frame, &mut woods);
        if frame > 600 && frame % 499 == 0 {
            let script = tracker.script();
            let ticks = script.lines().filter(|it| it.starts_with("tick")).count();
            assert!((600..700).contains(&ticks), "{ticks}");
            // Of 200 ids, at most ten are in any stretch.
            assert!(!script.contains("_11"), "{script}");
            strikes += replay(&tracker, &woods);
        }
    }
    assert!(strikes > 100, "{strikes}");
}
