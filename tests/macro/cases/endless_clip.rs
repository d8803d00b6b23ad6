fsm_runtime::fsm! {
    machine Bat {
        input distance: f32
        state Roost { when distance < 2.0 -> Swoop }
        state Swoop { loop fly  on anim_end -> Roost }
    }
}

fn main() {
    let mut bat = Bat::new();
    bat.start(&bat::Inputs { distance: 1.0 }, |_| {});
    assert_eq!(bat.state(), bat::State::Roost);
}
