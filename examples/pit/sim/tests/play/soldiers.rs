use std::collections::BTreeSet;

use glam::vec2;
use pit_sim::arena::{Arena, Wave};
use pit_sim::player::MAX_HP;
use pit_sim::scene::ATTACK_SLOTS;

use crate::arena::kinds_in;
use crate::{steps, towards};

#[test]
fn the_soldiers_share_two_slots_and_run_their_schedules() {
    let mut arena = Arena::new(Wave::Soldiers, 0);
    let (mut attackers, mut schedules) = (BTreeSet::new(), BTreeSet::new());
    for _ in steps(60.0) {
        arena.scene.player.hp = MAX_HP;
        arena.step(towards(vec2(18.5, 8.5), &arena.scene));
        let attacking = kinds_in(&arena, "Attack").len() as u32;
        assert_eq!(attacking + arena.scene.free_slots, ATTACK_SLOTS);
        attackers.insert(attacking);
        schedules.extend(arena.foes().flat_map(|foe| foe.states()));
    }
    assert_eq!(Vec::from_iter(attackers), [0, 1, 2]);
    for schedule in [
        "Alarm",
        "Burst",
        "Grenade",
        "Flank",
        "TakeCover",
        "Retire",
        "Reload",
    ] {
        assert!(
            schedules.contains(schedule),
            "{schedule} is not in {schedules:?}"
        );
    }
}
