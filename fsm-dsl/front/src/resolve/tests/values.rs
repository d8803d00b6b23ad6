//! Types, constants and scripts.

use fastrand::Rng;
use fsm_random::{RandomMachine, Shape};

use super::{accepted, compiled, machine, shown};
use fsm_dsl::compile_script;
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::model::{CommandKind, DEFAULT_TICK, ExprKind, Given, Machine, Op, StmtKind, Value};
use fsm_dsl_ir::source::Sources;

fn commands(machine: &Machine, script: &str) -> Vec<CommandKind> {
    let script = compile_script(machine, &mut Sources::default(), "script", script).expect(script);
    script.commands.into_iter().map(|it| it.kind).collect()
}

#[test]
fn constants_fold_by_the_rules_of_arithmetic() {
    for (written, expected) in [
        ("1 + 2 * 3", Value::Int(7)),
        ("7 / 2", Value::Float(3.5)),
        ("1 + 0.5", Value::Float(1.5)),
        ("7 % 0", Value::Int(0)),
        ("2147483647 + 1", Value::Int(i32::MAX)),
        ("-(-2147483648)", Value::Int(i32::MAX)),
        ("clamp(5, 0, 2.5)", Value::Float(2.5)),
        ("3 * 500ms", Value::Duration(1_500_000)),
        ("0.5 * 1s - 2s", Value::Duration(0)),
        ("1min / 40s", Value::Float(1.5)),
        ("secs(max(1s, 2500ms) % 2s)", Value::Float(0.5)),
        (
            "1 == 1.0 && !(0.0 / 0.0 < 1) && E::A != E::B",
            Value::Bool(true),
        ),
    ] {
        let machine = machine(&format!(
            "machine M {{ enum E {{ A, B }} let x = {written} }}"
        ));
        let kind = &machine.lets.raw[0].value.kind;
        assert!(
            matches!(kind, ExprKind::Const(value) if *value == expected),
            "{written}: {kind:?}"
        );
    }
}

#[test]
fn a_number_times_a_duration_is_the_duration_times_the_number() {
    let machine = machine("machine M { input n: i32  let x = n * dt }");
    let value = &machine.lets.raw[0].value;
    assert!(matches!(value.kind, ExprKind::Apply(Op::MulTimeInt, _)));
    assert!(matches!(value.operands()[0].kind, ExprKind::Dt));
}

#[test]
fn a_constant_may_name_a_constant_let_that_is_written_later() {
    let machine =
        machine("machine M { param p: f32 = twice + 1  let twice = base * 2  let base = 2 }");
    assert_eq!(machine.params.raw[0].value, Value::Float(5.0));
    assert!(machine.lets.raw[0].is_in_constant);
}

#[test]
fn an_action_may_be_called_start() {
    let machine = machine(
        "machine M { action start(n: i32)  cooldown c = 1s  enter { start(1)  start(c) } }",
    );
    let block = &machine.nodes.raw[0].enter;
    assert!(matches!(
        (&block[0].kind, &block[1].kind),
        (StmtKind::Call(..), StmtKind::Start(_))
    ));
}

#[test]
fn an_accent_is_the_same_however_it_was_typed() {
    let machine = machine("machine M { input e\u{301}: bool  when \u{e9} {} }");
    assert_eq!(machine.inputs.raw[0].decl.name, "\u{e9}");
}

#[test]
fn a_when_may_hold_through_a_choice() {
    accepted("machine M { state A { else -> C }  choice C { else -> A } }");
}

#[test]
fn a_wait_is_as_many_ticks_as_it_takes() {
    let counts = commands(
        &machine("machine M {}"),
        "wait 0s  wait 0.001ms  wait 0.5s  wait 16.668ms",
    );
    let counts = counts.iter().map(|command| match command {
        CommandKind::Tick {
            dt: DEFAULT_TICK,
            count,
        } => *count,
        _ => panic!("{command:?}"),
    });
    assert_eq!(Vec::from_iter(counts), [0, 1, 30, 2]);
}

#[test]
fn a_rate_holds_from_where_it_is_written() {
    let script = "tick  rate 35  tick  wait 1s  tick 5ms  rate 1  wait 1.5s  rate 10000  tick";
    let commands = commands(&machine("machine M {}"), script);
    let ticks = commands.iter().map(|command| match *command {
        CommandKind::Tick { dt, count } => (dt, count),
        _ => panic!("{command:?}"),
    });
    let expected = [
        (16_667, 1),
        (28_572, 1),
        (28_572, 35),
        (5000, 1),
        (1_000_000, 2),
        (100, 1),
    ];
    assert_eq!(Vec::from_iter(ticks), expected);
}

#[test]
fn every_value_reads_back_as_it_is_shown() {
    let machine = machine(
        "machine Other { enum E { B, A } }
         machine M { enum E { A, B }  type H = u8
             input i: i32  input f: f32  input d: duration  input e: E = E::B  input h: H }",
    );
    let floats = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        -0.0,
        f32::MAX,
        f32::MIN,
        1e-45,
    ];
    let mut values = Vec::from(floats.map(|value| ("f", Value::Float(value))));
    values.extend([i32::MIN, i32::MAX].map(|value| ("i", Value::Int(value))));
    values.extend([0, 1, u64::MAX].map(|value| ("d", Value::Duration(value))));
    values.extend([
        ("e", machine.inputs.raw[3].default.unwrap()),
        ("h", Value::Host(0)),
    ]);
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        values.push(("f", Value::Float(f32::from_bits(rng.u32(..)))));
        values.push(("d", Value::Duration(rng.u64(..) >> rng.u32(..64))));
    }
    for (input, value) in values {
        let script = format!("set {input} = {}", machine.types.show(value));
        let [CommandKind::Set(read)] = &commands(&machine, &script)[..] else {
            panic!("{script}")
        };
        let [Given::Input(_, read)] = read[..] else {
            panic!("{script}")
        };
        assert_eq!(format!("{read:?}"), format!("{value:?}"), "{script}");
    }
}

#[test]
fn random_machines_and_their_scripts_are_accepted() {
    for seed in 0..100 {
        let random = RandomMachine::new(seed, Shape::FULL);
        let compilation = compiled(&random.text());
        let is_accepted = compilation
            .diagnostics
            .iter()
            .all(|it| it.code == Code::Cycle);
        assert!(is_accepted, "{}", shown(&compilation));
        let machine = &compilation.unit.machines[compilation.machine_named(&random.name).unwrap()];
        assert!(!machine.has_errors, "{}", shown(&compilation));
        commands(machine, &random.script(seed, 20));
    }
}
