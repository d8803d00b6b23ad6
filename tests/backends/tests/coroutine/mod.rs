//! A `do` runs as a coroutine would. Both back ends and the literal reading see a sequence only
//! once it is expanded into steps, so this holds the expansion against a reading that has none.

mod steps;
mod worker;

use std::collections::BTreeSet;

use fastrand::Rng;
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::interpret::{Happening, Instance, trace_line};
use fsm_dsl::model::{EventId, NodeId, Signal, Value};
use fsm_dsl::render::{Style, render_all};
use fsm_random::sample_size;
use index_vec::Idx;

use self::steps::{Generator, Step};
use self::worker::Worker;

#[test]
fn a_sequence_runs_as_a_coroutine() {
    let reached = BTreeSet::from_iter((0..sample_size(200, 3000)).flat_map(compare));
    let kinds = [
        "wait",
        "wait until",
        "await",
        "await anim_end",
        "repeat",
        "while",
        "->",
        "-> that stays",
        "the end",
        "resume",
        "resume in a block",
        "the same loop",
    ];
    assert_eq!(reached, kinds.into());
}

fn text_of(sequence: &[Step], rests_when_done: bool) -> String {
    format!(
        "machine Worker {{
            input level: i32
            var count: i32
            event poke(force: i32)
            event knock
            event back
            event begin
            action say(value: i32)

            fn tally(value: i32) {{ count = (count + 1) % 5  say(value) }}
            choice Tired {{ when level > 2 -> Rest  else -> stay }}

            on begin -> Work
            state Rest {{ on back -> resume Work }}
            state Work {{ on knock -> Rest  {}\ndo {} }}
        }}",
        if rests_when_done {
            "on done -> Rest"
        } else {
            ""
        },
        steps::text(sequence)
    )
}

/// Gives the kinds of thing that happened.
fn compare(seed: u64) -> BTreeSet<&'static str> {
    let (sequence, mut rng) = (Generator::sequence(seed), Rng::with_seed(!seed));
    let rests_when_done = rng.bool();
    let text = text_of(&sequence, rests_when_done);
    let compilation = compile_text_without_checks("worker.fsm", &text);
    let errors = render_all(&compilation.diagnostics, &compilation.sources, Style::Plain);
    assert!(!compilation.has_errors(), "{errors}\n{text}");
    let program = compilation.root_programs().next().unwrap().1;
    let machine = &*program.machine;
    let work = machine.nodes[NodeId::ROOT].children[1];
    let event = |position, payload| Some(Signal::Event(EventId::from_usize(position), payload));

    let mut instance = Instance::new(program, 0);
    let mut worker = Worker::new(&sequence, rests_when_done);
    let mut log = String::new();
    for _ in 0..120 {
        if rng.u8(..3) == 0 {
            worker.level = rng.i32(-1..5);
        }
        let (force, millis) = (
            rng.i32(0..5),
            [0, 10, 50, 250, rng.i32(0..250)][rng.usize(..5)],
        );
        let clip = rng.choice(machine.clips.indices().collect::<Vec<_>>());
        let is_stuck = worker.state == "Rest" || worker.is_done();
        let signal = match (rng.u8(..if is_stuck { 4 } else { 40 }), clip) {
            (0, _) => {
                worker.begin();
                event(3, Vec::new())
            }
            (1 | 4, _) => {
                worker.knock();
                event(1, Vec::new())
            }
            (2, _) => {
                worker.resume();
                event(2, Vec::new())
            }
            (5..12, _) => {
                worker.poke(force);
                event(0, vec![Value::Int(force)])
            }
            (12..22, Some(clip)) => {
                worker.end_clip(&machine.clips[clip].decl.name);
                Some(Signal::AnimEnd(clip))
            }
            _ => {
                worker.tick(millis);
                None
            }
        };

        let (inputs, mut lines) = ([Value::Int(worker.level)], Vec::new());
        let mut observe = |happening: Happening| match happening {
            Happening::Played(clip) => {
                lines.push(format!("show {}", machine.clips[clip].decl.name))
            }
            _ => lines.extend(trace_line(machine, happening)),
        };
        match &signal {
            Some(signal) => instance.send(program, signal, &inputs, &mut observe),
            None => instance.tick(program, millis as u64 * 1000, &inputs, &mut observe),
        };
        log += &format!(
            "level {}, {signal:?} or {millis} ms: {lines:?}\n",
            worker.level
        );
        let active = Vec::from_iter(
            instance
                .active(program)
                .into_iter()
                .map(|it| machine.name_of(it)),
        );
        let is_done = instance
            .evaluate(program, &program.done[work], &inputs)
            .is_true();
        assert_eq!(
            (lines, active, is_done),
            (
                std::mem::take(&mut worker.lines),
                vec![worker.state],
                worker.is_done()
            ),
            "seed {seed}\n{text}\n{log}"
        );
    }
    worker.reached
}
