//! Plays a [`Record`] on one version of its machine.

use std::collections::BTreeSet;
use std::rc::Rc;

use fsm_dsl::interpret::Instance;
use fsm_dsl::model::{Decl, EventId, Sequences, Signal, Supplied, Type, Value};
use index_vec::Idx;

use super::record::{Deed, Entry, Literal, Record, Settings};
use super::run::{Cause, Run};
use super::script::Source;
use super::situation::{from_number, to_number};
use super::version::Version;

/// The run, shown at the recorded place. Its `caveats` say what of the record does not fit.
pub fn replay(record: &Record, version: &Version) -> Run {
    let mut binder = Binder::new(version);
    let guesses = guesses(record, version);
    let mut caveats = Vec::new();
    let mut compile = |source: &Source, consequence: &str| {
        let checked = source.compile(version).inspect_err(|errors| {
            let first = errors.lines().next().unwrap_or_default();
            let reason = first.split_once(": ").map_or(first, |(_, title)| title);
            caveats.push(format!("{consequence} this version: {reason}."));
        });
        checked.ok()
    };

    // A script is run anew: a test may have been edited, and its `expect`s are to be judged again.
    let reloaded = record.script.as_ref().and_then(|(source, length)| {
        let consequence = "No `expect` is judged, as the script does not fit";
        Some((compile(source, consequence)?, *length))
    });
    let (is_reloaded, made) = (reloaded.is_some(), reloaded.as_ref().map_or(0, |it| it.1));
    let opening = reloaded.map(|(checked, _)| checked).or_else(|| {
        let consequence = "The machine starts afresh, as the run's `given` does not fit";
        compile(&Source::Commands(record.situation.clone()?), consequence)
    });
    let inputs = binder.inputs(&Settings::default(), &guesses);
    let mut run = match &opening {
        Some(checked) => Run::new(checked.program.clone(), checked.origin.clone(), inputs),
        None => {
            let fresh = Instance::new(&version.program, record.seed);
            Run::new(version.program.clone(), fresh, inputs)
        }
    };
    run.record.guesses = guesses.clone();
    (run.record.seed, run.record.situation) = (record.seed, record.situation.clone());
    if let Some(checked) = opening.filter(|_| is_reloaded) {
        run.record.seed = checked.script.seed;
        run.record.situation = run.situation(&checked.sources);
        run.append(&checked.script, &checked.sources);
    }
    let remade = run.record.entries.len();
    for entry in &record.entries[made..] {
        if !Rc::ptr_eq(&run.record.settings, &entry.settings) {
            run.record.settings = entry.settings.clone();
            run.inputs = binder.inputs(&entry.settings, &guesses);
        }
        match binder.cause(&entry.deed) {
            Some(cause) => _ = run.take(cause, binder.answers(entry), entry.clone()),
            None => run.pass_over(entry.clone()),
        }
    }
    run.record.script = record.script.clone();
    if let Some((_, length)) = run.record.script.as_mut().filter(|_| is_reloaded) {
        *length = remade;
    }

    let shown = match record.shown {
        shown if shown == 0 || shown < made => shown.min(remade),
        shown => shown - made + remade,
    };
    run.seek(run.steps.partition_point(|step| step.entry < shown));
    run.record.shown = shown.min(run.record.entries.len());
    let is_set_since = match record.entries.last() {
        Some(last) => !Rc::ptr_eq(&last.settings, &record.settings),
        None => !record.settings.is_empty(),
    };
    if record.shown == record.entries.len() && is_set_since {
        run.record.settings = record.settings.clone();
        run.inputs = binder.inputs(&record.settings, &guesses);
    }
    if !binder.unfit.is_empty() {
        let names = Vec::from_iter(binder.unfit.iter().map(|name| format!("`{name}`")));
        caveats.push(format!(
            "This version has no place for the run's {}. That is left out until it has.",
            names.join(", ")
        ));
    }
    run.caveats = caveats;
    run
}

fn guesses(record: &Record, version: &Version) -> Settings {
    let machine = &version.program.machine;
    let mut guesses = match record.entries.is_empty() {
        true => Settings::default(),
        false => record.guesses.clone(),
    };
    for (input, &first) in Supplied::held(machine).zip(&version.controls.first_inputs) {
        if input.default(machine).is_none() {
            let guess = Rc::make_mut(&mut guesses).entry(input.decl(machine).name.clone());
            guess.or_insert_with(|| Literal::new(first, &machine.types));
        }
    }
    guesses
}

/// Finds what names mean in a version.
pub struct Binder<'a> {
    version: &'a Version,
    /// The names that it lacks, or whose values are not of their present types.
    unfit: BTreeSet<String>,
}

impl<'a> Binder<'a> {
    /// One that has been asked nothing.
    pub fn new(version: &'a Version) -> Self {
        let unfit = BTreeSet::new();
        Self { version, unfit }
    }

    /// A value for each field of an event.
    pub fn payload(&mut self, event: EventId, settings: &Settings) -> Vec<Value> {
        let fields = &self.version.program.machine.events[event].fields;
        let mut payload = self.version.controls.first_payloads[event.index()].clone();
        let slots = fields.iter().map(|field| (&field.decl, field.ty));
        self.assign(&Vec::from_iter(slots), settings, &mut payload);
        payload
    }

    fn inputs(&mut self, settings: &Settings, guesses: &Settings) -> Rc<[Value]> {
        let machine = &*self.version.program.machine;
        let mut inputs = self.version.controls.first_inputs.clone();
        let mut slots = Vec::new();
        for (input, value) in Supplied::held(machine).zip(&mut inputs) {
            let (decl, ty) = (input.decl(machine), input.ty(machine));
            let guess = (guesses.get(&decl.name)).filter(|_| input.default(machine).is_none());
            *value = guess.and_then(|it| self.value(it, ty)).unwrap_or(*value);
            slots.push((decl, ty));
        }
        self.assign(&slots, settings, &mut inputs);
        inputs.into()
    }

    fn assign(&mut self, slots: &[(&Decl, Type)], settings: &Settings, values: &mut [Value]) {
        for (name, literal) in settings.iter() {
            let at = position(slots.iter().map(|slot| slot.0), name);
            match at.and_then(|at| Some((at, self.value(literal, slots[at].1)?))) {
                Some((at, value)) => values[at] = value,
                None => _ = self.unfit.insert(name.clone()),
            }
        }
    }

    fn answers(&self, entry: &Entry) -> Sequences {
        let queries = &self.version.program.machine.queries;
        let bound = entry.answers.iter().filter_map(|(name, answers)| {
            let at = position(queries.iter().map(|query| &query.message.decl), name)?;
            let answers = answers.iter().map(|it| self.value(it, queries[at].ty));
            Some((Idx::from_usize(at), answers.collect::<Option<_>>()?))
        });
        Sequences(bound.collect())
    }

    fn cause(&mut self, deed: &Deed) -> Option<Cause> {
        let machine = &*self.version.program.machine;
        let (name, cause) = match deed {
            Deed::Start => return Some(Cause::Start),
            Deed::Stop => return Some(Cause::Stop),
            Deed::Tick(dt) => return Some(Cause::Tick(*dt)),
            Deed::Write(name, literal) => {
                let var = position(machine.vars.iter().map(|var| &var.decl), name);
                let var = var.filter(|&var| machine.vars[var].is_public);
                let write = |var: usize| {
                    let value = self.value(literal, machine.vars[var].ty)?;
                    Some(Cause::Write(Idx::from_usize(var), value))
                };
                (name, var.and_then(write))
            }
            Deed::EndClip(name) => {
                let clip = position(machine.clips.iter().map(|clip| &clip.decl), name);
                let end = clip.map(|clip| Signal::AnimEnd(Idx::from_usize(clip)));
                (name, end.map(Cause::Send))
            }
            Deed::Send(name, payload) => {
                let event = position(machine.events.iter().map(|event| &event.decl), name);
                let event = event.map(EventId::from_usize);
                let signal = event.map(|event| Signal::Event(event, self.payload(event, payload)));
                (name, signal.map(Cause::Send))
            }
        };
        if cause.is_none() {
            self.unfit.insert(name.clone());
        }
        cause
    }

    /// A number may change its type, but never its value.
    fn value(&self, literal: &Literal, ty: Type) -> Option<Value> {
        let types = &self.version.program.machine.types;
        match (literal, ty) {
            (Literal::Variant(name), Type::Enum(id)) => {
                let variants = types.enums[id].variants.iter();
                let at = position(variants.map(|variant| &variant.decl), name)?;
                Some(Value::Enum(id, Idx::from_usize(at)))
            }
            (&Literal::Plain(value), _) => match (value, ty) {
                (Value::Bool(_), Type::Bool)
                | (Value::Int(_), Type::Int)
                | (Value::Float(_), Type::Float)
                | (Value::Duration(_), Type::Duration)
                | (Value::Host(_), Type::Host(_)) => Some(value),
                (Value::Int(_), Type::Float) | (Value::Float(_), Type::Int) => {
                    let converted = from_number(to_number(value), ty, types);
                    (to_number(converted) == to_number(value)).then_some(converted)
                }
                _ => None,
            },
            (Literal::Variant(_), _) => None,
        }
    }
}

/// The declaration that has a name, or else says with `#[was]` that it had.
fn position<'a>(mut decls: impl Iterator<Item = &'a Decl> + Clone, name: &str) -> Option<usize> {
    let had_it = |decl: &Decl| decl.former_names.iter().any(|former| former.0 == name);
    (decls.clone().position(|decl| decl.name == name)).or_else(|| decls.position(had_it))
}
