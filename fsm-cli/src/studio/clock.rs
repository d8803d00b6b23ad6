//! The one clock that all tabs share.

use std::time::{Duration, Instant};

use super::protocol;
use super::run::Run;

/// If no page asks for longer than this, the run slows down instead of leaping.
const LONGEST_GAP: Duration = Duration::from_millis(250);
const FASTEST: f64 = 100.0;

/// Whether time passes, and how.
pub struct Clock {
    /// While playing: when time last passed, and the microseconds that no step has used yet.
    playing: Option<(Instant, u64)>,
    speed: f64,
    /// How long a clip lasts, if it ends by itself.
    pub clip_micros: Option<u64>,
}

impl Clock {
    /// A paused one.
    pub fn new() -> Self {
        Self {
            playing: None,
            speed: 1.0,
            clip_micros: None,
        }
    }

    /// Lets time pass from `now` on.
    pub fn play(&mut self, now: Instant) {
        self.playing.get_or_insert((now, 0));
    }

    /// Stops it.
    pub fn pause(&mut self) {
        self.playing = None;
    }

    /// Sets the seconds of the run that pass in a real one.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(0.0, FASTEST);
    }

    /// Sets how long a clip lasts.
    pub fn set_clip_length(&mut self, seconds: Option<f64>) {
        let micros = seconds.map(|seconds| (seconds * 1e6).round() as u64);
        // Clips of no length could follow one another for ever.
        self.clip_micros = micros.filter(|&micros| micros > 0);
    }

    /// Takes the steps that are due. Pauses at the end of what was recorded, and if the run is full.
    pub fn drive(&mut self, run: &mut Run, now: Instant) {
        let Some((last, spare)) = self.playing.take() else {
            return;
        };
        let passed = now.duration_since(last).min(LONGEST_GAP);
        // Time that was saved up for a long tick is void if that tick is no longer the next.
        let spare = spare.min(run.next_cause(self.clip_micros).dt());
        let mut spare = spare + passed.mul_f64(self.speed).as_micros() as u64;
        while let Some(rest) = spare.checked_sub(run.next_cause(self.clip_micros).dt()) {
            spare = rest;
            let is_last_recorded = run.position + 1 == run.steps.len();
            if !run.advance(self.clip_micros) || is_last_recorded {
                return;
            }
        }
        self.playing = Some((now, spare));
    }

    /// How it stands.
    pub fn reading(&self) -> protocol::Clock {
        protocol::Clock {
            is_playing: self.playing.is_some(),
            speed: self.speed,
            clip_seconds: self.clip_micros.map(super::situation::seconds),
        }
    }
}
