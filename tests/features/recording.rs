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
