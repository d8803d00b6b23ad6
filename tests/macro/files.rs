//! Machines in files: messages that lead to them, and rebuilds when they change.

use crate::game::Game;

const MAIN: &str = r#"fsm_runtime::fsm!("enemies/bat.fsm");

fn main() {
    let mut bat = Bat::new();
    bat.start(&bat::Inputs { near: false }, |_| {});
    print!("{:?} {}", bat.state(), bat.speed());
}
"#;

const BASE: &str = "abstract machine Flier {
    input near: bool
    param speed: f32 = 1.5
}
";

const BAT: &str = r#"import "base.fsm"

machine Bat extends Flier {
    state Roost { when near -> Swoop }
    state Swoop { after 1s -> Roost }
}
"#;

fn game(name: &str, base: &str, bat: &str) -> Game {
    let game = Game::new(name, MAIN);
    game.write("enemies/base.fsm", base);
    game.write("enemies/bat.fsm", bat);
    game
}

#[test]
fn a_constant_that_only_steers_a_sequence_is_in_use() {
    let swoop = "let dives = true  do { if dives { wait 1s } else { wait 2s }  -> Roost }";
    let game = game("constants", BASE, &BAT.replace("after 1s -> Roost", swoop));
    assert_eq!(game.cargo("run").unwrap(), "Roost 1.5");
}

#[test]
fn an_edit_to_a_file_or_its_import_rebuilds_the_game() {
    let game = game("edits", BASE, BAT);
    assert_eq!(game.cargo("run").unwrap(), "Roost 1.5");
    game.write("enemies/bat.fsm", &BAT.replace("Roost", "Hang"));
    assert_eq!(game.cargo("run").unwrap(), "Hang 1.5");
    game.write("enemies/base.fsm", &BASE.replace("1.5", "2.5"));
    assert_eq!(game.cargo("run").unwrap(), "Hang 2.5");
}

#[test]
fn each_mistake_is_one_error_with_its_place_and_line() {
    let bat = BAT.replace("-> Swoop", "-> Swop").replace("1s", "1");
    let game = game("mistakes", &BASE.replace("1.5", "true"), &bat);
    insta::assert_snapshot!(game.cargo("run").unwrap_err());

    game.write("enemies/base.fsm", BASE);
    game.write("enemies/bat.fsm", BAT);
    assert_eq!(game.cargo("run").unwrap(), "Roost 1.5");
}

#[test]
fn a_missing_file_is_one_error() {
    let game = Game::new("missing", MAIN);
    let said = game.cargo("run").unwrap_err();
    assert!(said.contains("enemies/bat.fsm"), "{said}");
    assert!(said.contains("due to 1 previous error"), "{said}");
}

#[test]
fn a_file_as_windows_saves_it_is_the_same() {
    let saved = |text: &str| {
        format!(
            "\u{feff}{}",
            text.replace('\n', "\r\n").replace("    ", "\t")
        )
    };
    let game = game("windows", &saved(BASE), &saved(BAT));
    assert_eq!(game.cargo("run").unwrap(), "Roost 1.5");
}

#[test]
fn a_failing_test_block_fails_cargo_test_at_its_line() {
    let test = "test \"swoops\" for Bat {\n    tick\n    expect in(Swoop)\n}\n";
    let game = game("failing", BASE, &format!("{BAT}{test}"));
    let said = game.cargo("test").unwrap_err();
    assert!(said.contains("enemies/bat.fsm:9:5"), "{said}");
    assert!(said.contains("expect in(Swoop)"), "{said}");
}

#[test]
fn a_failure_in_a_repeat_names_its_round_under_cargo_test() {
    let counter = "machine Counter { var time: duration  update { time += dt } }
        test \"counts\" for Counter {
            rate 10
            repeat 5 { repeat 3 { tick  expect time < 0.6s } }
        }";
    let game = game("repeating", BASE, &format!("{BAT}{counter}"));
    let said = game.cargo("test").unwrap_err();
    let failure = "`expect time < 0.6s` does not hold in round 3 of 3, within round 2 of 5";
    assert!(said.contains(failure), "{said}");
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn a_design_bug_is_a_warning_and_the_game_still_runs() {
    let bat = BAT.replace("after 1s", "when near");
    let game = game("warning", BASE, &bat);
    insta::assert_snapshot!(game.cargo("run").unwrap());

    let allowed = bat.replace("machine Bat", "#[allow(oscillation)]\nmachine Bat");
    game.write("enemies/bat.fsm", &allowed);
    assert_eq!(game.cargo("run").unwrap(), "Roost 1.5");
}
