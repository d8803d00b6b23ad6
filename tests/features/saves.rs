//! The format of saves, and what comes of damaged ones.

use std::fmt::Debug;

use fsm_examples::{Boss, Dragon, Fighter, Mage, Squad, Troll};
use fsm_runtime::save::{Error, Mismatch, Save, Saved};
use fsm_runtime::{Crowd, Live};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::{FRAME, PlainView, millis, send, squad_inputs, states, texts, tick};

fsm_runtime::fsm!("fixtures/sentry.fsm");
fsm_runtime::fsm! {
    machine Ledger {
        type Wide = (u128, i128)
        var id: Wide
        var age: duration = 3000000h
        event assign(to: Wide)
        on assign(to) { id = to }
    }
}

const JSON: &str = include_str!("fixtures/sentry.v2.json");
const RON: &str = include_str!("fixtures/sentry.v2.ron");
const TOML: &str = include_str!("fixtures/sentry.v2.toml");
const POSTCARD: &[u8] = include_bytes!("fixtures/sentry.v2.postcard");
const NEAR: sentry::Inputs = sentry::Inputs { distance: 4.1 };

/// The run that the fixtures were saved at the end of. The releases that wrote them counted an
/// `every` from the middle of a stall, so its countdown is set to what they had.
pub fn sentry() -> Sentry {
    let mut sentry = Sentry::seeded(7);
    send(
        &mut sentry,
        sentry::Event::Assign { to: Some((3, 4)) },
        &NEAR,
    );
    tick(&mut sentry, FRAME, &NEAR);
    send(&mut sentry, sentry::Event::Bash, &NEAR);
    tick(&mut sentry, millis(1000), &NEAR);
    tick(&mut sentry, millis(2000), &NEAR);
    tick(&mut sentry, millis(250), &sentry::Inputs { distance: 9.0 });

    let mut save = serde_json::to_value(sentry).unwrap();
    save["checksum"].take();
    serde_json::from_str(&save.to_string().replace("1690996", "993135")).unwrap()
}

fn round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    assert_eq!(
        &serde_json::from_slice::<T>(&serde_json::to_vec(value).unwrap()).unwrap(),
        value
    );
    assert_eq!(
        &ron::from_str::<T>(&ron::to_string(value).unwrap()).unwrap(),
        value
    );
    assert_eq!(
        &postcard::from_bytes::<T>(&postcard::to_allocvec(value).unwrap()).unwrap(),
        value
    );
}

/// The fixture without its checksum, and with this at a place in the entry for a var or a state.
fn edited(name: &str, field: &str, value: serde_json::Value) -> Save {
    let mut save: serde_json::Value = serde_json::from_str(JSON).unwrap();
    save.as_object_mut().unwrap().remove("checksum");
    let mut entries = save["entries"].as_array_mut().unwrap().iter_mut();
    let entry = entries.find(|it| it["id"] == json!([name]) || it["owner"] == name);
    entry.unwrap()[field] = value;
    serde_json::from_value(save).unwrap()
}

/// Loads the fixture as a person might have edited it.
fn load_edited(pointer: &str, value: serde_json::Value) -> Result<Sentry, Error> {
    let mut save: serde_json::Value = serde_json::from_str(JSON).unwrap();
    save["checksum"] = json!(null);
    *save.pointer_mut(pointer).unwrap() = value;
    Sentry::load(&serde_json::from_value(save).unwrap())
}

#[test]
fn version_2_is_read_and_written() {
    let sentry = sentry();
    assert_eq!(serde_json::from_str::<Sentry>(JSON).unwrap(), sentry);
    assert_eq!(ron::from_str::<Sentry>(RON).unwrap(), sentry);
    assert_eq!(toml::from_str::<Sentry>(TOML).unwrap(), sentry);
    assert_eq!(postcard::from_bytes::<Sentry>(POSTCARD).unwrap(), sentry);
    assert_eq!(postcard::to_allocvec(&sentry).unwrap(), POSTCARD);
    let mut lines = include_str!("../../docs/saves.md").lines();
    let shown = lines.by_ref().skip_while(|line| *line != "```json").skip(1);
    let shown: String = shown.take_while(|line| *line != "```").collect();
    assert_eq!(serde_json::from_str::<Sentry>(&shown).unwrap(), sentry);
}

#[test]
fn a_whole_level_goes_through_each_format() {
    let mut squad = vec![
        Squad::from(Troll::seeded(1)),
        Fighter::new().into(),
        Mage::new().into(),
    ];
    round_trips(&(squad.clone(), Boss::seeded(u64::MAX), sentry()));
    Squad::tick_all(
        &mut squad,
        FRAME,
        &[squad_inputs(3.0); 3],
        &mut PlainView::default(),
    );
    round_trips(&squad);
}

#[test]
fn floats_that_json_lacks_are_kept() {
    for distance in [f32::NEG_INFINITY, -0.0, 1e-45] {
        let mut sentry = Sentry::seeded(0);
        tick(&mut sentry, FRAME, &sentry::Inputs { distance });
        let loaded: Sentry = serde_json::from_value(json!(sentry)).unwrap();
        assert_eq!(loaded.closest().to_bits(), distance.to_bits());
    }
    assert!(
        Sentry::load(&edited("closest", "value", json!({"f32": "NaN"})))
            .unwrap()
            .closest()
            .is_nan()
    );
}

#[test]
fn a_live_machine_has_the_same_saves() {
    let live: Live<Sentry> = serde_json::from_str(JSON).unwrap();
    assert_eq!(
        (states(&live), live.post()),
        ("Watch Aim".to_owned(), Some((3, 4)))
    );
    assert_eq!(postcard::to_allocvec(&live).unwrap(), POSTCARD);

    let troll = Troll::seeded(3).save().unwrap();
    assert_eq!(Live::<Squad>::load(&troll).unwrap().save().unwrap(), troll);
}

#[test]
fn each_refusal_names_its_cause() {
    let refusal = |name, field, value| {
        Sentry::load(&edited(name, field, value))
            .unwrap_err()
            .to_string()
    };
    let var = |name, reason| format!("the value of the var `{name}` cannot be kept: {reason}");
    assert_eq!(
        refusal("Watch.Aim", "owner", json!("Watch.Nap")),
        "the active state `Nap` no longer exists"
    );
    assert_eq!(
        refusal("Watch.Aim", "owner", json!("Stunned")),
        "`Watch` and `Stunned` cannot be active together"
    );
    assert_eq!(
        refusal("Watch", "owner", json!("Watch.Idle")),
        "`Idle` and `Aim` cannot be active together"
    );
    assert_eq!(
        refusal("stance", "value", json!({"variant": "Mad"})),
        var("stance", "`Stance` has no variant `Mad`")
    );
    assert_eq!(
        refusal("shots", "value", json!({"bool": "true"})),
        var("shots", "its type has changed")
    );
    assert_eq!(
        refusal("closest", "value", json!({"f32": "far"})),
        var("closest", "\"far\" is not a number")
    );
    assert!(refusal("post", "value", json!({"host": "7"})).starts_with(&var("post", "in \"7\", ")));
    assert_eq!(
        refusal("reload", "value", json!({"left": "soon"})),
        "the value of the cooldown `reload` cannot be read"
    );
    let refusal = |pointer, value| load_edited(pointer, value).unwrap_err().to_string();
    assert_eq!(
        refusal("/machine", json!("Troll")),
        "the save is of another machine, `Troll`"
    );
    assert_eq!(
        refusal("/checksum", json!(1)),
        "the save is damaged: its checksum is wrong"
    );
    assert_eq!(
        Dragon::load(&sentry().save().unwrap()),
        Err(Error::OtherMachine("Sentry".to_owned()))
    );
    assert!(matches!(
        Sentry::load(&edited("Watch", "owner", json!("Sentry"))),
        Err(Error::Mismatch(Mismatch::StateGone(_)))
    ));
}

#[test]
fn a_later_version_is_named_in_any_format() {
    let error = serde_json::from_str::<Sentry>(r#"{"version": 3, "mind": []}"#).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("the save has format version 3, and only 1 to 2 can be read")
    );
    let later: Save = postcard::from_bytes(&[&[3], &POSTCARD[1..]].concat()).unwrap();
    assert_eq!(Sentry::load(&later), Err(Error::Version(3)));
}

#[test]
fn bytes_cannot_lose_their_checksum() {
    let checksum = serde_json::from_str::<serde_json::Value>(JSON).unwrap()["checksum"].as_u64();
    let length = POSTCARD.len() - postcard::to_allocvec(&checksum).unwrap().len();
    let unsealed = [&POSTCARD[..length], &[0]].concat();
    let save: Save = postcard::from_bytes(&unsealed).unwrap();
    assert_eq!(Sentry::load(&save), Err(Error::Damaged));
}

#[test]
fn no_flipped_bit_gives_another_machine() {
    let sentry = sentry();
    let flips = |bytes: &'static [u8]| {
        (0..bytes.len() * 8).map(move |bit| {
            let mut damaged = bytes.to_vec();
            damaged[bit / 8] ^= 1 << (bit % 8);
            damaged
        })
    };
    let binary = flips(POSTCARD).filter_map(|bytes| postcard::from_bytes::<Sentry>(&bytes).ok());
    let text = flips(JSON.as_bytes()).filter_map(|bytes| serde_json::from_slice(&bytes).ok());
    assert!(binary.chain(text).all(|loaded| loaded == sentry));
}

/// As JavaScript passes JSON on: with each number held as an `f64`.
fn through_doubles(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Number(number) => *value = json!(number.as_f64().unwrap() as u64),
        serde_json::Value::Array(items) => items.iter_mut().for_each(through_doubles),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(through_doubles),
        _ => {}
    }
}

fn survives_javascript_and_toml<T: Serialize + DeserializeOwned + PartialEq + Debug>(machine: &T) {
    let mut json = json!(machine);
    through_doubles(&mut json);
    assert_eq!(&serde_json::from_value::<T>(json).unwrap(), machine);
    let toml = toml::to_string(machine).unwrap();
    assert_eq!(&toml::from_str::<T>(&toml).unwrap(), machine);
}

#[test]
fn no_number_is_too_large_for_a_text_format() {
    survives_javascript_and_toml(&sentry());
    (0..20).for_each(|seed| survives_javascript_and_toml(&Boss::seeded(seed)));

    let (mut ledger, to) = (Ledger::new(), (u128::MAX, i128::MIN));
    send(
        &mut ledger,
        ledger::Event::Assign { to },
        &ledger::Inputs {},
    );
    assert_eq!(ledger.id(), to);
    survives_javascript_and_toml(&ledger);
    round_trips(&ledger);
}

#[test]
fn a_crowd_is_saved_as_the_list_of_its_machines() {
    let mut sentries: Vec<_> = (0..70).map(Sentry::seeded).collect();
    sentries[66] = sentry();
    let crowd: Crowd<Sentry> = sentries.iter().copied().collect();
    round_trips(&crowd);
    assert_eq!(json!(crowd), json!(sentries));
}

#[test]
fn an_entry_of_an_unknown_kind_is_dropped_and_reported() {
    let (_, changes) = Sentry::load_reporting(&edited("shots", "kind", json!("grudge"))).unwrap();
    assert_eq!(
        texts(&changes),
        ["dropped the grudge `shots`", "reset the var `shots`"]
    );
    assert_eq!(
        Sentry::load_reporting(&sentry().save().unwrap()),
        Ok((sentry(), vec![]))
    );
}

#[test]
fn a_machine_that_was_stopped_stays_so() {
    for mut sentry in [sentry(), Sentry::seeded(1)] {
        sentry.stop(&NEAR, |_| {});
        round_trips(&sentry);
        assert!(Sentry::load(&sentry.save().unwrap()).unwrap().is_done());
    }
}
