//! Bounds the events that one search can set off, and finds those that raise themselves.

use index_vec::{IndexVec, index_vec};

use super::publish::occasion;
use super::reach::{Reach, containers};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::RAISED_EVENTS;
use fsm_dsl_ir::model::{Destination, EventId, History, Machine, NodeId, RuleId, Stmt, StmtKind};
use fsm_dsl_ir::program::Occasion;
use fsm_dsl_ir::sorted::Map;
use fsm_dsl_ir::source::Span;

/// The most events that can be raised before the queue is next empty.
pub(super) fn capacity(
    machine: &Machine,
    reach: &IndexVec<RuleId, Reach>,
) -> Result<usize, Diagnostic> {
    let mut raises = Vec::new();
    machine.walk_stmts(&mut |stmt| {
        if let StmtKind::Raise(event, _) = stmt.kind {
            raises.push(Raise {
                event,
                span: stmt.span,
            });
        }
    });
    let Some(&first) = raises.first() else {
        return Ok(0);
    };

    let tried = rules_by_occasion(machine);
    let mut counter = Counter {
        machine,
        tried: &tried,
        reach,
        totals: index_vec![None; machine.events.len()],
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
            .max_by_key(|raise| counter.totals[raise.event])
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
    event: EventId,
    span: Span,
}

/// A number of events, or the `raise` whose own total has to be found first.
type Count = Result<usize, Raise>;

struct Counter<'a> {
    machine: &'a Machine,
    tried: &'a Map<Occasion, Vec<RuleId>>,
    reach: &'a IndexVec<RuleId, Reach>,
    /// Each event, with all that it sets off.
    totals: IndexVec<EventId, Option<usize>>,
    /// What exiting each node raises, whichever of its children are active.
    exits: IndexVec<NodeId, Option<usize>>,
}

impl Counter<'_> {
    /// Keeps its own stack, since a chain of events can be as long as the file.
    fn settle(&mut self, raise: Raise) -> Result<(), Diagnostic> {
        let mut chain = vec![raise];
        while let Some(&Raise { event, .. }) = chain
            .last()
            .filter(|last| self.totals[last.event].is_none())
        {
            let rules = self.tried.get(&Occasion::Event(event));
            match self.search(NodeId::ROOT, rules.map_or(&[], Vec::as_slice)) {
                Ok(count) => {
                    self.totals[event] = Some(count.saturating_add(1));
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
        let name = |event: EventId| &self.machine.events[event].decl.name;
        let title = format!(
            "`{}` can raise itself, so a step might never end",
            name(closing.event)
        );
        let mut error = Diagnostic::new(Code::Cycle, closing.span, title);
        let mut cause = closing.event;
        for link in links {
            error = error.related(link.span, format!("`{}` leads to this", name(cause)));
            cause = link.event;
        }
        error
            .label(format!("`{}` leads to this", name(cause)))
            .note("an event leads to what its rules raise, and to what the exits and entries of their moves raise")
            .help("break the loop: set a var instead, and let a `when` rule act on it in the next tick")
    }

    fn most_in_a_step(&mut self) -> Count {
        let root = NodeId::ROOT;
        let mut most = self.entry(root, Destination::initial(root))?;
        most = most.max(self.update(root)?);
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
            let block = self.block(&rule.block)?;
            if rule.target.is_none() {
                passing = passing.saturating_add(block);
            }
            let mut moving = 0;
            for &destination in &self.reach[id].destinations {
                moving = moving.max(self.moving(node, destination)?);
            }
            ending = ending.max(
                rule.target
                    .as_ref()
                    .map_or(0, |_| block.saturating_add(moving)),
            );
        }
        Ok(passing.saturating_add(ending))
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
            Some(initial) if !resumes => self.entry(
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

    fn block(&self, block: &[Stmt]) -> Count {
        block.iter().try_fold(0_usize, |total, stmt| {
            Ok(total.saturating_add(match &stmt.kind {
                &StmtKind::Raise(event, _) => self.totals[event].ok_or(Raise {
                    event,
                    span: stmt.span,
                })?,
                StmtKind::If(_, then, otherwise) => self.block(then)?.max(self.block(otherwise)?),
                StmtKind::Call(..) | StmtKind::Assign(..) | StmtKind::Start(_) => 0,
            }))
        })
    }
}
