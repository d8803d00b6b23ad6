//! Follows a cooldown or a number in only the states that wait for it. Anywhere else it would
//! multiply the situations for nothing.

use super::Claim;
use super::arena::Arena;
use crate::logic::{Budgeted, Dd};
use fsm_dsl_ir::sorted::Map;

/// The slots that were followed in some states, and the moves from there.
#[derive(Default)]
struct Closeup<'a> {
    slots: Vec<usize>,
    arenas: Vec<Arena<'a>>,
}

impl<'a> Claim<'_, 'a> {
    /// Clears what it can in this way, and gives the slots to blame for the rest.
    pub(super) fn clear_locally(&mut self, arenas: &mut [Arena]) -> Budgeted<Vec<usize>> {
        // The same states come up again for each value of a counter.
        let mut closeups = Map::<Dd, Closeup>::default();
        while self.doubtful != Dd::FALSE {
            let (states, blamed) = self.blame_exits(arenas)?;
            if !blamed.iter().any(|&slot| self.is_costly(slot))
                || !self.clear_in(states, &blamed, closeups.get_or_default(states))?
            {
                return Ok(blamed);
            }
            self.clear_with(arenas)?;
        }
        Ok(Vec::new())
    }

    /// Whether following more, in these states, clears something whatever the added slots hold.
    fn clear_in(
        &mut self,
        states: Dd,
        blamed: &[usize],
        closeup: &mut Closeup<'a>,
    ) -> Budgeted<bool> {
        let logic = self.analysis.logic;
        let (here, elsewhere) = (
            logic.and(self.doubtful, states)?,
            logic.without(self.doubtful, states)?,
        );
        let mut local = Self {
            doubtful: here,
            lost: logic.or(self.lost, elsewhere)?,
            ..self.clone()
        };
        local.follow(&closeup.slots)?;
        closeup.arenas.iter_mut().for_each(Arena::forget_tries);
        local.clear_with(&mut closeup.arenas)?;
        let (mut effects, mut more) = (None, blamed.to_vec());
        loop {
            let left = logic.exists(local.doubtful, &|variable| !self.follows(variable))?;
            if left != here {
                self.doubtful = logic.or(elsewhere, left)?;
                return Ok(true);
            }
            let effects = match &mut effects {
                Some(effects) => {
                    more = local.blame_exits(&closeup.arenas)?.1;
                    effects
                }
                None => effects.insert(local.effects()?),
            };
            if more.is_empty() {
                return Ok(false);
            }
            local.follow(&more)?;
            closeup.slots.extend(&more);
            closeup.arenas = local.clear_by(effects)?;
        }
    }
}
