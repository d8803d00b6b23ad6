//! Plays a run again on a new version of its machine. Everything is matched by name.

use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::model::{Machine, Sequences, Signal, Supplied, Type, Value};
use fsm_dsl::program::Program;
use index_vec::Idx;

use super::controls::Controls;
use super::run::{Cause, Run};
use super::situation::{from_number, to_number};

/// The same steps, shown at the same place. A send of what is gone is left out, and what is new
/// has its first value.
pub fn migrate(old: &Run, program: Arc<Program>, controls: &Controls) -> Run {
    let new = program.machine.clone();
    let migration = Migration {
        old: &old.program.machine,
        new: &new,
        controls,
    };
    let mut run = Run::new(program, old.seed, migration.inputs(&old.inputs));
    let mut position = 0;
    let mut migrated: Option<&Rc<[Value]>> = None;
    for (index, step) in old.steps.iter().enumerate() {
        if !migrated.is_some_and(|inputs| Rc::ptr_eq(inputs, &step.inputs)) {
            run.inputs = migration.inputs(&step.inputs);
            migrated = Some(&step.inputs);
        }
        if let Some(cause) = migration.cause(&step.cause) {
            run.push_answered(cause, migration.answers(&step.answers));
            position += usize::from(index < old.position);
        }
    }
    run.seek(position);
    run.inputs = migration.inputs(&old.inputs);
    run
}

struct Migration<'a> {
    old: &'a Machine,
    new: &'a Machine,
    controls: &'a Controls,
}

impl Migration<'_> {
    fn inputs(&self, values: &[Value]) -> Rc<[Value]> {
        let inputs = Supplied::held(self.new).zip(&self.controls.first_inputs);
        inputs
            .map(|(input, &first)| {
                let name = &input.decl(self.new).name;
                let old = Supplied::held(self.old).position(|old| old.decl(self.old).name == *name);
                old.and_then(|old| self.value(values[old], input.ty(self.new)))
                    .unwrap_or(first)
            })
            .collect()
    }

    fn answers(&self, old: &Sequences) -> Sequences {
        let migrated = old.0.iter().filter_map(|(query, answers)| {
            let new = self.successor(Supplied::Answer(*query))?;
            let Supplied::Answer(query) = new else {
                return None;
            };
            let answers = answers.iter().map(|&old| self.value(old, new.ty(self.new)));
            Some((query, answers.collect::<Option<_>>()?))
        });
        Sequences(migrated.collect())
    }

    /// What now goes by the same name.
    fn successor(&self, old: Supplied) -> Option<Supplied> {
        Supplied::all(self.new).find(|new| new.decl(self.new).name == old.decl(self.old).name)
    }

    fn cause(&self, cause: &Cause) -> Option<Cause> {
        Some(match cause {
            Cause::Start | Cause::Stop | Cause::Tick(_) => cause.clone(),
            Cause::Write(var, value) => match self.successor(Supplied::Var(*var))? {
                Supplied::Var(var) => Cause::Write(var, self.value(*value, self.new.vars[var].ty)?),
                _ => return None,
            },
            Cause::Send(Signal::AnimEnd(clip)) => {
                let name = &self.old.clips[*clip].decl.name;
                Cause::Send(Signal::AnimEnd(
                    self.new.clips.position(|new| new.decl.name == *name)?,
                ))
            }
            Cause::Send(Signal::Event(event, values)) => {
                let old = &self.old.events[*event];
                let event = self
                    .new
                    .events
                    .position(|new| new.decl.name == old.decl.name)?;
                let firsts = &self.controls.first_payloads[event.index()];
                let payload =
                    self.new.events[event]
                        .fields
                        .iter()
                        .zip(firsts)
                        .map(|(field, &first)| {
                            let old = old
                                .fields
                                .iter()
                                .position(|old| old.decl.name == field.decl.name);
                            old.and_then(|old| self.value(values[old], field.ty))
                                .unwrap_or(first)
                        });
                Cause::Send(Signal::Event(event, payload.collect()))
            }
        })
    }

    fn value(&self, value: Value, ty: Type) -> Option<Value> {
        match (value, ty) {
            (Value::Enum(old, variant), Type::Enum(new)) => {
                let name = &self.old.types.enums[old].variants[variant].decl.name;
                let variants = &self.new.types.enums[new].variants;
                Some(Value::Enum(
                    new,
                    variants.position(|new| new.decl.name == *name)?,
                ))
            }
            (Value::Enum(..), _) | (_, Type::Enum(_)) => None,
            _ => Some(from_number(to_number(value), ty, &self.new.types)),
        }
    }
}
