//! Saves and reloads in the middle of a sequence.

use fsm_runtime::save::{Error, Mismatch, Save, Saved};
use serde_json::json;

use crate::edits::chest::Action::{self, Drop, Open, Shine};
use crate::edits::chest::{Event, Inputs};
use crate::edits::patch;
use crate::{millis, send, tick, timeline};

mod released {
    fsm_runtime::fsm! {
        machine Gong {
            action lift()
            event strike
            state Ring { do { lift()  repeat 2 { wait 5s }  await strike  -> Ring } }
        }
    }
}

fsm_runtime::fsm! {
    machine Gong {
        action lift()
        action boom()
        event strike
        state Ring { do { play swing  lift()  await strike  boom()  wait 1s  -> Ring } }
    }
}

/// What a sequence does within five seconds of an edit, and what the edit is said to have changed.
fn edit(before: &str, ticks: u64, after: &str) -> (Vec<(u64, Action)>, Vec<String>) {
    let [before, after] = [before, after].map(|it| format!("state A {{ do {{ {it} }} }}"));
    let (mut chest, changes) = patch(&before, &[], ticks, &after);
    (timeline(&mut chest, 50, &Inputs {}), changes)
}

#[test]
fn a_wait_keeps_its_place_and_time_among_others_with_its_text() {
    let before = "drop(1) wait 1s drop(2) wait 1s open() wait 1s shine()";
    for after in [
        "drop(0) wait 1s drop(1) wait 1s drop(2) wait 1s open() wait 1s shine()",
        "drop(2) wait 1s open() wait 1s shine()",
        "drop(1) wait 2s drop(3) wait 1s open() wait 1s shine()",
        "drop( 1 );\r\n\twait /* größe */ 1s; drop(2); wait 1s; open(); wait 1s; shine();",
        "if true { drop(1) wait 1s drop(2) wait 1s } open() wait 1s shine() wait 1s",
    ] {
        assert_eq!(
            edit(before, 13, after),
            (vec![(700, Open), (1700, Shine)], vec![]),
            "{after}"
        );
    }
}

#[test]
fn a_wait_that_is_changed_or_removed_begins_the_sequence_again() {
    let before = "drop(1) wait 1s open() wait 1s shine()";
    for (after, shines_at) in [
        ("drop(1) wait 1s open() wait 2s shine()", 3000),
        ("drop(1) wait 1s open() shine()", 1000),
    ] {
        let (actions, changes) = edit(before, 13, after);
        assert_eq!(
            changes,
            [
                "dropped the step `wait 1s` of `A`",
                "reset the sequence of `A`"
            ]
        );
        assert_eq!(
            actions,
            [(100, Drop { coins: 1 }), (1000, Open), (shines_at, Shine)]
        );
    }
}

#[test]
fn compiled_code_begins_it_again_at_any_kind_of_step() {
    use gong::Action::{Boom, Lift, Play};
    let mut old = released::Gong::new();
    tick(&mut old, millis(100), &released::gong::Inputs {});
    let (gong, inputs) = (Gong::load(&old.save().unwrap()).unwrap(), gong::Inputs {});
    let begun = [Lift, Play(gong::Clip::Swing)];
    assert_eq!(
        Gong::load_reporting(&gong.save().unwrap()),
        Ok((gong, vec![]))
    );

    assert_eq!(tick(&mut { gong }, millis(16), &inputs), begun);
    assert_eq!(
        send(&mut { gong }, gong::Event::Strike, &inputs),
        [begun[0], begun[1], Boom]
    );
    let mut actions = Vec::new();
    Gong::tick_all(&mut [gong; 40], millis(16), &[inputs; 40], |_, it| {
        actions.push(it)
    });
    gong::Crowd::from_iter([gong; 40]).tick(millis(16), gong::Columns {}, |_, it| actions.push(it));
    assert_eq!(actions, begun.repeat(80));
}

#[test]
fn the_rounds_of_a_repeat_are_kept_however_deep_it_comes_to_be() {
    let before = "repeat 4 { wait 1s open() }";
    let rest = vec![(500, Open), (1500, Open), (2500, Open)];
    for after in [
        "shine() repeat 9 { wait 1s open() }",
        "repeat 2 { wait 1s } repeat 4 { wait 1s open() }",
    ] {
        assert_eq!(edit(before, 15, after), (rest.clone(), vec![]), "{after}");
    }
    let wrapped = "repeat 2 { shine() repeat 4 { wait 1s open() } }";
    assert_eq!(
        edit(before, 15, wrapped),
        (
            rest.clone(),
            vec!["reset the step `repeat 2` of `A`".into()]
        )
    );
    assert_eq!(
        edit(wrapped, 15, before),
        (rest, vec!["dropped the step `repeat 2` of `A`".into()])
    );
}

#[test]
fn a_value_that_the_wait_reads_is_kept_unless_its_name_means_something_else() {
    let before = "let rest = 1s + elapsed  wait rest  open()";
    let after = "let other = 2s + elapsed  wait other  let rest = 3s + elapsed  wait rest  open()";
    assert_eq!(edit(before, 3, after), (vec![(700, Open)], vec![]));

    let after = "var rest: duration = 2s  state A { do { wait rest  open() } }";
    let (mut chest, changes) = patch(&format!("state A {{ do {{ {before} }} }}"), &[], 3, after);
    assert!(
        changes.contains(&"reset the sequence of `A`".into()),
        "{changes:?}"
    );
    assert_eq!(timeline(&mut chest, 50, &Inputs {}), [(2000, Open)]);
}

#[test]
fn a_sequence_that_has_ended_stays_so() {
    assert_eq!(
        edit("wait 1s", 15, "shine() wait 2s open()"),
        (vec![], vec![])
    );
}

#[test]
fn a_state_can_gain_and_lose_a_sequence() {
    let (plain, with_sequence) = (
        "state A { after 2s { shine() } }",
        "state A { after 2s { shine() } do { wait 1s open() } }",
    );
    let (mut chest, changes) = patch(plain, &[], 5, with_sequence);
    assert_eq!(changes, ["reset the sequence of `A`"]);
    assert_eq!(
        timeline(&mut chest, 50, &Inputs {}),
        [(1000, Open), (1500, Shine)]
    );

    let (mut chest, changes) = patch(with_sequence, &[], 5, plain);
    assert_eq!(changes, ["dropped the step `wait 1s` of `A`"]);
    assert_eq!(timeline(&mut chest, 50, &Inputs {}), [(1500, Shine)]);
}

#[test]
fn resume_finds_its_wait_and_rounds_after_an_edit() {
    let text = |steps| {
        format!("state A {{ on stun -> B  do {{ {steps} }} }} state B {{ on wake -> resume A }}")
    };
    let before = text("repeat 3 { await next  open()  wait 1s }");
    let resumed = |after| {
        let (mut chest, changes) = patch(&before, &[Event::Next, Event::Stun], 0, &text(after));
        let mut actions = send(&mut chest, Event::Wake, &Inputs {});
        for _ in 0..5 {
            timeline(&mut chest, 20, &Inputs {});
            actions.extend(send(&mut chest, Event::Next, &Inputs {}));
        }
        (actions, changes)
    };
    assert_eq!(
        resumed("shine() wait 1s repeat 3 { await next  open()  wait 1s }"),
        (vec![Open; 2], vec![])
    );
    let (actions, changes) = resumed("shine() repeat 3 { await next  open()  wait 2s }");
    assert_eq!(actions, [Shine, Open, Open, Open]);
    assert_eq!(changes, ["dropped the step `wait 1s` of `A`"]);
}

#[test]
fn the_wait_that_a_running_sequence_was_once_resumed_at_is_no_loss() {
    let text = |steps| {
        format!("state A {{ on stun -> B  do {{ {steps} }} }} state B {{ on wake -> resume A }}")
    };
    let events = [Event::Stun, Event::Wake, Event::Next];
    let (_, changes) = patch(&text("await next  wait 1s"), &events, 0, &text("wait 1s"));
    assert_eq!(changes, [""; 0]);
}

#[test]
fn a_wait_follows_former_names() {
    let before = "var rest: duration = 1s  state A { do { wait rest  open() } }";
    let after =
        "#[was(rest)] var nap: duration = 9s  #[was(A)] state B { do { wait nap  open() } }";
    let (mut chest, changes) = patch(before, &[], 3, after);
    assert_eq!(
        (timeline(&mut chest, 50, &Inputs {}), changes),
        (vec![(700, Open)], vec![])
    );
}

#[test]
fn a_slip_in_editing_a_place_is_an_error() {
    let mut gong = released::Gong::new();
    tick(&mut gong, millis(100), &released::gong::Inputs {});
    for (field, value) in [
        ("at", "99"),
        ("at", "here"),
        ("rounds 1", "many"),
        ("rounds 99", "1"),
    ] {
        let mut save = json!(gong);
        save.as_object_mut().unwrap().remove("checksum");
        let mut entries = save["entries"].as_array_mut().unwrap().iter_mut();
        entries.find(|it| it["kind"] == "sequence").unwrap()["value"][field] = json!(value);
        let loaded = released::Gong::load(&serde_json::from_value::<Save>(save).unwrap());
        assert!(
            matches!(loaded, Err(Error::Mismatch(Mismatch::Unreadable(_)))),
            "{field}: {loaded:?}"
        );
    }
}
