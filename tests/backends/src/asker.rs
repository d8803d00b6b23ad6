//! Drives a compiled machine that has queries with the interpreter's values.

use std::fmt::Debug;
use std::time::Duration;

use fsm_dsl::model::{Signal, Value, VarId};
use fsm_runtime::{Asking, AskingAll};

use crate::{Input, Output, Step, World};

type Inputs<M> = <M as Asking<World>>::Inputs;

/// A machine with queries. The functions without a comment are those of [`crate::Plain`].
#[expect(missing_docs, reason = "see above")]
pub trait Asker:
    Asking<World> + AskingAll<World, Inputs = Inputs<Self>> + Copy + PartialEq + Debug + 'static
{
    /// Its module's `Crowd`.
    type Crowd: FromIterator<Self>;
    /// The same machine, run from its text.
    type Live: Asking<World, Inputs = Inputs<Self>, Event = Self::Event> + From<Self>;

    fn create(seed: u64) -> Self;
    fn inputs(values: &[Value]) -> Inputs<Self>;
    fn event(signal: &Signal) -> Self::Event;
    fn output(action: Self::Action) -> Output;
    fn getters(&self) -> Vec<Value>;

    /// Calls the setter of a `pub var`.
    fn write(&mut self, var: VarId, value: Value);
    /// The same of its `Live`.
    fn write_live(live: &mut Self::Live, var: VarId, value: Value);
    /// The getters of its `Live`.
    fn live_getters(live: &Self::Live) -> Vec<Value>;
    /// Ticks a crowd, with the inputs as columns.
    fn tick_crowd(
        crowd: &mut Self::Crowd,
        dt: Duration,
        inputs: &[Inputs<Self>],
        world: &mut World,
    );
    /// Sends to one of a crowd, or with no event stops it.
    fn tell_crowd(
        crowd: &mut Self::Crowd,
        enemy: usize,
        event: Option<Self::Event>,
        inputs: &Inputs<Self>,
        world: &mut World,
    ) -> bool;
    /// Copies of a crowd's enemies.
    fn members(crowd: &Self::Crowd) -> Vec<Self>;

    /// Takes a step, and gives what it returned.
    fn take(&mut self, step: &Step, world: &mut World) -> bool {
        for &(var, value) in &step.writes {
            self.write(var, value);
        }
        take::<Self>(self, step, world)
    }

    /// The same of its `Live`.
    fn take_live(live: &mut Self::Live, step: &Step, world: &mut World) -> bool {
        for &(var, value) in &step.writes {
            Self::write_live(live, var, value);
        }
        take::<Self>(live, step, world)
    }
}

fn take<M: Asker>(
    machine: &mut impl Asking<World, Inputs = Inputs<M>, Event = M::Event>,
    step: &Step,
    world: &mut World,
) -> bool {
    let inputs = M::inputs(&step.values);
    match &step.input {
        Input::Tick(dt) => machine.tick(Duration::from_micros(*dt), &inputs, world),
        Input::Send(signal) => machine.send(M::event(signal), &inputs, world),
        Input::Stop => {
            machine.stop(&inputs, world);
            false
        }
    }
}

/// The items of `impl Asker` that `plain!` does not write.
macro_rules! asker {
    ($module:ident, inputs: [$($input:ident),*], getters: [$($getter:ident),*], setters: [$($var:literal => $setter:ident),*]) => {
        type Crowd = $module::Crowd;
        type Live = fsm_runtime::Live<Self>;

        fn write(&mut self, var: fsm_dsl::model::VarId, value: Value) {
            match var.index() {
                $($var => self.$setter(Native::from_value(value)),)*
                _ => panic!("{var:?} is not public"),
            }
        }

        // The rest are inline, so that only the machines that use them pay to compile them.
        #[inline]
        fn write_live(live: &mut Self::Live, var: fsm_dsl::model::VarId, value: Value) {
            match var.index() {
                $($var => live.$setter(Native::from_value(value)),)*
                _ => panic!("{var:?} is not public"),
            }
        }

        #[inline]
        fn live_getters(live: &Self::Live) -> Vec<Value> {
            Vec::from([$(live.$getter().to_value()),*])
        }

        #[inline]
        fn tick_crowd(crowd: &mut Self::Crowd, dt: std::time::Duration, all: &[Inputs], world: &mut $crate::World) {
            $(let $input: Vec<_> = all.iter().map(|each| each.$input).collect();)*
            crowd.tick(dt, $module::Columns { $($input: &$input),* }, world);
        }

        #[inline]
        fn tell_crowd(
            crowd: &mut Self::Crowd,
            enemy: usize,
            event: Option<Event>,
            inputs: &Inputs,
            world: &mut $crate::World,
        ) -> bool {
            let Some(event) = event else {
                crowd.stop(enemy, inputs, world);
                return false;
            };
            crowd.send(enemy, event, inputs, world)
        }

        #[inline]
        fn members(crowd: &Self::Crowd) -> Vec<Self> {
            crowd.iter().collect()
        }
    };
}

/// Makes [`World`] a module's `Game` and `IndexedGame`.
macro_rules! game {
    ($module:ident::$machine:ident, $($id:literal => $query:ident($($field:ident: $field_ty:ty),*) -> $ty:ty;)*) => {
        #[allow(unused, reason = "not every machine has every part")]
        const _: () = {
            use std::time::Duration;

            use index_vec::Idx;
            use $crate::subject::Native;
            use $module::{Action, Game, IndexedGame};

            impl Game for $crate::World {
                fn act(&mut self, action: Action) {
                    self.get(<$machine as $crate::Asker>::output(action));
                }

                $(fn $query(&mut self, $($field: $field_ty),*) -> $ty {
                    Native::from_value(self.ask(Idx::from_usize($id), Vec::from([$($field.to_value()),*])))
                })*
            }

            impl IndexedGame for $crate::World {
                fn act(&mut self, enemy: usize, action: Action) {
                    self.enemy = enemy;
                    Game::act(self, action);
                }

                $(fn $query(&mut self, enemy: usize, $($field: $field_ty),*) -> $ty {
                    self.enemy = enemy;
                    Game::$query(self, $($field),*)
                })*
            }
        };
    };
}
