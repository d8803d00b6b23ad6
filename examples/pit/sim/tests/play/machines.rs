use fsm_examples::{Boss, Fighter, Grunt, Mage, Squad, Troll, Turret};
use glam::vec2;
use pit_sim::arena::{Arena, Enemy, Foe, Turn, Wave, Wiring};
use pit_sim::body::{Body, Kind};

use crate::steps;

/// The states of any machine after a moment within a sword's length of the player.
fn meet<M: Wiring>(machine: M, kind: Kind) -> Vec<&'static str> {
    let mut scene = Arena::new(Wave::Sentries, 0).scene;
    let body = Body::new(1, kind, scene.player.position + vec2(1.2, 0.0));
    let mut enemy = Enemy::new(machine, body);
    steps(0.2).for_each(|_| enemy.drive(&mut scene));
    enemy.states()
}

#[test]
fn one_generic_function_drives_three_machines() {
    assert_eq!(meet(Grunt::new(), Kind::Grunt), ["Alive", "Attack"]);
    assert_eq!(meet(Turret::new(), Kind::Turret), ["Shooting"]);
    assert_eq!(
        meet(Boss::seeded(0), Kind::Boss)[..3],
        ["Alive", "Calm", "Attacking"]
    );
}

#[test]
fn one_vec_holds_the_whole_squad() {
    let mut squad = vec![
        Squad::Fighter(Fighter::new()),
        Squad::Mage(Mage::new()),
        Squad::Troll(Troll::seeded(0)),
    ];
    let inputs = fsm_examples::squad::Inputs {
        distance: 5.0,
        noise: 0.0,
        wounded: false,
    };
    let mut scene = Arena::new(Wave::Squad, 0).scene;
    let mut turn = Turn {
        body: &Body::new(1, Kind::Fighter, scene.player.position + vec2(1.2, 0.0)),
        scene: &mut scene,
        actions: Vec::new(),
    };
    for member in &mut squad {
        member.tick(pit_sim::STEP, &inputs, &mut turn);
    }
    assert_eq!(
        Vec::from_iter(squad.iter().map(Squad::speed)),
        [5.5, 3.0, 2.0]
    );
}
