//! `impl Described` and `impl Traced`.

use super::super::family::{Family, member_type};
use super::super::getters::getters;
use super::super::layers;
use super::super::literal::list;
use super::super::names::camel;
use super::super::printer::Printer;
use super::Glue;
use super::tables::Constant;
use super::words::listed;
use fsm_dsl_ir::model::Type;

const STEP_TRACED: &str = "#[inline] fn step_traced(
    &mut self, step: rt::trace::Step<Event>, inputs: &Inputs,
    game: &mut dyn FnMut(Action), observe: &mut dyn FnMut(rt::trace::Move),
) -> bool";

const STEP_RELAYED: &str = "#[inline] fn step_relayed(
    &mut self, step: rt::trace::Step<Event>, inputs: &Inputs,
    game: &mut dyn rt::reflect::Relay<Inputs>, observe: Option<&mut dyn FnMut(rt::trace::Move)>,
) -> bool";

/// The body of each item of `Described`.
struct Bodies {
    kinds: String,
    kind: String,
    fresh: String,
    words: String,
    from_words: String,
}

impl Glue<'_> {
    /// Prints all for a machine.
    pub fn machine(&self, out: &mut String, printer: &Printer) {
        self.common(out);
        let mut layout = self
            .describer
            .layout(printer.program, self.module.interface);
        if !self.features.trace {
            layout.rules.to_mut().clear();
            layout.arms.to_mut().clear();
        }
        put!(out, "static LAYOUT: layout::Layout = {};", layout.rust());
        if self.module.interface.asks() {
            let (seed, make) = if printer.program.uses_chance {
                ("seed", "seeded(seed)")
            } else {
                ("_", "new()")
            };
            put!(
                out,
                "impl rt::reflect::Single for super::{} {{ fn single({seed}: u64) -> Self {{ Self::{make} }} }}",
                self.module.type_name()
            );
        }
        let (words, from_words) = self.storage(out, printer);
        self.reflect(
            out,
            &Bodies {
                kinds: "&LAYOUT".to_owned(),
                kind: "0".to_owned(),
                fresh: "rt::reflect::Single::single(seed)".to_owned(),
                words,
                from_words,
            },
        );
        if self.features.trace {
            self.traced(out, printer);
        }
        if self.features.live.is_some() {
            let layers = layers::with_getters(self.module, &[printer.machine]);
            self.reloadable(out, &getters(printer.machine), &layers);
        }
    }

    /// Prints all for the enum of a family.
    pub fn family(&self, out: &mut String, family: &Family) {
        self.common(out);
        let members = || family.members.iter().enumerate();
        let by_kind = |call: &str| {
            let arms = members().map(|(kind, member)| {
                let pattern = if kind + 1 < family.members.len() {
                    kind.to_string()
                } else {
                    "_".to_owned()
                };
                format!(
                    "{pattern} => Self::{}(Described::{call})",
                    camel(&member.decl.name)
                )
            });
            format!("match kind {{ {} }}", list(arms))
        };
        let kinds =
            members().map(|(kind, it)| format!("Self::{}(_) => {kind}", camel(&it.decl.name)));
        self.reflect(
            out,
            &Bodies {
                kinds: list(
                    members()
                        .map(|(_, it)| format!("<{} as Described>::KINDS[0]", member_type(it))),
                ),
                kind: format!("match self {{ {} }}", list(kinds)),
                fresh: by_kind("fresh(0, seed)"),
                words: family.dispatch("Described::words(member, hosts)"),
                from_words: by_kind("from_words(0, words, hosts)"),
            },
        );

        let ty = self.module.type_name();
        if self.features.trace {
            let method = if self.module.interface.asks() {
                "rt::reflect::Relayed::step_relayed"
            } else {
                "rt::trace::Traced::step_traced"
            };
            self.any_step(
                out,
                &family.dispatch(&format!("{method}(member, step, inputs, game, observe)")),
            );
        }
        if self.features.live.is_some() {
            self.reloadable(out, &family.shared_getters(), &family.layers_with_getters());
            for member in family.members.iter().map(|member| member_type(member)) {
                put!(
                    out,
                    "impl From<{member}> for rt::live::Live<super::{ty}> {{
                        #[inline] fn from(member: {member}) -> Self {{ From::<super::{ty}>::from(From::from(member)) }}
                    }}"
                );
            }
        }
    }

    fn reflect(&self, out: &mut String, bodies: &Bodies) {
        let Bodies {
            kinds,
            kind,
            fresh,
            words,
            from_words,
        } = bodies;
        put!(
            out,
            "#[allow(unused_variables)] impl Described for super::{} {{
                type Interface = Inputs;
                const KINDS: &'static [&'static layout::Layout] = &[{kinds}];
                #[inline] fn kind(&self) -> usize {{ {kind} }}
                #[inline] fn fresh(kind: usize, seed: u64) -> Self {{ {fresh} }}
                #[inline] fn words(&self, hosts: &mut Vec<Host>) -> Vec<u64> {{ {words} }}",
            self.module.type_name()
        );
        if self.features.trace {
            put!(
                out,
                "fn has_finished(&self) -> bool {{ Self::is_done(self) }}
                fn active_states(&self) -> Vec<&'static str> {{ Self::active(self).collect() }}"
            );
        }
        if self.features.serde {
            put!(
                out,
                "#[inline] fn from_words(kind: usize, words: &[u64], hosts: &[Host]) -> Self {{ {from_words} }}"
            );
        }
        out.push_str("}\n");
    }

    /// The bodies of `words` and `from_words`. Prints what the second needs.
    fn storage(&self, out: &mut String, printer: &Printer) -> (String, String) {
        let storage = &printer.storage;
        if self.features.serde {
            for cursor in &storage.cursors {
                listed(out, &cursor.ty.name, cursor.ty.variants.iter().cloned());
            }
        }
        let cursors = storage.cursors.iter().map(|cursor| &cursor.field);
        let cursors = cursors.chain(&storage.memories).map(|field| (field, None));
        // Only a host type is handled apart, so any other can stand for a timer's.
        let plain = (storage
            .cells
            .iter()
            .chain(&storage.flags)
            .chain(&storage.latches))
        .map(|field| (field, Some(Type::Bool)));
        let vars = storage.vars.iter().zip(&printer.machine.vars);
        let chance = printer
            .program
            .uses_chance
            .then_some((&storage.chance, Some(Type::Bool)));
        let fields = cursors
            .chain(plain)
            .chain(vars.map(|(field, var)| (field, Some(var.ty))));

        let (mut words, mut values) = (Vec::new(), Vec::new());
        for (position, (field, ty)) in fields.chain(chance).enumerate() {
            let value = format!("self.{field}");
            words.push(ty.map_or_else(|| format!("{value} as u64"), |ty| self.to_word(ty, &value)));
            let value = self.of_word(ty.unwrap_or(Type::Bool), &format!("words[{position}]"));
            values.push(format!("{field}: {value}"));
        }
        words.extend(chance.is_none().then(|| "0".to_owned()));
        (
            format!("[{}].into()", list(words)),
            format!("Self {{ {} }}", list(values)),
        )
    }

    /// A traced step takes no fast path, since those do not go rule by rule.
    fn traced(&self, out: &mut String, printer: &Printer) {
        let entries = printer.program.entries;
        let [start, tick, send, stop] =
            [entries.start, entries.tick, entries.send, entries.stop].map(|it| printer.run(it));
        let observer = if self.module.interface.asks() {
            "let mut observer = observe; let observe = &mut |moved| if let Some(observe) = &mut observer { observe(moved); };"
        } else {
            ""
        };
        let body = format!(
            "{observer}
            let mut watched = Step::watched(self, inputs, 0, game, rt::trace::Watching::new(&LAYOUT, observe));
            match step {{
                rt::trace::Step::Start => {{ watched.{start}; false }}
                rt::trace::Step::Stop => {{ watched.{stop}; false }}
                rt::trace::Step::Tick(dt) => {{
                    watched.tick_dt = rt::arith::micros(dt); watched.{tick}; watched.moved
                }}
                rt::trace::Step::Send(event) => {{ watched.{send}; watched.fired }}
            }}"
        );
        self.any_step(out, &body);
    }

    /// Prints `Traced`, or for a machine with queries `Relayed`, whose one method has this body.
    fn any_step(&self, out: &mut String, body: &str) {
        let (name, head) = if self.module.interface.asks() {
            ("rt::reflect::Relayed<Inputs>", STEP_RELAYED)
        } else {
            ("rt::trace::Traced", STEP_TRACED)
        };
        let ty = self.module.type_name();
        put!(out, "impl {name} for super::{ty} {{ {head} {{ {body} }} }}");
    }
}
