//! A live machine as the studio sees it: by the text that it runs now.

use std::boxed::Box;
use std::sync::{Arc, OnceLock};
use std::vec::Vec;

use fsm_dsl::attach::Source;
use fsm_layout::{Layout, Ports};
use index_vec::Idx;

use super::revision::Revision;
use super::{Linked, Live};
use crate::reflect::{HostOf, Interface, Single};
use crate::studio::{Form, Offerable, Text};

/// What a revision keeps for the studio.
pub(super) struct Shown {
    pub source: Arc<Source>,
    /// As its own text has them.
    pub ports: Ports,
    pub form: OnceLock<Form>,
}

impl<M: Linked> Offerable for Live<M> {
    type Compiled = M;

    const IS_COMPILED: bool = false;

    fn from_a_seed(seed: u64) -> Self
    where
        M: Single,
    {
        Self::seeded(seed)
    }

    fn machine_name(&self) -> &'static str {
        self.running().enemy.revision.layout.name
    }

    fn form(&self) -> Form {
        let revision = &self.running().enemy.revision;
        *(revision.shown.form).get_or_init(|| revision.form(M::Interface::PORTS))
    }

    fn storage(&self, hosts: &mut Vec<HostOf<M>>) -> Vec<u64> {
        let running = self.running();
        hosts.clone_from(&running.hosts);
        running.enemy.revision.words(&running.enemy.instance)
    }
}

impl Revision {
    /// The game's steps come by the compiled positions, and are to be written in this text's names.
    /// Like those names, the tables of a revision that has been watched are kept for good.
    fn form(&self, compiled: &Ports) -> Form {
        let (wiring, own, mut ports) = (&self.wiring, &self.shown.ports, compiled.clone());
        let input = |at| wiring.inputs.iter().position(|it| it.0 == at);
        let foreign = [
            overlay(ports.inputs.to_mut(), &own.inputs, input),
            overlay(ports.events.to_mut(), &own.events, |at| {
                Some(wiring.events[at]?.index())
            }),
            overlay(ports.clips.to_mut(), &own.clips, |at| {
                Some(wiring.clip_ends[at]?.index())
            }),
        ];
        overlay(ports.queries.to_mut(), &own.queries, |at| {
            wiring.queries.raw.iter().position(|it| *it == at)
        });
        let needs_answer = self.layout.needs_answer.iter();
        let layout = Layout {
            foreign: foreign.map(Into::into),
            needs_answer: needs_answer.map(|&it| wiring.queries.raw[it]).collect(),
            ..self.layout.clone()
        };
        Form {
            layout: Box::leak(Box::new(layout)),
            ports: Box::leak(Box::new(ports)),
            text: Text::Live(Box::leak(Box::new(self.shown.source.clone()))),
        }
    }
}

/// Puts each of `own` in its compiled place. Gives the places that the text has nothing for.
fn overlay<T: Clone>(
    compiled: &mut [T],
    own: &[T],
    own_position: impl Fn(usize) -> Option<usize>,
) -> Vec<usize> {
    let mut foreign = Vec::new();
    for (at, place) in compiled.iter_mut().enumerate() {
        match own_position(at) {
            Some(position) => *place = own[position].clone(),
            None => foreign.push(at),
        }
    }
    foreign
}
