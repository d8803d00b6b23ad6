//! Situations that a script begins in.

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::interpret::run_script;
use fsm_dsl::render::{Style, render_all};

const OGRE: &str = "machine Ogre {
    input pace: duration = 1s
    input given: bool
    var hits: i32
    latch near = given for 1s until !given
    cooldown roar = 2s
    action slam()
    state Calm { when near -> resume Fight }
    state Fight {
        after 9s -> Calm
        after 1s { slam() }
        state Rage { var wild: bool  every 2s { slam() } }
        state Combo { do { slam()  wait 1s  slam()  -> Rage } }
        state Paced { every pace { start(roar) } }
    }
}
";

/// The transcript of a test, or its errors.
fn run(script: &str) -> String {
    let compilation = compile_text_without_checks(
        "a.fsm",
        &format!("{OGRE}test \"t\" for Ogre {{\n{script}\n}}"),
    );
    let Some(test) = compilation
        .root_tests()
        .next()
        .filter(|_| !compilation.has_errors())
    else {
        return render_all(&compilation.diagnostics, &compilation.sources, Style::Plain);
    };
    let (program, mut lines) = (
        compilation.program_for_tests(test.machine).unwrap(),
        Vec::new(),
    );
    run_script(program, &test.script, &mut |line| lines.push(line)).unwrap();
    lines.join("; ")
}

#[test]
fn what_is_left_out_is_as_on_entry() {
    for (script, transcript) in [
        (
            "given hits = 2  expect hits == 2  start",
            "enter Calm; = Calm",
        ),
        ("given started  tick", "= Calm"),
        (
            "given in(Fight), fired(Fight.after 2)  tick 1999ms  tick 1ms",
            "= Fight Rage; call slam(); = Fight Rage",
        ),
        ("given in(Combo)  tick", "call slam(); = Fight Combo"),
        (
            "given in(Combo.place 1), elapsed(Combo.place 1) = 0.9s  tick 0.1s",
            "call slam(); exit Combo; enter Rage; = Fight Rage",
        ),
        (
            "given in(Rage), elapsed(Fight.after 2) = 0s, elapsed(Fight) = 8s  tick 0.5s",
            "= Fight Rage",
        ),
        (
            "given in(Calm), rising(near) = 0.9s, last(Fight, Paced)  set given = true  tick 0.1s",
            "exit Calm; enter Fight; enter Paced; = Fight Paced",
        ),
        (
            "given in(Rage), stopped  tick 5s  expect done",
            "= Fight Rage",
        ),
    ] {
        assert_eq!(run(script), transcript, "{script}");
    }
}

#[test]
fn mistakes() {
    let scripts = [
        "given in(Rgae)",
        "given Rage.wlid = true",
        "given in(Calm), in(Rage)",
        "given in(Combo.place 2)",
        "given in(Combo.place 9)",
        "given in(Calm), elapsed(Rage) = 1s",
        "given remaining(roar) = 1s",
        "given started, remaining(roar) = 3s",
        "given in(Rage), fired(Fight.after 1)",
        "given in(Rage), elapsed(Rage.every 1) = 1s",
        "given in(Paced)",
        "given started, falling(near) = 1s",
        "given last(Fight, Calm)",
        "given pace = 2s",
        "given hits = 1.5",
        "given elapsd(Rage) = 1s",
        "given Rage",
        "given in(Rage",
        "tick  given in(Rage)",
    ];
    insta::assert_snapshot!(scripts.map(run).join("\n"));
}
