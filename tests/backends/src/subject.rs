//! Drives a compiled machine with the interpreter's values.

use std::cell::Cell;
use std::fmt::Debug;
use std::time::Duration;

use fsm_dsl::interpret::{Happening, trace_line};
use fsm_dsl::model::{ActionId, ClipId, EnumId, Machine, QueryId, Signal, Value};
use fsm_runtime::live::Reloadable;
use fsm_runtime::save::support::HostText;
use fsm_runtime::trace::Traced;
use fsm_runtime::{Columnar, Live, Seeded};
use index_vec::Idx;

/// A machine compiled with any features, or none.
pub trait Plain: fsm_runtime::Machine + Sized + 'static {
    /// A machine that has not started.
    fn create(seed: u64) -> Self;
    /// Its inputs, from one value for each.
    fn inputs(values: &[Value]) -> Self::Inputs;
    /// Its event for a signal.
    fn event(signal: &Signal) -> Self::Event;
    /// An action of its own, as the interpreter would report it.
    fn output(action: Self::Action) -> Output;
    /// Its params, vars, latches, `let`s that read no input, and whether it is in each state.
    fn getters(&self) -> Vec<Value>;
}

/// A machine compiled with every feature.
pub trait Subject:
    Plain + Columnar + Reloadable + HostText + Traced + Seeded + PartialEq + Debug
{
    /// Gives `work` the inputs as columns.
    fn with_columns(inputs: &[Self::Inputs], work: impl FnOnce(Self::Columns<'_>));
    /// [`Plain::getters`], of a machine that is run from its text.
    fn live_getters(live: &Live<Self>) -> Vec<Value>;
}

/// What the game gets.
#[derive(Clone, Debug)]
pub enum Output {
    /// An action.
    Called(ActionId, Vec<Value>),
    /// `Action::Play`.
    Played(ClipId),
    /// A question, with the answer that it gave.
    Asked(QueryId, Vec<Value>, Value),
}

impl Output {
    /// What the game gets of a happening.
    pub fn of(happening: Happening) -> Option<Self> {
        match happening {
            Happening::Called(action, values) => Some(Self::Called(action, values.to_vec())),
            Happening::Played(clip) => Some(Self::Played(clip)),
            Happening::Asked(query, values, answer) => {
                Some(Self::Asked(query, values.to_vec(), answer.get()))
            }
            _ => None,
        }
    }

    /// Whether it came through `act`.
    pub fn is_action(&self) -> bool {
        !matches!(self, Self::Asked(..))
    }

    /// Its line in a trace.
    pub fn line(&self, machine: &Machine) -> Option<String> {
        match self {
            Self::Called(action, values) => trace_line(machine, Happening::Called(*action, values)),
            Self::Played(clip) => trace_line(machine, Happening::Played(*clip)),
            Self::Asked(query, values, answer) => trace_line(
                machine,
                Happening::Asked(*query, values, &Cell::new(*answer)),
            ),
        }
    }
}

/// Compares as printed, so that NaN equals NaN and zero does not equal minus zero.
impl PartialEq for Output {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

/// A Rust type that generated code uses for a [`Value`].
pub trait Native {
    /// From the interpreter's value, which has this type.
    fn from_value(value: Value) -> Self;
    /// To the interpreter's value.
    fn to_value(self) -> Value;
}

macro_rules! native {
    ($($rust:ty: $variant:ident, $from:expr, $to:expr;)+) => {$(
        impl Native for $rust {
            fn from_value(value: Value) -> Self {
                let Value::$variant(value) = value else { panic!("{value:?} is no {}", stringify!($rust)) };
                $from(value)
            }

            fn to_value(self) -> Value {
                Value::$variant($to(self))
            }
        }
    )+};
}

native! {
    bool: Bool, bool::from, bool::from;
    i32: Int, i32::from, i32::from;
    f32: Float, f32::from, f32::from;
    Duration: Duration, Duration::from_micros, fsm_core::arith::micros;
    Option<u8>: Host, |handle| (handle > 0).then_some(handle as u8), |host: Option<u8>| host.map_or(0, u32::from);
}

/// The position of `thing`, as a typed index.
pub(crate) fn position<T: PartialEq, I: Idx>(things: &[T], thing: &T) -> I {
    I::from_usize(
        things
            .iter()
            .position(|other| other == thing)
            .expect("every variant is listed"),
    )
}

/// These machines declare one enum at most.
pub(crate) fn only_enum() -> EnumId {
    EnumId::from_usize(0)
}

macro_rules! plain {
    (
        $trait:ident for $module:ident::$machine:ident, create: $create:expr,
        enums: [$($enum:ident { $($variant:ident),* })?],
        inputs: [$($input:ident),*],
        events: [$($event:ident { $($event_field:ident),* }),*],
        actions: [$($action:ident { $($action_field:ident),* }),*],
        getters: [$($getter:ident),*],
        $(clips: [$($clip:ident),+],)?
        $({ $($more:item)* })?
    ) => {
        #[allow(unused, reason = "not every machine has every part")]
        const _: () = {
            use fsm_dsl::model::{ActionId, Signal, Value};
            use index_vec::Idx;
            use $crate::subject::{Native, Output, only_enum, position};
            use $module::{Action, Event, Inputs};

            $(impl Native for $module::$enum {
                fn from_value(value: Value) -> Self {
                    let Value::Enum(_, variant) = value else { panic!("{value:?} is no variant") };
                    [$(Self::$variant),*][variant.index()]
                }

                fn to_value(self) -> Value {
                    Value::Enum(only_enum(), position(&[$(Self::$variant),*], &self))
                }
            })?

            impl $crate::$trait for $machine {
                $($($more)*)?

                fn create(seed: u64) -> Self {
                    let create: fn(u64) -> Self = $create;
                    create(seed)
                }

                fn inputs(values: &[Value]) -> Inputs {
                    let &[$($input),*] = values else { panic!("one value for each input") };
                    Inputs { $($input: Native::from_value($input)),* }
                }

                fn event(signal: &Signal) -> Event {
                    let names: &[&str] = &[$(stringify!($event)),*];
                    match signal {
                        Signal::Event(event, payload) => match (names[event.index()], &payload[..]) {
                            $((stringify!($event), &[$($event_field),*]) => {
                                Event::$event { $($event_field: Native::from_value($event_field)),* }
                            })*
                            _ => panic!("{signal:?} has the wrong payload"),
                        },
                        $(Signal::AnimEnd(clip) => Event::AnimEnd([$($module::Clip::$clip),+][clip.index()]),)?
                        _ => panic!("{signal:?} is for another machine"),
                    }
                }

                fn output(action: Action) -> Output {
                    let names: &[&str] = &[$(stringify!($action)),*];
                    match action {
                        $(Action::$action { $($action_field),* } => {
                            Output::Called(position(names, &stringify!($action)), Vec::from([$($action_field.to_value()),*]))
                        })*
                        $(Action::Play(clip) => Output::Played(position(&[$($module::Clip::$clip),+], &clip)),)?
                    }
                }

                fn getters(&self) -> Vec<Value> {
                    Vec::from([$(self.$getter().to_value()),*])
                }
            }
        };
    };
}

macro_rules! subject {
    ($module:ident::$machine:ident, inputs: [$($input:ident),*], getters: [$($getter:ident),*]) => {
        #[allow(unused, reason = "not every machine has every part")]
        const _: () = {
            use fsm_dsl::model::Value;
            use $crate::subject::Native;
            use $module::Inputs;

            impl $crate::Subject for $machine {
                fn with_columns(all: &[Inputs], work: impl FnOnce(Self::Columns<'_>)) {
                    $(let $input: Vec<_> = all.iter().map(|each| each.$input).collect();)*
                    work($module::Columns { $($input: &$input),* });
                }

                #[inline]
                fn live_getters(live: &fsm_runtime::Live<Self>) -> Vec<Value> {
                    Vec::from([$(live.$getter().to_value()),*])
                }
            }
        };
    };
}
