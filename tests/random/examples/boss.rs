//! Prints a generated boss, to try with `fsm check`: `boss SEED STATES [BUG [mended]]`.

use fsm_random::boss::{Boss, Bug};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let bug = |name: &str| {
        let found = Bug::ALL.into_iter().find(|bug| format!("{bug:?}") == name);
        found.ok_or(format!("`{name}` is not one of {:?}", Bug::ALL))
    };
    let boss = match arguments[..] {
        [seed, states] => Boss::clean(seed.parse()?, states.parse()?),
        [seed, states, name] => Boss::with_bug(seed.parse()?, states.parse()?, bug(name)?),
        [seed, states, name, "mended"] => Boss::mended(seed.parse()?, states.parse()?, bug(name)?),
        _ => return Err("usage: boss SEED STATES [BUG [mended]]".into()),
    };
    print!("{}", boss.text);
    Ok(())
}
