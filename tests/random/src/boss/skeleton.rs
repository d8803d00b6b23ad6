//! What every boss has besides its attacks: senses, phases, peace, a voice and death.

use super::outline::{NodeId, block};
use super::{Draft, nth_name};
use crate::one_in;

pub const AMMO: i32 = 6;
pub const POTIONS: i32 = 3;
/// How many attacks follow one another before a rest.
pub const COMBO: i32 = 3;

const PASTIMES: [&str; 6] = ["Sit", "Sharpen", "Pray", "Pace", "Doze", "Stretch"];
const BARKS: [&str; 5] = ["Laugh", "Mutter", "Threaten", "Groan", "Boast"];

impl Draft {
    pub(super) fn add_skeleton(&mut self) {
        self.declare();
        let death = self.one_of(&["when health <= 0.0", "when health <= 0.0", "on killed"]);
        let regain = self.one_of(&["10.0", "15.0", "5.0"]);
        let notice = self.one_of(&["light", "0.5", "2.0"]);
        let meters = [
            format!("stamina = min(stamina + {regain} * secs(dt), 100.0)"),
            format!("if sees {{ suspicion = min(suspicion + {notice} * secs(dt), 1.0) }}"),
            "else { suspicion = max(suspicion - 0.1 * secs(dt), 0.0) }".to_owned(),
        ];
        let members = format!(
            "{death} -> Dead; on hit(force) {{ poise -= force  suspicion = 1.0 }}; {}",
            block("update", &meters)
        );
        let alive = self.outline.add(NodeId::MACHINE, "state Alive", &members);
        (self.outline).add(NodeId::MACHINE, "final state Dead", "play die");
        let mut regions = ["one_way region Phase", "region Behaviour", "region Voice"];
        self.rng.shuffle(&mut regions);
        for region in regions {
            self.outline.add(alive, region, "");
        }
        self.add_phases();
        self.add_peace();
        self.add_combat();
        self.add_voice();
    }

    fn declare(&mut self) {
        let (near, mid) = (self.rng.u8(2..5), self.rng.u8(10..16));
        let declarations = format!(
            "var ammo: i32 = {AMMO}
            var potions: i32 = {POTIONS}
            var combo: i32
            var stamina: f32 = 100.0
            var poise: f32 = 100.0
            var suspicion: f32
            param speed: f32 = 1.0
            latch near = distance < {near}.0 until distance > {near}.8
            latch mid = distance < {mid}.0 until distance > {}.0
            latch facing = abs(angle) < 30.0 until abs(angle) > 50.0
            latch far_home = home_distance > 40.0 until home_distance < 5.0
            latch alarmed = suspicion >= 1.0 until suspicion < 0.3
            cooldown shot = 1.5s
            cooldown shout = 10s",
            mid + 3
        );
        let assertions = format!(
            "assert never ammo < 0
            assert never potions < 0
            assert never combo > {COMBO}
            assert never stamina < 0.0
            assert never suspicion > 1.0
            assert never in(Shoot) && in(Dead)
            assert never in(Shouting) && in(Peace)
            assert can_reach Dead
            assert can_reach Idle
            assert can_reach {}",
            self.one_of(&["Circle", "Patrol", "Rest", "Shoot"])
        );
        let lines = |text: &str| text.lines().map(|line| line.trim().to_owned()).collect();
        (self.declarations, self.assertions) = (lines(&declarations), lines(&assertions));
    }

    fn add_states(&mut self, parent: &str, states: &[(&str, &str)]) {
        let parent = self.outline.find(parent);
        for (name, members) in states {
            self.outline.add(parent, &format!("state {name}"), members);
        }
    }

    fn add_phases(&mut self) {
        let (first, second) = self.one_of(&[(0.66, 0.33), (0.75, 0.4), (0.5, 0.2)]);
        let phases = [
            ("Calm", &*format!("when health < {first} -> Angry")),
            ("Angry", &format!("when health < {second} -> Furious")),
            ("Furious", "enter { say(0) }"),
        ];
        self.add_states("Phase", &phases);
    }

    fn add_peace(&mut self) {
        self.add_states("Behaviour", &[("Peace", "when alarmed -> Combat")]);
        let states = [
            ("Idle", "loop idle; when noise > 0.5 -> Search"),
            (
                "Patrol",
                "loop walk; with speed = 1.5; on arrived -> Idle; when noise > 0.5 -> Search",
            ),
            ("Search", "loop walk; on arrived -> Idle; after 10s -> Idle"),
        ];
        self.add_states("Peace", &states);
        self.pastimes.push("Patrol".to_owned());
        for (name, _) in states {
            self.add_host(self.outline.find(name), "Behaviour", &["noise"]);
        }
    }

    fn add_combat(&mut self) {
        let peace = self.one_of(&["Peace", "Idle", "resume Peace"]);
        let states = [
            (
                "Combat",
                "when !alarmed && !sees for 5s -> Return; when far_home -> Return; \
                 on hit if poise <= 0.0 -> Stagger",
            ),
            (
                "Return",
                &format!("loop walk; when !far_home for 2s -> {peace}"),
            ),
        ];
        self.add_states("Behaviour", &states);
        let states = [
            (
                "Approach",
                "loop run; with speed = 4.0; when near -> Circle; \
                 when mid && sees && ammo > 0 && ready(shot) && clear_shot -> Aim; \
                 when ammo <= 0 && !mid -> Reload; when health < 0.3 && potions > 0 -> Drink",
            ),
            (
                "Aim",
                "loop aim; when !sees -> Approach { start(shot) }; after 600ms -> Shoot",
            ),
            (
                "Shoot",
                "play shoot; enter { fire()  ammo -= 1  start(shot) }; on anim_end -> Approach",
            ),
            (
                "Reload",
                &format!("play reload; after 2s -> Approach {{ ammo = {AMMO} }}"),
            ),
            (
                "Drink",
                "play drink; after 1.5s -> Approach { potions -= 1  heal() }",
            ),
            ("Rest", "loop pant; after 2s -> Circle { combo = 0 }"),
            (
                "Stagger",
                "play stagger; after 2s -> Circle { poise = 100.0 }",
            ),
        ];
        self.add_states("Combat", &states);
        self.add_host(self.outline.find("Approach"), "Behaviour", &[]);
    }

    fn add_voice(&mut self) {
        // Without the rule, the shout is still over before `Return` is.
        let hush = match one_in(&mut self.rng, 3) {
            true => "",
            false => "when !in(Combat) -> Quiet; ",
        };
        let states = [
            (
                "Quiet",
                "when in(Combat) && allies > 0 && ready(shout) -> Shouting",
            ),
            (
                "Shouting",
                &format!("enter {{ say(1)  start(shout) }}; {hush}after 1s -> Quiet"),
            ),
        ];
        self.add_states("Voice", &states);
        self.add_host(self.outline.find("Quiet"), "Voice", &["allies"]);
    }

    /// Adds a line for the voice, unless it has them all.
    pub(super) fn add_bark(&mut self) {
        let Some(name) = BARKS.get(self.barks) else {
            return;
        };
        self.barks += 1;
        let mood = self.one_of(&["Combat", "Search", "Angry", "Furious"]);
        let quiet = self.host_of("Quiet");
        let (quiet, cue) = (quiet.state, quiet.cues.take());
        (self.outline).extend(quiet, &format!("when {cue} && in({mood}) for 1s -> {name}"));
        let members = format!("enter {{ say({}) }}; after 2s -> Quiet", self.barks + 1);
        self.add_states("Voice", &[(name, &members)]);
        if ["Angry", "Furious"].contains(&mood) {
            (self.assertions).push(format!("assert never in({name}) && in(Calm)"));
        }
    }

    pub(super) fn add_pastime(&mut self) {
        let name = nth_name(&PASTIMES, self.pastimes.len() - 1);
        let (clip, wait) = (name.to_lowercase(), self.rng.u8(2..9));
        let members = format!("loop {clip}; when noise > 0.5 -> Search; after {wait}s -> Idle");
        self.add_states("Peace", &[(&name, &members)]);
        self.add_host(self.outline.find(&name), "Behaviour", &["noise"]);
        self.pastimes.push(name);
    }

    pub(super) fn add_pick_of_pastimes(&mut self) {
        let arms = self.pastimes.iter();
        let arms = Vec::from_iter(arms.map(|name| format!("{}: {name},", self.rng.u8(1..5))));
        let rule = block("after 2s..4s -> pick", &arms);
        self.outline.extend(self.outline.find("Idle"), &rule);
    }
}
