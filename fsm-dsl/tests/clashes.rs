//! Names that the generated Rust cannot take.

use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::Code;

#[test]
fn a_name_that_rust_would_resolve_to_something_else_is_refused() {
    for text in [
        "machine FsmRuntime {}",
        "machine M { var into: bool }",
        "machine M { query act: bool  action f()  when act { f() } }",
        "machine M { pub var pace: f32  var set_pace: f32 }",
        "#[allow(dead_end, unreachable)] machine M { state Slash { state Cut {} } state Thrust { state Cut {} } state SlashCut {} }",
        "machine M { enum Layer { A } var at: Layer  region L { state A { loop a } } region R { state B { loop b } } }",
        "machine M { loop all  region Base { state A { loop a } } region R { state B { loop b } } }",
        "machine Queries { query sees: bool  action f()  when sees { f() } }",
        "machine Game { query sees: bool  action f()  when sees { f() } }",
    ] {
        let found = compile_text("a.fsm", text).compiled.diagnostics;
        let codes = Vec::from_iter(found.iter().map(|it| it.code));
        assert_eq!(codes, [Code::NameClash], "{text}");
    }
}
