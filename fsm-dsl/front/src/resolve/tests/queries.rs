use super::{accepted, compiled, shown};

const DECLARED: &str = "type Id = u32  query sight(of: Id): bool  query range: f32
    var prey: Id  pub var pace: f32  input near: bool";

#[test]
fn each_misuse_draws_one_error_that_names_its_cause() {
    let many = ["range > 1"; 65].join(" && ");
    let many = format!("when {many} {{}}");
    for (member, script, cause) in [
        ("when sight {}", "", "`sight` carries 1 value, not 0"),
        ("when sight(2) {}", "", "expected `Id`, found `i32`"),
        ("enter { sight(prey) }", "", "a query gives an answer"),
        (
            "param top: f32 = 1  with top = range",
            "",
            "only constants and vars",
        ),
        (
            "param top: f32 = 1  let twice = top * 2  with top = twice",
            "",
            "only constants and vars",
        ),
        ("when prey < prey {}", "", "`Id` has no order"),
        (
            "when default == default {}",
            "",
            "nothing here says which host type",
        ),
        ("when range == default {}", "", "not for `f32`"),
        ("when prey == _1 {}", "", "no value named `_1`"),
        ("var reach: f32 = range", "", "must be a constant"),
        (&many, "", "more than 64 queries"),
        ("", "tick", "a step needs `range`"),
        (
            "",
            "set prey = _1",
            "sets only inputs, queries and each `pub var`",
        ),
        ("", "set near = true then false", "`near` is no query"),
        ("", "set range = 1 tick expect asked near", "not a query"),
    ] {
        let text = format!(
            "machine M {{ {DECLARED} {member} state A {{}} }} test \"t\" for M {{ {script} }}"
        );
        let compilation = compiled(&text);
        let errors = shown(&compilation);
        assert!(
            errors.contains(cause) && compilation.diagnostics.len() == 1,
            "{text}\n{errors}"
        );
    }
}

#[test]
fn the_new_words_are_still_names() {
    accepted(
        "machine M {
            input query: bool  input default: i32  input asked: bool  input _1: i32  var then: i32
            state A { when query && default > _1 { then = 1 } }
        }
        test \"t\" for M { set default = 1, _1 = 0, asked = true  tick  expect asked  expect then == _1 }",
    );
}
