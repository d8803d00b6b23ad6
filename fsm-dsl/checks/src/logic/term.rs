//! Terms, which are the leaves of a diagram for a value, and the variables that test them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{Deref, RangeInclusive};
use std::rc::Rc;

use index_vec::Idx;

use super::diagram::{Budgeted, Dd, Diagrams};
use super::range::{NAN_KEY, Range, key_of, value_at};
use super::variable::{Variable, VariableKind};
use fsm_dsl_ir::model::{EventId, Op, QueryId, Supplied, Type, Value, VarId};
use fsm_dsl_ir::program::TimerId;
use fsm_dsl_ir::sorted::{Map, Set};

/// A term with more parts than this is known only by its range.
const MAX_PARTS: usize = 48;

/// One value throughout a step. Terms 0 and 1 are false and true, so a condition is a value too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u64);

/// Where an unknown comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// For a query, the answer that stays when the step is over.
    Input(Supplied),
    /// What a query answers when it has been asked afresh so often in this step.
    Answer(QueryId, usize),
    Payload(EventId, usize),
    Dt,
    /// A var before the step, if it is in the band of values that starts at this key.
    Var(VarId, u64),
    /// A timer that is in a band, and a number to tell this reading from others.
    Timer(TimerId, usize, u64),
    /// What a path's draw with this number gives, if it is from this range.
    Drawn(u32, Type, Range),
    /// Arithmetic too large to follow.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Constant(Type, u64),
    Unknown(Source),
    Apply(Op, Vec<Term>),
}

#[derive(Clone, Debug)]
pub(super) struct TermInfo {
    pub shape: Shape,
    pub ty: Type,
    pub range: Range,
    /// The unknowns in it, sorted.
    pub unknowns: Vec<Term>,
    /// Where its variables go in the order of all variables.
    pub position: u32,
    parts: usize,
}

/// What a variable stands for, beyond its [`VariableKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// A digit of the storage with this number.
    Stored(usize),
    /// The key of a term's value.
    Value(Term),
    /// How two terms compare: 0 less, 1 equal, 2 greater, 3 unordered.
    Order(Term, Term),
    Other,
}

struct VariableInfo {
    meaning: Meaning,
    keys: RangeInclusive<u64>,
    is_of_inputs: bool,
}

/// Diagrams, and what their variables and leaves mean.
pub struct Logic {
    diagrams: Diagrams,
    terms: RefCell<Vec<Rc<TermInfo>>>,
    by_shape: RefCell<HashMap<Shape, Term>>,
    variables: RefCell<Vec<VariableInfo>>,
    pub(super) numbers: RefCell<Map<Meaning, Variable>>,
    /// Whether each term that was asked about is at least a key.
    pub(super) thresholds: RefCell<Map<(Term, u64), Dd>>,
    /// The terms of one unknown that rise and fall too often to be solved for it.
    pub(super) unsolved: RefCell<Set<Term>>,
    /// The keys of the constants that each term is compared with.
    pub(super) compared: RefCell<Map<Term, Vec<u64>>>,
}

impl Deref for Logic {
    type Target = Diagrams;

    fn deref(&self) -> &Diagrams {
        &self.diagrams
    }
}

impl Logic {
    pub fn new() -> Self {
        let logic = Self {
            diagrams: Diagrams::new(),
            terms: RefCell::default(),
            by_shape: RefCell::default(),
            variables: RefCell::default(),
            numbers: RefCell::default(),
            thresholds: RefCell::default(),
            unsolved: RefCell::default(),
            compared: RefCell::default(),
        };
        logic.constant(Value::Bool(false));
        logic.constant(Value::Bool(true));
        logic
    }

    pub(super) fn info(&self, term: Term) -> Rc<TermInfo> {
        self.terms.borrow()[term.0 as usize].clone()
    }

    fn intern(&self, shape: Shape, describe: impl FnOnce(Shape, Term) -> TermInfo) -> Term {
        let mut by_shape = self.by_shape.borrow_mut();
        *by_shape.entry(shape).or_insert_with_key(|shape| {
            let term = Term(self.terms.borrow().len() as u64);
            let info = describe(shape.clone(), term);
            self.terms.borrow_mut().push(Rc::new(info));
            term
        })
    }

    pub fn constant(&self, value: Value) -> Term {
        let ty = match value {
            Value::Bool(_) => Type::Bool,
            // Which Rust type it is of makes no difference.
            Value::Host(_) => Type::Host(Idx::from_usize(0)),
            Value::Int(_) => Type::Int,
            Value::Float(_) => Type::Float,
            Value::Duration(_) => Type::Duration,
            Value::Enum(id, _) => Type::Enum(id),
        };
        self.intern(Shape::Constant(ty, key_of(value)), |shape, _| TermInfo {
            shape,
            ty,
            range: Range::of(value),
            unknowns: Vec::new(),
            position: 0,
            parts: 1,
        })
    }

    /// Some value in a range: the same one whenever the source is the same.
    pub fn unknown(&self, source: Source, ty: Type, range: Range, position: u32) -> Term {
        if range.is_point() {
            return self.constant(value_at(ty, range.low));
        }
        self.intern(Shape::Unknown(source), |shape, term| TermInfo {
            shape,
            ty,
            range,
            unknowns: vec![term],
            position,
            parts: 1,
        })
    }

    pub fn apply(&self, op: Op, operands: &[Term]) -> Term {
        let values = operands.iter().map(|&operand| self.value(operand));
        if let Some(values) = values.collect::<Option<Vec<_>>>() {
            return self.constant(op.apply(&values));
        }
        let is_nan = |&operand: &Term| matches!(self.value(operand), Some(Value::Float(value)) if value.is_nan());
        if matches!(
            op,
            Op::AddFloat | Op::SubFloat | Op::MulFloat | Op::DivFloat
        ) && operands.iter().any(is_nan)
        {
            return self.constant(Value::Float(f32::NAN));
        }
        let infos: Vec<_> = operands.iter().map(|&operand| self.info(operand)).collect();
        let range = Range::apply(op, &infos.iter().map(|info| info.range).collect::<Vec<_>>());
        if range.is_point() {
            return self.constant(value_at(op.result(), range.low));
        }
        self.intern(Shape::Apply(op, operands.to_vec()), |shape, term| {
            let mut unknowns = Set::default();
            for info in &infos {
                unknowns.extend(info.unknowns.iter().copied());
            }
            let (shape, unknowns, parts) = match infos.iter().map(|info| info.parts).sum() {
                MAX_PARTS.. => (Shape::Unknown(Source::Lost), vec![term], 1),
                parts => (shape, unknowns.to_vec(), parts + 1),
            };
            TermInfo {
                shape,
                ty: op.result(),
                range,
                unknowns,
                position: infos.iter().map(|info| info.position).max().unwrap_or(0),
                parts,
            }
        })
    }

    /// Puts the variable for a term's value, if that is still to be made, no earlier than this.
    pub fn postpone(&self, term: Term, position: u32) {
        let mut terms = self.terms.borrow_mut();
        let info = Rc::make_mut(&mut terms[term.0 as usize]);
        info.position = info.position.max(position);
    }

    /// The value of a constant.
    pub fn value(&self, term: Term) -> Option<Value> {
        match self.terms.borrow()[term.0 as usize].shape {
            Shape::Constant(ty, key) => Some(value_at(ty, key)),
            _ => None,
        }
    }

    /// The source of an unknown.
    pub fn source(&self, term: Term) -> Option<Source> {
        match self.terms.borrow()[term.0 as usize].shape {
            Shape::Unknown(source) => Some(source),
            _ => None,
        }
    }

    pub fn type_of(&self, term: Term) -> Type {
        self.info(term).ty
    }

    pub fn range(&self, term: Term) -> Range {
        self.info(term).range
    }

    /// A new variable. Those at one position sort in the order made.
    pub fn variable(
        &self,
        position: u32,
        kind: VariableKind,
        meaning: Meaning,
        keys: RangeInclusive<u64>,
    ) -> Variable {
        let is_input = |&unknown: &Term| matches!(self.source(unknown), Some(Source::Input(_)));
        let is_of_inputs =
            kind == VariableKind::Number && self.unknowns_of(meaning).iter().all(is_input);
        let mut variables = self.variables.borrow_mut();
        variables.push(VariableInfo {
            meaning,
            keys,
            is_of_inputs,
        });
        Variable::new(position, variables.len() - 1, kind)
    }

    pub fn meaning(&self, variable: Variable) -> Meaning {
        self.variables.borrow()[variable.index()].meaning
    }

    /// The unknowns that a variable's value follows from.
    pub fn unknowns(&self, variable: Variable) -> Vec<Term> {
        self.unknowns_of(self.meaning(variable))
    }

    pub fn unknowns_in(&self, term: Term) -> Vec<Term> {
        self.info(term).unknowns.clone()
    }

    fn unknowns_of(&self, meaning: Meaning) -> Vec<Term> {
        match meaning {
            Meaning::Value(term) => self.unknowns_in(term),
            Meaning::Order(a, b) => [&self.info(a).unknowns[..], &self.info(b).unknowns].concat(),
            Meaning::Stored(_) | Meaning::Other => Vec::new(),
        }
    }

    /// `variable >= key`, with a cut outside the variable's keys folded away.
    pub fn at_least(&self, variable: Variable, key: u64) -> Dd {
        let keys = self.variables.borrow()[variable.index()].keys.clone();
        if key <= *keys.start() || key > *keys.end() {
            return Dd::of(key <= *keys.start());
        }
        self.cut(variable, key)
    }

    /// Whether a variable's key is in `start..end`.
    pub fn within(&self, variable: Variable, start: u64, end: u64) -> Budgeted<Dd> {
        self.without(self.at_least(variable, start), self.at_least(variable, end))
    }

    /// Whether a variable follows from the inputs alone.
    pub fn is_of_inputs(&self, variable: Variable) -> bool {
        self.variables.borrow()[variable.index()].is_of_inputs
    }

    /// The variable for a term's value, or for the order of two.
    pub(super) fn number(&self, meaning: Meaning) -> Variable {
        *self.numbers.borrow_mut().get_or_insert_with(meaning, || {
            let (position, keys) = match meaning {
                Meaning::Value(term) => {
                    let info = self.info(term);
                    (info.position, info.range.low..=info.range.top())
                }
                Meaning::Order(a, b) => {
                    let (a, b) = (self.info(a), self.info(b));
                    let last = 2 + u64::from(a.range.has_nan || b.range.has_nan);
                    (a.position.max(b.position), 0..=last)
                }
                Meaning::Stored(_) | Meaning::Other => unreachable!("{meaning:?} is no number"),
            };
            self.variable(position, VariableKind::Number, meaning, keys)
        })
    }

    /// The condition that the variable's terms are not NaN.
    pub fn is_number(&self, variable: Variable) -> Budgeted<Dd> {
        match self.meaning(variable) {
            Meaning::Value(term) if self.range(term).has_nan => {
                self.not(self.at_least(variable, NAN_KEY))
            }
            Meaning::Order(..) => self.not(self.at_least(variable, 3)),
            _ => Ok(Dd::TRUE),
        }
    }
}
