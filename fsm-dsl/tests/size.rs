//! Twice the source gives about twice the Rust, whatever its shape.

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::rust::{self, Features};

/// The text of part `i` of `n`.
type Shape = fn(usize, usize) -> String;

const SHAPES: [(&str, Shape); 7] = [
    ("ring", |i, n| {
        format!(
            "state S{i} {{ play c{i}  when x == {i} -> S{} }}",
            (i + 1) % n
        )
    }),
    ("chain of choices", |i, n| {
        format!("state S{i} {{ play c{i}  on e -> C{i} }} {}", choice(i, n))
    }),
    ("held choices", |i, n| {
        format!(
            "when x > {i} -> C{i}  state S{i} {{ exit {{ a() }} }} {}",
            choice(i, n)
        )
    }),
    ("overlapping picks", |i, n| {
        let arms = [1, 2, 3].map(|step| format!("1: S{}", (i + step) % n));
        format!(
            "state S{i} {{ enter {{ a() }}  after 1s -> pick {{ {} }} }}",
            arms.join(", ")
        )
    }),
    ("priorities", |i, _| {
        format!("when x < {i} -> S{i}  state S{i} {{ loop c{i} }}")
    }),
    ("regions", |i, _| {
        format!(
            "region R{i} {{ state A{i} {{ after 1s -> B{i} }}  state B{i} {{ on e -> A{i} }} }}"
        )
    }),
    ("resumed", |i, n| {
        format!(
            "state S{i} {{ on e -> resume S{}  state A{i} {{ every 1s -> B{i} }}  state B{i} {{ exit {{ a() }} }} }}",
            (i + 1) % n
        )
    }),
];

fn choice(i: usize, n: usize) -> String {
    let rest = if i + 1 < n {
        format!("C{}", i + 1)
    } else {
        "S0".to_owned()
    };
    format!("choice C{i} {{ when x == {i} -> S{i}  else -> {rest} }}")
}

/// In words, so that longer names and line numbers do not count.
fn size(shape: Shape, parts: usize) -> usize {
    let members: Vec<_> = (0..parts).map(|part| shape(part, parts)).collect();
    let text = format!(
        "machine M {{ input x: i32  event e  action a()\n{} }}",
        members.join("\n")
    );
    let compilation = compile_text_without_checks("m.fsm", &text);
    assert!(!compilation.has_errors(), "{:?}", compilation.diagnostics);
    rust::text(&compilation, &Features::default())
        .split_whitespace()
        .count()
}

#[test]
fn twice_the_source_is_at_most_a_little_over_twice_the_rust() {
    for (name, shape) in SHAPES {
        let [small, large] = [30, 60].map(|parts| size(shape, parts));
        println!("{name}: {:.2}", large as f64 / small as f64);
        assert!(
            large * 10 <= small * 21,
            "{name}: {small} words, then {large}"
        );
    }
}
