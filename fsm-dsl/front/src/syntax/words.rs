//! The language's keywords, by where they stand. Elsewhere each is an ordinary name.

/// The only words that no name may be, unless it is written with `r#`.
pub const RESERVED: &[&str] = &["if", "else", "true", "false"];

/// The words that mean something after `->`, and so cannot name a state or a choice.
pub const TARGETS: &[&str] = &["stay", "resume", "shallow", "pick"];

/// The words that begin something at the top of a file.
pub const ITEMS: &[&str] = &["machine", "abstract", "test", "import", "enum", "type"];

/// The words that begin a declaration in a machine.
pub const DECLARATIONS: &[&str] = &[
    "input", "var", "param", "let", "latch", "cooldown", "event", "action", "enum", "type",
    "assume", "assert",
];

/// The words that may stand before `state`, `region` or `choice`.
pub const MODIFIERS: &[&str] = &["initial", "final", "one_way", "extend", "override"];

/// The other words that begin a member of a machine, state or region.
pub const MEMBERS: &[&str] = &[
    "state", "region", "choice", "on", "when", "else", "after", "every", "enter", "update", "exit",
    "with", "play", "loop",
];

/// The words that begin a command of a script.
pub const COMMANDS: &[&str] = &[
    "seed", "set", "start", "stop", "tick", "wait", "send", "expect",
];

/// The words that stand only inside a member, a statement, a command or the head of an item.
const INNER: &[&str] = &[
    "extends",
    "for",
    "until",
    "never",
    "can_reach",
    "raise",
    "not",
    "called",
    "played",
    "times",
    "allow",
    "was",
];

/// The symbols that stand between two operands.
pub const OPERATORS: &[&str] = &[
    "||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%",
];

/// The symbols of an assignment.
pub const ASSIGNMENTS: &[&str] = &["=", "+=", "-="];

/// Every word that can begin a member.
pub fn member_starts() -> impl Iterator<Item = &'static str> {
    [MEMBERS, MODIFIERS, DECLARATIONS]
        .into_iter()
        .flatten()
        .copied()
}

/// Every word that is a keyword somewhere. A few come twice.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    let others = [ITEMS, COMMANDS, TARGETS, INNER, RESERVED];
    member_starts().chain(others.into_iter().flatten().copied())
}

/// The unit of a duration that a word most likely stands for.
pub(super) fn unit_meant_by(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => "ms",
        "s" | "sec" | "secs" | "second" | "seconds" => "s",
        "m" | "min" | "mins" | "minute" | "minutes" => "min",
        "h" | "hr" | "hrs" | "hour" | "hours" => "h",
        _ => return None,
    })
}
