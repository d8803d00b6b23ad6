//! A seeded random graph over 30 guard atoms, in each contender's notation.
//!
//! The Rust notations use `Inputs`, `Action` and `Tally` of the module around them.

use fastrand::Rng;

/// There are this many bool inputs, and as many numbers with two thresholds each.
const SENSES: usize = 10;

/// Each state's rules. Entering a state calls `arrive` with its number.
pub struct Graph(Vec<Vec<Rule>>);

struct Rule {
    atoms: Vec<usize>,
    target: usize,
}

impl Graph {
    pub fn random(states: usize, rules_each: usize) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut rules_of = |state| {
            // No input is used twice in a state, so that every rule can fire.
            let mut inputs: Vec<usize> = (0..2 * SENSES).collect();
            rng.shuffle(&mut inputs);
            let rules = inputs.chunks(2).take(rules_each).enumerate();
            rules
                .map(|(position, pair)| Rule {
                    atoms: (pair[..rng.usize(1..=2)].iter())
                        .map(|&input| input + SENSES * usize::from(input >= SENSES && rng.bool()))
                        .collect(),
                    // The first rules make a ring, so that every state can be reached.
                    target: (state
                        + if position == 0 {
                            1
                        } else {
                            rng.usize(1..states)
                        })
                        % states,
                })
                .collect()
        };
        Self((0..states).map(&mut rules_of).collect())
    }

    pub fn fsm(&self) -> String {
        let inputs = each(0..SENSES, |n| {
            format!("input flag{n}: bool\ninput level{n}: f32\n")
        });
        let states = self.states(|state, rules| {
            let rules = each(rules, |rule| {
                format!("    when {} -> S{}\n", rule.guard(""), rule.target)
            });
            format!("state S{state} {{\n    enter {{ arrive({state}) }}\n{rules}}}\n")
        });
        // Random rules do go round in circles.
        format!(
            "#[allow(oscillation, flicker)]\n\
             machine Wide {{\n{inputs}action arrive(number: i32)\n{states}}}\n"
        )
    }

    pub fn by_hand(&self) -> String {
        let variants = self.states(|state, _| format!("S{state},"));
        let arms = self.states(|state, rules| {
            let rules = each(rules, |rule| {
                let (guard, target) = (rule.guard("inputs."), rule.target);
                format!(
                    "if {guard} {{ *self = Self::S{target}; {} }} else ",
                    arrive(target)
                )
            });
            format!("Self::S{state} => {rules} {{}}\n")
        });
        format!(
            "mod by_hand {{
                use super::{{Action, Inputs, Tally}};
                #[derive(Clone, Copy)]
                pub enum Wide {{ {variants} }}
                impl Wide {{
                    #[inline]
                    #[allow(clippy::needless_else)]
                    pub fn poll<const INLINE: bool>(&mut self, inputs: &Inputs, context: &mut Tally) {{
                        match self {{ {arms} }}
                    }}
                }}
            }}\n"
        )
    }

    pub fn statig(&self) -> String {
        let states = self.states(|state, rules| {
            let rules = each(rules, |rule| {
                let (guard, target) = (rule.guard("event."), rule.target);
                format!("if {guard} {{ Transition(State::s{target}()) }} else ")
            });
            format!(
                "#[state(entry_action = \"enter{state}\")]
                fn s{state}(event: &Inputs, context: &mut Tally) -> Outcome<State> {{ _ = context; {rules} {{ Handled }} }}
                #[action]
                fn enter{state}(context: &mut Tally) {{ {} }}\n",
                arrive(state)
            )
        });
        format!(
            "mod with_statig {{
                use super::{{Action, Inputs, Tally}};
                use statig::prelude::*;
                pub struct Wide<const INLINE: bool>;
                #[state_machine(initial = \"State::s0()\")]
                impl<const INLINE: bool> Wide<INLINE> {{ {states} }}
                {}
            }}\n",
            self.numbering("State", "{}")
        )
    }

    pub fn smlang(&self) -> String {
        let transitions = self.states(|state, rules| {
            each(rules.iter().enumerate(), |(position, rule)| {
                let star = if state + position == 0 { "*" } else { "" };
                let atoms: Vec<_> = rule
                    .atoms
                    .iter()
                    .map(|atom| format!("atom{atom}"))
                    .collect();
                let (guard, target) = (atoms.join(" && "), rule.target);
                format!(
                    "{star}S{state} + Tick(&'a Inputs) [{guard}] / enter{target} = S{target},\n"
                )
            })
        });
        let guards = each(0..3 * SENSES, |n| {
            format!(
                "fn atom{n}(&self, _: &mut Tally, inputs: &Inputs) -> Result<bool, ()> {{ Ok({}) }}\n",
                atom(n, "inputs.")
            )
        });
        let actions = self.states(|state, _| {
            format!(
                "fn enter{state}(&mut self, context: &mut Tally, _: &Inputs) -> Result<(), ()> {{
                    {} Ok(())
                }}\n",
                arrive(state)
            )
        });
        format!(
            "mod with_smlang {{
                use super::{{Action, Inputs, Tally}};
                smlang::statemachine! {{
                    temporary_context: &mut Tally,
                    transitions: {{ {transitions} }}
                }}
                pub struct Wide<const INLINE: bool>;
                impl<const INLINE: bool> StateMachineContext for Wide<INLINE> {{ {guards} {actions} }}
                {}
            }}\n",
            self.numbering("States", "")
        )
    }

    /// These libraries order the variants of their enums as they please.
    fn numbering(&self, name: &str, fields: &str) -> String {
        let arms = self.states(|state, _| format!("{name}::S{state} {fields} => {state},"));
        format!("pub fn number(state: &{name}) -> u64 {{ match state {{ {arms} }} }}")
    }

    fn states(&self, text: impl Fn(usize, &[Rule]) -> String) -> String {
        each(self.0.iter().enumerate(), |(state, rules)| {
            text(state, rules)
        })
    }
}

impl Rule {
    fn guard(&self, prefix: &str) -> String {
        let atoms: Vec<_> = self.atoms.iter().map(|&n| atom(n, prefix)).collect();
        atoms.join(" && ")
    }
}

fn atom(number: usize, prefix: &str) -> String {
    let sense = number % SENSES;
    match number / SENSES {
        0 => format!("{prefix}flag{sense}"),
        1 => format!("{prefix}level{sense} < 0.25"),
        _ => format!("{prefix}level{sense} > 0.75"),
    }
}

fn arrive(state: usize) -> String {
    format!("context.act::<INLINE>(Action::Arrive {{ number: {state} }});")
}

fn each<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect()
}
