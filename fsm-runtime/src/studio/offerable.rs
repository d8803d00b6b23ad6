//! What the studio needs of a machine, compiled or live.

use std::sync::Arc;
use std::vec::Vec;

use fsm_dsl::attach::Source;
use fsm_layout::{Layout, Ports};

use crate::reflect::{Described, HostOf, Interface, Origin, Single};

/// What [`Offered`](super::Offered) can hold: a machine, the enum of a family, or a
/// [`Live`](crate::Live) of either.
pub trait Offerable: Clone {
    /// The type that `fsm!` made.
    type Compiled: Described;

    /// Whether it is that type.
    #[doc(hidden)]
    const IS_COMPILED: bool;

    #[doc(hidden)]
    fn from_a_seed(seed: u64) -> Self
    where
        Self::Compiled: Single;
    #[doc(hidden)]
    fn machine_name(&self) -> &'static str;
    #[doc(hidden)]
    fn form(&self) -> Form;
    /// Its storage, as the layout of its form has it.
    #[doc(hidden)]
    fn storage(&self, hosts: &mut Vec<HostOf<Self::Compiled>>) -> Vec<u64>;
}

/// The version of a machine that an enemy runs.
#[derive(Clone, Copy)]
pub struct Form {
    pub(crate) layout: &'static Layout,
    /// In the order of the compiled ports.
    pub(crate) ports: &'static Ports,
    pub(crate) text: Text,
}

#[derive(Clone, Copy)]
pub(crate) enum Text {
    Compiled(&'static Origin),
    Live(&'static Arc<Source>),
}

impl Form {
    pub(super) fn is(&self, other: &Self) -> bool {
        core::ptr::eq(self.layout, other.layout)
    }

    pub(super) fn source(&self) -> Arc<Source> {
        let origin = match self.text {
            Text::Compiled(origin) => origin,
            Text::Live(source) => return source.clone(),
        };
        let (file, spellings) = (self.layout.files[0], origin.spellings.iter());
        Arc::new(Source {
            machine: self.layout.name.into(),
            has_separate_clocks: false,
            root: origin.inline.unwrap_or(file).into(),
            shown_as: file.into(),
            files: origin.files.iter().map(|it| it.1.into()).collect(),
            spellings: spellings.map(|&(path, file)| (path.into(), file)).collect(),
        })
    }
}

impl<M: Described> Offerable for M {
    type Compiled = M;

    const IS_COMPILED: bool = true;

    fn from_a_seed(seed: u64) -> Self
    where
        M: Single,
    {
        M::single(seed)
    }

    fn machine_name(&self) -> &'static str {
        M::KINDS[self.kind()].name
    }

    fn form(&self) -> Form {
        Form {
            layout: M::KINDS[self.kind()],
            ports: M::Interface::PORTS,
            text: Text::Compiled(M::Interface::ORIGIN),
        }
    }

    fn storage(&self, hosts: &mut Vec<HostOf<M>>) -> Vec<u64> {
        self.words(hosts)
    }
}
