//! Ten thousand grunts and three bosses close in on a player, who sets off one bomb.
//!
//! `plugin.rs` drives any machine. This file is what a game adds: senses, actions and a world.

mod plugin;

use std::time::Duration;

use bevy_app::{App, FixedUpdate};
use bevy_ecs::component::{Mutable, StorageType};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

use crate::plugin::{Act, Ai, BrainPlugin, ClipEnd, Tell};

fsm_runtime::fsm!(
    #[derive(Component)]
    "../enemies/grunt.fsm",
    "../enemies/boss.fsm"
);

impl Component for grunt::Inputs {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

impl Component for boss::Inputs {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;
}

const GRUNTS: u16 = 10_000;
const STEPS_PER_SECOND: u32 = 50;
const SIGHT: f32 = 12.0;
const SPAWN_DISTANCE: f32 = 30.0;

/// How far an enemy is from the player, which is all of this world's geometry.
#[derive(Component)]
struct Distance(f32);

#[derive(Resource, Default, Debug)]
struct Score {
    grunt_shots: u32,
    boss_blows: u32,
    revived: usize,
}

fn main() {
    let mut app = game();
    run(&mut app, 3);
    let killed = bomb(app.world_mut());
    println!("a bomb kills {killed} grunts");
    run(&mut app, 3);

    let score = app.world().resource::<Score>();
    println!("{score:?}");
    assert!(score.grunt_shots > 0 && score.boss_blows > 0);
    assert!(
        killed > 0 && score.revived == killed,
        "each death clip ends"
    );
}

fn game() -> App {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        BrainPlugin::<Grunt>::default(),
        BrainPlugin::<Boss>::default(),
    ))
    .insert_resource(Time::<Fixed>::from_hz(STEPS_PER_SECOND.into()))
    // With no window there are no frames to wait for.
    .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
    .init_resource::<Score>()
    .add_systems(FixedUpdate, (walk, look).chain().in_set(Ai::Sense))
    .add_systems(FixedUpdate, (grunts_act, bosses_act).in_set(Ai::Act));

    let world = app.world_mut();
    world.spawn_batch((0..GRUNTS).map(|index| {
        let distance = SPAWN_DISTANCE * f32::from(index + 1) / f32::from(GRUNTS);
        let inputs = grunt::Inputs {
            sees: false,
            distance,
        };
        (Grunt::new(), inputs, Distance(distance))
    }));
    world.spawn_batch([(1, 3.0), (2, 6.0), (3, 50.0)].map(|(seed, distance)| {
        let health = 1.0;
        (Boss::seeded(seed), boss::Inputs { distance, health })
    }));
    app
}

fn walk(time: Res<Time>, mut grunts: Query<(&Grunt, &mut Distance)>) {
    for (grunt, mut distance) in &mut grunts {
        distance.0 -= grunt.speed() * time.delta_secs();
    }
}

fn look(mut grunts: Query<(&Distance, &mut grunt::Inputs)>) {
    for (&Distance(distance), mut inputs) in &mut grunts {
        *inputs = grunt::Inputs {
            sees: distance < SIGHT,
            distance,
        };
    }
}

fn grunts_act(
    mut acts: MessageReader<Act<Grunt>>,
    mut grunts: Query<(&mut Distance, &mut ClipEnd<Grunt>)>,
    mut score: ResMut<Score>,
) {
    for &Act(enemy, action) in acts.read() {
        let Ok((mut distance, mut clip_end)) = grunts.get_mut(enemy) else {
            continue;
        };
        match action {
            grunt::Action::Shoot => score.grunt_shots += 1,
            grunt::Action::Revive => {
                distance.0 = SPAWN_DISTANCE;
                score.revived += 1;
            }
            grunt::Action::Play(clip) if clip.is_looping() => *clip_end = ClipEnd::NEVER,
            // A game would start the animation here, and ask it for its length.
            grunt::Action::Play(clip) => {
                *clip_end =
                    ClipEnd::after(Duration::from_millis(1500), grunt::Event::AnimEnd(clip));
            }
        }
    }
}

fn bosses_act(mut acts: MessageReader<Act<Boss>>, mut score: ResMut<Score>) {
    for Act(_, action) in acts.read() {
        match action {
            boss::Action::Slash | boss::Action::Leap | boss::Action::Volley => {
                score.boss_blows += 1
            }
            boss::Action::BeginPhase { .. } | boss::Action::Play(_) => {}
        }
    }
}

/// Kills the grunts at its centre and wounds those around. Gives how many it has killed.
fn bomb(world: &mut World) -> usize {
    let mut grunts = world.query::<(Entity, &Distance)>();
    let caught = grunts.iter(world).filter(|(_, distance)| distance.0 < 8.0);
    let blows: Vec<_> = caught
        .map(|(enemy, distance)| (enemy, i32::from(distance.0 > 3.0)))
        .collect();
    for &(enemy, hp) in &blows {
        world.write_message(Tell::<Grunt>(enemy, grunt::Event::Damaged { hp }));
    }
    blows.iter().filter(|(_, hp)| *hp == 0).count()
}

/// Runs some seconds, and after each prints how many grunts are in each state.
fn run(app: &mut App, seconds: u32) {
    use grunt::State::{Approach, Attack, Dead, Hit, Patrol};
    for _ in 0..seconds {
        (0..STEPS_PER_SECOND).for_each(|_| app.update());
        let world = app.world_mut();
        let mut grunts = world.query::<&Grunt>();
        let counts = [Patrol, Approach, Attack, Hit, Dead].map(|state| {
            let count = grunts.iter(world).filter(|it| it.state() == state).count();
            format!("{state:?} {count:<5}")
        });
        println!("{}", counts.join(" ").trim_end());
    }
}
