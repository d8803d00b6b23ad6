//! Joins an enemy to the compiled types, and holds its values of host types.

use std::sync::Arc;
use std::vec::Vec;

use fsm_dsl::model::{NodeId, Value};
use fsm_dsl::program::{Expr, Place};
use smallvec::{SmallVec, smallvec};

use super::enemy::{Enemy, Outside};
use super::shared::Shared;
use super::words::value;
use super::{Linked, Mismatch};
use crate::reflect::{Described, EventOf, Host, HostOf, Interface, Relay, keep};
use crate::trace::{Move, Step};

/// What the generated getters of a [`Live`](super::Live) read.
#[derive(Clone)]
pub struct Running<M: Described> {
    pub(super) enemy: Enemy,
    pub(super) hosts: Vec<HostOf<M>>,
    /// For each enum of states, the variant that was last active before a step.
    last_leaves: SmallVec<[Option<usize>; 1]>,
    /// The cursors that those were last looked for at; empty after an edit.
    last_cursors: SmallVec<[Option<NodeId>; 4]>,
}

impl<M: Linked> Running<M> {
    /// The word of a compiled getter's value, unless the text has lost it.
    pub fn value(&self, position: usize) -> Option<(u64, &[HostOf<M>])> {
        let value = self.enemy.revision.wiring.values[position].as_ref()?;
        Some((self.evaluate(value).word(), &self.hosts))
    }

    /// Writes a compiled getter's value, if the text has it as a `pub var`.
    pub fn set(&mut self, position: usize, word: impl FnOnce(&mut Vec<HostOf<M>>) -> u64) {
        let revision = &self.enemy.revision;
        let Some(Expr::Get(Place::Var(id))) = revision.wiring.values[position] else {
            return;
        };
        let var = &revision.program.machine.vars[id];
        if var.is_public {
            self.enemy.instance.vars[id] = value(var.ty, word(&mut self.hosts));
            self.drop_loose_hosts();
        }
    }

    /// Whether a compiled state is active.
    pub fn is_in(&self, position: usize) -> bool {
        let state = self.enemy.revision.wiring.states[position];
        state.is_some_and(|state| self.evaluate(&Expr::In(state)).is_true())
    }

    /// The word of a layer's current clip. The base layer's name is empty.
    pub fn clip(&self, layer: &str) -> Option<u64> {
        let clips = &M::Interface::PORTS.clips;
        let mut current = self.enemy.clips().into_iter();
        current
            .find(|&it| clips[it].1.1 == layer)
            .map(|it| it as u64)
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

    fn evaluate(&self, expr: &Expr) -> Value {
        let Enemy {
            instance, revision, ..
        } = &self.enemy;
        instance.evaluate_comparing(&revision.program, expr, &|left, right| {
            same_host(&self.hosts, left, right)
        })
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
        Self {
            enemy: Enemy::new(shared, seed),
            hosts: Vec::new(),
            last_leaves: smallvec![None; M::LEAVES.len()],
            last_cursors: SmallVec::new(),
        }
    }

    pub(super) fn taking_over(shared: Arc<Shared>, machine: &M) -> Self {
        let seed = shared.next_seed();
        let mut running = Self::new(shared, seed);
        let Self { enemy, hosts, .. } = &mut running;
        let words = machine.words(hosts);
        enemy.adopt(M::KINDS[machine.kind()], &words);

        running
    }

    pub(super) fn step(
        &mut self,
        step: Step<EventOf<M>>,
        inputs: &M::Interface,
        game: &mut dyn Relay<M::Interface>,
        observe: Option<&mut dyn FnMut(Move)>,
    ) -> bool {
        self.remember_leaves();
        if self.enemy.is_behind() {
            self.last_cursors.clear();
            for clip in self.enemy.catch_up() {
                let (hosts, play) = (&mut self.hosts, M::Interface::PORTS.actions.len());
                Joined { game, hosts }.act(play, &[clip as u64]);
            }
        }
        let Self { enemy, hosts, .. } = self;
        let inputs = inputs.words(hosts);
        let step = match step {
            Step::Start => Step::Start,
            Step::Stop => Step::Stop,
            Step::Tick(dt) => Step::Tick(dt),
            Step::Send(event) => Step::Send(M::Interface::event(event, hosts)),
        };
        let result = enemy.step(step, inputs.as_ref(), &mut Joined { game, hosts }, observe);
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
            if let Value::Host(handle @ 1..) = var {
                let held = hosts[*handle as usize - 1];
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

/// The game, and the values of host types that pass between it and an enemy.
struct Joined<'a, I: Interface> {
    game: &'a mut dyn Relay<I>,
    hosts: &'a mut Vec<I::Host>,
}

impl<I: Interface> Outside for Joined<'_, I> {
    fn act(&mut self, action: usize, payload: &[u64]) {
        if let Some(action) = I::action(action, payload, self.hosts) {
            self.game.act(action);
        }
    }

    fn ask(&mut self, query: usize, arguments: &[u64]) -> u64 {
        self.game.ask(query, arguments, self.hosts)
    }

    fn same_host(&self, left: u32, right: u32) -> bool {
        same_host(self.hosts, left, right)
    }
}

/// Zero is the default, which is not in the list.
fn same_host<H: Host>(hosts: &[H], left: u32, right: u32) -> bool {
    let held = |handle: u32| Some(&hosts[handle.checked_sub(1)? as usize]);
    match (held(left), held(right)) {
        (Some(left), Some(right)) => left == right,
        (Some(value), None) | (None, Some(value)) => value.is_default(),
        (None, None) => true,
    }
}

/// The closure that is all the game of a machine without queries.
pub(super) struct Acts<F>(pub F);

impl<I: Interface, F: FnMut(I::Action)> Relay<I> for Acts<F> {
    fn act(&mut self, action: I::Action) {
        self.0(action);
    }

    fn ask(&mut self, _: usize, _: &[u64], _: &mut Vec<I::Host>) -> u64 {
        unreachable!("a text with a query that was not compiled is refused")
    }
}
