//! Saves of format 1, as the release that wrote that format made them.

use fsm_runtime::Live;
use fsm_runtime::live::Blueprint;
use fsm_runtime::save::{Save, Saved};

use crate::saves::{Sentry, sentry};
use crate::{millis, send, texts, tick, timeline};

fsm_runtime::fsm!("fixtures/warden.fsm");

const TEXT: &str = include_str!("fixtures/warden.fsm");
const JSON: &str = include_str!("fixtures/warden.v1.json");
const POSTCARD: &[u8] = include_bytes!("fixtures/warden.v1.postcard");
const NEAR: warden::Inputs = warden::Inputs { near: true };

/// The moments that the fixtures were saved at.
fn wardens() -> Vec<Warden> {
    let mut warden = Warden::seeded(3);
    let mut moments = vec![warden];
    for (event, ticks) in [
        (Some(warden::Event::Next), 3),
        (None, 6),
        (Some(warden::Event::Stun), 1),
    ] {
        if let Some(event) = event {
            send(&mut warden, event, &NEAR);
        }
        (0..ticks).for_each(|_| _ = tick(&mut warden, millis(500), &NEAR));
        moments.push(warden);
    }
    moments
}

#[test]
fn they_load_as_the_very_machines_that_were_saved() {
    let json = include_str!("fixtures/sentry.v1.json");
    let ron = include_str!("fixtures/sentry.v1.ron");
    let bytes = include_bytes!("fixtures/sentry.v1.postcard");
    assert_eq!(serde_json::from_str::<Sentry>(json).unwrap(), sentry());
    assert_eq!(ron::from_str::<Sentry>(ron).unwrap(), sentry());
    assert_eq!(postcard::from_bytes::<Sentry>(bytes).unwrap(), sentry());
    assert_eq!(
        serde_json::from_str::<Live<Sentry>>(json).unwrap().save(),
        sentry().save()
    );
    assert_eq!(
        Sentry::load_reporting(&ron::from_str(ron).unwrap()),
        Ok((sentry(), vec![]))
    );

    assert_eq!(
        postcard::from_bytes::<Vec<Warden>>(POSTCARD).unwrap(),
        wardens()
    );
    let saves: Vec<Save> = serde_json::from_str(JSON).unwrap();
    for (save, warden) in saves.iter().zip(wardens()) {
        assert_eq!(Warden::load_reporting(save), Ok((warden, vec![])));
    }
}

#[test]
fn one_that_is_only_passed_on_is_written_as_it_was() {
    let saves: Vec<Save> = serde_json::from_str(JSON).unwrap();
    assert_eq!(postcard::to_allocvec(&saves).unwrap(), POSTCARD);
}

#[test]
fn damage_is_still_found() {
    let error = serde_json::from_str::<Vec<Warden>>(&JSON.replace("2130722", "2130723"));
    assert!(
        error
            .unwrap_err()
            .to_string()
            .starts_with("the save is damaged")
    );
}

#[test]
fn they_follow_a_patch_as_new_saves_do() {
    use warden::Action::{Open, Ring};
    let patched = (TEXT.replace("after 1s { ring(1) }", "after 500ms { ring(1) }"))
        .replace(
            "after 3s { ring(2) }",
            "after 1s { ring(2) }  after 700ms { open() }",
        )
        .replace("after 2s..4s { ring(3) }", "")
        .replace("Second", "Last")
        .replace("state Last", "#[was(Second)] state Last");
    let blueprint = Blueprint::<Warden>::from_text(&patched).unwrap();
    let saves: Vec<Save> = serde_json::from_str(JSON).unwrap();
    let (mut warden, changes) = blueprint.load_reporting(&saves[1]).unwrap();
    assert_eq!(
        texts(&changes),
        [
            "dropped the rule `after 2s..4s{ring(3)}` of `Fight.Second`",
            "dropped the chance",
            "reset the rule `after 700ms { open() }` of `Fight.Phase.Last`"
        ]
    );
    assert_eq!(
        warden.save(),
        blueprint
            .load(&wardens()[1].save().unwrap())
            .unwrap()
            .save()
    );
    assert_eq!(
        timeline(&mut warden, 20, &NEAR),
        [(100, Ring { times: 2 }), (700, Open)]
    );
}
