//! [`fsm!`](crate::fsm), and what it adds to each module that the compiler prints.
//!
//! The compiler describes the module in a call of `__engine!`; see `fsm-dsl/emit/src/engine.rs`.

/// Compiles `.fsm` files, or text written in place, to machines that an
/// [`FsmPlugin`](crate::FsmPlugin) can run.
///
/// It takes what [`fsm_runtime::fsm!`] does, and gives all that that gives. Each module's `Inputs`
/// is also a component, and one with queries has a trait `Queries`.
#[macro_export]
macro_rules! fsm {
    ($($arguments:tt)*) => { $crate::runtime::fsm_for_engine! { { $crate::__engine } $($arguments)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __engine {
    (
        $machine:ident $kind:ident $storage:tt
        enums { $($enum:ident $variants:tt),* } hosts [$($host:ty),*] home $home:tt
        inputs [$($default:ident)?] $inputs:tt queries $queries:tt
        clips $clips:tt clip_getters [$($layer:ident: $position:literal),*]
        getters { $($getter:ident [$($setter:ident)?]: $ty:ty),* }
    ) => {
        $($crate::__reflect! { enum $enum $variants })*
        $crate::__inputs! { $home $inputs }
        $crate::__queries! { $home $queries }

        #[allow(unused_variables, clippy::all, clippy::pedantic)]
        const _: () = {
            use ::core::option::Option as __Option;
            use $crate::__private as __fsm;
            use $crate::__private::bevy_reflect as __reflect;

            $crate::__steps! { $machine $queries }

            impl $crate::Fsm for $machine {
                type Inputs = Inputs;
                type Event = Event;
                type Action = Action;
                type Mind = __fsm::Mind<Self>;

                const PATH: &'static str =
                    ::core::concat!(::core::module_path!(), "::", ::core::stringify!($machine));
                const NAME: &'static str = ::core::stringify!($machine);

                $crate::__clips! { $clips [$($layer: $position),*] }
                $crate::__shows_the_same! { $kind $storage [$($getter,)* $($layer,)*] }

                #[inline]
                fn into_mind(self) -> Self::Mind {
                    __fsm::into_mind(self)
                }

                #[inline]
                fn mind_mut(mind: &mut Self::Mind) -> &mut Self::Mind {
                    mind
                }

                fn require_inputs(required: &mut __fsm::bevy_ecs::component::RequiredComponentsRegistrator) {
                    $(required.register_required(<Inputs as ::core::default::Default>::$default);)?
                }

                fn register_types(registry: &mut __reflect::TypeRegistry) {
                    registry.register::<Inputs>();
                    registry.register_type_data::<Inputs, __fsm::bevy_ecs::reflect::ReflectComponent>();
                    registry.register::<::std::vec::Vec<::std::string::String>>();
                    $(registry.register::<$ty>();)*
                }

                fn view_fields() -> ::std::vec::Vec<__reflect::NamedField> {
                    ::std::vec![
                        __reflect::NamedField::new::<::std::vec::Vec<::std::string::String>>("active"),
                        $(__reflect::NamedField::new::<$ty>($crate::__name!($getter)),)*
                    ]
                }

                fn view(mind: &Self::Mind) -> __reflect::structs::DynamicStruct {
                    let mut view = __reflect::structs::DynamicStruct::default();
                    let active = mind.active().map(::std::string::String::from);
                    view.insert("active", active.collect::<::std::vec::Vec<_>>());
                    $(view.insert($crate::__name!($getter), __fsm::getters::<Self>(mind).$getter());)*
                    view
                }

                fn apply_view(mind: &mut Self::Mind, view: &__reflect::structs::DynamicStruct) {
                    $(
                        let value = __reflect::structs::GetField::get_field::<$ty>(view, $crate::__name!($getter));
                        $(if let __Option::Some(&value) = value { mind.$setter(value); })?
                    )*
                }

                fn reflect_host(
                    value: &mut dyn ::core::any::Any,
                    visit: &mut dyn ::core::ops::FnMut(&mut dyn __reflect::PartialReflect),
                ) {
                    $(if let __Option::Some(value) = value.downcast_mut::<$host>() { return visit(value); })*
                }
            }
        };
    };
}

/// A name without its `r#`.
#[doc(hidden)]
#[macro_export]
macro_rules! __name {
    ($name:ident) => {
        ::core::stringify!($name).trim_start_matches("r#")
    };
}

/// Implements `Reflect` for a type of the module.
#[doc(hidden)]
#[macro_export]
macro_rules! __reflect {
    ($keyword:tt $name:ident $body:tt) => {
        $crate::__private::bevy_reflect::impl_reflect! { #[reflect(type_path = false)] $keyword $name $body }

        impl $crate::__private::bevy_reflect::TypePath for $name {
            fn type_path() -> &'static str {
                ::core::concat!(::core::module_path!(), "::", ::core::stringify!($name))
            }

            fn short_type_path() -> &'static str {
                ::core::stringify!($name)
            }

            fn type_ident() -> ::core::option::Option<&'static str> {
                ::core::option::Option::Some(::core::stringify!($name))
            }

            fn crate_name() -> ::core::option::Option<&'static str> {
                ::core::module_path!().split("::").next()
            }

            fn module_path() -> ::core::option::Option<&'static str> {
                ::core::option::Option::Some(::core::module_path!())
            }
        }
    };
}

/// Makes `Inputs` a component, in the module that defines it.
#[doc(hidden)]
#[macro_export]
macro_rules! __inputs {
    ([] $fields:tt) => {
        $crate::__reflect! { struct Inputs $fields }

        const _: () = {
            use $crate::__private::bevy_ecs::{component, entity};

            impl component::Component for Inputs {
                const STORAGE_TYPE: component::StorageType = component::StorageType::Table;
                type Mutability = component::Mutable;

                fn clone_behavior() -> component::ComponentCloneBehavior {
                    component::ComponentCloneBehavior::clone::<Self>()
                }

                fn map_entities<__E: entity::EntityMapper>(this: &mut Self, mapper: &mut __E) {
                    $crate::__private::map_entities(this, mapper);
                }
            }
        };
    };
    ($home:tt $fields:tt) => {};
}

/// Defines `Queries`, and makes a game of whatever implements it.
#[doc(hidden)]
#[macro_export]
macro_rules! __queries {
    ($home:tt {}) => {};
    ([] { $($(#[$doc:meta])* fn $query:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)+ }) => {
        /// The answers to the queries. Implement it for a `SystemParam`, and name that in `FsmPlugin`.
        #[allow(clippy::all, clippy::pedantic)]
        pub trait Queries {
            $($(#[$doc])* fn $query(&mut self, entity: $crate::__private::bevy_ecs::entity::Entity, $($argument: $ty),*) -> $answer;)+
        }

        impl<__P: Queries, __M: $crate::Fsm<Action = Action>> IndexedGame for $crate::__private::Asker<'_, __P, __M> {
            #[inline]
            fn act(&mut self, index: usize, action: Action) {
                $crate::__private::Asker::keep(self, index, action);
            }

            $(
                #[inline]
                fn $query(&mut self, index: usize, $($argument: $ty),*) -> $answer {
                    Queries::$query(self.param, self.entities[index], $($argument),*)
                }
            )+
        }
    };
    ([$($home:tt)+] $queries:tt) => {
        #[allow(unused_imports)]
        pub use $($home)+::Queries;
    };
}

/// Implements `Answered`.
#[doc(hidden)]
#[macro_export]
macro_rules! __steps {
    ($machine:ident {}) => {
        $crate::__steps! {
            $machine [] (), tick_in_parallel, asker => Machine |action| asker.keep(0, action),
            Machine |index, action| asker.keep(index, action)
        }
    };
    ($machine:ident $queries:tt) => {
        $crate::__steps! {
            $machine [__P: Queries] __P, tick_in_turn, asker => Asking &mut rt::At(asker, 0), AskingAll asker
        }
    };
    (
        $machine:ident [$($generics:tt)*] $param:ty, $horde:ident, $asker:ident =>
        $of_one:ident $one:expr, $of_all:ident $all:expr
    ) => {
        impl<$($generics)*> $crate::Answered<$param> for $machine {
            #[inline]
            fn step(
                mind: &mut Self::Mind,
                step: __fsm::Step<Event>,
                inputs: &Inputs,
                $asker: &mut __fsm::Asker<$param, Self>,
            ) {
                match step {
                    __fsm::Step::Send(event) => _ = rt::$of_one::send(mind, event, inputs, $one),
                    __fsm::Step::Stop => rt::$of_one::stop(mind, inputs, $one),
                }
            }

            #[inline]
            fn tick_all(
                minds: &mut [Self::Mind],
                dt: ::core::time::Duration,
                inputs: &[Inputs],
                $asker: &mut __fsm::Asker<$param, Self>,
            ) {
                rt::$of_all::tick_all(minds, dt, inputs, $all);
            }

            fn tick_horde(
                batches: &mut [__fsm::Batch<Self>],
                dt: ::core::time::Duration,
                param: &mut $param,
                acts: &mut ::std::vec::Vec<$crate::Act<Self>>,
            ) {
                __fsm::$horde(batches, dt, param, acts);
            }
        }
    };
}

/// The items of `Fsm` that are about clips.
#[doc(hidden)]
#[macro_export]
macro_rules! __clips {
    ({} $getters:tt) => {
        type Clip = __fsm::NoClip;
        const CLIPS: &'static [__fsm::NoClip] = &[];

        fn clip_info(clip: __fsm::NoClip) -> __fsm::ClipInfo {
            match clip {}
        }

        fn clip_played_by(_: Action) -> __Option<__fsm::NoClip> {
            __Option::None
        }

        fn end_of(clip: __fsm::NoClip) -> Event {
            match clip {}
        }

        fn current_clips(_: &Self::Mind) -> impl ::core::iter::Iterator<Item = (usize, __Option<__fsm::NoClip>)> {
            ::core::iter::empty()
        }
    };
    ({ $($clip:ident: $layer:literal),+ } [$($getter:ident: $position:literal),*]) => {
        type Clip = Clip;
        const CLIPS: &'static [Clip] = &[$(Clip::$clip),+];

        #[inline]
        fn clip_info(clip: Clip) -> __fsm::ClipInfo {
            let layer = match clip { $(Clip::$clip => $layer),+ };
            __fsm::ClipInfo { index: clip as usize, layer, is_looping: clip.is_looping() }
        }

        #[inline]
        #[allow(irrefutable_let_patterns)]
        fn clip_played_by(action: Action) -> __Option<Clip> {
            if let Action::Play(clip) = action { __Option::Some(clip) } else { __Option::None }
        }

        #[inline]
        fn end_of(clip: Clip) -> Event {
            Event::AnimEnd(clip)
        }

        #[inline]
        fn current_clips(mind: &Self::Mind) -> impl ::core::iter::Iterator<Item = (usize, __Option<Clip>)> {
            [$(($position, __fsm::getters::<Self>(mind).$getter())),*].into_iter()
        }
    };
}

/// `Fsm::shows_the_same`. Most ticks change only timers, which the fields show without any getter.
#[cfg(not(feature = "dev"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __shows_the_same {
    (machine { fields [$($field:ident),*] timed [$($timed:ident),*] states [$($state:ident),*] } [$($getter:ident,)*]) => {
        #[inline]
        fn holds_the_same(left: &Self, right: &Self) -> bool {
            $((left.$field == right.$field))&* $(& (left.$timed() == right.$timed()))*
        }

        #[inline]
        fn shows_the_same(left: &Self, right: &Self) -> bool {
            <Self as $crate::Fsm>::holds_the_same(left, right)
                || ($(left.$state() == right.$state() &&)*
                    $(__fsm::is_same(left.$getter(), right.$getter()) &&)*
                    left.is_done() == right.is_done())
        }
    };
    (family { $($variant:ident($member:ty)),* } $getters:tt) => {
        #[inline]
        #[allow(unreachable_patterns)]
        fn shows_the_same(left: &Self, right: &Self) -> bool {
            match (left, right) {
                $((Self::$variant(left), Self::$variant(right)) => <$member as $crate::Fsm>::shows_the_same(left, right),)*
                _ => false,
            }
        }
    };
}

/// `Fsm::shows_the_same`.
#[cfg(feature = "dev")]
#[doc(hidden)]
#[macro_export]
macro_rules! __shows_the_same {
    ($kind:ident $storage:tt [$($getter:ident,)*]) => {
        fn shows_the_same(left: &Self::Mind, right: &Self::Mind) -> bool {
            left.active().eq(right.active())
                $(&& __fsm::is_same(__fsm::getters::<Self>(left).$getter(), __fsm::getters::<Self>(right).$getter()))*
                && left.is_done() == right.is_done()
        }
    };
}
