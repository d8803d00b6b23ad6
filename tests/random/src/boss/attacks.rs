//! A boss's attacks, and the stances from which it makes them.

use super::cues::LEVELS;
use super::outline::{NodeId, block};
use super::skeleton::COMBO;
use super::{Draft, nth_name};
use crate::one_in;

/// The most states that one [`Draft::add_attack`] adds: a stance in a group, and two attacks.
pub const MOST_STATES: usize = 10;
/// How many of a stance's attacks have a rule of their own, and how many are left to its decision.
const ATTACKS_OF_A_KIND: usize = 3;

const ATTACKS: [&str; 12] = [
    "Slash", "Thrust", "Slam", "Sweep", "Kick", "Leap", "Bash", "Spin", "Stomp", "Grab", "Charge",
    "Cleave",
];
const STANCES: [&str; 5] = ["Circle", "Guard", "Stalk", "Press", "Flank"];

const SWING: &str = "abstract state Swing {
    param windup: duration = 400ms
    param damage: i32 = 10
    state Windup { after windup -> Cut }
    state Cut { enter { strike(damage) }  after 150ms -> Over }
    final state Over {}
}";

/// How an attack is written.
#[derive(Clone, Copy)]
enum Form {
    Clip,
    Children,
    Reused,
    Sequence,
}

struct Attack {
    name: String,
    /// What must hold for it to begin.
    guard: String,
}

/// A state from which attacks begin, and to which they return.
pub struct Stance {
    host: usize,
    /// How many attacks have a rule of their own.
    cued: usize,
    /// The cue of the last rule, if the next may share it and fire while that attack cools down.
    shared_cue: Option<String>,
    /// The attacks between which it decides after a wait.
    options: Vec<Attack>,
}

impl Draft {
    pub(super) fn add_first_attacks(&mut self) {
        self.declarations.extend(SWING.lines().map(str::to_owned));
        self.add_stance();
        let first = self.write_attack(0, Form::Reused, None);
        self.give_rule(0, first);
        for form in [Form::Reused, Form::Sequence] {
            let attack = self.write_attack(0, form, None);
            self.stances[0].options.push(attack);
        }
    }

    pub(super) fn add_attack(&mut self) {
        let last = self.stances.last().expect("there is a first stance");
        let attacks = last.cued + last.options.len();
        if attacks >= self.rng.usize(3..=2 * ATTACKS_OF_A_KIND) {
            self.add_stance();
        }
        let stance = self.stances.len() - 1;
        let forms = [Form::Clip, Form::Children, Form::Reused, Form::Sequence];
        let [form, next_form] = [(); 2].map(|()| self.one_of(&forms));
        let follow_up =
            one_in(&mut self.rng, 4).then(|| self.write_attack(stance, next_form, None));
        let attack = self.write_attack(stance, form, follow_up);
        let Stance { cued, options, .. } = &mut self.stances[stance];
        if *cued == ATTACKS_OF_A_KIND || (options.len() < ATTACKS_OF_A_KIND && self.rng.bool()) {
            options.push(attack);
        } else {
            self.give_rule(stance, attack);
        }
    }

    /// The stances are a binary tree, with `Circle` at its root.
    fn add_stance(&mut self) {
        let index = self.stances.len();
        let name = nth_name(&STANCES, index);
        let mut parent = self.outline.find("Combat");
        if index > 0 {
            let from = &mut self.hosts[self.stances[(index - 1) / 2].host];
            let rule = format!("when {} for 500ms -> {name}", from.cues.take());
            self.outline.extend(from.state, &rule);
            if self.rng.bool() {
                let members = "with speed = 2.0; on hit(force) if force > 50.0 -> Stagger";
                parent = (self.outline).add(parent, &format!("state {name}Style"), members);
            }
        }
        let members = format!(
            "loop {}; when combo >= {COMBO} -> Rest; when !near -> Approach",
            name.to_lowercase()
        );
        let state = self.outline.add(parent, &format!("state {name}"), &members);
        let host = self.add_host(state, "Behaviour", &[]);
        self.stances.push(Stance {
            host,
            cued: 0,
            shared_cue: None,
            options: Vec::new(),
        });
    }

    fn give_rule(&mut self, stance: usize, Attack { name, guard }: Attack) {
        let stance = &mut self.stances[stance];
        let host = &mut self.hosts[stance.host];
        let shared = stance.shared_cue.take();
        let may_share = shared.is_none() && one_in(&mut self.rng, 3);
        let cue = shared.unwrap_or_else(|| host.cues.take());
        (self.outline).extend(host.state, &format!("when {cue} && {guard} -> {name}"));
        stance.cued += 1;
        stance.shared_cue = may_share.then_some(cue);
    }

    fn write_attack(&mut self, stance: usize, form: Form, follow_up: Option<Attack>) -> Attack {
        let name = nth_name(&ATTACKS, self.attacks);
        self.attacks += 1;
        let clip = name.to_lowercase();
        // Longer than any attack, so that a rule which shares its cue gets a turn.
        let cooldown = format!("cooldown {clip}_cd = {}s", self.rng.u8(5..15));
        self.declarations.push(cooldown);
        let (mut guard, mut costs) = (format!("ready({clip}_cd)"), format!("start({clip}_cd)"));
        if self.attacks == 1 || !one_in(&mut self.rng, 4) {
            let cost = 5 * self.rng.u8(2..6);
            guard += &format!(" && stamina >= {cost}.0");
            costs += &format!("  stamina -= {cost}.0");
        }
        guard += &format!(" && combo < {COMBO}");
        guard += self.one_of(&["", "", "", "", " && !in(Calm)", " && in(Furious)"]);

        let stance = self.hosts[self.stances[stance].host].state;
        let mut end = self.outline.name(stance);
        if let Some(Attack { name, guard }) = follow_up {
            end = format!("pick {{ 2: {end}, 1 if {guard}: {name} }}");
        }
        let base = match form {
            Form::Reused => " extends Swing",
            _ => "",
        };
        let state = self.outline.add(
            self.outline.parent(stance),
            &format!("state {name}{base}"),
            &format!("enter {{ {costs}  combo += 1 }}"),
        );
        if one_in(&mut self.rng, 3) {
            self.outline.extend(state, "on parried -> Stagger");
        }
        self.write_moves(state, form, &clip, &end);
        Attack { name, guard }
    }

    fn write_moves(&mut self, state: NodeId, form: Form, clip: &str, end: &str) {
        let [windup, blow, recovery] = [(); 3].map(|()| self.short_wait());
        let damage = self.rng.u8(5..40);
        let members = match form {
            Form::Clip => {
                format!("play {clip}; after {windup} {{ strike({damage}) }}; on anim_end -> {end}")
            }
            Form::Children => {
                let children = [
                    ("state Windup", format!("after {windup} -> Blow")),
                    (
                        "state Blow",
                        format!("enter {{ strike({damage}) }}; after {blow} -> Recover"),
                    ),
                    ("state Recover", format!("after {recovery} -> {end}")),
                ];
                for (head, members) in children {
                    self.outline.add(state, head, &members);
                }
                format!("play {clip}")
            }
            Form::Reused => {
                self.outline.states += 3;
                format!(
                    "play {clip}; param windup: duration = {windup}; \
                     param damage: i32 = {damage}; on done -> {end}"
                )
            }
            Form::Sequence => {
                let blows = self.one_of(&["repeat 2", "repeat 3", "if near", "if facing"]);
                let steps = [
                    format!("play {clip}"),
                    format!("wait {windup}"),
                    format!("{blows} {{ strike({damage})  wait {blow} }}"),
                    format!("play {clip}_end"),
                    "await anim_end".to_owned(),
                    format!("-> {end}"),
                ];
                block("do", &steps)
            }
        };
        self.outline.extend(state, &members);
    }

    /// Ends each stance with a `pick`, a `best` or a choice, which may also go back to `Circle`.
    pub(super) fn add_decisions(&mut self) {
        for (index, stance) in std::mem::take(&mut self.stances).into_iter().enumerate() {
            let host = &mut self.hosts[stance.host];
            let options = stance.options.iter();
            let mut arms = Vec::new();
            let rule = match self.rng.u8(..if index == 0 { 2 } else { 4 }) {
                _ if stance.options.is_empty() => "after 2s -> Circle".to_owned(),
                0 => {
                    for Attack { name, guard } in options {
                        arms.push(format!("when {} && {guard} -> {name}", host.cues.take()));
                    }
                    arms.push("else -> Circle".to_owned());
                    let choice = format!("{}Opening", self.outline.name(host.state));
                    let text = block(&format!("choice {choice}"), &arms);
                    self.outline.extend(self.outline.parent(host.state), &text);
                    format!("after 1s..2s -> {choice}")
                }
                1 => {
                    for (Attack { name, guard }, (score, _)) in options.zip(LEVELS) {
                        arms.push(format!("{score} if {guard}: {name},"));
                    }
                    arms.push("0.2: Circle,".to_owned());
                    block("after 1s..2s -> best", &arms)
                }
                _ => {
                    for Attack { name, guard } in options {
                        let weight = ["1", "2", "3", "1 + missed"][self.rng.usize(..4)];
                        arms.push(format!("{weight} if {guard}: {name},"));
                    }
                    arms.push("1: Circle,".to_owned());
                    block("after 1s..2s -> pick", &arms)
                }
            };
            self.outline.extend(host.state, &rule);
        }
    }
}
