//! Formatting keeps the tree and the comments, and doing it again changes nothing.

#![no_main]

use fsm_dsl::source::Sources;
use fsm_dsl::syntax::{format, parse_file, tokenize};

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    fsm_fuzz::mutate(bytes, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Some(once) = formatted(&text) else {
        return;
    };
    assert_eq!(formatted(&once).as_ref(), Some(&once));
    assert_eq!(meaning(&text), meaning(&once), "{once}");
});

fn formatted(text: &str) -> Option<String> {
    let mut sources = Sources::default();
    let file = sources.add("fuzz.fsm", text);
    format(&sources, file).ok()
}

/// The tree without its spans, and then the comments, with no white space.
fn meaning(text: &str) -> String {
    let mut sources = Sources::default();
    let file = sources.add("fuzz.fsm", text);
    let (tree, errors) = parse_file(&sources, file);
    assert!(errors.is_empty(), "{errors:?}");
    let tree = format!("{:?}", tree.items);
    let parts = tree.split("Span {");
    let parts = parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
    let tokens = tokenize(&sources, file);
    let comments = tokens.comments.iter();
    let comments = comments.map(|comment| &tokens.text[comment.range.clone()]);
    let words = parts.chain(comments).flat_map(str::split_whitespace);
    words.collect()
}
