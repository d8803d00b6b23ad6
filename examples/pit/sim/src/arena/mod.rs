//! The arena: every other enemy, in waves.

mod duelist;
mod enemy;
mod mind;
mod monster;
mod soldier;
mod wave;
mod wiring;

use fsm_examples::{Archer, BlindMage, Boss, Brawler, Fighter, Grunt, Guard, Mage, Troll, Turret};
use fsm_examples::{Duelist, Ghoul, Monster, Platformer, Shaman, Soldier, Squad};
use glam::Vec2;

pub use self::enemy::{Enemy, Foe, Wiring};
pub use self::mind::{Mind, Turn};
pub use self::wave::Wave;
use crate::body::{Body, Kind, Stimulus};
use crate::map::{Map, Tile, keep_off};
use crate::player::{Controls, MAX_HP};
use crate::scene::{ATTACK_SLOTS, PLAYER, Scene, Sighting, Sweep};
use crate::{DT, Outcome, count_down};

/// How far the sword and the shield reach.
const REACH: f32 = 2.1;

/// The second level.
pub struct Arena {
    /// The ground, the player and the hazards.
    pub scene: Scene,
    /// The wave being fought.
    pub wave: Wave,
    /// Four different machines in one `Vec`, unboxed, since they extend one base.
    pub squad: Vec<Enemy<Squad>>,
    /// The enemies that have nothing in common but [`Wiring`].
    pub others: Vec<Box<dyn Foe>>,
    /// Seconds until the shield can bash again.
    pub shield_rest: f32,
    /// How the level ended, once it has.
    pub outcome: Option<Outcome>,
    sword_rest: f32,
    /// Seconds since the wave was beaten.
    lull: f32,
    seed: u64,
}

impl Arena {
    /// The arena as a wave begins.
    pub fn new(wave: Wave, seed: u64) -> Self {
        let mut arena = Self {
            scene: Scene::new(Map::new(include_str!("../../levels/arena.txt"))),
            wave,
            squad: Vec::new(),
            others: Vec::new(),
            shield_rest: 0.0,
            outcome: None,
            sword_rest: 0.0,
            lull: 0.0,
            seed,
        };
        arena.begin(wave);
        arena
    }

    /// Every enemy of this wave.
    pub fn foes(&self) -> impl Iterator<Item = &dyn Foe> {
        let squad = self.squad.iter().map(|enemy| enemy as &dyn Foe);
        squad.chain(self.others.iter().map(|foe| &**foe))
    }

    /// Lets one step pass.
    pub fn step(&mut self, controls: Controls) {
        if self.outcome.is_some() {
            return;
        }
        self.scene.step(controls);
        self.wield(controls);
        self.take_roll();
        for member in &mut self.squad {
            member.drive(&mut self.scene);
        }
        for foe in &mut self.others {
            foe.drive(&mut self.scene);
        }
        self.collide();
        // These two have no state for death; the game just takes them away.
        self.others.retain(|foe| {
            foe.body().is_alive() || !matches!(foe.body().kind, Kind::Guard | Kind::Turret)
        });
        self.judge();
    }

    fn begin(&mut self, wave: Wave) {
        let mut id = PLAYER;
        let mut at = |kind, sign| {
            id += 1;
            Body::new(id, kind, self.scene.map.place(sign))
        };
        // Enemies of one kind would act in step if they shared a seed.
        let seed = |sign: u8| self.seed.wrapping_add(sign.into());
        self.squad.clear();
        self.others = match wave {
            Wave::Sentries => vec![
                foe(Grunt::new(), at(Kind::Grunt, b'1')),
                foe(Turret::new(), at(Kind::Turret, b'2')),
                foe(Guard::new(), at(Kind::Guard, b'3')),
            ],
            Wave::Duo => {
                let (mut brawler, mut archer) = (Brawler::new(), Archer::new());
                brawler.set_min_range(5.0);
                brawler.set_stun_resistance(7);
                archer.set_min_range(7.0);
                archer.set_max_range(10.0);
                archer.set_stun_resistance(4);
                vec![
                    foe(Platformer::Brawler(brawler), at(Kind::Brawler, b'4')),
                    foe(Platformer::Archer(archer), at(Kind::Archer, b'2')),
                ]
            }
            Wave::Squad => {
                self.squad = vec![
                    Enemy::new(Squad::Fighter(Fighter::new()), at(Kind::Fighter, b'4')),
                    Enemy::new(Squad::Mage(Mage::new()), at(Kind::Mage, b'1')),
                    Enemy::new(
                        Squad::BlindMage(BlindMage::new()),
                        at(Kind::BlindMage, b'3'),
                    ),
                    Enemy::new(
                        Squad::Troll(Troll::seeded(self.seed)),
                        at(Kind::Troll, b'2'),
                    ),
                ];
                Vec::new()
            }
            Wave::Monsters => vec![
                foe(
                    Monster::Ghoul(Ghoul::seeded(seed(b'1'))),
                    at(Kind::Ghoul, b'1'),
                ),
                foe(
                    Monster::Ghoul(Ghoul::seeded(seed(b'3'))),
                    at(Kind::Ghoul, b'3'),
                ),
                foe(
                    Monster::Shaman(Shaman::seeded(seed(b'2'))),
                    at(Kind::Shaman, b'2'),
                ),
            ],
            Wave::Soldiers => (b"123".iter())
                .map(|&sign| foe(Soldier::seeded(seed(sign)), at(Kind::Soldier, sign)))
                .collect(),
            Wave::Duelist => vec![foe(Duelist::seeded(self.seed), at(Kind::Duelist, b'4'))],
            Wave::Boss => vec![foe(Boss::seeded(self.seed), at(Kind::Boss, b'4'))],
        };
        (self.wave, self.lull) = (wave, 0.0);
        self.scene.player.hp = MAX_HP;
        self.scene.free_slots = ATTACK_SLOTS;
        self.scene.announce(format!("The {wave:?}"));
    }

    fn take_roll(&mut self) {
        let sightings = self.foes().map(Foe::body).map(|body| Sighting {
            id: body.id,
            kind: body.kind,
            position: body.position,
            is_alive: body.is_alive(),
        });
        self.scene.roster = sightings.collect();
    }

    fn wield(&mut self, controls: Controls) {
        count_down(&mut self.sword_rest);
        count_down(&mut self.shield_rest);
        let stimulus = if controls.bash && self.shield_rest == 0.0 {
            self.shield_rest = 1.0;
            Stimulus::Bashed
        } else if controls.swing && self.sword_rest == 0.0 {
            self.sword_rest = 0.4;
            Stimulus::Damaged(1)
        } else {
            return;
        };
        // Arrow keys are too coarse to aim with, so a blow turns to whoever is nearest.
        let aim = (self.foes().map(Foe::body))
            .filter(|body| body.is_alive() && body.distance(&self.scene) <= REACH)
            .map(|body| -body.to_player(&self.scene))
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        let player = &mut self.scene.player;
        player.heading = aim.and_then(Vec2::try_normalize).unwrap_or(player.heading);
        player.loudness = 1.0;
        let sweep = Sweep {
            from: player.position,
            reach: player.heading * REACH,
            spread: 1.3,
            stimulus: Some(stimulus),
        };
        self.scene.sweep(sweep);
    }

    /// Settles what this step's spells, sweeps and touches do, and keeps bodies out of each other.
    fn collide(&mut self) {
        let squad = self.squad.iter_mut().map(|member| &mut member.body);
        let others = self.others.iter_mut().map(|foe| foe.body_mut());
        let mut bodies: Vec<_> = squad.chain(others).collect();
        let scene = &mut self.scene;
        for (id, stimulus) in scene.mail.drain(..) {
            let addressed = bodies.iter_mut().filter(|body| body.id == id);
            addressed.for_each(|body| body.feel(stimulus));
        }
        bodies.retain(|body| body.is_alive());

        for index in 0..bodies.len() {
            let (body, rest) = bodies[index..].split_first_mut().expect("in range");
            for (sweep, _) in scene.sweeps.iter().filter(|(_, age)| *age == 0.0) {
                strike(sweep, body);
            }
            let (player, touching) = (scene.player.position, body.kind.radius() + 0.4);
            if body.distance(scene) < touching {
                body.feel(Stimulus::Touched);
                let push = keep_off(player, body.position, touching) - player;
                scene.player.position = scene.map.slide(player, push, Tile::is_ruin);
            }
            let free = rest.iter().fold(body.position, |at, other| {
                keep_off(at, other.position, body.kind.radius() + other.kind.radius())
            });
            let free = keep_off(free, scene.player.position, touching);
            body.shift(free - body.position, &scene.map);
        }
    }

    fn judge(&mut self) {
        // The Grunt always comes back, so bringing each enemy down once is enough.
        if self.foes().all(|foe| foe.body().felled) {
            self.lull += DT;
        }
        if self.scene.player.hp == 0 {
            self.outcome = Some(Outcome::Lost);
        } else if self.lull > 1.5 {
            match self.wave.next() {
                Some(wave) => self.begin(wave),
                None => self.outcome = Some(Outcome::Won),
            }
        }
    }
}

fn foe(machine: impl Wiring + 'static, body: Body) -> Box<dyn Foe> {
    Box::new(Enemy::new(machine, body))
}

/// Applies a sweep to a body, unless it misses or is that body's own.
fn strike(sweep: &Sweep, body: &mut Body) {
    let away = body.position - sweep.from;
    let is_own = match sweep.stimulus {
        Some(Stimulus::Mauled { by, .. }) => by == body.id,
        _ => away == Vec2::ZERO,
    };
    let Some(stimulus) = sweep
        .stimulus
        .filter(|_| !is_own && sweep.covers(body.position))
    else {
        return;
    };
    let force = match stimulus {
        Stimulus::Damaged(_) | Stimulus::Mauled { .. } => 0.15,
        Stimulus::Bashed => 0.3,
        _ => 0.0,
    };
    body.shove += away.normalize_or_zero() * force / body.kind.radius();
    body.feel(stimulus);
}
