//! Shapes and text, measured in tiles.

use std::f32::consts::PI;

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use macroquad::shapes::{draw_ellipse, draw_line, draw_poly, draw_rectangle, draw_triangle};
use macroquad::text::{TextParams, draw_text_ex, measure_text};
use pit_sim::scene::Sweep;

use super::PIXELS_PER_TILE;

pub const NIGHT: Color = Color::from_hex(0x11_10_1a);
pub const BONE: Color = Color::from_hex(0xf2_ea_d8);
pub const STEEL: Color = Color::from_hex(0xa9_b4_c6);
pub const GOLD: Color = Color::from_hex(0xff_d1_66);
pub const FIRE: Color = Color::from_hex(0xff_7a_33);
pub const BLOOD: Color = Color::from_hex(0xf0_4a_55);
pub const LEAF: Color = Color::from_hex(0x7b_d8_8f);
pub const SKY: Color = Color::from_hex(0x5c_c8_ff);
pub const VIOLET: Color = Color::from_hex(0xb0_7c_ff);
pub const WOOD: Color = Color::from_hex(0x9a_6b_42);

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}

/// A number in `0..1` that looks random and is always the same for a place and a `salt`.
pub fn speckle(place: Vec2, salt: f32) -> f32 {
    ((place.dot(vec2(12.99, 78.23)) + salt * 37.7).sin() * 437.58).rem_euclid(1.0)
}

pub fn disc(at: Vec2, radius: f32, color: Color) {
    let sides = (10.0 + radius * 30.0).min(64.0);
    draw_poly(at.x, at.y, sides as u8, radius, 0.0, color);
}

pub fn glow(at: Vec2, radius: f32, color: Color) {
    for layer in 1..=5 {
        disc(
            at,
            radius * layer as f32 / 5.0,
            color.with_alpha(color.a * 0.06),
        );
    }
}

pub fn block(corner: Vec2, size: Vec2, color: Color) {
    draw_rectangle(corner.x, corner.y, size.x, size.y, color);
}

pub fn line(from: Vec2, to: Vec2, width: f32, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, color);
}

/// Part of a circle: `spread` radians to either side of the radius `reach`.
#[derive(Clone, Copy)]
pub struct Arc {
    pub middle: Vec2,
    pub reach: Vec2,
    pub spread: f32,
}

impl From<Sweep> for Arc {
    fn from(sweep: Sweep) -> Self {
        Self {
            middle: sweep.from,
            reach: sweep.reach,
            spread: sweep.spread,
        }
    }
}

impl Arc {
    pub fn circle(middle: Vec2, radius: f32) -> Self {
        Self {
            middle,
            reach: Vec2::X * radius,
            spread: PI,
        }
    }

    /// Points along it, a dash's length apart.
    pub fn points(self) -> Vec<Vec2> {
        let count = (self.spread * self.reach.length() * 6.0).ceil().max(8.0) as i32;
        let turn = |index| Vec2::from_angle(self.spread * index as f32 / count as f32);
        (-count..=count)
            .map(|index| self.middle + turn(index).rotate(self.reach))
            .collect()
    }

    pub fn stroke(self, width: f32, color: Color) {
        trace(&self.points(), 1, width, color);
    }

    pub fn dash(self, width: f32, color: Color) {
        trace(&self.points(), 2, width, color);
    }
}

/// Joins the points, drawing one segment in every `period`.
pub fn trace(points: &[Vec2], period: usize, width: f32, color: Color) {
    for pair in points.windows(2).step_by(period) {
        line(pair[0], pair[1], width, color);
    }
}

pub fn fan(middle: Vec2, rim: &[Vec2], color: Color) {
    for pair in rim.windows(2) {
        draw_triangle(middle, pair[0], pair[1], color);
    }
}

/// Draws in a creature's own frame, where `x` is ahead and `y` to its right.
#[derive(Clone, Copy)]
pub struct Pen {
    pub origin: Vec2,
    /// Its `x` axis, as long as its unit.
    pub ahead: Vec2,
}

type Point = (f32, f32);

impl Pen {
    pub fn at(self, point: Point) -> Vec2 {
        self.origin + self.ahead.rotate(point.into())
    }

    /// A pen for a limb that is joined at `joint` and turned by `angle`.
    pub fn limb(self, joint: Point, angle: f32) -> Self {
        Self {
            origin: self.at(joint),
            ahead: Vec2::from_angle(angle).rotate(self.ahead),
        }
    }

    pub fn disc(self, at: Point, radius: f32, color: Color) {
        disc(self.at(at), radius * self.ahead.length(), color);
    }

    pub fn oval(self, at: Point, radii: Point, color: Color) {
        let (at, radii) = (self.at(at), Vec2::from(radii) * self.ahead.length());
        let degrees = self.ahead.to_angle().to_degrees();
        draw_ellipse(at.x, at.y, radii.x, radii.y, degrees, color);
    }

    pub fn line(self, from: Point, to: Point, width: f32, color: Color) {
        line(
            self.at(from),
            self.at(to),
            width * self.ahead.length(),
            color,
        );
    }

    /// A polygon, all of which can be seen from its first corner.
    pub fn shape(self, corners: &[Point], color: Color) {
        let corners: Vec<_> = corners.iter().map(|&corner| self.at(corner)).collect();
        fan(corners[0], &corners[1..], color);
    }
}

/// A size of the built-in font, which is sharp at multiples of 16 pixels.
#[derive(Clone, Copy)]
pub enum Text {
    Small = 16,
    Medium = 32,
    Large = 64,
}

impl Text {
    pub fn width(self, text: &str) -> f32 {
        measure_text(text, None, self as u16, 1.0).width / PIXELS_PER_TILE
    }

    /// Writes from the left end of the baseline.
    pub fn write(self, text: &str, at: Vec2, color: Color) {
        let at = (at * PIXELS_PER_TILE).round() / PIXELS_PER_TILE;
        let style = TextParams {
            font_size: self as u16,
            font_scale: 1.0 / PIXELS_PER_TILE,
            color,
            ..TextParams::default()
        };
        draw_text_ex(text, at.x, at.y, style);
    }

    /// Writes on a dark plate, centred.
    pub fn label(self, text: &str, at: Vec2, color: Color) {
        let size = vec2(self.width(text), f32::from(self as u16) / PIXELS_PER_TILE);
        let plate = size + vec2(size.y * 0.7, 0.05);
        block(at - plate / 2.0, plate, NIGHT.with_alpha(0.75 * color.a));
        self.write(text, at + size * vec2(-0.5, 0.25), color);
    }
}
