//! What the page and the server say to each other; `page/protocol.d.ts` is the other side.
//!
//! Things are known by their position in the [`Outline`]. A value travels as a number: a bool as
//! 0 or 1, a variant as its position, and a duration in seconds.

use serde::{Deserialize, Serialize};

/// What the page sends.
#[derive(Deserialize)]
pub struct Request {
    /// The [`Reply::revision`] that the page shows.
    pub revision: String,
    pub command: Command,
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
    Play {
        micros: u32,
        /// How long a clip lasts, if it is to end by itself.
        clip_micros: Option<u64>,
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
        value: f64,
    },
    Fill {
        event: usize,
        field: usize,
        value: f64,
    },
    Send {
        event: usize,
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
    Export,
}

/// What the server answers.
#[derive(Default, Serialize)]
pub struct Reply {
    /// Changes whenever the design does.
    pub revision: String,
    /// Left out if the page has it.
    pub design: Option<Design>,
    /// `None` until the file has had a machine that can run.
    pub view: Option<View>,
    /// What to tell the user about the run.
    pub notice: String,
    /// Whether playing has come to the end of what was recorded, or can go no further.
    pub has_stopped: bool,
    /// Why a script was not loaded.
    pub refusal: Option<String>,
    /// The run as a test, if that was asked for.
    pub test: Option<String>,
}

/// What changes only with the file, or with the choice of machine.
#[derive(Serialize)]
pub struct Design {
    pub file: String,
    pub problems: Vec<Problem>,
    pub machines: Vec<String>,
    /// Whether the outline is from before the file had errors.
    pub is_stale: bool,
    pub outline: Option<Outline>,
}

/// An error or a warning.
#[derive(Serialize)]
pub struct Problem {
    pub is_error: bool,
    pub title: String,
    pub text: String,
    pub evidence: Option<String>,
    /// The machine that the evidence is for.
    pub machine: Option<String>,
}

/// The parts of a machine.
#[derive(Serialize)]
pub struct Outline {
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
    pub steps: usize,
    pub seconds: f64,
    /// Text, since JavaScript's numbers do not hold every seed.
    pub seed: String,
    pub is_done: bool,
    /// The diagram's classes of the active states and regions, and of the waits that sequences are at.
    pub active: Vec<String>,
    /// The diagram's classes of the rules and arms to light up.
    pub fired: Vec<String>,
    /// The clips whose ends have yet to be sent: at most one of each layer.
    pub clips: Vec<usize>,
    pub inputs: Vec<Reading>,
    pub payloads: Vec<Vec<Reading>>,
    pub values: Vec<Named>,
    pub rules: Vec<StateRules>,
    pub log: Vec<Entry>,
    pub timeline: Timeline,
}

/// The whole run, by steps.
#[derive(Default, Serialize)]
pub struct Timeline {
    /// How many steps it has room for.
    pub width: usize,
    /// One of [`Outline::states`], and the steps from which and up to which it was active.
    pub visits: Vec<[usize; 3]>,
    /// The step and the name of each send.
    pub sends: Vec<(usize, String)>,
    /// The steps at which round times are reached.
    pub times: Vec<(usize, String)>,
}

/// Where a control stands.
#[derive(Serialize)]
pub struct Reading {
    pub value: f64,
    pub marks: Vec<Mark>,
}

/// A value at which a comparison changes its answer.
#[derive(Serialize)]
pub struct Mark {
    pub at: f64,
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
    /// `send`, `set`, `ask`, `take`, `move`, `call` or `play`.
    pub kind: &'static str,
    pub text: String,
    /// The rule behind a move, or how often it happened; may be empty.
    pub remark: String,
}
