use glam::vec2;
use pit_sim::arena::{Arena, Wave};
use pit_sim::body::{Kind, Stimulus};

use crate::arena::{kinds_in, wait, wait_until};

#[test]
fn the_shaman_raises_a_dead_ghoul() {
    let mut arena = Arena::new(Wave::Monsters, 0);
    arena.scene.player.position = vec2(15.5, 8.5);
    let full = Kind::Ghoul.max_hp();
    arena.others[0].body_mut().feel(Stimulus::Damaged(full));
    wait_until(&mut arena, |arena| {
        kinds_in(arena, "Ritual") == [Kind::Shaman]
    });
    assert_eq!(kinds_in(&arena, "Dead"), [Kind::Ghoul]);
    wait_until(&mut arena, |arena| kinds_in(arena, "Rise") == [Kind::Ghoul]);
    assert_eq!(arena.others[0].body().hp, full);
}

#[test]
fn a_ghoul_that_another_has_clawed_fights_it_to_the_death() {
    let mut arena = Arena::new(Wave::Monsters, 0);
    arena.others.truncate(2);
    let by = arena.others[1].body().id;
    arena.others[0]
        .body_mut()
        .feel(Stimulus::Mauled { damage: 1, by });
    wait_until(&mut arena, |arena| !kinds_in(arena, "Dead").is_empty());
    wait(&mut arena, 2.0);
    assert_eq!(kinds_in(&arena, "Hunt"), []);
}
