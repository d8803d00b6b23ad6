//! Every situation of a small machine, found by running the interpreter on every kind of step.

use std::collections::BTreeSet;

use fsm_core::Chance;
use fsm_dsl::interpret::{Happening, Instance};
use fsm_dsl::model::{ExprKind, Machine, NodeId, RuleId, Signal, Step, Trigger, Type, Value};
use fsm_dsl::program::{Note, Program};

use crate::support::is_one_way;

/// Enough seeds that each way for a step's picks to fall turns up.
const SEEDS: u64 = 60;
/// Less than half the distance between any two constants of a random machine.
const NUDGE: f32 = 0.125;

/// Values on, below and above each constant, in every combination.
pub struct Stimuli {
    pub inputs: Vec<Vec<Value>>,
    /// `None` is a tick.
    signals: Vec<Option<Signal>>,
}

impl Stimuli {
    pub fn of(machine: &Machine) -> Self {
        let mut numbers = vec![Value::Int(0), Value::Float(0.0)];
        machine.walk_exprs(&mut |expr| {
            expr.walk(&mut |part| {
                let near = match part.kind {
                    ExprKind::Const(Value::Int(at)) => {
                        [-1, 0, 1].map(|by| Value::Int(at.saturating_add(by)))
                    }
                    ExprKind::Const(Value::Float(at)) => {
                        [-NUDGE, 0.0, NUDGE].map(|by| Value::Float(at + by))
                    }
                    // A weight matters by whether it is above zero.
                    _ => [Value::Int(1); 3],
                };
                for value in near {
                    numbers.extend((!numbers.contains(&value)).then_some(value));
                }
            });
        });
        let values_of = |ty: Type| match ty {
            Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Type::Enum(id) => machine.types.enums[id]
                .variants
                .indices()
                .map(|variant| Value::Enum(id, variant))
                .collect(),
            _ => numbers
                .iter()
                .copied()
                .filter(|number| matches!(number, Value::Int(_)) == (ty == Type::Int))
                .collect(),
        };
        let combine = |types: Vec<Type>| {
            types.into_iter().fold(vec![Vec::new()], |begun, ty| {
                let values = values_of(ty);
                let longer = |begun: &Vec<Value>| {
                    Vec::from_iter(values.iter().map(|&value| [&begun[..], &[value]].concat()))
                };
                begun.iter().flat_map(longer).collect()
            })
        };
        let mut signals = vec![None];
        signals.extend(
            machine
                .clips
                .indices()
                .map(|clip| Some(Signal::AnimEnd(clip))),
        );
        for (id, event) in machine.events.iter_enumerated() {
            let payloads = combine(event.fields.iter().map(|field| field.ty).collect());
            signals.extend(
                payloads
                    .into_iter()
                    .map(|payload| Some(Signal::Event(id, payload))),
            );
        }
        Self {
            inputs: combine(machine.inputs.iter().map(|input| input.ty).collect()),
            signals,
        }
    }

    pub fn count(&self) -> usize {
        self.inputs.len() * self.signals.len()
    }

    /// Inputs that differ only in one float, which is just below a constant or just above it.
    pub fn trembles(&self) -> Vec<[Vec<Value>; 2]> {
        let mut pairs = Vec::new();
        for inputs in &self.inputs {
            for (at, &value) in inputs.iter().enumerate() {
                if let Value::Float(value) = value
                    && value % (2.0 * NUDGE) == 0.0
                {
                    let with = |by: f32| {
                        [
                            &inputs[..at],
                            &[Value::Float(value + by)],
                            &inputs[at + 1..],
                        ]
                        .concat()
                    };
                    pairs.push([with(-NUDGE), with(NUDGE)]);
                }
            }
        }
        pairs
    }
}

#[derive(Clone, PartialEq)]
pub struct Situation {
    pub instance: Instance,
    /// The children of `one_way` regions that have been entered.
    visited: BTreeSet<NodeId>,
}

const MAX_SITUATIONS: usize = 200;

/// A situation, the one after a step, and the states entered on the way.
type Edge = (usize, usize, Vec<NodeId>);

/// Takes a step, and reports what happens.
type Take<'a> = &'a dyn Fn(&mut Instance, &mut dyn FnMut(Happening));

pub struct Graph<'a> {
    program: &'a Program,
    pub stimuli: Stimuli,
    /// The first has not started.
    pub situations: Vec<Situation>,
    edges: BTreeSet<Edge>,
    pub entered: BTreeSet<NodeId>,
    /// The rules that fire or hold.
    pub taken: BTreeSet<RuleId>,
    pub goes_back: bool,
}

impl<'a> Graph<'a> {
    /// `None` if there are too many situations.
    pub fn explore(program: &'a Program) -> Option<Self> {
        let stimuli = Stimuli::of(&program.machine);
        let mut graph = Self {
            program,
            stimuli: Stimuli::of(&program.machine),
            situations: vec![Situation {
                instance: Instance::new(program, 0),
                visited: BTreeSet::new(),
            }],
            edges: BTreeSet::new(),
            entered: BTreeSet::new(),
            taken: BTreeSet::new(),
            goes_back: false,
        };
        for inputs in &stimuli.inputs {
            graph.step(0, &|instance, observe| {
                instance.start(program, inputs, observe)
            });
        }
        let mut from = 0;
        while from < graph.situations.len() {
            for inputs in &stimuli.inputs {
                for signal in &stimuli.signals {
                    let edges = graph.step(from, &|instance, observe| match signal {
                        None => _ = instance.tick(program, 0, inputs, observe),
                        Some(signal) => _ = instance.send(program, signal, inputs, observe),
                    });
                    graph.edges.extend(edges);
                }
            }
            from += 1;
            if graph.situations.len() > MAX_SITUATIONS {
                return None;
            }
        }
        Some(graph)
    }

    fn step(&mut self, from: usize, take: Take) -> Vec<Edge> {
        let mut edges = Vec::new();
        for seed in 0..SEEDS {
            let (
                Situation {
                    mut instance,
                    mut visited,
                },
                mut entered,
            ) = (self.situations[from].clone(), Vec::new());
            instance.chance = Chance::seeded(seed);
            take(&mut instance, &mut |happening| match happening {
                Happening::Entered(state) => {
                    entered.push(state);
                    self.goes_back |=
                        is_one_way(&self.program.machine, state) && !visited.insert(state);
                }
                Happening::Noted(Note::Fired(rule) | Note::Held(rule)) => {
                    _ = self.taken.insert(rule)
                }
                _ => {}
            });
            self.entered.extend(&entered);
            self.entered.extend(instance.cursors.iter().flatten());
            let has_drawn =
                std::mem::replace(&mut instance.chance, Chance::seeded(0)) != Chance::seeded(seed);
            let reached = Situation { instance, visited };
            let to = self
                .situations
                .iter()
                .position(|known| *known == reached)
                .unwrap_or_else(|| {
                    self.situations.push(reached);
                    self.situations.len() - 1
                });
            edges.push((from, to, entered));
            if !has_drawn {
                break;
            }
        }
        edges
    }

    fn is_in(&self, at: usize, node: NodeId) -> bool {
        self.situations[at].instance.is_in(self.program, node)
    }

    pub fn is_dead_end(&self, state: NodeId) -> bool {
        let machine = &self.program.machine;
        let node = &machine.nodes[state];
        let siblings = node
            .parent
            .map_or(&[][..], |parent| &machine.nodes[parent].children);
        let is_exempt = !node.is_shown()
            || node.is_final()
            || siblings.len() == 1
            || (is_one_way(machine, state) && siblings.last() == Some(&state));
        let mut ends = node
            .children
            .iter()
            .filter(|&&it| machine.nodes[it].step == Some(Step::End));
        !is_exempt && (self.is_never_left(state) || ends.any(|&end| self.is_never_left(end)))
    }

    /// Whether each step out of a state finishes the machine, or enters a state that waits to.
    pub fn is_left_only_to_end(&self, state: NodeId) -> bool {
        let machine = &self.program.machine;
        let waits = |&entered: &NodeId| {
            let node = &machine.nodes[entered];
            let mut triggers = node.rules.iter().map(|&it| &machine.rules[it].trigger);
            node.sequence.is_some() || triggers.any(|it| matches!(it, Trigger::AnimEnd(_)))
        };
        let mut leaving = self.edges.iter();
        leaving.all(|(from, to, entered)| {
            !self.is_in(*from, state)
                || self.is_in(*to, state)
                || self.situations[*to].instance.is_done(self.program)
                || entered.iter().any(waits)
        })
    }

    fn is_never_left(&self, state: NodeId) -> bool {
        let machine = &self.program.machine;
        let excludes = |&other: &NodeId| {
            let around = machine.common_ancestor(state, other);
            around != state && around != other && !machine.nodes[around].has_regions()
        };
        let mut from_here = self
            .edges
            .iter()
            .filter(|edge| self.is_in(edge.0, state))
            .peekable();
        from_here.peek().is_some()
            && from_here
                .all(|(_, to, entered)| self.is_in(*to, state) && !entered.iter().any(excludes))
    }

    /// For each situation, whether it is in the state or some steps enter that.
    pub fn leading_to(&self, state: NodeId) -> Vec<bool> {
        let mut leads: Vec<_> = (0..self.situations.len())
            .map(|at| self.is_in(at, state))
            .collect();
        while let Some(edge) = self
            .edges
            .iter()
            .find(|(from, to, entered)| !leads[*from] && (leads[*to] || entered.contains(&state)))
        {
            leads[edge.0] = true;
        }
        leads
    }

    /// The fewest ticks and sends, and at least one, after which a test is passed. The first of
    /// them starts the machine.
    pub fn steps_to(&self, test: &dyn Fn(usize) -> bool) -> Option<usize> {
        let after = |from: &BTreeSet<usize>| {
            BTreeSet::from_iter(
                self.edges
                    .iter()
                    .filter(|edge| from.contains(&edge.0))
                    .map(|edge| edge.1),
            )
        };
        let mut reached = BTreeSet::from([0]);
        (1..=self.situations.len()).find(|_| {
            reached = after(&reached);
            reached.iter().any(|&at| test(at))
        })
    }

    /// Whether somewhere the first event sets off one rule just below a value and another just
    /// above it, and at the value nothing that it does not set off on both sides.
    pub fn has_gap(&self) -> bool {
        let event = self.program.machine.events.indices().next().unwrap();
        let misses = |situation: &Situation, value: i32| {
            let [below, at, above] = [value - 1, value, value + 1].map(|value| {
                let (signal, mut fired) = (
                    Signal::Event(event, vec![Value::Int(value)]),
                    BTreeSet::new(),
                );
                situation.instance.clone().send(
                    self.program,
                    &signal,
                    &self.stimuli.inputs[0],
                    &mut |happening| {
                        if let Happening::Noted(Note::Fired(rule)) = happening {
                            fired.insert(rule);
                        }
                    },
                );
                fired
            });
            [below, above]
                .iter()
                .all(|side| at.is_subset(side) && at != *side)
        };
        self.situations
            .iter()
            .any(|situation| (-1..=2).any(|value| misses(situation, value)))
    }

    /// Whether from some situation, ticks with these inputs in turn keep changing the states.
    pub fn never_rests(&self, inputs: [&Vec<Value>; 2]) -> bool {
        let machine = &self.program.machine;
        let look = |instance: &Instance| {
            let cursors = instance.cursors.iter().flatten();
            Vec::from_iter(cursors.map(|&it| (machine.shown_as(it), machine.nodes[it].clip)))
        };
        self.situations[1..].iter().any(|situation| {
            let (mut instance, mut seen) = (situation.instance.clone(), Vec::new());
            let mut last_undone = None;
            loop {
                if let Some(first) = seen.chunks(2).position(|round| round[0] == instance) {
                    return last_undone > Some(2 * first)
                        || seen[2 * first..]
                            .iter()
                            .any(|other| look(other) != look(&instance));
                }
                for inputs in inputs {
                    seen.push(instance.clone());
                    let mut is_on_done = false;
                    instance.tick(self.program, 0, inputs, &mut |happening| match happening {
                        Happening::Noted(Note::Fired(rule)) => {
                            is_on_done = matches!(machine.rules[rule].trigger, Trigger::Done)
                        }
                        Happening::Noted(Note::Arrived(_)) if is_on_done => {
                            last_undone = Some(seen.len())
                        }
                        _ => {}
                    });
                }
            }
        })
    }
}
