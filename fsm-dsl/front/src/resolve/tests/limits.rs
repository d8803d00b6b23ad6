//! Just below each limit every stage works, on a test's small stack; past it there is one error.

use super::{compiled, shown};
use fsm_dsl::rust;
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::interpret::run_script;
use fsm_dsl_ir::limits;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// `text(most)` must pass through the whole compiler, and `text(most + 1)` be refused.
fn assert_limit(most: usize, text: impl Fn(usize) -> String) {
    let mut compilation = compiled(&(text(most) + "\n"));
    compilation.check_designs();
    assert!(!compilation.has_errors(), "{}", shown(&compilation));
    rust::text(&compilation, &rust::Features::default());
    for test in compilation.root_tests() {
        let program = compilation.programs[test.machine].as_ref().unwrap();
        run_script(program, &test.script, &mut drop).unwrap();
    }
    let refused = compiled(&text(most + 1));
    let codes: Vec<_> = refused.diagnostics.iter().map(|it| it.code).collect();
    assert_eq!(codes, [Code::Limit]);
}

/// A machine whose one rule reads the last of a chain of lets.
fn chain_of_lets(count: usize, link: fn(String) -> String) -> String {
    let lets = repeated(count, |index| {
        format!("let x{} = {}", index + 1, link(format!("x{index}")))
    });
    format!(
        "machine M {{ input x0: bool  {lets}  state A {{ when x{count} -> B }}  state B {{ else -> A }} }}
         test \"t\" for M {{ set x0 = true  tick  expect in(B) }}"
    )
}

fn chain_of_choices(count: usize, arms: fn(String) -> String) -> String {
    let choices = repeated(count, |index| {
        format!("choice C{} {{ {} }}", index + 1, arms(format!("C{index}")))
    });
    format!(
        "machine M {{ input x: bool  {choices}  state A {{ else -> C{count} }}  state C0 {{}} }}
         test \"t\" for M {{ tick  expect in(C0) }}"
    )
}

#[test]
fn depth_through_lets() {
    assert_limit(limits::EXPANDED_DEPTH - 1, |count| {
        chain_of_lets(count, |x| x)
    });
}

#[test]
fn lets_that_double() {
    assert_limit(11, |count| chain_of_lets(count, |x| format!("{x} && {x}")));
}

#[test]
fn depth_through_choices() {
    assert_limit(limits::NESTING - 1, |count| {
        chain_of_choices(count, |next| format!("else -> {next}"))
    });
}

#[test]
fn choices_that_double() {
    assert_limit(12, |count| {
        chain_of_choices(count, |next| format!("when x -> {next}  else -> {next}"))
    });
}

#[test]
fn the_deepest_expression_in_the_deepest_block() {
    let depth = limits::NESTING - 4;
    assert_limit(limits::EXPRESSION_DEPTH, |count| {
        format!(
            "machine M {{ input x: i32 = 1  var n: i32  update {{ {} n = x{} {} }} }}
             test \"t\" for M {{ tick  expect n > 100 }}",
            "if x > 0 { ".repeat(depth),
            " + x".repeat(count),
            "}".repeat(depth)
        )
    });
}

#[test]
fn nesting_through_extend() {
    assert_limit(limits::NESTING, |depth| {
        let nested = |range: std::ops::Range<usize>| {
            range
                .clone()
                .map(|index| format!("state S{index} {{"))
                .collect::<String>()
                + &"}".repeat(range.len())
        };
        format!(
            "machine A {{ {} }}  machine B extends A {{ after 1s -> resume S0  extend state S39 {{ {} }} }}
             test \"t\" for B {{ tick  tick 1s  expect in(S{}) }}",
            nested(0..40),
            nested(40..depth),
            depth - 1
        )
    });
}

#[test]
fn the_rounds_of_a_script() {
    let test = |script: String| format!("machine M {{}}  test \"t\" for M {{ {script} }}");
    assert_limit(limits::NESTING - 1, |depth| {
        test("repeat 1 { ".repeat(depth) + &"} ".repeat(depth))
    });
    assert_limit(1000, |rounds| {
        test(format!(
            "rate 100  repeat {rounds} {{ repeat 10 {{ wait 1s }} }}"
        ))
    });
    assert_limit(limits::SCRIPT_COMMANDS as usize - 1, |rounds| {
        test(format!("repeat {rounds} {{}}"))
    });
}

#[test]
fn ancestors() {
    assert_limit(limits::ANCESTORS, |count| {
        "machine M0 {}".to_owned()
            + &repeated(count, |index| {
                format!("machine M{} extends M{index} {{}}", index + 1)
            })
    });
}

#[test]
fn definitions() {
    assert_limit(limits::DEFINITIONS - 1, |count| {
        repeated(count, |index| format!("enum E{index} {{ A }}")) + "machine M {}"
    });
}

#[test]
fn regions() {
    assert_limit(limits::REGIONS, |count| {
        let regions = repeated(count, |index| {
            format!("region R{index} {{ state S{index} {{}} }}")
        });
        format!("machine M {{ {regions} }}")
    });
}

#[test]
fn many_rules_that_lead_to_a_large_choice() {
    let choices = repeated(12, |index| {
        format!(
            "choice C{} {{ when x -> C{index}  else -> C{index} }}",
            index + 1
        )
    });
    let parts = (1 << 13) - 1;
    assert_limit(limits::EXPANDED_TARGETS / parts, |count| {
        let states = repeated(count, |index| format!("state S{index} {{ on e -> C12 }}"));
        format!("machine M {{ input x: bool  event e  {choices}  {states}  state C0 {{}} }}")
    });
}

#[test]
fn inherited_text() {
    let base = format!(
        "machine Base {{ /*{}*/ }}",
        " ".repeat(limits::INHERITED_BYTES / 100 - 100)
    );
    assert_limit(100, |count| {
        base.clone() + &repeated(count, |index| format!("machine M{index} extends Base {{}}"))
    });
}

#[test]
fn imported_files() {
    assert_limit(limits::IMPORTED_FILES, |count| {
        repeated(count, |index| {
            format!("import \"{index}.fsm\"\n== {index}.fsm")
        })
    });
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let rules = repeated(limits::DIAGNOSTICS + 1, |_| "when x {}".to_owned());
    let errors = compiled(&format!("machine M {{ {rules} }}"))
        .compiled
        .diagnostics;
    assert_eq!(errors.len(), limits::DIAGNOSTICS);
    assert!(errors.last().unwrap().notes[0].contains("more errors"));
}

#[test]
fn an_endless_line_is_not_shown() {
    let text = format!("machine M {{ event e {} event e }}", " ".repeat(4000));
    let errors = shown(&compiled(&(text + &" ".repeat(100))));
    insta::assert_snapshot!(errors);
}

#[test]
fn a_long_cycle_is_one_short_error() {
    let lets = repeated(20_000, |index| {
        format!("let x{index} = x{}", (index + 1) % 20_000)
    });
    let compilation = compiled(&format!("machine M {{ {lets} }}"));
    assert_eq!(compilation.diagnostics.len(), 1);
    assert!(shown(&compilation).lines().count() < 30);
}
