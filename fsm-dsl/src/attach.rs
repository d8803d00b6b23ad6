//! What a running game and `fsm studio` say to each other.
//!
//! The game is the client. It posts a [`Report`] as JSON, many times a second, and is answered with
//! [`Orders`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use index_vec::Idx;
use serde::{Deserialize, Serialize};

use crate::compile::{Compilation, compile_without_checks};
use crate::source::{Loader, tidy_path};

/// The port on 127.0.0.1 that the studio tries first, and that a game calls.
pub const USUAL_PORT: u16 = 7878;

/// Where reports are posted.
pub const PATH: &str = "/game";

/// The header that holds [`VERSION`]. Browsers let no page set one that begins with `Sec-`.
pub const HEADER: &str = "Sec-Fsm-Game";

/// Both sides must have the same, since the studio replays what the game's code did.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What has happened in the game since its last report.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// Tells this run of the game from any other.
    pub game: u64,
    /// The game's name, if this is a first report, which lists every enemy.
    pub greeting: Option<String>,
    /// The enemies that are new or have changed, and with no offer those that are gone.
    pub roster: Vec<(u64, Option<Offer>)>,
    /// The enemy that is being watched.
    pub watched: Option<u64>,
    /// What the watched enemies did, in order.
    pub news: Vec<News>,
}

/// An enemy that can be watched.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offer {
    /// The name of its machine.
    pub machine: String,
    /// What the game calls it.
    pub name: Option<Arc<str>>,
}

/// A part of the watched enemy's story.
#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    /// An enemy is in a situation that the steps before do not lead to.
    Began {
        /// The enemy.
        enemy: u64,
        /// What it is offered as.
        offer: Offer,
        /// Why the steps do not lead here.
        why: Beginning,
        /// The text that it runs.
        source: Arc<Source>,
        /// The start of a script that puts it there.
        given: String,
    },
    /// More of the script.
    Steps(String),
    /// The start of a new script, in the situation that the steps so far have led to.
    Reached(String),
    /// It has been dropped.
    Despawned,
}

/// Why a story begins where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Beginning {
    /// The enemy was picked, or the studio was found.
    Picked,
    /// The game put another machine in its place, as by a load.
    Replaced,
    /// Its text was edited.
    Edited,
    /// Steps were dropped, since the studio did not keep up.
    Gap,
}

/// The studio's answer to a [`Report`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Orders {
    /// Carry on, and watch this enemy if there is one.
    CarryOn(Option<u64>),
    /// The studio does not know this game, or is busy with another.
    GreetAgain,
}

/// The text of a machine, with all that it imports.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The machine's name.
    pub machine: String,
    /// Whether it runs [`with_separate_clocks`](crate::with_separate_clocks).
    pub has_separate_clocks: bool,
    /// The path of the file that it stands in.
    pub root: String,
    /// What messages call that file.
    pub shown_as: String,
    /// The text of each file.
    pub files: Vec<String>,
    /// Each tidy path that leads to one of those.
    pub spellings: Vec<(String, usize)>,
}

impl Source {
    /// That of a live machine, in the first root of a compilation.
    pub fn of_live(compilation: &Compilation, machine: &str) -> Self {
        let root = compilation.roots[0];
        let path = tidy_path(&compilation.sources[root].path);
        let spellings = compilation.spellings(vec![(path.clone(), root)]);
        let files = compilation.sources.iter();
        Self {
            machine: machine.to_owned(),
            has_separate_clocks: true,
            root: path.to_string_lossy().into_owned(),
            shown_as: path.to_string_lossy().into_owned(),
            files: files.map(|(_, file)| file.text.clone()).collect(),
            spellings: Vec::from_iter(spellings.into_iter().map(|(it, file)| (it, file.index()))),
        }
    }

    /// Compiles it, without the design checks. The disk is not read.
    pub fn compile(&self) -> Compilation {
        let mut compilation = compile_without_checks(&[self.root.clone().into()], &mut &*self);
        let root = compilation.roots[0];
        compilation.sources.rename(root, &self.shown_as);
        compilation
    }

    fn file(&self, path: &Path) -> Option<usize> {
        let path = tidy_path(path);
        let found = self.spellings.iter().find(|it| Path::new(&it.0) == path);
        found.map(|it| it.1)
    }
}

impl Loader for &Source {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        let text = self.file(path).and_then(|file| self.files.get(file));
        (text.cloned()).ok_or_else(|| "the game did not send it".to_owned())
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        let file = self.file(path);
        let first = self.spellings.iter().find(|it| Some(it.1) == file);
        first.map_or_else(|| tidy_path(path), |it| PathBuf::from(&it.0))
    }
}
