//! What lowering decides beside behaviour: storage, size, and the bound on raised events.

use std::sync::Arc;

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl_ir::program::Program;

fn lowered(members: &str) -> Result<Arc<Program>, String> {
    let compilation = compile_text_without_checks("a.fsm", &format!("machine A {{\n{members}\n}}"));
    let program = compilation
        .root_programs()
        .next()
        .map(|(_, program)| Arc::clone(program));
    program.ok_or_else(|| render_all(&compilation.diagnostics, &compilation.sources, Style::Plain))
}

/// Whether each cell is wide.
fn cells(members: &str) -> Vec<bool> {
    lowered(members)
        .unwrap()
        .cells
        .iter()
        .map(|cell| cell.is_wide)
        .collect()
}

#[test]
fn only_timers_that_are_live_together_need_cells_of_their_own() {
    assert_eq!(
        cells("state B { after 1s -> C } state C { every 1s -> B }"),
        [false]
    );
    assert_eq!(
        cells("state B { after 1s -> C  after 2s -> C } state C {}"),
        [false]
    );
    assert_eq!(
        cells("region L { state B { after 1s -> B } } region R { state C { after 1s -> C } }"),
        [false; 2]
    );
}

#[test]
fn a_cell_is_wide_only_if_a_reader_can_tell() {
    assert_eq!(
        cells("param p: duration = 1s  state B { with p = 1min  when elapsed > p * 2 {} }"),
        [false]
    );
    assert_eq!(
        cells("input d: duration  state B { after min(d, 5s) -> B }"),
        [false]
    );
    assert_eq!(cells("input d: duration  state B { after d -> B }"), [true]);
    assert_eq!(
        cells("param p: duration = 1s  state B { after p -> C } state C { with p = 2h }"),
        [true]
    );
    assert_eq!(cells("state B { when secs(elapsed) > 1 {} }"), [true]);
}

#[test]
fn an_after_that_always_leaves_needs_no_flag() {
    let leaving = lowered("state B { after 1s -> B }").unwrap();
    assert!(leaving.flags.iter().all(Vec::is_empty));
    assert_eq!(
        lowered("state B { after 1s {} } state C { after 1s -> stay }")
            .unwrap()
            .flags
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>(),
        [0, 2]
    );
}

#[test]
fn the_queue_holds_the_most_that_one_search_sets_off() {
    let capacity = |members: &str| {
        lowered(&format!("event a  event b  event c\n{members}"))
            .unwrap()
            .queue_capacity
    };
    assert_eq!(capacity("on a {}"), 0);
    assert_eq!(capacity("on a { raise b; raise b }  on b { raise c }"), 4);
    assert_eq!(
        capacity("state B { on a { raise c } } state C { on a { raise c } }"),
        1
    );
    assert_eq!(
        capacity(
            "region L { state B { on a { raise c } } } region R { state C { on a { raise c } } }"
        ),
        2
    );
}

#[test]
fn an_exit_that_a_rule_cannot_cause_is_no_cycle() {
    assert!(
        lowered("event a  state B { on a -> C } state C { exit { raise a }  else -> B }").is_ok()
    );
    assert!(
        lowered("event a  state B { exit { raise a }  on a -> D  state C {} state D {} }").is_ok()
    );
}

#[test]
fn a_cycle_through_an_entry_shows_each_link() {
    let members = "event a\nevent b\nstate B {\n    on a -> C\n}\nstate C {\n    enter { raise b }\n    on b { raise a }\n}";
    insta::assert_snapshot!(lowered(members).unwrap_err());
}

#[test]
fn events_that_double_are_refused() {
    let rules =
        (0..70).map(|n| format!("event e{n}  on e{n} {{ raise e{0}; raise e{0} }}\n", n + 1));
    insta::assert_snapshot!(
        lowered(&format!("{}event e70", rules.collect::<String>())).unwrap_err()
    );
}
