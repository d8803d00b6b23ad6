//! `assert can_reach` passes only if it is true, and is an error only if it is false.

mod examples;
mod machines;
mod search;

use fsm_core::arith::Micros;
use fsm_dsl::Compilation;
use fsm_dsl::checks::find_design_bugs;
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::interpret::Instance;
use fsm_dsl::model::{Claim, Value};

use crate::claims::seeds;
use crate::support::{program_of, replay, shown};
use search::Search;

/// The waits are multiples of the second of these. The last is a stall.
const COARSE: [Micros; 3] = [0, 250_000, 1_000_000];
/// For a way that needs one timer to be started a little after another.
const FINE: [Micros; 3] = [0, 62_500, 250_000];

/// The other checks would only take time.
const ONLY_ASSERTIONS: &str =
    "#[allow(flicker, oscillation, gap, dead_rule, unreachable, dead_end, unused)]\n";

fn check(text: &str) -> Compilation {
    let text = format!("{ONLY_ASSERTIONS}{text}");
    let mut compilation = compile_text_without_checks("reach.fsm", &text);
    let program = program_of(&compilation).unwrap_or_else(|| panic!("{}", shown(&compilation)));
    compilation.diagnostics = find_design_bugs(&compilation, program);
    compilation
}

/// What is said of the machine's first assertion.
fn finding(compilation: &Compilation) -> Option<&Diagnostic> {
    let span = program_of(compilation).unwrap().machine.assertions[0].span;
    let mut findings = compilation.diagnostics.iter();
    findings.find(|found| found.primary.span == span)
}

#[test]
fn verdicts_on_machines_with_timers_agree_with_a_full_search() {
    let (mut proved, mut refuted, mut open) = (0, 0, 0);
    for seed in seeds(80, 1_500) {
        let text = machines::machine(seed);
        let compilation = check(&text);
        let describe = || format!("seed {seed}:\n{text}\n{}", shown(&compilation));
        let program = program_of(&compilation).unwrap();
        let Claim::CanReach(goal) = program.machine.assertions[0].claim else {
            unreachable!()
        };
        let search = |ticks, most_situations| Search {
            program,
            goal,
            ticks,
            most_situations,
        };
        let mut errors = compilation.diagnostics.iter().filter(|it| it.is_error());
        if errors.any(|error| error.code != Code::Assertion) {
            continue;
        }
        match finding(&compilation) {
            None => {
                let starts = [0, 1, 2, 3].map(|bits| {
                    let inputs = [bits & 1, bits & 2].map(|bit| Value::Bool(bit != 0));
                    let mut instance = Instance::new(program, 0);
                    instance.start(program, &inputs, &mut |_| {});
                    instance
                });
                let Some(situations) = search(&COARSE, 1_500).explore(&starts) else {
                    continue;
                };
                let is_stuck = |it: &(Instance, bool)| !it.1 && !it.0.is_done(program);
                let stuck = Vec::from_iter(situations.into_iter().filter(is_stuck).map(|it| it.0));
                let closer = search(&FINE, 200_000).explore(&stuck).unwrap();
                let stuck = closer[..stuck.len()].iter().find(|it| !it.1);
                assert!(stuck.is_none(), "passes despite {stuck:?}, {}", describe());
                proved += 1;
            }
            Some(error) if error.is_error() => {
                let end = replay(&compilation, error, &mut |_, _| {}).instance;
                assert!(!end.is_done(program), "{}", describe());
                let Some(situations) = search(&[0, 125_000, 250_000], 1_500).explore(&[end]) else {
                    continue;
                };
                assert!(!situations[0].1, "a false error, {}", describe());
                refuted += 1;
            }
            Some(_) => open += 1,
        }
    }
    let all = proved + refuted + open;
    println!("{proved} proved, {refuted} refuted, {open} open");
    assert!(proved > all / 5 && refuted > all / 5 && open < all / 5);
}
