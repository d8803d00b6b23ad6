//! Machines that ask the game, have `pub var`s and compare Rust values, under every feature.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_dsl::interpret::run_script;
use fsm_runtime::live::Blueprint;
use fsm_runtime::save::Saved;
use fsm_runtime::trace::{Recorder, TracedAsking, TracedAskingAll};
use fsm_runtime::{Asking, AskingAll, Live};

use self::hunter::{Action, Event, Inputs, State};
use crate::{FRAME, millis};

pub type Id = Option<u8>;

/// It has no default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot(i32);

fsm_runtime::fsm!("fixtures/hunter.fsm", "fixtures/patrol.fsm");

const HUNTER: &str = include_str!("fixtures/hunter.fsm");
const NEAR: Inputs = Inputs { distance: 7.0 };

/// It logs every question and action.
#[derive(Default)]
struct World {
    seen: Id,
    rolls: i32,
    log: Vec<String>,
}

impl hunter::Game for World {
    fn act(&mut self, action: Action) {
        self.log.push(format!("{action:?}"));
    }

    fn sight(&mut self, of: Id) -> bool {
        self.log.push(format!("sight {of:?}"));
        of == self.seen
    }

    fn roll(&mut self) -> i32 {
        self.rolls += 1;
        self.log.push("roll".into());
        self.rolls
    }

    fn cover(&mut self) -> Spot {
        self.log.push("cover".into());
        Spot(3)
    }
}

/// Plays a hunt on a machine whose range is at least 8, and gives the world's log.
fn hunt(hunter: &mut impl Asking<World, Inputs = Inputs, Event = Event>) -> Vec<String> {
    let world = &mut World::default();
    hunter.send(Event::Hurt { by: None }, &NEAR, world);
    hunter.tick(FRAME, &NEAR, world);
    hunter.send(Event::Hurt { by: Some(9) }, &NEAR, world);
    hunter.tick(FRAME, &NEAR, world);
    world.seen = Some(9);
    assert!(hunter.tick(FRAME, &NEAR, world));
    assert!(!hunter.send(Event::Died { who: Some(4) }, &NEAR, world));
    world.seen = None;
    hunter.tick(FRAME, &NEAR, world);
    assert!(hunter.send(Event::Died { who: Some(9) }, &NEAR, world));
    hunter.tick(FRAME, &NEAR, world);
    std::mem::take(&mut world.log)
}

const HUNT: [&str; 9] = [
    "sight Some(9)",
    "sight Some(9)",
    "roll",
    "Growl { luck: 1 }",
    "roll",
    "Growl { luck: 2 }",
    "sight Some(9)",
    "cover",
    "Hide { spot: Spot(3) }",
];

/// The questions and actions of `fsm run`.
fn replay(text: &str, name: &str, script: &str) -> Vec<String> {
    let compilation = fsm_dsl::compile_text("enemy.fsm", text);
    let mut programs = compilation.root_programs().map(|(_, program)| program);
    let program = programs.find(|it| it.machine.decl.name == name).unwrap();
    let compiled =
        fsm_dsl::compile_script(&program.machine, &mut Default::default(), "script", script);
    let script = compiled.unwrap_or_else(|errors| panic!("{script}{errors:?}"));
    let mut lines = Vec::new();
    run_script(program, &script, &mut |line| lines.push(line)).unwrap();
    lines.retain(|line| line.starts_with("ask") || line.starts_with("call"));
    lines
}

#[test]
fn a_recording_holds_every_answer_and_replays() {
    let mut hunter = Recorder::<Hunter>::new();
    hunter.tune(|hunter| hunter.set_range(8.0));
    assert_eq!(hunt(&mut hunter), HUNT);
    hunter.tune(|hunter| hunter.set_prey(Some(4)));
    assert_eq!(
        hunter.script(),
        "set range = 8.0
set distance = 7.0, cover = _
send hurt(_)
tick 16.667ms
send hurt(_1)
set sight = false
tick 16.667ms
set sight = true, roll = 1 then 2
tick 16.667ms
send died(_2)
set sight = false, cover = _3
tick 16.667ms
send died(_1)
tick 16.667ms
set prey = _2
"
    );
    assert_eq!(
        replay(HUNTER, "Hunter", hunter.script()),
        [
            "ask sight(_1) = false",
            "ask sight(_1) = true",
            "ask roll = 1",
            "call growl(1)",
            "ask roll = 2",
            "call growl(2)",
            "ask sight(_1) = false",
            "ask cover = _3",
            "call hide(_3)",
        ]
    );
}

#[test]
#[should_panic(expected = "`tune` may only write `pub var`s")]
fn a_step_cannot_slip_past_a_recording() {
    Recorder::<Hunter>::new().tune(|hunter| hunter.start(&NEAR, &mut World::default()));
}

#[test]
fn a_recording_ends_with_the_step_that_panicked() {
    struct Broken;

    impl patrol::Game for Broken {
        fn act(&mut self, _: patrol::Action) {
            panic!("no sound card");
        }

        fn visible(&mut self) -> bool {
            true
        }
    }

    let mut lookout = Recorder::<Patrol>::member::<Lookout>(0);
    let step = || lookout.tick(FRAME, &patrol::Inputs { near: true }, &mut Broken);
    assert!(catch_unwind(AssertUnwindSafe(step)).is_err());
    assert_eq!(
        lookout.script(),
        "set near = true, visible = true\ntick 16.667ms\n"
    );
}

#[test]
fn a_live_machine_asks_and_compares_as_the_compiled_one() {
    let (mut compiled, mut live) = (Hunter::new(), Live::<Hunter>::new());
    compiled.set_range(8.0);
    live.set_range(8.0);
    assert_eq!(hunt(&mut compiled), HUNT);
    assert_eq!(hunt(&mut live), HUNT);

    for prey in [Some(2), None] {
        live.set_prey(prey);
        assert_eq!((live.prey(), live.has_prey()), (prey, prey.is_some()));
    }
}

#[test]
fn a_traced_step_asks_and_reports_its_move() {
    fn moves(
        mut hunter: impl TracedAsking<World, Inputs = Inputs>,
    ) -> Vec<(&'static str, &'static str)> {
        let mut world = World {
            seen: Some(1),
            ..World::default()
        };
        let mut moves = Vec::new();
        hunter.tick_traced(FRAME, &Inputs { distance: 1.0 }, &mut world, |it| {
            moves.push((it.from, it.to))
        });
        assert_eq!(world.rolls, 2);
        moves
    }

    let (mut hunter, mut recorder) = (Hunter::new(), Recorder::<Hunter>::new());
    hunter.set_prey(Some(1));
    recorder.tune(|hunter| hunter.set_prey(Some(1)));
    for moves in [moves(hunter), moves(Live::from(hunter)), moves(recorder)] {
        assert_eq!(moves, [("Asleep", "Hunting")]);
    }
}

#[test]
fn a_save_keeps_what_the_game_wrote_and_its_prey_is_still_equal() {
    let mut hunter = Hunter::new();
    hunter.set_range(8.0);
    hunter.set_prey(Some(9));
    let world = &mut World {
        seen: Some(9),
        ..World::default()
    };
    hunter.tick(FRAME, &NEAR, world);
    let save = hunter.save().unwrap();
    assert_eq!(Hunter::load(&save), Ok(hunter));

    let mut live = Live::<Hunter>::load(&save).unwrap();
    assert_eq!(
        (live.state(), live.range(), live.save()),
        (State::Hunting, 8.0, Ok(save))
    );
    assert!(live.send(Event::Died { who: Some(9) }, &NEAR, world));
    let live = Live::<Hunter>::load(&live.save().unwrap()).unwrap();
    assert_eq!((live.prey(), live.has_prey()), (None, false));
}

#[test]
fn an_edit_may_begin_to_compare_and_to_ask() {
    let text = "type Id = crate::queries::Id
        machine Hunter {
            query roll: i32
            event hurt(by: Id)
            action growl(luck: i32)
            var first: Id
            var second: Id
            on hurt(by) { first = by  second = by }
            state Waiting { RULE }
        }";
    let blueprint = Blueprint::<Hunter>::from_text(&text.replace("RULE", "")).unwrap();
    let (mut hunter, world) = (blueprint.spawn(0), &mut World::default());
    hunter.send(Event::Hurt { by: Some(3) }, &NEAR, world);
    let rule = "every 1s if first == second && first != default { growl(roll) }";
    blueprint.replace(&text.replace("RULE", rule)).unwrap();
    hunter.tick(millis(1000), &NEAR, world);
    assert_eq!(world.log, ["roll", "Growl { luck: 1 }"]);
}

#[test]
fn a_text_that_needs_a_new_query_or_default_is_refused() {
    for (from, to, title) in [
        (
            "query cover",
            "query scent: bool\n query cover",
            "built with no query `scent`",
        ),
        (
            "sight(of: Id)",
            "sight(whom: Id)",
            "the query `sight` has other types",
        ),
        (
            "hide(cover)",
            "hide(cover) hide(default)",
            "built with no `default` of `Spot`",
        ),
    ] {
        let error = Blueprint::<Hunter>::from_text(&HUNTER.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(title) && error.contains("--> <text>:"),
            "{error}"
        );
    }
}

/// Only the enemy at index 2 has a clear view.
#[derive(Default)]
struct Yard(Vec<(usize, &'static str)>);

impl patrol::IndexedGame for Yard {
    fn act(&mut self, index: usize, _: patrol::Action) {
        self.0.push((index, "shout"));
    }

    fn visible(&mut self, index: usize) -> bool {
        self.0.push((index, "visible"));
        index == 2
    }
}

#[test]
fn a_family_asks_by_index_whether_live_recorded_or_traced() {
    let members: [Patrol; 3] = [
        Lookout::new().into(),
        Dozer::new().into(),
        Lookout::new().into(),
    ];
    let inputs = [patrol::Inputs { near: true }; 3];
    let mut yards: [Yard; 3] = Default::default();

    Live::tick_all_traced(
        &mut members.map(Live::<Patrol>::from),
        FRAME,
        &inputs,
        &mut yards[0],
        |_, _| {},
    );
    let mut moved = Vec::new();
    Patrol::tick_all_traced(
        &mut { members },
        FRAME,
        &inputs,
        &mut yards[1],
        |index, it| moved.push((index, it.to)),
    );
    assert_eq!(moved, [(1, "Awake"), (2, "Alert")]);
    let mut recorders = [
        Recorder::<Patrol>::member::<Lookout>(0),
        Recorder::member::<Dozer>(0),
        Recorder::member::<Lookout>(0),
    ];
    recorders[1].tune(|dozer| dozer.set_patience(millis(250)));
    Recorder::<Patrol>::tick_all(&mut recorders, FRAME, &inputs, &mut yards[2]);
    for yard in yards {
        assert_eq!(yard.0, [(0, "visible"), (2, "visible"), (2, "shout")]);
    }

    let text = include_str!("fixtures/patrol.fsm");
    assert_eq!(
        recorders[1].script(),
        "set patience = 250ms\nset near = true\ntick 16.667ms\n"
    );
    assert_eq!(
        replay(text, "Lookout", recorders[2].script()),
        ["ask visible = true", "call shout()"]
    );
}

/// Two are equal if they are of one creature, wherever it was.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sighting {
    who: u8,
    x: i32,
}

impl PartialEq for Sighting {
    fn eq(&self, other: &Self) -> bool {
        self.who == other.who
    }
}

fsm_runtime::fsm! {
    machine Tracker {
        type Seen = crate::queries::Sighting
        input seen: Seen
        action compare(old: Seen, new: Seen)
        pub var last: Seen
        state Tracking { when seen == last { compare(last, seen) } }
    }
}

#[test]
fn a_live_machine_keeps_equal_values_apart() {
    let mut tracker = Live::<Tracker>::new();
    let mut places = Vec::new();
    for (last, seen) in [(0, 0), (1, 1), (1, 2)] {
        tracker.set_last(Sighting { who: last, x: 10 });
        let seen = Sighting { who: seen, x: 20 };
        tracker.tick(FRAME, &tracker::Inputs { seen }, |action| {
            let tracker::Action::Compare { old, new } = action;
            places.push((old.x, new.x));
        });
    }
    assert_eq!(places, [(10, 20); 2]);
}
