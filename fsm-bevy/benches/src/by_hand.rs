//! The Grunt as an enum and a `match`, in one system.

use bevy::ecs::schedule::IntoScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use bevy::utils::Parallel;

use crate::contender::{Contender, Executor};
use crate::engine::{Act, Tell};
use crate::game::{self, Part};
use crate::grunt::{Action, Clip, Event, Inputs, State};
use crate::rules::{Reload, is_close, micros};

pub fn in_turn(count: usize, executor: Executor) -> Box<dyn Contender> {
    contender(think_in_turn, count, executor)
}

pub fn in_parallel(count: usize, executor: Executor) -> Box<dyn Contender> {
    contender(think_in_parallel, count, executor)
}

fn contender<M>(
    think: impl IntoScheduleConfigs<ScheduleSystem, M>,
    count: usize,
    executor: Executor,
) -> Box<dyn Contender> {
    let mut app = game::with_messages();
    app.add_systems(FixedUpdate, think.in_set(Part::Think));
    let mind = Mind {
        state: State::Idle,
        close: false,
        reload: Reload::FULL,
    };
    let state = |world: &World, enemy| world.get::<Mind>(enemy).expect("it has a mind").state;
    game::start(app, count, executor, |it| _ = it.insert(mind), state)
}

type Enemies<'w, 's> = Query<'w, 's, (Entity, &'static mut Mind, &'static Inputs)>;

fn think_in_turn(
    time: Res<Time>,
    mut enemies: Enemies,
    tells: MessageReader<Tell>,
    mut acts: MessageWriter<Act>,
) {
    hear(&mut enemies, tells, &mut acts);
    let dt = micros(time.delta());
    for (entity, mut mind, inputs) in &mut enemies {
        mind.tick(dt, inputs, |action| _ = acts.write(Act { entity, action }));
    }
}

fn think_in_parallel(
    time: Res<Time>,
    mut enemies: Enemies,
    tells: MessageReader<Tell>,
    mut acts: MessageWriter<Act>,
    mut queues: Local<Parallel<Vec<Act>>>,
) {
    hear(&mut enemies, tells, &mut acts);
    let dt = micros(time.delta());
    enemies.par_iter_mut().for_each_init(
        || queues.borrow_local_mut(),
        |queue, (entity, mut mind, inputs)| {
            mind.tick(dt, inputs, |action| queue.push(Act { entity, action }));
        },
    );
    for queue in queues.iter_mut() {
        acts.write_batch(queue.drain(..));
    }
}

fn hear(enemies: &mut Enemies, mut tells: MessageReader<Tell>, acts: &mut MessageWriter<Act>) {
    for &Tell { entity, event } in tells.read() {
        if let Ok((_, mut mind, _)) = enemies.get_mut(entity) {
            mind.send(event, |action| _ = acts.write(Act { entity, action }));
        }
    }
}

#[derive(Component, Clone, Copy)]
struct Mind {
    state: State,
    close: bool,
    reload: Reload,
}

impl Mind {
    #[inline]
    fn go(&mut self, state: State, clip: Clip, mut act: impl FnMut(Action)) {
        (self.state, self.reload) = (state, Reload::FULL);
        act(Action::Play(clip));
    }

    #[inline]
    fn tick(&mut self, dt: u32, &Inputs { sees, distance }: &Inputs, mut act: impl FnMut(Action)) {
        self.close = is_close(self.close, distance);
        match self.state {
            State::Idle if !sees => self.state = State::Patrol,
            State::Approach if !sees => self.state = State::Idle,
            State::Idle | State::Approach if self.close => {
                self.go(State::Attack, Clip::Attack, act)
            }
            State::Idle => self.state = State::Approach,
            State::Attack => {
                if self.reload.falls_due(dt) {
                    act(Action::Shoot);
                }
                if !(sees & self.close) {
                    let next = if sees { State::Approach } else { State::Idle };
                    self.go(next, Clip::Walk, act);
                }
            }
            State::Patrol if sees => self.state = State::Idle,
            State::Respawn => self.go(State::Idle, Clip::Walk, act),
            State::Approach | State::Patrol | State::Hit | State::Dead => {}
        }
    }

    #[inline]
    fn send(&mut self, event: Event, mut act: impl FnMut(Action)) {
        match (self.state, event) {
            (State::Dead, Event::AnimEnd(Clip::Die)) => {
                self.state = State::Respawn;
                act(Action::Revive);
            }
            (State::Hit, Event::AnimEnd(Clip::Hurt)) => self.go(State::Idle, Clip::Walk, act),
            (State::Dead | State::Respawn, _) | (_, Event::AnimEnd(_)) => {}
            (_, Event::Damaged { hp: ..=0 }) => self.go(State::Dead, Clip::Die, act),
            (_, Event::Damaged { .. }) => self.go(State::Hit, Clip::Hurt, act),
        }
    }
}
