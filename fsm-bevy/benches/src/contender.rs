//! Who takes part.

use std::sync::Arc;

use crate::script::Frame;
use crate::{by_hand, game, with_fsm, with_gearbox, with_seldom_state};

/// An app with a horde in it.
pub trait Contender {
    fn update(&mut self, frame: Arc<Frame>);
    /// Of each enemy's state, and of all its actions in their order.
    fn checksum(&self) -> u64;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// What every contender on that version of Bevy pays.
    Floor,
    ByHand,
    Crate,
    Fsm,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub side: Side,
    pub make: Make,
}

type Make = fn(usize, Executor) -> Box<dyn Contender>;

const fn entry(name: &'static str, side: Side, make: Make) -> Entry {
    Entry { name, side, make }
}

pub const ENTRIES: [Entry; 9] = [
    entry("floor", Side::Floor, game::floor),
    entry("old_floor", Side::Floor, with_seldom_state::game::floor),
    entry("match", Side::ByHand, by_hand::in_turn),
    entry("par_iter", Side::ByHand, by_hand::in_parallel),
    entry("seldom_state", Side::Crate, with_seldom_state::contender),
    entry("bevy_gearbox", Side::Crate, with_gearbox::contender),
    entry("messages", Side::Fsm, with_fsm::by_messages),
    entry("observers", Side::Fsm, with_fsm::by_observers),
    entry("clips", Side::Fsm, with_fsm::with_clip_lengths),
];

/// How every schedule of an app runs its systems.
#[derive(Clone, Copy, PartialEq)]
pub enum Executor {
    /// Bevy's default.
    Multi,
    Single,
}

impl Executor {
    pub const ALL: [Self; 2] = [Self::Multi, Self::Single];

    pub fn name(self) -> &'static str {
        ["multi", "single"][self as usize]
    }
}
