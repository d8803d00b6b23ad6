//! The formatter's style. That it keeps meanings and comments is tested with the `fsm` command.

use super::EVERYTHING;
use crate::syntax::format;
use fsm_dsl_ir::source::Sources;

/// Formats, and checks that doing so again changes nothing.
fn formatted(text: &str) -> String {
    let once = |text: &str| {
        let mut sources = Sources::default();
        let file = sources.add("a.fsm", text);
        format(&sources, file).unwrap()
    };
    let formatted = once(text);
    assert_eq!(once(&formatted), formatted);
    formatted
}

#[test]
fn text_in_the_style_is_left_alone() {
    assert_eq!(formatted(EVERYTHING), EVERYTHING);
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn spacing() {
    insta::assert_snapshot!(formatted(
        "import\"a\";type T=Option< ( u8,u8 ) >;# [ allow ( a,b, ) ] machine M{\n\n\n\
         \tinput a:f32=- 1.;event e ( a:i32 , );enum E{A,B=2,}\n\n\n\n\
         state A{after 1s .. 2s if!( a&&b )->B;on e ( x ){f( - x,E :: A );x+=1;};}\n\
         initial state Longer{ }\n\
         state B {\n}\n\
         state C { every 1. .. 2. {if a{f()}else{\ng()}} }\n\n}\
         test\"t\"for M{expect called;tick;tick;}",
    ));
}

#[test]
fn a_thorough_assertion() {
    let text = "machine M {\n    #[thorough]\n    assert never false\n}\n";
    assert_eq!(formatted(text), text);
    assert_eq!(
        formatted(&text.replace("#[thorough]\n", "# [ thorough ]")),
        text
    );
}

#[test]
fn former_names() {
    let text = "enum E { #[was(A, B)] C, D }

#[was(Old)]
machine M {
    enum F {
        #[was(G)]
        H,
        I,
    }
    #[was(gold)]
    var coins: i32
}
";
    assert_eq!(formatted(text), text);
    assert_eq!(formatted(&text.replace("#[was(", "# [ was ( ")), text);
}

#[test]
fn short_states_line_up_with_those_like_them() {
    let text = "machine M {
    state A      { play a }
    state Longer { play b }
    final state End { play c }
}
";
    assert_eq!(formatted(text), text);
}

#[test]
fn sequences_reusable_states_and_decisions() {
    let text = "abstract state Swing {
    var landed: bool
    final state Over {}
}

machine M {
    fn jump(how: Leap, far: bool) { leap(how) }
    pause while frozen
    default on failed -> resume Slash.Cut
    when in(Slash.Cut) -> best { hunger: Eat, fear * 2.0 if sees: Flee { fled += 1 } }
    choice Next { when a -> Slash.Cut { clear(shot) }  else -> stay }
    state Slash extends Swing  { play slash  on done -> Thrust }
    state Thrust extends Swing { play thrust }
    state Slam {
        do {
            let roll = if a { random(-1..6) } else if b { 1 } else { 2 }
            repeat 3 { shockwave()  wait 0.2s..1s }
            while (a || b) && c { wait until a for 1s }
            await hit(force) if force > 1
            -> pick { 3 if streak < 2: Lunge, 1 + missed: Slash.Cut }
        }
    }
}
";
    assert_eq!(formatted(text), text);
    let loose = (text.replace("Slash.", "Slash . ").replace("..", " .. "))
        .replace("jump(", "jump (")
        .replace("hit(", "hit (")
        .replace("{ ", "{")
        .replace("}\n\nmachine", "} machine");
    assert_eq!(formatted(&loose), text);
}

#[test]
fn a_semicolon_stays_where_the_next_step_would_run_on() {
    let steps = |steps| format!("machine M {{ do {{ {steps} }} }}\n");
    for (written, kept) in [
        ("await hit; if a { f() };", "await hit;  if a { f() }"),
        ("await hit if a; if b {}", "await hit if a  if b {}"),
        ("wait until a; for(1s); f()", "wait until a;  for(1s)  f()"),
        ("wait 1s; f(1 .. 2, 3); -> A", "wait 1s  f(1..2, 3)  -> A"),
    ] {
        assert_eq!(formatted(&steps(written)), steps(kept));
    }
}

#[test]
fn no_comma_follows_a_path() {
    let text = formatted("machine M { enter { f( // Why.\n A.B) } }");
    assert!(text.contains("A.B\n"), "{text}");
}

#[test]
fn long_lines() {
    let text = "machine M {
        when LONG && LONG -> Somewhere
        when LONG && LONG && LONG || LONG && LONG || LONG -> A { f() }
        when LONG -> A { f(LONG) g(LONG) }
        on e -> pick { LONG: A, LONG: B, LONG: C }
        when LONG -> pick { LONG: A, 1: B }
        when LONG -> best { LONG if LONG: A { f() }, 1: B { f(LONG) g(LONG) h(LONG) } }
        let a = if LONG { LONG } else { LONG }
        fn f(LONG: i32, LONG: i32, LONG: i32) { g() }
        do { await e if LONG && LONG && LONG  -> pick { LONG: A, LONG: B } }
        latch l = LONG && LONG until LONG
        with a = LONG, b = LONG, c = LONG
        action f(LONG: i32, LONG: i32, LONG: i32)
        state A { enter { if LONG { f() } else { f(LONG, LONG, LONG) } } }
    }";
    let long = "a_name_that_takes_up_a_good_part_of_a_line";
    insta::assert_snapshot!(formatted(&text.replace("LONG", long)));
}

#[test]
fn comments() {
    insta::assert_snapshot!(formatted(
        "// The file.\n\n\n/// The machine.\nmachine M {   // After a brace.
        enum E { A // First.
        , /* Second. */ B // Last.
        }
        event e(
        /// A field.
        a: i32)
        state A { play a } // After a short state.
        state Empty {
        // Only this.
        }
        when a // One.
        // Two.
        && /* Three. */ b -> A; // Four.

        // Before the end.

        }\n// The end.",
    ));
}

#[test]
fn a_file_with_a_syntax_error_is_refused() {
    for text in ["machine M {", "machine M { let a = 99999999999 }"] {
        let mut sources = Sources::default();
        let file = sources.add("a.fsm", text);
        assert_eq!(format(&sources, file).unwrap_err().len(), 1);
    }
}

#[test]
fn a_situation() {
    assert_eq!(
        formatted(
            "test \"t\" for M {\ngiven in ( A . place 1 ),last(A,B) // Why.\ngiven A.every 2=1,elapsed( )=1s,stopped\n}"
        ),
        "test \"t\" for M {\n    given in(A.place 1), last(A, B) // Why.\n    given A.every 2 = 1, elapsed() = 1s, stopped\n}\n"
    );
}
