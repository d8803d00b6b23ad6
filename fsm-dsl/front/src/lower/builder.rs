//! The program under construction, and the means of sharing code within it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use index_vec::{Idx, IndexVec, index_vec};

use super::bounds::Bounds;
use super::clips::{self, Layer};
use super::decisions::Decision;
use super::reach::Reach;
use super::rules::Tried;
use super::timers::Share;
use super::{reach, regions, timers};
use fsm_dsl_ir::model::{ChoiceId, Destination, EventId, Machine, NodeId, RoutineId, RuleId, Type};
use fsm_dsl_ir::program::{
    Block, Entries, Expr, FlagId, FunctionRole, LayerId, MemoryId, Occasion, OwnCode, Phases,
    Place, Proc, ProcId, Program, RegionId, Stmt, Subject, Temp, TempId, TempRole, walk_block,
};
use fsm_dsl_ir::sorted::{Map, Set};
use fsm_dsl_ir::source::Sources;

/// Shared code of up to this size is copied, which reads better than a call.
const COPIED_SIZE: usize = 4;
/// A `match` past this size becomes calls: rustc's time grows faster than a function's length.
const SPLIT_SIZE: usize = 600;

pub(super) struct Builder<'a> {
    pub machine: &'a Machine,
    pub reach: &'a IndexVec<RuleId, Reach>,
    pub bounds: Bounds<'a>,
    pub program: Program,
    pub shares: IndexVec<NodeId, Share>,
    pub flag_of: Map<RuleId, FlagId>,
    pub slot_of: Map<RuleId, usize>,
    /// The states that a rule in one of their regions can exit.
    pub left_from_inside: Set<NodeId>,
    pub shared_exprs: HashMap<FunctionRole, Expr>,
    pub layers: IndexVec<LayerId, Layer>,
    pub choices: HashMap<ChoiceId, Decision>,
    /// The nodes that have a `default on`, with what for.
    pub defaults: HashSet<(NodeId, Occasion)>,
    pub sources: &'a Sources,
    temps: HashMap<TempRole, TempId>,
    shared: HashMap<Shared, Block>,
}

/// Code that is built once, however many rules need it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shared {
    Enter(NodeId),
    EnterToward(NodeId, Destination),
    Restore(NodeId, MemoryId),
    Unwind(NodeId),
    ExitBlock(NodeId),
    Finish(NodeId),
    Exit(NodeId),
    Vacate(NodeId),
    Depart(Vec<NodeId>, Destination),
    Arrive(Vec<NodeId>, Destination),
    DepartByRoute,
    ArriveByRoute,
    TestRoute,
    Routine(RoutineId),
    PlayCurrent(LayerId),
}

/// One pass over the active states, outside in.
pub(super) struct Pass<'a> {
    pub verb: &'a str,
    pub event: Option<EventId>,
    /// It belongs to a tick, so it leaves out what is paused.
    pub is_of_tick: bool,
    /// If it tries rules, so that a move can cut it short: those that come after the states inside.
    pub defaults: Option<&'a Tried>,
}

impl<'a> Pass<'a> {
    /// One that belongs to a tick, and tries no rules.
    pub fn of_tick(verb: &'a str) -> Self {
        Self {
            verb,
            event: None,
            is_of_tick: true,
            defaults: None,
        }
    }
}

impl<'a> Builder<'a> {
    pub fn new(
        machine: &'a Arc<Machine>,
        reach: &'a IndexVec<RuleId, Reach>,
        queue_capacity: usize,
        clocks: timers::Clocks,
        sources: &'a Sources,
    ) -> Self {
        let layers = clips::layers(machine);
        let bounds = Bounds::new(machine);
        let regions = regions::lay_out(machine, reach);
        let timers = timers::lay_out(machine, reach, &bounds, clocks);
        let mut timer_of = Map::default();
        for (id, timer) in timers.timers.iter_enumerated() {
            timer_of.insert(timer.role, id);
        }
        let unbuilt = ProcId::from_usize(0);
        let program = Program {
            machine: Arc::clone(machine),
            regions: regions.regions,
            region_of: regions.region_of,
            memories: regions.memories,
            timer_of,
            timers: timers.timers,
            cells: timers.cells,
            flags: timers.flags,
            reads_elapsed: timers.reads_elapsed,
            agenda_slots: timers.shares[NodeId::ROOT].whole.end.slots,
            uses_chance: reach::uses_chance(machine),
            is_loadable: clocks == timers::Clocks::Separate,
            temps: IndexVec::new(),
            locals: Map::default(),
            arms: IndexVec::new(),
            layers: layers.iter().map(|it| it.name.clone()).collect(),
            routes: reach::routes(machine, reach),
            queue_capacity,
            functions: IndexVec::new(),
            params: IndexVec::new(),
            lets: IndexVec::new(),
            cooldowns: IndexVec::new(),
            done: IndexVec::new(),
            rules: IndexVec::new(),
            procs: IndexVec::new(),
            entries: Entries {
                start: unbuilt,
                tick: unbuilt,
                send: unbuilt,
                stop: unbuilt,
            },
            phases: Phases {
                sense: unbuilt,
                poll: unbuilt,
                update: unbuilt,
            },
            own: index_vec![OwnCode::default(); machine.nodes.len()],
            on_event: IndexVec::new(),
            on_anim_end: IndexVec::new(),
            on_done: Map::default(),
        };
        Self {
            machine,
            reach,
            bounds,
            program,
            shares: timers.shares,
            flag_of: timers.flag_of,
            slot_of: timers.slot_of,
            left_from_inside: reach::left_from_inside(machine, reach),
            shared_exprs: HashMap::new(),
            layers,
            choices: HashMap::new(),
            defaults: HashSet::new(),
            sources,
            temps: HashMap::new(),
            shared: HashMap::new(),
        }
    }

    pub fn temp(&mut self, role: TempRole) -> TempId {
        let ty = match role {
            TempRole::Dt => Type::Duration,
            TempRole::Answer(query, _) => self.machine.queries[query].ty,
            TempRole::Verdict(ty, _) | TempRole::Drawn(ty, _) | TempRole::Score { ty, .. } => ty,
            TempRole::Local(local) => local.ty,
            TempRole::LoopBefore(_) | TempRole::Taken(_) => Type::Int,
            TempRole::Holding
            | TempRole::RouteIsActive
            | TempRole::Exited(_)
            | TempRole::ClipChanged(_)
            | TempRole::Paused(_)
            | TempRole::Handled(_)
            | TempRole::Sample(_) => Type::Bool,
        };
        *self
            .temps
            .entry(role)
            .or_insert_with(|| self.program.temps.push(Temp { role, ty }))
    }

    pub fn get(&mut self, role: TempRole) -> Expr {
        Expr::Get(Place::Temp(self.temp(role)))
    }

    pub fn set(&mut self, role: TempRole, value: Expr) -> Stmt {
        Stmt::Set(Place::Temp(self.temp(role)), value)
    }

    /// The region of any node but a machine that holds regions.
    pub fn region(&self, node: NodeId) -> RegionId {
        self.program.region_of[node].expect("only a machine that holds regions has no region")
    }

    pub fn memory(&self, node: NodeId) -> Option<MemoryId> {
        self.program
            .memories
            .binary_search_by_key(&node, |memory| memory.node)
            .ok()
    }

    pub fn proc(&mut self, name: String, event: Option<EventId>, mut body: Block) -> ProcId {
        drop_last_returns(&mut body);
        self.program.procs.push(Proc { name, event, body })
    }

    /// Builds the code on its first use, and gives a call of it, or a copy if it is tiny.
    pub fn shared(
        &mut self,
        key: Shared,
        build: impl FnOnce(&mut Self) -> (String, Block),
    ) -> Block {
        if let Some(known) = self.shared.get(&key) {
            return known.clone();
        }
        let (name, body) = build(self);
        let body = self.call_or_copy(name, body);
        self.shared.insert(key, body.clone());
        body
    }

    /// A call of the code, or the code itself if it is tiny.
    pub fn call_or_copy(&mut self, name: String, body: Block) -> Block {
        let is_flat = body
            .iter()
            .all(|stmt| *stmt != Stmt::Return && stmt.blocks().is_empty());
        if is_flat && size(&body) <= COPIED_SIZE {
            return body;
        }
        vec![Stmt::Run(self.proc(name, None, body))]
    }

    /// The code of those of `nodes` that are active. They are sorted, and all within `node`.
    pub fn over_active(
        &mut self,
        pass: &Pass,
        node: NodeId,
        nodes: &[NodeId],
        code_of: &mut dyn FnMut(&mut Self, NodeId) -> Block,
    ) -> Block {
        let mut block = self.in_and_inside(pass, node, nodes, code_of);
        if let Some(rules) = pass.defaults.and_then(|it| it.get(&node)) {
            block = self.with_defaults(node, block, rules);
        }
        if pass.is_of_tick {
            self.unless_paused(node, block)
        } else {
            block
        }
    }

    fn in_and_inside(
        &mut self,
        pass: &Pass,
        node: NodeId,
        nodes: &[NodeId],
        code_of: &mut dyn FnMut(&mut Self, NodeId) -> Block,
    ) -> Block {
        let machine = self.machine;
        let (mut block, mut inner) = match nodes {
            [first, rest @ ..] if *first == node => (code_of(self, node), rest),
            _ => (Vec::new(), nodes),
        };
        if always_returns(&block) {
            return block;
        }
        let mut arms = Vec::new();
        while let Some(child) = inner
            .first()
            .and_then(|&first| machine.child_toward(node, first))
        {
            let within;
            (within, inner) =
                inner.split_at(inner.partition_point(|&other| machine.contains(child, other)));
            arms.push((child, self.over_active(pass, child, within, code_of)));
        }
        arms.retain(|(_, arm)| !arm.is_empty());

        if machine.nodes[node].has_regions() {
            block.extend(self.turns(pass, node, arms));
        } else {
            if arms.iter().map(|(_, arm)| size(arm)).sum::<usize>() > SPLIT_SIZE {
                for (child, arm) in arms.iter_mut().filter(|(_, arm)| size(arm) > COPIED_SIZE) {
                    *arm = vec![self.outline(pass, *child, std::mem::take(arm))];
                }
            }
            block.extend(switch(Subject::Cursor(self.region(node)), arms));
        }
        block
    }

    /// Each region is a procedure, so that a `Return` in it ends only its own turn.
    fn turns(&mut self, pass: &Pass, node: NodeId, regions: Vec<(NodeId, Block)>) -> Block {
        let mut block = Vec::new();
        let mut is_over = Expr::FALSE;
        if pass.defaults.is_some() && regions.len() > 1 {
            if node == NodeId::ROOT {
                is_over = self.program.done[node].clone();
            } else if self.left_from_inside.contains(&node) {
                block.push(self.set(TempRole::Exited(node), Expr::FALSE));
                is_over = self.get(TempRole::Exited(node));
            }
        }
        for (turn, (region, code)) in regions.into_iter().enumerate() {
            if turn > 0 {
                block.extend(branch(is_over.clone(), vec![Stmt::Return], Vec::new()));
            }
            block.push(self.outline(pass, region, code));
        }
        block
    }

    fn outline(&mut self, pass: &Pass, node: NodeId, body: Block) -> Stmt {
        let name = format!("{} in {}", pass.verb, self.machine.name_of(node));
        Stmt::Run(self.proc(name, pass.event, body))
    }
}

/// An `If`, or only as much of one as is needed.
pub(super) fn branch(condition: Expr, then: Block, otherwise: Block) -> Block {
    match condition {
        Expr::Const(value) => {
            if value.is_true() {
                then
            } else {
                otherwise
            }
        }
        _ if then.is_empty() && otherwise.is_empty() && !condition.asks() => then,
        _ if then.is_empty() => vec![Stmt::If(!condition, otherwise, then)],
        _ => vec![Stmt::If(condition, then, otherwise)],
    }
}

/// A `Match` without empty arms, and flat where an arm only matches on the subject again.
pub(super) fn switch(subject: Subject, arms: Vec<(NodeId, Block)>) -> Option<Stmt> {
    let mut flat = Vec::new();
    for (node, mut arm) in arms {
        match arm.as_mut_slice() {
            [] => {}
            [Stmt::Match(inner, inner_arms)] if *inner == subject => flat.append(inner_arms),
            _ => flat.push((node, arm)),
        }
    }
    (!flat.is_empty()).then_some(Stmt::Match(subject, flat))
}

pub(super) fn always_returns(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::If(_, then, otherwise)) => always_returns(then) && always_returns(otherwise),
        last => last == Some(&Stmt::Return),
    }
}

fn drop_last_returns(block: &mut Block) {
    block.pop_if(|last| *last == Stmt::Return);
    match block.last_mut() {
        Some(Stmt::If(_, then, otherwise)) => {
            [then, otherwise].into_iter().for_each(drop_last_returns)
        }
        Some(Stmt::Match(_, arms)) => arms.iter_mut().for_each(|(_, arm)| drop_last_returns(arm)),
        Some(Stmt::Turn(_, block)) => drop_last_returns(block),
        _ => {}
    }
}

/// Statements and operators, a rough measure of what the code costs to print and compile.
fn size(block: &[Stmt]) -> usize {
    let mut size = 0;
    walk_block(block, &mut |stmt| {
        size += usize::from(!matches!(stmt, Stmt::Note(_)));
        for expr in stmt.exprs() {
            expr.walk(&mut |expr| size += expr.operands().len());
        }
    });
    size
}
