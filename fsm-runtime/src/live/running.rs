//! Joins an enemy to the compiled types, and holds its values of host types.

use std::sync::Arc;
use std::vec::Vec;

use fsm_dsl::model::{NodeId, Value};
use fsm_dsl::program::Expr;
use smallvec::{SmallVec, smallvec};

use super::enemy::Enemy;
use super::shared::Shared;
use super::words::word;
use super::{Mismatch, Reloadable};
use crate::reflect::{Host, HostOf, Interface, Reflect, keep, kept};
use crate::trace::{Move, Step};

/// What the generated getters of a [`Live`](super::Live) read.
#[derive(Clone)]
pub struct Running<M: Reflect> {
    pub(super) enemy: Enemy,
    pub(super) hosts: Vec<HostOf<M>>,
    /// For each enum of states, the variant that was last active before a step.
    last_leaves: SmallVec<[Option<usize>; 1]>,
    /// The cursors that those were last looked for at; empty after an edit.
    last_cursors: SmallVec<[Option<NodeId>; 4]>,
}

impl<M: Reloadable> Running<M> {
    /// The word of a compiled getter's value, unless the text has lost it.
    pub fn value(&self, position: usize) -> Option<(u64, &[HostOf<M>])> {
        let value = self.enemy.revision.wiring.values[position].as_ref()?;
        Some((word(self.enemy.evaluate(value)), &self.hosts))
    }

    /// Whether a compiled state is active.
    pub fn is_in(&self, position: usize) -> bool {
        let state = self.enemy.revision.wiring.states[position];
        state.is_some_and(|state| self.enemy.evaluate(&Expr::In(state)).is_true())
    }

    /// The active variant of an enum of states, if the active state was compiled.
    pub fn active_leaf(&self, state_enum: usize) -> Option<usize> {
        M::LEAVES[state_enum]
            .iter()
            .position(|&state| self.is_in(state))
    }

    /// The variant that was last active, if any ever was.
    pub fn last_leaf(&self, state_enum: usize) -> Option<usize> {
        self.last_leaves[state_enum]
    }

    fn remember_leaves(&mut self) {
        let cursors = &self.enemy.instance.cursors.raw;
        if self.last_cursors[..] == cursors[..] {
            return;
        }
        self.last_cursors = SmallVec::from_slice(cursors);
        for state_enum in 0..M::LEAVES.len() {
            self.last_leaves[state_enum] =
                self.active_leaf(state_enum).or(self.last_leaf(state_enum));
        }
    }

    /// A new compiled machine, to answer for a value that the text has lost.
    pub fn compiled(&self) -> M {
        let name = self.enemy.shared.name;
        M::fresh(
            M::KINDS.iter().position(|it| it.name == name).unwrap_or(0),
            0,
        )
    }

    pub(super) fn new(shared: Arc<Shared>, seed: u64) -> Self {
        let mut hosts = Vec::new();
        let enemy = Enemy::new(shared, seed, &mut defaults(&mut hosts));
        Self {
            enemy,
            hosts,
            last_leaves: smallvec![None; M::LEAVES.len()],
            last_cursors: SmallVec::new(),
        }
    }

    pub(super) fn taking_over(shared: Arc<Shared>, machine: &M) -> Self {
        let seed = shared.next_seed();
        let mut running = Self::new(shared, seed);
        let Self { enemy, hosts, .. } = &mut running;
        let words = machine.words(hosts);
        enemy.adopt(M::KINDS[machine.kind()], &words, &mut defaults(hosts));
        running
    }

    pub(super) fn step(
        &mut self,
        step: Step<M::Event>,
        inputs: &M::Inputs,
        act: &mut dyn FnMut(M::Action),
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        self.remember_leaves();
        let Self { enemy, hosts, .. } = self;
        if enemy.is_behind() {
            self.last_cursors.clear();
            let clip = enemy.catch_up(&mut defaults(hosts));
            let play = M::Inputs::PORTS.actions.len();
            if let Some(play) = clip.and_then(|clip| M::Inputs::action(play, &[clip as u64], hosts))
            {
                act(play);
            }
        }
        let inputs = inputs.words(hosts);
        let step = match step {
            Step::Start => Step::Start,
            Step::Stop => Step::Stop,
            Step::Tick(dt) => Step::Tick(dt),
            Step::Send(event) => Step::Send(M::Inputs::event(event, hosts)),
        };
        let mut act = |action, payload: &[u64]| {
            if let Some(action) = M::Inputs::action(action, payload, hosts) {
                act(action);
            }
        };
        let result = enemy.step(step, inputs.as_ref(), &mut act, observe);
        if !hosts.is_empty() {
            self.drop_loose_hosts();
        }
        result
    }

    /// Keeps only the values that vars hold.
    fn drop_loose_hosts(&mut self) {
        let hosts = &mut self.hosts;
        let loose = hosts.len();
        for var in &mut self.enemy.instance.vars {
            if let Value::Host(handle) = var {
                let held = kept(hosts, (*handle).into());
                *handle = (keep(hosts, held) - loose as u64) as u32;
            }
        }
        hosts.drain(..loose);
    }

    pub(super) fn shared(&self) -> &Arc<Shared> {
        &self.enemy.shared
    }

    pub(super) fn take_restart(&mut self) -> Option<Mismatch> {
        self.enemy.restart.take().map(|mismatch| *mismatch)
    }

    pub(super) fn is_done(&self) -> bool {
        self.enemy.instance.is_done(&self.enemy.revision.program)
    }

    pub(super) fn active(&self) -> Vec<&'static str> {
        self.enemy.active()
    }
}

pub(super) fn defaults<H: Host>(hosts: &mut Vec<H>) -> impl FnMut(&str) -> u64 {
    |rust| {
        keep(
            hosts,
            H::default(rust).expect("a text with any other var is refused"),
        )
    }
}
