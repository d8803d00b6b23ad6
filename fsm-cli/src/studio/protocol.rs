//! What the page and the server say to each other; `page/protocol.d.ts` is the other side.
//!
//! Things are known by their position in the [`Outline`]. A value comes from the page as text.
//! Steps are numbered from the start of the run, even if the oldest have been dropped.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// What the page sends.
#[derive(Deserialize)]
pub struct Request {
    /// The [`Reply::revision`] that the page shows.
    pub revision: String,
    pub command: Command,
    #[serde(flatten)]
    pub zoom: Zoom,
    /// Words that each listed enemy of the game must have.
    #[serde(default)]
    pub filter: String,
}

/// What one tab's timeline shows.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Zoom {
    /// `None` for the whole run.
    pub window: Option<Window>,
    /// How many parts of it can be told apart.
    pub slices: Option<f64>,
}

/// A stretch of steps. Zooming may leave it anywhere, and between two steps.
#[derive(Clone, Copy, Deserialize)]
pub struct Window {
    pub from: f64,
    pub to: f64,
}

/// What the user did.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Look,
    Step,
    Back,
    /// To the next step that moves, or the one before.
    Leap {
        is_forward: bool,
    },
    Play,
    Pause,
    Speed {
        speed: f64,
    },
    /// How long a clip lasts, if it is to end by itself.
    ClipLength {
        seconds: Option<f64>,
    },
    Seek {
        step: usize,
    },
    Restart {
        seed: String,
    },
    Choose {
        machine: String,
    },
    Set {
        input: usize,
        text: String,
    },
    Fill {
        event: usize,
        field: usize,
        text: String,
    },
    Send {
        event: usize,
        payload: Vec<String>,
    },
    EndClip {
        clip: usize,
    },
    Load {
        script: String,
    },
    LoadTest {
        test: usize,
    },
    LoadEvidence {
        problem: usize,
    },
    BringBack,
    Export,
    Watch {
        enemy: u64,
    },
    ShowStretch {
        stretch: u64,
    },
    Live,
}

impl Command {
    /// Whether it would name the wrong thing, coming from a page that shows another design.
    pub fn has_positions(&self) -> bool {
        use Command::*;
        self.is_touch() || matches!(self, Fill { .. } | LoadTest { .. } | LoadEvidence { .. })
    }

    /// Whether it stands in for the game.
    pub fn is_touch(&self) -> bool {
        use Command::*;
        matches!(self, Set { .. } | Send { .. } | EndClip { .. })
    }

    /// Whether it stops the clock.
    pub fn pauses(&self) -> bool {
        use Command::*;
        let is_aside = matches!(self, Look | Fill { .. } | Speed { .. } | ClipLength { .. });
        !(is_aside || self.is_touch() || matches!(self, Play))
    }
}

/// What the server answers.
#[derive(Serialize)]
pub struct Reply {
    /// Changes whenever the design does.
    pub revision: String,
    /// Left out if the page has it.
    pub design: Option<Design>,
    /// `None` until the file has had a machine that can run.
    pub view: Option<View>,
    pub clock: Clock,
    /// What to tell the user about the run.
    pub notice: String,
    pub complaints: Vec<Complaint>,
    /// Why the command did nothing.
    pub refusal: Option<String>,
    /// The run as a test, if that was asked for.
    pub test: Option<String>,
    /// `None` until a game has called.
    pub game: Option<Game>,
}

/// The game that last called.
#[derive(Serialize)]
pub struct Game {
    pub name: String,
    pub is_running: bool,
    pub offered: usize,
    /// How many pass the filter. `enemies` has the first of those.
    pub matching: usize,
    pub enemies: Vec<Listed>,
    /// The unbroken stretches that have been watched, latest first.
    pub stretches: Vec<Listed>,
    pub following: Following,
}

/// An enemy, or a stretch of one.
#[derive(Serialize)]
pub struct Listed {
    pub id: u64,
    pub label: String,
    pub remark: String,
    pub is_current: bool,
}

/// Whether the page shows what an enemy is doing now, or could.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Following {
    Live,
    Behind,
    Over,
}

/// Whether time passes, and how.
#[derive(Serialize)]
pub struct Clock {
    pub is_playing: bool,
    pub speed: f64,
    pub clip_seconds: Option<f64>,
}

/// Why what was typed in a box was not taken.
#[derive(Debug, Serialize)]
pub struct Complaint {
    #[serde(flatten)]
    pub at: Place,
    pub message: String,
}

/// A box on the page.
#[derive(Debug, Serialize)]
#[serde(tag = "at", rename_all = "snake_case")]
pub enum Place {
    Input { input: usize },
    Field { event: usize, field: usize },
    Seed,
}

/// What changes only with the file, or with the choice of machine.
#[derive(Serialize)]
pub struct Design {
    pub file: String,
    pub problems: Vec<Problem>,
    pub machines: Vec<MachineEntry>,
    /// Whether the outline is from an earlier version than the saved one.
    pub is_stale: bool,
    pub outline: Option<Outline>,
}

/// A machine in the menu.
#[derive(Serialize)]
pub struct MachineEntry {
    pub id: String,
    pub label: String,
}

/// An error or a warning.
#[derive(Clone, Serialize)]
pub struct Problem {
    pub is_error: bool,
    pub title: String,
    /// Its file and line.
    pub place: String,
    pub text: String,
    pub has_evidence: bool,
}

/// The parts of a machine.
#[derive(Serialize)]
pub struct Outline {
    pub id: String,
    pub name: String,
    pub uses_chance: bool,
    /// The inputs, then the queries, then the `pub var`s.
    pub inputs: Vec<Control>,
    pub events: Vec<Event>,
    /// The clips that have an end.
    pub clips: Vec<Clip>,
    pub states: Vec<State>,
    /// The rows of the timeline: a region's name where its rows begin, and otherwise nothing.
    pub rows: Vec<String>,
    pub tests: Vec<String>,
}

/// The button of an event, and the controls of its payload.
#[derive(Clone, Serialize)]
pub struct Event {
    pub name: String,
    pub doc: String,
    pub fields: Vec<Control>,
}

/// The button that ends a clip.
#[derive(Serialize)]
pub struct Clip {
    pub clip: usize,
    pub name: String,
}

/// A state on the timeline.
#[derive(Serialize)]
pub struct State {
    pub name: String,
    pub row: usize,
}

/// What sets an input, an answer, a `pub var` or a field of a payload.
#[derive(Clone, Serialize)]
pub struct Control {
    pub name: String,
    pub doc: String,
    #[serde(flatten)]
    pub widget: Widget,
}

/// What a [`Control`] looks like.
#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Widget {
    Switch,
    Opaque,
    Menu {
        options: Vec<String>,
    },
    Slider {
        min: f64,
        max: f64,
        step: f64,
        unit: &'static str,
    },
}

/// The run, at the step that is shown.
#[derive(Serialize)]
pub struct View {
    pub step: usize,
    pub first_step: usize,
    pub steps: usize,
    pub seconds: f64,
    /// Text, since JavaScript's numbers do not hold every seed.
    pub seed: String,
    pub is_done: bool,
    /// The length of the run that can be brought back.
    pub replaced: Option<String>,
    /// The diagram's classes of the active states and regions, and of the waits that sequences are at.
    pub active: Vec<String>,
    /// The diagram's classes of the rules and arms to light up.
    pub fired: Vec<String>,
    /// The diagram's classes of the states that the latest move entered.
    pub entered: Vec<String>,
    /// The clips whose ends have yet to be sent: at most one of each layer.
    pub clips: Vec<usize>,
    pub inputs: Vec<Reading>,
    pub payloads: Vec<Vec<Reading>>,
    pub values: Vec<Named>,
    pub rules: Vec<StateRules>,
    pub log: Vec<Entry>,
    /// What is older than the log, in a sentence.
    pub log_omitted: String,
    pub timeline: Timeline,
}

/// A window on the run, by steps.
#[derive(Default, Serialize)]
pub struct Timeline {
    pub from: usize,
    pub to: usize,
    /// One of [`Outline::states`], the steps from which and up to which it was active, and the seconds.
    pub visits: Vec<(usize, usize, usize, f64)>,
    pub flurries: Vec<Flurry>,
    /// The step and the name of each send.
    pub sends: Vec<(usize, String)>,
    /// The steps at which round times are reached.
    pub times: Vec<(usize, String)>,
    /// The steps after which an `expect` does not hold.
    pub failures: Vec<(usize, String)>,
}

/// Visits in a row that are too short to be told apart.
#[derive(Serialize)]
pub struct Flurry {
    pub row: usize,
    pub from: usize,
    pub to: usize,
    pub visits: usize,
    pub states: BTreeSet<usize>,
}

/// Where a control stands.
#[derive(Serialize)]
pub struct Reading {
    pub text: String,
    /// A bool as 0 or 1, a variant as its position, and a duration in seconds.
    pub value: f64,
    pub marks: Vec<Mark>,
}

/// A value at which a comparison changes its answer.
#[derive(Serialize)]
pub struct Mark {
    pub at: f64,
    pub text: String,
    pub why: String,
}

/// A latch, var, param, let, cooldown, clock or wait.
#[derive(Serialize)]
pub struct Named {
    pub kind: &'static str,
    pub name: String,
    pub value: String,
}

/// The rules of an active state.
#[derive(Serialize)]
pub struct StateRules {
    pub state: String,
    pub rules: Vec<Reason>,
}

/// A rule, and why it fires or does not.
#[derive(Serialize)]
pub struct Reason {
    /// Its class in the diagram.
    pub id: String,
    pub text: String,
    pub status: Status,
    pub why: String,
}

/// What a rule does on the next tick.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Fires,
    Holds,
    Waits,
}

/// A step in the log.
#[derive(Serialize)]
pub struct Entry {
    pub step: usize,
    pub seconds: f64,
    pub lines: Vec<Line>,
}

/// Something that happened.
#[derive(Serialize)]
pub struct Line {
    /// `send`, `set`, `ask`, `take`, `move`, `call` or `play`; or `more`, for what is not listed.
    pub kind: &'static str,
    pub text: String,
    /// The rule behind a move, or how often it happened; may be empty.
    pub remark: String,
}
