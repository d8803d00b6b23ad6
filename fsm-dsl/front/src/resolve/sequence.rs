//! Expands a sequence into child states: one for each place where its statements stop.
//!
//! The steps are first laid out as a flow graph. Following that from each halt to the next gives the
//! block of the halt's rule. Where paths join, the rest is a routine, so that no text is pasted.

use std::collections::HashMap;

use index_vec::{Idx, IndexVec};

use super::checker::Site;
use super::draft::DraftNode;
use super::machine::Builder;
use super::merge::keyword_of_sequence;
use super::steps::{Halt, HaltKind, Item};
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::limits::SEQUENCE_PARTS;
use fsm_dsl_ir::model::{
    ClipId, Decl, Expr, Machine, NodeId, NodeKind, Origin, Routine, RoutineId, Rule, Step, Stmt,
    StmtKind, Target, TargetKind, Trigger, Value,
};
use fsm_dsl_ir::sort::sort;
use fsm_dsl_ir::source::Span;

fsm_dsl_ir::ids! {
    /// A [`Point`] of a flow graph.
    PointId,
}

/// One step, and what follows it.
enum Point {
    Run(Stmt, PointId),
    Clip(ClipId, PointId),
    Branch(Expr, PointId, PointId),
    /// Several paths lead here.
    Join(PointId),
    Halt(Halt, PointId),
}

/// Lays out steps that `next` follows, and gives the first.
fn lay_out(items: Vec<Item>, next: PointId, points: &mut IndexVec<PointId, Point>) -> PointId {
    items.into_iter().rfold(next, |next, item| match item {
        Item::Run(stmt) => points.push(Point::Run(stmt, next)),
        Item::Clip(clip) => points.push(Point::Clip(clip, next)),
        Item::Halt(halt) => points.push(Point::Halt(halt, next)),
        Item::If(condition, then, otherwise) => {
            let next = points.push(Point::Join(next));
            let [then, otherwise] = [then, otherwise].map(|it| lay_out(it, next, points));
            points.push(Point::Branch(condition, then, otherwise))
        }
        Item::Loop {
            condition,
            is_entered,
            body,
        } => {
            let top = points.push(Point::Join(next));
            let body = lay_out(body, top, points);
            let body = if is_entered {
                points.push(Point::Join(body))
            } else {
                body
            };
            points[top] = Point::Join(points.push(Point::Branch(condition, body, next)));
            if is_entered { body } else { top }
        }
    })
}

/// What is known of the clip on a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Playing {
    clip: Option<ClipId>,
    /// Whether the game has yet to be told; `None` on the way in, since the move tells it.
    is_new: Option<bool>,
}

/// A child state that a sequence needs.
pub struct DraftStep {
    step: Step,
    span: Span,
    clip: Option<ClipId>,
    enter: Vec<Stmt>,
    rules: Vec<StepRule>,
}

/// A rule's trigger, guard, target and block. Without a target, it goes onward.
type StepRule = (Trigger, Option<Expr>, Option<Target>, Vec<Stmt>);

/// Each clip that can be current in a sequence; just `None` if there is none.
pub fn clips_of(steps: &[DraftStep]) -> Vec<Option<ClipId>> {
    let mut clips = Vec::from_iter(steps[1..].iter().filter_map(|it| it.clip.map(Some)));
    sort(&mut clips);
    clips.dedup();
    if clips.is_empty() { vec![None] } else { clips }
}

struct Expander<'a> {
    machine: &'a mut Machine,
    node: NodeId,
    /// The `do`.
    keyword: Span,
    points: &'a IndexVec<PointId, Point>,
    /// They directly follow the node.
    steps: Vec<DraftStep>,
    step_at: HashMap<(PointId, Option<ClipId>), NodeId>,
    routine_at: HashMap<(PointId, Playing), RoutineId>,
    /// What has been numbered, but not yet written.
    unwritten: Vec<(PointId, Playing)>,
    parts: usize,
}

impl Builder<'_, '_> {
    /// The steps of a node's sequence, if it has one. Their routines are added to the machine.
    pub fn expand_sequence(&mut self, node: NodeId, draft: &DraftNode) -> Option<Vec<DraftStep>> {
        let written = draft
            .sequence
            .as_ref()
            .filter(|_| draft.children.is_empty())?;
        self.report.is_in_sequence = true;
        let items = self.checker(Site::Node(node)).sequence(written.block);
        self.report.is_in_sequence = false;
        self.list_steps(node, written.block, 0);
        let (keyword, mut points) = (keyword_of_sequence(written.span), IndexVec::new());
        let span = Span {
            start: written.span.end - 1,
            ..written.span
        };
        let end = points.push(Point::Halt(
            Halt {
                kind: HaltKind::End,
                span,
            },
            points.next_idx(),
        ));
        let first = lay_out(items, end, &mut points);
        let clip = self.machine.nodes[node].clip.take();
        let mut expander = Expander {
            machine: &mut self.machine,
            node,
            keyword,
            points: &points,
            steps: Vec::new(),
            step_at: HashMap::new(),
            routine_at: HashMap::new(),
            unwritten: Vec::new(),
            parts: 0,
        };
        expander.add_step(Step::Start, keyword, clip);
        expander.steps[0].enter = expander.follow(first, Playing { clip, is_new: None });
        while let Some((point, playing)) = expander.unwritten.pop() {
            expander.write(point, playing);
        }
        if expander.parts > SEQUENCE_PARTS {
            let title = format!("this sequence has more than {SEQUENCE_PARTS} parts");
            let error = Diagnostic::new(Code::Limit, keyword, title)
                .note("a step counts once for each clip that can be current there");
            self.report
                .error(error.help("spread it over several states"));
        }
        Some(expander.steps)
    }

    /// Fills in the children that were reserved for the steps.
    pub fn add_steps(&mut self, holder: NodeId, steps: Vec<DraftStep>, origin: &Origin) {
        for (id, draft) in self.machine.nodes[holder]
            .children
            .clone()
            .into_iter()
            .zip(steps)
        {
            let (node, span) = (&mut self.machine.nodes[id], draft.span);
            node.kind = NodeKind::State {
                is_final: draft.step == Step::End,
            };
            (node.step, node.clip, node.enter) = (Some(draft.step), draft.clip, draft.enter);
            (node.decl.span, node.decl.origin) = (span, origin.clone());
            for (trigger, guard, target, block) in draft.rules {
                let onward = || Target {
                    kind: TargetKind::Onward(self.machine.steps_after(&block)),
                    span,
                };
                let target = Some(target.unwrap_or_else(onward));
                let origin = origin.clone();
                self.add_rule(Rule {
                    node: id,
                    trigger,
                    is_default: false,
                    guard,
                    target,
                    block,
                    span,
                    head: span,
                    origin,
                });
            }
        }
    }
}

impl Expander<'_> {
    /// The statements from a point up to the next halt on each path.
    fn follow(&mut self, mut point: PointId, mut playing: Playing) -> Vec<Stmt> {
        let mut block = Vec::new();
        let last = loop {
            self.parts += 1;
            point = match &self.points[point] {
                _ if self.parts > SEQUENCE_PARTS => return block,
                Point::Run(stmt, next) => {
                    block.push(stmt.clone());
                    *next
                }
                Point::Clip(clip, next) => {
                    playing = self.play(playing, *clip);
                    *next
                }
                Point::Branch(condition, then, otherwise) => {
                    match self.machine.constant_value(condition) {
                        Ok(Value::Bool(true)) => *then,
                        Ok(_) => *otherwise,
                        Err(_) => {
                            let [then, otherwise] =
                                [then, otherwise].map(|it| self.follow(*it, playing));
                            break StmtKind::If(condition.clone(), then, otherwise);
                        }
                    }
                }
                Point::Join(next)
                    if matches!(self.points[*next], Point::Halt(..) | Point::Join(_)) =>
                {
                    *next
                }
                Point::Join(_) => break StmtKind::Run(self.routine(point, playing)),
                Point::Halt(halt, _) => {
                    let step = self.step(point, halt, playing.clip);
                    break StmtKind::Goto {
                        step,
                        plays: playing.is_new == Some(true),
                    };
                }
            };
        };
        block.push(Stmt {
            kind: last,
            span: self.keyword,
        });
        block
    }

    /// A clip that is looping already goes on as it is.
    fn play(&self, before: Playing, clip: ClipId) -> Playing {
        let machine = &*self.machine;
        let current = before.clip.or_else(|| {
            machine
                .lineage(self.node)
                .find_map(|it| machine.nodes[it].clip)
        });
        let restarts = current != Some(clip) || !machine.clips[clip].is_looping;
        Playing {
            clip: Some(clip),
            is_new: before.is_new.map(|is_new| is_new || restarts),
        }
    }

    fn routine(&mut self, point: PointId, playing: Playing) -> RoutineId {
        *self.routine_at.entry((point, playing)).or_insert_with(|| {
            self.unwritten.push((point, playing));
            let decl = Decl {
                span: self.keyword,
                ..self.machine.nodes[self.node].decl.clone()
            };
            self.machine.routines.push(Routine {
                decl,
                owner: self.node,
                parameters: None,
                body: Vec::new(),
            })
        })
    }

    fn step(&mut self, point: PointId, halt: &Halt, clip: Option<ClipId>) -> NodeId {
        if let Some(&known) = self.step_at.get(&(point, clip)) {
            return known;
        }
        let step = if let HaltKind::Wait { .. } = halt.kind {
            Step::Wait
        } else {
            Step::Leave
        };
        let id = self.add_step(step, halt.span, clip);
        self.step_at.insert((point, clip), id);
        self.unwritten.push((
            point,
            Playing {
                clip,
                is_new: Some(false),
            },
        ));
        id
    }

    fn add_step(&mut self, step: Step, span: Span, clip: Option<ClipId>) -> NodeId {
        let id = NodeId::from_usize(self.node.index() + 1 + self.steps.len());
        let raise = (step == Step::Leave).then_some(Stmt {
            kind: StmtKind::RaiseDone(id),
            span,
        });
        self.steps.push(DraftStep {
            step,
            span,
            clip,
            enter: Vec::from_iter(raise),
            rules: Vec::new(),
        });
        id
    }

    /// Writes the routine of a join, or the rules of a halt.
    fn write(&mut self, point: PointId, playing: Playing) {
        let (halt, next) = match &self.points[point] {
            Point::Halt(halt, next) => (halt, *next),
            Point::Join(next) => {
                let body = self.follow(*next, playing);
                return self.machine.routines[self.routine_at[&(point, playing)]].body = body;
            }
            Point::Run(..) | Point::Clip(..) | Point::Branch(..) => return,
        };
        let rules = match &halt.kind {
            HaltKind::Wait {
                trigger,
                guard,
                bindings,
            } => {
                let trigger = match &**trigger {
                    Trigger::AnimEnd(_) => Trigger::AnimEnd(playing.clip),
                    other => other.clone(),
                };
                vec![(
                    trigger,
                    guard.clone(),
                    None,
                    [bindings.clone(), self.follow(next, playing)].concat(),
                )]
            }
            HaltKind::Leave(target) => {
                let mut rules = vec![(Trigger::Done, None, Some(target.clone()), Vec::new())];
                if self.machine.can_stay(target) {
                    rules.push((Trigger::Done, None, None, self.follow(next, playing)));
                }
                rules
            }
            HaltKind::End => {
                let step = self.add_step(Step::End, halt.span, playing.clip);
                let finish = Stmt {
                    kind: StmtKind::Goto { step, plays: false },
                    span: halt.span,
                };
                vec![(Trigger::Done, None, None, vec![finish])]
            }
        };
        let position = self.step_at[&(point, playing.clip)].index() - self.node.index() - 1;
        self.steps[position].rules = rules;
    }
}
