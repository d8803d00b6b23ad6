//! Each move is reported with its rule.

use std::fs;
use std::io::Seek;

use fsm_examples::{Grunt, Squad, Troll, grunt, squad};
use fsm_runtime::Live;
use fsm_runtime::trace::{self, Move, Traced, TracedAsking};

use crate::{FRAME, PlainView, squad_inputs};

fsm_runtime::fsm! {
    machine Walker {
        event shove
        event stumble
        event rise
        event wave
        action note()

        on rise -> Running

        state Up {
            region Arms { state Still { on wave -> pick { 1: stay } } }
            region Legs {
                state Standing {
                    on shove /* hard */
                        -> Swaying { raise stumble }
                }
                state Swaying { on stumble -> Down }
                state Running { on wave { note() }  on stumble -> Down }
            }
        }
        state Down { state Dazed { on shove -> Down } }
    }
}

fsm_runtime::fsm! {
    #[allow(unused, flicker, dead_end)]
    machine Boss {
        input fear: f32
        event go
        action roar()

        choice Decide {
            when fear < 1.0 -> pick { 0: Rest, 2 if streak < 9: Slam { roar() } }
            else -> best { 1.5: Rest, fear: Flee }
        }
        choice Mood { when fear > 5.0 -> Rest  else -> Hide }

        state Rest { on go -> Decide }
        state Slam { do { wait 10ms  await go  -> Hide } }
        state Flee { when fear > 0.0 -> Mood  state Hide { after 10ms -> Rest } }
    }
}

const SEEN: grunt::Inputs = grunt::Inputs {
    sees: true,
    distance: 1.0,
};

fn line_of(moved: Move) -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let text = fs::read_to_string(format!("{root}/{}", moved.file)).unwrap();
    text.lines().nth(moved.line - 1).unwrap().trim().to_owned()
}

fn walk(mut walker: impl Traced<Event = walker::Event, Inputs = walker::Inputs>) -> Vec<Move> {
    use walker::Event::{Rise, Shove, Wave};
    let mut moves = Vec::new();
    for event in [Wave, Shove, Shove, Rise, Rise, Wave] {
        walker.send_traced(event, &walker::Inputs {}, |_| {}, |it| moves.push(it));
    }
    moves
}

#[test]
fn a_move_names_its_states_and_rule_and_only_moves_are_reported() {
    let moves = walk(Walker::seeded(0));
    assert_eq!(
        Vec::from_iter(moves.iter().map(|it| (it.from, it.to, it.rule))),
        [
            ("Standing", "Swaying", "on shove -> Swaying"),
            ("Swaying", "Dazed", "on stumble -> Down"),
            ("Dazed", "Dazed", "on shove -> Down"),
            ("Dazed", "Running", "on rise -> Running"),
            ("Running", "Running", "on rise -> Running"),
        ]
    );
    assert_eq!(line_of(moves[0]), "on shove /* hard */");
    assert_eq!(walk(Live::<Walker>::seeded(0)), moves);
}

fn decide(mut boss: impl Traced<Event = boss::Event, Inputs = boss::Inputs>) -> Vec<Move> {
    let mut moves = Vec::new();
    for fear in [0.5, 0.5, 2.0] {
        let inputs = boss::Inputs { fear };
        boss.send_traced(boss::Event::Go, &inputs, |_| {}, |it| moves.push(it));
        boss.tick_traced(FRAME, &inputs, |_| {}, |it| moves.push(it));
    }
    moves
}

#[test]
fn a_move_names_the_arms_that_it_took_and_no_step_of_a_sequence() {
    let moves = decide(Boss::seeded(0));
    let arms = |moved: &Move| Vec::from_iter(moved.arms.iter().map(|arm| arm.text));
    assert_eq!(
        Vec::from_iter(moves.iter().map(|it| (it.from, it.to, it.rule, arms(it)))),
        [
            (
                "Rest",
                "Slam",
                "on go -> Decide",
                vec!["when fear < 1.0 -> pick", "2 if streak < 9: Slam"]
            ),
            ("Slam", "Hide", "-> Hide", vec![]),
            ("Hide", "Rest", "after 10ms -> Rest", vec![]),
            (
                "Rest",
                "Hide",
                "on go -> Decide",
                vec!["else -> best", "fear: Flee"]
            ),
            ("Hide", "Rest", "after 10ms -> Rest", vec![]),
        ]
    );
    let (file, line) = (moves[3].file, moves[3].arms[0].line);
    let taking =
        format!(", taking `else -> best` at {file}:{line}, then `fear: Flee` at {file}:{line}");
    assert!(moves[3].to_string().ends_with(&taking), "{}", moves[3]);
    assert_eq!(line + 4, moves[3].line);
    assert_eq!(decide(Live::<Boss>::seeded(0)), moves);
}

#[test]
fn an_inherited_rule_is_placed_in_the_file_of_its_base() {
    let mut moves = Vec::new();
    let mut troll = Squad::from(Troll::seeded(1));
    troll.send_traced(
        squad::Event::Bash,
        &squad_inputs(20.0),
        &mut PlainView::default(),
        |it| moves.push(it),
    );
    let [moved] = moves[..] else {
        panic!("{moves:?}")
    };
    assert_eq!((moved.machine, moved.to), ("Troll", "Stunned"));
    assert!(moved.file.ends_with("squad.fsm"));
    assert_eq!(line_of(moved), "on bash -> Stunned");
}

#[test]
fn a_horde_reports_who_moved() {
    let (mut traced, mut plain) = ([Grunt::new(); 2], [Grunt::new(); 2]);
    let inputs = [
        grunt::Inputs {
            sees: false,
            ..SEEN
        },
        SEEN,
    ];
    let mut moves = Vec::new();
    Grunt::tick_all_traced(
        &mut traced,
        FRAME,
        &inputs,
        |_, _| {},
        |who, it| moves.push((who, it.to)),
    );
    Grunt::tick_all(&mut plain, FRAME, &inputs, |_, _| {});
    assert_eq!(moves, [(0, "Patrol"), (1, "Attack")]);
    assert_eq!(traced, plain);
}

#[test]
fn one_line_logs_through_the_tracing_crate() {
    let mut log = tempfile::tempfile().unwrap();
    let subscriber = tracing_subscriber::fmt().without_time().with_ansi(false);
    let subscriber = subscriber.with_writer(log.try_clone().unwrap()).finish();
    tracing::subscriber::with_default(subscriber, || {
        Grunt::new().tick_traced(FRAME, &SEEN, |_| {}, trace::log);
    });
    log.rewind().unwrap();
    let logged = std::io::read_to_string(log).unwrap();
    let expected = r#" INFO fsm: moved machine="Grunt" from="Idle" to="Attack" rule="when sees && close -> Attack" file="#;
    assert!(logged.starts_with(expected), "{logged}");
}
