//! The player and the enemies of the arena, seen from above.

use std::f32::consts::TAU;

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use pit_sim::body::{Body, Kind};
use pit_sim::hazard::{MARK_RADIUS, WHIRL_RADIUS};
use pit_sim::player::Player;

use super::effects::{flame, warning};
use super::pen::{Arc, BLOOD, BONE, FIRE, GOLD, LEAF, NIGHT, Pen, SKY, STEEL, VIOLET, WOOD};
use super::pen::{disc, fan, glow, mix};

pub fn player(player: &Player, time: f32) {
    let pen = Pen {
        origin: player.position,
        ahead: player.heading * 0.45,
    };
    let blinks = (player.grace * 30.0).sin() > 0.0;
    glow(player.position, 1.6, SKY.with_alpha(0.5));
    figure(
        pen,
        if blinks { BONE } else { SKY },
        (time * 14.0).sin() * player.loudness,
    );
    sword(pen.limb((0.3, 0.8), -0.15), 1.4);
    pen.oval((0.6, -0.65), (0.2, 0.55), GOLD);
}

pub fn enemy(body: &Body, time: f32) {
    let pen = Pen {
        origin: body.position,
        ahead: body.heading * body.kind.radius(),
    };
    let color = if body.flash > 0.0 {
        BONE
    } else {
        livery(body.kind)
    };
    if !body.is_alive() {
        return remains(pen, color);
    }
    let stride = match body.clip {
        "walk" => (time * 8.0).sin(),
        "run" => (time * 16.0).sin(),
        _ => 0.0,
    };
    // The weapon is drawn back for as long as a blow is coming, so that it can be dodged.
    let wind_up = match body.clip {
        "melee" | "attack" | "swing" | "draw" | "aim" | "jump" | "throw" | "lunge" | "whirl"
            if body.clip_time < 0.5 =>
        {
            glow(body.position, body.kind.radius() * 2.6, BLOOD);
            body.clip_time * 2.0
        }
        _ => 0.0,
    };
    if wind_up > 0.0 && (matches!(body.clip, "melee" | "swing") || body.kind == Kind::Fighter) {
        let rim = Arc::from(body.blow()).points();
        fan(body.position, &rim, BLOOD.with_alpha(0.1 + 0.2 * wind_up));
    }
    if let Some(mark) = body.mark {
        warning(mark, MARK_RADIUS);
    }
    if body.kind != Kind::Turret {
        figure(pen, color, stride);
    }
    gear(pen, body.kind, color, wind_up);

    match body.clip {
        "dizzy" => {
            for star in 0..3 {
                let turn = Vec2::from_angle(time * 6.0 + star as f32 * TAU / 3.0);
                disc(body.position + turn * vec2(0.5, 0.3), 0.09, GOLD);
            }
        }
        "whirl" if body.clip_time < 0.9 => warning(body.position, WHIRL_RADIUS),
        "channel" => {
            glow(body.position, 3.0, LEAF);
            Arc::circle(body.position, body.clip_time.min(3.0)).dash(0.07, LEAF);
        }
        _ => {}
    }
}

fn livery(kind: Kind) -> Color {
    match kind {
        Kind::Grunt => mix(LEAF, WOOD, 0.5),
        Kind::Guard | Kind::Turret => STEEL,
        Kind::Brawler => FIRE,
        Kind::Archer => LEAF,
        Kind::Fighter => BLOOD,
        Kind::Mage => VIOLET,
        Kind::BlindMage => mix(VIOLET, BONE, 0.6),
        Kind::Troll => mix(LEAF, NIGHT, 0.3),
        Kind::Ghoul => mix(LEAF, STEEL, 0.6),
        Kind::Shaman => mix(GOLD, WOOD, 0.5),
        Kind::Soldier => mix(LEAF, WOOD, 0.7),
        Kind::Duelist => mix(BLOOD, BONE, 0.4),
        Kind::Boss | Kind::Dragon => mix(BLOOD, VIOLET, 0.35),
    }
}

fn figure(pen: Pen, color: Color, stride: f32) {
    let dark = mix(color, NIGHT, 0.5);
    disc(pen.origin + 0.08, pen.ahead.length(), NIGHT.with_alpha(0.4));
    for side in [-1.0, 1.0] {
        pen.oval((stride * side * 0.55, 0.4 * side), (0.4, 0.25), dark);
    }
    pen.oval((-0.1, 0.0), (0.72, 1.08), dark);
    pen.oval((-0.05, 0.0), (0.6, 0.98), color);
    pen.disc((0.1, 0.0), 0.56, dark);
    pen.disc((0.12, 0.0), 0.48, mix(color, BONE, 0.55));
    for side in [-1.0, 1.0] {
        pen.disc((0.38, 0.2 * side), 0.09, NIGHT);
    }
}

fn gear(pen: Pen, kind: Kind, color: Color, wind_up: f32) {
    let hand = pen.limb((0.3, 0.8), wind_up * 1.4 - 0.15);
    let dark = mix(color, NIGHT, 0.5);
    match kind {
        Kind::Grunt | Kind::Soldier => pen.line((0.2, 0.6), (1.6, 0.4), 0.3, STEEL),
        Kind::Guard => {
            pen.oval((0.8, 0.0), (0.22, 0.95), dark);
            for y in [-0.55, 0.0, 0.55] {
                pen.shape(&[(1.5, y), (0.85, y - 0.2), (0.85, y + 0.2)], BONE);
            }
        }
        Kind::Turret => {
            pen.disc((0.0, 0.0), 1.3, dark);
            pen.line((0.0, 0.0), (1.9, 0.0), 0.5, color);
            pen.disc((0.0, 0.0), 0.85, color);
            pen.disc((0.0, 0.0), 0.35, mix(NIGHT, BLOOD, 0.4 + wind_up * 0.6));
        }
        Kind::Brawler => {
            for side in [-1.0, 1.0] {
                pen.disc(
                    (0.8 - wind_up * 0.6, 0.8 * side),
                    0.42,
                    mix(color, BONE, 0.4),
                );
            }
        }
        Kind::Archer => {
            let bow = Arc {
                middle: pen.origin,
                reach: pen.ahead * 1.3,
                spread: 0.9,
            };
            bow.stroke(0.07, WOOD);
            for side in [-1.0, 1.0] {
                pen.line((0.8, side), (0.8 - wind_up * 0.5, 0.0), 0.06, BONE);
            }
        }
        Kind::Fighter => sword(hand, 1.6),
        Kind::Duelist => sword(hand, 2.4),
        Kind::Ghoul => {
            for y in [-0.95, -0.7, 0.7, 0.95] {
                pen.line((0.3, y), (1.3 - wind_up * 0.6, y * 0.8), 0.12, BONE);
            }
        }
        Kind::Mage | Kind::BlindMage | Kind::Shaman => {
            hand.line((-0.8, 0.0), (1.2, 0.0), 0.16, WOOD);
            flame(hand.at((1.3, 0.0)), 0.13 + wind_up * 0.12);
            if kind == Kind::BlindMage {
                pen.line((0.36, -0.45), (0.36, 0.45), 0.26, BLOOD);
            }
        }
        Kind::Troll => hand.disc((0.5, 0.0), 0.45, mix(STEEL, NIGHT, 0.3)),
        Kind::Boss | Kind::Dragon => {
            sword(hand, 1.9);
            for side in [-1.0, 1.0] {
                pen.shape(
                    &[(0.9, 0.75 * side), (0.25, 0.3 * side), (-0.1, 0.5 * side)],
                    GOLD,
                );
            }
        }
    }
}

fn sword(hand: Pen, length: f32) {
    hand.shape(
        &[
            (length, 0.0),
            (length - 0.3, 0.13),
            (0.1, 0.13),
            (0.1, -0.13),
            (length - 0.3, -0.13),
        ],
        BONE,
    );
    hand.line((0.15, -0.3), (0.15, 0.3), 0.15, GOLD);
}

fn remains(pen: Pen, color: Color) {
    pen.oval((0.0, 0.0), (1.2, 0.9), mix(color, NIGHT, 0.65));
    for side in [-0.5, 0.5] {
        pen.line((-0.5, side), (0.5, -side), 0.16, BONE.with_alpha(0.6));
    }
}
