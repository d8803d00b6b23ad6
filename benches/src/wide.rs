//! 50 states and 30 guard atoms. rust-fsm has no guards, and sits out.

use fastrand::Rng;
use statig::blocking::{InitializedStateMachine, IntoStateMachineExt};

use crate::contender::{Entry, one_by_one};
use crate::driven::driven;
use crate::tally::{Coded, Tally};
use crate::workload::{Dt, Enemy, Workload};
use wide::{Action, Inputs};

include!(concat!(env!("OUT_DIR"), "/wide.rs"));

macro_rules! senses {
    ($($flag:ident $level:ident)+) => {
        driven!(wide::Wide { $($flag: bool, $level: f32),+ });

        fn inputs(mut sense: impl FnMut() -> (bool, f32)) -> Inputs {
            $(let ($flag, $level) = sense();)+
            Inputs { $($flag, $level),+ }
        }
    };
}

senses! {
    flag0 level0 flag1 level1 flag2 level2 flag3 level3 flag4 level4
    flag5 level5 flag6 level6 flag7 level7 flag8 level8 flag9 level9
}

impl Coded for Action {
    #[inline]
    fn code(self) -> u64 {
        let Action::Arrive { number } = self;
        number as u64 + 1
    }
}

impl Workload for Wide {
    const NAME: &str = "wide";

    fn spawn(_: u64) -> Self {
        Wide::new()
    }

    fn state_code(&self) -> u64 {
        self.state() as u64
    }

    fn peers<const INLINE: bool>(count: usize) -> Vec<Entry<Self>> {
        vec![
            one_by_one::<_, ByHand<INLINE>>("match", count),
            one_by_one::<_, InitializedStateMachine<with_statig::Wide<INLINE>>>("statig", count),
            one_by_one::<_, with_smlang::StateMachine<with_smlang::Wide<INLINE>>>("smlang", count),
        ]
    }

    fn resting(_: &mut Rng) -> Inputs {
        inputs(|| (false, 0.5))
    }

    fn stir(old: &mut Inputs, rng: &mut Rng) {
        *old = inputs(|| (rng.u8(..4) == 0, rng.f32()));
    }
}

struct ByHand<const INLINE: bool>(by_hand::Wide);

impl<const INLINE: bool> Enemy<Wide> for ByHand<INLINE> {
    fn spawn(_: u64) -> Self {
        Self(by_hand::Wide::S0)
    }

    #[inline]
    fn tick(&mut self, _: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.0.poll::<INLINE>(inputs, tally);
    }

    fn state_code(&self) -> u64 {
        self.0 as u64
    }
}

impl<const INLINE: bool> Enemy<Wide> for InitializedStateMachine<with_statig::Wide<INLINE>> {
    fn spawn(_: u64) -> Self {
        (with_statig::Wide.uninitialized_state_machine()).init_with_context(&mut Tally::default())
    }

    #[inline]
    fn tick(&mut self, _: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        self.handle_with_context(inputs, tally);
    }

    fn state_code(&self) -> u64 {
        with_statig::number(self.state())
    }
}

impl<const INLINE: bool> Enemy<Wide> for with_smlang::StateMachine<with_smlang::Wide<INLINE>> {
    fn spawn(_: u64) -> Self {
        Self::new(with_smlang::Wide)
    }

    #[inline]
    fn tick(&mut self, _: Dt, inputs: &Inputs, _: &(), tally: &mut Tally) {
        // An error says only that no guard passed.
        let _ = self.process_event(tally, with_smlang::Events::Tick(inputs));
    }

    fn state_code(&self) -> u64 {
        with_smlang::number(self.state())
    }
}
