//! Fire, missiles and blows.

use macroquad::math::Vec2;
use pit_sim::body::Stimulus;
use pit_sim::hazard::{Missile, Shot};
use pit_sim::scene::{SWEEP_LIFE, Scene};

use super::pen::{Arc, BLOOD, BONE, FIRE, GOLD, LEAF, NIGHT, Pen, STEEL, VIOLET, WOOD};
use super::pen::{disc, fan, glow, mix};

pub fn pools(scene: &Scene) {
    for pool in &scene.pools {
        if pool.fuse > 0.0 {
            warning(pool.position, pool.radius);
            continue;
        }
        let strength = (pool.life * 5.0).min(1.0);
        glow(pool.position, pool.radius * 1.6, FIRE.with_alpha(strength));
        disc(
            pool.position,
            pool.radius,
            mix(FIRE, BLOOD, 0.5).with_alpha(0.4 * strength),
        );
        for index in (0..14).map(|index| index as f32) {
            // The golden angle spreads the flames evenly.
            let offset = Vec2::from_angle(index * 2.4) * (index / 17.0).sqrt() * pool.radius;
            let size = 0.14 + 0.06 * (scene.time * 9.0 + index * 1.7).sin();
            flame(pool.position + offset, size * strength);
        }
    }
}

/// Ground that is about to hurt.
pub fn warning(at: Vec2, radius: f32) {
    disc(at, radius, BLOOD.with_alpha(0.2));
    Arc::circle(at, radius).stroke(0.06, BLOOD);
}

pub fn in_the_air(scene: &Scene) {
    scene.shots.iter().for_each(shot);
    for (sweep, age) in &scene.sweeps {
        let color = match sweep.stimulus {
            None | Some(Stimulus::Mauled { .. } | Stimulus::Warned) => BLOOD,
            Some(Stimulus::Bashed) => GOLD,
            Some(Stimulus::Called(_) | Stimulus::Healed) => LEAF,
            Some(_) => BONE,
        };
        let spent = age / SWEEP_LIFE;
        let arc = Arc {
            reach: sweep.reach * (0.65 + 0.3 * spent.sqrt()),
            ..Arc::from(*sweep)
        };
        fan(
            sweep.from,
            &arc.points(),
            color.with_alpha(0.2 * (1.0 - spent)),
        );
        arc.stroke(0.16 * (1.0 - spent), color.with_alpha(1.0 - spent));
    }
}

pub fn flame(at: Vec2, radius: f32) {
    disc(at, radius * 1.5, BLOOD.with_alpha(0.25));
    disc(at, radius, FIRE.with_alpha(0.85));
    disc(at, radius * 0.55, GOLD);
}

fn shot(shot: &Shot) {
    let pen = Pen {
        origin: shot.position,
        ahead: shot.heading,
    };
    match shot.missile {
        Missile::Bullet => {
            pen.line((-0.5, 0.0), (0.0, 0.0), 0.1, GOLD.with_alpha(0.4));
            pen.disc((0.0, 0.0), 0.12, GOLD);
        }
        Missile::Arrow => {
            pen.line((-0.6, 0.0), (0.0, 0.0), 0.06, mix(WOOD, BONE, 0.4));
            pen.shape(&[(0.2, 0.0), (-0.05, 0.1), (-0.05, -0.1)], BONE);
        }
        Missile::Flame => {
            let size = (0.4 - shot.range * 0.08).max(0.1) * (shot.range * 2.0 + 0.4).min(1.0);
            flame(pen.at((-0.3, 0.0)), size * 0.8);
            flame(shot.position, size);
        }
        Missile::Fireball => {
            Arc::circle(pen.at((shot.range, 0.0)), 0.5).dash(0.05, FIRE);
            for (x, size) in [(-0.55, 0.1), (-0.3, 0.18), (0.0, 0.28)] {
                flame(pen.at((x, 0.0)), size);
            }
        }
        Missile::Boulder => {
            pen.disc((0.0, 0.0), 0.36, mix(STEEL, NIGHT, 0.45));
            pen.limb((0.0, 0.0), shot.range * 2.0)
                .disc((0.08, 0.0), 0.24, mix(STEEL, NIGHT, 0.2));
        }
        Missile::Orb => {
            pen.disc((0.0, 0.0), 0.26, VIOLET.with_alpha(0.5));
            pen.disc((0.0, 0.0), 0.15, mix(VIOLET, BONE, 0.6));
        }
    }
}
