//! What a boss can be told, and the conditions that the game can set one apart from another.

use fastrand::Rng;

/// Each is declared only in the bosses that use it.
const INTERFACE: [&str; 26] = [
    "input distance: f32",
    "input home_distance: f32",
    "input angle: f32",
    "input health: f32",
    "input noise: f32",
    "input light: f32",
    "input height: f32",
    "input player_speed: f32",
    "input allies: i32",
    "input sees: bool",
    "input has_path: bool",
    "input player_attacking: bool",
    "input player_healing: bool",
    "query clear_shot: bool",
    "query flank_free(side: i32): bool",
    "query claim_slot: bool",
    "event hit(force: f32)",
    "event shoved(force: f32)",
    "event arrived",
    "event parried",
    "event killed",
    "event rallied",
    "action strike(damage: i32)",
    "action fire()",
    "action heal()",
    "action say(line: i32)",
];

/// The `f32` inputs that are cues when they are above a threshold.
pub const LEVELS: [(&str, f32); 4] = [
    ("noise", 0.5),
    ("light", 0.8),
    ("height", 2.0),
    ("player_speed", 4.0),
];

const FLAGS: [&str; 7] = [
    "facing",
    "allies > 0",
    "!has_path",
    "player_attacking",
    "player_healing",
    "flank_free(1)",
    "claim_slot",
];

/// The cues that a state's rules have not yet used.
pub struct Cues {
    conditions: Vec<String>,
    /// Kept for a planted bug.
    pub spare: (&'static str, f32),
}

impl Cues {
    pub fn shuffled(rng: &mut Rng, taken: &[&str]) -> Self {
        let is_free = |cue: &str| !taken.iter().any(|input| cue.contains(input));
        let mut levels = Vec::from_iter(LEVELS.into_iter().filter(|level| is_free(level.0)));
        let spare = levels.swap_remove(rng.usize(..levels.len()));
        let flags = FLAGS.into_iter().filter(|flag| is_free(flag));
        let mut conditions = Vec::from_iter(flags.map(str::to_owned));
        for (input, threshold) in levels {
            let threshold = threshold * [1.0, 1.0, 1.5, 2.0][rng.usize(..4)];
            conditions.push(format!("{input} > {threshold:.2}"));
        }
        rng.shuffle(&mut conditions);
        Self { conditions, spare }
    }

    pub fn take(&mut self) -> String {
        self.conditions.pop().expect("a state has few rules")
    }
}

pub fn declarations_used_in(text: &str) -> Vec<String> {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
    }
    let is_used = |line: &&str| words(text).any(|word| words(line).nth(1) == Some(word));
    let used = INTERFACE.into_iter().filter(is_used);
    used.map(str::to_owned).collect()
}
