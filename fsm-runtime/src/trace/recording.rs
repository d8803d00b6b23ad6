//! A transcript that drops its oldest chapters, so that it stays bounded and always replays.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fsm_core::arith::Micros;
use fsm_core::literal::Time;

use super::transcript::Transcript;
use crate::reflect::Interface;

/// The most bytes that it takes as a `test`, but for one step. With its machine, that is within the
/// compiler's limit on a file. No step takes under 9 bytes, so it is within that on steps too.
const MOST_BYTES: usize = 7 << 20;
/// How many chapters share what is kept.
const CHAPTERS: usize = 8;
/// What a `test` puts before each line.
const INDENT: usize = 4;

/// The latest steps of a machine.
#[derive(Clone, Debug)]
pub(crate) struct Recording<I: Interface> {
    pub transcript: Transcript<I>,
    /// How much time to keep, if there is room.
    pub window: Micros,
    /// The time of all the ticks so far.
    now: Micros,
    /// The start of each chapter but the first that is kept, oldest first.
    checkpoints: VecDeque<Checkpoint>,
    /// When that first one starts.
    since: Micros,
    /// The lines that have been dropped, less those put in their place.
    dropped_lines: usize,
}

#[derive(Clone, Debug)]
struct Checkpoint {
    /// Its place in the text.
    offset: usize,
    /// The lines that were ever written before it.
    lines: usize,
    time: Micros,
    situation: String,
}

impl<I: Interface> Recording<I> {
    pub fn new(transcript: Transcript<I>) -> Self {
        Self {
            transcript,
            window: Micros::MAX,
            now: 0,
            checkpoints: VecDeque::new(),
            since: 0,
            dropped_lines: 0,
        }
    }

    /// Makes room for what takes the time `dt`, and gives the transcript to write it in. `storage`
    /// gives the machine's words before that.
    pub fn prepare(
        &mut self,
        dt: Micros,
        storage: impl FnOnce(&mut Vec<I::Host>) -> Vec<u64>,
    ) -> &mut Transcript<I> {
        let script = &self.transcript.script;
        let (offset, lines) = (script.text.len(), script.lines);
        let latest = self
            .checkpoints
            .back()
            .map(|it| (it.offset, it.lines, it.time));
        let (start, first_line, time) = latest.unwrap_or((0, self.dropped_lines, self.since));
        let bytes = offset - start + INDENT * (lines - first_line);
        // Only a chapter that is longer than a situation is worth ending with one.
        let least = self.checkpoints.back().map_or(0, |it| it.situation.len());
        if bytes >= MOST_BYTES / CHAPTERS
            || (self.now - time > self.window / CHAPTERS as u64 && bytes >= least)
        {
            let mut hosts = Vec::new();
            let situation = self.transcript.begin_chapter(storage(&mut hosts), &hosts);
            self.checkpoints.push_back(Checkpoint {
                offset,
                lines,
                time: self.now,
                situation,
            });
        }
        self.now = self.now.saturating_add(dt);
        while let Some(next) = self.checkpoints.front()
            && (self.now - next.time >= self.window || self.bytes() > MOST_BYTES)
        {
            self.drop_first_chapter();
        }
        &mut self.transcript
    }

    fn bytes(&self) -> usize {
        let script = &self.transcript.script;
        script.text.len() + INDENT * (script.lines - self.dropped_lines)
    }

    fn drop_first_chapter(&mut self) {
        let Some(first) = self.checkpoints.pop_front() else {
            return;
        };
        let opening = format!(
            "// The recording has dropped its first {}.\n{}",
            Time(first.time),
            first.situation
        );
        let script = &mut self.transcript.script;
        script.text.replace_range(..first.offset, &opening);
        let added = opening.lines().count();
        script.lines += added;
        for later in &mut self.checkpoints {
            later.offset = later.offset - first.offset + opening.len();
            later.lines += added;
        }
        (self.since, self.dropped_lines) = (first.time, first.lines);
        self.transcript.keep_values_of(self.checkpoints.len() + 1);
    }
}
