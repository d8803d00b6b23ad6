//! The dragon, what she senses, and what she guards.

use std::f32::consts::TAU;

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use pit_sim::body::Body;
use pit_sim::brain::Mind;
use pit_sim::lair::{Lair, SHIELD_RADIUS, VORTEX_RADIUS};

use super::effects::flame;
use super::pen::{Arc, BLOOD, BONE, FIRE, GOLD, NIGHT, Pen, STEEL, Text, VIOLET, WOOD};
use super::pen::{disc, fan, glow, mix, trace};

const SCALES: Color = Color::from_hex(0xc9_38_3f);

/// What lies flat on the floor.
pub fn markings(lair: &Lair) {
    for (index, &at) in lair.waypoints.iter().enumerate() {
        let is_goal = lair.waypoint == Some(index);
        let color = if is_goal { BONE } else { STEEL.with_alpha(0.4) };
        Arc::circle(at, 0.32).stroke(0.05, color);
        Text::Small.write(&(index + 1).to_string(), at + vec2(-0.08, 0.1), color);
    }
    vortex(lair.vortex, lair.scene.time);
    if lair.shielded {
        senses(lair, &lair.brain.mind());
    }
}

pub fn inhabitants(lair: &Lair) {
    egg(lair);
    dragon(&lair.dragon, lair.scene.time);
}

/// Each latch twice: solid where it turns on, dashed where it turns off.
fn senses(lair: &Lair, mind: &Mind) {
    let Body {
        position, heading, ..
    } = lair.dragon;
    // The ruins cut her view short, so each outline stops where she stops seeing.
    let outline = |radius: f32, degrees: f32| -> Vec<Vec2> {
        let arc = Arc {
            middle: Vec2::ZERO,
            reach: heading * radius,
            spread: degrees.to_radians(),
        };
        let rays = arc.points().into_iter().map(Vec2::normalize_or_zero);
        rays.map(|ray| position + ray * lair.scene.map.view(position, ray, radius))
            .collect()
    };
    let shapes = [
        (GOLD, mind.sees, mind.cone.on, mind.cone.off),
        (BLOOD, mind.can_attack, 180.0, 180.0),
    ];
    for (color, latch, degrees_on, degrees_off) in shapes {
        for (radius, degrees, period) in [(latch.on, degrees_on, 1), (latch.off, degrees_off, 2)] {
            let rim = outline(radius, degrees);
            let is_in_force = latch.held == (period == 2);
            let strength = if is_in_force { 1.0 } else { 0.4 };
            fan(position, &rim, color.with_alpha(0.11 * strength * strength));
            let edge = color.with_alpha(0.8 * strength);
            let on_arc = |point: &Vec2| point.distance(position) > radius - 0.01;
            for run in rim.split(|point| !on_arc(point)) {
                trace(run, period, 0.05, edge);
            }
            if degrees < 180.0 {
                for end in [rim[0], rim[rim.len() - 1]] {
                    let count = (end.distance(position) * 6.0).ceil().max(1.0);
                    let along = |index| position.lerp(end, index as f32 / count);
                    let side: Vec<_> = (0..=count as u32).map(along).collect();
                    trace(&side, period, 0.05, edge);
                }
            }
        }
    }
}

fn vortex(at: Vec2, time: f32) {
    glow(at, VORTEX_RADIUS * 1.8, VIOLET);
    disc(at, VORTEX_RADIUS, mix(NIGHT, VIOLET, 0.15));
    for arm in 0..5 {
        let point = |step: u8| {
            let out = f32::from(step) / 20.0;
            let angle = arm as f32 * TAU / 5.0 + out * 4.0 + time * 2.5;
            at + Vec2::from_angle(angle) * out * VORTEX_RADIUS
        };
        let spiral: Vec<_> = (2..=20).map(point).collect();
        trace(&spiral, 1, 0.16, VIOLET.with_alpha(0.35));
        trace(&spiral, 1, 0.05, mix(VIOLET, BONE, 0.4));
    }
    disc(at, 0.25, NIGHT);
}

fn egg(lair: &Lair) {
    let (at, time) = (lair.egg, lair.scene.time);
    glow(at, 2.4, if lair.shielded { FIRE } else { GOLD });
    disc(at, 0.62, mix(WOOD, NIGHT, 0.55));
    Arc::circle(at, 0.58).dash(0.16, WOOD);
    let pen = Pen {
        origin: at,
        ahead: Vec2::NEG_Y,
    };
    pen.oval((0.05, 0.0), (0.45, 0.34), mix(BONE, GOLD, 0.35));
    for spot in [(0.25, 0.08), (0.0, -0.15), (-0.15, 0.12)] {
        pen.disc(spot, 0.06, SCALES);
    }
    if lair.shielded {
        for index in 0..22 {
            let angle = index as f32 * TAU / 22.0;
            let place = at + Vec2::from_angle(angle + time) * (SHIELD_RADIUS - 0.2);
            flame(place, 0.18 + 0.05 * (time * 8.0 + angle * 5.0).sin());
        }
    }
}

fn dragon(body: &Body, time: f32) {
    let sunk = if body.clip == "die" {
        body.clip_time / 1.5
    } else {
        0.0
    };
    if sunk >= 1.0 {
        return;
    }
    let pen = Pen {
        origin: body.position,
        ahead: Vec2::from_angle(sunk * sunk * 14.0).rotate(body.heading) * (1.0 - sunk),
    };
    let beat = match body.clip {
        "run" => time * 11.0,
        "walk" => time * 5.0,
        _ => time * 1.5,
    };
    let (dark, wing) = (mix(SCALES, NIGHT, 0.4), mix(SCALES, FIRE, 0.45));

    pen.oval((-0.15, 0.0), (1.1, 0.7), NIGHT.with_alpha(0.35));
    for joint in (0..12).rev().map(|joint| joint as f32) {
        let at = (
            -0.55 - joint * 0.12,
            (beat - joint * 0.4).sin() * joint * 0.028,
        );
        pen.disc(at, 0.27 - joint * 0.018, mix(SCALES, dark, joint / 14.0));
    }
    for side in [-1.0, 1.0] {
        let span = side * (1.35 + 0.25 * beat.sin());
        let (shoulder, wrist) = ((0.25, 0.2 * side), (0.55, span * 0.65));
        let tips = [
            (0.0, span * 1.15),
            (-0.55, span * 0.85),
            (-0.75, span * 0.35),
        ];
        pen.shape(
            &[
                wrist,
                tips[0],
                (-0.1, span * 0.85),
                tips[1],
                (-0.45, span * 0.55),
                tips[2],
                shoulder,
            ],
            wing,
        );
        for end in tips.into_iter().chain([shoulder]) {
            pen.line(wrist, end, 0.06, dark);
        }
    }
    pen.oval((0.0, 0.0), (0.7, 0.4), SCALES);
    pen.oval((0.65, 0.0), (0.35, 0.18), SCALES);
    pen.oval((1.0, 0.0), (0.33, 0.29), dark);
    pen.oval((1.28, 0.0), (0.27, 0.18), dark);
    pen.oval((1.0, 0.0), (0.29, 0.25), SCALES);
    pen.oval((1.28, 0.0), (0.23, 0.14), SCALES);
    for side in [-1.0, 1.0] {
        pen.shape(
            &[(0.6, 0.38 * side), (0.95, 0.23 * side), (0.86, 0.13 * side)],
            BONE,
        );
        pen.oval((1.1, 0.14 * side), (0.08, 0.05), GOLD);
        pen.disc((1.42, 0.06 * side), 0.025, NIGHT);
    }
    for x in [-0.55, -0.25, 0.05, 0.35] {
        pen.shape(&[(x - 0.15, 0.0), (x + 0.1, 0.1), (x + 0.1, -0.1)], dark);
    }
}
