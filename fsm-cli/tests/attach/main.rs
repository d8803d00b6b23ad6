//! A game and the studio, over a real socket. `.ci/steps/attach` has the page and a real window.

mod studio;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use fsm_dsl::attach::{HEADER, Report, VERSION};
use fsm_runtime::live::Blueprint;
use fsm_runtime::studio::{Offerable, connect_at};
use fsm_runtime::{AskingAll, Live, Machine, Offered};
use serde_json::{Value, json};

use studio::{Studio, eventually, turn};

fsm_runtime::fsm!("tests/attach/sentry.fsm");
fsm_runtime::fsm!("tests/attach/pack.fsm");

const SENTRY: &str = include_str!("sentry.fsm");
const PACK: &str = include_str!("pack.fsm");
const FRAME: Duration = Duration::from_micros(16_667);

const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Offered<Sentry>>();
    is_shareable::<Offered<Live<Pack>>>();
};

fn at(distance: f32) -> sentry::Inputs {
    let noise = distance > 7.0;
    sentry::Inputs { distance, noise }
}

/// The player comes and goes.
fn fight(enemy: &mut impl Machine<Inputs = sentry::Inputs, Event = sentry::Event>, frames: u32) {
    for frame in 0..frames {
        let inputs = at((frame % 100) as f32 / 10.0);
        if frame % 37 == 0 {
            enemy.send(sentry::Event::Hit { damage: 2 }, &inputs, drop);
        }
        enemy.tick(FRAME, &inputs, drop);
    }
}

fn watched<M: Offerable>(machine: M) -> Offered<M> {
    let mut enemy = Offered::wrap(machine);
    enemy.watch_in_studio();
    enemy
}

fn value<'a>(reply: &'a Value, name: &str) -> Option<&'a str> {
    let mut values = reply["view"]["values"].as_array()?.iter();
    values.find(|it| it["name"] == name)?["value"].as_str()
}

fn stretches(reply: &Value) -> Vec<&str> {
    let all = reply["game"]["stretches"].as_array().into_iter().flatten();
    all.map(|it| it["remark"].as_str().unwrap()).collect()
}

fn says(reply: &Value, words: &str) -> bool {
    reply["notice"].as_str().unwrap().contains(words)
}

/// A studio that is following a sentry, who has been through a fight before.
fn follow<M>(machine: M) -> (Studio, Offered<M>)
where
    M: Offerable,
    Offered<M>: Machine<Inputs = sentry::Inputs, Event = sentry::Event>,
{
    let (studio, mut enemy) = (Studio::attached(), Offered::wrap(machine));
    fight(&mut enemy, 130);
    enemy.watch_in_studio();
    studio.until(|| fight(&mut enemy, 1), |it| it["view"].is_object());
    (studio, enemy)
}

#[test]
fn it_follows_steps_and_writes_and_copies_them_as_a_test() {
    let _turn = turn();
    let (studio, mut enemy) = follow(Sentry::seeded(7));
    fight(&mut enemy, 300);
    enemy.set_range(2.5);
    fight(&mut enemy, 300);
    let wounds = enemy.wounds().to_string();
    let reply = studio.until(|| {}, |it| value(it, "wounds") == Some(&wounds));
    assert_eq!(value(&reply, "range"), Some("2.5"));
    assert_eq!(stretches(&reply).len(), 1, "{}", reply["notice"]);
    let test = studio.copy_test(SENTRY);
    for part in ["given in(", "set range = 2.5", "send hit(2)", "called fire"] {
        assert!(test.contains(part), "{test}");
    }
}

#[test]
fn it_keeps_a_minute_and_holds_the_step_that_is_looked_at() {
    let _turn = turn();
    let (studio, mut enemy) = follow(Sentry::seeded(7));
    let catch_up = |enemy: &mut Offered<Sentry>, least: u64| {
        fight(enemy, 5000);
        studio.until(|| {}, |it| it["view"]["steps"].as_u64() > Some(least))
    };
    let view = catch_up(&mut enemy, 5130)["view"].clone();
    let [first, last] = ["first_step", "steps"].map(|it| view[it].as_u64().unwrap());
    assert!((3600..4200).contains(&(last - first)), "{first} to {last}");

    let held = studio.command(json!({"do": "seek", "step": first + 10}));
    let later = catch_up(&mut enemy, 10_260);
    assert_eq!(later["game"]["following"], "behind");
    assert_eq!(later["view"]["step"], first + 10);
    assert_eq!(later["view"]["values"], held["view"]["values"]);
    studio.copy_test(SENTRY);

    let live = studio.command(json!({"do": "live"}));
    assert_eq!(live["game"]["following"], "live");
    assert_eq!(live["view"]["step"], live["view"]["steps"]);
}

#[test]
fn the_controls_do_not_change_the_game_s_run() {
    let _turn = turn();
    let (studio, mut enemy) = follow(Sentry::seeded(7));
    let before = studio.command(json!({"do": "pause"}));
    for command in [
        json!({"do": "set", "input": 2, "text": "1"}),
        json!({"do": "send", "event": 0, "payload": ["1"]}),
        json!({"do": "restart", "seed": "1"}),
    ] {
        let reply = studio.command(command);
        assert!(reply["refusal"].is_string());
        assert_eq!(reply["view"]["values"], before["view"]["values"]);
    }
    fight(&mut enemy, 1);
}

#[test]
fn a_load_begins_a_stretch_and_a_despawn_keeps_them_all() {
    let _turn = turn();
    let (studio, mut enemy) = follow(Sentry::seeded(7));
    *enemy.machine_mut() = Sentry::seeded(8);
    enemy.tick(FRAME, &at(9.0), drop);
    let reply = studio.until(|| {}, |it| stretches(it).len() == 2);
    assert_eq!(stretches(&reply), ["after a load", "when picked"]);
    assert_eq!(value(&reply, "wounds"), Some("0"));

    drop(enemy);
    let reply = studio.until(|| {}, |it| says(it, "despawned"));
    assert_eq!(reply["game"]["offered"], 0);
    let earlier = &reply["game"]["stretches"][1]["id"];
    let reply = studio.command(json!({"do": "show_stretch", "stretch": earlier}));
    assert_ne!(value(&reply, "wounds"), Some("0"));
    studio.copy_test(SENTRY);
}

#[test]
fn an_edit_carries_on_with_the_new_text() {
    let _turn = turn();
    let blueprint = Blueprint::<Sentry>::from_text(SENTRY).unwrap();
    let (studio, mut enemy) = follow(blueprint.spawn(7));
    let edited = SENTRY
        .replace("input noise: bool", "")
        .replace("&& !noise", "")
        .replace("event hit(damage: i32)", "")
        .replace("on hit(damage) { wounds += damage }", "")
        .replace(
            "-> Idle",
            "-> Resting }\n state Resting { after 0.1s -> Idle",
        );
    blueprint.replace(&edited).unwrap();
    fight(&mut enemy, 300);
    let reply = studio.until(|| {}, |it| it["view"]["steps"].as_u64() > Some(300));
    assert_eq!(stretches(&reply), ["after an edit", "when picked"]);
    assert!(studio.copy_test(&edited).contains("expect in(Resting)"));
}

struct World(u32);

impl pack::IndexedGame for World {
    fn act(&mut self, _: usize, _: pack::Action) {}

    fn sight(&mut self, _: usize, of: Option<u32>) -> bool {
        of.is_some_and(|it| (it + self.0).is_multiple_of(3))
    }
}

#[test]
fn it_follows_a_family_with_queries_and_rust_types() {
    fn hunt<M: Offerable + From<Hound>>()
    where
        Offered<M>: AskingAll<World, Inputs = pack::Inputs>,
    {
        let (studio, mut world) = (Studio::attached(), World(0));
        let mut pack = [
            Offered::<M>::from(Hound::new()),
            watched(Hound::new().into()),
        ];
        let mut frame = || {
            world.0 += 1;
            let (nearest, fear) = (Some(world.0 / 50 % 4), 0.0);
            let inputs = [pack::Inputs { nearest, fear }; 2];
            AskingAll::tick_all(&mut pack, FRAME, &inputs, &mut world);
        };
        studio.until(&mut frame, |it| it["view"].is_object());
        (0..600).for_each(|_| frame());
        let reply = studio.until(|| {}, |it| it["view"]["steps"].as_u64() > Some(600));
        assert_eq!(reply["design"]["outline"]["name"], "Hound");
        assert_eq!(stretches(&reply).len(), 1, "{}", reply["notice"]);
        assert!(studio.copy_test(PACK).contains("expect called bite"));
    }
    let _turn = turn();
    hunt::<Pack>();
    hunt::<Live<Pack>>();
}

#[test]
fn one_of_ten_thousand_is_found_by_its_name_and_all_act_as_plain_ones() {
    let _turn = turn();
    let studio = Studio::attached();
    let mut plain = Vec::from_iter((0..10_000).map(Sentry::seeded));
    let mut horde = Vec::from_iter(plain.iter().copied().map(Offered::wrap));
    horde[7777].offer_as("Zoë <b>");
    horde[7777].set_range(1.5);
    plain[7777].set_range(1.5);
    let inputs = Vec::from_iter((0..10_000).map(|it| at((it % 10) as f32)));
    let mut frame = || {
        let (mut ours, mut theirs, dt) = (Vec::new(), Vec::new(), FRAME * 10);
        Offered::tick_all(&mut horde, dt, &inputs, |at, it| ours.push((at, it)));
        Sentry::tick_all(&mut plain, dt, &inputs, |at, it| theirs.push((at, it)));
        assert_eq!(ours, theirs);
    };
    let reply = studio.until(&mut frame, |it| it["game"]["offered"] == 10_000);
    assert_eq!(reply["game"]["enemies"].as_array().unwrap().len(), 100);

    let request = json!({"revision": "", "command": {"do": "look"}, "filter": "sentry ZOË"});
    let game = &studio.ask(&request)["game"];
    assert_eq!(game["matching"], 1);
    assert_eq!(game["enemies"][0]["label"], "Zoë <b>");
    studio.command(json!({"do": "watch", "enemy": game["enemies"][0]["id"]}));
    studio.until(&mut frame, |it| {
        value(it, "range") == Some("1.5") && it["view"]["steps"].as_u64() > Some(2)
    });
}

#[test]
fn the_game_finds_a_studio_that_is_started_again() {
    let _turn = turn();
    let (studio, mut enemy) = follow(Sentry::seeded(7));
    let port = studio.port;
    drop(studio);
    fight(&mut enemy, 100);
    let studio = Studio::at(port);
    let reply = studio.until(|| fight(&mut enemy, 1), |it| it["view"].is_object());
    assert_eq!(reply["game"]["offered"], 1);
    studio.copy_test(SENTRY);
}

fn next_report(stream: &mut BufReader<TcpStream>) -> String {
    let lines = stream.lines().map(Result::unwrap);
    let length = (lines.take_while(|line| !line.is_empty()))
        .filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())
        .reduce(u64::max);
    std::io::read_to_string(stream.take(length.unwrap())).unwrap()
}

#[test]
fn a_studio_that_does_not_answer_holds_up_no_frame_and_little_memory() {
    let _turn = turn();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    connect_at(listener.local_addr().unwrap().port());
    let mut stream = BufReader::new(listener.accept().unwrap().0);
    next_report(&mut stream);
    let mut exchange = || {
        let answer = "HTTP/1.1 200 OK\r\nContent-Length: 16\r\n\r\n{\"CarryOn\":null}";
        stream.get_mut().write_all(answer.as_bytes()).unwrap();
        next_report(&mut stream)
    };
    // From here the game is waiting for an answer.
    exchange();
    let mut enemy = watched(Sentry::seeded(7));
    fight(&mut enemy, 60_000);
    (0..10_000).for_each(|_| fight(&mut Offered::<Sentry>::seeded(0), 1));
    let text = exchange();
    let report: Report = serde_json::from_str(&text).unwrap();
    assert_eq!(report.roster.len(), 1);
    assert!(text.len() < 4 << 20);
    assert!(format!("{:?}", report.news[0]).contains("why: Gap"));
}

/// The first report of a game whose sentry is said to have fired at nobody.
fn false_report() -> Value {
    let source = json!({
        "machine": "Sentry", "has_separate_clocks": false, "root": "s.fsm", "shown_as": "s.fsm",
        "files": [SENTRY], "spellings": [["s.fsm", 0]],
    });
    let offer = json!({"machine": "Sentry", "name": null});
    json!({"game": 1, "greeting": "fibs", "roster": [[1, offer]], "watched": 1, "news": [
        {"Began": {"enemy": 1, "offer": offer, "why": "Picked", "source": source, "given": ""}},
        {"Steps": "set distance = 9.0, noise = false\ntick\n"},
        {"Reached": "given in(Idle)\ngiven wounds = 3\n"},
    ]})
}

#[test]
fn a_replay_that_differs_is_owned_up_to_and_the_game_is_believed() {
    let studio = Studio::at(0);
    let header = format!("{HEADER}: {VERSION}");
    assert_eq!(studio.post("/game", &[&header], &false_report()).0, 200);
    let reply = studio.look();
    assert!(says(&reply, "wounds = 3"), "{}", reply["notice"]);
    assert_eq!(value(&reply, "wounds"), Some("3"));

    let mut second = false_report();
    second["game"] = 2.into();
    let answer = studio.post("/game", &[&header], &second).1;
    assert_eq!(answer, "\"GreetAgain\"");
    let has_gone = |it: Value| (it["game"]["is_running"] == false).then_some(()).ok_or(it);
    eventually(|| has_gone(studio.look()));
    assert!(
        studio
            .post("/game", &[&header], &second)
            .1
            .contains("CarryOn")
    );
}

#[test]
fn only_a_game_of_this_version_is_heard() {
    let (studio, header) = (Studio::at(0), format!("{HEADER}: {VERSION}"));
    let own_page = format!("Origin: http://127.0.0.1:{}", studio.port);
    let status = |headers: &[&str]| studio.post("/game", headers, &false_report()).0;
    assert_eq!(status(&[]), 403);
    assert_eq!(status(&[&own_page]), 403);
    assert_eq!(status(&[&header, &own_page]), 403);
    assert_eq!(status(&[&format!("{HEADER}: 0.0.0")]), 400);
    assert_eq!(studio.post("/game", &[&header], &json!([])).0, 400);
    assert!(studio.look()["game"].is_null());
}
