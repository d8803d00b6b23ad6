use pit_sim::arena::{Arena, Wave};
use pit_sim::body::{Kind, Stimulus};
use pit_sim::player::{Controls, MAX_HP};

use crate::arena::{kinds_in, wait, wait_until};
use crate::steps;

/// The attacks that she begins on a player who stands and takes them.
fn attacks(seed: u64) -> Vec<&'static str> {
    let mut arena = Arena::new(Wave::Duelist, seed);
    let mut states = Vec::from_iter(steps(200.0).map(|_| {
        arena.scene.player.hp = MAX_HP;
        arena.step(Controls::default());
        arena.others[0].states()[1]
    }));
    states.dedup();
    states.retain(|state| *state != "Stalk");
    states
}

#[test]
fn she_never_makes_one_attack_three_times_running_nor_six_without_a_whirl() {
    for seed in 0..3 {
        let attacks = attacks(seed);
        let most_running = attacks.chunk_by(|a, b| a == b).map(<[_]>::len).max();
        let most_missed = attacks.split(|it| *it == "Whirl").map(<[_]>::len).max();
        assert_eq!(
            (most_running, most_missed),
            (Some(2), Some(5)),
            "{attacks:?}"
        );
    }
}

#[test]
fn a_bash_turns_her_lunge_into_a_stagger() {
    let mut arena = Arena::new(Wave::Duelist, 0);
    wait_until(&mut arena, |arena| !kinds_in(arena, "Lunge").is_empty());
    let hp = arena.scene.player.hp;
    arena.others[0].body_mut().feel(Stimulus::Bashed);
    wait(&mut arena, 1.0);
    assert_eq!(kinds_in(&arena, "Stagger"), [Kind::Duelist]);
    assert_eq!(arena.scene.player.hp, hp);
}
