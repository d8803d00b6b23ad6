//! Small random sequences, and their text.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

/// An `i32`.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Literal(i32),
    /// The input `level`.
    Level,
    /// The var `count`.
    Count,
    /// What a `let` or an `await` has named.
    Name(usize),
}

/// `a > b`.
#[derive(Clone, Copy, Debug)]
pub struct Above(pub Number, pub Number);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    pub name: &'static str,
    pub loops: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Wait {
    /// This many times 10 ms, or 10 ms if that is longer.
    Time(Number),
    Until(Above),
    /// `await poke(name)`, perhaps with a guard.
    Poke(usize, Option<Above>),
    AnimEnd,
}

#[derive(Debug)]
pub enum Step {
    Say(Number),
    /// A call of the `fn` that adds one to `count` and says this.
    Tally(Number),
    Let(usize, Number),
    Show(Clip),
    Wait(Wait),
    If(Above, Vec<Step>, Vec<Step>),
    Repeat(Number, Vec<Step>),
    While(Above, Vec<Step>),
    /// `->` to a state.
    Leave(&'static str),
    /// `->` to a choice that leads to `Rest` if `level` is above 2, and otherwise stays.
    MayLeave,
}

const CLIPS: [Clip; 4] = [
    Clip {
        name: "cut",
        loops: false,
    },
    Clip {
        name: "stab",
        loops: false,
    },
    Clip {
        name: "walk",
        loops: true,
    },
    Clip {
        name: "run",
        loops: true,
    },
];

pub struct Generator {
    rng: Rng,
    /// The names that can be read here.
    live: Vec<usize>,
    names: usize,
    waits: usize,
}

impl Generator {
    pub fn sequence(seed: u64) -> Vec<Step> {
        let mut this = Self {
            rng: Rng::with_seed(seed),
            live: Vec::new(),
            names: 0,
            waits: 0,
        };
        let mut steps = this.block(2, true);
        steps.extend(
            this.rng
                .choice([Some("Work"), Some("Rest"), None, None])
                .flatten()
                .map(Step::Leave),
        );
        steps
    }

    fn block(&mut self, depth: u8, must_wait: bool) -> Vec<Step> {
        let (outer, waits, mut steps) = (self.live.len(), self.waits, Vec::new());
        let count = self.rng.u8(1..=3 + depth);
        let wait_at = must_wait.then(|| self.rng.u8(..count));
        for position in 0..count {
            self.step(depth, wait_at == Some(position), &mut steps);
        }
        self.live
            .truncate(if self.waits == waits { outer } else { 0 });
        steps
    }

    fn step(&mut self, depth: u8, is_wait: bool, steps: &mut Vec<Step>) {
        let step = match if is_wait { 0 } else { self.rng.u8(..14) } {
            0 | 1 => Step::Wait(self.wait(steps)),
            2 | 3 => Step::Show(CLIPS[self.rng.usize(..4)]),
            4 | 5 => {
                let value = self.number();
                Step::Let(self.name(), value)
            }
            6 | 7 if depth > 0 => {
                let (condition, mut then) = (self.above(), self.block(depth - 1, false));
                then.extend((self.rng.u8(..6) == 0).then_some(Step::Leave("Rest")));
                let otherwise = if self.rng.bool() {
                    self.block(depth - 1, false)
                } else {
                    Vec::new()
                };
                Step::If(condition, then, otherwise)
            }
            8 if depth > 0 => {
                let rounds = self.number();
                self.live.clear();
                Step::Repeat(rounds, self.block(depth - 1, true))
            }
            9 if depth > 0 => {
                self.live.clear();
                Step::While(
                    Above(Number::Level, self.number()),
                    self.block(depth - 1, true),
                )
            }
            10 if self.rng.bool() => {
                self.live.clear();
                self.waits += 1;
                Step::MayLeave
            }
            11 => Step::Tally(self.number()),
            _ => Step::Say(self.number()),
        };
        steps.push(step);
    }

    fn wait(&mut self, steps: &mut Vec<Step>) -> Wait {
        self.waits += 1;
        let wait = match self.rng.u8(..6) {
            0 => Wait::Until(Above(Number::Level, self.number())),
            1 => {
                let least = self.rng.bool().then(|| self.number());
                self.live.clear();
                let name = self.name();
                return Wait::Poke(name, least.map(|least| Above(Number::Name(name), least)));
            }
            2 => {
                steps.push(Step::Show(CLIPS[self.rng.usize(..2)]));
                Wait::AnimEnd
            }
            // An `after` reads its wait afresh, so this names nothing that changes meanwhile.
            _ => Wait::Time(
                self.live
                    .last()
                    .map_or(Number::Literal(self.rng.i32(1..12)), |&it| Number::Name(it)),
            ),
        };
        self.live.clear();
        wait
    }

    fn name(&mut self) -> usize {
        self.names += 1;
        self.live.push(self.names);
        self.names
    }

    fn above(&mut self) -> Above {
        Above(self.number(), self.number())
    }

    fn number(&mut self) -> Number {
        match (self.rng.u8(..6), self.rng.choice(&self.live)) {
            (0..3, Some(&name)) => Number::Name(name),
            (0 | 3, _) => Number::Level,
            (4, _) => Number::Count,
            _ => Number::Literal(self.rng.i32(1..4)),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Number::Literal(value) => write!(f, "{value}"),
            Number::Level => write!(f, "level"),
            Number::Count => write!(f, "count"),
            Number::Name(name) => write!(f, "n{name}"),
        }
    }
}

impl Display for Above {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} > {}", self.0, self.1)
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Step::Say(value) => write!(f, "say({value})"),
            Step::Tally(value) => write!(f, "tally({value})"),
            Step::Let(name, value) => write!(f, "let n{name} = {value}"),
            Step::Show(Clip { name, loops: true }) => write!(f, "loop {name}"),
            Step::Show(Clip { name, .. }) => write!(f, "play {name}"),
            Step::Wait(Wait::Time(tens)) => write!(f, "wait 10ms * max({tens}, 1)"),
            Step::Wait(Wait::Until(condition)) => write!(f, "wait until {condition}"),
            Step::Wait(Wait::Poke(name, None)) => write!(f, "await poke(n{name})"),
            Step::Wait(Wait::Poke(name, Some(guard))) => {
                write!(f, "await poke(n{name}) if {guard}")
            }
            Step::Wait(Wait::AnimEnd) => write!(f, "await anim_end"),
            Step::If(condition, then, otherwise) => {
                write!(f, "if {condition} {} else {}", text(then), text(otherwise))
            }
            Step::Repeat(rounds, body) => write!(f, "repeat {rounds} {}", text(body)),
            Step::While(condition, body) => write!(f, "while {condition} {}", text(body)),
            Step::Leave(state) => write!(f, "-> {state}"),
            Step::MayLeave => write!(f, "-> Tired"),
        }
    }
}

pub fn text(steps: &[Step]) -> String {
    let lines = String::from_iter(steps.iter().map(|step| format!("\n{step}")));
    format!("{{{}\n}}", lines.replace('\n', "\n    "))
}
