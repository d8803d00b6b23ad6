//! Scripts that stir a machine's inputs, time and events.

use fastrand::Rng;

use crate::exprs::{Interface, Query, Type, applied};
use crate::one_of;

pub fn generate(interface: &Interface, rng: &mut Rng, steps: usize) -> String {
    let mut lines = vec![format!("seed {}", rng.u32(..))];
    for step in 0..steps {
        for (name, ty) in &interface.inputs {
            if step == 0 || rng.u8(..4) == 0 {
                lines.push(format!("set {name} = {}", ty.wild_literal(rng)));
            }
        }
        for query in &interface.queries {
            if step == 0 || rng.u8(..4) == 0 {
                lines.push(answers(query, step > 0 && rng.bool(), rng));
            }
        }
        for (name, ty) in &interface.public_vars {
            if rng.u8(..8) == 0 {
                lines.push(format!("set {name} = {}", value(*ty, rng)));
            }
        }
        lines.push(match rng.u8(..10) {
            0..3 if !interface.events.is_empty() => {
                let (name, fields) = one_of(rng, &interface.events);
                let payload: Vec<_> = fields.iter().map(|ty| ty.wild_literal(rng)).collect();
                format!("send {}", applied(&name, &payload))
            }
            3 if !interface.clips.is_empty() => {
                format!("send anim_end({})", one_of(rng, &interface.clips))
            }
            4..7 => format!("tick {}", Type::Duration.wild_literal(rng)),
            // Uneven, and now and then just long enough to be a stall.
            7 => format!("tick {}.{:03}ms", rng.u16(..300), rng.u16(..1000)),
            _ => "tick".to_owned(),
        });
    }
    lines.join("\n") + "\n"
}

fn answers(query: &Query, names_arguments: bool, rng: &mut Rng) -> String {
    let fields = query.fields.iter().filter(|_| names_arguments);
    let arguments = Vec::from_iter(fields.map(|&ty| value(ty, rng)));
    let answers = Vec::from_iter((0..rng.u8(1..4)).map(|_| value(query.ty, rng)));
    format!(
        "set {} = {}",
        applied(&query.name, &arguments),
        answers.join(" then ")
    )
}

fn value(ty: Type, rng: &mut Rng) -> &'static str {
    match ty {
        Type::Target => one_of(rng, &["_", "_1", "_2"]),
        _ => ty.wild_literal(rng),
    }
}

/// One of these texts of `given`, with lines left out, lines of the others, and other numbers.
pub fn jumble_situations(situations: &[String], rng: &mut Rng) -> String {
    let [one, other] = [(); 2].map(|()| &situations[rng.usize(..situations.len())]);
    let mut lines = Vec::from_iter(one.lines().filter(|_| rng.u8(..6) > 0));
    lines.extend(
        other
            .lines()
            .filter(|line| line.starts_with("given") && rng.u8(..12) == 0),
    );
    let lines = lines.into_iter().map(|line| {
        let line = line.split(" //").next().unwrap_or(line);
        match (line.split_once(" = "), line.rsplit_once("place ")) {
            _ if rng.u8(..4) > 0 => format!("{line}\n"),
            (Some((fact, _)), _) if fact.ends_with(')') => {
                format!(
                    "{fact} = {}\n",
                    one_of(rng, &["0s", "0.001ms", "40ms", "1s", "1h", "1000000h"])
                )
            }
            (Some((fact, value)), _) if value.parse::<i32>().is_ok() => {
                format!(
                    "{fact} = {}\n",
                    one_of(rng, &[i32::MIN, -1, 0, 7, i32::MAX])
                )
            }
            (None, Some((fact, _))) => format!("{fact}place {})\n", rng.u8(..5)),
            _ => format!("{line}\n"),
        }
    });
    lines.collect()
}
