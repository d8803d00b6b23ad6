//! Enough enemies to be shared among threads.

use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use fsm_bevy::prelude::*;

use crate::game::{Game, STEP, note_acts, note_entities};

fsm! {
    machine Rat {
        input distance: f32
        latch near = distance < 3.0 until distance > 6.0
        action squeak()
        action nip(times: i32)

        state Hide { every 0.15s..0.6s { squeak() }  when near -> Swarm }
        state Swarm {
            var nips: i32
            every 0.2s { nips += 1  nip(nips) }
            when !near -> Hide
        }
    }
}

/// Enough for two tasks.
const RATS: usize = 33_003;

/// Puts a part of the horde in a table of its own.
#[derive(Component)]
struct Plagued;

fn inputs(rat: usize, step: usize) -> rat::Inputs {
    let distance = ((rat * 7 + step * (rat % 3)) % 10) as f32;
    rat::Inputs { distance }
}

/// Holds a horde to its enemies, ticked one by one. Gives its actions.
fn run() -> Vec<(Entity, rat::Action)> {
    let changes = note_entities::<Changed<Brain<Rat>>>;
    let mut game = Game::new((FsmPlugin::<Rat>::new(), note_acts::<Rat>, changes));
    assert!(ComputeTaskPool::get().thread_num() > 1);
    let mut rats = Vec::from_iter((0..RATS).map(|index| {
        let machine = Rat::seeded(index as u64);
        let rat = (Brain::new(machine), inputs(index, 0));
        match index < 15_001 {
            true => (game.spawn(rat), machine),
            false => (game.spawn((rat, Plagued)), machine),
        }
    }));

    let mut all = Vec::new();
    for step in 0..6 {
        let (mut acts, mut changed) = (Vec::new(), Vec::new());
        for (index, (entity, rat)) in rats.iter_mut().enumerate() {
            let (inputs, before) = (inputs(index, step), (rat.state(), rat.near()));
            *game.get_mut(*entity) = inputs;
            rat.tick(STEP, &inputs, |action| acts.push((*entity, action)));
            if step == 0 || before != (rat.state(), rat.near()) {
                changed.push(*entity);
            }
        }
        game.update();
        assert!(step == 0 || (acts.len() > 100 && changed.len() > 100));
        let (mut acted, mut marked) = (game.acts::<Rat>(), game.notes::<Entity>());
        all.extend_from_slice(&acted);
        // The order of the tables is Bevy's to choose.
        acted.sort_by_key(|act| game.entity(act.0).contains::<Plagued>());
        marked.sort_by_key(|&rat| game.entity(rat).contains::<Plagued>());
        // Not `assert_eq`, which would print thousands.
        assert!(acted == acts, "the actions of step {step}");
        assert!(marked == changed, "the changes of step {step}");
    }
    for (entity, rat) in rats {
        assert_eq!(game.brain::<Rat>(entity).state(), rat.state());
    }
    all
}

#[test]
fn a_horde_does_what_its_enemies_would_one_by_one_in_an_order_that_repeats() {
    assert!(run() == run());
}
