//! An unbroken part of a watched enemy's life, replayed from the game's script.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use fsm_dsl::attach::{Beginning, Source};
use fsm_dsl::compile::Compilation;
use fsm_dsl::interpret::Instance;
use fsm_dsl::model::{Script, ScriptWriter, Sequences};
use fsm_dsl::program::Program;
use fsm_dsl::source::Sources;
use fsm_dsl::{compile_script, show_situation, with_separate_clocks};

use crate::studio::run::{MOST_STEPS, Run};
use crate::studio::simulation::Simulation;
use crate::studio::version::Version;

const MINUTE: u64 = 60_000_000;
/// How far back a step that is being looked at is kept.
const LONGEST_HOLD: u64 = 10 * MINUTE;

/// The text that an enemy runs, compiled.
pub struct Text {
    pub source: Arc<Source>,
    compilation: Rc<Compilation>,
    program: Arc<Program>,
}

/// Why a stretch does not follow on from the one before.
pub enum Reason {
    Game(Beginning),
    /// How the replay differed from the game.
    Differed(String),
}

/// A run that only the game adds to.
pub struct Stretch {
    pub id: u64,
    /// The enemy, and what it is called.
    pub enemy: (u64, String),
    pub reason: Reason,
    pub text: Rc<Text>,
    pub simulation: Simulation,
    /// Why it has ended, if it has.
    pub ending: Option<&'static str>,
    /// Why the steps since the last check could not be replayed.
    failure: Option<String>,
}

impl Text {
    /// Compiles what the game sent.
    pub fn new(source: Arc<Source>) -> Result<Self, String> {
        let compilation = source.compile();
        let machine = compilation.machine_named(&source.machine);
        let program = machine.and_then(|it| compilation.programs[it].clone());
        let mut program =
            program.ok_or_else(|| format!("`{}` does not compile", source.machine))?;
        if source.has_separate_clocks {
            program = with_separate_clocks(&program, &compilation.sources);
        }
        Ok(Self {
            source,
            compilation: Rc::new(compilation),
            program,
        })
    }

    fn script(&self, text: &str) -> Result<(Script, Sources), String> {
        let mut sources = self.compilation.sources.clone();
        match compile_script(&self.program.machine, &mut sources, "game", text) {
            Ok(script) => Ok((script, sources)),
            Err(errors) => Err(errors[0].title.clone()),
        }
    }

    /// The machine in the situation that is given.
    pub fn instance(&self, given: &str) -> Result<Instance, String> {
        Instance::given(&self.program, &self.script(given)?.0).map_err(|error| error.title)
    }

    /// A run that begins with it.
    pub fn simulation(&self, instance: Instance) -> Simulation {
        let version = Version::new(self.compilation.clone(), self.program.clone());
        let inputs = version.controls.first_inputs[..].into();
        let mut simulation = Simulation::new(version);
        simulation.run = Run::new(self.program.clone(), instance, inputs);
        simulation
    }
}

impl Reason {
    /// A few words for the list, and a sentence for above the diagram.
    pub fn words(&self) -> (&'static str, String) {
        let (remark, sentence) = match self {
            Self::Game(Beginning::Picked) => ("when picked", ""),
            Self::Game(Beginning::Replaced) => (
                "after a load",
                "This begins where the game loaded or replaced the machine.",
            ),
            Self::Game(Beginning::Edited) => {
                ("after an edit", "This begins where an edit took effect.")
            }
            Self::Game(Beginning::Gap) => (
                "after a gap",
                "The studio fell behind, so the game dropped the steps before this.",
            ),
            Self::Differed(how) => {
                let sentence = format!("The replay before this differed from the game: {how}.");
                return ("after a difference", sentence);
            }
        };
        (remark, sentence.to_owned())
    }
}

impl Stretch {
    /// One of no steps.
    pub fn new(
        id: u64,
        enemy: (u64, String),
        reason: Reason,
        text: Rc<Text>,
        instance: Instance,
    ) -> Self {
        Self {
            id,
            enemy,
            reason,
            simulation: text.simulation(instance),
            text,
            ending: None,
            failure: None,
        }
    }

    /// Replays more steps, and shows the last.
    pub fn append(&mut self, steps: &str) {
        if self.failure.is_some() {
            return;
        }
        let run = &mut self.simulation.run;
        // The game sets only what has changed, and a script must set everything.
        let mut script = ScriptWriter::new(&self.text.program.machine);
        if let Some(last) = run.steps.last() {
            script.set(&last.inputs, &Sequences::default());
        }
        match self.text.script(&format!("{}\n{steps}", script.text())) {
            Ok((script, sources)) => run.append(&script, &sources),
            Err(reason) => self.failure = Some(reason),
        }
    }

    /// How the end of the replay differs from the game's machine, if it does.
    pub fn difference(&mut self, game: &Instance) -> Option<String> {
        let run = &mut self.simulation.run;
        run.seek(run.steps.len());
        if self.failure.is_some() || run.instance == *game {
            return self.failure.clone();
        }
        // Storage that no active state owns may differ, and is not shown.
        let sources = &self.text.compilation.sources;
        let [ours, theirs] =
            [&run.instance, game].map(|it| show_situation(&run.program, sources, it));
        let [ours, theirs] = [&ours, &theirs].map(|it| BTreeSet::from_iter(it.lines()));
        let only = |one: &BTreeSet<&str>, other| {
            let facts = one
                .difference(other)
                .map(|it| it.trim_start_matches("given "));
            Vec::from_iter(facts).join(", ")
        };
        (ours != theirs).then(|| {
            let (ours, theirs) = (only(&ours, &theirs), only(&theirs, &ours));
            format!("it came to “{ours}”, and the game to “{theirs}”")
        })
    }

    /// Forgets what is over a minute old, unless the step that is `held` is. Then shows that step.
    pub fn settle(&mut self, held: Option<usize>) {
        let run = &mut self.simulation.run;
        let end = run.time_at(run.steps.len());
        let older_than = |age| run.steps.partition_point(|step| end - step.time > age);
        let spared = held.map_or(usize::MAX, |step| step.saturating_sub(run.first_step));
        let dropped = spared.clamp(older_than(LONGEST_HOLD), older_than(MINUTE));
        run.keep_last(
            (run.steps.len() - dropped).min(MOST_STEPS / 2),
            &self.text.compilation.sources,
        );
        run.seek_step(held.unwrap_or(usize::MAX));
    }
}
