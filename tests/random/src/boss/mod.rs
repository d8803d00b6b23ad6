//! Bosses as a designer would write them, free of design bugs but for one that is planted.
//!
//! What keeps a boss clean:
//! - The rules of a state each read a cue of their own, so none hides another.
//! - Every loop of states has a wait or a latch in it.
//! - Whatever spends a counter or a meter is guarded by it.

mod attacks;
mod bugs;
mod cues;
mod outline;
mod skeleton;

use fastrand::Rng;

use crate::one_of;
use attacks::Stance;
pub use bugs::Bug;
use cues::Cues;
use outline::{NodeId, Outline};

/// Ends each line at which a finding about the planted bug may point.
const MARK: &str = " // planted";

/// The text of a machine named `Boss`.
#[derive(Clone, Debug)]
pub struct Boss {
    /// The whole file.
    pub text: String,
}

impl Boss {
    /// A boss with no bug, whose assertions are all true. It has this many states, or 30.
    pub fn clean(seed: u64, states: usize) -> Self {
        Draft::grown(seed, states).finish()
    }

    /// The [clean](Self::clean) boss with a few more rules and states, which have this bug.
    pub fn with_bug(seed: u64, states: usize, bug: Bug) -> Self {
        Draft::grown(seed, states).plant(bug, false).finish()
    }

    /// The twin of [`with_bug`](Self::with_bug), in which the bug has been mended.
    pub fn mended(seed: u64, states: usize, bug: Bug) -> Self {
        Draft::grown(seed, states).plant(bug, true).finish()
    }

    /// Whether the byte at this offset is on a line of the planted bug.
    pub fn is_planted_at(&self, offset: usize) -> bool {
        let line = self.text[offset..].lines().next();
        line.is_some_and(|line| line.ends_with(MARK))
    }
}

/// A state that lasts a second or more unless one of its cues is given, so it can take more rules.
struct Host {
    state: NodeId,
    region: NodeId,
    cues: Cues,
}

/// A boss that is being written.
struct Draft {
    rng: Rng,
    outline: Outline,
    declarations: Vec<String>,
    assertions: Vec<String>,
    hosts: Vec<Host>,
    stances: Vec<Stance>,
    attacks: usize,
    /// The states between which `Idle` picks.
    pastimes: Vec<String>,
    barks: usize,
}

impl Draft {
    fn grown(seed: u64, states: usize) -> Self {
        let mut draft = Self {
            rng: Rng::with_seed(seed),
            outline: Outline::new("machine Boss"),
            declarations: Vec::new(),
            assertions: Vec::new(),
            hosts: Vec::new(),
            stances: Vec::new(),
            attacks: 0,
            pastimes: Vec::new(),
            barks: 0,
        };
        draft.add_skeleton();
        draft.add_first_attacks();
        while let room @ 1.. = states.saturating_sub(draft.outline.states) {
            match draft.rng.u8(..10) {
                0 => draft.add_bark(),
                2.. if room >= attacks::MOST_STATES => draft.add_attack(),
                _ => draft.add_pastime(),
            }
        }
        draft.add_decisions();
        draft.add_pick_of_pastimes();
        draft
    }

    /// Makes a state a host, whose rules already read the inputs `taken`.
    fn add_host(&mut self, state: NodeId, region: &str, taken: &[&str]) -> usize {
        self.hosts.push(Host {
            state,
            region: self.outline.find(region),
            cues: Cues::shuffled(&mut self.rng, taken),
        });
        self.hosts.len() - 1
    }

    fn host_of(&mut self, name: &str) -> &mut Host {
        let state = self.outline.find(name);
        let host = self.hosts.iter_mut().find(|host| host.state == state);
        host.expect("the state is a host")
    }

    fn one_of<T: Clone>(&mut self, things: &[T]) -> T {
        one_of(&mut self.rng, things)
    }

    fn short_wait(&mut self) -> String {
        format!("{}ms", 50 * self.rng.u32(3..16))
    }

    fn finish(self) -> Boss {
        let body = self.outline.text(&[]);
        let interface = cues::declarations_used_in(&(self.declarations.join("\n") + &body));
        let head = [interface, self.declarations, self.assertions].concat();
        Boss {
            text: self.outline.text(&head),
        }
    }
}

/// The name at this place in a list that starts again, with a number, when it runs out.
fn nth_name(names: &[&str], index: usize) -> String {
    match (names[index % names.len()], index / names.len()) {
        (name, 0) => name.to_owned(),
        (name, round) => format!("{name}{}", round + 1),
    }
}
