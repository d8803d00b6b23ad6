//! Resolves and types the steps of a `do`.

use super::checker::TypeChecker;
use super::expr::stub;
use super::hidden;
use super::scope::{Space, Want};
use crate::syntax::tree;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    ClipId, Comparison, Expr, ExprKind, Machine, Member, Op, Stmt, StmtKind, Target, Trigger, Type,
    Value, Wait,
};
use fsm_dsl_ir::source::Span;

/// A typed step.
pub enum Item {
    Run(Stmt),
    Clip(ClipId),
    Halt(Halt),
    If(Expr, Vec<Item>, Vec<Item>),
    Loop {
        condition: Expr,
        /// Whether the condition is known to be true at first.
        is_entered: bool,
        body: Vec<Item>,
    },
}

/// A step at which the statements stop, until a rule goes on.
pub struct Halt {
    pub kind: HaltKind,
    pub span: Span,
}

pub enum HaltKind {
    Wait {
        trigger: Box<Trigger>,
        guard: Option<Expr>,
        /// Binds the names of an `await`.
        bindings: Vec<Stmt>,
    },
    Leave(Target),
    End,
}

/// How the end of some steps can be reached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reached {
    Never,
    AfterWaiting,
    AtOnce,
}

/// Whether an `i32` is above zero whatever happens.
fn is_positive(count: &Expr, machine: &Machine) -> bool {
    let is = |expr| is_positive(expr, machine);
    match &count.kind {
        ExprKind::Let(id) => is(&machine.lets[*id].value),
        ExprKind::Param(id) => {
            let mut settings = machine.nodes.iter().flat_map(|node| &node.settings);
            machine.params[*id].value > Value::Int(0)
                && settings.all(|it| it.param != *id || is(&it.value))
        }
        ExprKind::Random(range) => is(&range[0]),
        ExprKind::If(parts) => parts[1..].iter().all(is),
        ExprKind::Apply(Op::MaxInt, operands) => operands.iter().any(is),
        ExprKind::Apply(Op::ClampInt, operands) => operands[1..].iter().all(is),
        ExprKind::Apply(Op::AddInt | Op::MulInt | Op::MinInt, operands)
            if operands.iter().all(is) =>
        {
            true
        }
        _ => matches!(machine.constant_value(count), Ok(Value::Int(1..))),
    }
}

/// A wait in the place of a reported mistake, so that no loop goes round for ever.
fn stand_in(span: Span) -> Item {
    let kind = HaltKind::Wait {
        trigger: Box::new(Trigger::Else),
        guard: None,
        bindings: Vec::new(),
    };
    Item::Halt(Halt { kind, span })
}

fn int(value: i32, span: Span) -> Expr {
    Expr {
        kind: ExprKind::Const(Value::Int(value)),
        ty: Type::Int,
        span,
    }
}

impl<'a> TypeChecker<'a> {
    /// The steps that are free of mistakes.
    pub fn sequence(&mut self, written: &'a tree::Block) -> Vec<Item> {
        self.drawing(true, |it| it.steps(Some(written), 0)).0
    }

    /// `repeats` counts those around the block.
    fn steps(&mut self, written: Option<&'a tree::Block>, repeats: usize) -> (Vec<Item>, Reached) {
        let (mut items, mut reached) = (Vec::new(), Reached::AtOnce);
        let (outside, mistakes) = (self.locals.count(), self.report.mistakes());
        let mut previous: Option<&tree::Stmt> = None;
        for stmt in written.map_or(&[][..], |block| &block.stmts) {
            if let Some(last) =
                previous.filter(|_| reached == Reached::Never && self.report.mistakes() == mistakes)
            {
                let error = Diagnostic::new(Code::Structure, stmt.span, "this step can never run");
                let end = Span {
                    start: last.span.end - 1,
                    ..last.span
                };
                let place = if matches!(&last.kind, tree::StmtKind::Step(it) if matches!(**it, tree::Step::Leave(_)))
                {
                    last.span
                } else {
                    end
                };
                self.report.error(
                    error
                        .related(place, "nothing gets past this")
                        .help("remove it, or move it up"),
                );
            }
            let own = self.item(stmt, repeats, &mut items);
            reached = reached.min(own);
            previous = Some(stmt);
        }
        self.locals.truncate(outside);
        (items, reached)
    }

    fn item(&mut self, stmt: &'a tree::Stmt, repeats: usize, items: &mut Vec<Item>) -> Reached {
        let span = stmt.span;
        match &stmt.kind {
            tree::StmtKind::If(condition, then, otherwise) => self.branch(
                condition,
                [Some(then), otherwise.as_ref()],
                span,
                repeats,
                items,
            ),
            tree::StmtKind::Step(step) => match &**step {
                tree::Step::Clip(name, _) => {
                    if let Some(Member::Clip(clip)) = self.find(Want::Clip, name) {
                        items.push(Item::Clip(clip));
                    }
                    Reached::AtOnce
                }
                tree::Step::Wait(rule) => self.wait_step(rule, items),
                tree::Step::Leave(target) => self.leave(target, span, items),
                tree::Step::Repeat(count, body) => self.repetition(count, body, repeats + 1, items),
                tree::Step::While(condition, body) => {
                    self.locals.end(body.span);
                    let condition = self.expr(condition, Type::Bool);
                    let is_endless = self
                        .machine
                        .constant_value(&condition)
                        .is_ok_and(Value::is_true);
                    let (body, _) = self.round(body, condition.span, repeats);
                    items.push(Item::Loop {
                        condition,
                        is_entered: false,
                        body,
                    });
                    if is_endless {
                        Reached::Never
                    } else {
                        Reached::AtOnce
                    }
                }
            },
            // What could not be read may have been a wait.
            tree::StmtKind::Error => {
                items.push(stand_in(span));
                Reached::AfterWaiting
            }
            // The grammar takes `wait (a + b)` for a call, since an action may have that name.
            tree::StmtKind::Call(call)
                if call.name.text == "wait"
                    && call.arguments.len() == 1
                    && !self.is_taken(Space::Action, "wait") =>
            {
                let (wait, kept) = self.keeping(span, |it| {
                    let wait = Wait::Exactly(it.expr(&call.arguments[0], Type::Duration));
                    it.drawn_once(Trigger::After(wait))
                });
                self.halt(
                    HaltKind::Wait {
                        trigger: Box::new(wait),
                        guard: None,
                        bindings: Vec::new(),
                    },
                    kept,
                    span,
                    items,
                );
                Reached::AfterWaiting
            }
            _ => {
                let mut block = Vec::new();
                self.stmt(stmt, &mut block);
                items.extend(block.into_iter().map(Item::Run));
                Reached::AtOnce
            }
        }
    }

    fn halt(&self, kind: HaltKind, kept: Vec<Stmt>, span: Span, items: &mut Vec<Item>) {
        items.extend(kept.into_iter().map(Item::Run));
        items.push(Item::Halt(Halt { kind, span }));
    }

    fn branch(
        &mut self,
        condition: &tree::Expr,
        blocks: [Option<&'a tree::Block>; 2],
        span: Span,
        repeats: usize,
        items: &mut Vec<Item>,
    ) -> Reached {
        let condition = self.expr(condition, Type::Bool);
        let (before, mut after) = (self.locals.ended, self.locals.ended);
        let [(then, first), (otherwise, second)] = blocks.map(|block| {
            let (steps, reached) = self.steps(block, repeats);
            if reached != Reached::Never {
                after = after.max(self.locals.ended);
            }
            self.locals.ended = before;
            (steps, reached)
        });
        self.locals.ended = after;
        let plain = |items: &[Item]| -> Option<Vec<Stmt>> {
            items
                .iter()
                .map(|item| {
                    if let Item::Run(stmt) = item {
                        Some(stmt.clone())
                    } else {
                        None
                    }
                })
                .collect()
        };
        items.push(match plain(&then).zip(plain(&otherwise)) {
            Some((then, otherwise)) => Item::Run(Stmt {
                kind: StmtKind::If(condition, then, otherwise),
                span,
            }),
            None => Item::If(condition, then, otherwise),
        });
        first.max(second)
    }

    fn wait_step(&mut self, written: &'a tree::Rule, items: &mut Vec<Item>) -> Reached {
        let ((trigger, guard), kept) = self.keeping(written.head, |it| {
            let (trigger, guard) = it.head(written);
            (trigger.map(|trigger| it.drawn_once(trigger)), guard)
        });
        let (names, event) = (std::mem::take(&mut self.bindings), self.event.take());
        let mut bindings = Vec::new();
        for (position, name) in names
            .iter()
            .enumerate()
            .filter(|(_, name)| name.text != "_")
        {
            let value = event.map_or(stub(Type::Error, name.span), |event| Expr {
                kind: ExprKind::Payload(event, position),
                ty: self.machine.events[event].fields[position].ty,
                span: name.span,
            });
            bindings.push(Stmt {
                kind: StmtKind::Bind(self.bind(name, value.ty), value),
                span: name.span,
            });
        }
        if let Some(Trigger::Done) = trigger {
            let error = Diagnostic::new(
                Code::Structure,
                written.head,
                "a sequence cannot await its own end",
            );
            self.report
                .error(error.help("write `on done` in the state"));
        }
        // Any wait can stand in for one with a mistake.
        let trigger = Box::new(trigger.unwrap_or(Trigger::Else));
        self.halt(
            HaltKind::Wait {
                trigger,
                guard,
                bindings,
            },
            kept,
            written.head,
            items,
        );
        Reached::AfterWaiting
    }

    /// A wait is read afresh whenever it is tried, so what it draws is drawn before it. So is a clock
    /// read: `wait remaining(shot)` would otherwise end halfway.
    fn drawn_once(&mut self, trigger: Trigger) -> Trigger {
        let mut settle = |words, end: Expr| match end.find(&|it| {
            matches!(
                it.kind,
                ExprKind::Random(_)
                    | ExprKind::Remaining(_)
                    | ExprKind::TimeIn(_)
                    | ExprKind::Elapsed(_)
            )
        }) {
            Some(_) => self.keep(words, end),
            None => end,
        };
        match trigger {
            Trigger::After(Wait::Exactly(wait)) => {
                Trigger::After(Wait::Exactly(settle("drawn wait", wait)))
            }
            Trigger::After(Wait::Between(low, high)) => Trigger::After(Wait::Between(
                settle("drawn wait", low),
                settle("drawn limit", high),
            )),
            _ => trigger,
        }
    }

    fn leave(&mut self, written: &tree::Target, span: Span, items: &mut Vec<Item>) -> Reached {
        let (target, kept) =
            self.keeping(span, |it| it.drawing(false, |it| it.target(written, "")));
        let reached = match self.machine.can_stay(&target) {
            true if self.report.unresolved_targets.contains(&target.span) => Reached::AfterWaiting,
            true => Reached::AtOnce,
            false => Reached::Never,
        };
        self.halt(HaltKind::Leave(target), kept, span, items);
        reached
    }

    /// `depth` counts this one too.
    fn repetition(
        &mut self,
        count: &tree::Expr,
        written: &'a tree::Block,
        depth: usize,
        items: &mut Vec<Item>,
    ) -> Reached {
        let (count, span) = (self.expr(count, Type::Int), count.span);
        let is_entered = matches!(count.kind, ExprKind::Error) || is_positive(&count, self.machine);
        let var = self.hidden.rounds(self.machine, self.node, depth, span);
        let left = hidden::read(var, Type::Int, span);
        let assign = |value| {
            Item::Run(Stmt {
                kind: StmtKind::Assign(var, value),
                span,
            })
        };
        self.locals.end(written.span);
        let (mut body, reached) = self.round(written, span, depth);
        let fewer = ExprKind::Apply(Op::SubInt, vec![left.clone(), int(1, span)]);
        body.push(assign(Expr {
            kind: fewer,
            ty: Type::Int,
            span,
        }));
        let any_left = ExprKind::Compare(Comparison::Greater, Box::new([left, int(0, span)]));
        let condition = Expr {
            kind: any_left,
            ty: Type::Bool,
            span,
        };
        items.extend([
            assign(count),
            Item::Loop {
                condition,
                is_entered,
                body,
            },
        ]);
        if is_entered { reached } else { Reached::AtOnce }
    }

    /// The body of a loop whose count or condition is at `head`.
    fn round(
        &mut self,
        written: &'a tree::Block,
        head: Span,
        repeats: usize,
    ) -> (Vec<Item>, Reached) {
        let (mut body, reached) = self.steps(Some(written), repeats);
        if reached != Reached::AtOnce {
            return (body, reached);
        }
        let error = Diagnostic::new(Code::Cycle, head, "this loop can go round without waiting");
        self.report
            .error(error.help("put a `wait` or an `await` on every way through it"));
        body.push(stand_in(head));
        (body, Reached::AfterWaiting)
    }
}
