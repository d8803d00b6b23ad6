//! A save made by one version of a machine loads in the next.

use fsm_runtime::save::{Error, Mismatch, Saved};

use crate::{millis, send, states, tick};

mod old {
    fsm_runtime::fsm! {
        machine Ogre {
            enum Mood { Calm, Cross }
            type Club = u8

            input near: bool
            var rage: i32
            var reach: i32
            var mood: Mood
            var club: Club
            latch roused = near until !near for 5s
            cooldown stomp = 10s
            event poke
            action roar()
            action swing()
            action grunt()

            state Sleep { when roused && ready(stomp) -> Fight }
            state Fight {
                enter { rage = 7; reach = 2; mood = Mood::Cross; start(stomp) }
                after 100ms { roar() }
                after 400ms { roar() }
                every 1s { swing() }
                every 700ms { grunt() }
                on poke -> Sulk
            }
            state Sulk { after 1s -> Sleep }
        }
    }
}

/// Everything is reordered, and much is added, removed or retuned.
mod new {
    fsm_runtime::fsm! {
        machine Ogre {
            enum Mood { Giddy, Cross, Calm }

            input near: bool
            var scars: i32 = 3
            var mood: Mood
            var reach: f32
            var rage: i32
            cooldown leap = 1s
            cooldown stomp = 10s
            latch bored = !near until near for 1s
            latch roused = near until !near for 5s
            action roar()
            action swing()
            action spit()
            action grunt(loudness: i32)
            let can_stomp = ready(stomp)
            let can_leap = ready(leap)

            state Awake {
                region Face { state Scowl { when bored -> Yawn }  state Yawn { when !bored -> Scowl } }
                region Body {
                    state Circle { after 1s..2s -> Fight }
                    state Fight {
                        enter { start(stomp); start(leap) }
                        every 300ms { spit() }
                        every 700ms { grunt(rage) }
                        after 400ms { roar() }
                        after 50ms { roar() }
                        // Only its form has changed.
                        every 1s {
                            swing();
                        }
                        when !roused && can_stomp && can_leap -> Sleep

                        state Left { after 5s -> Right }
                        state Right { after 5s -> Left }
                    }
                }
            }
            initial state Sleep { when roused -> Awake }
        }
    }
}

const NEAR: old::ogre::Inputs = old::ogre::Inputs { near: true };

/// An ogre that has fought for 250 ms.
fn fighting() -> old::Ogre {
    let mut ogre = old::Ogre::new();
    tick(&mut ogre, millis(1), &NEAR);
    assert_eq!(
        tick(&mut ogre, millis(250), &NEAR),
        [old::ogre::Action::Roar]
    );
    ogre
}

#[test]
fn what_is_kept_goes_by_name_and_what_is_new_is_initial() {
    let ogre = new::Ogre::load(&fighting().save().unwrap()).unwrap();
    assert_eq!(states(&ogre), "Awake Scowl Fight Left");
    assert_eq!((ogre.rage(), ogre.reach(), ogre.scars()), (7, 2.0, 3));
    assert_eq!(ogre.mood(), new::ogre::Mood::Cross);
    assert!(ogre.roused() && !ogre.bored());
    assert!(!ogre.can_stomp() && ogre.can_leap());
}

#[test]
fn edited_rules_keep_their_time_and_do_not_fire_twice() {
    use new::ogre::Action::{Grunt, Roar, Spit, Swing};
    let mut ogre = new::Ogre::load(&fighting().save().unwrap()).unwrap();
    let mut timeline = Vec::new();
    for now in (300..=1000).step_by(50) {
        let actions = tick(&mut ogre, millis(50), &new::ogre::Inputs { near: true });
        timeline.extend(actions.into_iter().map(|action| (now, action)));
    }
    let grunt = Grunt { loudness: 7 };
    assert_eq!(
        timeline,
        [
            (400, Roar),
            (550, Spit),
            (700, grunt),
            (850, Spit),
            (1000, Swing)
        ]
    );
}

#[test]
fn a_machine_that_had_not_started_starts_in_the_new_way() {
    let ogre = new::Ogre::load(&old::Ogre::new().save().unwrap()).unwrap();
    assert_eq!((states(&ogre), ogre.scars()), ("Sleep".to_owned(), 3));
}

#[test]
fn a_state_that_is_gone_is_an_error() {
    let mut ogre = fighting();
    send(&mut ogre, old::ogre::Event::Poke, &NEAR);
    let gone = Error::Mismatch(Mismatch::StateGone("Sulk".to_owned()));
    assert_eq!(new::Ogre::load(&ogre.save().unwrap()), Err(gone));
}
