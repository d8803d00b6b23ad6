//! The getters of current clips, and of time in a state.

use std::time::Duration;

use fsm_runtime::Live;
use fsm_runtime::live::Blueprint;

use self::body::{Action, Clip, Event, Inputs, Layer};
use crate::{millis, send, tick};

fsm_runtime::fsm! {
    abstract machine Body {
        event hit
        state Up { on hit -> Down }
        state Down { play fall  on anim_end -> Up }
    }
    machine Archer extends Body {
        let aiming = elapsed(Aim)
        extend state Up {
            region Arms { state Aim { loop aim } }
            region Legs { loop stand  state Still { after 1s -> Walk }  state Walk { loop walk } }
        }
    }
    machine Slime extends Body {
        extend state Up { loop wobble }
    }
}

mod hidden {
    fsm_runtime::fsm! {
        #[allow(unused)]
        machine Gun { var clip: i32 = 8  state Idle { loop idle } }
    }
}

#[test]
fn each_layer_has_its_clip_in_a_member_in_its_family_and_live() {
    let mut archer = Archer::new();
    tick(&mut archer, millis(100), &Inputs {});
    assert_eq!(
        [archer.clip(), archer.arms_clip(), archer.legs_clip()],
        [None, Some(Clip::Aim), Some(Clip::Stand)]
    );
    tick(&mut archer, millis(900), &Inputs {});
    assert_eq!(Body::from(archer).legs_clip(), Some(Clip::Walk));
    assert_eq!(Live::<Body>::from(archer).legs_clip(), Some(Clip::Walk));
    send(&mut archer, Event::Hit, &Inputs {});
    assert_eq!(
        [archer.clip(), archer.legs_clip()],
        [Some(Clip::Fall), None]
    );

    let slime = Body::from(Slime::new());
    assert_eq!(
        [slime.clip(), slime.legs_clip()],
        [Some(Clip::Wobble), None]
    );
    assert_eq!(
        [Clip::Fall, Clip::Aim, Clip::Walk].map(Clip::layer),
        [Layer::Base, Layer::Arms, Layer::Legs]
    );
}

#[test]
fn a_declared_getter_hides_that_of_a_clip() {
    assert_eq!(
        (hidden::Gun::new().clip(), Live::<hidden::Gun>::new().clip()),
        (8, 8)
    );
}

#[test]
fn no_time_has_elapsed_before_the_start() {
    let (mut archer, mut live) = (Archer::new(), Live::<Archer>::new());
    assert_eq!([archer.aiming(), live.aiming()], [Duration::ZERO; 2]);
    tick(&mut archer, millis(100), &Inputs {});
    tick(&mut live, millis(100), &Inputs {});
    assert_eq!([archer.aiming(), live.aiming()], [millis(100); 2]);
}

#[test]
fn a_reload_plays_only_the_clip_that_it_changes_and_cannot_move_one_to_another_layer() {
    let text = |arms, legs| {
        format!(
            "machine Archer {{ region Arms {{ state A {{ loop {arms} }} }} region Legs {{ state B {{ loop {legs} }} }} }}"
        )
    };
    let blueprint = Blueprint::<Archer>::from_text(&text("aim", "stand")).unwrap();
    let mut archer = blueprint.spawn(0);
    tick(&mut archer, millis(100), &Inputs {});
    blueprint.replace(&text("aim", "walk")).unwrap();
    assert_eq!(
        tick(&mut archer, millis(100), &Inputs {}),
        [Action::Play(Clip::Walk)]
    );

    let error = blueprint
        .replace(&text("stand", "walk"))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("the clip `stand` is played in another way"),
        "{error}"
    );
}
