//! Machines from text, and what a text may and may not change.

use fsm_examples::{Fighter, Grunt, Squad, grunt};
use fsm_runtime::live::{Blueprint, Mismatch};
use fsm_runtime::save::Saved;
use fsm_runtime::{AskingAll, Live};

use crate::{FRAME, PlainView, millis, send, squad_inputs, states, tick};

const GRUNT: &str = include_str!("../../examples/enemies/grunt.fsm");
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
    assert_eq!(grunt.state(), grunt::State::Attack);
    assert_eq!(grunt.take_restart(), None);
}

fsm_runtime::fsm! {
    machine Sentry {
        input range: f32 = 9.0
        input height: f32
        input armed: bool = true
        event next

        state Off { on next if armed && range > height -> On }
        state On {
            after 9s -> Off
            region Eyes {
                state Left { on next -> Right }
                state Right { on next -> Left }
            }
        }
    }
}

const SENTRY: &str = "machine Sentry {
    input range: f32 = 9.0
    input height: f32
    input armed: bool = true
    event next
    state Off { on next if armed && range > height -> On }
    state On {
        after 9s -> Off
        region Eyes { state Left { on next -> Right }  state Right { on next -> Left } }
    }
}";

#[test]
fn an_edit_to_an_inputs_default_is_refused() {
    let blueprint = Blueprint::<Sentry>::from_text(SENTRY).unwrap();
    for (from, to, title) in [
        (
            "= 9.0",
            "= 8.0",
            "`9.0` as the default of the input `range`",
        ),
        ("= 9.0", "", "`9.0` as the default of the input `range`"),
        ("= true", "", "`true` as the default of the input `armed`"),
        (
            "height: f32",
            "height: f32 = 0.0",
            "no default for the input `height`",
        ),
    ] {
        let error = blueprint
            .replace(&SENTRY.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(title) && error.contains("`Inputs::default()`"),
            "{error}"
        );
    }
    blueprint.replace(&SENTRY.replace("9.0", "9.00")).unwrap();
}

#[test]
fn a_mod_may_leave_a_default_out_but_not_give_another() {
    let bare = SENTRY.replace("= 9.0", "").replace("= true", "");
    let blueprint = Blueprint::<Sentry>::from_text(&bare).unwrap();
    blueprint.replace(&bare.replace("9s", "8s")).unwrap();
    Blueprint::<Sentry>::from_text(&SENTRY.replace("9.0", "8.0")).unwrap_err();
}

#[test]
fn in_a_new_state_the_last_compiled_one_is_kept() {
    use sentry::{Eyes, State};
    let text = SENTRY
        .replace(
            "on next -> Left }",
            "on next -> Shut }  state Shut { on next -> Left }",
        )
        .replace("state On {", "state Jammed { after 1s -> Off }  state On {")
        .replace("9s -> Off", "9s -> Jammed");
    let mut sentry = Blueprint::<Sentry>::from_text(&text).unwrap().spawn(0);
    let inputs = sentry::Inputs {
        range: 1.0,
        height: 0.0,
        armed: true,
    };
    for _ in 0..3 {
        send(&mut sentry, sentry::Event::Next, &inputs);
    }
    for (wait, active, state, eyes) in [
        (1, "On Shut", State::On, Some(Eyes::Right)),
        (9000, "Jammed", State::On, None),
        (1, "Jammed", State::On, None),
        (1000, "Off", State::Off, None),
    ] {
        tick(&mut sentry, millis(wait), &inputs);
        assert_eq!(
            (&*states(&sentry), sentry.state(), sentry.eyes()),
            (active, state, eyes)
        );
    }
}

#[test]
fn a_new_state_is_noted_once() {
    let blueprint = Blueprint::<Sentry>::from_text(SENTRY).unwrap();
    let notes = || {
        blueprint
            .warnings()
            .matches("Rust cannot see the new state")
            .count()
    };
    assert_eq!(notes(), 0);
    let text = SENTRY.replace("state On {", "state Jammed {}  state On {");
    blueprint.replace(&text).unwrap();
    assert!(notes() == 1 && blueprint.warnings().contains("new state `Jammed`"));
    blueprint.replace(&text.replace("9s", "8s")).unwrap();
    assert_eq!(notes(), 0);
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
    let mut game = PlainView::default();
    for _ in 0..2 {
        AskingAll::tick_all(&mut squad, millis(1000), &[squad_inputs(5.0); 2], &mut game);
    }
    assert_eq!((game.hurlers, squad[0].speed()), (vec![0], 9.0));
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
