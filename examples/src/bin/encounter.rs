//! A duel with the Grunt along one corridor, told in the terminal.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use grunt::{Action, Clip, Event, Inputs, State};

fsm_runtime::fsm!("enemies/grunt.fsm");

const FRAME: Duration = Duration::from_millis(100);
const CORRIDOR: usize = 24;
const FULL_HEALTH: i32 = 2;
const CLIP_FRAMES: u32 = 6;
const PLAYER_APPEARS: u32 = 10;
const PLAYER_FIRES: [u32; 2] = [42, 62];
const PLAYER_LEAVES: u32 = 66;
const LAST_FRAME: u32 = 76;

/// What the game knows about the Grunt. Its decisions are all in `grunt.fsm`.
struct Body {
    distance: f32,
    hp: i32,
    /// The clip that is playing once, and the frame on which it ends.
    ending: Option<(Clip, u32)>,
}

const FRESH: Body = Body {
    distance: 11.0,
    hp: FULL_HEALTH,
    ending: None,
};

fn main() -> io::Result<()> {
    let mut out = io::stdout().lock();
    let mut enemy = Grunt::new();
    let mut body = FRESH;
    let mut last_state = None;

    for frame in 0..LAST_FRAME {
        let inputs = Inputs {
            sees: (PLAYER_APPEARS..PLAYER_LEAVES).contains(&frame),
            distance: body.distance,
        };
        let mut news = Vec::new();
        let mut actions = Vec::new();
        let mut queue = |action| actions.push(action);

        if PLAYER_FIRES.contains(&frame) {
            body.hp -= 1;
            news.push("you hit it");
            enemy.send(Event::Damaged { hp: body.hp }, &inputs, &mut queue);
        } else if let Some((clip, _)) = body.ending.take_if(|(_, end)| *end == frame) {
            enemy.send(Event::AnimEnd(clip), &inputs, &mut queue);
        } else {
            enemy.tick(FRAME, &inputs, &mut queue);
        }

        for action in actions {
            match action {
                Action::Shoot => news.push("it shoots"),
                Action::Revive => {
                    body = FRESH;
                    news.push("it is back");
                }
                Action::Play(clip) => {
                    body.ending = (!clip.is_looping()).then_some((clip, frame + CLIP_FRAMES));
                }
            }
        }
        if enemy.state() == State::Approach {
            body.distance -= enemy.speed() * FRAME.as_secs_f32();
        }

        let changed = last_state.replace(enemy.state()) != Some(enemy.state());
        let line = picture(frame, &inputs, &body, enemy.state(), &news);
        // A terminal gets every frame, each over the last unless something happened.
        if changed || !news.is_empty() {
            writeln!(out, "{line}")?;
        } else if out.is_terminal() {
            write!(out, "{line:60}\r")?;
        }
        if out.is_terminal() {
            out.flush()?;
            std::thread::sleep(FRAME);
        }
    }
    writeln!(out)
}

fn picture(frame: u32, inputs: &Inputs, body: &Body, state: State, news: &[&str]) -> String {
    let mut corridor = ['.'; CORRIDOR];
    corridor[0] = if inputs.sees { '@' } else { '.' };
    corridor[(body.distance * 2.0) as usize] = if body.hp > 0 { 'G' } else { 'x' };
    format!(
        "{:4.1}s  {}  {:9}{}",
        (FRAME * frame).as_secs_f32(),
        String::from_iter(corridor),
        format!("{state:?}"),
        news.join(", ")
    )
}
