use fsm_runtime::Chance;

use super::{Action, Behaviour, Clip, Inputs, Phase, state_code};
use crate::tally::Tally;
use crate::workload::{Dt, Enemy};

// The waits, in microseconds.
const ATTACK: u32 = 1_200_000;
const WIND_UP: u32 = 500_000;
const VOLLEY: u32 = 350_000;
const NEVER: u32 = u32::MAX;
/// A longer tick is a stall, which carries nothing over. Those of the churn regime are.
const LONGEST_ORDINARY_TICK: u32 = 250_000;

pub struct Boss<const INLINE: bool> {
    is_alive: bool,
    phase: Phase,
    behaviour: Behaviour,
    breather: u32,
    attack: u32,
    blow: u32,
    chance: Chance,
}

impl<const INLINE: bool> Boss<INLINE> {
    /// The rest after an attack, and the weights of slash, leap and volley.
    #[inline]
    fn numbers(&self) -> (u32, [i32; 3]) {
        match self.phase {
            Phase::Calm => (2_000_000, [3, 1, 0]),
            Phase::Angry => (1_200_000, [3, 3, 2]),
            Phase::Furious => (500_000, [1, 3, 4]),
        }
    }

    #[inline]
    fn begin(&mut self, phase: Phase, tally: &mut Tally) {
        self.phase = phase;
        tally.act::<INLINE>(Action::BeginPhase {
            number: phase as i32 + 1,
        });
    }

    #[inline]
    fn go(&mut self, behaviour: Behaviour, clip: Clip, tally: &mut Tally) {
        self.behaviour = behaviour;
        tally.act::<INLINE>(Action::Play(clip));
    }

    #[inline]
    fn keep_attacking(&mut self, dt: u32, tally: &mut Tally) {
        // A blow that fell due before the attack's end lands, even in the same tick.
        if self.blow <= dt && self.blow < self.attack {
            let (action, next) = match self.behaviour {
                Behaviour::Slash => (Action::Slash, NEVER),
                Behaviour::Leap => (Action::Leap, NEVER),
                _ => (Action::Volley, VOLLEY - carried(self.blow, dt)),
            };
            self.blow = next;
            tally.act::<INLINE>(action);
        } else {
            self.blow = self.blow.wrapping_sub(dt);
        }
        if self.attack > dt {
            self.attack -= dt;
        } else {
            self.breather = self.numbers().0 - carried(self.attack, dt);
            self.go(Behaviour::Stalk, Clip::Walk, tally);
        }
    }
}

/// What the next wait has already used of the tick that ended one with `left` to go.
#[inline]
fn carried(left: u32, dt: u32) -> u32 {
    if dt > LONGEST_ORDINARY_TICK {
        0
    } else {
        dt - left
    }
}

impl<const INLINE: bool> Enemy<super::Boss> for Boss<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            is_alive: true,
            phase: Phase::Calm,
            behaviour: Behaviour::Asleep,
            breather: 0,
            attack: 0,
            blow: 0,
            chance: Chance::seeded(seed),
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, &Inputs { distance, health }: &Inputs, _: &(), tally: &mut Tally) {
        if !self.is_alive {
            return;
        }
        if health <= 0.0 {
            self.is_alive = false;
            return tally.act::<INLINE>(Action::Play(Clip::Die));
        }
        self.breather = self.breather.saturating_sub(dt.micros);
        match self.phase {
            Phase::Calm if health < 0.66 => self.begin(Phase::Angry, tally),
            Phase::Angry if health < 0.33 => self.begin(Phase::Furious, tally),
            _ => {}
        }
        match self.behaviour {
            Behaviour::Asleep if distance < 6.0 || health < 1.0 => {
                self.go(Behaviour::Stalk, Clip::Walk, tally)
            }
            Behaviour::Stalk if distance < 4.0 && self.breather == 0 => {
                let (behaviour, clip, blow) = match self.chance.pick(&self.numbers().1) {
                    Some(0) => (Behaviour::Slash, Clip::Swing, WIND_UP),
                    Some(1) => (Behaviour::Leap, Clip::Jump, WIND_UP),
                    _ => (Behaviour::Volley, Clip::Cast, VOLLEY),
                };
                (self.attack, self.blow) = (ATTACK, blow);
                self.go(behaviour, clip, tally);
            }
            Behaviour::Asleep | Behaviour::Stalk => {}
            Behaviour::Slash | Behaviour::Leap | Behaviour::Volley => {
                self.keep_attacking(dt.micros, tally)
            }
        }
    }

    fn state_code(&self) -> u64 {
        state_code(self.is_alive.then_some((self.phase, self.behaviour)))
    }
}
