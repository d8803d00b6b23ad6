//! Runs through saves, and runs that do not begin with a fresh machine.

use fsm_dsl::interpret::run_script;
use fsm_random::{RandomMachine, Shape};

use super::{advance, after, load, notice, version, view, with};
use crate::studio::script::Source;
use crate::studio::simulation::Simulation;

const GUARD: &str = "input d: f32 = 9  event hit(n: i32)  pub var rage: i32  var sum: i32
    on hit(n) { sum += n }
    state A { when d < 2 -> B }  state B {}";

fn by_hand() -> Simulation {
    let mut simulation = after(GUARD, "");
    simulation.set(0, "1").unwrap();
    advance(&mut simulation, 2);
    simulation.set(1, "4").unwrap();
    simulation.send(0, &["3".to_owned()]).unwrap();
    simulation
}

#[test]
fn a_rename_that_is_undone_loses_nothing() {
    for (old, new, missed) in [
        (" d", " e", "`d`"),
        ("hit", "blow", "`hit`"),
        ("rage", "fury", "`rage`"),
        ("(n: i32)", "(m: i32)", "`n`"),
    ] {
        let mut simulation = by_hand();
        let test = simulation.as_test();
        simulation.change_to(with(&GUARD.replace(old, new)));
        assert_ne!(simulation.as_test(), test);
        assert!(notice(&simulation).contains(missed), "{missed}");
        simulation.change_to(with(GUARD));
        assert_eq!(simulation.as_test(), test);
        assert_eq!(notice(&simulation), "");
    }
}

#[test]
fn steps_taken_during_a_rename_join_the_run() {
    let mut simulation = by_hand();
    simulation.change_to(with(&GUARD.replace("hit", "blow")));
    advance(&mut simulation, 3);
    simulation.change_to(with(GUARD));
    assert_eq!(view(&simulation).step, 7);
    assert!(simulation.as_test().contains("send hit(3)"));
}

#[test]
fn a_value_follows_was_and_is_never_rounded() {
    let mut simulation = after("pub var d: f32  state A {}", "");
    simulation.set(0, "0.4").unwrap();
    simulation.change_to(with("#[was(d)] pub var e: f32  state A {}"));
    assert_eq!(view(&simulation).inputs[0].text, "0.4");
    simulation.change_to(with("pub var d: i32 = 7  state A {}"));
    assert_eq!(view(&simulation).inputs[0].text, "7");
    assert!(notice(&simulation).contains("`d`"));
}

#[test]
fn only_an_input_that_was_not_set_follows_its_default() {
    let members = |n| format!("input a: i32 = {n}  input b: i32 = {n}  state A {{}}");
    let texts = |it: &Simulation| Vec::from_iter(view(it).inputs.into_iter().map(|it| it.text));
    let mut simulation = after(&members(1), "");
    simulation.set(1, "5").unwrap();
    advance(&mut simulation, 3);
    simulation.change_to(with(&members(2)));
    assert_eq!(texts(&simulation), ["2", "5"]);
    simulation.restart("0").unwrap();
    simulation.change_to(with(&members(3)));
    assert_eq!(texts(&simulation), ["3", "5"]);
}

#[test]
fn an_input_with_no_default_stays_put_under_a_run() {
    let members = |n| format!("input d: f32  state A {{ when d < {n} -> B }}  state B {{}}");
    let mut simulation = after(&members(10), "");
    advance(&mut simulation, 1);
    simulation.change_to(with(&members(20)));
    assert_eq!(view(&simulation).inputs[0].text, "12");
    assert!(simulation.as_test().contains("expect in(B)"));
}

#[test]
fn a_payload_is_kept_through_a_save() {
    let mut simulation = after(GUARD, "");
    simulation.fill(0, 0, "42").unwrap();
    simulation.change_to(with(&format!("event first  {GUARD}")));
    assert_eq!(view(&simulation).payloads[1][0].text, "42");
}

#[test]
fn an_expect_is_judged_again_after_each_save() {
    let members = |time| format!("state A {{ after {time} -> B }}  state B {{}}");
    let mut simulation = after(&members("2s"), "wait 1s  expect in(B)");
    advance(&mut simulation, 5);
    let failed_at =
        |it: &Simulation| Vec::from_iter(view(it).timeline.failures.iter().map(|it| it.0));
    simulation.change_to(with(&members("3s")));
    assert_eq!(failed_at(&simulation), [60]);
    assert!(notice(&simulation).contains("“expect in(B)” does not hold"));
    simulation.change_to(with("state A {}"));
    assert!(notice(&simulation).starts_with("No `expect` is judged"));
    simulation.change_to(with(&members("0.5s")));
    assert_eq!(
        (failed_at(&simulation), notice(&simulation)),
        (vec![], String::new())
    );
    simulation.change_to(with(&members("2s")));
    assert_eq!(
        (failed_at(&simulation), view(&simulation).step),
        (vec![60], 65)
    );
}

#[test]
fn a_loaded_test_follows_its_own_edits() {
    let file =
        |body| format!("machine M {{ state A {{}}  state B {{}} }} test \"t\" for M {{ {body} }}");
    let mut simulation = Simulation::new(version(&file("tick  expect in(B)")).unwrap());
    simulation.load_test(0).unwrap();
    assert!(notice(&simulation).contains("does not hold"));
    simulation.change_to(version(&file("tick  expect in(C)")).unwrap());
    assert!(notice(&simulation).starts_with("No `expect` is judged"));
    simulation.change_to(version(&file("tick  tick  expect in(A)")).unwrap());
    assert_eq!((view(&simulation).steps, &*notice(&simulation)), (2, ""));
}

#[test]
fn a_replaced_run_can_be_brought_back_after_several_loads() {
    let mut simulation = by_hand();
    let test = simulation.as_test();
    load(&mut simulation, "tick");
    assert!(notice(&simulation).contains("can be brought back"));
    load(&mut simulation, "tick  tick");
    assert_eq!(view(&simulation).replaced.unwrap(), "4 steps, 0.03s");
    simulation.bring_back().unwrap();
    assert_eq!(simulation.as_test(), test);
    simulation.restart("0").unwrap();
    simulation.restart("1").unwrap();
    simulation.bring_back().unwrap();
    assert_eq!(simulation.as_test(), test);
}

#[test]
fn a_pasted_test_is_read_by_the_parser() {
    let clean = "// Why { it matters.\n/// Docs.\ntest \"a } for B\" for M // {\n{\n\ttick // }\n\ttick\n} // end }\n";
    for text in [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
    ] {
        assert_eq!(Source::of_text(&text).unwrap().1.unwrap(), "M");
        assert_eq!(after("state A {}", &text).run.steps.len(), 2);
    }
    let wrong = Source::of_text(&clean.replace("tick //", "send nothing //"))
        .unwrap()
        .0;
    let errors = wrong.compile(&with("state A {}")).err().unwrap();
    assert!(errors.contains("script:5:"), "{errors}");
    assert!(Source::of_text(&clean.repeat(2)).is_err());
    for end in 0..clean.len() {
        let Ok((source, _)) = Source::of_text(&clean[..end]) else {
            continue;
        };
        let steps = source
            .compile(&with("state A {}"))
            .map(|it| it.script.commands.len());
        assert!(matches!(steps, Ok(0 | 2) | Err(_)), "{end}");
    }
}

#[test]
fn a_run_begins_where_its_given_says() {
    let members = "var n: i32  state A {}  state B { play b  after 1s -> A }";
    let mut simulation = after(members, "given in(B), n = 3  tick  tick");
    let shown = view(&simulation);
    assert_eq!(
        (shown.timeline.visits[0].0, shown.timeline.visits[0].1),
        (2, 0)
    );
    assert_eq!(
        (&*shown.values[1].value, &*shown.clips),
        ("at least 0.03s", &[0][..])
    );

    // A change in the past leaves the script behind, but not its situation.
    simulation.run.seek(1);
    simulation.end_clip(0).unwrap();
    let test = simulation.as_test();
    assert!(
        test.lines().nth(1).unwrap().trim().starts_with("given"),
        "{test}"
    );
    simulation.change_to(with(&members.replace('B', "C")));
    assert!(notice(&simulation).starts_with("The machine starts afresh"));
    simulation.change_to(with(members));
    assert_eq!(simulation.as_test(), test);
    assert!(
        test.contains("n = 3") && test.contains("expect in(B)"),
        "{test}"
    );
}

#[test]
fn on_random_machines_the_last_stretch_of_a_run_is_a_test_that_passes() {
    let mut tried = 0;
    for seed in 0..20 {
        let random = RandomMachine::new(seed, [Shape::FULL, Shape::ASKING][seed as usize % 2]);
        let Some(mut simulation) = version(&random.text()).map(Simulation::new) else {
            continue;
        };
        tried += 1;
        load(&mut simulation, &random.script(seed, 10));
        let more = random.script(seed + 1, 10) + "\nrate 60  wait 6s";
        let more = Source::Commands(more).compile(&simulation.version).unwrap();
        simulation.run.append(&more.script, &more.sources);
        let (before, end) = (view(&simulation), simulation.run.instance.clone());

        simulation.run.keep_last(50, &more.sources);
        let kept = view(&simulation);
        assert!(kept.first_step > 0 && kept.steps - kept.first_step >= 50);
        assert_eq!((kept.step, kept.seconds), (before.step, before.seconds));
        assert_eq!(kept.timeline.from, kept.first_step);
        simulation.run.seek_step(0);
        assert_eq!(view(&simulation).step, kept.first_step);
        simulation.run.seek_step(kept.steps);
        assert_eq!(simulation.run.instance, end, "seed {seed}");

        let test = simulation.as_test();
        let copied = Source::of_text(&test)
            .unwrap()
            .0
            .compile(&simulation.version);
        let copied = copied.unwrap_or_else(|errors| panic!("seed {seed}: {errors}"));
        let verdict = run_script(&copied.program, &copied.script, &mut drop);
        assert_eq!(verdict, Ok(()), "seed {seed}: {test}");
        simulation.change_to(version(&random.text()).unwrap());
        assert_eq!(simulation.as_test(), test, "seed {seed}");
    }
    assert!(tried >= 10, "only {tried} machines compiled");
}
