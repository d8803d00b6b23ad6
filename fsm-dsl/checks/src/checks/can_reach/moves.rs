//! What the game can make sure of in one step.
//!
//! The game chooses the kind of step, the inputs, answers and payloads, and how picks and draws
//! fall. An adversary then chooses all that is not known: the slots that are not followed, a value
//! within its band, and when each timer runs out. Whatever really happens is among its choices.

use super::Claim;
use super::effects::{Effects, is_given};
use crate::logic::{Budgeted, Dd, Logic, Samples, Variable, VariableKind};
use fsm_dsl_ir::sort::sort_by_key;
use fsm_dsl_ir::sorted::{Map, Set};

/// The steps of one pace, from the situations that are still in doubt.
pub struct Moves<'a> {
    logic: &'a Logic,
    /// The variables whose keys the game chooses.
    chosen: Set<Variable>,
    samples: Vec<Samples>,
    /// Whether the adversary has been left what `dt` makes of some of the game's values.
    pub lacks_rates: bool,
    /// The situations and choices that keep to the assumptions, and are followed exactly.
    pub legal: Dd,
    /// Relates those to the next situation, unless the step is known to enter the state.
    pub outcomes: Dd,
    /// Each measure's situations, and the mark that `outcomes` puts on a step that meets it.
    pub measures: Vec<(Dd, Dd)>,
    /// What `legal` and `outcomes` are made from, before the adversary has chosen.
    pub is_illegal: Dd,
    pub enters: Dd,
    pub relations: Vec<Dd>,
}

impl<'a> Moves<'a> {
    pub fn new(claim: &Claim<'_, 'a>, effects: &mut Effects) -> Budgeted<Self> {
        let (step, logic) = (claim.analysis.step, claim.analysis.logic);
        let slots = &effects.of_slots;
        let mut relations = vec![effects.fit(claim.extras.facts)?];
        relations.extend(slots.iter().flat_map(|it| &it.1.relations));
        let measures = Vec::from_iter(slots.iter().flat_map(|it| &it.1.measures).copied());
        let enters = effects.fit(claim.extras.enters)?;
        let mut is_illegal = Dd::FALSE;
        for &assumption in step.assumptions.iter().chain(&step.precautions) {
            is_illegal = logic.or(is_illegal, logic.not(effects.fit(assumption)?)?)?;
        }
        for &(_, steps) in &claim.ticks.irregular {
            is_illegal = logic.or(is_illegal, effects.fit(steps)?)?;
        }

        let cuts = logic.cuts(&[&relations[..], &[enters, is_illegal, effects.steps]].concat())?;
        let is_rate = |variable| {
            let unknowns = logic.unknowns(variable);
            unknowns.contains(&step.kinds.dt) && unknowns.iter().any(|&it| is_given(step, it))
        };
        let mut sampled = cuts.clone();
        sampled.retain(|cut| claim.extras.has_rates || !is_rate(cut.0));
        let samples = effects.samples(&sampled)?;
        let is_chosen = |&variable: &Variable| {
            let unknown = logic.bare_unknown(variable);
            let is_sampled = samples.iter().any(|it| it.variables.contains(&variable));
            variable.is(VariableKind::Step)
                || step.seen.picks.contains(&variable)
                || (unknown.is_some_and(|it| is_given(step, it)) && !is_sampled)
        };
        let mut chosen = Set::from_iter(cuts.iter().map(|cut| cut.0).filter(is_chosen));
        chosen.extend(samples.iter().map(|it| it.selector));
        let mut moves = Self {
            logic,
            chosen,
            samples,
            lacks_rates: sampled.len() < cuts.len(),
            legal: Dd::FALSE,
            outcomes: Dd::FALSE,
            measures,
            is_illegal,
            enters,
            relations,
        };
        let is_followed = |variable| claim.follows(variable);
        let may_be_illegal = moves.possible(&[is_illegal], &is_followed)?;
        moves.legal = logic.without(effects.steps, may_be_illegal)?;
        let goes_on = logic.without(moves.legal, enters)?;
        moves.outcomes =
            moves.possible(&[&[goes_on], &moves.relations[..]].concat(), &is_followed)?;
        Ok(moves)
    }

    /// Where the adversary can meet all of these conditions, by the game's choices, by what comes
    /// after, and by the variables that are kept.
    pub fn possible(&self, conditions: &[Dd], is_kept: &dyn Fn(Variable) -> bool) -> Budgeted<Dd> {
        let (logic, mut last_reader) = (self.logic, Map::default());
        let supports = conditions.iter().map(|&it| Ok((it, logic.support(&[it])?)));
        let mut conditions = supports.collect::<Budgeted<Vec<_>>>()?;
        // Each costs a pass over all those before it, so the large ones come last.
        sort_by_key(&mut conditions, |it| it.1.len());
        for (at, (_, support)) in conditions.iter().enumerate() {
            for &variable in support {
                last_reader.insert(variable, at);
            }
        }
        let is_free = |variable: Variable| {
            !(variable.is(VariableKind::After)
                || is_kept(variable)
                || self.chosen.contains(&variable)
                || self
                    .samples
                    .iter()
                    .any(|it| it.variables.contains(&variable)))
        };
        let mut all = Dd::TRUE;
        for (at, &(condition, _)) in conditions.iter().enumerate() {
            let spent = last_reader.iter().filter(|it| it.1 == at && is_free(it.0));
            let spent = Set::from_iter(spent.map(|it| it.0));
            all = logic.and_exists(all, condition, &|variable| spent.contains(&variable))?;
        }
        for group in &self.samples {
            if group
                .variables
                .iter()
                .any(|it| last_reader.get(it).is_some())
            {
                all = logic.and_exists(all, group.outcomes, &|it| group.variables.contains(&it))?;
            }
        }
        Ok(all)
    }

    pub fn is_chosen(&self, variable: Variable) -> bool {
        self.chosen.contains(&variable)
    }
}
