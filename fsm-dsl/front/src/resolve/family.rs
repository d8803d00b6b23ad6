//! Groups the heirs of each abstract machine, and joins what they share with the game.

use std::collections::HashMap;
use std::iter;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::report::Report;
use fsm_dsl_ir::diagnostic::{Code, Diagnostic};
use fsm_dsl_ir::model::{
    Branch, Clip, Decl, Family, Input, Machine, MachineId, Message, Query, Type, Types,
};
use fsm_dsl_ir::source::FileId;

type Machines = IndexVec<MachineId, Arc<Machine>>;

/// The families that the concrete machines of the files `roots` form.
pub fn families(machines: &Machines, roots: &[FileId], report: &mut Report) -> Vec<Family> {
    // The members under each abstract machine, and the branches inside each outermost one.
    let mut under = index_vec![Vec::new(); machines.len()];
    let mut branches = index_vec![Vec::new(); machines.len()];
    let abstract_bases = |id: MachineId| {
        iter::successors(machines[id].base, |&base| machines[base].base)
            .filter(|&base| machines[base].is_abstract)
    };
    for (id, machine) in machines.iter_enumerated() {
        if machine.is_abstract || roots.binary_search(&machine.decl.span.file).is_err() {
            continue;
        }
        for base in abstract_bases(id) {
            under[base].push(id);
        }
    }
    let mut outermost = Vec::new();
    for (base, members) in under.into_iter_enumerated() {
        match abstract_bases(base).last() {
            _ if members.is_empty() => {}
            Some(outer) => branches[outer].push(Branch { base, members }),
            None => outermost.push((base, members)),
        }
    }
    let families = outermost.into_iter().map(|(base, members)| {
        let mistakes = report.mistakes();
        let mut union = Union {
            base: &machines[base],
            members: members.iter().map(|&id| &*machines[id]).collect(),
            report,
        };
        Family {
            base,
            branches: std::mem::take(&mut branches[base]),
            inputs: union.of("input", |machine| &machine.inputs.raw),
            queries: union.of("query", |machine| &machine.queries.raw),
            events: union.of("event", |machine| &machine.events.raw),
            actions: union.of("action", |machine| &machine.actions.raw),
            clips: union.of("clip", |machine| &machine.clips.raw),
            has_errors: report.mistakes() > mistakes
                || members.iter().any(|&id| machines[id].has_errors),
            members,
        }
    });
    families.collect()
}

/// Something that the members of a family must agree on.
trait Shared: Clone {
    fn decl(&self) -> &Decl;

    /// All that must agree, in words.
    fn shape(&self, types: &Types) -> String;

    /// The types in it, since two may have one name.
    fn types(&self) -> Vec<Type>;
}

impl Shared for Input {
    fn decl(&self) -> &Decl {
        &self.decl
    }

    fn shape(&self, types: &Types) -> String {
        let ty = types.name(self.ty);
        match self.default {
            Some(default) => format!("`{ty} = {}`", types.show(default)),
            None => format!("`{ty}` with no default"),
        }
    }

    fn types(&self) -> Vec<Type> {
        vec![self.ty]
    }
}

impl Shared for Message {
    fn decl(&self) -> &Decl {
        &self.decl
    }

    fn shape(&self, types: &Types) -> String {
        format!("`{}`", self.signature(types))
    }

    fn types(&self) -> Vec<Type> {
        self.fields.iter().map(|field| field.ty).collect()
    }
}

impl Shared for Query {
    fn decl(&self) -> &Decl {
        &self.message.decl
    }

    fn shape(&self, types: &Types) -> String {
        format!("`{}`", self.signature(types))
    }

    fn types(&self) -> Vec<Type> {
        [self.message.types(), vec![self.ty]].concat()
    }
}

impl Shared for Clip {
    fn decl(&self) -> &Decl {
        &self.decl
    }

    fn shape(&self, _: &Types) -> String {
        let how = if self.is_looping {
            "a `loop`"
        } else {
            "a `play`"
        };
        match &self.layer {
            Some(layer) => format!("{how} of `{layer}`"),
            None => how.to_owned(),
        }
    }

    fn types(&self) -> Vec<Type> {
        Vec::new()
    }
}

struct Union<'a> {
    base: &'a Machine,
    members: Vec<&'a Machine>,
    report: &'a mut Report,
}

impl Union<'_> {
    fn of<T: Shared>(&mut self, noun: &str, table: fn(&Machine) -> &Vec<T>) -> Vec<T> {
        let types = &self.base.types;
        let mut union = Vec::new();
        let mut firsts = HashMap::new();
        for &member in &self.members {
            for entry in table(member) {
                let (owner, first) = *firsts.entry(&entry.decl().name).or_insert_with(|| {
                    union.push(entry.clone());
                    (member, entry)
                });
                let (shape, first_shape) = (entry.shape(types), first.shape(types));
                let agrees = shape == first_shape && entry.types() == first.types();
                // A stub would disagree with anything.
                if agrees || member.has_errors || owner.has_errors {
                    continue;
                }
                let (one, other) = (&owner.decl.name, &member.decl.name);
                let title = format!(
                    "`{one}` and `{other}` disagree about the {noun} `{}`",
                    entry.decl().name
                );
                let help = if shape == first_shape {
                    "each has its own type of that name; declare the type once, where both see it"
                } else {
                    "make them alike, or rename one"
                };
                self.report.error(
                    Diagnostic::new(Code::Type, entry.decl().span, title)
                        .label(format!("{shape} in `{other}`"))
                        .related(first.decl().span, format!("{first_shape} in `{one}`"))
                        .note(format!(
                            "the heirs of `{}` share their {}s",
                            self.base.decl.name,
                            noun.replace("query", "querie")
                        ))
                        .help(help),
                );
            }
        }
        union
    }
}
