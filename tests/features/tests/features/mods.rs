//! Machines from text, and what a text may and may not change.

use fsm_examples::{Fighter, Grunt, Squad, grunt, squad};
use fsm_runtime::Live;
use fsm_runtime::live::{Blueprint, Mismatch};
use fsm_runtime::save::Saved;

use crate::{FRAME, millis, send, squad_inputs, states, tick};

const GRUNT: &str = include_str!("../../../../examples/enemies/grunt.fsm");
const SEEN: grunt::Inputs = grunt::Inputs {
    sees: true,
    distance: 1.0,
};

/// The grunt's text without its tests, with one change.
fn grunt_with(from: &str, to: &str) -> String {
    assert!(GRUNT.contains(from), "{from}");
    GRUNT[..GRUNT.find("\ntest ").unwrap()].replace(from, to)
}

fn attacking() -> (Blueprint<Grunt>, Live<Grunt>) {
    let blueprint = Blueprint::from_text(GRUNT).unwrap();
    let mut grunt = blueprint.spawn(0);
    tick(&mut grunt, FRAME, &SEEN);
    assert_eq!(states(&grunt), "Alive Attack");
    (blueprint, grunt)
}

#[test]
fn a_text_that_needs_new_rust_is_refused_with_the_place() {
    let (blueprint, mut grunt) = attacking();
    let declare = |member| grunt_with("action revive()", &format!("action revive()\n{member}"));
    for (text, title) in [
        (declare("input hears: bool"), "built with no input `hears`"),
        (declare("action spit()"), "built with no action `spit`"),
        (declare("event poked"), "built with no event `poked`"),
        (
            declare("type Foe = u8 var foe: Foe"),
            "built with no var of the type of `foe`",
        ),
        (
            grunt_with("play hurt", "play wince"),
            "built with no clip `wince`",
        ),
        (
            grunt_with("loop attack", "play attack"),
            "the clip `attack` is played in another way",
        ),
        (
            grunt_with("hp: i32", "hp: f32"),
            "the event `damaged` has other types",
        ),
        (
            grunt_with("distance: f32", "distance: i32"),
            "the input `distance` has other types",
        ),
        (
            grunt_with("Grunt", "Goon"),
            "there is no machine `Grunt` here",
        ),
        (grunt_with("-> Dead", "-> Gone"), "`Gone`"),
    ] {
        let error = blueprint.replace(&text).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains(title) && message.contains("--> <text>:"),
            "{message}"
        );
        assert_eq!(blueprint.error(), Some(error));
        assert_eq!(tick(&mut grunt, millis(500), &SEEN), [grunt::Action::Shoot]);
    }
    assert_eq!(blueprint.revision(), 0);
}

#[test]
fn new_vars_states_and_raised_events_need_no_rust() {
    let (blueprint, mut grunt) = attacking();
    let text = grunt_with(
        "every 0.5s { shoot() }",
        "every 0.5s { shoot(); shots += 1; raise fired }",
    );
    let more = "var shots: i32  event fired  on fired if shots == 2 -> Reload
        state Reload { with speed = 0.5  after 1s -> Idle }";
    blueprint
        .replace(&text.replace("state Dead", &format!("{more} state Dead")))
        .unwrap();
    tick(&mut grunt, millis(500), &SEEN);
    tick(&mut grunt, millis(500), &SEEN);
    assert_eq!((states(&grunt), grunt.speed()), ("Reload".to_owned(), 0.5));
    assert!(!grunt.in_alive() && !grunt.in_idle());
    assert_eq!(grunt.state(), grunt::State::Idle);
    assert_eq!(grunt.take_restart(), None);
}

#[test]
fn what_a_text_drops_is_ignored_or_answered_as_compiled() {
    let blueprint = Blueprint::<Grunt>::from_text("machine Statue { state Attack {} }").unwrap();
    let mut statue = blueprint.spawn(0);
    assert_eq!(
        send(&mut statue, grunt::Event::Damaged { hp: 0 }, &SEEN),
        []
    );
    assert_eq!(
        send(&mut statue, grunt::Event::AnimEnd(grunt::Clip::Die), &SEEN),
        []
    );
    assert_eq!(
        (statue.state(), statue.speed(), statue.close()),
        (grunt::State::Attack, 0.0, false)
    );
}

#[test]
fn an_enemy_whose_state_is_gone_restarts_and_says_so_once() {
    let (blueprint, mut attacker) = attacking();
    let (unseen, mut patroller) = (
        grunt::Inputs {
            sees: false,
            ..SEEN
        },
        blueprint.spawn(0),
    );
    tick(&mut patroller, FRAME, &unseen);
    blueprint.replace(&grunt_with("Attack", "Shoot")).unwrap();

    assert_eq!(
        tick(&mut attacker, FRAME, &unseen),
        [grunt::Action::Play(grunt::Clip::Walk)]
    );
    assert_eq!(
        attacker.take_restart(),
        Some(Mismatch::StateGone("Attack".to_owned()))
    );
    assert_eq!(attacker.take_restart(), None);
    assert_eq!(tick(&mut patroller, FRAME, &unseen), []);
    assert_eq!(patroller.take_restart(), None);
}

#[test]
fn an_edit_of_the_current_clip_is_played() {
    let (blueprint, mut grunt) = attacking();
    blueprint
        .replace(&grunt_with("loop attack", "play hurt"))
        .unwrap();
    assert_eq!(
        tick(&mut grunt, FRAME, &SEEN),
        [grunt::Action::Play(grunt::Clip::Hurt)]
    );
    assert_eq!(tick(&mut grunt, FRAME, &SEEN), []);
}

#[test]
fn a_mod_adds_a_member_to_a_family() {
    let text = r#"import "squad.fsm"
        machine Slinger extends Squad {
            action hurl_boulder()
            extend state Chase { with speed = 9.0  every 1s { hurl_boulder() } }
        }"#;
    let slingers = Blueprint::<Squad>::from_text(text).unwrap();
    let mut squad = [slingers.spawn(0), Fighter::new().into()];
    let mut hurled = Vec::new();
    for _ in 0..2 {
        Live::tick_all(
            &mut squad,
            millis(1000),
            &[squad_inputs(5.0); 2],
            |who, action| {
                hurled.extend((action == squad::Action::HurlBoulder).then_some(who));
            },
        );
    }
    assert_eq!((hurled, squad[0].speed()), (vec![0], 9.0));
    assert!(squad[1].in_chase());
    assert!(slingers.load(&squad[0].save().unwrap()).unwrap().in_chase());
}

#[test]
fn a_mod_cannot_import_from_the_disk() {
    let error =
        Blueprint::<Grunt>::from_text(&format!("import \"dragon.fsm\"\n{GRUNT}")).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("was not compiled from such a file"),
        "{error}"
    );
}

#[test]
fn enemies_can_be_stepped_on_any_thread() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Live<Grunt>, Blueprint<Squad>)>();
}
