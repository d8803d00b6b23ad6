//! Each machine in `scenarios/` is followed by a comment with a script (`> tick`) and the trace
//! that the manual says it gives. Both back ends must give that trace.

use std::collections::VecDeque;
use std::fs;
use std::sync::Arc;

use fsm_backends::{Asker, Input, Output, Step, Steps, Subject, World, scenarios};
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::interpret::{Happening, Player, run_script};
use fsm_dsl::model::{CommandKind, Given, Value};
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render, render_all};

use crate::features::Kit;
use crate::hordes;

include!(concat!(env!("OUT_DIR"), "/scenario_tests.rs"));

/// Takes a step, in a world that answers as the script does; gives what the game got, the active
/// states and the getters.
type Compiled<'a> =
    &'a mut dyn FnMut(&Step, &mut World) -> (Vec<Output>, Vec<&'static str>, Vec<Value>);

/// Also holds `tick_all`, `Crowd`, `Live`, saves and a recording against the compiled machine.
fn follow_everywhere<M: Subject>(path: &str, name: &str) {
    let (program, run) = follow::<M>(path, name);
    hordes::assert_all_follow::<M>(&run, name);
    let kit = Kit::of::<M>();
    kit.assert_live_agrees(&run, name);
    kit.assert_recording_replays(&program, &run, name);
    kit.assert_saves_change_nothing(&run, &run, name);
}

fn follow<M: Subject>(path: &str, name: &str) -> (Arc<Program>, Steps) {
    let mut machine = M::create(0);
    follow_both(path, name, &mut |step, _| {
        (
            step.run(&mut machine).1,
            machine.active().collect(),
            machine.getters(),
        )
    })
}

fn follow_asker<M: Asker>(path: &str, name: &str) {
    let mut machine = M::create(0);
    follow_both(path, name, &mut |step, world| {
        machine.take(step, world);
        let outputs = world.log.drain(..).map(|(_, output)| output);
        (
            outputs.collect(),
            machine.active().collect(),
            machine.getters(),
        )
    });
}

fn follow_both(path: &str, name: &str, compiled: Compiled) -> (Arc<Program>, Steps) {
    let mut compilation = compile_text_without_checks(path, &fs::read_to_string(path).unwrap());
    let program = compilation.programs[compilation.machine_named(name).unwrap()]
        .clone()
        .unwrap();
    let place = program.machine.decl.span;
    let rest = compilation.sources[place.file].text[place.end..].to_owned();
    let transcript = &rest[rest.find("/*").unwrap() + 2..rest.find("*/").unwrap()];
    let (commands, mut expected): (Vec<_>, Vec<_>) = transcript
        .trim()
        .lines()
        .map(str::trim)
        .partition(|line| line.starts_with('>'));
    let script = commands
        .iter()
        .map(|command| &command[1..])
        .collect::<Vec<_>>()
        .join("\n");
    let sources = &mut compilation.sources;
    let script = fsm_dsl::compile_script(&program.machine, sources, name, &script)
        .unwrap_or_else(|errors| panic!("{}", render_all(&errors, sources, Style::Plain)));

    let mut lines = Vec::new();
    run_script(&program, &script, &mut |line| lines.push(line))
        .unwrap_or_else(|failure| panic!("{}", render(&failure, sources, Style::Plain)));
    assert_eq!(lines, expected, "interpreted");

    // The `expect`s held on the interpreter, so they hold on code whose getters agree with it.
    let mut player = Player::new(&program, 0);
    let (mut lines, mut steps, mut writes) = (Vec::new(), Vec::new(), Vec::new());
    for command in &script.commands {
        let mut answers = VecDeque::new();
        let mut observe = |happening: Happening| {
            if let Happening::Asked(.., answer) = happening {
                answers.push_back(answer.get());
            }
        };
        player.run(command, &mut observe).unwrap();
        let mut world = World::new(move |_, _, _| answers.pop_front().expect("no more questions"));
        let (input, count) = match &command.kind {
            CommandKind::Tick { dt, count } => (Input::Tick(*dt), *count),
            CommandKind::Send(signal) => (Input::Send(signal.clone()), 1),
            CommandKind::Stop => (Input::Stop, 1),
            CommandKind::Set(set) => {
                writes.extend(set.iter().filter_map(|given| match given {
                    Given::Var(var, value) => Some((*var, *value)),
                    _ => None,
                }));
                continue;
            }
            _ => continue,
        };
        let mut step = Step {
            input,
            values: player.inputs.raw.clone(),
            writes: std::mem::take(&mut writes),
        };
        for remaining in (0..count).rev() {
            steps.push(step.clone());
            let (outputs, active, getters) = compiled(&step, &mut world);
            step.writes.clear();
            lines.extend(
                outputs
                    .iter()
                    .filter_map(|output| output.line(&program.machine)),
            );
            if remaining == 0 {
                lines.push([&["="], &active[..]].concat().join(" "));
                assert_eq!(getters, fsm_backends::getters(&program, &player.instance));
            }
        }
    }
    expected.retain(|line| !line.starts_with("enter ") && !line.starts_with("exit "));
    assert_eq!(lines, expected, "compiled");
    (program, Steps { seed: 0, steps })
}
