//! Bounds the events that one search can set off, and finds those that raise themselves.

use std::collections::HashMap;

use index_vec::{IndexVec, index_vec};

use super::publish::occasion;
use super::reach::{Reach, containers};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::RAISED_EVENTS;
use fsm_dsl_ir::model::{
    ChoiceId, Destination, History, Machine, NodeId, RoutineId, RuleId, Step, Stmt, StmtKind,
    Target, TargetKind,
};
use fsm_dsl_ir::program::Occasion;
use fsm_dsl_ir::sorted::Map;
use fsm_dsl_ir::source::Span;

/// The most events that can be raised before the queue is next empty.
pub(super) fn capacity(
    machine: &Machine,
    reach: &IndexVec<RuleId, Reach>,
) -> Result<usize, Diagnostic> {
    let mut raises = Vec::new();
    machine.walk_stmts(&mut |stmt| raises.extend(Raise::of(stmt)));
    let Some(&first) = raises.first() else {
        return Ok(0);
    };

    let tried = rules_by_occasion(machine);
    let mut counter = Counter {
        machine,
        tried: &tried,
        reach,
        totals: HashMap::new(),
        routines: HashMap::new(),
        choices: HashMap::new(),
        exits: index_vec![None; machine.nodes.len()],
    };
    for &raise in &raises {
        counter.settle(raise)?;
    }
    let most = counter.most_in_a_step().unwrap_or(usize::MAX);
    if most > RAISED_EVENTS {
        let title = format!(
            "one step of `{}` can raise more than {RAISED_EVENTS} events",
            machine.decl.name
        );
        let worst = raises
            .iter()
            .max_by_key(|raise| counter.totals.get(&raise.event))
            .unwrap_or(&first);
        return Err(Diagnostic::new(Code::Limit, worst.span, title)
            .label("this sets off the most")
            .help("raise fewer events from the rules for raised events"));
    }
    // What is raised in finishing is never offered, but needs a queue to go to.
    Ok(most.max(1))
}

/// The rules that each search tries, sorted by node.
fn rules_by_occasion(machine: &Machine) -> Map<Occasion, Vec<RuleId>> {
    let mut tried = Map::<_, Vec<_>>::default();
    for &id in machine.nodes.iter().flat_map(|node| &node.rules) {
        tried.get_or_default(occasion(machine, id)).push(id);
    }
    tried
}

/// How the counts of a node's children combine: the sum over regions, or the most over states.
fn join(machine: &Machine, node: NodeId) -> fn(usize, usize) -> usize {
    if machine.nodes[node].has_regions() {
        usize::saturating_add
    } else {
        usize::max
    }
}

#[derive(Clone, Copy)]
struct Raise {
    event: Occasion,
    span: Span,
}

impl Raise {
    fn of(stmt: &Stmt) -> Option<Self> {
        let event = match stmt.kind {
            StmtKind::Raise(event, _) => Occasion::Event(event),
            StmtKind::RaiseDone(node) => Occasion::Done(node),
            _ => return None,
        };
        Some(Self {
            event,
            span: stmt.span,
        })
    }
}

/// A number of events, or the `raise` whose own total has to be found first.
type Count = Result<usize, Raise>;

struct Counter<'a> {
    machine: &'a Machine,
    tried: &'a Map<Occasion, Vec<RuleId>>,
    reach: &'a IndexVec<RuleId, Reach>,
    /// Each event, with all that it sets off.
    totals: HashMap<Occasion, usize>,
    routines: HashMap<RoutineId, usize>,
    /// What the blocks of each choice's arms raise.
    choices: HashMap<ChoiceId, usize>,
    /// What exiting each node raises, whichever of its children are active.
    exits: IndexVec<NodeId, Option<usize>>,
}

impl Counter<'_> {
    /// Keeps its own stack, since a chain of events can be as long as the file.
    fn settle(&mut self, raise: Raise) -> Result<(), Diagnostic> {
        let mut chain = vec![raise];
        while let Some(&Raise { event, .. }) = chain
            .last()
            .filter(|last| !self.totals.contains_key(&last.event))
        {
            let rules = self.tried.get(&event);
            match self.search(NodeId::ROOT, rules.map_or(&[], Vec::as_slice)) {
                Ok(count) => {
                    self.totals.insert(event, count.saturating_add(1));
                    chain.pop();
                }
                Err(next) => match chain.iter().position(|link| link.event == next.event) {
                    Some(start) => return Err(self.cycle(&chain[start + 1..], next)),
                    None => chain.push(next),
                },
            }
        }
        Ok(())
    }

    fn cycle(&self, links: &[Raise], closing: Raise) -> Diagnostic {
        let machine = self.machine;
        let name = |event| match event {
            Occasion::Event(id) => format!("`{}`", machine.events[id].decl.name),
            Occasion::Done(node) if machine.nodes[node].step.is_some() => format!(
                "the sequence of `{}`",
                machine.name_of(machine.shown_as(node))
            ),
            Occasion::Done(node) => format!("the end of `{}`", machine.name_of(node)),
            Occasion::Tick | Occasion::AnimEnd(_) => unreachable!("nothing raises these"),
        };
        let (deed, note, help) = match closing.event {
            Occasion::Event(_) => (
                "can raise itself",
                "an event leads to what its rules raise, and to what the exits and entries of their moves raise",
                "break the loop: set a var instead, and let a `when` rule act on it in the next tick",
            ),
            _ => (
                "can come round again without waiting",
                "the end of a sequence, each `->` in it and `on done` are taken in the same step, as raised events are",
                "put a wait on this way round; `wait until true` takes one tick",
            ),
        };
        let title = format!("{} {deed}, so a step might never end", name(closing.event));
        let mut error = Diagnostic::new(Code::Cycle, closing.span, title);
        let mut cause = closing.event;
        for link in links {
            error = error.related(link.span, format!("{} leads to this", name(cause)));
            cause = link.event;
        }
        error
            .label(format!("{} leads to this", name(cause)))
            .note(note)
            .help(help)
    }

    fn most_in_a_step(&mut self) -> Count {
        let root = NodeId::ROOT;
        let mut most = self.entry(root, Destination::initial(root))?;
        most = most.max(self.update(root)?);
        // A load can make any sequence begin, even one that no rule leads to.
        let nodes = &self.machine.nodes;
        for start in nodes.iter().filter(|it| it.step == Some(Step::Start)) {
            most = most.max(self.block(&start.enter)?);
        }
        for (_, rules) in self.tried.iter() {
            most = most.max(self.search(root, rules)?);
        }
        Ok(most)
    }

    /// `rules` are those tried in and inside `node`. Only the nodes on the way to them are visited.
    fn search(&mut self, node: NodeId, rules: &[RuleId]) -> Count {
        let machine = self.machine;
        let branch = |id: RuleId| machine.child_toward(node, machine.rules[id].node);
        let (own, inside) =
            rules.split_at(rules.partition_point(|&id| machine.rules[id].node == node));
        let (mut passing, mut ending) = (0_usize, 0);
        for rules in inside.chunk_by(|&a, &b| branch(a) == branch(b)) {
            let child = branch(rules[0]).unwrap_or(node);
            ending = join(machine, node)(ending, self.search(child, rules)?);
        }
        for &id in own {
            let rule = &machine.rules[id];
            let mut block = self.block(&rule.block)?;
            if let Some(target) = &rule.target {
                block = block.saturating_add(self.arms(target)?);
            }
            let mut moving = 0;
            // A step is entered by the block.
            for &destination in self.reach[id]
                .destinations
                .iter()
                .filter(|_| !rule.goes_onward())
            {
                moving = moving.max(self.moving(node, destination)?);
            }
            if rule.target.is_none() || machine.nodes[node].step == Some(Step::Leave) {
                passing = passing.saturating_add(std::mem::take(&mut block));
            }
            ending = ending.max(block.saturating_add(moving));
        }
        Ok(passing.saturating_add(ending))
    }

    /// What the blocks of a target's arms raise.
    fn arms(&mut self, target: &Target) -> Count {
        let mut arms = Vec::from_iter(target.arms().iter().map(|arm| (&arm.block, &arm.target)));
        if let TargetKind::Choice(id) = target.kind {
            if let Some(&known) = self.choices.get(&id) {
                return Ok(known);
            }
            arms.extend(
                self.machine.choices[id]
                    .arms
                    .iter()
                    .map(|arm| (&arm.block, &arm.target)),
            );
        }
        let mut most = 0;
        for (block, inner) in arms {
            most = most.max(self.block(block)?.saturating_add(self.arms(inner)?));
        }
        if let TargetKind::Choice(id) = target.kind {
            self.choices.insert(id, most);
        }
        Ok(most)
    }

    fn moving(&mut self, source: NodeId, destination: Destination) -> Count {
        let machine = self.machine;
        let mut most = 0;
        for container in containers(machine, source, destination.state) {
            let Some(entered) = machine.child_toward(container, destination.state) else {
                continue;
            };
            let exits = match machine.child_toward(container, source) {
                Some(exited) => self.exit(exited, source)?,
                // Were the child on the way active, the move would happen further in.
                None => self.children(container, |counter, child| {
                    if child == entered && child != destination.state {
                        Ok(0)
                    } else {
                        counter.exit(child, source)
                    }
                })?,
            };
            most = most.max(exits.saturating_add(self.entry(entered, destination)?));
        }
        Ok(most)
    }

    fn exit(&mut self, node: NodeId, active: NodeId) -> Count {
        let machine = self.machine;
        let own = self.block(&machine.nodes[node].exit)?;
        let inner = match machine.child_toward(node, active) {
            Some(child) if !machine.nodes[node].has_regions() => self.exit(child, active)?,
            Some(_) => self.children(node, |counter, region| counter.exit(region, active))?,
            None => match self.exits[node] {
                Some(known) => known,
                None => {
                    let inner =
                        self.children(node, |counter, child| counter.exit(child, active))?;
                    *self.exits[node].insert(inner)
                }
            },
        };
        Ok(own.saturating_add(inner))
    }

    fn entry(&mut self, node: NodeId, destination: Destination) -> Count {
        let machine = self.machine;
        let resumes = match destination.history {
            History::None => false,
            History::Shallow => {
                let is_its_region = machine.nodes[node].parent == Some(destination.state)
                    && !machine.nodes[node].is_state();
                node == destination.state || is_its_region
            }
            History::Deep => machine.contains(destination.state, node),
        };
        let inner = match machine.nodes[node].initial {
            // The waits that a sequence can be resumed at raise nothing.
            Some(initial) if !resumes || machine.nodes[node].sequence.is_some() => self.entry(
                machine
                    .child_toward(node, destination.state)
                    .unwrap_or(initial),
                destination,
            )?,
            _ => self.children(node, |counter, child| counter.entry(child, destination))?,
        };
        Ok(self
            .block(&machine.nodes[node].enter)?
            .saturating_add(inner))
    }

    fn update(&mut self, node: NodeId) -> Count {
        let inner = self.children(node, Self::update)?;
        Ok(self
            .block(&self.machine.nodes[node].update)?
            .saturating_add(inner))
    }

    fn children(
        &mut self,
        node: NodeId,
        mut count: impl FnMut(&mut Self, NodeId) -> Count,
    ) -> Count {
        let join = join(self.machine, node);
        let mut children = self.machine.nodes[node].children.iter();
        children.try_fold(0, |total, &child| Ok(join(total, count(self, child)?)))
    }

    fn block(&mut self, block: &[Stmt]) -> Count {
        let (machine, mut total) = (self.machine, 0_usize);
        for stmt in block {
            total = total.saturating_add(match (&stmt.kind, Raise::of(stmt)) {
                (_, Some(raise)) => *self.totals.get(&raise.event).ok_or(raise)?,
                (StmtKind::If(_, then, otherwise), _) => {
                    self.block(then)?.max(self.block(otherwise)?)
                }
                (StmtKind::Goto { step, .. }, _) => self.block(&machine.nodes[*step].enter)?,
                (StmtKind::Run(id), _) => match self.routines.get(id) {
                    Some(&known) => known,
                    None => {
                        let count = self.block(&machine.routines[*id].body)?;
                        *self.routines.entry(*id).or_insert(count)
                    }
                },
                _ => 0,
            });
        }
        Ok(total)
    }
}
