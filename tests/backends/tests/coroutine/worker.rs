//! The machine of [`super::text_of`] by hand: its sequence is a stack of the blocks under way.

use std::collections::{BTreeMap, BTreeSet};

use super::steps::{Above, Clip, Number, Step, Wait};

/// A block, and how far it has come.
struct Frame<'a> {
    steps: &'a [Step],
    next: usize,
    again: Again,
}

/// Whether a block runs again at its end.
enum Again {
    Times(i32),
    While(Above),
}

#[derive(Default)]
pub struct Worker<'a> {
    pub level: i32,
    pub state: &'static str,
    pub lines: Vec<String>,
    /// The kinds of thing that have happened.
    pub reached: BTreeSet<&'static str>,
    sequence: &'a [Step],
    rests_when_done: bool,
    count: i32,
    names: BTreeMap<usize, i32>,
    stack: Vec<Frame<'a>>,
    /// The wait under way or interrupted, and the milliseconds that it has lasted.
    waiting: Option<(Wait, i32)>,
    /// The last clip named.
    clip: Option<Clip>,
    /// Whether the game has yet to be given it.
    is_clip_new: bool,
}

impl<'a> Worker<'a> {
    pub fn new(sequence: &'a [Step], rests_when_done: bool) -> Self {
        Self {
            sequence,
            rests_when_done,
            state: "Rest",
            lines: vec!["enter Rest".to_owned()],
            ..Self::default()
        }
    }

    pub fn is_done(&self) -> bool {
        self.state == "Work" && self.waiting.is_none()
    }

    pub fn tick(&mut self, mut left: i32) {
        if let Some(Wait::Until(condition)) = self.wait() {
            return self.go_on_if(self.holds(condition), "wait until");
        }
        while let (Some((Wait::Time(tens), lasted)), "Work") = (self.waiting, self.state) {
            let needed = 10 * self.value(tens).max(1) - lasted;
            if needed > left {
                return self.waiting = Some((Wait::Time(tens), lasted + left));
            }
            left -= needed;
            self.go_on_if(true, "wait");
        }
    }

    pub fn poke(&mut self, force: i32) {
        if let Some(Wait::Poke(name, guard)) = self.wait() {
            self.names.insert(name, force);
            self.go_on_if(guard.is_none_or(|it| self.holds(it)), "await");
        }
    }

    pub fn end_clip(&mut self, name: &str) {
        let is_current = self.clip.is_some_and(|clip| clip.name == name);
        self.go_on_if(
            is_current && matches!(self.wait(), Some(Wait::AnimEnd)),
            "await anim_end",
        );
    }

    pub fn knock(&mut self) {
        if self.state == "Work" {
            self.change_state("Rest");
        }
    }

    pub fn resume(&mut self) {
        match (self.state, self.waiting) {
            ("Work", _) => {}
            (_, None) => self.begin(),
            (_, Some((wait, _))) => {
                self.change_state("Work");
                self.reached.insert(if self.stack.len() > 1 {
                    "resume in a block"
                } else {
                    "resume"
                });
                (self.waiting, self.is_clip_new) = (Some((wait, 0)), true);
                self.show_clip();
            }
        }
    }

    pub fn begin(&mut self) {
        self.change_state("Work");
        (self.stack, self.clip) = (Vec::new(), None);
        self.push(self.sequence, Again::Times(1));
        self.run();
    }

    fn wait(&self) -> Option<Wait> {
        self.waiting
            .filter(|_| self.state == "Work")
            .map(|(wait, _)| wait)
    }

    fn go_on_if(&mut self, is_over: bool, kind: &'static str) {
        if is_over {
            self.reached.insert(kind);
            self.run();
        }
    }

    fn run(&mut self) {
        self.waiting = None;
        while let Some(step) = self.next_step() {
            match *step {
                Step::Say(value) => self.say(self.value(value)),
                Step::Tally(value) => {
                    let value = self.value(value);
                    self.count = (self.count + 1) % 5;
                    self.say(value);
                }
                Step::Let(name, value) => _ = self.names.insert(name, self.value(value)),
                Step::Show(clip) if clip.loops && self.clip == Some(clip) => {
                    _ = self.reached.insert("the same loop")
                }
                Step::Show(clip) => (self.clip, self.is_clip_new) = (Some(clip), true),
                Step::If(condition, ref then, ref otherwise) => {
                    self.push(
                        if self.holds(condition) {
                            then
                        } else {
                            otherwise
                        },
                        Again::Times(1),
                    );
                }
                Step::Repeat(rounds, ref body) => self.push(body, Again::Times(self.value(rounds))),
                Step::While(condition, ref body) => self.push(body, Again::While(condition)),
                Step::Wait(wait) => {
                    self.waiting = Some((wait, 0));
                    return self.show_clip();
                }
                Step::MayLeave if self.level <= 2 => {
                    self.reached.insert("-> that stays");
                    self.show_clip();
                }
                Step::MayLeave => return self.leave("Rest"),
                Step::Leave(state) => return self.leave(state),
            }
        }
        self.reached.insert("the end");
        self.show_clip();
        if self.rests_when_done {
            self.change_state("Rest");
        }
    }

    fn leave(&mut self, state: &'static str) {
        self.reached.insert("->");
        self.show_clip();
        match state {
            "Work" => self.begin(),
            _ => self.change_state(state),
        }
    }

    /// It begins at its end, where it is asked whether to run.
    fn push(&mut self, steps: &'a [Step], again: Again) {
        self.stack.push(Frame {
            steps,
            next: steps.len(),
            again,
        });
    }

    fn next_step(&mut self) -> Option<&'a Step> {
        loop {
            let mut frame = self.stack.pop()?;
            if let Some(step) = frame.steps.get(frame.next) {
                frame.next += 1;
                self.stack.push(frame);
                return Some(step);
            }
            let again = match frame.again {
                Again::Times(left @ 1..) => {
                    self.reached.extend((left > 1).then_some("repeat"));
                    Again::Times(left - 1)
                }
                Again::While(condition) if self.holds(condition) => {
                    self.reached.insert("while");
                    frame.again
                }
                _ => continue,
            };
            self.stack.push(Frame {
                next: 0,
                again,
                ..frame
            });
        }
    }

    fn show_clip(&mut self) {
        if let (true, Some(clip)) = (std::mem::take(&mut self.is_clip_new), self.clip) {
            self.lines.push(format!("show {}", clip.name));
        }
    }

    fn change_state(&mut self, state: &'static str) {
        self.lines
            .extend([format!("exit {}", self.state), format!("enter {state}")]);
        self.state = state;
    }

    fn say(&mut self, value: i32) {
        self.lines.push(format!("call say({value})"));
    }

    fn holds(&self, Above(high, low): Above) -> bool {
        self.value(high) > self.value(low)
    }

    fn value(&self, number: Number) -> i32 {
        match number {
            Number::Literal(value) => value,
            Number::Level => self.level,
            Number::Count => self.count,
            Number::Name(name) => self.names[&name],
        }
    }
}
