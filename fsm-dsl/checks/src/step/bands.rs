//! Splits each var's and timer's values into bands. From one step to the next, the checks know
//! only which band a value is in.
//!
//! Any split is sound. These follow the constants in the text, which makes them exact for flags,
//! enums, small counters and fixed waits.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};

use crate::logic::{NAN_KEY, Range, key_of, keys_equal_to};
use fsm_dsl_ir::model::{Claim, Comparison, Op, Type, Value, VarId};
use fsm_dsl_ir::program::{
    Expr, FunctionId, Place, Program, Stmt, TempId, TempRole, TimerId, walk_block,
};
use fsm_dsl_ir::sorted::{Map, Set};

/// The most constants that split one var or timer, and how far a counter is followed one by one.
const MAX_CONSTANTS: usize = 32;

/// The first key of each band, ascending.
pub type Bands = Vec<u64>;

/// The bands of all vars and timers. A countdown's two are "running" and "run out".
pub struct AllBands {
    pub vars: IndexVec<VarId, Bands>,
    pub timers: IndexVec<TimerId, Bands>,
}

/// What an expression is made of.
#[derive(Clone, Default)]
struct Contents {
    /// Whether it can only have one of `constants` as its value.
    is_constant: bool,
    constants: Vec<Value>,
    vars: Set<VarId>,
    clocks: Set<TimerId>,
    /// Whether it reads a number from outside the machine.
    is_open: bool,
}

struct Survey<'a> {
    program: &'a Program,
    functions: IndexVec<FunctionId, Option<Rc<Contents>>>,
    /// All that is put in each name that a block binds, and in each draw.
    temps: Map<TempId, Rc<Contents>>,
    constants: IndexVec<VarId, Vec<Value>>,
    is_open: IndexVec<VarId, bool>,
    /// Where a band of a meter must start: see [`Survey::is_meter`].
    meter_starts: IndexVec<VarId, Set<u64>>,
    flows: Set<(VarId, VarId)>,
    timers: IndexVec<TimerId, Set<u64>>,
}

impl AllBands {
    pub fn new(program: &Program) -> Self {
        let machine = &program.machine;
        let mut survey = Survey {
            program,
            functions: index_vec![None; program.functions.len()],
            temps: Map::default(),
            constants: machine.vars.iter().map(|var| vec![var.initial]).collect(),
            is_open: index_vec![false; machine.vars.len()],
            meter_starts: index_vec![Set::default(); machine.vars.len()],
            flows: Set::default(),
            timers: index_vec![Set::from_iter([0]); program.timers.len()],
        };
        for proc in &program.procs {
            walk_block(&proc.body, &mut |stmt| survey.stmt(stmt));
        }
        // A `fn` comes before the calls that bind its parameters.
        for proc in program
            .procs
            .iter()
            .rev()
            .filter(|_| !program.locals.is_empty())
        {
            walk_block(&proc.body, &mut |stmt| survey.stmt(stmt));
        }
        for rule in program.rules.iter().filter(|rule| rule.slot.is_some()) {
            survey.expr(&rule.due);
        }
        let claims = machine
            .assertions
            .iter()
            .filter_map(|each| match &each.claim {
                Claim::Never(expr) => Some(expr),
                Claim::CanReach(_) => None,
            });
        for expr in claims.chain(&machine.assumptions) {
            survey.expr(&program.expr(expr));
        }
        let own = survey.constants.clone();
        for &(a, b) in survey.flows.iter() {
            add_constants(&mut survey.constants[a], &own[b]);
            add_constants(&mut survey.constants[b], &own[a]);
        }
        let timers = survey.timers.iter().zip(&program.timers);
        Self {
            vars: machine
                .vars
                .indices()
                .map(|var| survey.bands(var))
                .collect(),
            timers: timers
                .map(|(starts, timer)| match timer.role.is_countdown() {
                    true => vec![0, 1],
                    false => starts.iter().copied().take(MAX_CONSTANTS).collect(),
                })
                .collect(),
        }
    }
}

impl Survey<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        for expr in stmt.exprs() {
            let contents = self.expr(expr);
            if let Stmt::Set(Place::Var(var), _) = *stmt {
                add_constants(&mut self.constants[var], &contents.constants);
                self.is_open[var] |= contents.is_open;
                self.note_resting_values(var, expr);
                self.flows
                    .extend(contents.vars.iter().map(|&read| (var, read)));
            } else if let Stmt::Set(Place::Temp(temp), _) | Stmt::Draw(_, temp) = *stmt
                && matches!(
                    self.program.temps[temp].role,
                    TempRole::Local(_) | TempRole::Drawn(..) | TempRole::Score { .. }
                )
            {
                let earlier = self.temps.get(&temp).cloned();
                let mut all = joined(&Vec::from_iter(earlier.into_iter().chain([contents])));
                all.is_constant &= matches!(stmt, Stmt::Set(..));
                self.temps.insert(temp, Rc::new(all));
            } else {
                // A weight or a wait matters by whether it is zero.
                self.split_by(&contents.vars, &[Value::Int(0), Value::Duration(0)]);
            }
        }
    }

    fn split_by(&mut self, vars: &Set<VarId>, constants: &[Value]) {
        for &var in vars.iter() {
            add_constants(&mut self.constants[var], constants);
            self.single_out(var, constants);
        }
    }

    /// Whether it is an `f32` that `dt` or the game's numbers move, apart from other vars. It has
    /// no reason to stop at the amounts by which it moves, nor exactly at a threshold.
    fn is_meter(&self, var: VarId) -> bool {
        let is_tied = |&(a, b): &(VarId, VarId)| a != b && (a == var || b == var);
        self.program.machine.vars[var].ty == Type::Float
            && self.is_open[var]
            && !self.flows.iter().any(is_tied)
    }

    /// Gives each constant a band of its own in a meter.
    fn single_out(&mut self, var: VarId, constants: &[Value]) {
        for (first, last) in constants.iter().filter_map(|&it| keys_in(Type::Float, it)) {
            self.meter_starts[var].extend([first, last.saturating_add(1)]);
        }
    }

    /// Singles out the constants that an assignment sets a meter to, or limits it by.
    fn note_resting_values(&mut self, var: VarId, value: &Expr) {
        match value {
            Expr::Apply(Op::MinFloat | Op::MaxFloat | Op::ClampFloat, _) | Expr::If(..) => {
                for operand in value.operands() {
                    self.note_resting_values(var, operand);
                }
            }
            _ => {
                let contents = self.expr(value);
                if contents.is_constant || !matches!(value, Expr::Apply(..)) {
                    self.single_out(var, &contents.constants);
                }
            }
        }
    }

    fn expr(&mut self, expr: &Expr) -> Rc<Contents> {
        let mut contents = Contents::default();
        match expr {
            Expr::Const(value) => (contents.is_constant, contents.constants) = (true, vec![*value]),
            Expr::ByState(_, values) => {
                contents = joined(&Vec::from_iter(values.iter().map(|it| self.expr(it))))
            }
            Expr::Get(Place::Var(var)) => _ = contents.vars.insert(*var),
            Expr::Get(Place::Temp(temp)) if self.temps.get(temp).is_some() => {
                return self.temps[temp].clone();
            }
            Expr::If(_, parts) => {
                let [_, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                contents = joined(&[then, otherwise]);
            }
            Expr::Function(function) => {
                let known = self.functions[*function].clone();
                let found =
                    known.unwrap_or_else(|| self.expr(&self.program.functions[*function].body));
                return self.functions[*function].insert(found).clone();
            }
            // Whatever it is compared with, it matters that no time has passed.
            Expr::Elapsed(clock) => {
                self.timers[*clock].insert(1);
                contents.clocks.insert(*clock);
            }
            Expr::Compare(comparison, sides) => self.comparison(*comparison, sides),
            Expr::Apply(op, operands) => {
                let operands: Vec<_> = operands.iter().map(|operand| self.expr(operand)).collect();
                contents = joined(&operands);
                if contents.is_constant {
                    let results = combinations(&operands).into_iter();
                    contents.constants = results.map(|values| op.apply(&values)).collect();
                }
            }
            Expr::Not(_) | Expr::All(_) | Expr::Any(_) => {
                expr.operands()
                    .iter()
                    .for_each(|operand| _ = self.expr(operand));
            }
            _ => contents.is_open = true,
        }
        Rc::new(contents)
    }

    fn comparison(&mut self, comparison: Comparison, sides: &[Expr; 2]) {
        let (clock, other, is_left) = match sides {
            [Expr::Elapsed(clock), other] => (*clock, other, true),
            [other, Expr::Elapsed(clock)] => (*clock, other, false),
            _ => {
                let contents = sides.each_ref().map(|side| self.expr(side));
                if let [Expr::Get(Place::Var(var)), _] = *sides
                    && contents[1].is_constant
                {
                    return self.threshold(var, comparison, &contents[1].constants);
                }
                let both = joined(&contents);
                let vars = both.vars.iter().copied();
                self.flows.extend(vars.clone().zip(vars.skip(1)));
                for &clock in both.clocks.iter() {
                    for &constant in &both.constants {
                        if let Value::Duration(time) = constant {
                            self.timers[clock].extend([time, time.saturating_add(1)]);
                        }
                    }
                }
                return self.split_by(&both.vars, &both.constants);
            }
        };
        let other = self.expr(other);
        if !other.is_constant {
            self.timers[clock].insert(1);
            return;
        }
        let holds = |time| match is_left {
            true => comparison.holds(time, 1),
            false => comparison.holds(1, time),
        };
        for wait in other.constants.iter().map(|&wait| key_of(wait)) {
            let starts = &mut self.timers[clock];
            starts.extend((holds(0) != holds(1)).then_some(wait));
            starts.extend((holds(1) != holds(2)).then_some(wait.saturating_add(1)));
        }
    }

    /// `var`, compared with one of these constants.
    fn threshold(&mut self, var: VarId, comparison: Comparison, constants: &[Value]) {
        add_constants(&mut self.constants[var], constants);
        let [less, equal, greater] = [0, 1, 2].map(|order| comparison.holds(order, 1));
        for (first, last) in constants.iter().filter_map(|&it| keys_in(Type::Float, it)) {
            let starts = &mut self.meter_starts[var];
            starts.extend((less != equal).then_some(first));
            starts.extend((equal != greater).then_some(last.saturating_add(1)));
        }
    }

    fn bands(&self, id: VarId) -> Bands {
        let var = &self.program.machine.vars[id];
        let all = Range::of_type(var.ty, &self.program.machine.types);
        let is_meter = self.is_meter(id);
        let constants = self.constants[id].iter().filter(|_| !is_meter);
        let mut points = Vec::from_iter(constants.filter_map(|&it| keys_in(var.ty, it)));
        let initial = key_of(var.initial);
        let one_by_one = match var.ty {
            Type::Bool | Type::Enum(_) => 0..=all.high.min(4 * MAX_CONSTANTS as u64),
            Type::Int if !self.is_open[id] => {
                let keys = points.iter().map(|point| point.0);
                let near = keys.filter(|key| key.abs_diff(initial) <= MAX_CONSTANTS as u64);
                near.clone().min().unwrap_or(initial)..=near.max().unwrap_or(initial)
            }
            _ => initial..=initial,
        };
        points.extend(one_by_one.map(|key| (key, key)));
        let mut starts = Set::default();
        for &(first, last) in &points {
            starts.extend([first, last.saturating_add(1)]);
        }
        if is_meter {
            // A band that went down to infinity would hold values too large for a step to move.
            starts.insert(keys_equal_to(Value::Float(0.0)).0);
            starts.extend(
                self.meter_starts[id]
                    .iter()
                    .copied()
                    .take(2 * MAX_CONSTANTS),
            );
        }
        let mut starts = Set::from_iter(starts.iter().copied().filter(|&key| key <= all.high));
        starts.insert(all.low);
        starts.extend((var.ty == Type::Float).then_some(NAN_KEY));
        starts.to_vec()
    }
}

/// The first and the last key that a var of this type has when it equals a constant.
fn keys_in(ty: Type, constant: Value) -> Option<(u64, u64)> {
    Some(keys_equal_to(match (ty, constant) {
        (Type::Int, Value::Float(number)) => Value::Int(number as i32),
        (Type::Float, Value::Int(number)) => Value::Float(number as f32),
        (Type::Int, Value::Int(_))
        | (Type::Float, Value::Float(_))
        | (Type::Duration, Value::Duration(_)) => constant,
        _ => return None,
    }))
}

fn add_constants(known: &mut Vec<Value>, more: &[Value]) {
    for constant in more {
        if known.len() < MAX_CONSTANTS && !known.contains(constant) {
            known.push(*constant);
        }
    }
}

fn joined(parts: &[Rc<Contents>]) -> Contents {
    let mut all = Contents {
        is_constant: parts.iter().all(|part| part.is_constant),
        is_open: parts.iter().any(|part| part.is_open),
        ..Contents::default()
    };
    for part in parts {
        add_constants(&mut all.constants, &part.constants);
        all.clocks.extend(part.clocks.iter().copied());
        all.vars
            .extend(part.vars.iter().copied().take(MAX_CONSTANTS));
    }
    all
}

/// The first few ways to take one constant from each part.
fn combinations(parts: &[Rc<Contents>]) -> Vec<Vec<Value>> {
    parts.iter().fold(vec![Vec::new()], |begun, part| {
        let longer = begun.iter().flat_map(|values| {
            let constants = part.constants.iter();
            constants.map(move |&constant| [&values[..], &[constant]].concat())
        });
        longer.take(MAX_CONSTANTS).collect()
    })
}
