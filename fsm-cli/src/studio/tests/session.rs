//! Commands and saves, as the page sends and sees them.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, from_value, json, to_value};
use tempfile::TempDir;

use crate::studio::session::Session;

const GRUNT: &str = "machine Grunt {
    input health: f32 = 1.0  event hit(n: i32, force: f32)
    state Calm { play idle  when health < 0.5 -> Furious  on hit -> Furious  on anim_end -> Furious }
    state Furious { state Roar {} }
}";
const ARCHER: &str = "machine Archer { state Aim {} }";

/// A studio on a folder, with a clock that only the test moves.
struct Studio {
    folder: TempDir,
    session: Session,
    now: Instant,
    revision: Value,
    design: Value,
}

impl Studio {
    fn open(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let Ok(session) = Session::open(folder.path(), None) else {
            panic!("the folder opens")
        };
        let mut studio = Self {
            folder,
            session,
            now: Instant::now(),
            revision: json!(""),
            design: Value::Null,
        };
        studio.press("look");
        studio
    }

    /// With the Grunt shown, at its third step.
    fn with_a_run() -> Self {
        let mut studio = Self::open(&[("archer.fsm", ARCHER), ("grunt.fsm", GRUNT)]);
        studio.choose("Grunt");
        (0..3).for_each(|_| _ = studio.press("step"));
        studio
    }

    fn send(&mut self, command: Value) -> Value {
        let request = from_value(json!({ "revision": self.revision, "command": command }));
        let reply = to_value(self.session.answer(request.unwrap(), self.now)).unwrap();
        self.revision = reply["revision"].clone();
        if !reply["design"].is_null() {
            self.design = reply["design"].clone();
        }
        reply
    }

    fn press(&mut self, command: &str) -> Value {
        self.send(json!({ "do": command }))
    }

    fn wait(&mut self, millis: u64) -> Value {
        self.now += Duration::from_millis(millis);
        self.press("look")
    }

    fn choose(&mut self, label: &str) -> Value {
        let mut machines = self.design["machines"].as_array().unwrap().iter();
        let id = machines.find(|it| it["label"] == label).unwrap()["id"].clone();
        self.send(json!({ "do": "choose", "machine": id }))
    }

    fn load(&mut self, script: &str) -> Value {
        self.send(json!({ "do": "load", "script": script }))
    }

    /// Writes a file, or deletes it.
    fn save(&mut self, name: &str, text: Option<&str>) -> Value {
        let path = self.folder.path().join(name);
        match text {
            Some(text) => fs::write(path, text).unwrap(),
            None => fs::remove_file(path).unwrap(),
        }
        self.wait(200)
    }

    fn shown(&mut self) -> (String, u64) {
        let step = self.press("look")["view"]["step"].as_u64().unwrap();
        (
            self.design["outline"]["name"].as_str().unwrap().to_owned(),
            step,
        )
    }

    fn errors(&self) -> Vec<&str> {
        let problems = self.design["problems"].as_array().unwrap().iter();
        let errors = problems.filter(|it| it["is_error"] == true);
        errors.map(|it| it["title"].as_str().unwrap()).collect()
    }
}

#[test]
fn a_run_outlasts_a_file_that_is_gone_for_a_moment() {
    for text in [None, Some(""), Some("machine Grunt { state")] {
        let mut studio = Studio::with_a_run();
        studio.save("grunt.fsm", text);
        assert_eq!(studio.shown(), ("Grunt".to_owned(), 3));
        assert!(studio.design["is_stale"] == true && !studio.errors().is_empty());
        studio.choose("Archer");
        studio.choose("Grunt");
        assert_eq!(studio.save("grunt.fsm", Some(GRUNT))["notice"], "");
        assert_eq!(studio.shown(), ("Grunt".to_owned(), 3));
        assert!(studio.design["is_stale"] == false && studio.errors().is_empty());
    }
}

#[test]
fn a_run_follows_a_file_or_a_machine_that_is_renamed() {
    let mut studio = Studio::with_a_run();
    fs::remove_file(studio.folder.path().join("grunt.fsm")).unwrap();
    studio.save("orc.fsm", Some(GRUNT));
    assert_eq!(studio.shown(), ("Grunt".to_owned(), 3));
    studio.save("orc.fsm", Some(&GRUNT.replace("Grunt", "Orc")));
    assert_eq!(studio.shown(), ("Orc".to_owned(), 3));
    assert_eq!(studio.design["machines"].as_array().unwrap().len(), 2);
}

#[test]
fn a_run_is_not_handed_to_a_neighbour_or_left_with_a_backup() {
    let both = format!("{ARCHER} {GRUNT}");
    let mut studio = Studio::open(&[("both.fsm", &both)]);
    studio.choose("Grunt");
    let id = studio.design["outline"]["id"].clone();
    studio.press("step");
    for (name, text) in [
        ("both.fsm", Some("")),
        ("both.fsm", Some(ARCHER)),
        ("both.fsm", Some(&both)),
        ("both.fsm", None),
        ("both.old.fsm", Some(&both)),
        ("both.fsm", Some(&both)),
        ("both.old.fsm", None),
    ] {
        studio.save(name, text);
        assert_eq!(studio.shown(), ("Grunt".to_owned(), 1), "{name} {text:?}");
    }
    assert!(studio.design["outline"]["id"] == id && studio.design["is_stale"] == false);
}

#[test]
fn each_machine_keeps_its_run_and_a_test_goes_to_its_own() {
    let mut studio = Studio::with_a_run();
    assert_eq!(
        studio.load("test \"t\" for Archer { tick }")["view"]["steps"],
        1
    );
    assert_eq!(studio.shown().0, "Archer");
    studio.choose("Grunt");
    for script in [
        "",
        " // nothing\n",
        "test \"t\" for Troll { tick }",
        "test \"t\" for Archer { send x }",
    ] {
        assert!(studio.load(script)["refusal"].is_string(), "{script}");
        assert_eq!(studio.shown(), ("Grunt".to_owned(), 3));
    }
}

#[test]
fn namesakes_in_subfolders_do_not_clash_and_evidence_finds_its_own() {
    let faulty = "machine Grunt { event e  assert never in(B)  state A { on e -> B }  state B { on e -> A } }";
    let mut studio = Studio::open(&[
        ("a/grunt.fsm", ARCHER.replace("Archer", "Grunt").as_str()),
        ("b/grunt.fsm", faulty),
    ]);
    assert_eq!(studio.errors().len(), 1, "{:?}", studio.errors());
    let place = studio.design["problems"][0]["place"].as_str().unwrap();
    assert!(
        place.replace('\\', "/").ends_with("b/grunt.fsm:1"),
        "{place}"
    );
    let machines = studio.design["machines"].clone();
    let labels = [0, 1].map(|at| machines[at]["label"].as_str().unwrap().replace('\\', "/"));
    assert_eq!(labels, ["Grunt (a/grunt.fsm)", "Grunt (b/grunt.fsm)"]);

    let reply = studio.send(json!({ "do": "load_evidence", "problem": 0 }));
    assert!(reply["view"]["steps"].as_u64() > Some(0));
    assert_eq!(studio.design["outline"]["id"], machines[1]["id"]);
    for at in [0, 1] {
        studio.choose(machines[at]["label"].as_str().unwrap());
        assert_eq!(studio.design["outline"]["id"], machines[at]["id"]);
    }
}

#[test]
fn a_bad_value_is_answered_at_its_box_and_changes_nothing() {
    let mut studio = Studio::with_a_run();
    studio.press("back");
    let reply = studio.send(json!({ "do": "send", "event": 0, "payload": ["0.4", ""] }));
    let expected = json!([
        { "at": "field", "event": 0, "field": 0, "message": "This must be a whole number." },
        { "at": "field", "event": 0, "field": 1, "message": "Type a number." },
    ]);
    assert_eq!(reply["complaints"], expected);
    let reply = studio.send(json!({ "do": "set", "input": 0, "text": "1abc2" }));
    assert_eq!(reply["complaints"][0]["input"], 0);
    let reply = studio.send(json!({ "do": "restart", "seed": "-1" }));
    assert_eq!(reply["complaints"][0]["at"], "seed");
    assert!(reply["view"]["steps"] == 3 && reply["view"]["inputs"][0]["text"] == "1");
}

#[test]
fn a_position_in_an_older_design_is_refused() {
    let mut studio = Studio::with_a_run();
    studio.revision = json!("older");
    let reply = studio.send(json!({ "do": "end_clip", "clip": 0 }));
    assert!(reply["refusal"].is_string() && reply["view"]["steps"] == 3);
}

#[test]
fn time_passes_at_one_rate_however_many_tabs_ask() {
    for tabs in [1, 2, 5] {
        let mut studio = Studio::open(&[("archer.fsm", ARCHER)]);
        studio.press("play");
        (0..10 * tabs).for_each(|_| _ = studio.wait(100 / tabs));
        assert_eq!(studio.shown().1, 59);
        assert_eq!(studio.press("pause")["clock"]["is_playing"], false);
        assert_eq!(studio.wait(100)["view"]["step"], 59);
    }
}

#[test]
fn time_never_leaps() {
    let restart = json!({ "do": "restart", "seed": "0" });
    let change = json!({ "do": "set", "input": 0, "text": "1" });
    for command in [restart, change] {
        let mut studio = Studio::open(&[("grunt.fsm", GRUNT)]);
        studio.load("tick 10s  tick");
        studio.press("play");
        (0..40).for_each(|_| _ = studio.wait(200));
        studio.send(command);
        studio.press("play");
        assert!(studio.wait(100)["view"]["step"].as_u64() <= Some(6));
        assert!(studio.wait(60_000)["view"]["step"].as_u64() <= Some(21));
    }
}

#[test]
fn playing_stops_at_the_end_of_what_was_recorded() {
    let mut studio = Studio::with_a_run();
    studio.send(json!({ "do": "seek", "step": 0 }));
    studio.press("play");
    let reply = studio.wait(200);
    assert!(reply["view"]["steps"] == 3 && reply["clock"]["is_playing"] == false);
}

#[test]
fn the_first_touch_starts_the_clock_but_setting_up_after_a_restart_does_not() {
    let mut studio = Studio::open(&[("grunt.fsm", GRUNT)]);
    let drag = |studio: &mut Studio, text| {
        studio.send(json!({ "do": "set", "input": 0, "text": text }));
        studio.wait(50)["clock"]["is_playing"] == true
    };
    assert!(drag(&mut studio, "0"));
    studio.send(json!({ "do": "restart", "seed": "0" }));
    assert!(!drag(&mut studio, "0.2") && !drag(&mut studio, "1"));
    assert_eq!(
        studio.press("step")["view"]["log"][0]["lines"][0]["text"],
        "Calm"
    );
}

#[test]
fn a_clip_lasts_as_long_when_stepping() {
    let mut studio = Studio::with_a_run();
    studio.send(json!({ "do": "clip_length", "seconds": 0.05 }));
    studio.press("step");
    let view = studio.press("step")["view"].take();
    assert_eq!(view["timeline"]["sends"], json!([[5, "end of idle"]]));
    assert_eq!(view["entered"], view["active"]);
}
