fsm_runtime::fsm! {
    machine Bat {
        input distance: f32
        latch near = distance < 8.0 until distance > 5.0
        state Roost { when near -> Swoop }
        state Swoop { after 1s -> Roost }
    }
}

fn main() {
    let mut bat = Bat::new();
    bat.start(&bat::Inputs { distance: 1.0 }, |_| {});
    assert_eq!(bat.state(), bat::State::Roost);
}
