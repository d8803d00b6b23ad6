//! The file that the studio follows, and the answer to each command.

use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;
use std::{ptr, slice};

use fsm_dsl::compile::Compilation;
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::diagram::{Options, describe};
use fsm_dsl::dot;
use fsm_dsl::render::{Style, render};

use super::export::as_test;
use super::protocol::{Command, Design, Problem, Reply, Request};
use super::run::MOST_STEPS;
use super::simulation::Simulation;
use super::watch::Watch;
use crate::console;
use crate::files::discover;
use crate::outcome::Outcome;
use crate::project::select;

/// Graphviz takes many seconds over more arrows than this, and would start again at each save.
const MOST_ARROWS: usize = 1000;
/// The most errors and warnings that the page lists.
const MOST_PROBLEMS: usize = 100;

/// What the studio holds. Every tab shows the same one.
pub struct Session {
    watch: Watch,
    /// What came of the file as it is now.
    latest: Rc<Compilation>,
    /// The chosen machine, from the last version of the file in which it could run.
    simulation: Option<Simulation>,
    /// The machine that the user asked for.
    wanted: Option<String>,
    /// When it was opened, so that a tab can tell one studio's revisions from another's.
    opened: SystemTime,
    revision: u64,
}

impl Session {
    /// Opens a file or a folder. It may have errors, but it must be there.
    pub fn open(path: &Path, machine: Option<&str>) -> Outcome<Self> {
        discover(&[path.to_owned()])?;
        let mut watch = Watch::new(path);
        let latest = watch.compile();
        if !latest.unreadable.is_empty() {
            return Err(console::fail(&latest.diagnostics, &latest.sources));
        }
        if machine.is_some() && !latest.has_errors() {
            select(slice::from_ref(&latest), machine)?;
        }
        let mut session = Self {
            watch,
            latest: Rc::new(latest),
            simulation: None,
            wanted: machine.map(ToOwned::to_owned),
            opened: SystemTime::now(),
            revision: 0,
        };
        session.set_up();
        Ok(session)
    }

    /// Carries a command out, and says how things then stand.
    pub fn answer(&mut self, request: Request) -> Reply {
        let mut reply = Reply::default();
        // From a page that shows another design, positions would name the wrong things.
        let has_positions = matches!(
            request.command,
            Command::Set { .. }
                | Command::Fill { .. }
                | Command::Send { .. }
                | Command::EndClip { .. }
                | Command::LoadTest { .. }
        );
        if !has_positions || request.revision == self.revision() {
            self.obey(request.command, &mut reply);
        }
        if self.watch.has_changed() {
            self.latest = Rc::new(self.watch.compile());
            self.set_up();
        }
        reply.revision = self.revision();
        reply.design = (request.revision != reply.revision).then(|| self.design());
        reply.view = self.simulation.as_ref().map(Simulation::view);
        reply.notice = self.notice();
        reply
    }

    /// The diagram of the simulated machine, or the reason why there is none.
    pub fn dot(&self) -> Result<String, String> {
        let simulation = self.simulation.as_ref().ok_or("there is no machine")?;
        let diagram = describe(
            &simulation.run.program.machine,
            &simulation.compilation,
            &Options::default(),
        );
        if diagram.arrows.len() > MOST_ARROWS {
            return Err(format!(
                "the studio draws at most {MOST_ARROWS} arrows; `fsm dot` has no limit"
            ));
        }
        Ok(dot::print(&diagram))
    }

    fn revision(&self) -> String {
        format!("{:?} {}", self.opened, self.revision)
    }

    fn obey(&mut self, command: Command, reply: &mut Reply) {
        let Some(simulation) = &mut self.simulation else {
            reply.has_stopped = true;
            return;
        };
        match command {
            Command::Look => {}
            Command::Step => _ = simulation.run.advance(),
            Command::Back => simulation
                .run
                .seek(simulation.run.position.saturating_sub(1)),
            Command::Leap { is_forward } => simulation.run.leap(is_forward),
            Command::Play {
                micros,
                clip_micros,
            } => reply.has_stopped = !simulation.play(micros, clip_micros),
            Command::Seek { step } => simulation.run.seek(step),
            Command::Restart { seed } => simulation.restart(&seed),
            Command::Set { input, value } => _ = simulation.set(input, value),
            Command::Fill {
                event,
                field,
                value,
            } => _ = simulation.fill(event, field, value),
            Command::Send { event } => _ = simulation.send(event),
            Command::EndClip { clip } => _ = simulation.end_clip(clip),
            Command::Load { script } => reply.refusal = simulation.load(&script).err(),
            Command::LoadTest { test } => _ = simulation.load_test(test),
            Command::Export => reply.test = Some(as_test(&simulation.run)),
            Command::Choose { machine } => {
                self.wanted = Some(machine);
                self.set_up();
            }
        }
    }

    /// Simulates the wanted machine of the latest version, if it can run.
    fn set_up(&mut self) {
        self.revision += 1;
        let programs = || self.latest.root_programs().map(|(_, program)| program);
        let wanted = programs().find(|any| Some(&any.machine.decl.name) == self.wanted.as_ref());
        // A machine that is missing from a file with errors is likely to come back.
        let is_gone = self.wanted.is_none() || !self.latest.has_errors();
        let Some(program) = wanted.or_else(|| programs().next().filter(|_| is_gone)) else {
            return;
        };
        let name = &program.machine.decl.name;
        let earlier = self
            .simulation
            .as_ref()
            .filter(|simulation| simulation.name() == name);
        let earlier = earlier.map(|simulation| &simulation.run);
        self.simulation = Some(Simulation::new(
            self.latest.clone(),
            program.clone(),
            earlier,
        ));
        self.wanted = Some(name.clone());
    }

    fn is_stale(&self) -> bool {
        (self.simulation.as_ref())
            .is_some_and(|simulation| !ptr::eq(&*simulation.compilation, &*self.latest))
    }

    fn notice(&self) -> String {
        match &self.simulation {
            None => "The file has no machine that can run yet.".to_owned(),
            Some(_) if self.is_stale() => {
                "The machine cannot run as it is saved. This is the last version that could."
                    .to_owned()
            }
            Some(simulation) if simulation.run.steps.len() >= MOST_STEPS => {
                format!(
                    "A run ends at {MOST_STEPS} steps. Restart, or go back and change something."
                )
            }
            Some(simulation) => simulation.notice.clone(),
        }
    }

    fn design(&self) -> Design {
        let shown = self
            .simulation
            .as_ref()
            .map(|simulation| &simulation.compilation);
        let programs = shown.unwrap_or(&self.latest).root_programs();
        let mut found = Vec::from_iter(&self.latest.diagnostics);
        found.sort_by_key(|found| found.code.level());
        found.truncate(MOST_PROBLEMS);
        Design {
            file: self.watch.path.display().to_string(),
            problems: found.into_iter().map(|found| self.problem(found)).collect(),
            machines: programs
                .map(|(_, program)| program.machine.decl.name.clone())
                .collect(),
            is_stale: self.is_stale(),
            outline: self.simulation.as_ref().map(Simulation::outline),
        }
    }

    fn problem(&self, found: &Diagnostic) -> Problem {
        let rendered = render(found, &self.latest.sources, Style::Plain);
        let (title, text) = rendered.split_once('\n').unwrap_or((&rendered, ""));
        Problem {
            is_error: found.is_error(),
            title: title.to_owned(),
            text: text.to_owned(),
            evidence: found.evidence.clone(),
            machine: found.machine.clone(),
        }
    }
}
