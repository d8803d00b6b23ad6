//! The level, the player and the enemies' bodies: all of a game but its decisions.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use parry2d::math::{Pose, Vector};
use parry2d::query::{Ray, RayCast};
use parry2d::shape::{Compound, SharedShape};

pub const FRAME: Duration = Duration::from_micros(16_667);
const DT: f32 = FRAME.as_secs_f32();
/// An attack and a death each take this long to play.
const CLIP_FRAMES: u32 = 48;
const SQUARE_METRES_PER_WALL: f32 = 50.0;
const PLAYER_SPEED: f32 = 4.0;
/// How far from its home an enemy patrols.
const BEAT: f32 = 3.0;

/// Something that the game tells one enemy.
#[derive(Clone, Copy)]
pub enum Stimulus {
    AttackEnded,
    Bashed,
    Killed,
    Called,
    Healed,
    Respawned,
}

/// An action that moves no body.
#[derive(Clone, Copy)]
pub enum Deed {
    Rest,
    Walk,
    Run,
    Attack,
    Reel,
    Die,
    Focus,
    DropFocus,
    Hit,
}

#[derive(Clone)]
pub struct World {
    walls: Rc<Compound>,
    /// The radius of the circle that the player walks round the middle of the level.
    orbit: f32,
    player: Vector,
    x: Vec<f32>,
    y: Vec<f32>,
    /// East or west, as 1.0 or -1.0.
    heading: Vec<f32>,
    home: Vec<Vector>,
    frame: u32,
    /// What to tell whom in which frame, soonest first.
    stimuli: VecDeque<(u32, usize, Stimulus)>,
    /// A hash of who did what, in order.
    deeds: u64,
    pub rays: u64,
}

impl World {
    /// A square level, `side` metres across, with walls and enemies scattered evenly.
    pub fn new(enemies: usize, side: f32) -> Self {
        let mut rng = Rng::with_seed(1);
        let place = |rng: &mut Rng| (Vector::new(rng.f32(), rng.f32()) - 0.5) * side;
        let walls = (0..(side * side / SQUARE_METRES_PER_WALL) as usize).map(|_| {
            let pose = Pose::new(place(&mut rng), rng.f32() * std::f32::consts::PI);
            (pose, SharedShape::cuboid(1.0 + 2.0 * rng.f32(), 0.2))
        });
        let walls = Rc::new(Compound::new(walls.collect()));
        let home = Vec::from_iter((0..enemies).map(|_| place(&mut rng)));
        Self {
            walls,
            orbit: side / 3.0,
            player: Vector::X * side / 3.0,
            x: home.iter().map(|home| home.x).collect(),
            y: home.iter().map(|home| home.y).collect(),
            heading: (0..enemies)
                .map(|_| if rng.bool() { 1.0 } else { -1.0 })
                .collect(),
            home,
            frame: 0,
            stimuli: VecDeque::new(),
            deeds: 0,
            rays: 0,
        }
    }

    pub fn enemies(&self) -> usize {
        self.x.len()
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
        let angle = self.frame as f32 * DT * PLAYER_SPEED / self.orbit;
        self.player = Vector::from_angle(angle) * self.orbit;
    }

    pub fn next_stimulus(&mut self) -> Option<(usize, Stimulus)> {
        let &(frame, enemy, stimulus) = self.stimuli.front()?;
        (frame <= self.frame).then(|| {
            self.stimuli.pop_front();
            (enemy, stimulus)
        })
    }

    /// Every enemy's distance from the player, in a form that the compiler vectorises.
    #[inline]
    pub fn distances(&self) -> impl Iterator<Item = f32> {
        let player = self.player;
        (self.x.iter().zip(&self.y)).map(move |(&x, &y)| player.distance(Vector::new(x, y)))
    }

    #[inline]
    pub fn distance(&self, enemy: usize) -> f32 {
        self.player.distance(self.position(enemy))
    }

    /// Casts a ray through the walls' bounding volume hierarchy.
    #[inline(never)]
    pub fn sees_player(&mut self, enemy: usize) -> bool {
        self.rays += 1;
        let eye = self.position(enemy);
        let ray = Ray::new(eye, self.player - eye);
        !self.walls.intersects_local_ray(&ray, 1.0)
    }

    #[inline]
    pub fn patrol(&mut self, enemy: usize) {
        let (x, heading) = (&mut self.x[enemy], &mut self.heading[enemy]);
        *x += *heading * 1.5 * DT;
        if (*x - self.home[enemy].x) * *heading > BEAT {
            *heading = -*heading;
        }
    }

    /// Runs at the player, until within `gap`.
    pub fn chase(&mut self, enemy: usize, gap: f32) {
        let (from, distance) = (self.position(enemy), self.distance(enemy));
        if distance > gap {
            self.place(enemy, from + (self.player - from) * (5.5 * DT / distance));
        }
    }

    pub fn retreat(&mut self, enemy: usize) {
        let to = (self.position(enemy)).move_towards(self.home[enemy], 5.0 * DT);
        self.place(enemy, to);
    }

    pub fn put_home(&mut self, enemy: usize) {
        self.place(enemy, self.home[enemy]);
    }

    pub fn perform(&mut self, enemy: usize, deed: Deed) {
        self.deeds = (self.deeds.wrapping_mul(31)).wrapping_add((enemy as u64) << 4 | deed as u64);
        match deed {
            Deed::Attack => self.schedule(CLIP_FRAMES, enemy, Stimulus::AttackEnded),
            Deed::Die => self.schedule(CLIP_FRAMES, enemy, Stimulus::Respawned),
            // The player fights back, or the whole level would end up at their heels.
            Deed::Hit => {
                use Stimulus::{Bashed, Called, Healed, Killed};
                let answers = [Killed, Bashed, Killed, Called, Killed, Healed, Killed];
                self.schedule(1, enemy, answers[self.frame as usize % answers.len()]);
            }
            _ => {}
        }
    }

    /// Covers every deed so far, and where each enemy stands.
    pub fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.deeds.hash(&mut hasher);
        for coordinate in self.x.iter().chain(&self.y) {
            coordinate.to_bits().hash(&mut hasher);
        }
        hasher.finish()
    }

    fn schedule(&mut self, delay: u32, enemy: usize, stimulus: Stimulus) {
        let due = self.frame + delay;
        let place = self.stimuli.partition_point(|&(frame, ..)| frame <= due);
        self.stimuli.insert(place, (due, enemy, stimulus));
    }

    #[inline]
    fn position(&self, enemy: usize) -> Vector {
        Vector::new(self.x[enemy], self.y[enemy])
    }

    fn place(&mut self, enemy: usize, at: Vector) {
        (self.x[enemy], self.y[enemy]) = (at.x, at.y);
    }
}

/// The world, in one enemy's turn.
pub struct Turn<'a> {
    pub world: &'a mut World,
    pub enemy: usize,
}
