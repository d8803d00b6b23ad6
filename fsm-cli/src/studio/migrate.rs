//! Plays a run again on a new version of its machine. Everything is matched by name.

use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::model::{Machine, Signal, Type, Value};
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
            run.push(cause);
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
        let inputs = self.new.inputs.iter().zip(&self.controls.first_inputs);
        inputs
            .map(|(input, &first)| {
                let old = self
                    .old
                    .inputs
                    .position(|old| old.decl.name == input.decl.name);
                old.and_then(|old| self.value(values[old.index()], input.ty))
                    .unwrap_or(first)
            })
            .collect()
    }

    fn cause(&self, cause: &Cause) -> Option<Cause> {
        Some(match cause {
            Cause::Start | Cause::Stop | Cause::Tick(_) => cause.clone(),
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
