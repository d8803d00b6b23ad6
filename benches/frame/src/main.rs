//! Times whole frames: sensing with real rays, thinking and acting. `docs/performance.md` has the
//! method.

mod contender;
mod fighter;
mod monster;
mod world;

use std::process::ExitCode;
use std::time::Instant;

use contender::{Lineup, NAMES};
use world::World;

const ENEMIES: [(&str, Lineup); 2] = [("Fighter", fighter::lineup), ("Monster", monster::lineup)];
/// How many enemies, on a level how many metres across. The first two are equally dense.
const LEVELS: [(usize, f32); 3] = [(100, 50.0), (10_000, 500.0), (10_000, 100.0)];
/// A round holds a whole number of the Monster's glances.
const FRAMES_PER_ROUND: usize = 24;
const WARM_UP_ROUNDS: usize = 25;
const ROUNDS: usize = 300;
/// An enemy within this many metres of the player is reported as near.
const NEAR: f32 = 12.0;

struct Row {
    /// The share of the enemies that is near the player.
    near: f64,
    /// Each contender's rays in a frame.
    rays: [f64; 4],
    /// Each contender's microseconds for a frame, in each round.
    times: Vec<[f64; 4]>,
}

fn main() -> ExitCode {
    println!(
        "| Enemy | Count | Level | Near | Rays: `match`, ours | `match` | `tick` | `tick_all` | `Crowd` |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (name, lineup) in ENEMIES {
        for (count, side) in LEVELS {
            match measure(lineup, &World::new(count, side), ROUNDS) {
                Ok(row) => println!("| {name} | {count} | {side} m | {} |", row.cells()),
                Err(reason) => {
                    eprintln!("{name}, {count} enemies, {side} m: {reason}");
                    return ExitCode::FAILURE;
                }
            }
        }
    }
    ExitCode::SUCCESS
}

/// Fails if a contender ever plays differently from the hand-written `match`, or casts more rays.
fn measure(lineup: Lineup, world: &World, rounds: usize) -> Result<Row, String> {
    let mut contenders = lineup(world);
    let (mut near, mut rays, mut times) = (0, [0; 4], Vec::new());
    for round in 0..WARM_UP_ROUNDS + rounds {
        let mut time = [0.0; 4];
        for index in (0..4).map(|turn| (turn + round) % 4) {
            let start = Instant::now();
            contenders[index].run(FRAMES_PER_ROUND);
            time[index] = start.elapsed().as_secs_f64() * 1e6 / FRAMES_PER_ROUND as f64;
        }
        let cast = (contenders.each_mut()).map(|it| std::mem::take(&mut it.world.rays));
        let checksums = contenders.each_ref().map(|it| it.world.checksum());
        for (index, name) in NAMES.into_iter().enumerate() {
            if checksums[index] != checksums[0] {
                return Err(format!("`{name}` and `match` disagree in round {round}"));
            }
            if cast[index] > cast[0] {
                return Err(format!(
                    "`{name}` casts more rays in round {round}: {cast:?}"
                ));
            }
        }
        if round >= WARM_UP_ROUNDS {
            let distances = contenders[0].world.distances();
            near += distances.filter(|&distance| distance < NEAR).count();
            rays = std::array::from_fn(|index| rays[index] + cast[index]);
            times.push(time);
        }
    }
    Ok(Row {
        near: near as f64 / (rounds * world.enemies()) as f64,
        rays: rays.map(|rays| rays as f64 / (rounds * FRAMES_PER_ROUND) as f64),
        times,
    })
}

impl Row {
    fn cells(&self) -> String {
        let median = |of: &dyn Fn(&[f64; 4]) -> f64| {
            let mut samples = Vec::from_iter(self.times.iter().map(of));
            samples.sort_by(f64::total_cmp);
            samples[samples.len() / 2]
        };
        let most_rays = self.rays[1..].iter().copied().fold(0.0, f64::max);
        let mut cells = vec![
            format!("{:.1}%", self.near * 100.0),
            format!("{:.1}, {most_rays:.1}", self.rays[0]),
            format!("{:.1} µs", median(&|time| time[0])),
        ];
        // Rounds differ in their rays, so contenders are compared within a round.
        cells.extend((1..4).map(|index| {
            let time = median(&|time| time[index]);
            let ratio = median(&|time| time[0] / time[index]);
            format!("{time:.1} µs, {ratio:.2}x")
        }));
        cells.join(" | ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_contender_plays_alike_and_casts_as_many_rays() {
        for (name, lineup) in ENEMIES {
            let row = measure(lineup, &World::new(100, 50.0), 50).expect(name);
            assert!(row.rays[0] > 1.0, "{name} casts {:?}", row.rays);
            assert_eq!(row.rays, [row.rays[0]; 4], "{name}");
        }
    }
}
