//! The one kind of message that the macro, the command line and the editor all show.

use crate::source::Span;

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// The machine is not compiled.
    Error,
    /// The machine compiles; `#[allow]` silences it.
    Warning,
}

impl Level {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Level::Error => "error",
            Level::Warning => "warning",
        }
    }
}

macro_rules! codes {
    ($($(#[$doc:meta])+ $code:ident = $level:ident $name:literal,)+) => {
        /// What kind of mistake a diagnostic reports.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($(#[$doc])+ $code,)+
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$code),+];

            /// The word in `error[name]` and `#[allow(name)]`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$code => $name,)+
                }
            }

            /// How serious it is.
            pub fn level(self) -> Level {
                match self {
                    $(Code::$code => Level::$level,)+
                }
            }
        }
    };
}

codes! {
    /// Text that is not the language.
    Syntax = Error "syntax",
    /// A file that cannot be read.
    File = Error "file",
    /// Input past a stated limit.
    Limit = Error "limit",
    /// A name that is unknown, declared twice or of the wrong kind.
    Name = Error "name",
    /// A value of the wrong type.
    Type = Error "type",
    /// A member or target where the language does not allow it.
    Structure = Error "structure",
    /// A script that cannot run.
    Script = Error "script",
    /// An `expect` that does not hold.
    Expect = Error "expect",
    /// A latch that can never hold.
    NoBand = Error "no_band",
    /// `on anim_end` for a clip that never ends.
    EndlessClip = Error "endless_clip",
    /// A rule that can take a `one_way` region back.
    Backward = Error "backward",
    /// Something that leads back to itself.
    Cycle = Error "cycle",
    /// Names that collide in the generated Rust.
    NameClash = Error "name_clash",
    /// An assertion that is false.
    Assertion = Error "assertion",
    /// Something not decided within the work budget.
    Unproved = Warning "unproved",
    /// A state that cannot be entered.
    Unreachable = Warning "unreachable",
    /// A rule that cannot fire.
    DeadRule = Warning "dead_rule",
    /// A state that cannot be left.
    DeadEnd = Warning "dead_end",
    /// States that trade places with every input still.
    Oscillation = Warning "oscillation",
    /// States that trade places when an input trembles.
    Flicker = Warning "flicker",
    /// Rules that miss just a boundary value.
    Gap = Warning "gap",
    /// A declaration that nothing uses.
    Unused = Warning "unused",
}

/// A place, and what to say beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// The words; may be empty.
    pub text: String,
}

/// Replacements that mend a mistake, for an editor to offer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    /// What it does.
    pub title: String,
    /// Each span and its new text. They do not overlap.
    pub edits: Vec<(Span, String)>,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// The kind of mistake.
    pub code: Code,
    /// One line that says what is wrong.
    pub title: String,
    /// Where it is wrong.
    pub primary: Label,
    /// Other places that bear on it.
    pub related: Vec<Label>,
    /// Background.
    pub notes: Vec<String>,
    /// What to do.
    pub help: Option<String>,
    /// A script that shows the mistake under `fsm run`.
    pub evidence: Option<String>,
    /// The machine in which a design check found it, which may be an heir of the one that it is in.
    pub machine: Option<String>,
    /// A mend that an editor can apply.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// A diagnostic with only a title and a place.
    pub fn new(code: Code, span: Span, title: impl Into<String>) -> Self {
        Self {
            code,
            title: title.into(),
            primary: Label {
                span,
                text: String::new(),
            },
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            evidence: None,
            machine: None,
            fix: None,
        }
    }

    /// Sets the words beside the primary place.
    #[must_use]
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.primary.text = text.into();
        self
    }

    /// Adds another place.
    #[must_use]
    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    /// Adds background.
    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// Says what to do.
    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    /// Attaches a script that shows the mistake.
    #[must_use]
    pub fn evidence(mut self, script: impl Into<String>) -> Self {
        self.evidence = Some(script.into());
        self
    }

    /// Attaches a mend.
    #[must_use]
    pub fn fix(mut self, title: impl Into<String>, edits: Vec<(Span, String)>) -> Self {
        self.fix = Some(Fix {
            title: title.into(),
            edits,
        });
        self
    }

    /// Whether it stops the machine from being compiled.
    pub fn is_error(&self) -> bool {
        self.code.level() == Level::Error
    }
}
