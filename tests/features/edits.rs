//! Each kind of edit, through a save and through a reload.

use std::collections::HashSet;

use fsm_runtime::Live;
use fsm_runtime::live::Blueprint;
use fsm_runtime::save::Saved;
use serde_json::json;

use self::chest::Action::{Drop, Open, Shine};
use self::chest::{Event, Inputs};
use crate::{send, states, texts, timeline};

fsm_runtime::fsm! {
    machine Chest {
        enum Lid { Shut, Ajar }
        var gold: i32
        var lid: Lid
        action drop(coins: i32)
        action open()
        action shine()
        event next
        event stun
        event wake

        state Idle {
            on next { gold = 50  lid = Lid::Ajar }
            on stun { drop(gold) }
            on wake { shine() }
            after 60s { open() }
        }
    }
}

mod patched {
    fsm_runtime::fsm! {
        #[was(Chest)]
        machine Coffer {
            enum Lid { #[was(Ajar)] Loose, Shut }
            #[was(silver, gold)]
            var coins: i32
            var lid: Lid
            action open()
            action shine()

            #[was(Idle)]
            state Wait {
                after 10s { shine() }
                after 60s -> pick { 1: Left, 1: Right } { open() }
            }
            final state Left {}
            final state Right {}
        }
    }
}

pub fn text(members: &str) -> String {
    format!(
        "machine Chest {{ action drop(coins: i32) action open() action shine()
         event next event stun event wake {members} }}"
    )
}

/// Sends `before` the events and runs it for so many tenths of a second. Gives it as `after` by a
/// save and by a reload, which must agree, and what it says has changed.
pub fn patch(
    before: &str,
    events: &[Event],
    ticks: u64,
    after: &str,
) -> (Live<Chest>, Vec<String>) {
    let blueprint = Blueprint::<Chest>::from_text(&text(before)).unwrap();
    let mut reloaded = blueprint.spawn(0);
    events
        .iter()
        .for_each(|&event| _ = send(&mut reloaded, event, &Inputs {}));
    timeline(&mut reloaded, ticks, &Inputs {});
    let save = reloaded.save().unwrap();
    blueprint.replace(&text(after)).unwrap();
    let (loaded, changes) = blueprint.load_seeded(&save, 0).unwrap();
    let mut started = loaded.clone();
    for chest in [&mut reloaded, &mut started] {
        chest.start(&Inputs {}, |_| {});
    }
    assert_eq!(
        (reloaded.take_restart(), reloaded.save()),
        (None, started.save())
    );
    assert_eq!(reloaded.take_changes(), changes);
    assert_eq!(reloaded.take_changes(), []);
    (loaded, texts(&changes))
}

pub fn actions_after(before: &str, ticks: u64, after: &str) -> Vec<(u64, chest::Action)> {
    timeline(&mut patch(before, &[], ticks, after).0, 300, &Inputs {})
}

#[test]
fn rules_are_paired_by_what_they_do_before_when_they_do_it() {
    let before = "state A { after 2s { drop(1) } after 3s { open() } }";
    for after in [
        "state A { after 1s { drop(1) } after 2s { open() } }",
        "state A { after 2s { open() } after 3s { drop(1) } }",
        "state A { after 1s { drop(5) shine() } after 2s if true { open() } }",
        "after 1s { drop(1) } state A { after 2s { open() } }",
    ] {
        assert_eq!(actions_after(before, 25, after), [(100, Open)], "{after}");
    }
}

#[test]
fn of_rules_that_do_the_same_the_earliest_have_fired() {
    let before = "state A { after 1s { open() } after 5s { open() } }";
    let after = "state A { after 6s { open() } after 2s { open() } }";
    assert_eq!(actions_after(before, 15, after), [(4500, Open)]);
}

#[test]
fn the_clock_of_a_for_stays_with_its_condition() {
    let rules = |first, second| {
        format!("var a: bool = true  var b: bool  state A {{ enter {{ a = true }} after 2s {{ b = true }}
            when a for 5s -> {first}  when b for 5s -> {second} }}
            final state X {{ enter {{ open() }} }}  final state Y {{ enter {{ shine() }} }}")
    };
    assert_eq!(
        actions_after(&rules("X", "Y"), 30, &rules("Y", "X")),
        [(2000, Shine)]
    );
}

#[test]
fn a_new_after_starts_on_loading_and_the_others_keep_their_time() {
    let before = "state A { after 60s -> B }  final state B { enter { open() } }";
    let after = before.replace("after", "after 10s { shine() } after");
    assert_eq!(
        actions_after(before, 400, &after),
        [(10_000, Shine), (20_000, Open)]
    );

    let before = "state A { after 50s { shine() } }";
    let after =
        "state A { after 50s { shine() } after 15s -> B }  final state B { enter { open() } }";
    assert_eq!(
        actions_after(before, 400, after),
        [(10_000, Shine), (15_000, Open)]
    );
}

#[test]
fn a_wait_that_gains_or_loses_a_range_keeps_its_place() {
    let (fixed, range) = ("after 4s { open() }", "after 4s..4.000001s { open() }");
    for (before, after) in [(fixed, range), (range, fixed)] {
        assert_eq!(actions_after(before, 10, after), [(3000, Open)]);
        assert_eq!(actions_after(before, 50, after), []);
        let changes = patch(before, &[], 10, after).1;
        assert!(changes.contains(&format!("converted the rule `{after}`")));
    }
}

#[test]
fn an_elapsed_that_is_new_is_as_old_as_the_afters() {
    let before = "state A { after 9s { open() } }";
    let after = "state A { after 9s { open() } when elapsed >= 5s -> B }  final state B { enter { shine() } }";
    assert_eq!(actions_after(before, 30, after), [(2000, Shine)]);
}

#[test]
fn an_after_that_comes_to_leave_its_state_fires_again_and_says_so() {
    let after = "state A { after 1s -> B { drop(1) } }  final state B {}";
    let (mut chest, changes) = patch("state A { after 1s { drop(1) } }", &[], 20, after);
    assert_eq!(
        changes,
        ["reset the rule `after 1s -> B { drop(1) }` of `A`"]
    );
    assert_eq!(
        timeline(&mut chest, 1, &Inputs {}),
        [(100, Drop { coins: 1 })]
    );
}

#[test]
fn resume_outlives_wrapping_unwrapping_and_renaming() {
    let phases = "state P1 { on next -> P2 } state P2 {}";
    let shapes = [
        ("Fight", phases.to_owned()),
        ("Battle", phases.to_owned()),
        ("Fight", format!("state Wrap {{ {phases} }}")),
        (
            "Fight",
            format!("region Phase {{ {phases} }} region Voice {{ state Quiet {{}} }}"),
        ),
        (
            "Duel",
            format!("state Wrap {{ region Step {{ {phases} }} }}"),
        ),
    ];
    let shapes = shapes.map(|(name, inside)| {
        format!(
            "state {name} {{ on stun -> Stun {inside} }} state Stun {{ on wake -> resume {name} }}"
        )
    });
    for before in &shapes {
        for after in &shapes {
            let (mut boss, _) = patch(before, &[Event::Next, Event::Stun], 0, after);
            send(&mut boss, Event::Wake, &Inputs {});
            assert!(states(&boss).contains("P2"), "{before}\n{after}");
        }
    }
}

#[test]
fn all_that_is_not_kept_as_it_was_is_reported() {
    let before = "var a: i32  var b: i32  cooldown rest = 9s  latch hot = a > b until false
        state A { enter { start(rest) } after 5s { open() } }";
    let after = "var b: f32  var c: bool  cooldown rest = 1s  cooldown nap = 1s
        state A { enter { start(rest) } every 1s..2s if b > 1 { shine() } state B {} }";
    assert_eq!(
        patch(before, &[], 1, after).1,
        [
            "dropped the rule `after 5s { open() }` of `A`",
            "dropped the latch `hot`",
            "dropped the var `a`",
            "reset the state `A.B`",
            "converted the cooldown `rest`",
            "reset the cooldown `nap`",
            "reset the rule `every 1s..2s if (b > 1.0) { shine() }` of `A`",
            "converted the var `b`",
            "reset the var `c`",
            "reset the chance",
        ]
    );
}

#[test]
fn latches_cooldowns_and_regions_follow_their_former_names() {
    let before = "cooldown rest = 3s  latch hot = !ready(rest) until ready(rest) for 2s
        region R { enter { start(rest) } after 1s if hot { shine() } state A { when !hot && elapsed > 1s -> B }
        state B { enter { open() } } }";
    let after = (before.replace("rest", "nap").replace("hot", "warm"))
        .replace("cooldown", "#[was(rest)] cooldown")
        .replace("latch", "#[was(hot)] latch")
        .replace("region R", "#[was(R)] region S");
    assert_eq!(patch(before, &[], 15, &after).1, [""; 0]);
    assert_eq!(
        actions_after(before, 15, &after),
        actions_after(before, 15, before)
    );
}

fn opened_for_40_seconds() -> Chest {
    let mut chest = Chest::new();
    send(&mut chest, Event::Next, &Inputs {});
    timeline(&mut chest, 400, &Inputs {});
    chest
}

#[test]
fn compiled_code_follows_former_names_and_times_a_new_after() {
    use patched::coffer::{Action, Inputs, Lid};
    let mut coffer = patched::Coffer::load(&opened_for_40_seconds().save().unwrap()).unwrap();
    assert_eq!((coffer.coins(), coffer.lid()), (50, Lid::Loose));
    assert_eq!(
        timeline(&mut coffer, 300, &Inputs {}),
        [(10_000, Action::Shine), (20_000, Action::Open)]
    );
}

#[test]
fn compiled_getters_follow_what_a_reload_renames() {
    let blueprint = Blueprint::<Chest>::from_text(&text("state Idle {}")).unwrap();
    let renamed = "#[was(Chest)] machine Coffer {
        enum Lid { Shut, #[was(Ajar)] Loose }
        #[was(gold)] var coins: i32
        var lid: Lid
        #[was(Idle)] state Wait {}
    }";
    blueprint.replace(renamed).unwrap();
    assert!(!blueprint.warnings().contains("Rust cannot see"));
    let chest = blueprint
        .load(&opened_for_40_seconds().save().unwrap())
        .unwrap();
    assert_eq!(
        (chest.gold(), chest.lid(), chest.in_idle()),
        (50, chest::Lid::Ajar, true)
    );
}

#[test]
fn equal_saves_from_before_any_chance_get_seeds_of_their_own() {
    let save = Chest::new().save().unwrap();
    let saves = (0..100).map(|_| patched::Coffer::load(&save).unwrap().save().unwrap());
    let texts: HashSet<_> = saves
        .map(|it| serde_json::to_string(&it).unwrap())
        .collect();
    assert_eq!(texts.len(), 100);

    let seeded = patched::Coffer::load_seeded(&save, 7).unwrap().0;
    let chance = |it: patched::Coffer| json!(it)["entries"].as_array().unwrap().last().cloned();
    assert_eq!(chance(seeded), chance(patched::Coffer::seeded(7)));
    assert_ne!(chance(seeded), chance(patched::Coffer::seeded(8)));
}

#[test]
fn a_former_name_that_is_misplaced_or_ambiguous_is_an_error() {
    for (members, error) in [
        (
            "#[was(b)] input a: bool",
            "saves do not hold the name of this",
        ),
        (
            "#[was(b)] after 1s { open() }",
            "saves do not hold the name of this",
        ),
        ("#[was()] var a: bool", "`was` needs a name"),
        (
            "#[was(B)] state A {} state B {}",
            "the former name `B` is still in use",
        ),
        (
            "#[was(b)] var a: bool cooldown b = 1s",
            "the former name `b` is still in use",
        ),
        (
            "enum E { #[was(C)] A, #[was(C)] B }",
            "`A` and `B` both have the former name `C`",
        ),
        ("enum E { A, #[was(C)] }", "nothing follows this attribute"),
    ] {
        let found = Blueprint::<Chest>::from_text(&text(members))
            .unwrap_err()
            .to_string();
        assert!(
            found.contains(error) && found.matches("error[").count() == 1,
            "{found}"
        );
    }
}
