//! The language's keywords, by where they stand. Elsewhere each is an ordinary name.
//!
//! This is the one list. A new keyword goes here, in `grammar.pest` and in the TextMate grammar of
//! `editors/vscode`, and tests hold the three together.

/// A word that the language gives a meaning to.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The word itself.
    pub word: &'static str,
    /// How it is written.
    pub form: &'static str,
    /// A line for an editor to show.
    pub meaning: &'static str,
}

/// Makes a constant of each group. A word that stands in several is explained in the first.
macro_rules! keywords {
    ($(#[$doc:meta] $group:ident { $($word:literal $(=> $form:literal, $meaning:literal)?;)* })*) => {
        $(#[$doc] pub const $group: &[&str] = &[$($word),*];)*

        /// Every word that is a keyword somewhere, once, in the order that an editor offers them.
        pub const KEYWORDS: &[Entry] =
            &[$($($(Entry { word: $word, form: $form, meaning: $meaning },)?)*)*];
    };
}

keywords! {
    /// The words that begin a member of a body, apart from modifiers and declarations.
    MEMBERS {
        "state" => "state Name { .. }", "Of the states in one place, one is active.";
        "region" => "region Name { .. }",
            "The regions in one place are all active, each with a state of its own.";
        "choice" => "choice Name { when .. else .. }",
            "A decision that a rule can lead to. It is never active.";
        "on" => "on event [if CONDITION] -> Target", "Tried when the event is sent.";
        "when" => "when CONDITION -> Target",
            "Tried on every tick, outer states first and top to bottom.";
        "else" => "else -> Target", "Taken when nothing before it was.";
        "after" => "after DURATION -> Target",
            "Fires once per visit, when the state has been active this long.";
        "every" => "every DURATION { .. }", "Fires at a steady pace while the state is active.";
        "enter" => "enter { .. }", "Runs when the state is entered.";
        "update" => "update { .. }",
            "Runs on each tick while the state is active, after the rules.";
        "exit" => "exit { .. }", "Runs when the state is left.";
        "do" => "do { .. }", "Steps that run one after another, from the state's entry.";
        "default" => "default on event -> Target", "Tried after the states inside, if no other rule for the event has fired.";
        "pause" => "pause while CONDITION", "Stops the clocks, ticking rules and `update` of this state and those inside.";
        "with" => "with param = VALUE", "Sets a param while the state is active.";
        "play" => "play clip", "The state's animation, played once.";
        "loop" => "loop clip", "The state's animation, played over and over.";
    }

    /// The words that may stand before `state`, `region` or `choice`.
    MODIFIERS {
        "initial" => "initial state Name { .. }",
            "Entered by default, in place of the first state.";
        "final" => "final state Name { .. }",
            "Makes `done` true in the state around it. It has no rules.";
        "one_way" => "one_way region Name { .. }",
            "No state in it may be entered twice, and the build checks that.";
        "extend" => "extend state Name { .. }", "Adds to an inherited state.";
        "override" => "override state Name { .. }", "Replaces an inherited state.";
    }

    /// The words that begin a declaration in a machine.
    DECLARATIONS {
        "input" => "input name: TYPE [= DEFAULT]", "A value that the game gives at each step.";
        "query" => "query name[(field: TYPE)]: TYPE", "A value that the machine asks the game for, only when it needs it.";
        "pub" => "pub var name: TYPE [= VALUE]", "A var that the game may also write.";
        "var" => "var name: TYPE [= VALUE]", "Memory that the machine owns and blocks assign.";
        "param" => "param name: TYPE = VALUE", "A constant that states override with `with`.";
        "let" => "let name = EXPR", "A name for an expression, evaluated where it is used.";
        "latch" => "latch name = ON until OFF",
            "Turns true when ON holds, and stays so until OFF does.";
        "cooldown" => "cooldown name = DURATION",
            "`start(name)` makes `ready(name)` false for this long.";
        "event" => "event name(field: TYPE)", "Something that the game sends.";
        "action" => "action name(field: TYPE)", "Something that the game does.";
        "fn" => "fn name(field: TYPE) { .. }", "Names statements. It is called like an action.";
        "abstract" => "abstract machine Name { .. }", "A machine or a state that cannot run, for others to extend.";
        "enum" => "enum Name { A, B }", "A type with a few named values, written `Name::A`.";
        "type" => "type Name = RustType",
            "A Rust type that the machine stores and passes on, but cannot look into.";
        "assume" => "assume CONDITION", "What the checks may take for granted about the inputs.";
        "assert" => "assert never CONDITION", "A claim that is checked at build time.";
    }

    /// The words that begin something at the top of a file.
    ITEMS {
        "machine" => "machine Name { .. }",
            "A state machine. It becomes a Rust type of the same name.";
        "abstract";
        "test" => "test \"name\" for Machine { .. }",
            "A script that `fsm test` and `cargo test` run.";
        "import" => "import \"other.fsm\"",
            "Brings in another file's machines and types. The path is relative to this file.";
        "enum";
        "type";
    }

    /// The words that begin a command of a script.
    COMMANDS {
        "given" => "given in(State), var = VALUE", "The situation that the script begins in.";
        "seed" => "seed NUMBER", "Seeds chance. It comes before the first step.";
        "rate" => "rate NUMBER", "The ticks in a second from here on, for `tick` and `wait`.";
        "set" => "set input = VALUE", "Gives inputs values, which they keep.";
        "start" => "start", "Starts the machine now, and not at its first step.";
        "stop" => "stop", "Finishes the machine wherever it is, as on a despawn.";
        "tick" => "tick [DURATION]", "One step, of 1/60 s unless it or `rate` says otherwise.";
        "wait" => "wait DURATION", "Waits this long. In a `do`, it also takes a range, or `until` and a condition.";
        "send" => "send event(..)", "One step, with an event.";
        "expect" => "expect CONDITION", "Fails the test unless this holds.";
        "repeat" => "repeat NUMBER { .. }", "Runs these commands or steps so many times.";
    }

    /// The words that begin a step of a `do`, apart from statements.
    STEPS {
        "wait";
        "await" => "await event [if CONDITION]", "Waits for an event, or for `anim_end`.";
        "repeat";
        "while" => "while CONDITION { .. }", "Runs these steps for as long as the condition is true before them.";
        "play";
        "loop";
    }
    /// The words that mean something after `->`, and so cannot name a state or a choice.
    TARGETS {
        "stay" => "-> stay", "Ends the search for a rule, without moving.";
        "resume" => "-> resume State",
            "Enters a state with the children that it had when it was last left.";
        "shallow" => "-> resume shallow State", "Brings back only the first level of children.";
        "pick" => "-> pick { WEIGHT: Target, .. }", "Chooses by weighted chance.";
    }

    /// The words that stand only inside a member, a statement, a command or the head of an item.
    INNER {
        "extends" => "machine Heir extends Base { .. }", "Starts as a copy of another machine, or of an abstract state.";
        "best" => "-> best { SCORE: Target, .. }", "Takes the arm with the highest score.";
        "for" => "CONDITION for DURATION",
            "True once the condition has held this long. In a test, names its machine.";
        "until" => "latch name = ON until OFF", "What turns a latch off again, or ends a `wait until`.";
        "never" => "assert never CONDITION", "Claims that the condition is false after every step.";
        "can_reach" => "assert can_reach State",
            "Claims that there is always a way to the state, until the machine is done.";
        "raise" => "raise event(..)",
            "Sends the machine an event, once the present search is over.";
        "not" => "expect not called action",
            "Turns `called` or `played` round. A condition takes `!`.";
        "called" => "expect called action[(..)]",
            "Whether the latest `tick`, `wait` or `send` gave the game this action.";
        "asked" => "expect asked query[(..)]", "Whether the latest `tick`, `wait` or `send` asked the game this.";
        "then" => "set query = VALUE then VALUE", "The answer to the next asking. The last one stays.";
        "played" => "expect played clip",
            "Whether the latest `tick`, `wait` or `send` started this clip.";
        "times" => "expect called action NUMBER times", "Exactly how often.";
        "allow" => "#[allow(warning)]", "Silences a warning on what follows.";
        "was" => "#[was(OldName)]",
            "Gives a former name of what follows, for saves and reloads to go by.";
        "thorough" => "#[thorough] assert ..",
            "Leaves an assertion to `fsm check --thorough`, if a build's work runs out on it.";
    }

    /// The only words that no name may be, unless it is written with `r#`.
    RESERVED {
        "if" => "if CONDITION", "A rule's guard, or a branch in a block.";
        "else";
        "true" => "true: bool", "The condition that always holds.";
        "false" => "false: bool", "The condition that never holds.";
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    /// The tokens on the lines of the grammar that start so.
    fn tokens_of(start: &str) -> Vec<&'static str> {
        let lines = include_str!("grammar.pest").lines();
        let rules = lines.filter(|line| line.starts_with(start) && !line.starts_with("//"));
        let strings = rules.flat_map(|line| line.split('"').skip(1).step_by(2));
        let mut tokens = sorted(strings.map(str::trim_end));
        tokens.dedup();
        tokens
    }

    fn sorted(words: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
        let mut words = Vec::from_iter(words);
        words.sort_unstable();
        words
    }

    #[test]
    fn the_grammar_has_these_keywords_and_no_others() {
        let mut words = tokens_of("");
        words.retain(|token| token.starts_with(char::is_lowercase));
        assert_eq!(words, sorted(KEYWORDS.iter().map(|entry| entry.word)));
    }

    #[test]
    fn the_groups_that_are_rules_of_the_grammar_equal_them() {
        for (rule, group) in [
            ("reserved ", RESERVED),
            ("modifier ", MODIFIERS),
            ("command_word ", &COMMANDS[1..]),
            ("operator ", OPERATORS),
            ("assignment ", ASSIGNMENTS),
        ] {
            assert_eq!(tokens_of(rule), sorted(group.iter().copied()));
        }
    }
}
