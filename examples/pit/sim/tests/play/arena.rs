use fsm_examples::Squad;
use glam::{Vec2, vec2};
use pit_sim::Outcome;
use pit_sim::arena::{Arena, Enemy, Foe, Wave};
use pit_sim::body::{Kind, Stimulus};
use pit_sim::hazard::MARK_RADIUS;
use pit_sim::player::{Controls, MAX_HP};

use crate::{steps, towards};

fn member(arena: &mut Arena, kind: Kind) -> &mut Enemy<Squad> {
    let mut squad = arena.squad.iter_mut();
    squad.find(|member| member.body.kind == kind).unwrap()
}

pub fn kinds_in(arena: &Arena, state: &str) -> Vec<Kind> {
    let foes = arena.foes().filter(|foe| foe.states().contains(&state));
    foes.map(|foe| foe.body().kind).collect()
}

pub fn wait(arena: &mut Arena, seconds: f32) {
    steps(seconds).for_each(|_| arena.step(Controls::default()));
}

#[track_caller]
pub fn wait_until(arena: &mut Arena, done: impl Fn(&Arena) -> bool) {
    let came = steps(20.0).any(|_| {
        arena.step(Controls::default());
        done(arena)
    });
    assert!(came, "it never happened");
}

/// One member of the squad, with the player that far in front of it.
fn duel(kind: Kind, distance: f32) -> Arena {
    let mut arena = Arena::new(Wave::Squad, 0);
    arena.squad.retain(|member| member.body.kind == kind);
    arena.scene.player.position = arena.squad[0].body.position - vec2(distance, 0.0);
    arena
}

/// The squad a moment after the troll's call, with the Fighter and the blind Mage wounded.
fn called() -> Arena {
    let mut arena = Arena::new(Wave::Squad, 0);
    for kind in [Kind::Fighter, Kind::BlindMage] {
        member(&mut arena, kind).body.feel(Stimulus::Damaged(2));
    }
    wait_until(&mut arena, |arena| !kinds_in(arena, "Summon").is_empty());
    wait(&mut arena, 0.1);
    arena
}

fn wounded(arena: &Arena) -> usize {
    let bodies = arena.foes().map(|foe| foe.body());
    bodies.filter(|body| body.hp < body.kind.max_hp()).count()
}

#[test]
fn only_wounded_allies_answer_the_troll_and_they_are_healed() {
    let mut arena = called();
    assert_eq!(
        kinds_in(&arena, "RespondToCall"),
        [Kind::Fighter, Kind::BlindMage]
    );
    wait(&mut arena, 2.8);
    assert_eq!(wounded(&arena), 2);
    wait(&mut arena, 0.3);
    assert_eq!(wounded(&arena), 0);
    assert_eq!(kinds_in(&arena, "RespondToCall"), []);
}

#[test]
fn allies_leave_unhealed_if_the_troll_is_bashed() {
    let mut arena = called();
    member(&mut arena, Kind::Troll).body.feel(Stimulus::Bashed);
    wait(&mut arena, 4.0);
    assert_eq!(wounded(&arena), 2);
    assert_eq!(kinds_in(&arena, "RespondToCall"), []);
}

/// Whether the Fighter gets out of its stun, when bashed at this interval.
fn fighter_recovers(interval: f32) -> bool {
    let mut arena = duel(Kind::Fighter, 1.2);
    (0..5).any(|_| {
        arena.step(Controls {
            bash: true,
            ..Controls::default()
        });
        steps(interval).any(|_| {
            let beside = arena.squad[0].body.position - vec2(1.0, 0.0);
            arena.step(towards(beside, &arena.scene));
            arena.scene.player.heading = Vec2::X;
            !arena.squad[0].machine.in_stunned()
        })
    })
}

#[test]
fn a_bash_in_time_keeps_the_fighter_stunned() {
    assert!(!fighter_recovers(1.4));
    assert!(fighter_recovers(1.6));
}

#[test]
fn the_fighter_catches_a_player_who_runs() {
    let mut arena = duel(Kind::Fighter, 3.0);
    let caught = steps(3.0).any(|_| {
        arena.step(towards(vec2(1.5, 8.5), &arena.scene));
        arena.squad[0].machine.in_attack()
    });
    assert!(caught);
}

#[test]
fn a_fireball_can_be_side_stepped_and_leaves_a_burning_pool() {
    let mut arena = duel(Kind::Mage, 5.0);
    let target = arena.scene.player.position;
    wait_until(&mut arena, |arena| !arena.scene.shots.is_empty());
    for _ in steps(1.0) {
        arena.step(towards(target + vec2(0.0, 2.0), &arena.scene));
    }
    assert_eq!(arena.scene.player.hp, MAX_HP);
    assert!(arena.scene.pools[0].position.distance(target) < 0.2);
    for _ in steps(0.5) {
        arena.step(towards(target, &arena.scene));
    }
    assert_eq!(arena.scene.player.hp, MAX_HP - 1);
}

#[test]
fn a_boulder_hurts_more_and_leaves_nothing() {
    let mut arena = duel(Kind::Troll, 5.0);
    wait_until(&mut arena, |arena| arena.scene.player.hp < MAX_HP);
    assert_eq!(arena.scene.player.hp, MAX_HP - 2);
    assert!(arena.scene.pools.is_empty());
}

#[test]
fn the_blind_mage_hears_a_run_but_not_a_sneak() {
    for sneak in [true, false] {
        let mut arena = duel(Kind::BlindMage, 4.0);
        for _ in steps(0.3) {
            arena.step(Controls {
                walk: Vec2::NEG_Y,
                sneak,
                ..Controls::default()
            });
        }
        assert_eq!(arena.squad[0].machine.in_patrol(), sneak);
    }
}

#[test]
fn a_blow_from_full_health_to_five_percent_runs_each_entrance_once() {
    let mut arena = Arena::new(Wave::Boss, 0);
    wait(&mut arena, 0.5);
    let blow = Kind::Boss.max_hp() * 95 / 100;
    arena.others[0].body_mut().feel(Stimulus::Damaged(blow));
    wait(&mut arena, 2.0);
    let announced = arena.scene.announcements.iter().map(|(text, _)| text);
    assert_eq!(
        Vec::from_iter(announced),
        ["The Boss", "Phase 1", "Phase 2", "Phase 3"]
    );
}

#[test]
fn every_wave_beats_a_player_who_does_not_fight() {
    for wave in Wave::ALL {
        let mut arena = Arena::new(wave, 0);
        for _ in steps(60.0) {
            arena.step(towards(vec2(20.5, 8.5), &arena.scene));
        }
        assert_eq!(arena.outcome, Some(Outcome::Lost), "{wave:?}");
    }
}

/// Walks up to the nearest enemy and holds both buttons down.
fn hack(arena: &Arena) -> Controls {
    let at = arena.scene.player.position;
    let standing = arena.foes().map(Foe::body).filter(|body| !body.felled);
    let prey = (standing.map(|body| body.position))
        .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
        .unwrap_or(at);
    let distance = prey.distance(at);
    Controls {
        swing: distance < 2.0,
        bash: distance < 2.0,
        ..towards(if distance < 1.9 { at } else { prey }, &arena.scene)
    }
}

/// The same, but gets out of pools and away from blows that are coming.
fn fence(arena: &Arena) -> Controls {
    let at = arena.scene.player.position;
    let pools = (arena.scene.pools.iter()).map(|pool| (pool.position, pool.radius + 0.3));
    let blows = arena
        .foes()
        .map(Foe::body)
        .filter_map(|body| match (body.kind, body.clip) {
            (Kind::Shaman, _) => body.mark.map(|mark| (mark, MARK_RADIUS + 0.3)),
            (Kind::Ghoul, "melee") if body.clip_time < 0.55 => Some((body.position, 1.9)),
            (_, "swing") if body.clip_time < 0.6 => Some((body.position, 3.1)),
            (_, "whirl") if body.clip_time < 1.0 => Some((body.position, 3.1)),
            (_, "cast") => Some((body.position, 3.9)),
            _ => None,
        });
    let danger = (pools.chain(blows)).find(|(middle, radius)| middle.distance(at) < *radius);
    Controls {
        walk: danger.map_or(hack(arena).walk, |(middle, _)| {
            (at - middle).try_normalize().unwrap_or(Vec2::Y)
        }),
        ..hack(arena)
    }
}

/// How far a style of play gets.
fn career(style: fn(&Arena) -> Controls, seed: u64) -> (Wave, Option<Outcome>) {
    let mut arena = Arena::new(Wave::Sentries, seed);
    for _ in steps(300.0) {
        arena.step(style(&arena));
    }
    (arena.wave, arena.outcome)
}

#[test]
fn a_player_who_dodges_wins_the_arena_and_one_who_only_hacks_falls_to_the_boss() {
    for seed in 0..2 {
        assert_eq!(career(fence, seed), (Wave::Boss, Some(Outcome::Won)));
        assert_eq!(career(hack, seed), (Wave::Boss, Some(Outcome::Lost)));
    }
}
