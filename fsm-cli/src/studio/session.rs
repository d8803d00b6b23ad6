//! The files that the studio follows, a run for each machine, and the answer to each command.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use super::catalog::{Catalog, MachineKey};
use super::clock::Clock;
use super::game::Game;
use super::protocol::{Command, Design, Following, MachineEntry, Problem, Reply, Request};
use super::renames::Renames;
use super::script::Source;
use super::simulation::{Rejection, Simulation};
use super::version::Version;
use super::watch::Watch;
use crate::console;
use crate::files::discover;
use crate::outcome::Outcome;
use crate::project::{Project, select};

const NO_MACHINE: &str = "There is no machine that can run yet.";
const NO_GAME: &str = "Waiting for a game that calls `fsm_runtime::studio::connect()`.";

/// What the studio holds. Every tab shows the same one.
pub struct Session {
    watch: Watch,
    catalog: Catalog,
    renames: Renames,
    /// Each machine that has been shown. One is brought up to date when it is chosen.
    simulations: BTreeMap<MachineKey, Simulation>,
    chosen: Option<MachineKey>,
    /// The name of the machine to show first.
    wanted: Option<String>,
    /// It has the page whenever it has something to show.
    pub game: Game,
    clock: Clock,
    /// When it was opened, so that a tab can tell one studio's revisions from another's.
    opened: SystemTime,
    revision: u64,
}

impl Session {
    /// Opens a file or a folder. It may have errors, but it must be there.
    pub fn open(path: &Path, machine: Option<&str>) -> Outcome<Self> {
        discover(&[path.to_owned()])?;
        let mut watch = Watch::new(path);
        let project = watch.compile();
        let compilations = &project.compilations;
        if let Some(unread) = compilations.iter().find(|it| !it.unreadable.is_empty()) {
            return Err(console::fail(&unread.diagnostics, &unread.sources));
        }
        if machine.is_some() && !compilations.iter().any(|it| it.has_errors()) {
            select(compilations, machine)?;
        }
        Ok(Self::new(watch, project, machine))
    }

    /// One that only waits for a game.
    pub fn without_files() -> Self {
        let compilations = Vec::new();
        Self::new(Watch::new(Path::new("")), Project { compilations }, None)
    }

    fn new(watch: Watch, project: Project, machine: Option<&str>) -> Self {
        let mut session = Self {
            watch,
            catalog: Catalog::new(project),
            renames: Renames::default(),
            simulations: BTreeMap::new(),
            chosen: None,
            wanted: machine.map(ToOwned::to_owned),
            game: Game::default(),
            clock: Clock::new(),
            opened: SystemTime::now(),
            revision: 0,
        };
        session.show_latest();
        session
    }

    /// Lets time pass up to `now`, carries a command out, and says how things then stand.
    pub fn answer(&mut self, request: Request, now: Instant) -> Reply {
        match (self.chosen.as_ref()).and_then(|key| self.simulations.get_mut(key)) {
            _ if self.game.shown().is_some() => self.game.drive(&mut self.clock, now),
            Some(simulation) => self.clock.drive(&mut simulation.run, now),
            None => self.clock.pause(),
        }
        let outcome = match request.command.has_positions() && request.revision != self.revision() {
            true => Err("The machine has just changed, so that was not done.".into()),
            false => self.obey(request.command, now),
        };
        if self.watch.has_changed(now) {
            self.follow_save();
        }
        let (test, complaints, refusal) = match outcome {
            Ok(test) => (test, Vec::new(), None),
            Err(Rejection::Values(complaints)) => (None, complaints, None),
            Err(Rejection::Command(reason)) => (None, Vec::new(), Some(reason)),
        };
        let (revision, mut clock) = (self.revision(), self.clock.reading());
        clock.is_playing |= self.game.following(now) == Following::Live;
        Reply {
            design: (request.revision != revision).then(|| self.design()),
            revision,
            view: self.shown().map(|it| it.view(request.zoom)),
            clock,
            game: self.game.reading(&request.filter, now),
            notice: self.notice(now),
            complaints,
            refusal,
            test,
        }
    }

    /// The diagram of the chosen machine with these classes folded, or the reason why there is none.
    pub fn dot(&self, folded: &[&str]) -> Result<String, String> {
        self.shown().ok_or("there is no machine")?.dot(folded)
    }

    fn shown(&self) -> Option<&Simulation> {
        (self.game.shown()).or_else(|| self.simulations.get(self.chosen.as_ref()?))
    }

    fn revision(&self) -> String {
        format!("{:?} {} {}", self.opened, self.revision, self.game.revision)
    }

    /// Gives the run as a test, if that was the command.
    fn obey(&mut self, command: Command, now: Instant) -> Result<Option<String>, Rejection> {
        let (pauses, is_touch) = (command.pauses(), command.is_touch());
        if self.game.obey(&command)? {
            self.clock.pause();
            return Ok(None);
        }
        let simulation = (self.chosen.as_ref()).and_then(|key| self.simulations.get_mut(key));
        let simulation = self.game.shown_mut().or(simulation);
        let was_untouched = simulation.as_ref().is_some_and(|it| it.is_untouched());
        let simulation = simulation.ok_or(NO_MACHINE);
        let mut test = None;
        match command {
            Command::Look | Command::Pause => {}
            Command::Watch { .. } | Command::ShowStretch { .. } | Command::Live => {}
            Command::Play => simulation.map(|_| self.clock.play(now))?,
            Command::Speed { speed } => self.clock.set_speed(speed),
            Command::ClipLength { seconds } => self.clock.set_clip_length(seconds),
            Command::Step => _ = simulation?.run.advance(self.clock.clip_micros),
            Command::Back => simulation?.run.retreat(),
            Command::Leap { is_forward } => simulation?.run.leap(is_forward),
            Command::Seek { step } => simulation?.run.seek_step(step),
            Command::Export => test = Some(simulation?.as_test()),
            Command::Restart { seed } => simulation?.restart(&seed)?,
            Command::BringBack => simulation?.bring_back()?,
            Command::Set { input, text } => simulation?.set(input, &text)?,
            Command::Fill { event, field, text } => simulation?.fill(event, field, &text)?,
            Command::Send { event, payload } => simulation?.send(event, &payload)?,
            Command::EndClip { clip } => simulation?.end_clip(clip)?,
            Command::LoadTest { test } => simulation?.load_test(test)?,
            Command::Load { script } => {
                let (source, name) = Source::of_text(&script)?;
                self.load(self.machine_for(name.as_deref())?, source)?;
            }
            Command::LoadEvidence { problem } => {
                let evidence = (self.catalog.problems.get(problem)).and_then(|it| it.1.clone());
                let (script, key) = evidence.ok_or("There is no such evidence.")?;
                self.load(key, Source::Commands(script))?;
            }
            Command::Choose { machine } => {
                let key = self.offered().into_iter().find(|key| key.id() == machine);
                self.choose(key.cloned().ok_or("There is no such machine.")?);
                self.game.leave();
            }
        }
        if pauses {
            self.clock.pause();
        } else if is_touch && was_untouched {
            // So that the enemy is seen to react.
            self.clock.play(now);
        }
        Ok(test)
    }

    /// The machine that a test for `name` means: the nearest to the one that is shown.
    fn machine_for(&self, name: Option<&str>) -> Result<MachineKey, String> {
        let shown = self.chosen.as_ref().ok_or(NO_MACHINE)?;
        let name = name.unwrap_or(&shown.name);
        let mut keys = self.offered();
        keys.retain(|key| key.name == name);
        let distance = |key: &MachineKey| {
            let is_elsewhere = key.file.parent() != shown.file.parent();
            (is_elsewhere, key.file != shown.file)
        };
        let least = keys.iter().map(|key| distance(key)).min();
        keys.retain(|key| Some(distance(key)) == least);
        match keys[..] {
            [key] => Ok(key.clone()),
            [] => Err(format!(
                "This test is for `{name}`, and no machine of that name can run here."
            )),
            _ => Err(format!(
                "Several machines are called `{name}`. Choose one, then load the test."
            )),
        }
    }

    /// Loads a script on a machine, and shows that one if it is accepted.
    fn load(&mut self, key: MachineKey, source: Source) -> Result<(), Rejection> {
        self.update(&key).ok_or(NO_MACHINE)?.load(source)?;
        if self.chosen.as_ref() != Some(&key) {
            self.choose(key);
        }
        Ok(())
    }

    fn choose(&mut self, key: MachineKey) {
        self.revision += 1;
        self.update(&key);
        self.chosen = Some(key);
    }

    /// A machine's simulation, on the latest version of it that can run.
    fn update(&mut self, key: &MachineKey) -> Option<&mut Simulation> {
        if let Some(listing) = self.catalog.find(key).filter(|_| !self.is_current(key))
            && let Some(program) = &listing.program
        {
            let version = Version::new(listing.compilation.clone(), program.clone());
            match self.simulations.get_mut(key) {
                Some(simulation) => simulation.change_to(version),
                None => {
                    _ = self
                        .simulations
                        .insert(key.clone(), Simulation::new(version))
                }
            }
        }
        self.simulations.get_mut(key)
    }

    fn is_current(&self, key: &MachineKey) -> bool {
        let both = self.catalog.find(key).zip(self.simulations.get(key));
        both.is_some_and(|(saved, it)| Rc::ptr_eq(&saved.compilation, &it.version.compilation))
    }

    fn follow_save(&mut self) {
        self.renames.remember(&self.catalog);
        self.catalog = Catalog::new(self.watch.compile());
        for old in Vec::from_iter(self.simulations.keys().cloned()) {
            let is_free = |key: &MachineKey| !self.simulations.contains_key(key);
            if let Some(new) = self.renames.follow(&old, &self.catalog, is_free)
                && let Some(simulation) = self.simulations.remove(&old)
            {
                self.simulations.insert(new.clone(), simulation);
                if self.chosen == Some(old) {
                    self.chosen = Some(new);
                }
            }
        }
        self.show_latest();
    }

    /// Only the user leaves a machine that has been shown, since one that is gone often comes back.
    fn show_latest(&mut self) {
        let mut runnable = self.catalog.runnable();
        let is_awaited = self.wanted.is_some() && self.catalog.has_errors();
        let key = (self.chosen.as_ref())
            .or((runnable.clone()).find(|key| Some(&key.name) == self.wanted.as_ref()))
            .or(runnable.next().filter(|_| !is_awaited))
            .cloned();
        drop(runnable);
        match key {
            Some(key) => self.choose(key),
            None => self.revision += 1,
        }
    }

    /// The machines that can run, and those that could and are shown or have a run.
    fn offered(&self) -> Vec<&MachineKey> {
        let mut keys = Vec::from_iter(self.catalog.runnable());
        for (key, simulation) in &self.simulations {
            let is_kept = !simulation.is_untouched() || self.chosen.as_ref() == Some(key);
            if is_kept && !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys.sort_by_key(|key| (key.file.parent(), &key.file));
        keys
    }

    fn is_stale(&self) -> bool {
        self.game.shown().is_none()
            && (self.chosen.as_ref()).is_some_and(|key| !self.is_current(key))
    }

    fn notice(&self, now: Instant) -> String {
        let Some(simulation) = self.shown().filter(|_| self.game.shown().is_none()) else {
            let nothing = if self.watch.has_files() {
                NO_MACHINE
            } else {
                NO_GAME
            };
            return self.game.notice(now).unwrap_or_else(|| nothing.to_owned());
        };
        let stale = "The machine cannot run as it is saved. This is the last version that could.";
        let mut sentences = Vec::from_iter(self.is_stale().then(|| stale.to_owned()));
        sentences.extend(simulation.notices());
        sentences.join(" ")
    }

    fn design(&self) -> Design {
        let offered = self.offered();
        let entry = |key: &&MachineKey| MachineEntry {
            id: key.id(),
            label: match offered.iter().filter(|any| any.name == key.name).count() {
                1 => key.name.clone(),
                _ => key.in_full(&self.watch.path),
            },
        };
        let problems = self.catalog.problems.iter().map(|it| it.0.clone());
        let shown = self.chosen.as_ref().zip(self.shown());
        let mut design = Design {
            file: self.watch.path.display().to_string(),
            problems: problems.chain(self.absence()).collect(),
            machines: offered.iter().map(entry).collect(),
            is_stale: self.is_stale(),
            outline: shown.map(|(key, simulation)| simulation.outline(key.id())),
        };
        self.game.take_over(&mut design);
        design
    }

    /// The compiler has nothing to say of a file that is empty, or no longer in the folder.
    fn absence(&self) -> Option<Problem> {
        let key = (self.chosen.as_ref()).filter(|key| self.catalog.find(key).is_none())?;
        Some(Problem {
            is_error: true,
            title: format!("error: `{}` is gone", key.name),
            place: key.file.display().to_string(),
            text: "Its run is kept, and is played again when it comes back.".to_owned(),
            has_evidence: false,
        })
    }
}
