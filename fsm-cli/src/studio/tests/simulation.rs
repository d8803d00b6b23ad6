//! One machine: its run, and what the panels say of it.

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::interpret::run_script;
use fsm_random::{RandomMachine, Shape};

use super::{advance, after, load, notice, version, view, with};
use crate::studio::export::as_test;
use crate::studio::protocol::Widget;
use crate::studio::replay::replay;
use crate::studio::run::MOST_STEPS;
use crate::studio::simulation::Simulation;

fn reasons(simulation: &Simulation) -> Vec<String> {
    let rules = view(simulation)
        .rules
        .into_iter()
        .flat_map(|state| state.rules);
    rules.map(|rule| rule.why).collect()
}

#[test]
fn on_random_machines_a_run_survives_seeking_reloading_and_export() {
    let mut tried = 0;
    for seed in 0..30 {
        let random = RandomMachine::new(seed, [Shape::FULL, Shape::ASKING][seed as usize % 2]);
        let text = random.text();
        let Some(mut simulation) = version(&text).map(Simulation::new) else {
            continue;
        };
        tried += 1;
        load(&mut simulation, &random.script(seed, 25));
        let steps = simulation.run.steps.len().min(600);
        let mut seen = vec![simulation.run.instance.clone()];
        for _ in 0..steps {
            simulation.run.advance(None);
            seen.push(simulation.run.instance.clone());
        }
        for position in [steps / 2, 0, 256.min(steps), 255.min(steps), steps] {
            simulation.run.seek(position);
            assert_eq!(simulation.run.instance, seen[position], "seed {seed}");
            assert_eq!(view(&simulation).step, position);
        }

        let test = simulation.as_test();
        let mut by_hand = simulation.run.record.clone();
        by_hand.script = None;
        for record in [&simulation.run.record, &by_hand] {
            let reloaded = replay(record, &version(&text).unwrap());
            assert_eq!(reloaded.instance, simulation.run.instance, "seed {seed}");
            assert_eq!(
                as_test(&reloaded, &simulation.version.compilation.sources),
                test,
                "seed {seed}"
            );
        }

        let with_test = compile_text_without_checks("a.fsm", &(text + &test));
        assert!(!with_test.has_errors(), "seed {seed}: {test}");
        let script = &with_test.root_tests().last().unwrap().script;
        let verdict = run_script(
            with_test.root_programs().next().unwrap().1,
            script,
            &mut drop,
        );
        assert_eq!(verdict, Ok(()), "seed {seed}: {test}");

        load(&mut simulation, &test);
        simulation.run.seek(usize::MAX);
        assert_eq!(simulation.as_test(), test, "seed {seed}");
    }
    assert!(tried >= 15, "only {tried} machines compiled");
}

const ASKER: &str =
    "type Id = u32;  query sight(of: Id): bool  input foe: Id  pub var range: f32 = 2.0
    query distance: f32  action shout()
    state A { when foe != default && sight(foe) && distance < range -> B }
    state B { enter { shout()  if !sight(foe) { shout() } } }";

#[test]
fn queries_and_public_vars_have_controls_and_show_in_the_log() {
    let mut simulation = after(ASKER, "");
    let controls = simulation.outline(String::new()).inputs;
    let names = Vec::from_iter(controls.iter().map(|control| &control.name));
    assert_eq!(names, ["foe", "sight", "distance", "range"]);
    assert!(matches!(controls[0].widget, Widget::Menu { .. }));
    for (control, text) in [(0, "_1"), (1, "true"), (2, "3")] {
        simulation.set(control, text).unwrap();
    }
    simulation.run.advance(None);
    simulation.set(3, "2.5").unwrap();
    simulation.set(3, "4.0").unwrap();
    assert_eq!(view(&simulation).inputs[2].marks[0].at, 4.0);
    simulation.run.advance(None);

    let log = view(&simulation).log;
    let lines = log[..2].iter().rev().flat_map(|entry| &entry.lines);
    let lines = Vec::from_iter(lines.map(|line| format!("{} {}", line.kind, line.text)));
    let sight = "ask sight(_1) = true";
    let expected = [
        "set range = 4.0",
        sight,
        "ask distance = 3.0",
        "move B",
        "call shout()",
        sight,
    ];
    assert_eq!(lines, expected);
    let expected = r#"test "a run from the studio" for M {
    set foe = _1, sight = true, distance = 3.0
    tick
    expect in(A)
    set range = 4.0
    tick
    expect in(B)
    expect called shout
}
"#;
    assert_eq!(simulation.as_test(), expected);
}

#[test]
fn answers_that_vary_within_a_step_survive_seeking_reloading_and_export() {
    let script = "set foe = _2, distance = 1.0, sight = true  set sight(_2) = false then true then false  tick  tick";
    let mut simulation = after(ASKER, script);
    let test = simulation.as_test();
    assert!(test.contains("set sight = true then false\n"), "{test}");
    assert!(test.contains("expect called shout 2 times"), "{test}");
    let end = simulation.run.instance.clone();
    simulation.run.seek(0);
    simulation.run.seek(2);
    assert_eq!(simulation.run.instance, end);
    simulation.change_to(with(ASKER));
    assert_eq!(simulation.as_test(), test);
    load(&mut simulation, &test);
    assert!(!notice(&simulation).contains("does not hold"), "{test}");
}

#[test]
fn an_exported_test_expects_each_move_and_action() {
    let machine = "input d: f32  event hit(n: i32)  action shoot()
        state A { after 0.5s -> B }
        state B { every 0.2s { shoot() }  on hit -> A }";
    let simulation = after(
        machine,
        "set d = 0.1  wait 1s  set d = 2  send hit(3)  tick 1ms",
    );
    let expected = r#"test "a run from the studio" for M {
    set d = 0.1
    tick
    expect in(A)
    wait 480ms
    expect in(B)
    wait 500ms
    expect called shoot 2 times
    set d = 2.0
    send hit(3)
    expect in(A)
    tick 1ms
    expect in(A)
}
"#;
    assert_eq!(simulation.as_test(), expected);
}

#[test]
fn each_rule_says_what_keeps_it_from_firing() {
    let machine = "input d: f32  input sees: bool  event hit(n: i32)  action act()  cooldown c = 9s
        state Outer {
            enter { start(c) }
            on hit(n) if n <= 0 -> End
            on hit -> End
            when sees -> A
            else -> B
            state A {
                on hit -> B
                when d < 2 && sees && ready(c) -> B
                when !sees || d > 2 * 4 -> B
                when sees for 3s -> B
                after 0.5s { act() }
                after 2.5s -> B
                every 4s { act() }
                after 1.01s -> B
                after 1.01s -> End
            }
            state B {}
        }
        state End {}";
    let simulation = after(machine, "set d = 5, sees = true  tick 1s");
    let expected = [
        "would not fire on hit: n <= 0 is false (n = 10)",
        "waits for hit",
        "holds: its target is active",
        "“when sees -> A” comes first",
        "would not fire on hit: “on hit -> End” comes first",
        "d < 2 is false (d = 5.0); c is ready in 8.00s",
        "sees is true; d > 2 * 4 is false (d = 5.0)",
        "must stay true for another 2.00s",
        "has fired in this visit",
        "due in 1.50s",
        "due in 3.00s",
        "fires on the next tick",
        "“after 1.01s -> B” comes first",
    ];
    assert_eq!(reasons(&simulation), expected);
}

#[test]
fn a_latch_and_a_let_are_explained() {
    let machine = "input d: f32  let far = d > 9  latch near = d < 2 for 1s until d > 3
        state A { when far -> B  when near -> B }  state B { when !near -> A }";
    let expected = [
        "far is false, as d > 9 is false (d = 5.0)",
        "near is false until d < 2 for 1s (d = 5.0)",
    ];
    assert_eq!(reasons(&after(machine, "set d = 5  tick")), expected);
    let near = after(machine, "set d = 1  wait 2s");
    assert_eq!(reasons(&near), ["near is true until d > 3 (d = 1.0)"]);
}

#[test]
fn a_repeat_is_loaded_round_by_round() {
    let mut simulation = after("var n: i32  update { n += 1 }", "tick");
    let script = "rate 10  repeat 4 { wait 0.2s  expect n < 5 }";
    load(&mut simulation, script);
    assert_eq!(
        simulation.notices()[1],
        "After step 6, “expect n < 5” does not hold: in round 3 of 4: `n` is 6."
    );
    simulation.run.seek(8);
    assert_eq!(simulation.run.time(), 800_000);
}

#[test]
fn the_whole_path_of_a_move_is_lit() {
    let machine = "state A { else -> pick { 1: C, 0: B } }  state B {}  state D {}
        choice C { when false -> B  else -> pick { 0: B, 1: D } }";
    let simulation = after(machine, "tick");
    let dot = simulation.dot(&[]).unwrap();
    let fired = view(&simulation).fired;
    assert_eq!(fired, ["c0_1", "c0_1_1", "r0", "r0_0"]);
    for id in fired {
        let marks = [format!("class=\"{id}\""), format!("id=\"{id}-0\"")];
        assert!(marks.iter().any(|it| dot.contains(it)), "{id}");
    }
}

#[test]
fn the_log_tells_each_step_in_order_and_folds_repeated_calls() {
    let machine = "event hit(n: i32)  action act(n: i32)
        state A { on hit(n) if n > 0 -> B { act(n) } }
        state B { play ouch  every 0.1s { act(0) }  region L { state X {} }  region R { state Y {} } }";
    let log = view(&after(machine, "tick  send hit(2)  wait 0.35s")).log;
    let lines = log.iter().flat_map(|entry| {
        let lines = entry.lines.iter();
        lines.map(|line| format!("{} {} {} {}", entry.step, line.kind, line.text, line.remark))
    });
    let expected = [
        "20 call act(0) ×3",
        "2 send hit(2) ",
        "2 move X, Y on hit(n) if n > 0",
        "2 call act(2) ",
        "2 play ouch ",
        "1 move A at the start",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}

#[test]
fn regions_get_rows_of_their_own_and_a_long_run_stays_small() {
    let machine = "state P {
            region L { state X { state Deep {} } }
            region R { state Y { else -> Z }  state Z { else -> Y } }
        }
        state Q {}";
    let mut simulation = after(machine, "wait 10min");
    let outline = simulation.outline(String::new());
    assert_eq!(outline.rows, ["", "L", "", "R"]);
    let rows = outline.states.iter().map(|state| state.row);
    assert_eq!(Vec::from_iter(rows), [0, 0, 1, 1, 2, 3, 3, 3, 0]);
    let timeline = view(&simulation).timeline;
    assert_eq!((timeline.visits.len(), timeline.flurries.len()), (3, 1));
    assert_eq!(timeline.times[0], (3600, "60s".to_owned()));
    simulation.run.leap(false);
    assert_eq!(simulation.run.position, simulation.run.steps.len() - 1);
}

#[test]
fn a_clip_can_end_by_itself_and_does_so_once() {
    let machine = "state A { play a  on anim_end -> B }  state B { play b }";
    let mut simulation = after(machine, "");
    advance(&mut simulation, 54);
    assert_eq!(view(&simulation).clips, [0]);
    advance(&mut simulation, 540);
    let view = view(&simulation);
    let sends = view
        .timeline
        .sends
        .iter()
        .map(|(step, name)| (*step, &**name));
    assert_eq!(Vec::from_iter(sends), [(62, "end of a"), (123, "end of b")]);
    assert!(view.clips.is_empty());
}

#[test]
fn marks_are_found_through_arithmetic_and_follow_the_other_values() {
    let machine = "input angle: f32  input hp: i32  input most: i32 = 80  param cone: f32 = 30
        let share = hp / most
        state A { when abs(angle) < cone || share < 0.25 -> B }
        state B { with cone = 35  when angle * angle > 4 -> A }";
    let marks = |simulation: &Simulation, input: usize| {
        let marks = view(simulation).inputs.swap_remove(input).marks;
        Vec::from_iter(marks.iter().map(|mark| mark.at))
    };
    let calm = after(machine, "set angle = 90, hp = 40  tick");
    assert_eq!(marks(&calm, 0), [-30.0, 30.0]);
    assert_eq!(marks(&calm, 1), [20.0]);
    assert_eq!(marks(&calm, 2), [160.0]);
    assert_eq!(
        marks(&after(machine, "set angle = 1, hp = 40  tick"), 0),
        [-35.0, 35.0]
    );
    let Widget::Slider { min, max, step, .. } = calm.outline(String::new()).inputs[0].widget else {
        panic!("a number gets a slider")
    };
    assert_eq!([min, max, step], [-40.0, 40.0, 0.1]);
}

#[test]
fn a_run_is_carried_over_by_name() {
    let old = "enum E { X, Y }  input e: E  input gone: bool  event a  event b(n: i32)  state S {}";
    let mut carried = after(old, "set e = E::Y, gone = true  tick  send a  send b(4)");
    let new = "machine M { enum E { Y, X }  input new: i32 = 7  input e: E = E::X  event b(flag: bool, n: f32)  state S {} }";
    carried.change_to(version(new).unwrap());
    let test = carried.as_test();
    let commands = test
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("se"));
    assert_eq!(
        Vec::from_iter(commands),
        ["set e = E::Y", "send b(false, 4.0)"]
    );
    assert!(notice(&carried).contains("no place for the run's `a`, `gone`."));
}

#[test]
fn a_change_in_the_past_replaces_what_followed() {
    let mut simulation = after(
        "input go: bool  state A { when go -> B }  state B {}",
        "set go = false  wait 10s",
    );
    simulation.run.seek(300);
    simulation.set(0, "true").unwrap();
    advance(&mut simulation, 299);
    let visits = view(&simulation).timeline.visits;
    let visits = Vec::from_iter(visits.iter().map(|it| [it.0, it.1, it.2]));
    assert_eq!(visits, [[1, 1, 301], [2, 301, 600]]);
    simulation.bring_back().unwrap();
    let view = view(&simulation);
    assert_eq!((view.step, view.steps), (300, 600));
    assert_eq!(view.inputs[0].text, "false");
    assert_eq!(view.replaced.unwrap(), "599 steps, 9.98s");
}

#[test]
fn clocks_count_the_first_tick_only_for_initial_states() {
    let simulation = after(
        "state A { state A1 { else -> A2 }  state A2 {} }",
        "tick 1s  tick 2s",
    );
    let clocks = view(&simulation)
        .values
        .into_iter()
        .map(|clock| clock.value);
    assert_eq!(Vec::from_iter(clocks), ["3.00s", "2.00s"]);
}

#[test]
fn a_loaded_test_says_where_it_fails() {
    let simulation = after("state A {}  state B {}", "tick  tick  expect in(B)");
    assert!(
        notice(&simulation).contains("After step 2, “expect in(B)”"),
        "{}",
        notice(&simulation)
    );
}

#[test]
fn a_run_has_an_end() {
    let mut simulation = after("state A {}", "wait 61min");
    assert_eq!(simulation.run.steps.len(), MOST_STEPS);
    assert!(!simulation.run.advance(None));
}

#[test]
fn a_control_that_is_not_there_does_nothing() {
    let mut simulation = after("event e  state A {}", "");
    let outcomes = [
        simulation.set(0, "1.0"),
        simulation.fill(0, 0, "1"),
        simulation.send(1, &[]),
        simulation.end_clip(0),
        simulation.load_test(0),
    ];
    assert!(outcomes.iter().all(Result::is_err));
}

const DUEL: &str = include_str!("../../../tests/cli/duel.fsm");

fn values(simulation: &Simulation) -> Vec<String> {
    let values = view(simulation).values.into_iter();
    (values.map(|it| format!("{} {}: {}", it.kind, it.name, it.value))).collect()
}

/// Each rule with its state and its reason.
fn panel(simulation: &Simulation) -> Vec<String> {
    let states = view(simulation).rules.into_iter();
    let rows = states.flat_map(|it| {
        let rules = it.rules.into_iter();
        rules.map(move |rule| format!("{} | {} | {}", it.state, rule.text, rule.why))
    });
    rows.collect()
}

#[test]
fn a_sequence_shows_its_wait_and_a_pause_holds_it() {
    let machine = "input frozen: bool  action blow()
        state Slam {
            var blows: i32
            pause while frozen
            on done -> Rest
            do { repeat 2 { wait 1s  blows += 1 } }
        }
        state Rest { var naps: i32 }";
    let simulation = after(machine, "tick 250ms");
    let expected = [
        "var Slam.blows: 0",
        "time in Slam: 0.25s",
        "do in Slam: wait 1s, 0.75s left",
    ];
    assert_eq!(values(&simulation), expected);
    let expected = [
        "Slam | pause while frozen | running: frozen is false",
        "Slam | on done -> Rest | waits for Slam to be done",
        "Slam | wait 1s | due in 0.75s",
    ];
    assert_eq!(panel(&simulation), expected);
    assert_eq!(simulation.outline(String::new()).rows.len(), 1);

    let simulation = after(machine, "tick 250ms  set frozen = true  wait 5s");
    let expected = [
        "time in Slam: 0.25s, paused",
        "do in Slam: wait 1s, 0.75s left, paused",
    ];
    assert_eq!(values(&simulation)[1..], expected);
    assert_eq!(reasons(&simulation)[0], "paused: frozen is true");
    assert_eq!(reasons(&simulation)[2], "skipped while Slam is paused");

    let simulation = after(machine, "rate 100  wait 1990ms");
    assert_eq!(
        reasons(&simulation)[1..],
        ["fires on the next tick", "ends on the next tick"]
    );
    assert!(simulation.as_test().contains("expect in(Slam)\n"));
}

#[test]
fn a_default_is_listed_last_and_says_what_it_gives_way_to() {
    let machine = "event hit  action grunt()  default on hit -> B
        state A { on hit { grunt() }  after 1s -> B }  state B {}";
    let expected = [
        "A | on hit { grunt() } | waits for hit",
        "A | after 1s -> B | due in 1.00s",
        "M | default on hit -> B | would not fire on hit: “on hit { grunt() }” comes first",
    ];
    assert_eq!(panel(&after(machine, "start")), expected);
    assert_eq!(reasons(&after(machine, "wait 2s")), ["waits for hit"]);
}

#[test]
fn the_log_names_arms_and_the_diagram_has_all_that_is_lit() {
    let mut simulation = version(DUEL).map(Simulation::new).unwrap();
    let script = "wait 7s  send hit(2)  wait 2s  set near = true  wait 9s";
    load(&mut simulation, script);
    let picture = simulation.dot(&[]).unwrap();
    let lists = picture.split("class=\"").skip(1);
    let classes = Vec::from_iter(lists.flat_map(|it| it.split_once('"').unwrap().0.split(' ')));
    let mut waits = 0;
    for position in (0..simulation.run.steps.len()).step_by(7) {
        simulation.run.seek(position);
        let view = view(&simulation);
        let rules = view.rules.iter().flat_map(|it| &it.rules).map(|it| &it.id);
        for id in view.active.iter().chain(&view.fired).chain(rules) {
            let is_row = picture.contains(&format!("id=\"{id}-0\""));
            assert!(is_row || classes.contains(&&**id), "{id}");
        }
        waits += view.active.iter().filter(|id| id.starts_with('r')).count();
    }
    assert!(waits > 0);
    simulation.run.seek(301);
    let log = view(&simulation).log;
    let lines = Vec::from_iter(
        log[0]
            .lines
            .iter()
            .map(|it| format!("{} {}", it.kind, it.text)),
    );
    assert_eq!(lines, ["take 0.1: Slam", "move Slam", "play windup"]);
}

#[test]
fn each_layer_has_a_clip_to_end() {
    let machine = "region Legs { do { play step  await anim_end  loop stand } }
        region Arms { do { wait 0.5s  play wave } }";
    let mut simulation = after(machine, "");
    advance(&mut simulation, 54);
    assert_eq!(view(&simulation).clips.len(), 2);
    advance(&mut simulation, 120);
    let view = view(&simulation);
    let sends = Vec::from_iter(view.timeline.sends.iter().map(|(_, name)| name));
    assert_eq!(sends, ["end of step", "end of wave"]);
    assert!(view.clips.is_empty());
}
