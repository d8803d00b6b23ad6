//! Clips that end by a table of lengths.

use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, STEP};
use knight::{Action, Clip, Event};

fsm! {
    machine Knight {
        event swing
        event trip
        action rested()
        action stood()

        region Arms {
            on swing -> Swing
            state Rest { loop rest }
            state Swing { play swing  on anim_end -> Rest { rested() } }
        }
        region Legs {
            state Walk { loop walk  on trip -> Fall }
            state Fall { play fall  on anim_end -> Walk { stood() } }
        }
    }
}

/// A knight whose swing lasts three steps, and whose fall five.
fn knight() -> (Game, Entity) {
    let mut game = Game::of::<Knight>();
    game.insert_resource(ClipLengths::<Knight>::new(|clip| match clip {
        Clip::Swing => 3 * STEP,
        Clip::Fall => 5 * STEP,
        Clip::Rest | Clip::Walk => STEP,
    }));
    let knight = game.spawn(Brain::new(Knight::new()));
    (game, knight)
}

/// What follows from the ends of clips in the next ten steps, and in which.
fn ends(game: &mut Game) -> Vec<(usize, Action)> {
    let mut ends = Vec::new();
    for step in 1..=10 {
        game.update();
        ends.extend(game.acts::<Knight>().iter().map(|act| (step, act.1)));
    }
    ends.retain(|end| !matches!(end.1, Action::Play(_)));
    ends
}

#[test]
fn each_layer_s_clip_ends_after_its_length() {
    let (mut game, knight) = knight();
    game.tell::<Knight>(knight, Event::Swing);
    game.tell::<Knight>(knight, Event::Trip);
    game.update();
    assert_eq!(ends(&mut game), [(3, Action::Rested), (5, Action::Stood)]);
}

#[test]
fn a_clip_that_is_played_again_has_its_whole_length_again() {
    let (mut game, knight) = knight();
    game.tell::<Knight>(knight, Event::Swing);
    game.steps(2);
    game.tell::<Knight>(knight, Event::Swing);
    game.update();
    assert_eq!(ends(&mut game), [(3, Action::Rested)]);
}

#[test]
fn an_end_does_not_cut_short_a_replay_in_the_same_step() {
    let (mut game, knight) = knight();
    game.tell::<Knight>(knight, Event::Swing);
    game.steps(3);
    game.tell::<Knight>(knight, Event::Swing);
    let rested = [(1, Action::Rested), (4, Action::Rested)];
    assert_eq!(ends(&mut game), rested);
}

#[test]
fn a_brain_that_is_inserted_in_the_middle_of_a_clip_plays_it_from_its_beginning() {
    let (mut game, knight) = knight();
    game.tell::<Knight>(knight, Event::Trip);
    game.steps(4);
    let loaded = game.brain::<Knight>(knight).clone();
    game.entity(knight).insert(loaded);
    game.update();
    assert_eq!(ends(&mut game), [(5, Action::Stood)]);
}

#[test]
fn without_lengths_the_game_sends_the_ends() {
    let mut game = Game::of::<Knight>();
    let knight = game.spawn(Brain::new(Knight::new()));
    game.tell::<Knight>(knight, Event::Swing);
    assert_eq!(ends(&mut game), []);
    game.tell::<Knight>(knight, Event::AnimEnd(Clip::Swing));
    assert_eq!(ends(&mut game), [(1, Action::Rested)]);
}
