//! Everything written: states, health, keys and verdicts.

use macroquad::math::{Vec2, vec2};
use pit_sim::Outcome;
use pit_sim::arena::{Arena, Wave};
use pit_sim::lair::Lair;
use pit_sim::player::MAX_HP;
use pit_sim::scene::Scene;

use super::VIEW;
use super::pen::{BLOOD, BONE, GOLD, LEAF, NIGHT, Pen, STEEL, Text, block, mix};
use crate::game::Game;

/// Where the panel under the map begins.
const PANEL: f32 = 17.0;
const MARGIN: f32 = 0.5;
const LINE: f32 = 0.45;
/// States that only hold others, and would make a tag long.
const GROUPS: [&str; 5] = ["Alive", "Attacking", "Combat", "Fighting", "Pacing"];

pub fn draw(game: &Game) {
    block(vec2(0.0, PANEL), vec2(VIEW.x, VIEW.y - PANEL), NIGHT);
    hearts(game.scene().player.hp);
    match game {
        Game::Lair(lair) => lair_notes(lair),
        Game::Arena(arena) => arena_notes(arena),
    }
    match game.outcome() {
        Some(outcome) => verdict(game, outcome),
        None => announcement(game.scene()),
    }
    if let Game::Lair(lair) = game
        && let Some(text) = lair.brain.complaint()
    {
        complaint(&text);
    }
}

fn hearts(hp: i32) {
    for index in 0..MAX_HP {
        let color = if index < hp {
            BLOOD
        } else {
            mix(NIGHT, STEEL, 0.2)
        };
        let pen = Pen {
            origin: vec2(VIEW.x - 6.2 + index as f32 * 0.6, PANEL + 0.5),
            ahead: Vec2::X * 0.24,
        };
        pen.disc((-0.47, 0.0), 0.53, color);
        pen.disc((0.47, 0.0), 0.53, color);
        pen.shape(&[(0.0, 1.25), (-0.9, 0.32), (0.9, 0.32)], color);
    }
}

fn panel(goal: &str, hint: &str, keys: &str) {
    Text::Medium.write(goal, vec2(MARGIN, PANEL + 0.75), BONE);
    Text::Small.write(hint, vec2(MARGIN, PANEL + 1.25), STEEL);
    let keys = format!("Arrows move   {keys}R restarts   1 the pit   2-8 the arena   Esc quits");
    Text::Small.write(&keys, vec2(MARGIN, PANEL + 1.7), mix(STEEL, NIGHT, 0.3));
}

fn lair_notes(lair: &Lair) {
    let mind = lair.brain.mind();
    let goal = if lair.shielded {
        "Lure the dragon into the vortex"
    } else {
        "Take the egg"
    };
    let hint = "A latch turns on at its solid line and off at its dashed one. \
                Ruins hide you; the blue shrine keeps her out.";
    panel(goal, hint, "");
    // Behind her tail, where it hides neither her fire nor the player.
    let behind = lair.dragon.position - lair.dragon.heading * vec2(3.3, 2.4);
    let on_the_map = behind.clamp(vec2(1.5, 0.5), vec2(VIEW.x - 1.5, PANEL - 0.5));
    Text::Medium.label(&mind.state, on_the_map, BONE);
    for (row, name, latch, color) in [
        (1.25, "sees", mind.sees, GOLD),
        (1.7, "can_attack", mind.can_attack, BLOOD),
    ] {
        let text = format!(
            "{name:10} {:>4.1} /{:>5.1}  {}",
            latch.on, latch.off, latch.held
        );
        Text::Small.write(&text, vec2(VIEW.x - 6.4, PANEL + row), color);
    }
}

fn arena_notes(arena: &Arena) {
    let (name, hint) = match arena.wave {
        Wave::Sentries => (
            "the sentries",
            "Bring each down once. The Grunt keeps coming back, and the Guard hurts to touch.",
        ),
        Wave::Duo => (
            "Brawler and Archer",
            "Neither sees behind it. Side-step the charge; enough hits stun them.",
        ),
        Wave::Squad => (
            "the squad",
            "A bash stuns, and stops the Troll's healing. The blindfolded Mage only hears you.",
        ),
        Wave::Monsters => (
            "the monsters",
            "The Shaman raises the dead. Make one hit another, and they will fall out.",
        ),
        Wave::Soldiers => (
            "the soldiers",
            "Only two attack at once. A blow makes one flinch; step out of a grenade's ring.",
        ),
        Wave::Duelist => (
            "the Duelist",
            "Back away from a combo or a whirl, and bash her as she lunges.",
        ),
        Wave::Boss => (
            "the Boss",
            "It gets faster at two thirds of its health, and again at one third.",
        ),
    };
    let goal = format!(
        "Wave {} of {}: {name}",
        arena.wave.number(),
        Wave::ALL.len()
    );
    panel(&goal, hint, "X swings   C bashes   Shift sneaks   ");
    Text::Small.write("bash", vec2(VIEW.x - 6.4, PANEL + 1.4), GOLD);
    bar(
        vec2(VIEW.x - 3.0, PANEL + 1.25),
        4.8,
        1.0 - arena.shield_rest,
        GOLD,
    );
}

/// Each enemy's health and states.
pub fn tags(arena: &Arena) {
    for foe in arena.foes().filter(|foe| foe.body().is_alive()) {
        let body = foe.body();
        let top = body.position - vec2(0.0, body.kind.radius() + 0.4);
        bar(top, 1.0, body.hp as f32 / body.kind.max_hp() as f32, LEAF);
        let mut states = foe.states();
        states.retain(|state| !GROUPS.contains(state));
        let text = format!("{:?}: {}", body.kind, states.join(" "));
        Text::Small.label(&text, top - vec2(0.0, 0.3), BONE);
    }
}

fn bar(middle: Vec2, width: f32, share: f32, color: macroquad::color::Color) {
    let corner = middle - vec2(width / 2.0, 0.0);
    block(corner, vec2(width, 0.12), mix(NIGHT, color, 0.2));
    block(corner, vec2(width * share, 0.12), color);
}

fn announcement(scene: &Scene) {
    let recent = (scene.announcements.iter()).filter(|(_, at)| scene.time - at < 2.0);
    for (row, (text, at)) in recent.enumerate() {
        let color = GOLD.with_alpha(((2.0 - scene.time + at) * 2.0).min(1.0));
        Text::Medium.label(text, vec2(VIEW.x / 2.0, 2.0 + row as f32), color);
    }
}

fn verdict(game: &Game, outcome: Outcome) {
    let (text, color, next) = match (game, outcome) {
        (Game::Lair(_), Outcome::Won) => ("The egg is yours", GOLD, "Press 2 for the arena"),
        (Game::Lair(_), Outcome::Lost) => ("Burnt", BLOOD, "Press R to try again"),
        (Game::Arena(_), Outcome::Won) => ("The arena is yours", GOLD, "Press 1 for the pit"),
        (Game::Arena(_), Outcome::Lost) => ("Beaten", BLOOD, "Press R to try this wave again"),
    };
    block(Vec2::ZERO, vec2(VIEW.x, PANEL), NIGHT.with_alpha(0.55));
    Text::Large.label(text, vec2(VIEW.x / 2.0, 7.5), color);
    Text::Medium.label(next, vec2(VIEW.x / 2.0, 9.2), BONE);
}

fn complaint(text: &str) {
    // The rest of a long list would hide the game.
    let lines = text.lines().take(14);
    let height = (lines.clone().count() + 1) as f32 * LINE;
    block(
        Vec2::ZERO,
        vec2(VIEW.x, height),
        mix(NIGHT, BLOOD, 0.2).with_alpha(0.92),
    );
    for (line, row) in lines.zip(1u16..) {
        Text::Small.write(line, vec2(MARGIN, f32::from(row) * LINE + 0.1), BONE);
    }
}
