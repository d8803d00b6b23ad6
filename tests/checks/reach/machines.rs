//! Small random machines with timers, whose situations can all be listed.

use fastrand::Rng;

const WAITS: [&str; 6] = ["250ms", "250ms", "500ms", "500ms", "750ms", "rest"];
const CONDITIONS: [&str; 14] = [
    "a",
    "!a",
    "b",
    "a && !b",
    "held",
    "!held",
    "ready(pause)",
    "!ready(pause)",
    "count >= 2",
    "count < 2",
    "count == 0",
    "flag",
    "!flag",
    "in(Late)",
];
const STATEMENTS: [&str; 8] = [
    "start(pause)",
    "start(pause)",
    "if count < 3 { count += 1 }",
    "if count > 0 { count -= 1 }",
    "count = 0",
    "flag = true",
    "flag = false",
    "clear(pause)",
];
const STATES: [&str; 5] = ["A", "B", "Group", "C", "D"];

struct Writer(Rng);

impl Writer {
    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        options[self.0.usize(..options.len())]
    }

    /// The text, one time in so many.
    fn at_times(&mut self, odds: u32, text: impl FnOnce(&mut Self) -> String) -> String {
        match self.0.u32(..odds) {
            0 => text(self),
            _ => String::new(),
        }
    }

    fn wait(&mut self) -> &'static str {
        match self.0.u32(..30) {
            0 => "0s",
            1 => "(if flag { 250ms } else { 750ms })",
            _ => self.one_of(&WAITS),
        }
    }

    fn condition(&mut self) -> String {
        let more = self.at_times(4, |this| format!(" && {}", this.one_of(&CONDITIONS)));
        format!("{}{more}", self.one_of(&CONDITIONS))
    }

    fn block(&mut self) -> String {
        format!("{{ {} }}", self.one_of(&STATEMENTS))
    }

    /// Any state but the rule's own and the one around it.
    fn state(&mut self, from: &str) -> String {
        let is_inner = ["C", "D"].contains(&from);
        let mut states = STATES.to_vec();
        states.retain(|&state| state != from && !(is_inner && state == "Group"));
        match self.one_of(&states) {
            "Group" if self.0.bool() => "resume Group".to_owned(),
            state => state.to_owned(),
        }
    }

    fn target(&mut self, from: &str) -> String {
        let (one, other) = (self.state(from), self.state(from));
        match self.0.u32(..10) {
            0 => format!("pick {{ 1: {one}, 1: {other} }}"),
            1 => format!(
                "pick {{ count: {one}, 1 if {}: {other} }}",
                self.condition()
            ),
            _ => one,
        }
    }

    fn rule(&mut self, from: &str) -> String {
        let guard = self.at_times(3, |this| format!(" if {}", this.condition()));
        let head = match self.0.u32(..9) {
            0 | 1 => format!("when {}", self.condition()),
            2 => format!("when {} for {}", self.condition(), self.wait()),
            3 | 4 => format!("on {}{guard}", self.one_of(&["poke", "shove"])),
            5..8 => format!("after {}{guard}", self.wait()),
            _ => format!("every {}{guard}", self.wait()),
        };
        match self.0.u32(..7) {
            0 => format!("{head} {}", self.block()),
            2 if self.0.bool() => format!("{head} -> stay {}", self.block()),
            2 if !head.starts_with("on") => format!("{head} {{ raise poke }}"),
            1 => format!("{head} -> {} {}", self.target(from), self.block()),
            _ => format!("{head} -> {}", self.target(from)),
        }
    }

    fn body(&mut self, state: &str, most: usize) -> String {
        let mut members = vec![
            self.at_times(3, |this| format!("enter {}", this.block())),
            self.at_times(20, |this| format!("update {}", this.block())),
            self.at_times(20, |this| format!("pause while {}", this.condition())),
        ];
        if state == "B" && self.0.u32(..4) == 0 {
            let (wait, condition) = (self.wait(), self.condition());
            let (block, target) = (self.block(), self.target(state));
            members.push(format!(
                "do {{ wait {wait}  if {condition} {block}  -> {target} }}"
            ));
        }
        members.extend((0..self.0.usize(most / 2..=most)).map(|_| self.rule(state)));
        members.retain(|member| !member.is_empty());
        members.join("  ")
    }
}

/// A machine with one `assert can_reach`.
pub fn machine(seed: u64) -> String {
    let mut writer = Writer(Rng::with_seed(seed));
    let goal = writer.one_of(&STATES);
    let (on, off) = (
        writer.one_of(&["a", "flag"]),
        writer.one_of(&["b", "b for 500ms"]),
    );
    let (pause, late) = (writer.wait(), writer.one_of(&["250ms", "1s"]));
    let turn = writer.one_of(&["when a && b", "on shove", "after 750ms"]);
    let back = writer.at_times(2, |this| {
        format!("{} -> Early", this.one_of(&["on poke", "after 250ms"]))
    });
    let end = writer.at_times(3, |this| {
        format!("when {} && !a && b -> Dead", this.condition())
    });
    let [a, b, c, d] = ["A", "B", "C", "D"].map(|state| writer.body(state, 3));
    let group = writer.body("Group", 1);
    format!(
        "machine Random {{
    input a: bool
    input b: bool
    event poke
    event shove
    var count: i32
    var flag: bool
    param rest: duration = 500ms
    cooldown pause = {pause}
    latch held = {on} until {off}
    assert can_reach {goal}
    state Alive {{
        {end}
        region Phase {{
            state Early {{ {turn} -> Late }}
            state Late {{ with rest = {late}  {back} }}
        }}
        region Act {{
            state A {{ {a} }}
            state B {{ {b} }}
            state Group {{
                {group}
                state C {{ {c} }}
                state D {{ {d} }}
            }}
        }}
    }}
    final state Dead {{}}
}}
"
    )
}
