//! The game's handle on the text of one kind of enemy.

use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use super::link::Compiled;
use super::shared::Shared;
use super::{Error, Linked, Live, Running};

use crate::reflect::{Host, HostOf, Interface, Single};

/// The text that enemies of one kind are run from, compiled once for all of them.
///
/// The text may differ from that of `M` in anything that needs no new Rust. Clones are handles on
/// the same blueprint, and its files are watched for as long as a handle or an enemy is left.
pub struct Blueprint<M>(pub(super) Arc<Shared>, PhantomData<fn() -> M>);

impl<M: Linked> Blueprint<M> {
    /// The one that follows the files that `fsm!` compiled `M` from, and that [`Live::new`] uses.
    ///
    /// While those are broken or missing, it has the text that was compiled. It also prints each
    /// error and warning to standard error, for a game that never asks.
    #[must_use]
    pub fn shared() -> Self
    where
        M: Single,
    {
        Self::of_kind(0)
    }

    /// One that follows another file, and what that imports.
    ///
    /// The file holds one machine that is not abstract, or else one with the name of `M`.
    ///
    /// # Errors
    /// If it cannot be read, has errors, or needs Rust that was not compiled.
    pub fn watch(path: impl AsRef<Path>) -> Result<Self, Error> {
        Shared::watching(Self::compiled(), path.as_ref()).map(Self::new)
    }

    /// One for a text, such as a mod's, that holds a machine as for [`watch`](Self::watch).
    ///
    /// It can import the files that `M` was compiled from, as if it lay beside them. The disk is
    /// not read.
    ///
    /// # Errors
    /// If it has errors, or needs Rust that was not compiled.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Shared::of_text(Self::compiled(), text).map(Self::new)
    }

    /// Gives it new text, as [`from_text`](Self::from_text) takes it, for a machine of the same name.
    ///
    /// # Errors
    /// As there. Its enemies then carry on with the old text.
    pub fn replace(&self, text: &str) -> Result<(), Error> {
        self.0.replace(text)
    }

    /// The files that `M` was compiled from, imports too, by their paths from its `Cargo.toml`.
    pub fn files() -> impl Iterator<Item = &'static Path> {
        M::Interface::ORIGIN.files.iter().map(|it| Path::new(it.0))
    }

    /// Gives the contents of one of those [files](Self::files), for an engine that loads them itself.
    ///
    /// The [shared](Self::shared) blueprints of `M` take it on as they do an edit, and no longer read
    /// that file from the disk.
    pub fn supply(path: &Path, bytes: &[u8]) {
        (0..M::KINDS.len()).for_each(|kind| Self::of_kind(kind).0.supply(path, bytes));
    }

    /// An enemy that has not started.
    #[must_use]
    pub fn spawn(&self, seed: u64) -> Live<M> {
        Live(M::wrap(Running::new(self.0.clone(), seed)))
    }

    /// How many edits it has taken on.
    #[must_use]
    pub fn revision(&self) -> u64 {
        self.0.revision_number()
    }

    /// Why the latest edit was refused, if it was.
    #[must_use]
    pub fn error(&self) -> Option<Error> {
        self.0.error()
    }

    /// The warnings about the latest edit that was taken on; empty if there are none.
    #[must_use]
    pub fn warnings(&self) -> std::string::String {
        self.0.revision().warnings.clone()
    }

    pub(super) fn new(shared: Arc<Shared>) -> Self {
        Self(shared, PhantomData)
    }

    pub(super) fn of_kind(kind: usize) -> Self {
        Self::new(Shared::of_kind(TypeId::of::<M>(), Self::compiled(), kind))
    }

    fn compiled() -> Compiled {
        Compiled {
            kinds: M::KINDS,
            ports: M::Interface::PORTS,
            origin: M::Interface::ORIGIN,
            values: M::VALUES,
            states: M::STATES,
            has_default: |rust| <HostOf<M> as Host>::default(rust).is_some(),
        }
    }
}

impl<M> Clone for Blueprint<M> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<M> fmt::Debug for Blueprint<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Blueprint"))
            .field("machine", &self.0.name)
            .field("revision", &self.0.revision_number())
            .finish_non_exhaustive()
    }
}
