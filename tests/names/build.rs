//! Fills the `$slots` of the templates with awkward names, and keeps those that the compiler takes.
//!
//! `FSM_NAMES=0..2000` tries more seeds than the usual few.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write as _;
use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;
use fsm_dsl::compile_text;
use fsm_dsl::rust;
use heck::{ToSnakeCase, ToUpperCamelCase};

const TEMPLATES: [&str; 5] = [
    include_str!("flat.template"),
    include_str!("nested.template"),
    include_str!("family.template"),
    include_str!("sugar.template"),
    include_str!("asking.template"),
];

/// A declaration that is also tried with every word at once.
const CROWDS: [&str; 4] = [
    "param $: i32 = 1",
    "var $: bool",
    "input $: bool",
    "enum $ { A }",
];

/// The same for the template with queries.
const ASKING_CROWDS: [&str; 3] = ["query $: bool", "query $($: i32): bool", "pub var $: bool"];

/// The name in each slot. One that is left out has its own name.
type Names<'a> = BTreeMap<&'a str, String>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=FSM_NAMES");
    let seeds = env::var("FSM_NAMES").unwrap_or("0..50".to_owned());
    let (first, end) = seeds.split_once("..").ok_or("FSM_NAMES is not a range")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let words = TEMPLATES.map(words_for);

    let mut texts = Vec::new();
    for seed in first.parse::<usize>()?..end.parse()? {
        let (round, kind) = (seed / TEMPLATES.len(), seed % TEMPLATES.len());
        let names = choose(TEMPLATES[kind], &words[kind], round);
        texts.push(accepted(TEMPLATES[kind], names));
    }
    for (template, words) in TEMPLATES.iter().zip(&words) {
        texts.extend(CROWDS.map(|declaration| crowded(template, declaration, words)));
    }
    let [.., template] = TEMPLATES;
    let [.., words] = &words;
    texts.extend(ASKING_CROWDS.map(|declaration| crowded(template, declaration, words)));

    let mut rust = String::new();
    for (index, text) in texts.iter().enumerate() {
        let path = out.join(format!("{index}.fsm"));
        fs::write(&path, text)?;
        writeln!(rust, "pub mod m{index} {{ fsm_runtime::fsm!({path:?}); }}")?;
    }
    Ok(fs::write(out.join("machines.rs"), rust)?)
}

/// The listed words, and every word of the Rust that a template becomes.
fn words_for(template: &str) -> Vec<String> {
    let plain = compile_text("plain.fsm", &fill(template, &Names::new()).0);
    assert!(!plain.has_errors(), "{:#?}", plain.diagnostics);
    let rust = rust::text(&plain, &rust::Features::all());
    let code = rust.lines().flat_map(|line| line.split("//").next());
    let generated = code.flat_map(|line| line.split(|next| !is_in_word(next)));
    let words = generated
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
        // Declaring these hides the built-ins, which is an error far from the declaration.
        .filter(|word| !matches!(*word, "streak" | "missed"))
        .chain(include_str!("words.txt").split_whitespace());
    let distinct = BTreeSet::from_iter(words.map(str::to_owned));
    let mut words = Vec::from_iter(distinct);
    Rng::with_seed(0).shuffle(&mut words);
    words
}

/// Even rounds go through the words, so that in time each has stood in each slot. Odd rounds use
/// a few words over and over, in several spellings, to set the slots against each other.
fn choose<'a>(template: &'a str, words: &[String], round: usize) -> Names<'a> {
    let mut rng = Rng::with_seed(round as u64);
    let slots = BTreeSet::from_iter(template.split('$').skip(1).map(|part| slot_of(part).0));
    let stride = words.len() / slots.len();
    let few = [(); 6].map(|()| &words[rng.usize(..words.len())]);
    let names = slots.into_iter().enumerate().map(|(index, slot)| {
        if round.is_multiple_of(2) {
            return (
                slot,
                words[(round / 2 + index * stride) % words.len()].clone(),
            );
        }
        let [word, other] = [(); 2].map(|()| few[rng.usize(..few.len())]);
        let name = match rng.u8(..8) {
            0 => word.to_upper_camel_case(),
            1 => word.to_snake_case(),
            2 => word.to_uppercase(),
            3 => format!("_{word}"),
            4 => format!("{word}2"),
            5 => format!("{word}_{other}"),
            _ => word.clone(),
        };
        (slot, name)
    });
    names.collect()
}

/// The template with a declaration for each word in its first machine.
fn crowded(template: &str, declaration: &str, words: &[String]) -> String {
    let slots = Vec::from_iter((0..words.len()).map(|index| format!("word{index}")));
    let lines = slots
        .iter()
        .map(|slot| declaration.replace('$', &format!("${slot}")) + "\n    ");
    let template = template.replacen("input ", &(String::from_iter(lines) + "input "), 1);
    let names = slots.iter().map(String::as_str).zip(words.iter().cloned());
    let text = accepted(&template, names.collect());
    let refused = text.matches(" word").count();
    assert!(
        refused < words.len() / 2,
        "too few words were tried:\n{text}"
    );
    text
}

/// The template with as many of the names as the compiler takes.
fn accepted(template: &str, mut names: Names) -> String {
    loop {
        let (text, places) = fill(template, &names);
        let compilation = compile_text("names.fsm", &text);
        if !compilation.has_errors() {
            return text;
        }
        for error in compilation.diagnostics.iter().filter(|it| it.is_error()) {
            let labels = [&error.primary].into_iter().chain(&error.related);
            let nearest = labels.flat_map(|label| {
                let distance = |start: usize| start.abs_diff(label.span.start);
                places
                    .iter()
                    .map(move |&(slot, start)| (distance(start), slot))
            });
            let (_, slot) = nearest
                .min_by_key(|&(distance, _)| distance)
                .expect("the plain template has no error");
            names.remove(slot);
        }
    }
}

/// The text, and where each of `names` went.
fn fill<'a>(template: &'a str, names: &Names) -> (String, Vec<(&'a str, usize)>) {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    let mut places = Vec::new();
    for (slot, rest) in parts.map(slot_of) {
        if let Some(name) = names.get(slot) {
            places.push((slot, text.len()));
            text += name;
        } else {
            text += slot;
        }
        text += rest;
    }
    (text, places)
}

/// Splits what follows a `$` into the slot and the rest.
fn slot_of(part: &str) -> (&str, &str) {
    part.split_at(part.find(|next| !is_in_word(next)).unwrap_or(part.len()))
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
