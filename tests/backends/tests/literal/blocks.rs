//! Statements.

use fsm_dsl::interpret::Happening;
use fsm_dsl::model::{Signal, Stmt, StmtKind};

use super::Literal;
use super::search::Raised;

impl Literal<'_> {
    pub(super) fn run(&mut self, block: &[Stmt]) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Call(action, values) => {
                    let values = self.eval_all(values);
                    self.print(Happening::Called(*action, &values))
                }
                StmtKind::Raise(event, values) => {
                    let signal = Signal::Event(*event, self.eval_all(values));
                    self.raised.push_back((Raised::Event(signal), self.cause));
                }
                StmtKind::Assign(var, value) => self.vars[*var] = self.eval(value),
                StmtKind::Start(id) => {
                    let duration = self.time(&self.machine.cooldowns[*id].duration);
                    self.start_cooldown(*id, duration);
                }
                StmtKind::Clear(id) => {
                    let ready_at = self.ready_at.get(id).copied();
                    self.note("clear", ready_at.is_some_and(|at| at > self.now()));
                    self.start_cooldown(*id, 0);
                }
                StmtKind::Bind(local, value) => {
                    let value = self.eval(value);
                    self.locals.insert(*local, value);
                }
                StmtKind::Run(id) => {
                    let routine = &self.machine.routines[*id];
                    self.note("fn", routine.parameters.is_some());
                    self.run(&routine.body);
                }
                StmtKind::Goto { step, plays } => self.go_to(*step, *plays),
                StmtKind::RaiseDone(node) if self.machine.nodes[*node].step.is_some() => {
                    self.raise_done(*node)
                }
                // Entering a final state finds for itself what has become done.
                StmtKind::RaiseDone(_) => {}
                StmtKind::If(condition, then, otherwise) => {
                    let is_true = self.eval(condition).is_true();
                    self.run(if is_true { then } else { otherwise })
                }
            }
        }
    }
}
