//! Runs the step program's statements on all storage and all inputs at once.

use std::collections::VecDeque;

use index_vec::{Idx, IndexVec, index_vec};

use super::ages::Timeline;
use super::kinds::Kinds;
use super::paths::{Held, Joins, Path};
use super::placement::Placed;
use super::queries::{Game, Queries};
use super::slot::Slot;
use super::storage::{Storage, is_in_one_way, node_leaf};
use crate::logic::{Budgeted, Dd, Digits, Logic, OutOfWork, Source, Term, Variable};
use fsm_dsl_ir::model::{NodeId, RuleId, Supplied, VarId};
use fsm_dsl_ir::program::{
    ArmId, Block, Expr, FunctionId, Note, Place, ProcId, Program, RegionId, Stmt, Subject, TempRole,
};
use fsm_dsl_ir::sorted::{Map, Set};

/// Deeper blocks and expressions count as running out of work, and do not overflow the stack.
const MAX_DEPTH: u32 = 400;

/// The conditions under which things happen in a step.
#[derive(Default)]
pub struct Seen {
    pub fired: IndexVec<RuleId, Dd>,
    pub held: IndexVec<RuleId, Dd>,
    pub entered: IndexVec<NodeId, Dd>,
    pub took: IndexVec<ArmId, Dd>,
    /// A rule enters a child of a `one_way` region for the second time.
    pub entered_again: Map<(RuleId, NodeId), Dd>,
    pub assignments: Vec<(VarId, Dd)>,
    /// The variables that say which arm a `pick` draws.
    pub picks: Set<Variable>,
    /// The values of `random` that may not fill their range, since its ends are not known.
    pub loose_draws: Set<Term>,
}

/// An event, or a `done`, that is in the queue under some condition.
struct Raised {
    condition: Dd,
    search: ProcId,
    payload: Vec<Dd>,
}

pub struct Executor<'a> {
    pub logic: &'a Logic,
    pub storage: &'a Storage<'a>,
    pub program: &'a Program,
    pub kinds: &'a Kinds,
    /// Its values are the slots, then the temps, then the queries' memos, then the route.
    pub path: Path,
    pub queries: Queries,
    pub seen: Seen,
    pub timeline: Timeline,
    /// The values as the rules of a tick first see them.
    pub sensed: Option<Vec<Held>>,
    /// The payload of the raised event that is being offered.
    pub payload: Option<Vec<Dd>>,
    /// Grows whenever a value or the path changes.
    pub version: u64,
    pub functions: IndexVec<FunctionId, (u64, Dd)>,
    /// Grows whenever a timer is set or time passes.
    pub readings: u64,
    /// Where what is running may happen at a timed rule's moment, and not at the tick's end.
    pub may_be_early: Dd,
    pub joins: Joins,
    returned: Vec<Path>,
    queue: VecDeque<Raised>,
    is_inert: IndexVec<ProcId, bool>,
    last_fired: Option<RuleId>,
    /// That of the region being run, for variables that are made on the way.
    pub position: u32,
    /// The variable for each position and number of a draw.
    pub lucks: Map<(u32, u32, bool), Digits>,
    depth: u32,
}

impl<'a> Executor<'a> {
    pub fn new(logic: &'a Logic, storage: &'a Storage<'a>, kinds: &'a Kinds) -> Budgeted<Self> {
        let (program, machine) = (storage.program, &storage.program.machine);
        let zeros = program
            .temps
            .iter()
            .map(|temp| logic.leaf(logic.constant(temp.ty.zero()).0));
        let values = storage
            .stored
            .iter()
            .map(|stored| stored.before)
            .chain(zeros);
        let mut values = Vec::from_iter(values);
        let queries = Queries::new(machine, kinds.game, &mut values);
        values.push(logic.leaf(0));
        let mut executor = Self {
            queries,
            logic,
            storage,
            program,
            kinds,
            path: Path {
                condition: Dd::TRUE,
                since_call: Dd::TRUE,
                draws: 0,
                values: values.into_iter().map(Held::Known).collect(),
            },
            seen: Seen {
                fired: index_vec![Dd::FALSE; machine.rules.len()],
                held: index_vec![Dd::FALSE; machine.rules.len()],
                entered: index_vec![Dd::FALSE; machine.nodes.len()],
                took: index_vec![Dd::FALSE; program.arms.len()],
                ..Seen::default()
            },
            timeline: Timeline::default(),
            sensed: None,
            payload: None,
            version: 1,
            functions: index_vec![(0, Dd::FALSE); program.functions.len()],
            readings: 0,
            may_be_early: Dd::FALSE,
            joins: Joins::default(),
            returned: Vec::new(),
            queue: VecDeque::new(),
            is_inert: IndexVec::new(),
            last_fired: None,
            position: 0,
            lucks: Map::default(),
            depth: 0,
        };
        for proc in &program.procs {
            let is_inert = proc.body.iter().all(|stmt| executor.is_inert(stmt));
            executor.is_inert.push(is_inert);
        }
        for (id, var) in machine.vars.iter_enumerated() {
            let is_left_alone = kinds.game == Game::Steady && storage.assigned.contains(&id);
            if storage.is_written_by_game(id) && !is_left_alone {
                let (slot, source) = (Slot::Var(id), Source::Input(Supplied::Var(id)));
                let value = executor.given(source, var.ty, Placed::Stored(slot))?;
                executor.write(storage.index(slot), value);
            }
        }
        Ok(executor)
    }

    /// Runs each kind of step under the condition that it is the one taken.
    pub fn run_all(&mut self) -> Budgeted<()> {
        let entries = self.program.entries;
        let (start, tick) = (self.kinds.start, self.kinds.in_tick);
        let arms = [
            (start, entries.start),
            (tick, entries.tick),
            (Dd::TRUE, entries.send),
        ];
        self.fork(arms, |this, proc| {
            if proc == entries.start {
                this.clear_storage();
            }
            this.run(proc)
        })
    }

    fn clear_storage(&mut self) {
        let (program, logic) = (self.program, self.logic);
        for (index, stored) in self.storage.stored.iter().enumerate() {
            let leaf = match stored.slot {
                Slot::Memory(memory) => node_leaf(Some(program.memories[memory].initial)),
                Slot::Var(var) if self.storage.is_written_by_game(var) => continue,
                Slot::Var(var) => logic.constant(program.machine.vars[var].initial).0,
                Slot::Timer(..) => stored
                    .timers
                    .iter()
                    .any(|timer| program.cooldowns.contains(timer))
                    .into(),
                Slot::Cursor(_)
                | Slot::Flag(_)
                | Slot::Latch(_)
                | Slot::Duration(_)
                | Slot::Visited(_)
                | Slot::Paused(_)
                | Slot::MidTick => 0,
            };
            self.write(index, logic.leaf(leaf));
        }
    }

    pub fn read(&mut self, index: usize) -> Budgeted<Dd> {
        self.joins.read(self.logic, self.path.values[index])
    }

    /// What a slot holds on this path. In a large machine, what it holds on all is far larger.
    pub fn read_here(&mut self, index: usize) -> Budgeted<Dd> {
        let value = self.read(index)?;
        self.logic.simplify(value, self.path.condition)
    }

    pub fn write(&mut self, index: usize, value: Dd) {
        self.path.values[index] = Held::Known(value);
        self.version += 1;
    }

    pub fn go_to(&mut self, path: Path) -> Path {
        self.version += 1;
        std::mem::replace(&mut self.path, path)
    }

    pub fn index_of(&self, place: Place) -> usize {
        match place {
            Place::Var(var) => self.storage.index(Slot::Var(var)),
            Place::Latch(latch) => self.storage.index(Slot::Latch(latch)),
            Place::Flag(flag) => self.storage.index(Slot::Flag(flag)),
            Place::Temp(temp) => self.storage.stored.len() + temp.index(),
        }
    }

    pub fn route(&self) -> usize {
        self.path.values.len() - 1
    }

    /// Does a job one level deeper.
    pub fn nested<T>(&mut self, job: impl FnOnce(&mut Self) -> Budgeted<T>) -> Budgeted<T> {
        if self.depth == MAX_DEPTH {
            return Err(OutOfWork);
        }
        self.logic.spend(1)?;
        self.depth += 1;
        let outcome = job(self);
        self.depth -= 1;
        outcome
    }

    /// Whether it only gives the game actions, or prepares to, and no query would notice.
    fn is_inert(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::If(..) | Stmt::Match(..) | Stmt::MatchRoute(_) => stmt
                .blocks()
                .into_iter()
                .flatten()
                .all(|stmt| self.is_inert(stmt)),
            Stmt::Run(proc) => self.is_inert[*proc],
            Stmt::Set(Place::Temp(temp), _) => {
                matches!(
                    self.program.temps[*temp].role,
                    TempRole::ClipChanged(_) | TempRole::LoopBefore(_)
                ) && !self.queries.has_memos()
            }
            // A timer's slot is zeroed at the end of the step instead.
            Stmt::Clear(_) | Stmt::Plan(_) | Stmt::Note(Note::Arrived(_)) => true,
            Stmt::Call(..) | Stmt::Play(_) => !self.queries.has_memos(),
            _ => false,
        }
    }

    /// Runs the first arm whose condition holds, if any.
    pub fn fork<T>(
        &mut self,
        arms: impl IntoIterator<Item = (Dd, T)>,
        mut run: impl FnMut(&mut Self, T) -> Budgeted<()>,
    ) -> Budgeted<()> {
        let logic = self.logic;
        let (whole, since_call) = (self.path.condition, self.path.since_call);
        let (returns, mut ends, mut is_open) = (self.returned.len(), Vec::new(), Dd::TRUE);
        for (condition, arm) in arms {
            let taken = logic.and(self.path.condition, condition)?;
            if taken == Dd::FALSE {
                continue;
            }
            let condition = match taken == self.path.condition {
                true => Dd::TRUE,
                false => logic.simplify(condition, whole)?,
            };
            let mut rest = self.path.clone();
            rest.condition = logic.without(rest.condition, condition)?;
            let is_chosen = logic.and(is_open, condition)?;
            is_open = logic.without(is_open, condition)?;
            self.path.condition = taken;
            self.path.since_call = logic.and(since_call, is_chosen)?;
            self.nested(|this| run(this, arm))?;
            ends.push((is_chosen, self.go_to(rest)));
        }
        if self.returned.len() == returns {
            return self.rejoin(ends, whole, since_call);
        }
        let (mut going_on, mut since_call) = (self.path.condition, logic.and(since_call, is_open)?);
        for (_, end) in ends.iter().filter(|(_, end)| end.condition != Dd::FALSE) {
            going_on = logic.or(going_on, end.condition)?;
            since_call = logic.or(since_call, end.since_call)?;
        }
        self.rejoin(ends, going_on, since_call)
    }

    /// Joins paths with the current one. Beside each is what tells it from the others.
    fn rejoin(&mut self, mut paths: Vec<(Dd, Path)>, whole: Dd, since_call: Dd) -> Budgeted<()> {
        paths.push((Dd::TRUE, self.path.clone()));
        paths.retain(|(_, path)| path.condition != Dd::FALSE);
        self.path.draws = paths.iter().map(|(_, path)| path.draws).max().unwrap_or(0);
        if let Some((_, last)) = paths.pop() {
            self.path.values = self.joins.join(self.logic, &paths, last)?;
        }
        (self.path.condition, self.path.since_call) = (whole, since_call);
        self.version += 1;
        Ok(())
    }

    fn run(&mut self, proc: ProcId) -> Budgeted<()> {
        let (whole, returns) = (self.path.condition, self.returned.len());
        let since_call = std::mem::replace(&mut self.path.since_call, Dd::TRUE);
        let body = &self.program.procs[proc].body;
        self.nested(|this| match proc == this.program.entries.tick {
            true => this.tick(body),
            false => this.block(body),
        })?;
        if self.returned.len() > returns {
            let returned = self.returned.drain(returns..);
            let returned = returned.map(|path| (path.since_call, path)).collect();
            self.rejoin(returned, whole, since_call)?;
        }
        self.path.since_call = since_call;
        if proc == self.program.phases.sense {
            self.sensed = Some(self.path.values.clone());
        }
        Ok(())
    }

    pub fn run_if(&mut self, condition: Dd, block: &[Stmt]) -> Budgeted<()> {
        self.fork([(condition, block)], Self::block)
    }

    pub fn block(&mut self, block: &[Stmt]) -> Budgeted<()> {
        for stmt in block {
            if self.path.condition != Dd::FALSE && !self.is_inert(stmt) {
                self.stmt(stmt)?;
            }
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Budgeted<()> {
        let (logic, program) = (self.logic, self.program);
        match stmt {
            Stmt::If(condition, then, otherwise) => {
                let arms = [(self.eval(condition)?, then), (Dd::TRUE, otherwise)];
                let arms = arms
                    .into_iter()
                    .take(if otherwise.is_empty() { 1 } else { 2 });
                self.fork(arms, |this, arm| this.block(arm))?;
            }
            Stmt::Match(subject, arms) => self.match_node(*subject, arms)?,
            Stmt::MatchRoute(arms) => {
                let cases = logic.cases(self.read_here(self.route())?)?;
                let arms = cases.iter().filter_map(|&(route, condition)| {
                    let at = arms.binary_search_by_key(&route, |arm| arm.0.index() as u64);
                    Some((condition, &arms[at.ok()?].1))
                });
                self.fork(arms, |this, arm| this.block(arm))?;
            }
            Stmt::Pick(arms, no_weight) => self.pick(arms, no_weight)?,
            Stmt::Run(proc) => self.run(*proc)?,
            Stmt::Return => {
                self.returned.push(self.path.clone());
                self.path.condition = Dd::FALSE;
            }
            Stmt::SetCursor(region, to) => self.set_cursor(*region, *to)?,
            Stmt::Remember(memory) => {
                let cursor = self.read(
                    self.storage
                        .index(Slot::Cursor(program.memories[*memory].region)),
                )?;
                self.write(self.storage.index(Slot::Memory(*memory)), cursor);
            }
            Stmt::Set(place, value) => {
                if let Place::Var(var) = *place {
                    self.seen.assignments.push((var, self.path.condition));
                }
                let value = self.eval(value)?;
                self.write(self.index_of(*place), value);
            }
            Stmt::SetRoute(route) => self.write(self.route(), logic.leaf(route.index() as u64)),
            Stmt::AdvanceTimers => self.advance_timers()?,
            Stmt::Advance(cell) => self.advance_cell(*cell)?,
            Stmt::Restart(clock) => self.restart(*clock)?,
            Stmt::Arm(countdown, wait) => self.arm(*countdown, wait)?,
            Stmt::EachMoment(..) => unreachable!("it stands only in the body of a tick"),
            Stmt::Turn(turn, block) => self.turn(*turn, block)?,
            Stmt::Raise(event, payload) => {
                if let Some(search) = program.on_event[*event] {
                    self.raise(search, payload)?;
                }
            }
            Stmt::RaiseDone(node) => self.raise(program.on_done[node], &[])?,
            Stmt::Draw(ends, temp) => {
                let value = self.draw(program.temps[*temp].ty, ends)?;
                self.write(self.index_of(Place::Temp(*temp)), value);
            }
            Stmt::OfferSent => {
                let searches = program.on_event.iter().chain(&program.on_anim_end);
                let arms = self.kinds.sends.iter().zip(searches);
                let arms = arms.filter_map(|(&is_sent, &search)| Some((is_sent, search?)));
                self.fork(arms, Self::run)?;
            }
            Stmt::OfferRaised(is_over) => self.offer_raised(is_over)?,
            Stmt::Note(note) => self.note(*note)?,
            Stmt::Ask(query, arguments, temp) => {
                let answer = self.ask(*query, arguments)?;
                self.write(self.index_of(Place::Temp(*temp)), answer);
            }
            Stmt::Call(..) | Stmt::Play(_) => self.forget_answers(),
            Stmt::Clear(_) | Stmt::Plan(_) => {}
        }
        Ok(())
    }

    fn match_node(&mut self, subject: Subject, arms: &[(NodeId, Block)]) -> Budgeted<()> {
        let index = self.storage.index(match subject {
            Subject::Cursor(region) => Slot::Cursor(region),
            Subject::Memory(memory) => Slot::Memory(memory),
        });
        let conditions = arms.iter().map(|(node, _)| self.points_into(index, *node));
        let conditions = conditions.collect::<Budgeted<Vec<_>>>()?;
        self.fork(conditions.into_iter().zip(arms), |this, (node, arm)| {
            this.position = this.storage.stored[index].position;
            if this.program.machine.nodes[*node].initial.is_none() {
                // Within the arm the subject is this very node, which makes every `in` a constant.
                this.write(index, this.logic.leaf(node_leaf(Some(*node))));
            }
            this.block(arm)
        })
    }

    fn set_cursor(&mut self, region: RegionId, to: Option<NodeId>) -> Budgeted<()> {
        let (logic, machine) = (self.logic, &self.program.machine);
        let index = self.storage.index(Slot::Cursor(region));
        if let Some(state) = to.filter(|&node| machine.nodes[node].is_state()) {
            let goes_down = self.is_among(index, 0, node_leaf(to))?;
            let enters = logic.and(self.path.condition, goes_down)?;
            self.seen.entered[state] = logic.or(self.seen.entered[state], enters)?;
            if enters != Dd::FALSE && is_in_one_way(machine, state) {
                let visited = self.storage.index(Slot::Visited(state));
                let was_visited = self.read(visited)?;
                self.write(visited, logic.or(was_visited, goes_down)?);
                if let Some(rule) = self.last_fired {
                    let again = self
                        .seen
                        .entered_again
                        .get_or_insert_with((rule, state), || Dd::FALSE);
                    *again = logic.or(*again, logic.and(enters, was_visited)?)?;
                }
            }
        }
        self.write(index, logic.leaf(node_leaf(to)));
        Ok(())
    }

    fn note(&mut self, note: Note) -> Budgeted<()> {
        let seen = match note {
            Note::Fired(rule) => {
                self.last_fired = Some(rule);
                &mut self.seen.fired[rule]
            }
            Note::Held(rule) => &mut self.seen.held[rule],
            Note::Took(arm) => &mut self.seen.took[arm],
            Note::Arrived(_) => return Ok(()),
        };
        *seen = self.logic.or(*seen, self.path.condition)?;
        Ok(())
    }

    fn raise(&mut self, search: ProcId, payload: &[Expr]) -> Budgeted<()> {
        let (logic, condition) = (self.logic, self.path.condition);
        let payload = payload
            .iter()
            .map(|field| self.eval(field))
            .collect::<Budgeted<Vec<_>>>()?;
        // Raises on different paths share an entry, so that its search is run once for all.
        for earlier in self.queue.iter_mut().rev() {
            if logic.intersects(earlier.condition, condition)? {
                break;
            }
            if earlier.search == search {
                earlier.condition = logic.or(earlier.condition, condition)?;
                for (field, value) in earlier.payload.iter_mut().zip(payload) {
                    *field = logic.choose(condition, value, *field)?;
                }
                return Ok(());
            }
        }
        self.queue.push_back(Raised {
            condition,
            search,
            payload,
        });
        Ok(())
    }

    fn offer_raised(&mut self, is_over: &Expr) -> Budgeted<()> {
        while let Some(raised) = self.queue.pop_front() {
            let is_offered = self.logic.without(raised.condition, self.eval(is_over)?)?;
            self.payload = Some(raised.payload);
            self.fork([(is_offered, raised.search)], Self::run)?;
        }
        self.payload = None;
        Ok(())
    }
}
