//! A line on each word of the language.

use fsm_dsl::syntax::assist::TokenRole;
pub use fsm_dsl::syntax::words::Entry;
use fsm_dsl::syntax::words::KEYWORDS;

/// The built-in names: under each role, lines of `WORD | FORM | MEANING`.
const SECTIONS: [(TokenRole, &str); 6] = [
    (
        TokenRole::Type,
        "bool | bool | True or false.
         i32 | i32 | A whole number. Its arithmetic saturates.
         f32 | f32 | A number with a fraction.
         duration | duration | A length of time, such as `250ms`, `1.5s`, `2min` or `1h`.",
    ),
    (
        TokenRole::Value,
        "dt | dt: duration | The length of this step; zero in a send.
         default | default | The `Default` of a Rust type.
         elapsed | elapsed: duration | The time since this state was entered.
         done | done: bool | Whether this state's active child is `final`, in each of its regions, or its `do` has ended.
         streak | streak: i32 | How many times running this `pick` has chosen this arm.
         missed | missed: i32 | How many times running this `pick` has chosen another arm.",
    ),
    (
        TokenRole::Function,
        "in | in(State) | Whether a state is active.
         ready | ready(cooldown) | Whether a cooldown has run out, or was never started.
         remaining | remaining(cooldown) | The time until a cooldown is ready.
         elapsed | elapsed(State) | The time since a state was entered; zero while it is not active.
         random | random(LOW..HIGH) | Draws an `i32`, `f32` or duration. The upper end is left out.
         round | round(x) | The nearest `i32`, with halves away from zero.
         abs | abs(x) | A number without its sign.
         min | min(a, b) | The smaller of two numbers or durations.
         max | max(a, b) | The larger of two numbers or durations.
         clamp | clamp(x, low, high) | A number or duration, kept between two bounds.
         secs | secs(duration) | A duration in seconds, as an `f32`.",
    ),
    (
        TokenRole::Fact,
        "in | given in(State) | The state is active.
         started | given started | The machine has entered its initial states.
         stopped | given stopped | The game has stopped the machine.
         elapsed | given elapsed(State) = DURATION | The time since the state was entered.
         remaining | given remaining(cooldown) = DURATION | What is left of a cooldown, or of a wait such as `State.every 1`.
         rising | given rising(latch) = DURATION | How long what turns the latch on has held.
         falling | given falling(latch) = DURATION | How long what turns the latch off has held.
         last | given last(Resumed, State) | Where `resume` goes back to.
         fired | given fired(State.after 1) | The `after` has fired in this visit.",
    ),
    (
        TokenRole::Action,
        "start | start(cooldown) | Makes `ready(cooldown)` false for the cooldown's duration.
         clear | clear(cooldown) | Makes a cooldown ready at once.",
    ),
    (
        TokenRole::Event,
        "anim_end | anim_end | A clip has ended. A state hears only the end of its own.
         done | on done | Offered to a state when its `done` becomes true, in the same step.",
    ),
];

/// The entries for one role.
pub fn entries(role: TokenRole) -> impl Iterator<Item = Entry> {
    let sections = SECTIONS.iter().filter(move |(own, _)| *own == role);
    let lines = sections.flat_map(|(_, lines)| lines.lines());
    let built_in = lines.filter_map(move |line| {
        let mut cells = line.splitn(3, " | ").map(str::trim);
        Some(Entry {
            word: cells.next()?,
            form: cells.next()?,
            meaning: cells.next()?,
        })
    });
    let keywords = KEYWORDS.iter().filter(move |_| role == TokenRole::Keyword);
    keywords.copied().chain(built_in)
}

pub fn find(word: &str, role: TokenRole) -> Option<Entry> {
    entries(role).find(|entry| entry.word == word)
}

/// Whether a name is one that the language declares.
pub fn is_built_in(word: &str, role: TokenRole) -> bool {
    role != TokenRole::Keyword && find(word, role).is_some()
}

/// The same in any role in which a declared name could be taken for it.
pub fn declares(word: &str) -> bool {
    SECTIONS
        .iter()
        .any(|&(role, _)| role != TokenRole::Fact && is_built_in(word, role))
}
