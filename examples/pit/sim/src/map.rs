//! The ground: what blocks sight and movement, and how to get round it.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, ivec2, vec2};

/// Half the width that any creature needs.
const GIRTH: f32 = 0.4;
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// One square of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    /// Open to all.
    Floor,
    /// Blocks everything, sight included.
    Ruin,
    /// Only the player can enter.
    Shrine,
}

impl Tile {
    /// Whether it stops the player, and sight.
    pub fn is_ruin(self) -> bool {
        self == Self::Ruin
    }

    /// Whether it stops enemies and their shots.
    pub fn bars_enemies(self) -> bool {
        self != Self::Floor
    }
}

/// A level's ground, as text: `#` is a ruin, `S` a shrine, and other signs mark places.
pub struct Map {
    rows: Vec<&'static [u8]>,
}

impl Map {
    /// Reads one of the files in `levels/`.
    pub fn new(text: &'static str) -> Self {
        Self {
            rows: text.lines().map(str::as_bytes).collect(),
        }
    }

    /// Every square, row by row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        (self.rows.iter().zip(0..))
            .flat_map(|(row, y)| row.iter().zip(0..).map(move |(_, x)| ivec2(x, y)))
    }

    /// The middle of the square that bears `sign`.
    ///
    /// # Panics
    /// If the level has no such sign.
    pub fn place(&self, sign: u8) -> Vec2 {
        let cell = self.cells().find(|&cell| self.sign(cell) == sign);
        middle(cell.unwrap_or_else(|| panic!("the level has no `{}`", char::from(sign))))
    }

    /// What lies on a square; beyond the edge, ruins.
    pub fn tile(&self, cell: IVec2) -> Tile {
        match self.sign(cell) {
            b'#' => Tile::Ruin,
            b'S' => Tile::Shrine,
            _ => Tile::Floor,
        }
    }

    /// What lies under a point.
    pub fn tile_at(&self, point: Vec2) -> Tile {
        self.tile(cell_of(point))
    }

    /// How far, up to `limit`, one can see along a unit vector.
    pub fn view(&self, from: Vec2, along: Vec2, limit: f32) -> f32 {
        let mut length = 0.0;
        while length < limit {
            let point = from + along * length;
            if self.tile_at(point).is_ruin() {
                return length;
            }
            // On to just past the next grid line.
            let gaps = Vec2::select(along.cmpgt(Vec2::ZERO), 1.0 - point.fract(), point.fract());
            length += (gaps / along.abs()).min_element() + 0.001;
        }
        limit
    }

    /// Whether no ruin stands between two points.
    pub fn in_view(&self, from: Vec2, to: Vec2) -> bool {
        let distance = from.distance(to);
        self.view(from, (to - from).normalize_or_zero(), distance) >= distance
    }

    /// Where a creature ends up that moves by `offset`, sliding along what `blocks` it.
    pub fn slide(&self, from: Vec2, offset: Vec2, blocks: fn(Tile) -> bool) -> Vec2 {
        // Short hops, so that a hard shove cannot carry anyone into a wall.
        let hops = (offset.length() / (GIRTH / 2.0)).ceil();
        (0..hops as u32).fold(from, |at, _| self.push_out(at + offset / hops, blocks))
    }

    /// The point that an enemy should make for to get to `goal`, if there is a way.
    pub fn way(&self, from: Vec2, goal: Vec2) -> Option<Vec2> {
        if self.tile_at(goal).bars_enemies() {
            return None;
        }
        if cell_of(from) == cell_of(goal) || self.is_passable(from, goal) {
            return Some(goal);
        }
        let mut path = self.path(cell_of(from), cell_of(goal))?.map(middle);
        let first = path.next()?;
        let ahead = path.take(6).take_while(|&at| self.is_passable(from, at));
        Some(ahead.last().unwrap_or(first))
    }

    /// The squares after `from` on a shortest way to `goal`, found by flooding from `goal`.
    fn path(&self, from: IVec2, goal: IVec2) -> Option<impl Iterator<Item = IVec2>> {
        let width = self.rows[0].len();
        let index = move |cell: IVec2| cell.y as usize * width + cell.x as usize;
        let mut onward = vec![None; width * self.rows.len()];
        let mut frontier = VecDeque::from([goal]);
        while let Some(cell) = frontier.pop_front() {
            for side in SIDES {
                let side = cell + side;
                if side == from {
                    let next = move |&cell: &IVec2| onward[index(cell)];
                    return Some(std::iter::successors(Some(cell), next));
                }
                if side != goal && !self.tile(side).bars_enemies() && onward[index(side)].is_none()
                {
                    onward[index(side)] = Some(cell);
                    frontier.push_back(side);
                }
            }
        }
        None
    }

    fn is_passable(&self, from: Vec2, to: Vec2) -> bool {
        let side = (to - from).normalize_or_zero().perp() * GIRTH * 0.9;
        self.in_view(from + side, to + side) && self.in_view(from - side, to - side)
    }

    fn push_out(&self, mut at: Vec2, blocks: fn(Tile) -> bool) -> Vec2 {
        for corner in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
            let cell = cell_of(at + Vec2::from(corner) * GIRTH);
            if blocks(self.tile(cell)) {
                at = keep_off(at, at.clamp(cell.as_vec2(), cell.as_vec2() + 1.0), GIRTH);
            }
        }
        at
    }

    fn sign(&self, cell: IVec2) -> u8 {
        let row = self.rows.get(cell.y as usize);
        *row.and_then(|row| row.get(cell.x as usize))
            .unwrap_or(&b'#')
    }
}

/// The nearest point to `at` that is at least `gap` from `obstacle`.
pub fn keep_off(at: Vec2, obstacle: Vec2, gap: f32) -> Vec2 {
    let away = at - obstacle;
    at + away.try_normalize().unwrap_or(Vec2::X) * (gap - away.length()).max(0.0)
}

/// The middle of a square.
pub fn middle(cell: IVec2) -> Vec2 {
    cell.as_vec2() + vec2(0.5, 0.5)
}

/// The square that holds a point.
pub fn cell_of(point: Vec2) -> IVec2 {
    point.floor().as_ivec2()
}
