//! The plugin as a game uses it, with no window. All but two modules run with `dev` and without.

#[cfg(feature = "animation")]
mod animation;
mod changes;
mod clips;
mod events;
mod families;
mod game;
mod hordes;
mod markers;
mod mistakes;
mod names;
mod plugins;
mod queries;
mod reflection;
#[cfg(feature = "dev")]
mod reloading;
mod scenes;
mod stopping;
#[cfg(feature = "dev")]
mod studio;
