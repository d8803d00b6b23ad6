//! What the game's threads leave for the one that talks to the studio.
//!
//! That thread holds the lock only to swap the contents for nothing, and never while it allocates
//! in bulk, writes or waits.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::vec::Vec;

use fsm_dsl::attach::{Beginning, News, Offer};

use crate::live::lock::lock;

/// The id of an enemy that is not listed yet.
pub(super) const UNLISTED: u64 = 0;
const NOBODY: u64 = u64::MAX;

/// The most news that waits for a slow studio: about ten minutes of an enemy.
const MOST_BYTES: usize = 4 << 20;
/// What a beginning counts for, whose text is shared.
const BEGINNING_BYTES: usize = 16 << 10;

/// The enemy whose steps are written down. There is none while there is no studio.
static RECORDED: AtomicU64 = AtomicU64::new(NOBODY);
/// Whether the game has turned the studio on.
static IS_ON: AtomicBool = AtomicBool::new(false);

static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox::new());

/// Tells by an enemy's id whether its step has more to do than the machine's.
#[inline(always)]
pub(super) fn wanted() -> impl Fn(u64) -> bool + Copy {
    let recorded = RECORDED.load(Relaxed);
    move |enemy| enemy == recorded || (enemy == UNLISTED && IS_ON.load(Relaxed))
}

/// The story that an enemy is to tell, if any, and why that began.
pub(super) fn story_for(enemy: u64) -> Option<(u64, Beginning)> {
    let outbox = open();
    (enemy == RECORDED.load(Relaxed)).then_some(outbox.story)
}

/// From now on, each enemy lists itself at its next step.
pub(super) fn turn_on() {
    IS_ON.store(true, Relaxed);
}

pub(super) fn open() -> MutexGuard<'static, Outbox> {
    lock(&OUTBOX)
}

/// An [`Offer`] that costs no allocation.
#[derive(Clone)]
pub(super) struct Label {
    pub machine: &'static str,
    pub name: Option<Arc<str>>,
}

impl Label {
    pub fn offer(&self) -> Offer {
        Offer {
            machine: self.machine.into(),
            name: self.name.clone(),
        }
    }
}

pub(super) enum Change {
    New(Label),
    Relabelled(Label),
    Gone,
}

/// What is taken from the outbox at once.
#[derive(Default)]
pub(super) struct Post {
    /// An enemy that comes and goes between two posts leaves nothing here.
    pub roster: BTreeMap<u64, Change>,
    pub news: Vec<News>,
    pub watched: Option<u64>,
}

pub(super) struct Outbox {
    post: Post,
    bytes: usize,
    last_id: u64,
    has_studio: bool,
    /// Changes whenever the watched enemy has to begin its story again, with the reason.
    story: (u64, Beginning),
}

impl Outbox {
    const fn new() -> Self {
        Self {
            post: Post {
                roster: BTreeMap::new(),
                news: Vec::new(),
                watched: None,
            },
            bytes: 0,
            last_id: UNLISTED,
            has_studio: false,
            story: (0, Beginning::Picked),
        }
    }

    /// Gives a new enemy its id.
    pub fn list(&mut self, label: Label) -> u64 {
        self.last_id += 1;
        self.post.roster.insert(self.last_id, Change::New(label));
        self.last_id
    }

    pub fn relabel(&mut self, enemy: u64, label: Label) {
        match self.post.roster.get_mut(&enemy) {
            Some(Change::New(old)) => *old = label,
            _ => _ = self.post.roster.insert(enemy, Change::Relabelled(label)),
        }
    }

    /// `story` is the one that the enemy last told.
    pub fn strike_off(&mut self, enemy: u64, story: Option<u64>) {
        if !matches!(self.post.roster.remove(&enemy), Some(Change::New(_))) {
            self.post.roster.insert(enemy, Change::Gone);
        }
        if story == Some(self.story.0) {
            self.post.news.push(News::Despawned);
        }
        if self.post.watched == Some(enemy) {
            self.post.watched = None;
            self.begin_again(Beginning::Picked);
        }
    }

    pub fn watch(&mut self, enemy: u64) {
        if self.post.watched.replace(enemy) != Some(enemy) {
            self.begin_again(Beginning::Picked);
        }
    }

    /// Says that a studio has been found, or lost.
    pub fn set_studio(&mut self, has_studio: bool) {
        self.has_studio = has_studio;
        self.begin_again(Beginning::Picked);
    }

    /// Adds to a story, unless that is over. If too much is waiting, it ends the story instead.
    pub fn tell(&mut self, story: u64, news: News) {
        if story != self.story.0 {
            return;
        }
        self.bytes += match &news {
            News::Began { given, .. } => BEGINNING_BYTES + given.len(),
            News::Steps(text) | News::Reached(text) => size_of::<News>() + text.len(),
            News::Despawned => 0,
        };
        match (self.post.news.last_mut(), news) {
            _ if self.bytes > MOST_BYTES => {
                (self.post.news, self.bytes) = (Vec::new(), 0);
                self.begin_again(Beginning::Gap);
            }
            (Some(News::Steps(earlier)), News::Steps(text)) => earlier.push_str(&text),
            (_, news) => self.post.news.push(news),
        }
    }

    pub fn take(&mut self) -> Post {
        self.bytes = 0;
        let post = mem::take(&mut self.post);
        self.post.watched = post.watched;
        post
    }

    fn begin_again(&mut self, why: Beginning) {
        self.story = (self.story.0 + 1, why);
        let recorded = self.post.watched.filter(|_| self.has_studio);
        RECORDED.store(recorded.unwrap_or(NOBODY), Relaxed);
    }
}
