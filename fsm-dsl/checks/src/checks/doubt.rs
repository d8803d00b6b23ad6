//! Why a question was left open, in the machine's own words.

use super::analysis::Analysis;
use crate::findings::list;
use crate::logic::{Budgeted, Dd, Meaning, Source};
use crate::slice::Slice;
use crate::step::Slot;
use fsm_dsl_ir::program::TimerRole;
use fsm_dsl_ir::sorted::Set;

#[derive(Clone)]
pub enum Doubt {
    /// The work ran out while following these slots, if it got so far.
    OutOfWork(Set<usize>),
    /// These slots are followed, but not closely enough to tell.
    Slots(Set<usize>),
    /// Arithmetic on several of these, or on one in a way that is not solved, stands in the way.
    Arithmetic(Set<String>),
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
            Doubt::Arithmetic(names) => {
                let names = list(names.iter().map(String::as_str).collect());
                format!("the arithmetic on {names} could not be followed")
            }
            Doubt::NoScript => "there is neither a proof nor a script".to_owned(),
        }
    }

    /// What may keep a script from a step that a slice allows.
    pub fn doubt_about(&self, missed: &[Dd], slice: &Slice) -> Budgeted<Doubt> {
        let (logic, machine, stored) = (self.logic, self.machine, &self.step.storage.stored);
        let name = |source| match source {
            Source::Var(var, _) if !machine.vars[var].is_hidden => {
                Some(machine.vars[var].decl.name.clone())
            }
            Source::Input(input) => Some(input.decl(machine).name.clone()),
            Source::Answer(query, _) => Some(machine.queries[query].message.decl.name.clone()),
            Source::Payload(event, field) => {
                Some(machine.events[event].fields[field].decl.name.clone())
            }
            _ => None,
        };
        let mut names = Set::default();
        for variable in logic.support(missed)? {
            let is_exact = matches!(logic.meaning(variable), Meaning::Value(term)
                if logic.source(term).is_some_and(|source| !matches!(source, Source::Var(..))));
            if !is_exact {
                let unknowns = logic.unknowns(variable).into_iter();
                names.extend(unknowns.filter_map(|term| name(logic.source(term)?)));
            }
        }
        let is_timer = |index: &usize| !stored[*index].timers.is_empty();
        let timers = Set::from_iter(slice.cone.slots.iter().copied().filter(is_timer));
        Ok(if !names.is_empty() {
            Doubt::Arithmetic(names)
        } else if !timers.is_empty() {
            Doubt::Slots(timers)
        } else {
            Doubt::NoScript
        })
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
