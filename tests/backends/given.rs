//! Random machines with tests that begin in the middle of a run, for `cargo test` to run as
//! generated code. What they expect is what the interpreter did.

use std::fmt::Write as _;

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::interpret::{Happening, Player};
use fsm_dsl::model::{Command, CommandKind, Given};
use fsm_dsl::rust::{self, Features};
use fsm_dsl::{compile_script, program_for_script, show_situation};
use fsm_random::{RandomMachine, Shape, jumble_situations, sample_size};

pub fn machines() -> String {
    let all = (0..).filter_map(|seed| Some(format!("pub mod s{seed} {{\n{}}}\n", machine(seed)?)));
    all.take(sample_size(8, 60)).collect()
}

fn machine(seed: u64) -> Option<String> {
    let random = RandomMachine::often_timed(seed, [Shape::FULL, Shape::ASKING][seed as usize % 2]);
    let mut text = random.text();
    let compilation = compile_text_without_checks("random.fsm", &text);
    let program = compilation.root_programs().next()?.1;
    let (machine, mut sources) = (&program.machine, compilation.sources.clone());
    let script = compile_script(machine, &mut sources, "run", &random.script(seed, 30)).unwrap();
    let cut = script.commands.len() * 2 / 3;
    let (before, after) = script.commands.split_at(cut);

    let (mut uncut, mut moments) = (Player::new(program, script.seed), Vec::new());
    let mut settings = String::new();
    for command in before {
        uncut.run(command, &mut |_| {}).unwrap();
        moments.push(show_situation(program, &sources, &uncut.instance));
        if let CommandKind::Set(all) = &command.kind
            && !matches!(all[..], [Given::Var(..)])
        {
            writeln!(settings, "{}", sources.text(command.span)).unwrap();
        }
    }

    let rng = &mut fastrand::Rng::with_seed(seed);
    let jumbled = Vec::from_iter((0..6).map(|_| jumble_situations(&moments, rng)));
    for (number, given) in moments.last().into_iter().chain(&jumbled).enumerate() {
        let mut test = format!("{given}{settings}");
        let Ok(opening) = compile_script(machine, &mut sources, "given", &test) else {
            continue;
        };
        let program = program_for_script(program, &opening, &sources);
        let Ok(mut player) = Player::of_script(&program, &opening) else {
            continue;
        };
        if number == 0 {
            player.instance = uncut.instance.clone();
        }
        opening
            .commands
            .iter()
            .for_each(|it| player.run(it, &mut |_| {}).unwrap());
        for command in after {
            writeln!(test, "{}", sources.text(command.span)).unwrap();
            test += &expectations(&mut player, command);
        }
        writeln!(
            text,
            "test \"from {number}\" for {} {{\n{test}}}",
            machine.decl.name
        )
        .unwrap();
    }
    let compilation = compile_text_without_checks("random.fsm", &text);
    assert!(
        !compilation.has_errors(),
        "{:?}\n{text}",
        compilation.diagnostics
    );
    Some(rust::text(&compilation, &Features::default()))
}

/// Runs a command. Of a step, gives the actions and the states as `expect`s.
fn expectations(player: &mut Player, command: &Command) -> String {
    let machine = &player.program.machine;
    let mut counts = vec![0; machine.actions.len()];
    let observe = &mut |happening: Happening| {
        if let Happening::Called(action, _) = happening {
            counts[index_vec::Idx::index(action)] += 1;
        }
    };
    player.run(command, observe).unwrap();
    let calls = (machine.actions.iter().zip(counts))
        .map(|(action, count)| format!("expect called {} {count} times\n", action.decl.name));
    let states = player.instance.active(player.program).into_iter();
    let states = states.map(|state| format!("expect in({})\n", machine.name_of(state)));
    calls
        .chain(states)
        .filter(|_| command.kind.is_step())
        .collect()
}
