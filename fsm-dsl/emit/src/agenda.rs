//! The statements and reads that go through a step's agenda.

use std::collections::BTreeSet;

use fsm_dsl_ir::model::{NodeId, RuleId};
use fsm_dsl_ir::program::{
    CellId, Expr, Place, Plan, Program, Stmt, TimerId, TimerRole, TimingKind, Turn, Wait,
    walk_block,
};
use index_vec::{Idx, IndexVec, index_vec};

use super::expr::Scope;
use super::names::bare;
use super::printer::Printer;

/// The timed rules that have a fixed wait and are never active beside another.
///
/// The search foresees each as it comes to it, which spares a tick a second jump on the state.
pub(super) fn lone_rules(program: &Program) -> BTreeSet<RuleId> {
    let machine = &*program.machine;
    let timed = machine.rules.indices();
    let timed = Vec::from_iter(timed.filter(|&rule| program.rules[rule].slot.is_some()));
    let mut own: IndexVec<NodeId, usize> = index_vec![0; machine.nodes.len()];
    let mut within = own.clone();
    for node in timed.iter().map(|&rule| machine.rules[rule].node) {
        own[node] += 1;
        machine.lineage(node).for_each(|it| within[it] += 1);
    }
    let is_lone = |&rule: &RuleId| {
        let node = machine.rules[rule].node;
        let mut outward = machine.lineage(node).zip(machine.lineage(node).skip(1));
        within[node] == 1
            && outward.all(|(inner, outer)| match machine.nodes[outer].has_regions() {
                true => within[outer] == within[inner],
                false => own[outer] == 0,
            })
    };
    let mut lone = BTreeSet::from_iter(timed.into_iter().filter(is_lone));
    for proc in &program.procs {
        walk_block(&proc.body, &mut |stmt| {
            if let Stmt::Plan(Plan::Revise(rule, _)) = stmt {
                lone.remove(rule);
            }
        });
    }
    lone
}

impl Printer<'_> {
    pub fn agenda_type(&self) -> String {
        let program = self.program;
        format!(
            "rt::Agenda<{}, {}>",
            program.agenda_slots,
            program.cooldowns.len()
        )
    }

    /// Whether a raised event has to keep the moment at which it was raised.
    pub fn queues_moments(&self) -> bool {
        self.program.agenda_slots > 0
    }

    /// Prints a [`Stmt::EachMoment`]. Most ticks have one search, so that stands apart from the
    /// loop, where the optimiser can see the whole of the agenda.
    pub fn each_moment(&self, out: &mut String, is_over: &Expr, search: &[Stmt], scope: &Scope) {
        let search = match search {
            [Stmt::Run(poll)] => &self.procs[*poll].name,
            _ => "search",
        };
        let searches = |and_goes_on: &str| {
            format!(
                "self.agenda.first_search(); self.{search}::<true>();
                if {and_goes_on} self.agenda.has_more() {{
                    while {and_goes_on} self.agenda.next_search() {{ self.{search}::<false>(); }}
                }}"
            )
        };
        match !is_over.clone() {
            goes_on if goes_on == Expr::TRUE => put!(out, "{}", searches("")),
            goes_on => {
                let searches = searches(&(self.conjunct(&goes_on, scope) + " &&"));
                put!(out, "if {} {{ {searches} }}", self.expr(&goes_on, scope));
            }
        }
    }

    /// Prints the method that it calls, if a search is more than one procedure.
    pub fn search(&self, out: &mut String) {
        for stmt in &self.procs[self.program.entries.tick].body {
            if let Stmt::EachMoment(_, search) = stmt
                && !matches!(search[..], [Stmt::Run(_)])
            {
                let head = format!("{} fn search<const FIRST: bool>(&mut self)", self.inline());
                self.method(out, &head, |out| self.block(out, search, &Scope::STEP));
            }
        }
    }

    /// The test of whether the search under way is for a turn.
    pub fn is_turn(&self, turn: Turn) -> String {
        match turn {
            Turn::Polled => "self.agenda.polls() && FIRST".to_owned(),
            Turn::Timed(rule) if self.lone_rules.contains(&rule) => self.tries_lone(rule),
            Turn::Timed(rule) => format!("self.agenda.tries({})", self.program.slot(rule)),
            Turn::Review => "self.agenda.has_tried()".to_owned(),
        }
    }

    fn tries_lone(&self, rule: RuleId) -> String {
        let (timing, slot) = (self.program.timing(rule), self.program.slot(rule));
        let timer = &self.program.timers[timing.timer];
        let before = self.before(timer.cell);
        let call = match &timing.wait {
            Wait::Exactly(wait) if !timer.role.is_countdown() => format!(
                "tries_clock(FIRST, {slot}, self.{before}.since({}), {})",
                self.storage.clock(timing.timer),
                self.expr(wait, &Scope::STEP)
            ),
            _ => format!("tries_countdown(FIRST, {slot}, self.{before}.left())"),
        };
        match timing.spent.map(Place::Flag) {
            Some(spent) => format!("!{} && self.agenda.{call}", self.place(spent, &Scope::STEP)),
            None => format!("self.agenda.{call}"),
        }
    }

    /// The cells of the lone rules.
    pub fn kept_cells(&self) -> BTreeSet<CellId> {
        let (program, rules) = (self.program, self.lone_rules.iter());
        BTreeSet::from_iter(rules.map(|&rule| program.timers[program.timing(rule).timer].cell))
    }

    /// The field of `Step` that keeps one of those as the tick began.
    pub fn before(&self, cell: CellId) -> String {
        format!("old_{}", bare(&self.storage.cells[cell]))
    }

    pub fn plan(&self, out: &mut String, plan: &Plan, scope: &Scope) {
        let program = self.program;
        let call = match plan {
            Plan::Begin => {
                for cell in self.kept_cells() {
                    let (before, field) = (self.before(cell), &self.storage.cells[cell]);
                    put!(out, "self.{before} = self.machine.{field};");
                }
                "begin(self.tick_dt)".to_owned()
            }
            Plan::Foresee(rule, wait) => {
                let elapsed = self.elapsed_at_end(program.timing(*rule).timer, scope);
                let wait = self.expr(wait, scope);
                format!("foresee({}, {elapsed}, {wait})", program.slot(*rule))
            }
            Plan::Revise(rule, wait) => format!(
                "revise({}, {})",
                program.slot(*rule),
                self.expr(wait, scope)
            ),
            Plan::ForeseeCountdown(timer) => {
                let left = self.timer(*timer, scope) + ".left()";
                match program.timers[*timer].role {
                    TimerRole::Wait(rule) => {
                        format!("foresee_countdown({}, {left})", program.slot(rule))
                    }
                    TimerRole::Cooldown(id) => format!("foresee_cooldown({}, {left})", id.index()),
                    role => unreachable!("{role:?} is a clock"),
                }
            }
            Plan::Start(rule, wait) => {
                format!("start({}, {})", program.slot(*rule), self.expr(wait, scope))
            }
            Plan::Hold(rule) => format!("hold({})", program.slot(*rule)),
            Plan::Pause(nodes, are_paused) => format!("pause({nodes:#x}, {are_paused})"),
            Plan::Skip(slots) => format!("skip({slots:?})"),
        };
        put!(out, "self.agenda.{call};");
    }

    /// A clock that starts now.
    pub fn restarted(&self, clock: TimerId, scope: &Scope) -> String {
        let start = self.storage.clock(clock);
        match self.agenda_for(clock, scope) {
            Some(agenda) => format!(
                "{start}.after({agenda}.{}))",
                self.unless_paused("late", clock)
            ),
            None => start.to_owned(),
        }
    }

    /// What is left at the tick's end of a wait that starts now.
    pub fn started(&self, countdown: TimerId, wait: String, scope: &Scope) -> String {
        let program = self.program;
        let Some(agenda) = scope.agenda else {
            return wait;
        };
        let (method, slot) = match program.timers[countdown].role {
            TimerRole::Wait(rule) if program.timing(rule).kind == TimingKind::Repeating => {
                ("repeat", program.slot(rule))
            }
            TimerRole::Wait(rule) => ("start", program.slot(rule)),
            TimerRole::Cooldown(id) => ("start_cooldown", id.index()),
            role => unreachable!("{role:?} is a clock"),
        };
        format!(
            "{agenda}.{}{slot}, {wait})",
            self.unless_paused(method, countdown)
        )
    }

    /// The time on a clock now.
    pub fn elapsed(&self, clock: TimerId, scope: &Scope) -> String {
        let at_end = self.elapsed_at_end(clock, scope);
        match self.agenda_for(clock, scope) {
            Some(agenda) if self.program.timers[clock].pauses != 0 => format!(
                "{at_end}.saturating_sub({agenda}.{}))",
                self.unless_paused("late", clock)
            ),
            Some(agenda) => format!("{agenda}.elapsed({at_end})"),
            None => at_end,
        }
    }

    /// What remains of a countdown now.
    pub fn left(&self, countdown: TimerId, scope: &Scope) -> String {
        let at_end = self.timer(countdown, scope) + ".left()";
        match (
            self.agenda_for(countdown, scope),
            self.program.timers[countdown].role,
        ) {
            (Some(agenda), TimerRole::Cooldown(id)) => {
                format!("{agenda}.left({}, {at_end})", id.index())
            }
            _ => at_end,
        }
    }

    /// The start of a call of the agenda's method for a timer, or of its twin if a pause can stop that.
    fn unless_paused(&self, method: &str, timer: TimerId) -> String {
        match self.program.timers[timer].pauses {
            0 => format!("{method}("),
            pauses => format!("{method}_unless({pauses:#x}, "),
        }
    }

    fn elapsed_at_end(&self, clock: TimerId, scope: &Scope) -> String {
        format!(
            "{}.since({})",
            self.timer(clock, scope),
            self.storage.clock(clock)
        )
    }

    fn agenda_for<'a>(&self, timer: TimerId, scope: &Scope<'a>) -> Option<&'a str> {
        scope
            .agenda
            .filter(|_| self.program.is_read_as_of_now(timer))
    }
}
