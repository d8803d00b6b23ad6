// The game whose build is timed with statig.

use statig::prelude::*;

#[derive(Debug)]
pub enum Action {
    Shoot,
    Revive,
    Play(&'static str),
}

pub enum Event {
    Tick { dt: f32, sees: bool, distance: f32 },
    Damaged { hp: i32 },
    AnimEnd,
}

#[derive(Default)]
pub struct Grunt {
    sees: bool,
    close: bool,
}

#[state_machine(initial = "State::idle()", before_dispatch = "Self::sense")]
impl Grunt {
    #[superstate]
    fn alive(event: &Event) -> Outcome<State> {
        match event {
            Event::Damaged { hp: ..=0 } => play("die", State::dead()),
            Event::Damaged { .. } => play("hurt", State::hit()),
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn idle(&self, event: &Event) -> Outcome<State> {
        match event {
            Event::Tick { .. } if !self.sees => Transition(State::patrol()),
            Event::Tick { .. } if self.close => play("attack", State::attack(0.5)),
            Event::Tick { .. } => Transition(State::approach()),
            _ => Super,
        }
    }

    #[state(superstate = "alive")]
    fn attack(&self, reload: &mut f32, event: &Event) -> Outcome<State> {
        let Event::Tick { dt, .. } = event else {
            return Super;
        };
        *reload -= dt;
        if *reload <= 0.0 {
            *reload += 0.5;
            act(Action::Shoot);
        }
        match (self.sees, self.close) {
            (false, _) => play("walk", State::idle()),
            (_, false) => play("walk", State::approach()),
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn approach(&self, event: &Event) -> Outcome<State> {
        match event {
            Event::Tick { .. } if !self.sees => Transition(State::idle()),
            Event::Tick { .. } if self.close => play("attack", State::attack(0.5)),
            _ => Super,
        }
    }

    #[state(superstate = "alive")]
    fn patrol(&self, event: &Event) -> Outcome<State> {
        match event {
            Event::Tick { .. } if self.sees => Transition(State::idle()),
            _ => Super,
        }
    }

    #[state(superstate = "alive")]
    fn hit(event: &Event) -> Outcome<State> {
        match event {
            Event::AnimEnd => play("walk", State::idle()),
            _ => Super,
        }
    }

    #[state]
    fn dead(event: &Event) -> Outcome<State> {
        let Event::AnimEnd = event else {
            return Handled;
        };
        act(Action::Revive);
        Transition(State::respawn())
    }

    #[state]
    fn respawn(event: &Event) -> Outcome<State> {
        match event {
            Event::Tick { .. } => play("walk", State::idle()),
            _ => Handled,
        }
    }
}

impl Grunt {
    fn sense(&mut self, _: StateOrSuperstate<State, Superstate>, event: &Event, (): &mut ()) {
        if let Event::Tick { sees, distance, .. } = *event {
            self.sees = sees;
            self.close = distance < 2.0 || (self.close && !(distance > 2.5));
        }
    }
}

fn play(clip: &'static str, state: State) -> Outcome<State> {
    act(Action::Play(clip));
    Transition(state)
}

fn act(action: Action) {
    println!("{action:?}");
}

fn main() {
    let mut enemy = Grunt::default().state_machine();
    enemy.handle(&Event::Tick {
        dt: 0.016,
        sees: true,
        distance: 1.0,
    });
    enemy.handle(&Event::Damaged { hp: 1 });
}
