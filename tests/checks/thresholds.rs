//! Random machines made of thresholds, which often flicker, leave gaps and go backward.

use fastrand::Rng;

/// Only one region has rules for `hit`, each with at most one comparison.
pub fn machine(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let mut text = format!(
        "machine T{seed} {{\ninput d: f32\ninput sees: bool\nevent hit(hp: i32)\naction act()\n"
    );
    let mut extras = vec!["sees".to_owned(), "!sees".to_owned()];
    if rng.u8(..3) == 0 {
        text += &format!(
            "latch near = d < 2.0 until d > {}\n",
            pick(rng, &["2.0", "3.0"])
        );
        extras.extend(["near".to_owned(), "!near".to_owned()]);
    }
    if rng.bool() {
        text += &region(rng, &["A", "B", "C", "D"], &extras, true);
    } else {
        extras.extend(["in(A)", "!in(B)", "in(X)", "in(Y)"].map(str::to_owned));
        text += &format!(
            "region Main {{\n{}}}\n",
            region(rng, &["A", "B", "C"], &extras, true)
        );
        let kind = pick(rng, &["", "", "one_way "]);
        text += &format!(
            "{kind}region Side {{\n{}}}\n",
            region(rng, &["X", "Y"], &extras, false)
        );
    }
    text + "}\n"
}

/// States side by side, except that a fourth is inside the third.
fn region(rng: &mut Rng, states: &[&str], extras: &[String], takes_hits: bool) -> String {
    let mut text = String::new();
    for (at, state) in states.iter().enumerate() {
        text += &format!("state {state} {{\n");
        let is_other = |other: &&str| other != state && (at < 3 || *other != states[2]);
        let others: Vec<_> = states.iter().copied().filter(is_other).collect();
        for _ in 0..rng.usize(1..=2) {
            // Mostly in at one threshold and out at the same, as people write it.
            let sign = if at % 2 == 0 {
                pick(rng, &["<", "<", "<", "<="])
            } else {
                pick(rng, &[">", ">="])
            };
            let near = format!(
                "d {sign} {}",
                pick(rng, &["1.0", "2.0", "2.0", "2.0", "3.0"])
            );
            let condition = match (rng.u8(..8), &extras[rng.usize(..extras.len())]) {
                (0, extra) => extra.clone(),
                (1..4, extra) => format!("{extra} && {near}"),
                _ => near,
            };
            text += &format!("when {condition} -> {}\n", pick(rng, &others));
        }
        for sign in [["<", "<="], [">", ">="]].iter().filter(|_| takes_hits) {
            if rng.bool() {
                let tail = if rng.bool() {
                    "{ act() }".to_owned()
                } else {
                    format!("-> {}", pick(rng, states))
                };
                text += &format!(
                    "on hit(hp) if hp {} {} {tail}\n",
                    pick(rng, sign),
                    pick(rng, &["0", "0", "1"])
                );
            }
        }
        text += &"}\n".repeat(if states.len() == 4 {
            [1, 1, 0, 2][at]
        } else {
            1
        });
    }
    text
}

fn pick<'a>(rng: &mut Rng, things: &[&'a str]) -> &'a str {
    things[rng.usize(..things.len())]
}
