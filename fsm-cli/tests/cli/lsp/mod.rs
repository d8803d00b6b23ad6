//! `fsm lsp`, over its real standard input and output.

mod capabilities;
mod completion;
mod diagnostics;
mod editor;
mod names;
mod protocol;
mod reading;
mod scopes;

/// A base, two heirs in files of their own, and a stranger that uses the same names.
const SQUAD: [(&str, &str); 4] = [
    ("lib/base.fsm", BASE),
    ("archer.fsm", ARCHER),
    (
        "far away/mage é.fsm",
        "import \"../lib/base.fsm\"
machine Mage extends Base {
    state Recover { when distance > reach + 9.0 for 1s -> Idle }
}
",
    ),
    (
        "stranger.fsm",
        "machine Stranger { param reach: f32 = 1.0  state Idle {} }\n",
    ),
];

const BASE: &str = "\
/// What all share.
abstract machine Base {
    /// How far the player is.
    input distance: f32
    param reach: f32 = 1.5
    event hit(amount: i32)

    on hit(amount) if amount > 2 -> Recover

    /// Waits.
    state Idle { when distance < reach for 1s -> Attack }
    state Attack { with reach = 2.0  after 1s -> Idle }
}
";

const ARCHER: &str = "\
import \"lib/base.fsm\"

machine Archer extends Base {
    param reach: f32 = 7.0
    extend state Attack { play draw }
    state Recover { after 1s -> Idle }
}

test \"é😀 attacks\" for Archer { set distance = 1.0  wait 1.5s  expect in(Attack) }
";
