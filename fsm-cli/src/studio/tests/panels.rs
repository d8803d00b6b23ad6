//! That the boxes, the sliders, the log and the timeline say what is so.

use fsm_dsl::model::{Type, Types, Value};

use super::{after, view};
use crate::studio::protocol::{Timeline, Widget, Window, Zoom};
use crate::studio::run::Effect;
use crate::studio::simulation::Simulation;
use crate::studio::typed;

#[test]
fn a_number_is_taken_exactly_or_refused() {
    let read = |text, ty| typed::read(text, ty, &Types::default());
    for (text, number) in [
        ("0,5", 0.5),
        (" −1,25 ", -1.25),
        ("0,125", 0.125),
        ("1e3", 1e3),
    ] {
        assert_eq!(read(text, Type::Float), Ok(Value::Float(number)), "{text}");
    }
    for text in [
        "", "1abc2", "1,2,3", "1.000,5", "1 000", "NaN", "inf", "1e39", "1e-60",
    ] {
        assert!(read(text, Type::Float).is_err(), "{text}");
    }
    assert_eq!(read("1,000", Type::Int).unwrap_err(), "Type 1000 or 1.000.");
    assert_eq!(read("3.0", Type::Int), Ok(Value::Int(3)));
    for text in ["0.4", "0,4", "2147483648"] {
        assert!(read(text, Type::Int).is_err(), "{text}");
    }
    for text in ["1.5", "1,5s", "1500 ms", "0.025min"] {
        assert_eq!(
            read(text, Type::Duration),
            Ok(Value::Duration(1_500_000)),
            "{text}"
        );
    }
    for text in ["-1", "s", "0.0000001", "1e30", "2h"] {
        assert!(read(text, Type::Duration).is_err(), "{text}");
    }
}

#[test]
fn what_a_box_shows_reads_back_the_same() {
    let (types, mut random) = (Types::default(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let float = f32::from_bits(random.u32(..0x7f80_0000));
        for (value, ty) in [
            (Value::Int(random.i32(..)), Type::Int),
            (Value::Float(float), Type::Float),
            (
                Value::Duration(random.u64(..1 << 48) >> random.u32(..48)),
                Type::Duration,
            ),
        ] {
            assert_eq!(
                typed::read(&typed::write(value, &types), ty, &types),
                Ok(value)
            );
        }
    }
}

#[test]
fn marks_are_exact() {
    let members = "input hp: i32  input d: f32  input t: duration
        state A { when hp < 12345 || hp > 16777217 || d + 0.1 < 0.4 || d > 1234.567 || t > 1.000001s -> B }
        state B {}";
    let inputs = view(&after(members, "")).inputs;
    let marks = Vec::from_iter(inputs.iter().flat_map(|it| &it.marks).map(|it| &it.text));
    assert_eq!(marks, ["12345", "16777217", "0.3", "1234.567", "1.000001"]);
}

#[test]
fn a_slider_holds_its_default() {
    let members = "input d: f32  input health: f32 = 1.0  input debt: i32 = -500  pub var range: f32 = 8.0
        state A { when d < range || d > range + 1.0 || health < 0.33 || debt > 3 -> B }  state B {}";
    let controls = after(members, "").outline(String::new()).inputs;
    let ranges = controls.iter().map(|control| match control.widget {
        Widget::Slider { min, max, step, .. } => [min, max, step],
        _ => panic!("a number gets a slider"),
    });
    let expected = [
        [0.0, 12.0, 0.1],
        [0.0, 1.0, 0.01],
        [-500.0, 500.0, 1.0],
        [0.0, 15.0, 0.1],
    ];
    assert_eq!(Vec::from_iter(ranges), expected);
}

#[test]
fn a_latch_counts_down_and_names_the_part_that_fails() {
    let members =
        "input d: f32  input sees: bool  latch near = d < 2 && sees for 1s until d > 3 for 2s
        state A { when near -> B }  state B { when !near -> A }";
    let said = |script| {
        let view = view(&after(members, script));
        [
            view.values[0].value.clone(),
            view.rules[0].rules[0].why.clone(),
        ]
    };
    assert_eq!(
        said("set d = 1, sees = false  tick"),
        [
            "false",
            "near is false until d < 2 && sees for 1s: sees is false"
        ]
    );
    assert_eq!(
        said("set d = 1, sees = true  tick 250ms"),
        [
            "false, true in 0.75s",
            "near is false until d < 2 && sees for 1s, which must stay true for another 0.75s"
        ]
    );
    let leaving = said("set d = 1, sees = true  tick 1s  set d = 5  tick 500ms");
    assert_eq!(leaving[0], "true, false in 1.50s");
}

fn log(simulation: &Simulation) -> Vec<String> {
    let lines = view(simulation).log.into_iter().flat_map(|it| it.lines);
    Vec::from_iter(lines.map(|it| format!("{} {}", it.text, it.remark).trim().to_owned()))
}

#[test]
fn the_log_merges_only_equal_calls() {
    let members =
        "action yell(n: i32)  var n: i32  state A { every 1s { n += 1  yell(n)  yell(0) } }";
    let expected = [
        "yell(3)",
        "yell(0) ×3",
        "yell(2)",
        "yell(1)",
        "A at the start",
    ];
    assert_eq!(log(&after(members, "wait 3.5s")), expected);
}

#[test]
fn the_log_reaches_back_to_the_start_or_says_what_it_leaves_out() {
    let quiet = after(
        "action yell()  state A { after 1s { yell() } }",
        "wait 5min",
    );
    assert_eq!(log(&quiet), ["yell()", "A at the start"]);
    assert_eq!(view(&quiet).log_omitted, "");

    let busy = after(
        "action walk()  state A { update { walk() } }",
        "repeat 4001 { tick }",
    );
    assert_eq!(log(&busy)[0], "walk() ×3600");
    assert!(log(&busy)[1].starts_with("400 more steps with calls"));
    assert_eq!(log(&busy)[2], "A at the start");

    let varied = "action at(n: i32)  var n: i32  state A { update { n += 1  at(n) } }";
    let varied = log(&after(varied, "repeat 101 { tick }"));
    assert!(varied[12].starts_with("88 more steps"), "{varied:?}");

    let restless = "state A { after 1s -> B }  state B { after 1s -> A }";
    let omitted = view(&after(restless, "rate 10  wait 100s")).log_omitted;
    assert!(
        omitted.starts_with("What happened up to 40.00s is not listed"),
        "{omitted}"
    );
}

fn timeline(simulation: &Simulation, window: Option<[f64; 2]>, slices: f64) -> Timeline {
    let window = window.map(|[from, to]| Window { from, to });
    let slices = Some(slices);
    simulation.view(Zoom { window, slices }).timeline
}

const FLICKER: &str = "input shaky: bool = false  event hit  event heal
    state A { when shaky -> B }  state B { else -> A }";

#[test]
fn oscillation_is_a_flurry_until_the_window_is_narrow_enough() {
    let script = "wait 15s  set shaky = true  wait 10s  set shaky = false  wait 15s";
    let simulation = after(FLICKER, script);
    let whole = timeline(&simulation, None, 400.0);
    assert_eq!((whole.from, whole.to, whole.visits.len()), (0, 2401, 2));
    let [flurry] = &whole.flurries[..] else {
        panic!("there is one flurry")
    };
    assert_eq!((flurry.from, flurry.to, flurry.visits), (901, 1500, 599));
    assert_eq!(Vec::from_iter(&flurry.states), [&1, &2]);

    let close = timeline(&simulation, Some([1000.0, 1020.0]), 400.0);
    assert_eq!((close.visits.len(), close.flurries.len()), (20, 0));
    assert_eq!(close.visits[0], (1, 1000, 1001, 0.016667));
    assert_eq!(close.times[0], (1002, "16.7s".to_owned()));
    for (window, cut) in [([-50.0, 50.0], (0, 100)), ([9e9, 9e9], (2400, 2401))] {
        let timeline = timeline(&simulation, Some(window), 0.0);
        assert_eq!((timeline.from, timeline.to), cut);
    }
}

#[test]
fn a_timeline_is_bounded_and_loses_no_visit() {
    let mut random = fastrand::Rng::with_seed(2);
    let bursts = (0..300).map(|_| {
        let (is_shaky, ticks) = (random.bool(), random.u32(1..40));
        format!("set shaky = {is_shaky}  repeat {ticks} {{ tick }}  send hit\n")
    });
    let simulation = after(FLICKER, &String::from_iter(bursts));
    let effects = simulation.run.steps.iter().flat_map(|step| &step.effects);
    let entries = effects
        .filter(|it| matches!(it, Effect::Entered(_)))
        .count();
    for slices in [1, 7, 100, 2000] {
        let it = timeline(&simulation, None, slices as f64);
        let blurred: usize = it.flurries.iter().map(|flurry| flurry.visits).sum();
        assert_eq!(it.visits.len() + blurred, entries);
        assert!(it.visits.len() + it.flurries.len() <= 2 * slices + 1);
        assert!(it.sends.len() <= slices);
    }
    let sent = after(FLICKER, "send hit  send heal  send hit");
    assert_eq!(
        timeline(&sent, None, 1.0).sends,
        [(1, "hit ×2, heal".to_owned())]
    );
    assert_eq!(timeline(&sent, None, 400.0).to, 4);
}
