//! Queries that change the world, and a family in which only one heir has any.

use std::time::Duration;

use fsm_backends::scenarios::queries::{Soldier, soldier};
use fsm_backends::{Input, Output, Step, World};
use fsm_dsl::model::{EventId, Signal, Value};
use index_vec::Idx;

use crate::asking::Hordes;

const FRAME: Duration = Duration::from_millis(20);

/// Has two slots. A soldier's only action gives its own back.
fn squad() -> World {
    World::new(|log, _, _| {
        let outputs = || log.iter().map(|(_, output)| output);
        let taken = outputs().filter(|it| matches!(it, Output::Asked(.., Value::Bool(true))));
        Value::Bool(taken.count() < 2 + outputs().filter(|it| it.is_action()).count())
    })
}

#[test]
fn two_slots_go_to_the_first_two_who_ask() {
    for (size, close) in [(5, [0, 1, 2, 3, 4]), (1100, [63, 64, 300, 1024, 1099])] {
        let mut hordes = Hordes::new(&vec![Soldier::new(); size], squad);
        let attackers = |hordes: &Hordes<Soldier>| {
            Vec::from_iter((0..size).filter(|&enemy| hordes.each[enemy].in_attack()))
        };
        let mut inputs = vec![soldier::Inputs { distance: 50.0 }; size];
        assert_eq!(hordes.tick(FRAME, &inputs, "far"), []);

        close.iter().for_each(|&enemy| inputs[enemy].distance = 1.0);
        for askers in [&close[..], &close[2..]] {
            let log = hordes.tick(FRAME, &inputs, "close");
            assert_eq!(Vec::from_iter(log.iter().map(|it| it.0)), askers);
            assert_eq!(attackers(&hordes), close[..2]);
        }

        // A slot that is given back is free for those who come later in the same tick.
        inputs[close[1]].distance = 50.0;
        hordes.tick(FRAME, &inputs, "one leaves");
        assert_eq!(attackers(&hordes), [close[0], close[2]]);

        let hit = Step {
            input: Input::Send(Signal::Event(EventId::from_usize(0), Vec::new())),
            values: vec![Value::Float(1.0)],
            writes: Vec::new(),
        };
        hordes.tell(close[0], &hit);
        hordes.tick(FRAME, &inputs, "one dies");
        assert_eq!(attackers(&hordes), [close[2], close[3]]);
    }
}

mod family {
    use fsm_runtime::Asking;

    use super::*;

    fsm_runtime::fsm! {
        abstract machine Guard {
            input near: bool
            action shout()
            state Alert { enter { shout() }  when !near -> Rest }
        }

        machine Blind extends Guard { initial state Rest { when near -> Alert } }

        machine Sighted extends Guard {
            query visible: bool
            initial state Rest { when visible && near -> Alert }
        }
    }

    #[derive(Default)]
    struct Diary(Vec<&'static str>);

    impl guard::Game for Diary {
        fn act(&mut self, _: guard::Action) {
            self.0.push("shout");
        }

        fn visible(&mut self) -> bool {
            self.0.push("look");
            self.0.len() > 1
        }
    }

    fn approach(mut guard: impl Asking<Diary, Inputs = guard::Inputs>) -> Vec<&'static str> {
        let mut diary = Diary::default();
        for near in [false, true, true, true] {
            guard.tick(FRAME, &guard::Inputs { near }, &mut diary);
        }
        diary.0
    }

    #[test]
    fn one_game_serves_both_heirs_and_only_one_asks() {
        assert_eq!(approach(Blind::new()), ["shout"]);
        assert_eq!(approach(Sighted::new()), ["look", "look", "shout"]);
        assert_eq!(approach(Guard::from(Blind::new())), ["shout"]);
        assert_eq!(
            approach(Guard::from(Sighted::new())),
            ["look", "look", "shout"]
        );
    }
}
