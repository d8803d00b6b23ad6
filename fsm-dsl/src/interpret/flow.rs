//! A tick as a flow chart, for a game that interprets thousands of them in a frame.
//!
//! Most ticks only pass time and test guards, and a walk of the tree spends those on calls and on
//! finding its operands. Here each such test is one box that has its operands looked up. All else,
//! such as a rule that fires, is left as statements for [`Step`].

use std::ops::RangeInclusive;

use fsm_core::arith::{self, Micros};
use index_vec::{Idx, IndexVec, index_vec};

use super::eval::Frame;
use super::step::Step;
use super::{Happening, Instance};
use crate::lower::{
    Block, CellId, Expr, LaneId, Note, Place, ProcId, Program, Stmt, Subject, TempId,
};
use crate::model::{ActionId, Comparison, InputId, LatchId, NodeId, Op, Value};

/// The tick of one program.
#[derive(Clone, Debug)]
pub struct Flow {
    parts: Vec<Part>,
    first: Link,
}

/// The position of a part, or [`END`].
type Link = usize;

const END: Link = usize::MAX;

#[derive(Clone, Debug)]
struct Part {
    work: Work,
    next: Link,
    /// Where a test that is true leads instead.
    if_true: Link,
}

#[derive(Clone, Debug)]
#[repr(u8)] // A plain tag is quicker to jump on than one folded into a `Vec`.
enum Work {
    IsInput(InputId),
    IsLatched(LatchId),
    IsWithin(LaneId, RangeInclusive<usize>),
    CompareInput(InputId, Comparison, f32),
    HasAtMost(CellId, Micros),
    Holds(Expr),
    /// Leads on by a cursor's distance from a node.
    Switch(LaneId, usize, Vec<Link>),
    AdvanceTimers,
    SetCell(CellId, Micros),
    SetLatch(LatchId, bool),
    SetLateness(TempId, CellId),
    Call(ActionId, Vec<Value>),
    /// True if they return.
    Statements(Block),
}

impl Flow {
    /// Charts a program's tick.
    pub fn new(program: &Program) -> Self {
        let mut chart = Chart {
            program,
            parts: Vec::new(),
            is_charted: index_vec![false; program.procs.len()],
        };
        let first = chart.stmt(&Stmt::Run(program.entries.tick), END, END);
        Self {
            parts: chart.parts,
            first,
        }
    }

    /// Exactly [`Instance::tick`], given the program that was charted.
    pub fn tick(
        &self,
        instance: &mut Instance,
        program: &Program,
        dt: Micros,
        inputs: &[Value],
        observe: &mut dyn FnMut(Happening),
    ) -> bool {
        let step = &mut Step::new(instance, Frame::new(program, inputs), observe);
        step.frame.dt = dt;
        let mut link = self.first;
        while let Some(part) = self.parts.get(link) {
            link = part.next;
            let instance = &mut *step.instance;
            let mut test = |is_true| link = if is_true { part.if_true } else { part.next };
            match &part.work {
                Work::IsInput(input) => test(inputs[input.index()].is_true()),
                Work::IsLatched(latch) => test(instance.latches[*latch]),
                Work::IsWithin(lane, nodes) => {
                    test(instance.cursors[*lane].is_some_and(|it| nodes.contains(&it.index())))
                }
                Work::CompareInput(input, comparison, limit) => {
                    test(
                        matches!(inputs[input.index()], Value::Float(it) if comparison.holds(it, *limit)),
                    );
                }
                Work::HasAtMost(cell, time) => test(instance.cells[*cell] <= *time),
                Work::Holds(condition) => test(step.frame.holds(instance, condition)),
                Work::Switch(lane, first, links) => {
                    let arm = instance.cursors[*lane]
                        .and_then(|it| links.get(it.index().wrapping_sub(*first)));
                    link = arm.copied().unwrap_or(link);
                }
                Work::AdvanceTimers => instance.advance_timers(dt),
                Work::SetCell(cell, time) => instance.cells[*cell] = *time,
                Work::SetLatch(latch, is_on) => instance.latches[*latch] = *is_on,
                Work::SetLateness(temp, cell) => {
                    step.frame.temps[temp.index()] =
                        Value::Duration(arith::sub_time(dt, instance.cells[*cell]));
                }
                Work::Call(action, arguments) => {
                    (step.observe)(Happening::Called(*action, arguments))
                }
                Work::Statements(block) => test(step.block(block).is_break()),
            }
        }
        step.has_moved
    }
}

/// Adds parts from the last to the first, so that each is made knowing where it leads.
struct Chart<'a> {
    program: &'a Program,
    parts: Vec<Part>,
    /// A procedure is charted only once, which keeps the chart no larger than the program.
    is_charted: IndexVec<ProcId, bool>,
}

impl Chart<'_> {
    fn add(&mut self, work: Work, if_true: Link, next: Link) -> Link {
        self.parts.push(Part {
            work,
            next,
            if_true,
        });
        self.parts.len() - 1
    }

    /// `exit` is where a `Return` leads.
    fn block(&mut self, block: &[Stmt], next: Link, exit: Link) -> Link {
        if let [Stmt::Note(Note::Fired(_)), ..] = block {
            return self.add(Work::Statements(block.to_vec()), exit, next);
        }
        (block.iter().rev()).fold(next, |next, stmt| self.stmt(stmt, next, exit))
    }

    fn stmt(&mut self, stmt: &Stmt, next: Link, exit: Link) -> Link {
        let program = self.program;
        let work = match stmt {
            Stmt::Return => return exit,
            Stmt::Run(proc) if !std::mem::replace(&mut self.is_charted[*proc], true) => {
                return self.block(&program.procs[*proc].body, next, next);
            }
            Stmt::If(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|it| self.block(it, next, exit));
                return self.test(condition, then, otherwise);
            }
            Stmt::Set(Place::Latch(latch), condition) => {
                let [on, off] =
                    [true, false].map(|it| self.add(Work::SetLatch(*latch, it), next, next));
                return self.test(condition, on, off);
            }
            Stmt::Match(Subject::Cursor(lane), arms) => Some(self.switch(*lane, arms, next, exit)),
            Stmt::AdvanceTimers => Some(Work::AdvanceTimers),
            Stmt::Restart(clock) => Some(Work::SetCell(
                program.timers[*clock].cell,
                program.span(*clock),
            )),
            Stmt::Set(Place::Temp(temp), Expr::Apply(Op::SubTime, operands)) => {
                match operands[..] {
                    [Expr::TickDt, Expr::Left(wait)] => {
                        Some(Work::SetLateness(*temp, program.timers[wait].cell))
                    }
                    _ => None,
                }
            }
            Stmt::Call(action, arguments) => {
                self.constants(arguments).map(|it| Work::Call(*action, it))
            }
            _ => None,
        };
        let work = work.unwrap_or_else(|| Work::Statements(vec![stmt.clone()]));
        self.add(work, exit, next)
    }

    fn switch(&mut self, lane: LaneId, arms: &[(NodeId, Block)], next: Link, exit: Link) -> Work {
        let first = arms.first().map_or(0, |(node, _)| node.index());
        let mut links = Vec::new();
        for (node, arm) in arms {
            let (last, link) = (
                self.program.machine.nodes[*node].last,
                self.block(arm, next, exit),
            );
            links.resize(node.index() - first, next);
            links.resize(last.index() + 1 - first, link);
        }
        Work::Switch(lane, first, links)
    }

    fn test(&mut self, condition: &Expr, then: Link, otherwise: Link) -> Link {
        let program = self.program;
        let work = match condition {
            Expr::Not(operand) => return self.test(operand, otherwise, then),
            Expr::All(all) => {
                return (all.iter().rev()).fold(then, |then, it| self.test(it, then, otherwise));
            }
            Expr::Any(any) => {
                return (any.iter().rev()).fold(otherwise, |rest, it| self.test(it, then, rest));
            }
            Expr::Input(input) => Some(Work::IsInput(*input)),
            Expr::Get(Place::Latch(latch)) => Some(Work::IsLatched(*latch)),
            Expr::In(node) => program.lane_of[*node].map(|lane| {
                Work::IsWithin(
                    lane,
                    node.index()..=program.machine.nodes[*node].last.index(),
                )
            }),
            Expr::Compare(comparison, sides) => self.comparison(&sides[0], *comparison, &sides[1]),
            _ => None,
        };
        self.add(
            work.unwrap_or_else(|| Work::Holds(condition.clone())),
            then,
            otherwise,
        )
    }

    fn comparison(&self, left: &Expr, comparison: Comparison, right: &Expr) -> Option<Work> {
        let (program, timers) = (self.program, &self.program.timers);
        match (left, comparison, self.constant(right)?) {
            (Expr::Input(input), _, Value::Float(limit)) => {
                Some(Work::CompareInput(*input, comparison, limit))
            }
            (Expr::Left(wait), Comparison::Equal, Value::Duration(0)) => {
                Some(Work::HasAtMost(timers[*wait].cell, 0))
            }
            (Expr::Elapsed(clock), Comparison::GreaterOrEqual, Value::Duration(time)) => Some(
                Work::HasAtMost(timers[*clock].cell, program.span(*clock).checked_sub(time)?),
            ),
            _ => None,
        }
    }

    fn constants(&self, exprs: &[Expr]) -> Option<Vec<Value>> {
        exprs.iter().map(|expr| self.constant(expr)).collect()
    }

    /// A param that no state sets is one too.
    fn constant(&self, expr: &Expr) -> Option<Value> {
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Function(id) => match self.program.functions[*id].body {
                Expr::Const(value) => Some(value),
                _ => None,
            },
            Expr::Apply(op, operands) => Some(op.apply(&self.constants(operands)?)),
            _ => None,
        }
    }
}
