//! Runs `tick` at build time for one region's cursor, as if the other regions did nothing.
//!
//! A test that nothing before it can change is moved above all effects, where it can be an atom.

use std::mem;

use fsm_dsl_ir::model::{NodeId, RuleId, Value};
use fsm_dsl_ir::program::{
    Block, Expr, Place, Plan, Program, RegionId, RouteId, Stmt, Subject, Turn,
};
use index_vec::Idx;

use super::path::{Path, Work};
use super::tree::{self, Tree};
use crate::fold::{Folder, Known, constant};
use crate::footprint::{Footprint, Part};
use crate::updates::Updates;

/// The work allowed for one cursor, and for all. What is not reached takes the ordinary tick.
const FUEL: (usize, usize) = (12_000, 300_000);
const MOST_DEPTH: usize = 48;

/// The rest of a tick that has sensed. A leaf that is `None` leaves it all to the ordinary code.
pub(super) type Decision = Tree<Option<End>>;
pub(super) const ORDINARY: Decision = Tree::Leaf(None);

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct End {
    /// It runs no procedure, and reads no function and no cursor that it sets.
    pub code: Block,
    /// What the whole way here writes, in its searches and in all.
    pub writes: Phased,
    /// Whether it offers a raised event.
    pub has_offered: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Phased {
    pub polls: Footprint,
    pub all: Footprint,
}

pub(super) struct Specialiser<'a> {
    pub folder: Folder<'a>,
    updates: &'a Updates,
    sensed: Known,
    spare_fuel: usize,
    region: RegionId,
    /// The active nodes that the region answers for, outermost first.
    lineage: Vec<NodeId>,
    pub timed: Vec<RuleId>,
    /// What is tested while nothing has been done: by polled rules, and by all else.
    pub watched: Phased,
    /// Reasons to give up that were met below a fork, and are better tested above it.
    doubts: Vec<Expr>,
}

/// Why a path cannot simply go on.
pub(super) enum Stop<'a> {
    End,
    /// A statement, with its blocks left empty, that chooses among these at run time.
    Fork(Stmt, Vec<Vec<Work<'a>>>),
}

/// `None` gives up.
pub(super) type Stepped<'a> = Option<Option<Stop<'a>>>;

impl<'a> Specialiser<'a> {
    pub fn new(program: &'a Program, updates: &'a Updates, sensed: Known) -> Self {
        Self {
            folder: Folder { program, fuel: 0 },
            updates,
            sensed,
            spare_fuel: FUEL.1,
            region: RegionId::from_usize(0),
            lineage: Vec::new(),
            timed: Vec::new(),
            watched: Phased::default(),
            doubts: Vec::new(),
        }
    }

    /// The decision, and what must not change for the region to stay as quiet as that says.
    pub fn tick(&mut self, region: RegionId, cursor: NodeId) -> (Decision, Phased) {
        let fuel = self.spare_fuel.min(FUEL.0);
        (self.folder.fuel, self.region) = (fuel, region);
        let decision = self.path(cursor).map_or(ORDINARY, |it| self.decide(it));
        self.spare_fuel -= fuel - self.folder.fuel;
        (decision, mem::take(&mut self.watched))
    }

    fn path(&mut self, cursor: NodeId) -> Option<Path<'a>> {
        let program = self.folder.program;
        let mut path = Path {
            known: self.sensed.clone(),
            ..Path::default()
        };
        path.known.cursor = Some(cursor);
        path.known.routes = vec![(Expr::TRUE, RouteId::from_usize(0))];
        path.known.cursors.insert(self.region, Some(cursor));
        self.lineage = self.active(&path.known);
        let rules = (self.lineage.iter()).flat_map(|&node| &program.machine.nodes[node].rules);
        self.timed = Vec::from_iter(
            rules
                .copied()
                .filter(|&it| program.rules[it].slot.is_some()),
        );
        path.untried = self.timed.clone();
        let is_done = self.folder.fold(&program.done[NodeId::ROOT], &path.known)?;
        path.learn(&is_done, false);
        path.call(&program.procs[program.entries.tick].body);
        self.has_steady_waits(&path).then_some(path)
    }

    /// The active nodes of the regions whose cursors are known.
    fn active(&self, known: &Known) -> Vec<NodeId> {
        let program = self.folder.program;
        let mut nodes = Vec::new();
        for &(region, cursor) in known.cursors.iter() {
            let around = cursor
                .into_iter()
                .flat_map(|it| program.machine.lineage(it));
            // A machine that holds regions has no cursor, so the first region answers for it.
            let first = RegionId::from_usize(0);
            nodes.extend(around.filter(|&it| program.region_of[it].unwrap_or(first) == region));
        }
        fsm_dsl_ir::sort::sort_by_key(&mut nodes, |&node| node);
        nodes
    }

    fn decide(&mut self, mut path: Path<'a>) -> Decision {
        let (mut fork, arms) = match self.advance(&mut path) {
            None => return ORDINARY,
            Some(Stop::End) => return Tree::Leaf(self.end(path)),
            Some(Stop::Fork(fork, arms)) => (fork, arms),
        };
        path.depth += 1;
        let mut arms = arms.into_iter();
        if let Stmt::If(condition, ..) = &mut fork
            && self.can_hoist(condition, &path)
        {
            let [then, otherwise] = [true, false].map(|truth| {
                let mut arm = path.clone();
                arm.learn(condition, truth);
                arm.begin(arms.next().unwrap_or_default());
                self.decide(arm)
            });
            return Tree::test(mem::replace(condition, Expr::TRUE), then, otherwise);
        }
        let code = mem::take(&mut path.code);
        path.writes.add_writes(self.folder.program, &fork);
        let is_outermost = !mem::replace(&mut path.has_forked, true);
        let arms = arms.map(|work| {
            let mut arm = path.clone();
            arm.begin(work);
            self.decide(arm)
        });
        let forked = Tree::Fork(code, fork, arms.collect());
        if !is_outermost {
            return forked;
        }
        Tree::test(Expr::any(self.doubts.drain(..)), ORDINARY, forked)
    }

    fn end(&self, path: Path) -> Option<End> {
        // Meters run after whatever else is done.
        (path.has_updated || self.updates.meters.is_empty()).then_some(())?;
        let writes = Phased {
            polls: path.searches_wrote.unwrap_or_else(|| path.writes.clone()),
            all: path.writes,
        };
        Some(End {
            code: path.code,
            writes,
            has_offered: path.has_offered,
        })
    }

    fn advance(&mut self, path: &mut Path<'a>) -> Option<Stop<'a>> {
        (path.depth <= MOST_DEPTH).then_some(())?;
        while let Some(work) = path.pending.pop() {
            if let Some(stop) = self.work(work, path)? {
                return Some(stop);
            }
        }
        Some(Stop::End)
    }

    fn work(&mut self, work: Work<'a>, path: &mut Path<'a>) -> Stepped<'a> {
        let program = self.folder.program;
        match work {
            Work::Run([]) | Work::Caller | Work::Regions => {}
            Work::Run([stmt, rest @ ..]) => {
                self.folder.spend()?;
                path.pending.push(Work::Run(rest));
                return self.step(stmt, path);
            }
            Work::GiveUpIf(Expr::Const(truth)) => (!truth.is_true()).then_some(())?,
            Work::GiveUpIf(doubt) if path.has_forked && self.can_hoist(&doubt, path) => {
                let doubt = path.given_facts(program, &doubt);
                if !self.doubts.contains(&doubt) {
                    self.doubts.push(doubt);
                }
            }
            Work::GiveUpIf(doubt) => {
                let arms = [vec![Work::GiveUpIf(Expr::TRUE)], Vec::new()];
                return self.test(doubt, arms, path);
            }
            Work::Effect(stmt) => self.effect(stmt, path)?,
            Work::Moment(rule) => self.begin_moment(rule, path)?,
            Work::Searched => self.end_searches(path)?,
            Work::Offer(_) if path.queue.is_empty() => {}
            Work::Offer(is_over) => {
                let arms = [Vec::new(), vec![Work::OfferNext(is_over)]];
                let is_over = self.fold(is_over, path)?;
                return self.test(is_over, arms, path);
            }
            Work::OfferNext(is_over) => {
                self.folder.spend()?;
                let search;
                (search, path.is_late) = path.queue.pop_front()?;
                path.has_offered = true;
                path.pending.push(Work::Offer(is_over));
                path.call(search.map_or(&[], |it| &program.procs[it].body));
            }
        }
        Some(None)
    }

    /// Whether a folded condition is as it was after the sensing.
    pub fn can_hoist(&self, condition: &Expr, path: &Path) -> bool {
        !Footprint::of(self.folder.program, condition).meets(&path.writes)
    }

    pub fn test(
        &mut self,
        mut condition: Expr,
        [then, otherwise]: [Vec<Work<'a>>; 2],
        path: &mut Path<'a>,
    ) -> Stepped<'a> {
        let program = self.folder.program;
        if !matches!(condition, Expr::Const(_)) && self.can_hoist(&condition, path) {
            let is_quiet = |stmt: &Stmt| matches!(stmt, Stmt::Set(Place::Temp(_), _));
            if !path.has_forked && path.code.iter().all(is_quiet) {
                let watched = match path.has_updated {
                    true => &mut self.watched.all,
                    false => &mut self.watched.polls,
                };
                watched.add_reads(program, &condition);
            }
            condition = path.given_facts(program, &condition);
        }
        match condition {
            Expr::Const(truth) => path.begin(if truth.is_true() { then } else { otherwise }),
            _ => {
                return Some(Some(Stop::Fork(
                    tree::test(condition),
                    vec![then, otherwise],
                )));
            }
        }
        Some(None)
    }

    fn step(&mut self, stmt: &'a Stmt, path: &mut Path<'a>) -> Stepped<'a> {
        let program = self.folder.program;
        let run = |block: &'a Block| vec![Work::Run(block)];
        match stmt {
            Stmt::If(condition, then, otherwise) => {
                let condition = self.fold(condition, path)?;
                return self.test(condition, [run(then), run(otherwise)], path);
            }
            Stmt::Match(Subject::Cursor(_), arms) => {
                for (node, arm) in arms {
                    if path.known.is_active(program, *node)? {
                        path.begin(run(arm));
                    }
                }
            }
            Stmt::MatchRoute(arms) => {
                let (_, route) = *path.known.routes.first()?;
                if let Ok(found) = arms.binary_search_by_key(&route, |arm| arm.0) {
                    path.begin(run(&arms[found].1));
                }
            }
            Stmt::Pick(arms, _) => {
                let weights = arms
                    .iter()
                    .map(|it| Some((self.fold(&it.0, path)?, Block::new())));
                let weights = weights.collect::<Option<Vec<_>>>()?;
                let is_sure = |it: &(Expr, _)| matches!(it.0, Expr::Const(Value::Int(1..)));
                let count = weights.len() + usize::from(!weights.iter().any(is_sure));
                let arms = stmt.blocks().into_iter().take(count).map(run).collect();
                return Some(Some(Stop::Fork(Stmt::Pick(weights, Block::new()), arms)));
            }
            // A rule that keeps a var true need not keep the enemy busy.
            Stmt::Set(place @ Place::Var(_), Expr::Const(Value::Bool(value)))
                if path.code.is_empty() && !path.has_forked =>
            {
                let is_set = Expr::Get(*place);
                let changes = if *value { !is_set } else { is_set };
                return self.test(changes, [vec![Work::Effect(stmt)], Vec::new()], path);
            }
            Stmt::EachMoment(_, search) => path.begin([Work::Run(search), Work::Searched]),
            Stmt::Turn(Turn::Polled, rules) => {
                path.is_late = false;
                path.begin(run(rules));
            }
            Stmt::Turn(Turn::Timed(rule), tried) => return self.try_timed(*rule, tried, path),
            Stmt::Plan(Plan::Start(_, wait)) if path.is_late => path.started.push(wait),
            Stmt::Plan(Plan::Hold(_)) | Stmt::Match(Subject::Memory(_), _) => return None,
            Stmt::Turn(Turn::Review, _) | Stmt::Plan(_) | Stmt::Note(_) => {}
            Stmt::Run(proc) if *proc == program.phases.sense => {}
            Stmt::Run(proc) if *proc == program.phases.poll => {
                path.pending.push(Work::Caller);
                path.begin(self.lineage.iter().flat_map(|&node| {
                    let regions = program.machine.nodes[node]
                        .has_regions()
                        .then_some(Work::Regions);
                    [Work::Run(&program.own[node].poll)]
                        .into_iter()
                        .chain(regions)
                }));
            }
            Stmt::Run(proc) if *proc == program.phases.update => {
                (path.has_updated, path.searches_wrote) = (true, Some(path.writes.clone()));
                let (active, rest) = (self.active(&path.known), &self.updates.rest);
                path.begin(active.into_iter().map(|node| Work::Run(&rest[node])));
            }
            Stmt::Run(proc) => path.call(&program.procs[*proc].body),
            Stmt::Return => {
                let caller = path
                    .pending
                    .iter()
                    .rposition(|it| matches!(it, Work::Caller))?;
                // A `stay` denies them their turn, and yet may leave this region looking quiet.
                let mut skipped = path.pending.drain(caller..);
                let has_moved = path.writes.0.iter().any(|it| matches!(it, Part::Node(_)));
                (has_moved || !skipped.any(|it| matches!(it, Work::Regions))).then_some(())?;
            }
            Stmt::OfferRaised(is_over) => path.pending.push(Work::Offer(is_over)),
            // Meters would have to run before the event is offered.
            Stmt::Raise(..) | Stmt::RaiseDone(_)
                if path.has_updated && !self.updates.meters.is_empty() =>
            {
                return None;
            }
            Stmt::Raise(event, _) => path
                .queue
                .push_back((program.on_event[*event], path.is_late)),
            Stmt::RaiseDone(node) => {
                let search = program.on_done.get(node).copied();
                path.queue.push_back((search, path.is_late));
            }
            _ => self.effect(stmt, path)?,
        }
        Some(None)
    }

    fn effect(&mut self, stmt: &Stmt, path: &mut Path<'a>) -> Option<()> {
        let program = self.folder.program;
        let top = program.regions[self.region].nodes[0];
        let is_own = |node| program.machine.contains(top, node);
        match *stmt {
            Stmt::SetRoute(route) => path.known.routes = vec![(Expr::TRUE, route)],
            Stmt::SetCursor(region, node) => {
                is_own(program.regions[region].nodes[0]).then_some(())?;
                path.set_cursor(program, region, node);
            }
            Stmt::Restart(clock) => self.restart(clock, path),
            Stmt::Arm(timer, ref wait) => self.arm(timer, wait, path)?,
            Stmt::AdvanceTimers | Stmt::Advance(_) | Stmt::OfferSent => return None,
            _ => {
                let mut stmt = stmt.clone();
                for expr in tree::exprs_mut(&mut stmt) {
                    *expr = self.fold(expr, path)?;
                }
                if let Stmt::Set(Place::Temp(temp), value) = &stmt {
                    let is_fixed = |it: &Part| matches!(*it, Part::Node(node) if !is_own(node));
                    if size(value) <= 8 && Footprint::of(program, value).0.iter().all(is_fixed) {
                        path.known.temps.insert(*temp, value.clone());
                        return Some(());
                    }
                }
                if let Stmt::Set(Place::Temp(it), _) | Stmt::Draw(_, it) | Stmt::Ask(.., it) = stmt
                {
                    path.known.forget(it);
                }
                if let Stmt::Set(Place::Var(var), ref value) = stmt {
                    _ = match constant(value) {
                        Some(value) => path.known.vars.insert(var, value),
                        None => path.known.vars.remove(&var),
                    };
                }
                path.emit(program, stmt);
            }
        }
        Some(())
    }
}

pub(super) fn size(expr: &Expr) -> usize {
    1 + expr.operands().iter().map(size).sum::<usize>()
}
