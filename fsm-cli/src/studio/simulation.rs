//! One machine being simulated: its run, its controls, and what the user does to them.

use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::compile::Compilation;
use fsm_dsl::compile_script;
use fsm_dsl::model::{Script, Signal, Supplied, Test, Value};
use fsm_dsl::program::Program;
use fsm_dsl::render::{Style, render_all};
use fsm_dsl::source::Sources;
use index_vec::Idx;

use super::controls::Controls;
use super::migrate::migrate;
use super::protocol::{Clip, Outline, View};
use super::run::{Cause, Run};
use super::situation::from_number;
use super::thresholds::Thresholds;
use super::timeline::Rows;
use super::view::view;

/// A machine and its run.
pub struct Simulation {
    /// What the machine is from. The file may have changed since.
    pub compilation: Rc<Compilation>,
    pub run: Run,
    /// What the user should know about this run.
    pub notice: String,
    thresholds: Thresholds,
    controls: Controls,
    rows: Rows,
    payloads: Vec<Vec<Value>>,
    /// Microseconds that were played and that no step has used yet.
    spare_time: u64,
}

impl Simulation {
    /// Sets a machine up, and plays on it the run of its earlier version if there is one.
    pub fn new(compilation: Rc<Compilation>, program: Arc<Program>, earlier: Option<&Run>) -> Self {
        let thresholds = Thresholds::new(&program.machine, &compilation.sources);
        let controls = Controls::new(&program, &thresholds);
        let run = match earlier {
            Some(earlier) => migrate(earlier, program, &controls),
            None => Run::new(program, 0, controls.first_inputs[..].into()),
        };
        let notice = match earlier.map_or(0, |earlier| earlier.steps.len() - run.steps.len()) {
            0 => String::new(),
            _ => "The run has lost the sends of events and clips, or the writes to vars, that are gone.".to_owned(),
        };
        Self {
            compilation,
            rows: Rows::new(&run.program.machine),
            run,
            notice,
            thresholds,
            payloads: controls.first_payloads.clone(),
            controls,
            spare_time: 0,
        }
    }

    /// The machine's name.
    pub fn name(&self) -> &str {
        &self.run.program.machine.decl.name
    }

    /// The machine's parts.
    pub fn outline(&self) -> Outline {
        let machine = &self.run.program.machine;
        let clips = machine.clips.iter().enumerate();
        let (states, rows) = self.rows.outline(machine);
        Outline {
            name: self.name().to_owned(),
            uses_chance: self.run.program.uses_chance,
            inputs: self.controls.inputs.clone(),
            events: self.controls.events.clone(),
            clips: (clips.filter(|(_, clip)| !clip.is_looping))
                .map(|(clip, declared)| Clip {
                    clip,
                    name: declared.decl.name.clone(),
                })
                .collect(),
            states,
            rows,
            tests: self.tests().map(|test| test.name.clone()).collect(),
        }
    }

    /// The run at the place that is shown.
    pub fn view(&self) -> View {
        let sources = &self.compilation.sources;
        view(
            &self.run,
            &self.payloads,
            &self.thresholds,
            &self.rows,
            sources,
        )
    }

    /// Lets time pass, and ends each clip that has lasted `clip_micros`. False at the end of what was
    /// recorded, and when the run is full.
    pub fn play(&mut self, micros: u32, clip_micros: Option<u64>) -> bool {
        let run = &mut self.run;
        self.spare_time += u64::from(micros);
        loop {
            let recorded = run.steps.get(run.position).map(|step| step.cause.dt());
            let dt = recorded.unwrap_or(Cause::TICK.dt());
            let Some(rest) = self.spare_time.checked_sub(dt) else {
                return true;
            };
            self.spare_time = rest;
            if !run.advance() || (recorded.is_some() && run.position == run.steps.len()) {
                self.spare_time = 0;
                return false;
            }
            let (None, Some(length)) = (recorded, clip_micros) else {
                continue;
            };
            for playing @ (clip, start) in run.clips().to_vec() {
                // The end of one layer's clip may have replaced another's.
                if run.time() - start >= length && run.clips().contains(&playing) {
                    run.push(Cause::Send(Signal::AnimEnd(clip)));
                }
            }
        }
    }

    /// Begins again, with the inputs as they stand.
    pub fn restart(&mut self, seed: &str) {
        let Ok(seed) = seed.trim().parse() else {
            self.notice = format!("A seed is a whole number from 0 to {}.", u64::MAX);
            return;
        };
        self.run = Run::new(self.run.program.clone(), seed, self.run.inputs.clone());
        self.notice.clear();
    }

    /// Changes an input, an answer or a var, if there is such a one, and so forgets the steps ahead.
    pub fn set(&mut self, input: usize, number: f64) -> Option<()> {
        let machine = &self.run.program.machine;
        let supplied = Supplied::all(machine).nth(input)?;
        let value = from_number(number, supplied.ty(machine), &machine.types);
        self.branch();
        self.run.supply(supplied, value);
        Some(())
    }

    /// Changes what an event's button sends, if there is such a field.
    pub fn fill(&mut self, event: usize, field: usize, number: f64) -> Option<()> {
        let machine = &self.run.program.machine;
        let ty = machine.events.raw.get(event)?.fields.get(field)?.ty;
        self.payloads[event][field] = from_number(number, ty, &machine.types);
        Some(())
    }

    /// Sends an event, if there is such a one.
    pub fn send(&mut self, event: usize) -> Option<()> {
        let payload = self.payloads.get(event)?.clone();
        self.push(Signal::Event(Idx::from_usize(event), payload));
        Some(())
    }

    /// Sends the end of a clip, if there is such a one.
    pub fn end_clip(&mut self, clip: usize) -> Option<()> {
        let clip = self.run.program.machine.clips.indices().nth(clip)?;
        self.push(Signal::AnimEnd(clip));
        Some(())
    }

    /// Replaces the run with that of a script, or of a whole `test` block.
    pub fn load(&mut self, text: &str) -> Result<(), String> {
        let mut sources = self.compilation.sources.clone();
        let machine = &self.run.program.machine;
        let script = compile_script(machine, &mut sources, "script", script_in(text))
            .map_err(|errors| render_all(&errors, &sources, Style::Plain))?;
        self.replay(&script, &sources);
        Ok(())
    }

    /// Replaces the run with that of a test of the outline, if there is such a one.
    pub fn load_test(&mut self, test: usize) -> Option<()> {
        let script = self.tests().nth(test)?.script.clone();
        self.replay(&script, &self.compilation.clone().sources);
        Some(())
    }

    fn tests(&self) -> impl Iterator<Item = &Test> {
        let unit = &self.compilation.unit;
        (unit.tests.iter()).filter(|test| unit.machines[test.machine].decl.name == self.name())
    }

    fn replay(&mut self, script: &Script, sources: &Sources) {
        let (run, failure) = Run::of_script(&self.run.program, script);
        self.notice = match failure {
            None => "Loaded. Play, step or drag along the timeline to go through it.".to_owned(),
            Some((step, failure)) => format!(
                "Loaded. After step {step}, “{}” does not hold: {}",
                sources.text(failure.primary.span),
                failure.primary.text
            ),
        };
        self.run = run;
    }

    fn push(&mut self, signal: Signal) {
        self.branch();
        self.run.push(Cause::Send(signal));
    }

    fn branch(&mut self) {
        self.run.branch();
        self.notice.clear();
    }
}

/// The body of a `test` block, or else the whole text. No command holds a brace.
fn script_in(text: &str) -> &str {
    let block = text.trim().strip_prefix("test \"").and_then(|rest| {
        let (_, after_name) = rest.split_once("\" for ")?;
        after_name.split_once('{')?.1.strip_suffix('}')
    });
    block.unwrap_or(text)
}
