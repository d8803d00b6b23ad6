//! Over many seeds, compiled picks and waits have the odds that are written.

use std::time::Duration;

fsm_runtime::fsm! {
    machine Gambler {
        event roll(weight: i32)
        action won(prize: i32)
        on roll(weight) -> pick { 1: First, 3: Second, weight: Third }
        state Waiting {}
        state First { enter { won(0) } }
        state Second { enter { won(1) } }
        state Third { enter { won(2) } }
    }

    machine Dawdler {
        state Waiting { after 1s..3s -> Gone }
        final state Gone {}
    }
}

const SEEDS: u64 = 100_000;

/// The first draws of a seed, where a weak seeding would show.
fn prizes(seed: u64) -> [usize; 2] {
    let mut machine = Gambler::seeded(seed);
    [(); 2].map(|()| {
        let mut drawn = None;
        machine.send(
            gambler::Event::Roll { weight: 6 },
            &gambler::Inputs {},
            |gambler::Action::Won { prize }| drawn = Some(prize),
        );
        drawn.unwrap() as usize
    })
}

const ODDS: [f64; 3] = [0.1, 0.3, 0.6];

#[test]
fn picks_match_their_weights() {
    assert_odds((0..SEEDS).map(|seed| prizes(seed)[0]), &ODDS);
}

#[test]
fn consecutive_seeds_do_not_act_alike() {
    let joint: Vec<_> = ODDS.iter().flat_map(|a| ODDS.map(|b| a * b)).collect();
    let draws: Vec<_> = (0..=SEEDS).map(prizes).collect();
    // Neither in step with each other, nor one draw behind.
    for (own, next) in [(0, 0), (1, 0), (0, 1)] {
        assert_odds(
            draws
                .windows(2)
                .map(|pair| pair[0][own] * 3 + pair[1][next]),
            &joint,
        );
    }
}

#[test]
fn waits_fill_their_range_evenly() {
    let ticks_until_gone = |seed| {
        let mut machine = Dawdler::seeded(seed);
        (0..20)
            .position(|_| machine.tick(Duration::from_millis(200), &dawdler::Inputs {}, |_| {}))
            .unwrap()
    };
    let odds: Vec<_> = (0..20)
        .map(|tick| if (5..15).contains(&tick) { 0.1 } else { 0.0 })
        .collect();
    assert_odds((0..SEEDS).map(ticks_until_gone), &odds);
}

/// Each outcome's count is within four standard deviations of what its odds predict.
fn assert_odds(outcomes: impl Iterator<Item = usize>, odds: &[f64]) {
    let mut counts = vec![0_u32; odds.len()];
    outcomes.for_each(|outcome| counts[outcome] += 1);
    let total = f64::from(counts.iter().sum::<u32>());
    for (&count, odds) in counts.iter().zip(odds) {
        let deviation = (total * odds * (1.0 - odds)).sqrt();
        assert!(
            (f64::from(count) - total * odds).abs() <= 4.0 * deviation,
            "{counts:?}"
        );
    }
}
