//! What the plugin needs of a machine. Only [`fsm!`](crate::fsm) implements any of this.

use std::any::Any;
use std::fmt::Debug;
use std::time::Duration;

use bevy_ecs::component::{Mutable, RequiredComponentsRegistrator};
use bevy_ecs::prelude::*;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::{NamedField, PartialReflect, TypeRegistry};
#[cfg(feature = "dev")]
use fsm_runtime::live::Linked as Compiled;
#[cfg(not(feature = "dev"))]
use fsm_runtime::reflect::Described as Compiled;
use fsm_runtime::reflect::Hosting;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Act;
use crate::horde::Batch;

/// What a brain holds to run the machine `M`.
#[cfg(not(feature = "dev"))]
pub type Mind<M> = M;
/// What a brain holds to run the machine `M`.
#[cfg(feature = "dev")]
pub type Mind<M> = fsm_runtime::Offered<fsm_runtime::Live<M>>;

/// A mind that carries on from where the machine is.
#[inline]
pub fn into_mind<M: Compiled>(machine: M) -> Mind<M> {
    <Mind<M>>::from(machine)
}

/// The getters of a mind.
#[cfg(not(feature = "dev"))]
#[inline]
pub fn getters<M>(mind: &Mind<M>) -> &M {
    mind
}

/// The getters of a mind, past the methods of its wrappers, which may have the same names.
#[cfg(feature = "dev")]
pub fn getters<M: Compiled>(mind: &Mind<M>) -> &M::Getters {
    mind
}

/// A machine, or the enum of a family, that [`fsm!`](crate::fsm) has compiled.
#[diagnostic::on_unimplemented(note = "compile it with `fsm_bevy::fsm!`, not `fsm_runtime::fsm!`")]
pub trait Fsm: Compiled + Send + Sync {
    /// What the game gives at each step, in a component beside the [`Brain`](crate::Brain).
    type Inputs: Component<Mutability = Mutable> + Copy;
    /// What the game sends.
    type Event: Copy + Debug + PartialEq + Send + Sync;
    /// What the game is asked to do.
    type Action: Copy + Debug + PartialEq + Send + Sync;
    /// Its clips.
    type Clip: Copy + Debug + PartialEq + Send + Sync;
    /// What a [`Brain`](crate::Brain) derefs to. It has the machine's getters and setters.
    type Mind: Clone + Debug + Send + Sync + Hosting + Serialize + DeserializeOwned;

    #[doc(hidden)]
    const PATH: &'static str;
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const CLIPS: &'static [Self::Clip];

    #[doc(hidden)]
    fn into_mind(self) -> Self::Mind;
    #[doc(hidden)]
    fn mind_mut(mind: &mut Self::Mind) -> &mut Mind<Self>;
    /// Whether every getter gives the same for both.
    #[doc(hidden)]
    fn shows_the_same(left: &Self::Mind, right: &Self::Mind) -> bool;
    /// A test without branches. If it is true, so is `shows_the_same`.
    #[doc(hidden)]
    fn holds_the_same(_left: &Self::Mind, _right: &Self::Mind) -> bool {
        false
    }
    /// Makes `Inputs` a required component, if it has a default.
    #[doc(hidden)]
    fn require_inputs(required: &mut RequiredComponentsRegistrator);

    #[doc(hidden)]
    fn clip_info(clip: Self::Clip) -> ClipInfo;
    #[doc(hidden)]
    fn clip_played_by(action: Self::Action) -> Option<Self::Clip>;
    #[doc(hidden)]
    fn end_of(clip: Self::Clip) -> Self::Event;
    /// Each layer that has a getter, with its current clip.
    #[doc(hidden)]
    fn current_clips(mind: &Self::Mind) -> impl Iterator<Item = (usize, Option<Self::Clip>)>;

    /// Registers `Inputs` and the types of the getters.
    #[doc(hidden)]
    fn register_types(registry: &mut TypeRegistry);
    #[doc(hidden)]
    fn view_fields() -> Vec<NamedField>;
    /// The active states, and the value of each getter.
    #[doc(hidden)]
    fn view(mind: &Self::Mind) -> DynamicStruct;
    /// Sets each `pub var` to its value in a view.
    #[doc(hidden)]
    fn apply_view(mind: &mut Self::Mind, view: &DynamicStruct);
    /// Calls `visit` with a value of one of its `type`s.
    #[doc(hidden)]
    fn reflect_host(value: &mut dyn Any, visit: &mut dyn FnMut(&mut dyn PartialReflect));
}

/// A machine whose queries the system parameter `P` answers: `()` if it has none, or else whatever
/// implements its module's `Queries`.
#[diagnostic::on_unimplemented(
    message = "`{P}` does not answer the queries of `{Self}`",
    note = "implement `Queries` from its module for a `SystemParam`, and name that second in `FsmPlugin`"
)]
pub trait Answered<P>: Fsm {
    /// Steps the first of the asker's entities.
    #[doc(hidden)]
    fn step(
        mind: &mut Self::Mind,
        step: Step<Self::Event>,
        inputs: &Self::Inputs,
        asker: &mut Asker<P, Self>,
    );
    #[doc(hidden)]
    fn tick_all(
        minds: &mut [Self::Mind],
        dt: Duration,
        inputs: &[Self::Inputs],
        asker: &mut Asker<P, Self>,
    );
    #[doc(hidden)]
    fn tick_horde(
        batches: &mut [Batch<Self>],
        dt: Duration,
        param: &mut P,
        acts: &mut Vec<Act<Self>>,
    );
}

/// A step of one machine, other than a tick.
#[derive(Clone, Copy)]
pub enum Step<E> {
    /// Its `send`.
    Send(E),
    /// Its `stop`.
    Stop,
}

/// The world of some enemies, as their steps meet it.
pub struct Asker<'a, P, M: Fsm> {
    /// What answers their queries.
    pub param: &'a mut P,
    /// Who has each index.
    pub entities: &'a [Entity],
    pub(crate) acts: &'a mut Vec<Act<M>>,
}

impl<P, M: Fsm> Asker<'_, P, M> {
    /// Keeps an action, to be delivered when all have thought.
    #[inline]
    pub fn keep(&mut self, index: usize, action: M::Action) {
        let entity = self.entities[index];
        self.acts.push(Act { entity, action });
    }
}

/// What the plugin needs to know of a clip.
#[derive(Clone, Copy)]
pub struct ClipInfo {
    /// Its position among the machine's clips.
    pub index: usize,
    /// The position of its layer.
    pub layer: usize,
    /// Whether it never ends.
    pub is_looping: bool,
}

/// The clips of a machine that has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoClip {}

/// `==`, but a NaN that stays one is no change.
#[inline]
#[expect(clippy::eq_op)]
pub fn is_same<T: PartialEq>(left: T, right: T) -> bool {
    left == right || (left != left && right != right)
}
