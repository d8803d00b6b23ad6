//! Changes to a text that often leave it well formed. Changes to bytes alone seldom get past the
//! parser, and so would leave the later stages idle.

use fastrand::Rng;
use fsm_random::{RandomMachine, Shape};

/// Changes `bytes[..size]` in place, and returns its new size, which is at most `most`.
pub fn mutate(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let text = String::from_utf8_lossy(&bytes[..size]);
    let changed = match rng.u8(..32) {
        0 => Some(random_machine(rng)),
        1..8 => move_line(&text, rng),
        8..18 => replace_word(&text, rng),
        _ => None,
    };
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            bytes[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
}

fn random_machine(rng: &mut Rng) -> String {
    let shape = Shape {
        states: rng.usize(2..7),
        time: rng.bool(),
        arithmetic: rng.bool(),
        queries: rng.bool(),
        sugar: rng.bool(),
    };
    RandomMachine::new(rng.u64(..), shape).text()
}

/// Copies, moves or drops a line whose braces match.
fn move_line(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let index = rng.choice(0..lines.len())?;
    let line = lines[index];
    if line.matches('{').count() != line.matches('}').count() {
        return None;
    }
    let (is_removed, is_added) = rng.choice([(true, true), (true, false), (false, true)])?;
    if is_removed {
        lines.remove(index);
    }
    if is_added {
        lines.insert(rng.usize(..=lines.len()), line);
    }
    Some(lines.concat())
}

/// Puts an extreme in the place of a number, or one of the text's words in the place of a like one.
fn replace_word(text: &str, rng: &mut Rng) -> Option<String> {
    const NUMBERS: [&str; 8] = [
        "0",
        "1",
        "3",
        "256",
        "65536",
        "16777217",
        "2147483647",
        "0.001",
    ];
    let pieces = text.split_inclusive(|next: char| !next.is_alphanumeric() && next != '_');
    let words: Vec<_> = pieces
        .map(|piece| leading(piece, char::is_alphanumeric))
        .collect();
    let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
    let word = *rng.choice(&words)?;
    let start = word.as_ptr().addr() - text.as_ptr().addr();
    let (old, new) = match leading(word, char::is_numeric) {
        "" => {
            let is_upper = |word: &str| word.starts_with(char::is_uppercase);
            let like = words
                .iter()
                .filter(|other| is_upper(other) == is_upper(word));
            (word, *rng.choice(Vec::from_iter(like))?)
        }
        digits => (digits, rng.choice(NUMBERS)?),
    };
    Some([&text[..start], new, &text[start + old.len()..]].concat())
}

/// The start of a text, as far as its characters are `_` or pass a test.
fn leading(text: &str, test: fn(char) -> bool) -> &str {
    let end = text.find(|next| !test(next) && next != '_');
    &text[..end.unwrap_or(text.len())]
}
