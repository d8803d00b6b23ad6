//! On random machines, the step program does what the manual says.

use std::collections::BTreeSet;

use fsm_backends::{Case, Input, World};
use fsm_dsl::interpret::{Instance, trace_line};
use fsm_dsl::program::{FlagId, Program};
use fsm_random::{Shape, sample_size};

use crate::literal::Literal;

#[test]
fn the_step_program_follows_the_manual() {
    let shapes = [
        Shape::FULL,
        Shape {
            states: 20,
            ..Shape::FULL
        },
        Shape {
            states: 12,
            ..Shape::SMALL
        },
    ];
    let seeds = sample_size(150, 900);
    let cases =
        (0..seeds).filter_map(|seed| Case::of_shape(seed, shapes[seed as usize % shapes.len()]));
    let (mut moves, mut moments) = (Vec::new(), Vec::new());
    for case in cases {
        let [first, second] = [0, 1].map(|run| follow(&case, run, 50));
        moves.push(first.moves + second.moves);
        moments.push(first.moments.max(second.moments));
    }

    let lively = moves.iter().filter(|&&moves| moves >= 10).count();
    assert!(
        lively as u64 >= seeds / 2,
        "only {lively} of {} machines moved much",
        moves.len()
    );
    for (least, share) in [(3, 5), (65, 30)] {
        let busy = moments.iter().filter(|&&most| most >= least).count();
        assert!(
            busy as u64 >= seeds / share,
            "only {busy} had a tick of {least} moments"
        );
    }
}

#[test]
fn the_step_program_asks_what_the_manual_says() {
    let small = Shape {
        queries: true,
        ..Shape::SMALL
    };
    let seeds = sample_size(200, 1200);
    let shapes = [Shape::ASKING, Shape::ASKING, small];
    let cases =
        (0..seeds).filter_map(|seed| Case::of_shape(seed, shapes[seed as usize % shapes.len()]));
    let tallies = Vec::from_iter(cases.map(|case| follow(&case, 0, 50)));

    let share =
        |test: fn(&&Tally) -> bool| tallies.iter().filter(test).count() as u64 * 100 / seeds;
    let shares = [
        share(|tally| tally.questions >= 20),
        share(|tally| tally.remembered >= 5),
        share(|tally| tally.moves >= 10),
    ];
    assert!(shares.iter().all(|&percent| percent >= 30), "{shares:?}");
}

pub struct Tally {
    /// Those that had an effect.
    pub constructs: BTreeSet<&'static str>,
    /// The steps that moved.
    moves: usize,
    /// The most moments in a tick.
    moments: usize,
    questions: usize,
    /// The answers that were used again.
    remembered: usize,
}

pub fn follow(case: &Case, run: u64, steps: usize) -> Tally {
    let (program, text) = (&case.program, case.random.text());
    let steps = case.steps(run, steps);
    let mut instance = Instance::new(program, steps.seed);
    let [mut world, twin] = [(); 2].map(|()| World::fickle(program, steps.seed));
    let mut literal = Literal::new(&program.machine, steps.seed, twin);
    let mut moves = 0;
    for (index, step) in steps.steps.iter().enumerate() {
        let mut lines = Vec::new();
        let result = step.interpret(program, &mut instance, &mut |happening| {
            world.observe(happening);
            lines.extend(trace_line(&program.machine, happening));
        });
        literal.inputs.clone_from(&step.values);
        for &(var, value) in &step.writes {
            literal.vars[var] = value;
        }
        let expected = match &step.input {
            Input::Tick(dt) => {
                literal.tick(*dt);
                literal.has_moved
            }
            Input::Send(signal) => {
                literal.send(signal);
                literal.has_fired
            }
            Input::Stop => {
                literal.stop();
                false
            }
        };
        moves += usize::from(literal.has_moved);

        let place = || format!("run {run}, step {index}: {step:?}\n{text}");
        assert_eq!(
            (result, lines),
            (expected, std::mem::take(&mut literal.lines)),
            "{}",
            place()
        );
        assert_eq!(
            format!("{:?}", instance.vars),
            format!("{:?}", literal.vars),
            "{}",
            place()
        );
        assert_eq!(
            (&instance.latches, instance.chance),
            (&literal.latches, literal.chance),
            "{}",
            place()
        );
        assert!(literal.most_raised <= program.queue_capacity, "{}", place());
        assert!(idle_storage_is_zero(program, &instance), "{}", place());
    }
    Tally {
        constructs: literal.constructs,
        moves,
        moments: literal.most_moments,
        questions: world.log.iter().filter(|(_, it)| !it.is_action()).count(),
        remembered: literal.remembered,
    }
}

fn idle_storage_is_zero(program: &Program, instance: &Instance) -> bool {
    let is_active = |node| instance.is_in(program, node);
    let has_owner = |cell| {
        program
            .timers
            .iter()
            .any(|timer| timer.cell == cell && is_active(timer.owner))
    };
    let is_owned = |flag: FlagId| {
        flag == FlagId::STOPPED
            || program.flags[flag]
                .iter()
                .any(|&rule| is_active(program.machine.rules[rule].node))
    };
    instance
        .cells
        .iter_enumerated()
        .all(|(cell, &left)| left == 0 || has_owner(cell))
        && program
            .flags
            .indices()
            .all(|flag| !instance.flags[flag] || is_owned(flag))
}
