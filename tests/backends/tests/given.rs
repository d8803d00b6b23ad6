//! A run that is cut anywhere goes on from its `given` as if it had not been.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::interpret::{Instance, Player, run_script, trace_line};
use fsm_dsl::model::{Command, Script};
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl::source::Sources;
use fsm_dsl::{compile_script, program_for_script, show_situation, with_separate_clocks};
use fsm_random::{RandomMachine, Shape, sample_size};

struct Subject {
    text: String,
    sources: Sources,
    program: Arc<Program>,
    script: Script,
}

fn subjects(seeds: u64) -> impl Iterator<Item = Subject> {
    (0..seeds).filter_map(|seed| {
        let random =
            RandomMachine::often_timed(seed, [Shape::FULL, Shape::ASKING][seed as usize % 2]);
        let compilation = compile_text_without_checks("random.fsm", &random.text());
        let program = compilation.root_programs().next()?.1.clone();
        let mut sources = compilation.sources.clone();
        let script = compile_script(
            &program.machine,
            &mut sources,
            "run",
            &random.script(seed, 40),
        )
        .unwrap();
        Some(Subject {
            text: random.text(),
            sources,
            program,
            script,
        })
    })
}

impl Subject {
    fn read(&self, given: &str) -> Result<Script, String> {
        let mut sources = self.sources.clone();
        compile_script(&self.program.machine, &mut sources, "given", given)
            .map_err(|errors| render_all(&errors, &sources, Style::Plain))
    }

    fn show(&self, player: &Player) -> String {
        show_situation(player.program, &self.sources, &player.instance)
    }

    /// What the game sees of the commands, and the situation that they end in.
    fn transcript(&self, mut player: Player, commands: &[Command]) -> (Vec<String>, String) {
        let mut lines = Vec::new();
        for command in commands {
            let observe = &mut |it: fsm_dsl::interpret::Happening| {
                lines.extend(trace_line(&self.program.machine, it))
            };
            player.run(command, observe).unwrap();
        }
        (lines, self.show(&player))
    }
}

#[test]
fn a_cut_run_goes_on_as_the_whole_one_does() {
    let mut words = BTreeSet::new();
    for subject in subjects(sample_size(150, 1500)) {
        // A game with saves stores its clocks in another way than `fsm run` does.
        let separate = with_separate_clocks(&subject.program, &subject.sources);
        let (commands, seed) = (&subject.script.commands, subject.script.seed);
        let mut players = [&subject.program, &separate].map(|it| Player::new(it, seed));
        for (at, command) in commands.iter().enumerate() {
            if at % 17 == seed as usize % 17 {
                for (writer, reader) in
                    [(0, 0), (1, 1), (1, 0)].map(|(a, b)| (&players[a], &players[b]))
                {
                    let given = subject.show(writer);
                    let script = subject
                        .read(&given)
                        .unwrap_or_else(|error| panic!("{error}{}", subject.text));
                    let mut resumed = reader.clone();
                    resumed.instance = Instance::given(reader.program, &script)
                        .unwrap_or_else(|error| panic!("{error:?}\n{given}{}", subject.text));
                    let [cut, whole] =
                        [resumed, reader.clone()].map(|it| subject.transcript(it, &commands[at..]));
                    assert_eq!(cut.0, whole.0, "{given}{}", subject.text);
                    // Each way stops a clock at its own time, long after any rule can tell.
                    if std::ptr::eq(writer, reader) {
                        assert_eq!(cut.1, whole.1, "{given}{}", subject.text);
                    }
                    let facts = given.lines().filter_map(|line| line.split("//").next());
                    words.extend(
                        facts
                            .flat_map(|it| it.split([' ', '(', '.']))
                            .map(str::to_owned),
                    );
                }
            }
            players
                .iter_mut()
                .for_each(|it| it.run(command, &mut |_| {}).unwrap());
        }
        for player in &mut players {
            player
                .instance
                .stop(player.program, &player.inputs.raw, &mut |_| {});
            let script = subject.read(&subject.show(player)).unwrap();
            assert!(
                Instance::given(player.program, &script)
                    .unwrap()
                    .is_done(player.program)
            );
        }
    }
    let all = "seed in last fired elapsed remaining rising falling place after every when streak missed rounds value _1";
    let missing = Vec::from_iter(all.split(' ').filter(|it| !words.contains(*it)));
    assert_eq!(missing, [""; 0]);
}

/// Facts from different moments, with other numbers, describe situations that no run reaches.
#[test]
fn any_situation_is_refused_or_runs() {
    let (mut rng, mut refused, mut ran) = (Rng::with_seed(1), 0, 0);
    for subject in subjects(sample_size(100, 1000)) {
        let (mut player, mut moments) = (Player::new(&subject.program, 0), Vec::new());
        for command in &subject.script.commands {
            player.run(command, &mut |_| {}).unwrap();
            moments.extend(command.kind.is_step().then(|| subject.show(&player)));
        }
        for _ in 0..10 {
            let given = fsm_random::jumble_situations(&moments, &mut rng);
            let verdict = subject.read(&given).ok().and_then(|script| {
                let script = Script {
                    commands: subject.script.commands.clone(),
                    ..script
                };
                let program = program_for_script(&subject.program, &script, &subject.sources);
                run_script(&program, &script, &mut |_| {}).ok()
            });
            *(if verdict.is_some() {
                &mut ran
            } else {
                &mut refused
            }) += 1;
        }
    }
    assert!(
        ran > 200 && refused > 100,
        "{ran} ran, and {refused} were refused"
    );
}

/// The same on generated code, as the tests that `fsm!` makes.
#[allow(warnings, clippy::all, reason = "random machines are no sound designs")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/given.rs"));
}

/// A machine with a host type is tested in a copy, which has to define these enums for itself.
mod enums_that_only_literals_name {
    fsm_runtime::fsm! {
        enum Hand { Left, Right }
        enum Foot { Left, Right }

        machine Juggler {
            type Ball = Option<u8>
            input high: bool
            var ball: Ball
            state Toss { when (if high { Hand::Left } else { Hand::Right }) == Hand::Left -> Catch }
            state Catch { when !high -> Toss }
        }

        test "catches" for Juggler {
            set high = true
            tick
            expect in(Catch) && Foot::Left != Foot::Right
        }
    }
}
