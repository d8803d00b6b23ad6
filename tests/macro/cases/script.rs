fsm_runtime::fsm! {
    machine Bat {
        input distance: f32
        state Roost { when distance < 2.0 -> Swoop }
        state Swoop { after 1s -> Roost }
    }

    test "steps with no distance" for Bat {
        tick
    }
}

fn main() {
    Bat::new().start(&bat::Inputs { distance: 1.0 }, |_| {});
}
