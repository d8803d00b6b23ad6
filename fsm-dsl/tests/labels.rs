//! Text as labels, traces and hovers show it.

#[test]
fn comments_and_line_breaks_become_one_space() {
    let text = "machine M { input a: bool  input d: f32
        when a // b /* c\n  && d/* e /* f */ // g */>\t1 / 2 {} }";
    let compilation = fsm_dsl::compile_text("a.fsm", text);
    let (_, program) = compilation.root_programs().next().unwrap();
    assert_eq!(program.rules.raw[0].label, "when a && d > 1 / 2");
}
