//! Saves and reloads where names repeat, and of what a `pick` has counted.

use fsm_runtime::live::Blueprint;
use fsm_runtime::save::Saved;

use crate::edits::chest::Action::{Drop, Open, Shine};
use crate::edits::chest::{Event, Inputs};
use crate::edits::{Chest, patch, text};
use crate::{send, states, timeline};

const SWING: &str = "abstract state Swing {
    state Cut {
        var blows: i32
        on next -> pick { 1 if streak < 2: stay { blows += 1 }, 1 if missed > 1: stay { shine() } }
        after 2s -> Cut { drop(blows) }
    }
}";

/// It has struck twice and waited half a second, in whichever `Cut` is active.
fn goes_on(before: &str, after: &str) -> (String, Vec<String>) {
    let [before, after] = [before, after].map(|it| format!("{SWING} {it}"));
    let (mut chest, changes) = patch(&before, &[Event::Next; 2], 5, &after);
    assert_eq!(
        send(&mut chest, Event::Next, &Inputs {}),
        [Shine],
        "{after}"
    );
    assert_eq!(
        timeline(&mut chest, 20, &Inputs {}),
        [(1500, Drop { coins: 2 })],
        "{after}"
    );
    (states(&chest), changes)
}

#[test]
fn a_second_cut_can_come_and_go() {
    let one = "state Slash extends Swing {}";
    let two = "state Thrust extends Swing {}  initial state Slash extends Swing {}";
    let (states, changes) = goes_on(one, two);
    assert_eq!(states, "Slash Slash.Cut");
    assert!(
        changes.len() == 2
            && changes
                .iter()
                .all(|it| it.starts_with("reset") && it.ends_with("of `Thrust.Cut`")),
        "{changes:?}"
    );

    let (states, changes) = goes_on(two, one);
    assert_eq!(states, "Slash Cut");
    assert!(
        changes.len() == 2
            && changes
                .iter()
                .all(|it| it.starts_with("dropped") && it.ends_with("of `Thrust.Cut`")),
        "{changes:?}"
    );
}

#[test]
fn namesakes_follow_former_names_and_new_parents() {
    let before = "state Thrust extends Swing {}  initial state Slash extends Swing {}";
    let after = "state Fight { #[was(Thrust)] state Poke extends Swing {}  #[was(Slash)] initial state Hack extends Swing {} }";
    assert_eq!(
        goes_on(before, after),
        (
            "Fight Hack Hack.Cut".into(),
            vec!["reset the state `Fight`".into()]
        )
    );

    let before = "state A { state Cut { var n: i32  on next { n = 7 } on wake { drop(n) } } }  state B { state Cut { var n: i32 } }";
    let after = "state A { state Rest {} #[was(Cut)] state Chop { #[was(n)] var m: i32  on wake { drop(m) } } }  state B { state Cut { var n: i32 } }";
    let (mut chest, changes) = patch(before, &[Event::Next], 0, after);
    assert_eq!(
        (send(&mut chest, Event::Wake, &Inputs {}), changes),
        (vec![Drop { coins: 7 }], vec![])
    );
}

#[test]
fn a_removed_state_is_not_taken_for_its_namesake() {
    let regions = |arms| {
        text(&format!(
            "region Arms {{ state {arms} {{}} }}  region Legs {{ state Idle {{}} }}"
        ))
    };
    let blueprint = Blueprint::<Chest>::from_text(&regions("Idle")).unwrap();
    let mut chest = blueprint.spawn(0);
    chest.start(&Inputs {}, |_| {});
    blueprint.replace(&regions("Busy")).unwrap();
    let error = blueprint.load(&chest.save().unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the active state `Arms.Idle` no longer exists"
    );
}

#[test]
fn compiled_getters_keep_their_state_when_it_gains_a_namesake() {
    let members = "state Idle { on next -> Open }  state Open { state Idle {} }";
    let blueprint = Blueprint::<Chest>::from_text(&text(members)).unwrap();
    let warnings = blueprint.warnings();
    assert!(
        warnings.contains("new state `Open.Idle`") && warnings.matches("new state").count() == 2,
        "{warnings}"
    );
    let mut chest = blueprint.spawn(0);
    assert!(chest.in_idle());
    send(&mut chest, Event::Next, &Inputs {});
    assert!(!chest.in_idle());
}

#[test]
fn the_var_of_a_state_that_is_not_active_is_no_loss() {
    let before = "state A { var n: i32 = 3  on next -> B }  state B {}";
    for after in ["state A { var n: bool } state B {}", "state B {}"] {
        assert_eq!(patch(before, &[Event::Next], 0, after).1, [""; 0]);
    }
    let after = "state A { var n: i32 = 4  state B { on wake { drop(n) } } }";
    let (mut chest, changes) = patch(before, &[Event::Next], 0, after);
    assert_eq!(changes, ["reset the state `A`", "reset the var `n` of `A`"]);
    assert_eq!(
        send(&mut chest, Event::Wake, &Inputs {}),
        [Drop { coins: 4 }]
    );
}

#[test]
fn a_streak_outlives_edits_to_other_arms_and_to_its_own_weight() {
    let text = |arms| {
        format!(
            "on next -> pick {{ {arms} }}  state A {{ enter {{ open() }} }}  state B {{}}  state C {{}}"
        )
    };
    let before = text("1 if streak < 3: A, 0: B");
    for arms in [
        "0 * streak: C, 0: B, 1 if streak < 3: A",
        "5 if streak < 3: A",
    ] {
        let (mut chest, _) = patch(&before, &[Event::Next; 2], 0, &text(arms));
        let actions = [(); 2].map(|()| send(&mut chest, Event::Next, &Inputs {}));
        assert_eq!(actions, [vec![Open], vec![]], "{arms}");
    }
    assert_eq!(
        patch(&before, &[Event::Next], 0, &text("1 if streak < 3: C")).1,
        [
            "dropped the streak `1 if streak < 3: A`",
            "reset the streak `1 if streak < 3: C`"
        ]
    );
}
