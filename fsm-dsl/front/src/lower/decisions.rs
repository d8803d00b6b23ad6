//! Choices, picks and bests. They set the step's route, and the move then follows it, so that neither a
//! choice nor a rule's block is pasted once for each state that it can lead to.

use index_vec::Idx;

use super::builder::{Builder, always_returns, branch};

use fsm_dsl_ir::model::{self, ChoiceId, Comparison, Op, Target, TargetKind, Type, Value, VarId};
use fsm_dsl_ir::program::{Arm, ArmId, Block, Expr, Note, Place, Stmt, TempRole};
use fsm_dsl_ir::source::Span;

/// The code of a target.
#[derive(Clone, Default)]
pub(super) struct Decision {
    /// Sets the route to where it leads now.
    pub resolve: Block,
    /// Runs the blocks of the arms that this took, the outermost first.
    pub conclude: Block,
}

/// An arm of any kind of decision.
struct Written<'a> {
    choice: Option<(ChoiceId, usize)>,
    target: &'a Target,
    block: &'a [model::Stmt],
    span: Span,
}

/// The code of a decision's arms.
struct Arms {
    /// What each does when it is taken.
    taken: Vec<Block>,
    /// What is done when none is.
    none: Block,
    conclude: Block,
    /// Says which arm was taken.
    temp: TempRole,
}

impl Builder<'_> {
    pub fn decision(&mut self, target: &Target) -> Decision {
        let leads_to = |route| Decision {
            resolve: vec![Stmt::SetRoute(route)],
            conclude: Vec::new(),
        };
        let written = match &target.kind {
            TargetKind::State(destination) => return leads_to(self.route(Some(*destination))),
            TargetKind::Stay | TargetKind::Onward(_) => return leads_to(self.route(None)),
            TargetKind::Choice(choice) => return self.choose(*choice),
            TargetKind::Pick(arms) | TargetKind::Best(arms) => arms,
        };
        let mut arms = self.arms(
            written
                .iter()
                .map(|arm| Written {
                    choice: None,
                    target: &arm.target,
                    block: &arm.block,
                    span: arm.span,
                })
                .collect(),
        );
        if !target.may_take_no_arm() {
            arms.none.clear();
        }
        let conclude = std::mem::take(&mut arms.conclude);
        let resolve = match target.kind {
            TargetKind::Pick(_) => self.pick(written, arms),
            _ => self.best(written, arms),
        };
        Decision { resolve, conclude }
    }

    fn arms(&mut self, written: Vec<Written>) -> Arms {
        let first = self.program.arms.next_idx();
        for arm in &written {
            let label = match arm.target.arms() {
                [] => self.sources.one_line(arm.span),
                [inner, ..] => {
                    let head = self.sources.one_line(Span {
                        end: inner.span.start,
                        ..arm.span
                    });
                    head.trim_end_matches(['{', ' ']).to_owned()
                }
            };
            self.program.arms.push(Arm {
                choice: arm.choice,
                label,
                span: arm.span,
            });
        }
        let (temp, mut taken, mut blocks) = (TempRole::Taken(first), Vec::new(), Vec::new());
        for (position, arm) in written.iter().enumerate() {
            let inner = self.decision(arm.target);
            let note = Stmt::Note(Note::Took(ArmId::from_usize(first.index() + position)));
            taken.push([vec![note], inner.resolve].concat());
            blocks.push([self.block(arm.block), inner.conclude].concat());
        }
        let (mut none, mut conclude) = (vec![Stmt::SetRoute(self.route(None))], Vec::new());
        if blocks.iter().any(|block| !block.is_empty()) {
            none.push(self.set(temp, Expr::int(0)));
            for ((number, taken), block) in (1..).zip(&mut taken).zip(blocks) {
                taken.push(self.set(temp, Expr::int(number)));
                conclude.extend(branch(self.is_taken(temp, number), block, Vec::new()));
            }
        }
        Arms {
            taken,
            none,
            conclude,
            temp,
        }
    }

    fn is_taken(&mut self, temp: TempRole, number: i32) -> Expr {
        Expr::compare(self.get(temp), Comparison::Equal, Expr::int(number))
    }

    fn guard(&self, guard: Option<&model::Expr>) -> Expr {
        guard.map_or(Expr::TRUE, |guard| self.program.expr(guard))
    }

    fn pick(&mut self, written: &[model::Arm], arms: Arms) -> Block {
        let counts = written
            .iter()
            .any(|arm| arm.streak.or(arm.missed).is_some());
        let mut weighted = Vec::new();
        for ((number, arm), mut taken) in (1..).zip(written).zip(arms.taken) {
            let (ty, weight) = (arm.value.ty, self.program.expr(&arm.value));
            if counts {
                taken.push(self.set(arms.temp, Expr::int(number)));
                taken.dedup();
            }
            weighted.push((
                Expr::choose(
                    ty,
                    self.guard(arm.guard.as_ref()),
                    weight,
                    Expr::Const(ty.zero()),
                ),
                taken,
            ));
        }
        if !counts {
            return vec![Stmt::Pick(weighted, arms.none)];
        }
        let mut counted = Vec::new();
        for (number, arm) in (1..).zip(written) {
            counted.extend(branch(
                self.is_taken(arms.temp, number),
                count(arm.streak, arm.missed),
                count(arm.missed, arm.streak),
            ));
        }
        let mut block = vec![
            self.set(arms.temp, Expr::int(0)),
            Stmt::Pick(weighted, arms.none),
        ];
        block.extend(branch(!self.is_taken(arms.temp, 0), counted, Vec::new()));
        block
    }

    /// NaN is neither above nor equal to anything, so it never wins.
    fn best(&mut self, written: &[model::Arm], arms: Arms) -> Block {
        let ty = written[0].value.ty;
        let [highest, score] = [true, false].map(|is_highest| TempRole::Score { ty, is_highest });
        let lowest = if ty == Type::Int {
            Value::Int(i32::MIN)
        } else {
            Value::Float(f32::NEG_INFINITY)
        };
        let mut block = vec![
            self.set(arms.temp, Expr::int(0)),
            self.set(highest, Expr::Const(lowest)),
        ];
        for (number, arm) in (1..).zip(written) {
            let [is_higher, is_as_high] = [Comparison::Greater, Comparison::GreaterOrEqual]
                .map(|it| Expr::compare(self.get(score), it, self.get(highest)));
            let wins = match number {
                1 => is_as_high,
                _ => Expr::any([
                    is_higher,
                    Expr::all([self.is_taken(arms.temp, 0), is_as_high]),
                ]),
            };
            let (value, found) = (self.program.expr(&arm.value), self.get(score));
            let lead = vec![
                self.set(highest, found),
                self.set(arms.temp, Expr::int(number)),
            ];
            let scored = [vec![self.set(score, value)], branch(wins, lead, Vec::new())].concat();
            block.extend(branch(self.guard(arm.guard.as_ref()), scored, Vec::new()));
        }
        for (number, taken) in (0..).zip([arms.none].into_iter().chain(arms.taken)) {
            block.extend(branch(self.is_taken(arms.temp, number), taken, Vec::new()));
        }
        block
    }

    fn choose(&mut self, id: ChoiceId) -> Decision {
        if let Some(known) = self.choices.get(&id) {
            return known.clone();
        }
        let choice = &self.machine.choices[id];
        let written = choice.arms.iter().enumerate();
        let arms = self.arms(
            written
                .map(|(at, arm)| Written {
                    choice: Some((id, at)),
                    target: &arm.target,
                    block: &arm.block,
                    span: arm.span,
                })
                .collect(),
        );
        let mut block = Vec::new();
        for (arm, taken) in choice.arms.iter().zip(arms.taken) {
            if !always_returns(&block) {
                let taken = [taken, vec![Stmt::Return]].concat();
                block.extend(branch(
                    self.guard(arm.condition.as_ref()),
                    taken,
                    Vec::new(),
                ));
            }
        }
        let decision = Decision {
            resolve: self.call_or_copy(format!("choose {}", choice.decl.name), block),
            conclude: self.call_or_copy(format!("conclude {}", choice.decl.name), arms.conclude),
        };
        self.choices.insert(id, decision.clone());
        decision
    }
}

/// Adds one to the first count, and takes the second back to zero.
fn count(growing: Option<VarId>, ended: Option<VarId>) -> Block {
    let more = |var| Expr::Apply(Op::AddInt, vec![Expr::Get(Place::Var(var)), Expr::int(1)]);
    let values = growing
        .map(|var| (var, more(var)))
        .into_iter()
        .chain(ended.map(|var| (var, Expr::int(0))));
    values
        .map(|(var, value)| Stmt::Set(Place::Var(var), value))
        .collect()
}
