use fsm_runtime::Chance;

use super::{Action, Behaviour, Blow, Clip, Event, Inputs, Phase, Shield, state_code};
use crate::tally::Tally;
use crate::timer::Timer;
use crate::workload::{Dt, Enemy};

const MS: i32 = 1_000;
const CLOSE: f32 = 3.0;
/// For each phase.
const POWER: [i32; 3] = [2, 3, 4];
const VIGOUR: [f32; 3] = [14.0, 18.0, 24.0];

/// Its times are in microseconds.
struct Attack {
    clip: Clip,
    damage: i32,
    cost: f32,
    windup: i32,
    active: i32,
    recovery: i32,
    cooldown: i32,
}

const fn attack(clip: Clip, damage: i32, cost: f32, millis: [i32; 4]) -> Attack {
    let [windup, active, recovery, cooldown] = millis;
    Attack {
        clip,
        damage,
        cost,
        windup: windup * MS,
        active: active * MS,
        recovery: recovery * MS,
        cooldown: cooldown * MS,
    }
}

/// For each [`Blow`].
static ATTACKS: [Attack; 12] = [
    attack(Clip::Slash, 5, 10.0, [500, 200, 600, 2_000]),
    attack(Clip::Backhand, 5, 10.0, [350, 200, 700, 3_000]),
    attack(Clip::Overhead, 9, 18.0, [900, 200, 1_000, 5_000]),
    attack(Clip::Kick, 2, 8.0, [400, 150, 600, 4_000]),
    attack(Clip::Sweep, 6, 15.0, [600, 400, 800, 6_000]),
    attack(Clip::Lunge, 7, 15.0, [700, 350, 900, 7_000]),
    attack(Clip::Uppercut, 6, 12.0, [450, 200, 800, 5_000]),
    attack(Clip::Grab, 12, 20.0, [800, 300, 1_400, 12_000]),
    attack(Clip::Leap, 9, 25.0, [1_100, 300, 1_200, 9_000]),
    attack(Clip::Axe, 5, 10.0, [800, 200, 700, 6_000]),
    attack(Clip::Quake, 14, 35.0, [1_500, 600, 1_600, 15_000]),
    attack(Clip::Summon, 0, 30.0, [1_800, 500, 1_000, 25_000]),
];

#[derive(Clone, Copy, PartialEq)]
enum State {
    Dormant,
    Waking,
    Approach,
    Circle,
    Retreat,
    Dodge,
    Winded,
    Windup,
    Strike,
    Recover,
    Reel,
    Kneel,
    Rise,
    Dead,
}

impl State {
    #[inline]
    fn is_moving(self) -> bool {
        matches!(self, Self::Approach | Self::Circle | Self::Retreat)
    }
}

pub struct Warlord<const INLINE: bool> {
    state: State,
    /// The latest attack.
    blow: Blow,
    phase: Phase,
    shield: Shield,
    wait: Timer,
    /// Until the shield is up, is mended, or has been needless for long enough.
    shield_wait: Timer,
    stamina: f32,
    strain: f32,
    dodge: Timer,
    cooldowns: [Timer; 12],
    chance: Chance,
}

impl<const INLINE: bool> Warlord<INLINE> {
    /// Its wait counts from `late` microseconds ago.
    #[inline]
    fn enter(&mut self, state: State, late: i32, tally: &mut Tally) {
        let attack = &ATTACKS[self.blow as usize];
        let (clip, wait) = match state {
            State::Dormant => (Some(Clip::Throne), Timer::NEVER),
            State::Waking => (Some(Clip::Roar), 2_000 * MS),
            State::Approach => (Some(Clip::Run), 800 * MS),
            State::Circle => (
                Some(Clip::Strafe),
                self.chance.between(600_000, 1_400_000) as i32,
            ),
            State::Retreat => (Some(Clip::Backpedal), 700 * MS),
            State::Dodge => (Some(Clip::Hop), 400 * MS),
            State::Winded => (Some(Clip::Pant), Timer::NEVER),
            State::Windup => (Some(attack.clip), attack.windup),
            State::Strike => {
                let damage = attack.damage * POWER[self.phase as usize];
                tally.act::<INLINE>(Action::Strike {
                    blow: self.blow,
                    damage,
                });
                (None, attack.active)
            }
            State::Recover => (None, attack.recovery),
            State::Reel => (Some(Clip::Reel), 600 * MS),
            State::Kneel => (Some(Clip::Kneel), 2_500 * MS),
            State::Rise => (Some(Clip::Rise), 900 * MS),
            State::Dead => (Some(Clip::Die), Timer::NEVER),
        };
        (self.state, self.wait) = (state, Timer::of(wait, late));
        if let Some(clip) = clip {
            tally.act::<INLINE>(Action::Play(clip));
        }
    }

    /// Pays for an attack, whose cooldown counts from `late` microseconds ago.
    #[inline]
    fn begin(&mut self, blow: Blow, late: i32) -> State {
        let attack = &ATTACKS[blow as usize];
        self.blow = blow;
        self.stamina -= attack.cost;
        self.cooldowns[blow as usize] = Timer::of(attack.cooldown, late);
        State::Windup
    }

    #[inline]
    fn was_ready(&self, blow: Blow, late: i32) -> bool {
        self.cooldowns[blow as usize].was_ready(late)
    }

    fn decide(&mut self, late: i32, inputs: &Inputs) -> State {
        if !inputs.sees {
            return State::Approach;
        }
        let distance = inputs.distance;
        let (close, ahead) = (distance < CLOSE, inputs.angle.abs() < 60.0);
        let options = [
            (Blow::Slash, 6, close & ahead),
            (Blow::Overhead, 3, close & ahead),
            (Blow::Kick, 8, close & inputs.player_blocking),
            (Blow::Sweep, 2, close),
            (Blow::Lunge, 3, !close & (distance < 8.0)),
            (Blow::Uppercut, 8, close & (inputs.height > 1.0)),
            (
                Blow::Grab,
                5,
                (distance < 2.0) & (inputs.player_health < 0.4),
            ),
            (Blow::Leap, 3, distance > 6.0),
            (Blow::Axe, 3, distance > 5.0),
            (
                Blow::Quake,
                4,
                (self.phase != Phase::Proud) & (inputs.height < 0.5),
            ),
            (
                Blow::Summon,
                4,
                (self.phase == Phase::Desperate) & (inputs.minions < 2),
            ),
        ];
        // The last is for circling.
        let mut weights = [2; 12];
        for (weight, &(blow, full, suits)) in weights.iter_mut().zip(&options) {
            *weight = full * i32::from(suits & self.was_ready(blow, late));
        }
        match self.chance.pick(&weights).and_then(|arm| options.get(arm)) {
            Some(&(blow, ..)) => self.begin(blow, late),
            None => State::Circle,
        }
    }

    fn follow_up(&mut self, late: i32, distance: f32) -> State {
        match self.blow {
            Blow::Slash
                if distance < CLOSE
                    && self.stamina > 20.0
                    && self.was_ready(Blow::Backhand, late) =>
            {
                self.begin(Blow::Backhand, late)
            }
            Blow::Backhand
                if distance < CLOSE
                    && self.phase != Phase::Proud
                    && self.was_ready(Blow::Overhead, late) =>
            {
                self.begin(Blow::Overhead, late)
            }
            _ if distance > 6.0 => State::Approach,
            _ => State::Circle,
        }
    }

    #[inline]
    fn tick_phase(&mut self, health: f32, tally: &mut Tally) {
        self.phase = match self.phase {
            Phase::Proud if health < 0.66 => Phase::Wrathful,
            Phase::Wrathful if health < 0.33 => Phase::Desperate,
            _ => return,
        };
        tally.act::<INLINE>(Action::BeginPhase {
            number: self.phase as i32 + 1,
        });
    }

    #[inline]
    fn tick_shield(&mut self, dt: Dt, is_aimed_at: bool, tally: &mut Tally) {
        const PATIENCE: i32 = 500 * MS;
        self.shield_wait.pass(dt);
        let (shield, wait) = match self.shield {
            Shield::Lowered if is_aimed_at && self.state.is_moving() && self.stamina > 40.0 => {
                (Shield::Raising, 300 * MS)
            }
            Shield::Raising if self.shield_wait.is_ready() => (Shield::Raised, PATIENCE),
            Shield::Raised if self.stamina <= 0.0 => (Shield::Broken, 4_000 * MS),
            Shield::Raised if !self.state.is_moving() => (Shield::Lowered, 0),
            Shield::Raised if is_aimed_at => (Shield::Raised, PATIENCE),
            Shield::Raised | Shield::Broken if self.shield_wait.is_ready() => (Shield::Lowered, 0),
            _ => return,
        };
        self.set_shield(shield, wait, tally);
    }

    #[inline]
    fn set_shield(&mut self, shield: Shield, wait: i32, tally: &mut Tally) {
        let up = shield == Shield::Raised;
        if up != (self.shield == Shield::Raised) {
            tally.act::<INLINE>(Action::Shield { up });
        }
        (self.shield, self.shield_wait) = (shield, Timer::of(wait, 0));
    }

    /// Where he goes without waiting, if anywhere.
    #[inline]
    fn react(&mut self, dt: Dt, inputs: &Inputs) -> Option<State> {
        let distance = inputs.distance;
        Some(match self.state {
            State::Dormant if (inputs.sees && distance < 15.0) || inputs.health < 1.0 => {
                State::Waking
            }
            State::Dormant | State::Waking | State::Reel | State::Kneel | State::Rise => {
                return None;
            }
            _ if self.strain >= 100.0 => State::Reel,
            State::Winded if self.stamina > 60.0 => State::Circle,
            state if !state.is_moving() => return None,
            _ if self.stamina < 10.0 => State::Winded,
            _ if inputs.player_attacking
                & (distance < 2.0)
                & !inputs.near_wall
                & self.dodge.is_ready() =>
            {
                self.dodge.restart(4_000 * MS, dt);
                State::Dodge
            }
            _ if inputs.player_healing
                & inputs.sees
                & (distance < 8.0)
                & self.was_ready(Blow::Lunge, 0) =>
            {
                self.punish(Blow::Lunge, dt)
            }
            _ if (distance < CLOSE)
                & (inputs.angle.abs() > 120.0)
                & self.was_ready(Blow::Sweep, 0) =>
            {
                self.punish(Blow::Sweep, dt)
            }
            State::Approach if distance < 4.0 => State::Circle,
            State::Circle if distance > 7.0 => State::Approach,
            State::Circle if distance < 1.0 && !inputs.near_wall => State::Retreat,
            _ => return None,
        })
    }

    #[inline]
    fn punish(&mut self, blow: Blow, dt: Dt) -> State {
        self.begin(blow, self.cooldowns[blow as usize].carried(dt))
    }

    /// His wait ran out `late` microseconds ago.
    #[inline]
    fn go_on(&mut self, late: i32, inputs: &Inputs, tally: &mut Tally) {
        let next = match self.state {
            State::Waking => State::Approach,
            State::Approach | State::Circle | State::Retreat | State::Dodge => {
                self.decide(late, inputs)
            }
            State::Windup => State::Strike,
            State::Strike => State::Recover,
            State::Recover => self.follow_up(late, inputs.distance),
            State::Reel => State::Kneel,
            State::Kneel => State::Rise,
            State::Rise => {
                self.strain = 0.0;
                State::Circle
            }
            State::Dormant | State::Winded | State::Dead => {
                return self.wait = Timer::of(Timer::NEVER, 0);
            }
        };
        self.enter(next, late, tally);
    }

    #[inline]
    fn move_meters(&mut self, secs: f32) {
        self.strain = (self.strain - 6.0 * secs).max(0.0);
        if self.shield == Shield::Raised {
            self.stamina -= 8.0 * secs;
        }
        let vigour = VIGOUR[self.phase as usize];
        if self.state.is_moving() {
            self.stamina = (self.stamina + vigour * secs).min(100.0);
        } else if self.state == State::Winded {
            self.stamina += 2.0 * vigour * secs;
        }
    }
}

impl<const INLINE: bool> Enemy<super::Warlord> for Warlord<INLINE> {
    fn spawn(seed: u64) -> Self {
        Self {
            state: State::Dormant,
            blow: Blow::Slash,
            phase: Phase::Proud,
            shield: Shield::Lowered,
            wait: Timer::of(Timer::NEVER, 0),
            shield_wait: Timer::READY,
            stamina: 100.0,
            strain: 0.0,
            dodge: Timer::READY,
            cooldowns: [Timer::READY; 12],
            chance: Chance::seeded(seed),
        }
    }

    #[inline]
    fn tick(&mut self, dt: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        if self.state == State::Dead {
            return;
        }
        if inputs.health <= 0.0 {
            self.set_shield(Shield::Lowered, 0, tally);
            return self.enter(State::Dead, 0, tally);
        }
        self.wait.pass(dt);
        self.dodge.pass(dt);
        self.cooldowns.iter_mut().for_each(|timer| timer.pass(dt));
        self.tick_phase(inputs.health, tally);
        self.tick_shield(dt, inputs.player_aiming, tally);
        if let Some(next) = self.react(dt, inputs) {
            self.enter(next, 0, tally);
        }
        while let Some(late) = self.wait.overrun() {
            self.go_on(late, inputs, tally);
        }
        self.move_meters(dt.secs);
    }

    #[inline]
    fn send(&mut self, event: Event, _: &Inputs, _: &(), tally: &mut Tally) {
        match (event, self.state) {
            (_, State::Dead) => {}
            (Event::Hurt { force }, state) => {
                if self.shield == Shield::Raised {
                    self.stamina -= force;
                    tally.act::<INLINE>(Action::Sparks);
                } else {
                    self.strain += force;
                }
                if state == State::Kneel {
                    self.enter(State::Rise, 0, tally);
                }
            }
            (Event::Parried, State::Strike) => {
                self.strain += 35.0;
                self.enter(State::Recover, 0, tally);
            }
            _ => {}
        }
    }

    fn state_code(&self) -> u64 {
        let of_attack = |first: Behaviour| first as u64 + 3 * self.blow as u64;
        let behaviour = match self.state {
            State::Dormant => Behaviour::Dormant as u64,
            State::Waking => Behaviour::Waking as u64,
            State::Approach => Behaviour::Approach as u64,
            State::Circle => Behaviour::Circle as u64,
            State::Retreat => Behaviour::Retreat as u64,
            State::Dodge => Behaviour::Dodge as u64,
            State::Winded => Behaviour::Winded as u64,
            State::Windup => of_attack(Behaviour::SlashWindup),
            State::Strike => of_attack(Behaviour::SlashStrike),
            State::Recover => of_attack(Behaviour::SlashRecover),
            State::Reel => Behaviour::Reel as u64,
            State::Kneel => Behaviour::Kneel as u64,
            State::Rise => Behaviour::Rise as u64,
            State::Dead => return 0,
        };
        state_code(
            self.phase,
            self.shield,
            behaviour,
            [self.stamina, self.strain],
        )
    }
}
