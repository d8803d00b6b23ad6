//! Flagstones, shrines and ruins.

use macroquad::color::Color;
use macroquad::math::{IVec2, Vec2, vec2};
use pit_sim::map::{Tile, middle};
use pit_sim::scene::Scene;

use super::pen::{Arc, FIRE, GOLD, NIGHT, SKY, block, disc, glow, line, mix, speckle};

const FLAGSTONE: Color = Color::from_hex(0x2b_2a_3a);
const MOSS: Color = Color::from_hex(0x35_52_44);
const MASONRY: Color = Color::from_hex(0x66_63_7c);

pub fn floor(scene: &Scene) {
    for cell in scene.map.cells() {
        let (corner, tile) = (cell.as_vec2(), scene.map.tile(cell));
        let roll = |salt| speckle(corner, salt);
        let stone = mix(FLAGSTONE, MASONRY, roll(0.0) * 0.09);
        block(corner, Vec2::ONE, mix(stone, NIGHT, 0.3));
        block(corner + 0.025, Vec2::splat(0.95), stone);

        let spot = corner + vec2(roll(1.0), roll(2.0)) * 0.5 + 0.25;
        if tile == Tile::Shrine {
            let pulse = 0.22 + 0.05 * (scene.time * 2.0).sin();
            block(corner, Vec2::ONE, SKY.with_alpha(pulse));
            Arc::circle(middle(cell), 0.25).stroke(0.04, SKY.with_alpha(0.6));
        } else if roll(3.0) < 0.09 {
            for (offset, radius) in [(vec2(0.0, 0.0), 0.13), (vec2(0.15, 0.08), 0.08)] {
                disc(spot + offset, radius, mix(stone, MOSS, 0.7));
            }
        } else if roll(3.0) > 0.9 {
            let crack = mix(stone, NIGHT, 0.5);
            line(spot, spot + vec2(0.2, 0.12), 0.03, crack);
            line(spot, spot + vec2(-0.1, 0.22), 0.03, crack);
        }
    }
}

pub fn ruins(scene: &Scene) {
    let is_ruin = |cell| scene.map.tile(cell).is_ruin();
    let ruins: Vec<_> = scene.map.cells().filter(|&cell| is_ruin(cell)).collect();
    for cell in &ruins {
        block(cell.as_vec2() + 0.18, Vec2::ONE, NIGHT.with_alpha(0.4));
    }
    for &cell in &ruins {
        let corner = cell.as_vec2();
        let stone = mix(MASONRY, MOSS, speckle(corner, 4.0).powi(3) * 0.6);
        let height = if is_ruin(cell + IVec2::Y) { 1.0 } else { 0.7 };
        block(corner, Vec2::ONE, mix(stone, NIGHT, 0.55));

        let split = 0.3 + speckle(corner, 5.0) * 0.4;
        for (row, joint) in [(0.0, split), (0.5, 1.0 - split)] {
            for (left, width) in [(0.0, joint), (joint, 1.0 - joint)] {
                let brick = corner + vec2(left, row * height);
                let shade = mix(stone, NIGHT, speckle(brick, 6.0) * 0.25);
                block(brick + 0.02, vec2(width, height / 2.0) - 0.04, shade);
            }
        }
    }
    for &cell in &ruins {
        if !is_ruin(cell + IVec2::Y) && cell.x % 6 == 1 {
            torch(cell.as_vec2() + vec2(0.5, 0.85), scene.time);
        }
    }
}

fn torch(at: Vec2, time: f32) {
    let waver = 1.0 + 0.08 * (time * 9.0 + at.x).sin();
    glow(at, 1.7 * waver, FIRE.with_alpha(0.6));
    disc(at, 0.13 * waver, FIRE);
    disc(at, 0.07, GOLD);
}
