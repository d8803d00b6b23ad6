//! What the two crates' rules go by. It is compiled for each version of Bevy.

use bevy_ecs::prelude::*;

use super::engine::{Tell, ecs as bevy_ecs};
use crate::grunt::{Event, Inputs};
use crate::rules::is_close;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sight {
    #[default]
    Unseen,
    Far,
    Close,
}

#[derive(Component, Default)]
pub struct Perception {
    close: bool,
    pub sight: Sight,
    /// This frame's.
    pub event: Option<Event>,
}

impl Perception {
    pub fn is_damaged(&self) -> bool {
        matches!(self.event, Some(Event::Damaged { .. }))
    }
}

pub fn perceive(mut enemies: Query<(&Inputs, &mut Perception)>, mut tells: MessageReader<Tell>) {
    for (inputs, mut perception) in &mut enemies {
        let close = is_close(perception.close, inputs.distance);
        let sight = [Sight::Unseen, Sight::Far, Sight::Close]
            [usize::from(inputs.sees) + usize::from(inputs.sees & close)];
        *perception = Perception {
            close,
            sight,
            event: None,
        };
    }
    for tell in tells.read() {
        if let Ok((_, mut perception)) = enemies.get_mut(tell.entity) {
            perception.event = Some(tell.event);
        }
    }
}
