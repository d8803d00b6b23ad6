//! The method `tick`: a short way for the usual tick, if the machine has one, and then the `match`.

use crate::api::TICK;
use crate::idle::{IdleTest, Routine};
use crate::printer::Printer;

impl Printer<'_> {
    pub fn tick_method(&self, out: &mut String, idle: Option<&IdleTest>) {
        if let Some(idle) = idle {
            let asked = idle.queries().into_iter();
            let memories = Vec::from_iter(asked.map(|it| self.memory_of(it)));
            let (mut opening, mut arguments) = (String::new(), String::new());
            arguments.extend(memories.first().map(|_| ", game"));
            for (name, _) in &memories {
                opening += &format!("let mut {name} = None;");
                arguments += &format!(", &mut {name}");
            }
            self.tick_in_halves(out, &opening, &arguments, &memories);
            self.idle_test(out, idle);
        } else if let Some(routine) = Routine::derive(self.program, self.is_flat) {
            let (opening, act) = match self.module.interface.asks() {
                true => ("", ", |action| Game::act(game, action)"),
                false => ("let mut act = act;", ", &mut act"),
            };
            self.tick_in_halves(out, opening, act, &[]);
            self.routine(out, &routine);
        } else {
            let (opening, tick) = (self.tick_opening(self.is_flat), self.by_match(""));
            put!(out, "{opening} {tick} }}");
        }
    }

    /// `is_short` if a call would cost as much as what it calls.
    fn tick_opening(&self, is_short: bool) -> String {
        let mut head = TICK.head(self.module);
        if is_short {
            head = head.replace("#[inline]", "#[inline(always)]");
        }
        head + " { let dt = rt::arith::micros(dt);"
    }

    /// The short way takes `arguments`, and leaves the `match` these memories of answers.
    fn tick_in_halves(
        &self,
        out: &mut String,
        opening: &str,
        arguments: &str,
        memories: &[(String, String)],
    ) {
        let (receiver, ty) = self.module.interface.receiver();
        let (mut given, mut taken) = (receiver.to_owned(), format!("{receiver}: {ty}"));
        let mut recalling = String::new();
        for (name, ty) in memories {
            given += &format!(", {name}");
            taken += &format!(", {name}: {ty}");
            recalling += &format!("step.{name} = {name};");
        }
        let placement = match self.is_flat && self.module.interface.asks() {
            // Otherwise the caller has to store its `Game` for every enemy, idle or not.
            true => "#[inline]",
            // So that the caller's loop keeps its registers for the idle enemies.
            false => "#[inline(never)]",
        };
        self.allow("clippy::too_many_arguments", memories.len() > 3);
        self.allow("clippy::type_complexity", !memories.is_empty());
        let (if_idle, by_match) = (&self.if_idle, &self.by_match);
        // With a copy of the inputs, those that the caller makes on the spot can stay in registers.
        put!(
            out,
            "{} {opening} !self.{if_idle}(dt, inputs{arguments}) && self.{by_match}(dt, &{{ *inputs }}, {given}) }}
            {placement}
            fn {by_match}(&mut self, dt: u64, inputs: &Inputs, {taken}) -> bool {{ {} }}",
            self.tick_opening(true),
            self.by_match(&recalling),
        );
    }

    fn by_match(&self, recalling: &str) -> String {
        let (step, tick) = (self.new_step("dt"), self.run(self.program.entries.tick));
        format!("{step} {recalling} step.{tick}; step.moved")
    }
}
