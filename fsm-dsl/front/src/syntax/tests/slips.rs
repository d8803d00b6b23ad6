//! What people type in their first hour. Each slip gives one error, which names the mend.

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl_ir::diagnostic::Diagnostic;

/// Sections that each name a slot of [`MACHINE`], with lines of `SLIP ==> HELP`.
const SLIPS: &str = include_str!("slips.txt");

const MACHINE: &str = "\
enum Side { Left, Right }
machine Grunt {
    input sees: bool
    input distance: f32
    input hp: i32
    var hits: i32
    var side: Side
    param speed: f32 = 0.0
    cooldown shot = 1s
    event hit(amount: i32)
    action shoot()
    action fire(power: f32)
    [machine]
    state Idle {
        [state]
        when sees -> Chase
    }
    state Chase { when !sees -> Idle }
}
test \"t\" for Grunt {
    set distance = 1.0, hp = 3
    tick
    [test]
}
[file]
";

fn errors(text: &str) -> Vec<Diagnostic> {
    compile_text_without_checks("a.fsm", text)
        .compiled
        .diagnostics
}

#[test]
fn each_slip_gives_one_error_with_its_mend() {
    for section in SLIPS.split("\n\n") {
        let (slot, lines) = section.split_once('\n').unwrap();
        let is_kept = |line: &&str| !line.ends_with(']') || line.ends_with(slot);
        let machine = Vec::from_iter(MACHINE.lines().filter(is_kept)).join("\n");
        for line in lines.lines() {
            let (slip, help) = line.split_once(" ==> ").unwrap();
            let mut text = machine.replace(slot, slip.trim_end());
            let [error] = &errors(&text)[..] else {
                panic!("{slip}: {:#?}", errors(&text));
            };
            assert_eq!(error.help.as_deref(), Some(help), "{slip}");
            let Some(fix) = &error.fix else { continue };
            for (span, new) in fix.edits.iter().rev() {
                text.replace_range(span.range(), new);
            }
            // Each entry of a `pick` is mended in its turn.
            let remaining = errors(&text).len();
            assert_eq!(remaining, usize::from(slip.contains("pick")), "{text}");
        }
    }
}
