use glam::{Vec2, vec2};
use pit_sim::Outcome;
use pit_sim::lair::Lair;
use pit_sim::player::{Controls, MAX_HP};

use crate::{steps, towards};

/// In the open, a little off her round.
const BAIT: Vec2 = vec2(16.5, 8.5);

fn state(lair: &Lair) -> String {
    lair.brain.mind().state
}

/// Makes for `goal` until `done`, which must come within the minute.
#[track_caller]
fn walk_until(lair: &mut Lair, goal: Vec2, done: impl Fn(&Lair) -> bool) {
    for _ in steps(60.0) {
        if done(lair) {
            return;
        }
        lair.step(towards(goal, &lair.scene));
    }
    panic!("still waiting, with the dragon in {}", state(lair));
}

#[test]
fn a_scripted_player_lures_her_into_the_vortex_and_takes_the_egg() {
    for seed in 0..5 {
        let mut lair = Lair::new(seed);
        let (behind_vortex, egg) = (lair.vortex - vec2(4.0, 0.0), lair.egg);
        walk_until(&mut lair, BAIT, |lair| state(lair) == "Pursue");
        walk_until(&mut lair, behind_vortex, |lair| state(lair) == "Die");
        walk_until(&mut lair, egg, |lair| lair.outcome.is_some());
        assert_eq!(lair.outcome, Some(Outcome::Won));
    }
}

#[test]
fn a_player_who_stands_and_stares_is_burnt() {
    let mut lair = Lair::new(0);
    walk_until(&mut lair, BAIT, |lair| lair.outcome.is_some());
    assert_eq!(lair.outcome, Some(Outcome::Lost));
    assert_eq!(state(&lair), "Attack");
}

#[test]
fn the_shield_keeps_the_player_from_the_egg() {
    let mut lair = Lair::new(0);
    lair.scene.player.position = lair.egg + vec2(2.0, 0.0);
    for _ in steps(0.6) {
        lair.step(towards(lair.egg, &lair.scene));
    }
    assert_eq!((lair.outcome, lair.scene.player.hp), (None, MAX_HP - 1));
}

#[test]
fn left_alone_she_walks_her_round_in_order() {
    let mut lair = Lair::new(0);
    let mut visited = Vec::new();
    for _ in steps(28.0) {
        lair.step(Controls::default());
        visited.extend(lair.waypoint);
    }
    visited.dedup();
    assert_eq!(visited[..5], [0, 1, 2, 3, 0]);
}

#[test]
fn she_has_no_path_into_the_shrine_and_so_never_attacks() {
    let mut lair = Lair::new(0);
    lair.scene.player.position = lair.scene.map.place(b'S');
    lair.dragon.position = lair.scene.player.position - vec2(0.0, 2.5);
    lair.dragon.heading = Vec2::Y;
    for _ in steps(5.0) {
        lair.step(Controls::default());
        assert_eq!(state(&lair), "Pursue");
    }
    assert!(lair.brain.mind().can_attack.held);
}
