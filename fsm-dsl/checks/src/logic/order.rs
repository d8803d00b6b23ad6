//! What is true of the order of terms whatever the inputs: `a < b` and `b < c` give `a < c`.

use super::diagram::{Budgeted, Dd};
use super::range::{Range, key_of, value_at};
use super::term::{Logic, Meaning, Shape, Source, Term};
use fsm_dsl_ir::model::Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual};
use fsm_dsl_ir::model::{Op, Value};
use fsm_dsl_ir::sorted::{Map, Set};

/// Larger groups of terms, or of their constants, are left unrelated. That only loses precision.
pub const MAX_GROUP: usize = 12;

type Graph = Map<Term, Set<Term>>;

/// What [`Logic::order_facts`] finds.
#[derive(Default)]
pub struct OrderFacts {
    /// Conditions that always hold.
    pub certain: Vec<Dd>,
    /// Conditions that only rounding can break: `r + 1.0` is not `r`.
    pub but_for_rounding: Vec<Dd>,
    /// Conditions that a designer takes for granted: a radius that is scaled is not negative, and
    /// a sum is not NaN.
    pub usual: Vec<Dd>,
}

impl Logic {
    /// Relates the comparisons of two terms that have been made so far, of unknowns from these sources.
    pub fn order_facts(
        &self,
        occurs: &dyn Fn(Source) -> bool,
        max_group: usize,
    ) -> Budgeted<OrderFacts> {
        let mut facts = OrderFacts::default();
        self.bound_quotients(&mut facts.certain)?;
        let mut graph = Graph::default();
        for &(meaning, variable) in self.numbers.borrow().iter() {
            if let Meaning::Order(a, b) = meaning
                && (self.unknowns(variable).iter()).all(|&it| self.source(it).is_none_or(occurs))
            {
                link(&mut graph, a, b);
            }
        }
        while let Some(mut group) = take_group(&mut graph) {
            if group.len() <= max_group {
                self.relate_multiples(&mut group, &mut facts)?;
                self.relate_sums(&mut group, &mut facts)?;
                self.relate_to_constants(&group, &mut facts.certain)?;
                self.close_triangles(group, &mut facts.certain)?;
            }
        }
        Ok(facts)
    }

    /// `0 < b` and `a <= b` give `a / b <= 1`, and so on for each sign and order. Rounding keeps
    /// the order of numbers, so it can bring a quotient to 0 or 1 but not past it.
    fn bound_quotients(&self, facts: &mut Vec<Dd>) -> Budgeted<()> {
        let meanings = Vec::from_iter(self.numbers.borrow().iter().map(|entry| entry.0));
        for &meaning in &meanings {
            let Meaning::Value(quotient) = meaning else {
                continue;
            };
            let Shape::Apply(Op::DivFloat | Op::Ratio, operands) = &self.info(quotient).shape
            else {
                continue;
            };
            let [a, b] = self.before_widening([operands[0], operands[1]]);
            let is_ordered = meanings.contains(&Meaning::Order(a.min(b), a.max(b)));
            let is_signed = !self.landmarks(a).is_empty() && !self.landmarks(b).is_empty();
            let zero = |term| self.constant(self.type_of(term).zero());
            // What `a` is when the quotient is each of these, if anything is known of that.
            let bounds = [(1.0, b, is_ordered), (0.0, zero(a), is_signed)];
            for (bound, level, _) in bounds.into_iter().filter(|bound| bound.2) {
                let bound = self.constant(Value::Float(bound));
                let mut fact = Dd::TRUE;
                for [sign, side, ruled_out] in [
                    [Greater, LessOrEqual, Greater],
                    [Greater, GreaterOrEqual, Less],
                    [Less, GreaterOrEqual, Greater],
                    [Less, LessOrEqual, Less],
                ] {
                    let contradiction = self.all([
                        self.compare(b, sign, zero(b))?,
                        self.compare(a, side, level)?,
                        self.compare(quotient, ruled_out, bound)?,
                    ])?;
                    fact = self.without(fact, contradiction)?;
                }
                facts.push(fact);
            }
        }
        Ok(())
    }

    /// The `i32`s that two terms are widened from, if both are. Those are what gets compared.
    fn before_widening(&self, terms: [Term; 2]) -> [Term; 2] {
        let narrow = terms.map(|term| match &self.info(term).shape {
            Shape::Apply(Op::Widen, operands) => Some(operands[0]),
            _ => None,
        });
        match narrow {
            [Some(a), Some(b)] => [a, b],
            _ => terms,
        }
    }

    /// `r + 1` is not below `r`, nor is `r * 2` unless `r` is negative.
    fn relate_multiples(&self, group: &mut Graph, facts: &mut OrderFacts) -> Budgeted<()> {
        let terms: Vec<_> = group.iter().map(|entry| entry.0).collect();
        for is_factor in [false, true] {
            for (&a, &b) in terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b))) {
                let (base, smaller) = self.split_constant(a, is_factor);
                let (other_base, larger) = self.split_constant(b, is_factor);
                if base != other_base || smaller >= larger {
                    continue;
                }
                link(group, a, b);
                let mut is_out_of_order = self.compare(a, Greater, b)?;
                if is_factor {
                    let zero = self.constant(self.type_of(base).zero());
                    let is_usual = self.compare(base, GreaterOrEqual, zero)?;
                    facts.usual.push(is_usual);
                    is_out_of_order = self.and(is_out_of_order, is_usual)?;
                } else {
                    facts.but_for_rounding.push(self.compare(a, Less, b)?);
                }
                facts.certain.push(self.not(is_out_of_order)?);
            }
        }
        Ok(())
    }

    /// `r + slack` is not below `r` unless `slack` is negative, and so on for each sign.
    fn relate_sums(&self, group: &mut Graph, facts: &mut OrderFacts) -> Budgeted<()> {
        for sum in Vec::from_iter(group.iter().map(|entry| entry.0)) {
            let (parts, ruled_out) = match &self.info(sum).shape {
                Shape::Apply(Op::AddInt | Op::AddFloat, it) => {
                    (vec![[it[0], it[1]], [it[1], it[0]]], [Less, Greater])
                }
                Shape::Apply(Op::SubInt | Op::SubFloat, it) => {
                    (vec![[it[0], it[1]]], [Greater, Less])
                }
                _ => continue,
            };
            for [base, other] in parts {
                if group.get(&base).is_none() || self.value(other).is_some() {
                    continue;
                }
                link(group, sum, base);
                let [below, above] = [Less, GreaterOrEqual].map(|it| self.compare(sum, it, base));
                facts.usual.push(self.or(below?, above?)?);
                let zero = self.constant(self.type_of(other).zero());
                for (sign, order) in [GreaterOrEqual, LessOrEqual].into_iter().zip(ruled_out) {
                    let has_sign = self.compare(other, sign, zero)?;
                    let contradiction = self.and(has_sign, self.compare(sum, order, base)?)?;
                    facts.certain.push(self.not(contradiction)?);
                }
            }
        }
        Ok(())
    }

    /// A term as another plus a finite constant, or times one.
    fn split_constant(&self, term: Term, is_factor: bool) -> (Term, f64) {
        let whole = (term, f64::from(u8::from(is_factor)));
        let Shape::Apply(op, operands) = &self.info(term).shape else {
            return whole;
        };
        let (sign, commutes) = match (op, is_factor) {
            (Op::AddInt | Op::AddFloat, false) | (Op::MulInt | Op::MulFloat, true) => (1.0, true),
            (Op::SubInt | Op::SubFloat, false) => (-1.0, false),
            _ => return whole,
        };
        let split = |base: Term, constant: Term| match self.value(constant)? {
            Value::Int(constant) => Some((base, sign * f64::from(constant))),
            Value::Float(constant) if constant.is_finite() => {
                Some((base, sign * f64::from(constant)))
            }
            _ => None,
        };
        let swapped = || split(operands[1], operands[0]).filter(|_| commutes);
        split(operands[0], operands[1])
            .or_else(swapped)
            .unwrap_or(whole)
    }

    /// `a < 2` and `b > 2` give `a < b`.
    fn relate_to_constants(&self, group: &Graph, facts: &mut Vec<Dd>) -> Budgeted<()> {
        let lists = group.iter().map(|entry| self.landmarks(entry.0));
        let lists: Vec<_> = lists.filter(|keys| !keys.is_empty()).collect();
        let keys: Set<u64> = lists.concat().into_iter().collect();
        if lists.len() < 2 || keys.len() > MAX_GROUP {
            return Ok(());
        }
        for (&a, &b) in group
            .iter()
            .flat_map(|(a, others)| others.iter().map(move |b| (a, b)))
        {
            let mut fact = Dd::TRUE;
            for &key in keys.iter() {
                let c = self.constant(value_at(self.type_of(a), key));
                for [first, second, result] in [
                    [Less, LessOrEqual, Less],
                    [LessOrEqual, Less, Less],
                    [Equal, Equal, Equal],
                ] {
                    let through =
                        self.and(self.compare(a, first, c)?, self.compare(c, second, b)?)?;
                    fact = self.and(fact, self.implies(through, self.compare(a, result, b)?)?)?;
                }
            }
            facts.push(fact);
        }
        Ok(())
    }

    /// The keys at which something is known to change for a term.
    fn landmarks(&self, term: Term) -> Vec<u64> {
        let info = self.info(term);
        let compared = self.compared.borrow();
        let mut keys = compared.get(&term).cloned().unwrap_or_default();
        if let [unknown] = info.unknowns[..] {
            for &key in compared.get(&unknown).into_iter().flatten() {
                let value = value_at(self.type_of(unknown), key);
                keys.extend(self.evaluate(term, &|_| Some(value)).map(key_of));
            }
        }
        let all = Range::anything(info.ty);
        let ends = [info.range.low, info.range.high].into_iter();
        keys.extend(ends.filter(|&key| all.low < key && key < all.high));
        keys.retain(|&key| key <= all.high);
        keys
    }

    /// Takes terms away one by one, linking their neighbours. Then every cycle of comparisons is
    /// made of triangles, and it is enough that none of those contradicts itself.
    fn close_triangles(&self, mut group: Graph, facts: &mut Vec<Dd>) -> Budgeted<()> {
        while let Some(&(a, _)) = group.iter().min_by_key(|(_, others)| others.len()) {
            let others = group.remove(&a).unwrap_or_default();
            for (at, &b) in others.iter().enumerate() {
                group.get_or_default(b).remove(&a);
                for &c in &others[..at] {
                    link(&mut group, b, c);
                    let mut fact = Dd::TRUE;
                    for [x, y, z] in [
                        [a, b, c],
                        [a, c, b],
                        [b, a, c],
                        [b, c, a],
                        [c, a, b],
                        [c, b, a],
                    ] {
                        let rises = [
                            self.compare(x, LessOrEqual, y)?,
                            self.compare(y, LessOrEqual, z)?,
                        ];
                        let cycle = self.and(self.all(rises)?, self.compare(z, Less, x)?)?;
                        fact = self.without(fact, cycle)?;
                    }
                    facts.push(fact);
                }
            }
        }
        Ok(())
    }
}

fn link(graph: &mut Graph, a: Term, b: Term) {
    graph.get_or_default(a).insert(b);
    graph.get_or_default(b).insert(a);
}

/// Removes the terms that are linked, directly or not, to the first.
fn take_group(graph: &mut Graph) -> Option<Graph> {
    let (mut group, mut pending) = (Graph::default(), vec![graph.first()?.0]);
    while let Some(term) = pending.pop() {
        if let Some(others) = graph.remove(&term) {
            pending.extend_from_slice(&others);
            group.insert(term, others);
        }
    }
    Some(group)
}
