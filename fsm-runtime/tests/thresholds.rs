//! The quick test for an idle tick misses nothing, on either side of a threshold or exactly at it.

use std::time::Duration;

const FLOATS: [f32; 14] = [
    f32::NAN,
    f32::NEG_INFINITY,
    f32::MIN,
    -f32::MIN_POSITIVE,
    0.0_f32.next_down(),
    -0.0,
    0.0,
    0.0_f32.next_up(),
    f32::MIN_POSITIVE,
    2.0_f32.next_down(),
    2.0,
    2.0_f32.next_up(),
    f32::MAX,
    f32::INFINITY,
];
const INTS: [i32; 5] = [i32::MIN, 1, 2, 3, i32::MAX];
const TIMES: [Duration; 5] = [
    Duration::ZERO,
    Duration::from_micros(1_999),
    Duration::from_micros(2_000),
    Duration::from_micros(2_001),
    Duration::MAX,
];

/// Each guard moves exactly when the same comparison in Rust is true, and another state ignores it.
macro_rules! guards {
    ($($name:ident: $ty:ident in $values:ident, [$($guard:tt)+], |$a:ident, $b:ident| $rust:expr;)+) => {$(
        #[allow(deprecated, reason = "not every guard reads both inputs")]
        mod $name {
            use super::*;

            fsm_runtime::fsm! {
                machine Probe {
                    input $a: $ty
                    input $b: $ty
                    state Waiting { when $($guard)+ -> Resting }
                    state Resting { after 1s -> Waiting }
                }
            }

            #[test]
            #[allow(clippy::neg_cmp_op_on_partial_ord, clippy::nonminimal_bool)]
            fn moves_when_its_guard_is_true() {
                for ($a, $b) in $values.into_iter().flat_map(|a| $values.map(|b| (a, b))) {
                    let (mut machine, inputs) = (Probe::new(), probe::Inputs { $a, $b });
                    machine.start(&inputs, |_| {});
                    let moved = machine.tick(Duration::ZERO, &inputs, |_| {});
                    assert_eq!(moved, $rust, "{inputs:?}");
                    assert!(!machine.tick(Duration::from_micros(999_999), &inputs, |_| {}));
                    assert_eq!(machine.tick(Duration::from_micros(1), &inputs, |_| {}), moved);
                }
            }
        }
    )+};
}

guards! {
    below: f32 in FLOATS, [a < 2.0 || b <= 0.0], |a, b| a < 2.0 || b <= 0.0;
    above: f32 in FLOATS, [a >= 2.0 || b > 0.0], |a, b| a >= 2.0 || b > 0.0;
    not_below: f32 in FLOATS, [!(a < 0.0) || !(b <= 2.0)], |a, b| !(a < 0.0) || !(b <= 2.0);
    not_above: f32 in FLOATS, [!(a >= 0.0) || !(b > 2.0)], |a, b| !(a >= 0.0) || !(b > 2.0);
    stricter_of_two: f32 in FLOATS, [a < 0.0 || a <= 2.0 || a < 2.0], |a, b| a <= 2.0;
    band: f32 in FLOATS, [!(a < 0.0) && a > 2.0], |a, b| a > 2.0;
    less: f32 in FLOATS, [a < b], |a, b| a < b;
    at_least: f32 in FLOATS, [a >= b], |a, b| a >= b;
    not_less: f32 in FLOATS, [!(a < b)], |a, b| !(a < b);
    not_at_least: f32 in FLOATS, [!(a >= b)], |a, b| !(a >= b);
    equal: f32 in FLOATS, [a == b], |a, b| a == b;
    ints: i32 in INTS, [a <= 2 || b > 2], |a, b| a <= 2 || b > 2;
    times: duration in TIMES, [a < 2ms || b >= 2ms], |a, b| a < TIMES[2] || b >= TIMES[2];
}

fsm_runtime::fsm! {
    machine Mortal {
        input distance: f32
        latch near = distance < 2.0 until distance > 3.0
        state Alive { after 1s if near -> Dead }
        final state Dead {}
    }
}

#[test]
fn the_latches_of_the_dead_stay() {
    let (mut mortal, second) = (Mortal::new(), Duration::from_secs(1));
    mortal.tick(second, &mortal::Inputs { distance: 1.0 }, |_| {});
    let dead = mortal;
    assert!(dead.is_done() && dead.near());
    assert!(!mortal.tick(second, &mortal::Inputs { distance: 9.0 }, |_| {}));
    assert_eq!(mortal, dead);
}
