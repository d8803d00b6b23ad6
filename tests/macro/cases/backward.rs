fsm_runtime::fsm! {
    machine Bat {
        input distance: f32
        state Roost {
            one_way region Mood {
                state Calm { when distance < 2.0 -> Angry }
                state Angry { after 1s -> Calm }
            }
        }
    }
}

fn main() {
    let mut bat = Bat::new();
    bat.start(&bat::Inputs { distance: 1.0 }, |_| {});
    assert_eq!(bat.state(), bat::State::Roost);
}
