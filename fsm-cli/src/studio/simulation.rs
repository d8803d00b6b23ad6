//! One machine being simulated: its run, its controls, and what the user does to them.

use std::collections::BTreeMap;
use std::rc::Rc;

use fsm_dsl::diagram::{End, Options, describe};
use fsm_dsl::dot;
use fsm_dsl::model::{EventId, Signal, Supplied, Value};
use index_vec::Idx;

use super::export::as_test;
use super::protocol::{Clip, Complaint, Outline, Place, View, Zoom};
use super::record::{Literal, Record, Settings};
use super::replay::{Binder, replay};
use super::run::{Cause, MOST_STEPS, Run};
use super::script::Source;
use super::situation::show_time;
use super::typed;
use super::version::Version;
use super::view::view;
use crate::console::counted;

/// Graphviz takes many seconds over more arrows than this, and would start again at each save.
const MOST_ARROWS: usize = 1000;

const NO_CONTROL: &str = "The machine has no such control.";

/// A machine and its run.
pub struct Simulation {
    pub version: Version,
    pub run: Run,
    /// The run that this one took the place of, and its length in words.
    replaced: Option<(Record, String)>,
    /// What has been typed for each event's fields.
    payloads: BTreeMap<String, Settings>,
    /// What came of the latest command that replaced the run.
    news: Option<&'static str>,
    has_been_touched: bool,
}

/// Why a command did nothing.
#[derive(Debug)]
pub enum Rejection {
    Command(String),
    Values(Vec<Complaint>),
}

impl From<String> for Rejection {
    fn from(reason: String) -> Self {
        Self::Command(reason)
    }
}

impl From<&str> for Rejection {
    fn from(reason: &str) -> Self {
        Self::Command(reason.to_owned())
    }
}

impl From<Complaint> for Rejection {
    fn from(complaint: Complaint) -> Self {
        Self::Values(vec![complaint])
    }
}

impl Simulation {
    /// A machine that has not started.
    pub fn new(version: Version) -> Self {
        Self {
            run: replay(&Record::default(), &version),
            version,
            replaced: None,
            payloads: BTreeMap::new(),
            news: None,
            has_been_touched: false,
        }
    }

    /// Plays the run again on another version of the machine.
    pub fn change_to(&mut self, version: Version) {
        self.run = replay(&self.run.record, &version);
        self.version = version;
        self.news = None;
    }

    /// Whether the user has yet to do anything with it.
    pub fn is_untouched(&self) -> bool {
        !self.has_been_touched && self.run.record.entries.is_empty()
    }

    /// The machine's parts. The page knows it by `id`.
    pub fn outline(&self, id: String) -> Outline {
        let Version {
            program, controls, ..
        } = &self.version;
        let clips = program.machine.clips.iter().enumerate();
        let (states, rows) = self.version.rows.outline(&program.machine);
        Outline {
            id,
            name: program.machine.decl.name.clone(),
            uses_chance: program.uses_chance,
            inputs: controls.inputs.clone(),
            events: controls.events.clone(),
            clips: (clips.filter(|(_, clip)| !clip.is_looping))
                .map(|(clip, declared)| Clip {
                    clip,
                    name: declared.decl.name.clone(),
                })
                .collect(),
            states,
            rows,
            tests: self.version.tests().map(|it| it.name.clone()).collect(),
        }
    }

    /// The run at the place that is shown.
    pub fn view(&self, zoom: Zoom) -> View {
        let (mut binder, blank) = (Binder::new(&self.version), Settings::default());
        let events = self.version.program.machine.events.iter_enumerated();
        let payloads = Vec::from_iter(events.map(|(id, event)| {
            binder.payload(id, self.payloads.get(&event.decl.name).unwrap_or(&blank))
        }));
        View {
            replaced: self.replaced.as_ref().map(|(_, length)| length.clone()),
            ..view(&self.run, &payloads, &self.version, zoom)
        }
    }

    /// The run, up to the place that is shown, as a `test` block.
    pub fn as_test(&self) -> String {
        as_test(&self.run, &self.version.compilation.sources)
    }

    /// The diagram with the states of these classes folded, or the reason why there is none.
    pub fn dot(&self, folded: &[&str]) -> Result<String, String> {
        let machine = &self.version.program.machine;
        let nodes = machine.nodes.indices();
        let options = Options {
            folded: (nodes.filter(|&node| folded.contains(&&*End::Node(node).id()))).collect(),
            ..Options::default()
        };
        let diagram = describe(machine, &self.version.compilation, &options);
        if diagram.arrows.len() > MOST_ARROWS {
            return Err(format!(
                "the studio draws at most {MOST_ARROWS} arrows; `fsm dot` has no limit"
            ));
        }
        Ok(dot::print(&diagram))
    }

    /// What the user should know about the run, in sentences.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::from_iter(self.news.map(ToOwned::to_owned));
        let failure = self.run.failures.first();
        notices.extend(failure.map(|(step, why)| format!("After step {step}, {why}.")));
        notices.extend(self.run.caveats.iter().cloned());
        if self.run.steps.len() >= MOST_STEPS {
            notices.push(format!(
                "A run ends at {MOST_STEPS} steps. Restart, or go back and change something."
            ));
        }
        notices
    }

    /// Begins again, with the inputs as they stand.
    pub fn restart(&mut self, seed: &str) -> Result<(), Rejection> {
        let seed = seed.trim().parse().map_err(|_| Complaint {
            at: Place::Seed,
            message: format!("A seed is a whole number from 0 to {}.", u64::MAX),
        })?;
        let record = Record {
            seed,
            settings: self.run.record.settings.clone(),
            ..Record::default()
        };
        self.set_aside();
        self.run = replay(&record, &self.version);
        self.touch();
        Ok(())
    }

    /// Swaps the run with the one that it replaced.
    pub fn bring_back(&mut self) -> Result<(), Rejection> {
        let (record, _) = self.replaced.take().ok_or("No run has been replaced.")?;
        self.set_aside();
        self.run = replay(&record, &self.version);
        self.touch();
        Ok(())
    }

    /// Changes an input, an answer or a var, and so replaces the steps ahead.
    pub fn set(&mut self, input: usize, text: &str) -> Result<(), Rejection> {
        let machine = &self.version.program.machine;
        let supplied = Supplied::all(machine).nth(input).ok_or(NO_CONTROL)?;
        let at = Place::Input { input };
        let value = typed::read(text, supplied.ty(machine), &machine.types)
            .map_err(|message| Complaint { at, message })?;
        self.branch();
        self.run.supply(supplied, value);
        Ok(())
    }

    /// Changes what an event's button sends.
    pub fn fill(&mut self, event: usize, field: usize, text: &str) -> Result<(), Rejection> {
        let declared = self.version.program.machine.events.get(event);
        declared
            .and_then(|it| it.fields.get(field))
            .ok_or(NO_CONTROL)?;
        self.take_field(event, field, text)?;
        Ok(())
    }

    /// Sends an event, if every part of its payload can be read.
    pub fn send(&mut self, event: usize, texts: &[String]) -> Result<(), Rejection> {
        let declared = self.version.program.machine.events.get(event);
        (declared.filter(|it| it.fields.len() == texts.len())).ok_or(NO_CONTROL)?;
        let (mut payload, mut complaints) = (Vec::new(), Vec::new());
        for (field, text) in texts.iter().enumerate() {
            match self.take_field(event, field, text) {
                Ok(value) => payload.push(value),
                Err(complaint) => complaints.push(complaint),
            }
        }
        if !complaints.is_empty() {
            return Err(Rejection::Values(complaints));
        }
        self.push(Signal::Event(EventId::from_usize(event), payload));
        Ok(())
    }

    /// Sends the end of a clip.
    pub fn end_clip(&mut self, clip: usize) -> Result<(), Rejection> {
        let mut clips = self.version.program.machine.clips.indices();
        self.push(Signal::AnimEnd(clips.nth(clip).ok_or(NO_CONTROL)?));
        Ok(())
    }

    /// Replaces the run with that of a test of the outline.
    pub fn load_test(&mut self, test: usize) -> Result<(), Rejection> {
        self.load(Source::of_test(&self.version, test).ok_or("There is no such test.")?)
    }

    /// Replaces the run with that of a script, shown at its start.
    pub fn load(&mut self, source: Source) -> Result<(), Rejection> {
        let script = source.compile(&self.version)?.script;
        if script.commands.is_empty() && script.given.is_empty() {
            return Err("There is nothing to load: this has no commands.".into());
        }
        let record = Record {
            script: Some((source, 0)),
            ..Record::default()
        };
        let is_set_aside = self.set_aside();
        self.run = replay(&record, &self.version);
        self.touch();
        self.news = Some(match is_set_aside {
            true => "Loaded. The run that it replaced can be brought back.",
            false => "Loaded. Play, step or drag along the timeline to go through it.",
        });
        Ok(())
    }

    fn take_field(&mut self, event: usize, field: usize, text: &str) -> Result<Value, Complaint> {
        let machine = &self.version.program.machine;
        let (at, declared) = (Place::Field { event, field }, &machine.events[event]);
        let field = &declared.fields[field];
        let value = typed::read(text, field.ty, &machine.types)
            .map_err(|message| Complaint { at, message })?;
        let payload = self.payloads.entry(declared.decl.name.clone()).or_default();
        let literal = Literal::new(value, &machine.types);
        Rc::make_mut(payload).insert(field.decl.name.clone(), literal);
        Ok(value)
    }

    fn push(&mut self, signal: Signal) {
        self.branch();
        self.run.push(Cause::Send(signal));
    }

    fn branch(&mut self) {
        if self.run.position < self.run.steps.len() {
            self.set_aside();
        }
        self.run.branch();
        self.touch();
    }

    fn touch(&mut self) {
        (self.has_been_touched, self.news) = (true, None);
    }

    /// Keeps the run to be brought back, unless that would push out one that is harder to make again.
    fn set_aside(&mut self) -> bool {
        let Run { record, steps, .. } = &self.run;
        let keeps_handiwork = (self.replaced.as_ref()).is_some_and(|it| !it.0.is_only_a_script());
        if record.entries.is_empty() || (keeps_handiwork && record.is_only_a_script()) {
            return false;
        }
        let time = show_time(steps.last().map_or(0, |step| step.time));
        let length = format!("{}, {time}", counted(steps.len(), "step"));
        self.replaced = Some((record.clone(), length));
        true
    }
}
