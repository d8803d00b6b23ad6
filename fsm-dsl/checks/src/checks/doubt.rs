//! Why a question was left open, in the machine's own words.

use super::analysis::Analysis;
use crate::findings::list;
use crate::step::Slot;
use fsm_dsl_ir::program::TimerRole;
use fsm_dsl_ir::sorted::Set;

#[derive(Clone)]
pub enum Doubt {
    /// The work ran out while following these slots, if it got so far.
    OutOfWork(Set<usize>),
    /// These slots are followed, but not closely enough to tell.
    Slots(Set<usize>),
    /// Nothing rules it out, and no script does it.
    NoScript,
}

impl Analysis<'_> {
    /// Words for a doubt, fit for a label.
    pub fn explain(&self, doubt: &Doubt) -> String {
        match doubt {
            Doubt::OutOfWork(slots) if slots.is_empty() => "the work budget ran out".to_owned(),
            Doubt::OutOfWork(slots) => {
                format!("the work budget ran out in following {}", self.names(slots))
            }
            Doubt::Slots(slots) => {
                format!("{} could not be followed closely enough", self.names(slots))
            }
            Doubt::NoScript => "there is neither a proof nor a script".to_owned(),
        }
    }

    fn names(&self, slots: &Set<usize>) -> String {
        let (machine, program) = (self.machine, self.step.program);
        let (mut values, mut states, mut clocks) = (Set::default(), Set::default(), Set::default());
        for &index in slots.iter() {
            let stored = &self.step.storage.stored[index];
            match stored.slot {
                Slot::Var(var) if !machine.vars[var].is_hidden => {
                    values.insert(machine.vars[var].decl.name.as_str());
                }
                Slot::Latch(latch) => _ = values.insert(&machine.latches[latch].decl.name),
                Slot::Cursor(region) => {
                    states.insert(machine.name_of(program.regions[region].nodes[0]));
                }
                Slot::Memory(memory) => {
                    states.insert(machine.name_of(program.memories[memory].node));
                }
                _ => {}
            }
            for &timer in &stored.timers {
                let timer = &program.timers[timer];
                match timer.role {
                    TimerRole::Cooldown(id) => values.insert(&machine.cooldowns[id].decl.name),
                    TimerRole::LatchOn(id) | TimerRole::LatchOff(id) => {
                        values.insert(&machine.latches[id].decl.name)
                    }
                    _ => clocks.insert(machine.name_of(machine.shown_as(timer.owner))),
                };
            }
        }
        let groups = [
            ("", values),
            ("the waits of ", clocks),
            ("the states of ", states),
        ];
        let groups = groups.iter().filter(|(_, names)| !names.is_empty());
        let groups =
            Vec::from_iter(groups.map(|(what, names)| format!("{what}{}", list(names.to_vec()))));
        match groups.is_empty() {
            true => "what its sequences and picks count".to_owned(),
            false => groups.join(", and "),
        }
    }
}
