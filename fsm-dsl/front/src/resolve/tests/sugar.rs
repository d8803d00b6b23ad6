use super::{accepted, compiled, machine, shown};

const DECLARED: &str =
    "input near: bool  var hits: i32  cooldown shot = 1s  event hit(force: i32)  action fire()";

fn in_a_state(members: &str) -> String {
    format!("machine M {{ {DECLARED}\nstate A {{ {members} }}\nstate B {{}} }}")
}

fn assert_one_error(text: &str, cause: &str) {
    let compilation = compiled(text);
    let errors = shown(&compilation);
    assert!(
        errors.contains(cause) && compilation.diagnostics.len() == 1,
        "{text}\n{errors}"
    );
}

#[test]
fn each_misuse_draws_one_error_that_names_its_cause() {
    for (members, cause) in [
        ("enter { wait 1s }", "only a `do` can wait"),
        ("on hit { -> B }", "only a `do` can move"),
        ("fn f() { play x }", "only a `do` can name a clip"),
        ("exit { repeat 2 { fire() } }", "only a `do` can loop"),
        ("do { wait 1s }  do { wait 2s }", "two `do` blocks"),
        ("do { wait 1s }  state C {}", "both a `do` and children"),
        ("final state C { do { fire() } }", "cannot have a `do`"),
        ("do { repeat 3 { fire() } }", "go round without waiting"),
        (
            "do { while near { if hits > 0 { wait 1s } } }",
            "go round without waiting",
        ),
        (
            "do { while true { repeat hits { wait 1s } } }",
            "go round without waiting",
        ),
        (
            "do { while true { -> pick { 1: B, 1: stay } } }",
            "go round without waiting",
        ),
        ("do { -> B  fire() }", "can never run"),
        ("do { while true { wait 1s }  fire() }", "can never run"),
        (
            "do { if near { -> A }  wait 1s }",
            "the sequence of `A` can come round again without waiting",
        ),
        (
            "do { fire() }  on done -> A",
            "can come round again without waiting",
        ),
        (
            "do { let n = 1  wait 1s  hits = n }",
            "`n` has no value after a wait",
        ),
        (
            "do { await hit(f)  if near { wait 1s }  hits = f }",
            "`f` has no value after a wait",
        ),
        (
            "do { let n = 1  repeat 2 { hits = n  wait 1s } }",
            "`n` has no value after a wait",
        ),
        ("do { await done }", "cannot await its own end"),
        ("do { await miss(f)  hits = f }", "no event named `miss`"),
        ("do { -> Nowhere  }", "no state named `Nowhere`"),
        ("do { while near { wait } }", "expected a duration"),
        ("enter { let n = 1  n = 2 }", "cannot be assigned"),
        (
            "enter { if near { let n = 1 }  hits = n }",
            "no value named `n`",
        ),
        ("fn f() { g() }  fn g() { f() }", "`A.f` calls itself"),
        ("fn f(n: i32) {}  enter { f() }", "carries 1 value"),
        (
            "fn f() { hits = secs(elapsed) }",
            "`elapsed` has no meaning in a `fn`",
        ),
        ("when random(0..2) == 0 -> B", "`random` cannot stand here"),
        (
            "every 1s if random(0..2) == 0 -> B",
            "`random` cannot stand here",
        ),
        (
            "do { wait until random(0..2) == 0 }",
            "`random` cannot stand here",
        ),
        (
            "on hit -> pick { random(1..3): B }",
            "`random` cannot stand here",
        ),
        (
            "fn f() { hits = random(0..2) }  update { f() }",
            "`random` in `update`",
        ),
        ("enter { hits = random(3) }", "takes a range"),
        ("enter { hits = random(3..1) }", "is empty"),
        ("enter { hits = abs(1..3) }", "a range is not a value"),
        (
            "enter { hits = if near { 1 } else { 1s } }",
            "expected `i32`, found `duration`",
        ),
        ("enter { hits = if near { 1 } }", "expected `else`"),
        ("on hit -> pick { near: B }", "expected `i32`, found `bool`"),
        ("when streak > 1 -> B", "only in an arm of a `pick`"),
        (
            "when near -> pick { 1: B, 1: stay }",
            "needs `on`, `after` or `every`",
        ),
        (
            "on hit -> pick { 1: B { hits = secs(elapsed) } }",
            "a rule that can move",
        ),
        (
            "state C { var n: i32 }  enter { n = 1 }",
            "seen only inside `C`",
        ),
        ("pub var n: i32", "`pub var` cannot stand inside a state"),
        (
            "state C { state X {} }  state D { state X {} }  on hit -> X",
            "`C.X` or `D.X`",
        ),
        ("on hit -> B.X", "no state in `B` named `X`"),
        (
            "state C extends Missing { on hit -> Inner }",
            "no abstract state named `Missing`",
        ),
        (
            "region P { play x  state C {} }  region Q { play x  state D {} }",
            "named in two layers",
        ),
    ] {
        assert_one_error(&in_a_state(members), cause);
    }
}

#[test]
fn mistakes_about_whole_machines() {
    for (text, cause) in [
        (
            "machine M { on done {}  final state A {} }",
            "takes no more rules",
        ),
        (
            "abstract state S { state X extends S {} }  machine M { state A extends S {} }",
            "extends or holds itself",
        ),
        (
            "abstract state S { enter { boom() } }  machine M { state A extends S {}  state B extends S {} }",
            "no action named `boom`",
        ),
        (
            "abstract state S { param n: i32 = 1 }  machine M { state A extends S { param n: f32 = 1 } }",
            "must keep its inherited type",
        ),
        (
            "abstract state S { state X {} }  machine M { state A extends S { state X {} } }",
            "write `extend state X`",
        ),
        (
            "abstract state S {}  machine M { region R extends S { state A {} } }",
            "a region cannot extend",
        ),
        (
            "machine M { state A { state X {} }  state B { state X {} } }  machine H extends M { extend state X {} }",
            "`extend state A { extend state X",
        ),
        (
            "machine M { state A {} }  test \"t\" for M { expect elapsed(A) > 1s }",
            "name it there with a `let`",
        ),
    ] {
        assert_one_error(text, cause);
    }
}

#[test]
fn the_new_words_are_still_names() {
    accepted(
        "machine M {
            input streak: i32  var pause: i32  var do: i32  event done  event await  query random(of: i32): i32
            action wait(n: i32)  action clear()  action repeat(n: i32)  action while()
            state best {
                on done -> best { wait(1)  clear()  repeat(2)  while()  pause = random(1)  do = 1 }
                on await -> pick { streak: best }
            }
        }",
    );
}

#[test]
fn a_loop_that_must_wait_is_accepted() {
    for members in [
        "do { while true { repeat 3 { wait 1s } } }",
        "param n: i32 = 2  with n = 3  do { repeat n { wait 1s }  -> A }",
        "do { repeat random(1..4) { wait (1s + 1s) * 2 }  -> A }",
        "do { while (near) { if hits > 0 { -> B }  wait (1s) } }",
        "do { let n = hits  if near { wait 1s  -> B }  wait n * 1s }",
    ] {
        accepted(&in_a_state(members));
    }
}

#[test]
fn a_bare_name_means_the_nearest_and_a_repeated_one_is_qualified() {
    let machine = machine(
        "import \"swing.fsm\"
        machine M {
            event e
            state Cut {}
            state Slash extends Heavy { extend state Cut { on e -> Only } }
            state Thrust extends Swing { override state Cut { on e -> Slash.Cut  on e -> M.Cut } }
            state Far { state Only { on e -> Cut } }
        }
== swing.fsm
        abstract state Swing { state Windup { on e -> Cut }  state Cut {} }
        abstract state Heavy extends Swing { extend state Cut { on e -> Windup } }",
    );
    let moves = machine.rules.iter().map(|rule| {
        let to = machine.destinations(rule.target.as_ref().unwrap())[0].state;
        format!("{} -> {}", machine.name_of(rule.node), machine.name_of(to))
    });
    assert_eq!(
        Vec::from_iter(moves),
        [
            "Slash.Windup -> Slash.Cut",
            "Slash.Cut -> Slash.Windup",
            "Slash.Cut -> Only",
            "Thrust.Windup -> Thrust.Cut",
            "Thrust.Cut -> Slash.Cut",
            "Thrust.Cut -> Cut",
            "Only -> Cut"
        ]
    );
}

#[test]
fn each_copy_of_an_abstract_state_means_its_own_grandchild() {
    let machine = machine(
        "abstract state S { on e -> Deep  state Near { state Deep {} } }
        machine M { event e  state A extends S {}  state B extends S {} }",
    );
    let targets = machine
        .rules
        .iter()
        .flat_map(|rule| machine.destinations(rule.target.as_ref().unwrap()));
    assert_eq!(
        Vec::from_iter(targets.map(|to| machine.name_of(to.state))),
        ["A.Near.Deep", "B.Near.Deep"]
    );
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let numbered = |count: usize, line: &dyn Fn(usize, usize) -> String| {
        String::from_iter((0..count).map(|n| line(n, n + 1)))
    };
    let doubling = numbered(40, &|n, next| {
        format!("fn f{n}() {{ f{next}() f{next}() }}\n")
    });
    let chain = numbered(400, &|n, next| format!("fn f{n}() {{ f{next}() }}\n"));
    let clips = numbered(200, &|n, _| format!("if near {{ play c{n} }} wait 1s\n"));
    let branches = "if near { wait 1s }\n".repeat(100);
    let names = "let n = 1\n".repeat(257);
    let pauses = numbered(65, &|n, _| {
        format!("region R{n} {{ pause while near  state S {{}} }}\n")
    });
    let conditions = "if ".repeat(5000);
    let copies = numbered(30, &|n, next| {
        format!(
            "abstract state S{n} {{ state X extends S{next} {{}} state Y extends S{next} {{ /* {} */ }} }}\n",
            "x".repeat(5000)
        )
    });
    for (text, cause) in [
        (
            in_a_state(&format!("{doubling} fn f40() {{}}")),
            "runs more than 10000 statements",
        ),
        (
            in_a_state(&format!("{chain} fn f400() {{}}")),
            "nests more than 160 deep",
        ),
        (
            in_a_state(&format!("do {{ {clips} }}")),
            "more than 20000 parts",
        ),
        (
            in_a_state(&format!("do {{ {branches} }}")),
            "between two waits",
        ),
        (in_a_state(&pauses), "more than 64 states with a `pause`"),
        (
            in_a_state(&format!("enter {{ {names} }}")),
            "more than 256 values",
        ),
        (
            in_a_state(&format!("when {conditions} near -> B")),
            "nested more than 64 deep",
        ),
        (
            format!("{copies} abstract state S30 {{}} machine M {{ state A extends S0 {{}} }}"),
            "more than 8 MiB",
        ),
    ] {
        let errors = shown(&compiled(&text));
        assert!(errors.contains(cause), "{cause}: {errors:.600}");
    }
}

#[test]
fn a_paused_clock_is_the_same_at_every_moment_of_a_tick() {
    let compilation = accepted(
        "machine M {
            input frozen: bool  var seen: duration  event poke
            region Watch { state Timer { every 130ms { seen = elapsed(Cast)  raise poke } } }
            region Body {
                pause while frozen
                state Cast { on poke -> Hurt }
                state Hurt { after 200ms -> Cast  every 150ms { seen = 0s } }
            }
            let hurt_for = elapsed(Hurt)
        }
        test \"t\" for M {
            tick 100ms  set frozen = true  tick 100ms
            expect seen == 100ms && in(Hurt) && hurt_for == 0s
            set frozen = false  tick 50ms
            expect hurt_for == 50ms && seen == 100ms
        }",
    );
    let test = &compilation.unit.tests[0];
    let program = compilation.programs[test.machine].as_ref().unwrap();
    assert!(fsm_dsl::interpret::run_script(program, &test.script, &mut drop).is_ok());
}
