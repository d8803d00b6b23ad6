//! Random edits to a running sequence, against a reading of it in which each step has a number.

use std::collections::HashMap;

use fastrand::Rng;
use fsm_runtime::live::Blueprint;
use fsm_runtime::save::Saved;

use crate::edits::chest::{Action, Inputs};
use crate::edits::{Chest, text};
use crate::{millis, texts, tick};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Say,
    /// For so many ticks. A call stands on each side, or a diff could rightly take it for another.
    Wait(u64),
    Repeat(u32),
    End,
}

#[derive(Default)]
struct Sequence {
    /// A `repeat` and its end have one number.
    steps: Vec<(i32, Step)>,
    made: i32,
    /// The wait that it is at, and the ticks gone by there.
    at: Option<((i32, Step), u64)>,
    rounds: HashMap<i32, u32>,
}

impl Sequence {
    fn insert(&mut self, rng: &mut Rng) {
        let (at, id) = (rng.usize(..=self.steps.len()), self.made + 1);
        self.made += 2;
        let wait = (id + 1, Step::Wait(rng.u64(2..4)));
        let new = match rng.u8(..4) {
            0 => vec![(id, Step::Say)],
            1 => vec![(id, Step::Repeat(rng.u32(2..4))), wait, (id, Step::End)],
            _ => vec![wait],
        };
        self.steps.splice(at..at, new);
    }

    fn edit(&mut self, rng: &mut Rng) {
        let (before, at) = (self.steps.clone(), rng.usize(..self.steps.len()));
        let (id, step) = &mut self.steps[at];
        match (rng.u8(..3), step) {
            (0, Step::Wait(ticks)) => *ticks = 5 - *ticks,
            (0, Step::Repeat(count)) => *count += 1,
            (1, Step::Say | Step::Wait(_) | Step::Repeat(_)) => {
                let last = before.iter().rposition(|it| it.0 == *id).unwrap();
                self.steps.drain(at..=last);
            }
            _ => self.insert(rng),
        }
        if !self.waits_in_every_loop() {
            self.steps = before;
        }
    }

    fn waits_in_every_loop(&self) -> bool {
        let waits = |from: usize, id| {
            let mut body = self.steps[from..].iter().take_while(|it| it.0 != id);
            body.any(|it| matches!(it.1, Step::Wait(_)))
        };
        let mut steps = self.steps.iter().enumerate();
        waits(0, 0)
            && steps.all(|(at, &(id, step))| !matches!(step, Step::Repeat(_)) || waits(at + 1, id))
    }

    fn text(&self) -> String {
        let steps = String::from_iter(self.steps.iter().map(|(id, step)| match step {
            Step::Say => format!("drop({id})\n"),
            Step::Wait(ticks) => format!("drop({id}) wait {ticks}00ms drop(-{id})\n"),
            Step::Repeat(count) => format!("repeat {count} {{\n"),
            Step::End => "}\n".to_owned(),
        }));
        text(&format!("state A {{ do {{ {steps} -> A }} }}"))
    }

    fn position(&self) -> Option<usize> {
        self.steps
            .iter()
            .position(|it| Some(*it) == self.at.map(|at| at.0))
    }

    fn run_from(&mut self, mut next: usize, said: &mut Vec<i32>) {
        loop {
            next %= self.steps.len();
            let (id, step) = self.steps[next];
            match step {
                Step::Say => said.push(id),
                Step::Wait(_) => {
                    self.at = Some(((id, step), 0));
                    return said.push(id);
                }
                Step::Repeat(count) => _ = self.rounds.insert(id, count),
                Step::End if self.rounds[&id] > 1 => {
                    self.rounds.insert(id, self.rounds[&id] - 1);
                    next = self.steps.iter().position(|it| it.0 == id).unwrap();
                }
                Step::End => {}
            }
            next += 1;
        }
    }

    fn tick(&mut self) -> Vec<Action> {
        let mut said = Vec::new();
        if self.position().is_none() {
            self.run_from(0, &mut said);
        }
        let ((id, step), waited) = self.at.as_mut().unwrap();
        *waited += 1;
        if *step == Step::Wait(*waited) {
            said.push(-*id);
            self.run_from(self.position().unwrap() + 1, &mut said);
        }
        Vec::from_iter(said.into_iter().map(|coins| Action::Drop { coins }))
    }
}

#[test]
fn a_sequence_goes_on_exactly_unless_its_own_wait_is_edited() {
    let (mut kept, mut restarted) = (0, 0);
    for seed in 0..40 {
        let (mut rng, mut sequence) = (Rng::with_seed(seed), Sequence::default());
        while sequence.steps.len() < 5 || !sequence.waits_in_every_loop() {
            sequence.insert(&mut rng);
        }
        let blueprint = Blueprint::<Chest>::from_text(&sequence.text()).unwrap();
        let mut chest = blueprint.spawn(0);
        for _ in 0..6 {
            for _ in 0..rng.u8(1..25) {
                let actions = tick(&mut chest, millis(100), &Inputs {});
                assert_eq!(actions, sequence.tick(), "seed {seed}: {}", sequence.text());
            }
            let save = chest.save().unwrap();
            sequence.edit(&mut rng);
            blueprint.replace(&sequence.text()).unwrap();
            let (loaded, changes) = blueprint.load_reporting(&save).unwrap();
            if sequence.position().is_some() {
                assert_eq!(changes, [], "seed {seed}: {}", sequence.text());
                kept += 1;
            } else {
                assert_eq!(
                    texts(&changes)[1..],
                    ["reset the sequence of `A`"],
                    "seed {seed}"
                );
                restarted += 1;
            }
            if rng.bool() {
                chest = loaded;
            }
        }
    }
    assert!(kept > 150 && restarted > 10, "{kept} {restarted}");
}
