//! How much work the checks may do.

use fsm_dsl_ir::limits::{CHECK_WORK, CHECK_WORK_CEILING, CHECK_WORK_PER_PART, THOROUGH_FACTOR};
use fsm_dsl_ir::model::Machine;

/// How hard the checks try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// As in a build. It may run out on a `#[thorough]` assertion without a warning.
    Usual,
    /// As in `fsm check --thorough`.
    Thorough,
}

impl Effort {
    /// The work that it allows for a machine.
    pub fn budget(self, machine: &Machine) -> u64 {
        let parts = (machine.nodes.len() + machine.rules.len()) as u64;
        let usual = (CHECK_WORK + CHECK_WORK_PER_PART * parts).min(CHECK_WORK_CEILING);
        match self {
            Effort::Usual => usual,
            Effort::Thorough => usual * THOROUGH_FACTOR,
        }
    }
}
