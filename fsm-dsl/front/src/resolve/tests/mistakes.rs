//! One mistake gives one error.

use super::{accepted, compiled, shown};
use fsm_dsl_ir::diagnostic::Code;

const DECLARATIONS: &str = "input distance: f32  input sees: bool  var hits: i32  \
    param speed: f32 = 1.0  cooldown shot = 1s  event hit(amount: i32)  action fire(power: f32)  \
    enum Facing { Left, Up }  type Target = u64  input target: Target  state Chase { loop run }";

/// The error for each text, which must have just one, and none after any fix that it offers.
fn errors_of<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> String {
    let mut all = String::new();
    for text in texts {
        let text = text.as_ref();
        let compilation = compiled(text);
        let errors = shown(&compilation);
        assert_eq!(compilation.diagnostics.len(), 1, "{text}\n{errors}");
        all += &errors;
        if let Some(fix) = &compilation.diagnostics[0].fix {
            let mut fixed = text.to_owned();
            for (span, new) in fix.edits.iter().rev() {
                fixed.replace_range(span.range(), new);
            }
            accepted(&fixed);
        }
    }
    all
}

/// Each line is put at the top of a machine that has one of everything, in an imported base.
fn errors_in_a_machine(lines: &[&str]) -> String {
    errors_of(lines.iter().map(|line| {
        let text = format!("machine M extends Base {{\n    {line}\n}} import \"base.fsm\"");
        assert!(
            compiled(&with_base(&text)).programs.raw[0].is_none(),
            "{line}"
        );
        with_base(&text)
    }))
}

fn errors_in_a_test(lines: &[&str]) -> String {
    errors_of(lines.iter().map(|line| {
        let text = with_base(&format!(
            "test \"t\" for Base {{\n    {line}\n}} import \"base.fsm\""
        ));
        assert!(compiled(&text).unit.tests.is_empty(), "{line}");
        text
    }))
}

fn with_base(text: &str) -> String {
    format!(
        "{text}\n== base.fsm\nmachine Base {{\n{}\n}}",
        DECLARATIONS.replace("  ", "\n")
    )
}

#[test]
fn names() {
    let errors = errors_in_a_machine(&[
        "when distnace < 2 -> Chase",
        "when hungry -> Chase",
        "when sees -> chase",
        "when shot -> Chase",
        "when Chase {}",
        "when hit -> Chase",
        "when sees() -> Chase",
        "when sqrt(distance) < 2 -> Chase",
        "on sees -> Chase",
        "on hti(amount) if amount > 0 -> Chase",
        "on hit if amount > 0 -> Chase",
        "on hit(amount) {}  on hit { fire(amount) }",
        "on hit(hits) { hits = 1 }",
        "enter { speed = 2 }",
        "enter { distance = 2 }",
        "enter { hit(1) }",
        "enter { start(shoot) }",
        "with hits = 1",
        "var f: Facing = Up",
        "var f: Facing = Facing::Up_",
        "input ammo: u32  when ammo > 0 {}",
        "input at: Vec3",
        "input sees: bool",
        "var a: i32  let a = true  when a {}",
        "input done: bool  when done {}",
        "event anim_end",
        "action go(x: i32, x: f32)",
        "enum Facing { Down }",
        "enum f32 { A }",
        "state A {}  state A {}",
        "#[allow(fliker)] state A {}",
        "#[allow(no_band)] state A {}",
        "choice C { else -> Chase }  when sees -> resume C",
        "state A { region R { state B {} } }  when sees -> R",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn types() {
    let errors = errors_in_a_machine(&[
        "after 2 -> Chase",
        "when elapsed > 0.5 -> Chase",
        "after distance -> Chase",
        "when hits -> Chase",
        "when sees + 1 > 2 && !sees -> Chase",
        "when sees < true -> Chase",
        "when Facing::Up == 1 -> Chase",
        "when target < target -> Chase",
        "when min(distance) > 1 -> Chase",
        "when in(1) -> Chase",
        "let back = -dt",
        "enter { hits = hits / 2 }",
        "enter { hits += 0.5 }",
        "enter { fire(dt) }",
        "enter { fire() }",
        "enter { raise hit(1, 2) }",
        "on hit(a, b) if a > b {}",
        "var t: Target = _",
        "param t: Target = target",
        "param fast: f32 = speed * 2",
        "let twice = hits * 2  var n: i32 = twice",
        "param speed: i32 = 1",
        "enum E {}  var e: E",
        "enum E { A = 1, B = 0, C }",
        "enum E { A = 2147483647, B }",
        "enum E { A = 1 + 1 }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn a_slip_in_a_comparison_is_one_mistake() {
    let errors = errors_in_a_machine(&[
        "when !hits > 0 -> Chase",
        "when (!hits) > 0 -> Chase",
        "when !hits + 1 > 0 -> Chase",
        "when !hunger > 0 -> Chase",
        "var f: Facing  when !f == Facing::Up -> Chase",
        "when state == Chase {}",
        "when Chase != current {}",
        "when state == State::Chase {}",
        "when state == Chsae {}",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn a_suggestion_suits_the_type_that_is_needed() {
    let errors = errors_in_a_machine(&[
        "var t: Target  enter { t = None }",
        "var t: Target  enum Item { None }  enter { t = None }",
        "var t: Target  enter { t = Some(target) }",
        "enter { hits = null }",
        "enter { hits = one }",
        "enum A { X }  enum B { X }  var b: B = X",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn advice_in_a_script_suits_a_script() {
    let errors = errors_in_a_test(&[
        "expect state == Chase",
        "set target = None",
        "set distance = 1, target = _  expect distance == _",
        "set distance = 1, target = _  tick  expect called fire(_)",
    ]);
    let two_blanks =
        "machine M { action a(x: i32, y: i32) }\ntest \"t\" for M { tick  expect called a(_, _) }";
    insta::assert_snapshot!(errors + &errors_of([two_blanks]));
}

#[test]
fn structure() {
    let errors = errors_in_a_machine(&[
        "state A { input n: i32  when n > 1 {} }",
        "initial state A {}  initial state B {}",
        "region R { state A {} }",
        "state A { region R {} }",
        "state A { region R { region S { state B {} } } }",
        "final state A { after 1s -> Chase }",
        "final state A { update {} }",
        "final state A { state B {} }",
        "state A { play a  loop b }",
        "state A { play run }",
        "state A { with speed = 1, speed = 2 }",
        "state A { when sees -> A }",
        "state A { state B { else -> pick { 1: A, 1: Chase } } }",
        "when sees -> pick { 1: Chase, 1: stay }",
        "else -> C  choice C { else -> pick { 1: Chase, 1: stay } }",
        "when sees -> pick { 1: Chase, 1: Chsae }",
        "choice C { when sees -> Chase }",
        "choice C { else -> Chase  when sees -> stay }",
        "after 3s..1s -> Chase",
        "every 1s..1000ms {}",
        "let old = elapsed > 1s",
        "choice C { when done -> Chase  else -> stay }",
        "on hit -> Chase { fire(secs(elapsed)) }",
        "assert never elapsed > 1s",
        "state A { play a  on anim_end(a) -> Chase }",
        "enter { raise anim_end }",
        "state A { region R { state B { loop b } } region S { state C { loop b } } }",
        "state A { region R { with speed = 1 state B {} } region S { state C { with speed = 2 } } }",
        "state A { region R { state B { on hit -> C } } region S { state C {} } }",
        "state A { region R { state B { on hit -> D } } region S { state C {} } }  choice D { else -> C }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn cycles() {
    let errors = errors_of([
        "machine M { let a = a + a  when a > 1 {} }",
        "machine M {\n    let a = b\n    let b = !c\n    let c = a && true\n}",
        "machine M {\n    choice A { else -> B }\n    choice B { else -> pick { 1: A } }\n}",
        "machine A extends B { when x {} }\nmachine B extends A { input x: bool }",
        "import \"a.fsm\"\n== a.fsm\nimport \"./main.fsm\"",
        "machine M { event e  on e { raise e } }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn reuse() {
    let base = "abstract machine Base {\n    let near = true\n    state A { state B {} }\n}\n";
    let heirs = [
        "state A { state B {} }",
        "extend state Bb {}",
        "extend state New { on anim_end -> New }",
        "extend region A {}",
        "extend final state B {}",
        "override state A {}  extend state B {}  when near -> B",
        "extend state A {}  override state A {}",
        "let near = 1",
        "latch near = true until false",
    ];
    let heirs = heirs.map(|line| format!("{base}machine M extends Base {{ {line} }}"));
    let errors = errors_of(heirs.iter().map(String::as_str).chain([
        "machine M { override state A {} }",
        "machine M extends Bsae { extend state A { when x -> Y } }\nmachine Base { input x: bool state A {} state Y {} }",
        "abstract machine B { when oops {} }\nmachine X extends B {}\nmachine Y extends B {}",
        "import \"b.fsm\"\nmachine X extends B {}\nmachine Y extends B { state Fight {} }\nmachine Z extends B {}\n== b.fsm\nabstract machine B { else -> Fight }",
        "import \"b.fsm\"\nmachine X extends B { override state A {} }\n== b.fsm\nmachine B { state A { state Inner {} }  after 1s -> Inner }",
        "import \"b.fsm\"\nmachine X extends B { let reach = far }\n== b.fsm\nmachine B { input far: f32  let reach = 2.0  param sight: f32 = reach }",
        "abstract machine B {}\ntest \"t\" for B {}",
        "abstract machine B {}\nmachine X extends B { input n: i32 }\nmachine Y extends B { input n: i32 = 1 }",
        "abstract machine B {}\nmachine X extends B { event e(a: i32) }\nmachine Y extends B { event e(b: i32) }",
        "abstract machine B {}\nmachine X extends B { play c }\nmachine Y extends B { loop c }",
        "abstract machine B {}\nmachine X extends B { enum E { A } input e: E }\nmachine Y extends B { enum E { A } input e: E }",
    ]));
    insta::assert_snapshot!(errors);
}

#[test]
fn files() {
    let errors = errors_of([
        "import \"gone.fsm\"\nmachine M extends Base { var f: Facing  when x -> Y }",
        "machine M {}\nmachine M {}",
        "import \"a.fsm\"\nenum E { A }\n== a.fsm\ntype E = u8",
        "import \"a.fsm\" import \"b.fsm\"\nmachine M extends B {}\n== a.fsm\nmachine B {}\n== b.fsm\nmachine B {}",
        "import \"a.fsm\"\nenum E { A }\n== a.fsm\nmachine M { var e: E }",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn scripts() {
    let errors = errors_in_a_test(&[
        "tick  tick",
        "expect distance < 1",
        "set distnace = 1, target = _  tick",
        "set hits = 1",
        "set distance = _",
        "set target = 1",
        "set distance = speed",
        "seed 1  seed 2",
        "set distance = 1, target = _  tick  seed 1",
        "set distance = 1, target = _  wait 2",
        "set distance = 1, target = _  wait 5h",
        "set distance = 1, target = _  send hit",
        "set distance = 1, target = _  send anim_end",
        "set distance = 1, target = _  tick  expect played runn",
        "expect called fire",
        "expect elapsed > 1s",
    ]);
    insta::assert_snapshot!(errors);
}

#[test]
fn all_mistakes_are_reported_in_the_order_written() {
    let compilation = compiled(
        "machine M { state A { after 1 -> Nowhere { go() } } let a = a  input x: Foo  input ) }
         test \"t\" for N {}",
    );
    let codes: Vec<_> = compilation.diagnostics.iter().map(|it| it.code).collect();
    let expected = [
        Code::Type,
        Code::Name,
        Code::Name,
        Code::Cycle,
        Code::Name,
        Code::Syntax,
        Code::Name,
    ];
    assert_eq!(codes, expected, "{}", shown(&compilation));
}

#[test]
fn a_mistake_spoils_only_its_own_machine_and_its_heirs() {
    let compilation = compiled("machine A { when x {} } machine B extends A {} machine C {}");
    let lowered: Vec<_> = compilation.programs.iter().map(Option::is_some).collect();
    assert_eq!(lowered, [false, false, true]);
}
