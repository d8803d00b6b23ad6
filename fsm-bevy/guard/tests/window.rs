//! Plays the example with real key presses, and reads its log and its window.
//!
//! Keys follow the log, and times are the game's own, so a slow machine plays the same.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(180);

const THIEF: [u8; 3] = [84, 200, 140];
const CLEAR_SIGHT: [u8; 3] = [240, 80, 80];
const ALARM_SIGN: [u8; 3] = [255, 210, 60];

#[test]
fn the_guard_misses_a_thief_behind_the_wall_and_strikes_one_in_the_open() {
    let game = Game::start();

    // He walks his beat both ways, and only the end of a clip sends him on from a post.
    game.next_states("Patrol", "Carry");
    for _ in 0..2 {
        let arrived = game.next_states("Look", "Carry");
        let left = game.next_states("Patrol", "Carry");
        assert_lasts(left - arrived, 2.0);
    }
    let picture = await_picture_with(&[THIEF]);
    assert!(!shows(&picture, CLEAR_SIGHT) && !shows(&picture, ALARM_SIGN));

    let title = "^The guard$";
    run(
        "xdotool",
        &["search", "--name", title, "windowfocus", "--sync"],
    );
    run("xdotool", &["keydown", "Down"]);
    let startled = time_of(&game.await_line("Body: Startled"));
    assert_lasts(game.next_states("Chase", "Carry") - startled, 0.6);

    // The spear's clips come and go while the body's runs on.
    let thrust = time_of(&game.await_line("Body: Chase   Spear: Thrust"));
    let recovering = game.next_states("Chase", "Recover");
    assert_lasts(recovering - thrust, 0.3);
    assert_lasts(game.next_states("Chase", "Carry") - recovering, 0.6);
    game.await_line("the thief is hit");
    await_picture_with(&[THIEF, CLEAR_SIGHT, ALARM_SIGN]);
    run("xdotool", &["keyup", "Down"]);
}

struct Game {
    process: Child,
    log: Receiver<String>,
}

impl Game {
    fn start() -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_fsm-bevy-guard"))
            .env("NO_COLOR", "1")
            .env_remove("RUST_LOG")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines();
        let (sender, log) = channel();
        thread::spawn(move || lines.try_for_each(|line| sender.send(line.ok()?).ok()));
        Self { process, log }
    }

    fn await_line(&self, words: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let patience = deadline.saturating_duration_since(Instant::now());
            let line = (self.log.recv_timeout(patience))
                .unwrap_or_else(|error| panic!("the game never logged '{words}': {error}"));
            println!("{line}");
            assert!(!line.contains(" ERROR "), "{line}");
            if line.contains(words) {
                return line;
            }
        }
    }

    /// Asserts what the guard does next, and says when he began it.
    #[track_caller]
    fn next_states(&self, body: &str, spear: &str) -> f32 {
        let line = self.await_line("Body: ");
        let states = format!("Body: {body}   Spear: {spear}");
        assert!(line.ends_with(&states), "expected '{states}': {line}");
        time_of(&line)
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn time_of(line: &str) -> f32 {
    let (before, _) = line.split_once(" s, ").unwrap();
    before.rsplit(' ').next().unwrap().parse().unwrap()
}

/// Clips move once a frame, and Bevy counts no frame as longer than 0.25 s.
#[track_caller]
fn assert_lasts(seconds: f32, clip: f32) {
    let miss = (seconds - clip).abs();
    assert!(miss < 0.28, "a clip of {clip} s took {seconds} s");
}

/// The screen's pixels, once they show all these colours. Shaders compile while the game runs.
fn await_picture_with(colours: &[[u8; 3]]) -> Vec<u8> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let picture = run("import", &["-window", "root", "-depth", "8", "rgb:-"]);
        if colours.iter().all(|&colour| shows(&picture, colour)) {
            return picture;
        }
        assert!(Instant::now() < deadline, "never drew all of {colours:?}");
        thread::sleep(Duration::from_millis(500));
    }
}

fn shows(picture: &[u8], colour: [u8; 3]) -> bool {
    let is_near = |pixel: &[u8]| pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 4);
    picture.chunks(3).any(is_near)
}

fn run(program: &str, arguments: &[&str]) -> Vec<u8> {
    let output = (Command::new(program).args(arguments).output())
        .unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program}: {complaint}");
    output.stdout
}
