//! The running game: its [`roster`], and each [`stretch`] of an enemy that has been watched.

mod roster;
mod stretch;

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fsm_dsl::attach::{News, Orders, Report, Source};
use fsm_dsl::interpret::Instance;

use self::roster::Roster;
use self::stretch::{Reason, Stretch, Text};
use super::clock::Clock;
use super::protocol::{self, Command, Design, Following, Listed, MachineEntry};
use super::simulation::Simulation;

/// A game that is silent for this long has gone, and makes way for another.
const SILENCE: Duration = Duration::from_secs(2);
const MOST_STRETCHES: usize = 8;

/// The game that last called, and what has been seen of any.
#[derive(Default)]
pub struct Game {
    caller: Option<Caller>,
    /// The latest first. Only that one can still grow.
    stretches: VecDeque<Stretch>,
    /// The one that is shown in place of a file's machine.
    shown: Option<u64>,
    /// Whether the user has left the latest step, so that news does not move the page.
    is_held: bool,
    /// Why the watched enemy cannot be shown.
    trouble: Option<String>,
    /// Counts the changes of the text that is shown.
    pub revision: u64,
}

struct Caller {
    id: u64,
    name: String,
    heard: Instant,
    roster: Roster,
    watched: Option<u64>,
    /// The enemy that the user has picked, until the game is told.
    pick: Option<u64>,
}

impl Caller {
    fn is_running(&self, now: Instant) -> bool {
        now.saturating_duration_since(self.heard) < SILENCE
    }
}

impl Game {
    /// Takes in a report.
    pub fn hear(&mut self, report: Report, now: Instant) -> Orders {
        let is_busy = |it: &Caller| it.id != report.game && it.is_running(now);
        if let Some(name) = report
            .greeting
            .filter(|_| !self.caller.as_ref().is_some_and(is_busy))
        {
            self.end("The game was lost here.");
            self.caller = Some(Caller {
                id: report.game,
                name,
                heard: now,
                roster: Roster::default(),
                watched: None,
                pick: None,
            });
        }
        let Some(caller) = self.caller.as_mut().filter(|it| it.id == report.game) else {
            return Orders::GreetAgain;
        };
        (caller.heard, caller.watched) = (now, report.watched);
        for (enemy, offer) in report.roster {
            caller.roster.update(enemy, offer);
        }
        let orders = Orders::CarryOn(caller.pick.take());
        for news in report.news {
            if let Err(reason) = self.follow(news) {
                self.end("The studio could not follow it from here.");
                self.trouble = Some(format!("The watched enemy cannot be shown: {reason}."));
            }
        }
        orders
    }

    fn follow(&mut self, news: News) -> Result<(), String> {
        let held = self.shown.filter(|_| self.is_held);
        let open = self.stretches.front_mut().filter(|it| it.ending.is_none());
        let run = open
            .as_ref()
            .filter(|it| Some(it.id) == held)
            .map(|it| &it.simulation.run);
        let held = run.map(|run| run.first_step + run.position);
        match (news, open) {
            (
                News::Began {
                    enemy,
                    offer,
                    why,
                    source,
                    given,
                },
                _,
            ) => {
                let text = self.text(source)?;
                let instance = text.instance(&given)?;
                let enemy = (enemy, roster::label(enemy, &offer));
                self.begin(enemy, Reason::Game(why), text, instance);
            }
            (News::Steps(steps), Some(open)) => {
                open.append(&steps);
                open.settle(held);
            }
            (News::Reached(given), Some(open)) => {
                let instance = open.text.instance(&given)?;
                let difference = open.difference(&instance);
                open.settle(held);
                if let Some(how) = difference {
                    let (enemy, text) = (open.enemy.clone(), open.text.clone());
                    self.begin(enemy, Reason::Differed(how), text, instance);
                }
            }
            (News::Despawned, _) => self.end("It has despawned."),
            (_, None) => {}
        }
        Ok(())
    }

    fn text(&self, source: Arc<Source>) -> Result<Rc<Text>, String> {
        match self.stretches.iter().find(|it| it.text.source == source) {
            Some(earlier) => Ok(earlier.text.clone()),
            None => Text::new(source).map(Rc::new),
        }
    }

    fn begin(&mut self, enemy: (u64, String), reason: Reason, text: Rc<Text>, instance: Instance) {
        self.end("A later stretch follows this one.");
        self.trouble = None;
        let id = self.stretches.front().map_or(0, |latest| latest.id + 1);
        (self.stretches).push_front(Stretch::new(id, enemy, reason, text, instance));
        if !self.is_held {
            self.show(Some(id));
        }
        if self.stretches.len() > MOST_STRETCHES {
            let oldest = self
                .stretches
                .iter()
                .rposition(|it| Some(it.id) != self.shown);
            oldest.and_then(|at| self.stretches.remove(at));
        }
    }

    fn end(&mut self, why: &'static str) {
        if let Some(latest) = self.stretches.front_mut() {
            latest.ending.get_or_insert(why);
        }
    }

    fn show(&mut self, stretch: Option<u64>) {
        let text = |game: &Self| game.stretch().map(|it| Rc::as_ptr(&it.text));
        let before = text(self);
        self.shown = stretch;
        self.revision += u64::from(text(self) != before);
    }

    fn stretch(&self) -> Option<&Stretch> {
        self.stretches.iter().find(|it| Some(it.id) == self.shown)
    }

    /// The run that is shown, if it is one of the game's.
    pub fn shown(&self) -> Option<&Simulation> {
        self.stretch().map(|it| &it.simulation)
    }

    /// The same, to move about in.
    pub fn shown_mut(&mut self) -> Option<&mut Simulation> {
        let stretch = self
            .stretches
            .iter_mut()
            .find(|it| Some(it.id) == self.shown);
        stretch.map(|it| &mut it.simulation)
    }

    /// Puts the machine that is shown in a design of the files, if it is one of the game's.
    pub fn take_over(&self, design: &mut Design) {
        let Some(Stretch {
            text, simulation, ..
        }) = self.stretch()
        else {
            return;
        };
        let label = format!("{} (in the game)", text.source.machine);
        design.file.clone_from(&text.source.shown_as);
        design.outline = Some(simulation.outline(label.clone()));
        // The files may no longer be what the game runs.
        design.problems.clear();
        (design.machines).insert(
            0,
            MachineEntry {
                id: label.clone(),
                label,
            },
        );
    }

    /// Goes back to the files' machines.
    pub fn leave(&mut self) {
        self.is_held = self.caller.is_some();
        self.show(None);
    }

    fn go_live(&mut self) {
        self.is_held = false;
        self.show(self.stretches.front().map(|it| it.id));
        (self.stretches.iter_mut().take(1)).for_each(|latest| latest.settle(None));
    }

    fn is_at_end(&self) -> bool {
        (self.shown()).is_some_and(|it| it.run.position == it.run.steps.len())
    }

    /// Plays the past of the run that is shown, if it is one of the game's. It is live again once
    /// that catches up.
    pub fn drive(&mut self, clock: &mut Clock, now: Instant) {
        let was_playing = clock.reading().is_playing;
        if !self.is_at_end()
            && let Some(simulation) = self.shown_mut()
        {
            clock.drive(&mut simulation.run, now);
        }
        if self.is_at_end() {
            clock.pause();
            self.is_held &= !(was_playing && self.stretch().is_some_and(|it| it.ending.is_none()));
        }
    }

    /// Does the game's part of a command. True if that is all of it.
    pub fn obey(&mut self, command: &Command) -> Result<bool, &'static str> {
        match *command {
            Command::Watch { enemy } => {
                let caller = self.caller.as_mut().filter(|it| it.roster.has(enemy));
                caller.ok_or("That enemy has gone.")?.pick = Some(enemy);
                self.go_live();
            }
            Command::ShowStretch { stretch } => {
                let found = self.stretches.iter().find(|it| it.id == stretch);
                self.is_held = found.ok_or("That stretch has gone.")?.ending.is_some();
                match self.is_held {
                    true => self.show(Some(stretch)),
                    false => self.go_live(),
                }
            }
            Command::Live => self.go_live(),
            _ if self.shown.is_none() => return Ok(false),
            Command::Step if self.is_at_end() => self.is_held = true,
            Command::Look | Command::Play | Command::Speed { .. } | Command::Choose { .. } => {
                return Ok(false);
            }
            Command::Pause
            | Command::Step
            | Command::Back
            | Command::Leap { .. }
            | Command::Seek { .. }
            | Command::Export => {
                self.is_held = true;
                return Ok(false);
            }
            _ => return Err("Only the game can change this run."),
        }
        Ok(true)
    }

    /// Whether the page shows the present of an enemy, or could.
    pub fn following(&self, now: Instant) -> Following {
        let is_running = self.caller.as_ref().is_some_and(|it| it.is_running(now));
        match self.stretches.front() {
            Some(latest) if latest.ending.is_some() || !is_running => Following::Over,
            Some(_) if self.is_held => Following::Behind,
            Some(_) => Following::Live,
            None => Following::Over,
        }
    }

    /// What the user should know, if a game has ever called.
    pub fn notice(&self, now: Instant) -> Option<String> {
        let (caller, mut notices) = (self.caller.as_ref()?, Vec::from_iter(self.trouble.clone()));
        let open = self.stretches.front().filter(|it| it.ending.is_none());
        let watched = caller.pick.or(caller.watched);
        if let Some(stretch) = self.stretch() {
            notices.push(stretch.reason.words().1);
            notices.extend(stretch.ending.map(str::to_owned));
        }
        notices.push(String::from(match watched {
            _ if !caller.is_running(now) => "The game has gone, or does not answer.",
            None if self.stretches.is_empty() => "Pick an enemy of the game to watch.",
            Some(_) if self.trouble.is_none() && watched != open.map(|it| it.enemy.0) => {
                "Waiting for the picked enemy's next step."
            }
            _ => "",
        }));
        notices.retain(|it| !it.is_empty());
        Some(notices.join(" "))
    }

    /// What the page lists, if a game has ever called.
    pub fn reading(&self, filter: &str, now: Instant) -> Option<protocol::Game> {
        let (caller, nobody) = (self.caller.as_ref()?, Roster::default());
        let is_running = caller.is_running(now);
        let roster = if is_running { &caller.roster } else { &nobody };
        let (matching, enemies) = roster.search(filter, caller.pick.or(caller.watched));
        let stretches = self.stretches.iter().map(|stretch| Listed {
            id: stretch.id,
            label: stretch.enemy.1.clone(),
            remark: stretch.reason.words().0.to_owned(),
            is_current: self.shown == Some(stretch.id),
        });
        Some(protocol::Game {
            name: caller.name.clone(),
            is_running,
            offered: roster.count(),
            matching,
            enemies,
            stretches: stretches.collect(),
            following: self.following(now),
        })
    }
}
