fsm_runtime::fsm! {
    machine Bat {
        query hears: bool
        state Roost { when hears -> Swoop }
        state Swoop { after 1s -> Roost }
    }
}

struct Cave;

impl bat::Game for Cave {
    fn act(&mut self, _: bat::Action) {}
}

fn main() {}
