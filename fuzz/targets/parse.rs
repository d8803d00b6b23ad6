//! Any text gives a tree, diagnostics that can be shown, and answers for an editor.

#![no_main]

use fsm_dsl::source::Sources;
use fsm_dsl::syntax::{assist, parse_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut sources = Sources::default();
    let file = sources.add("fuzz.fsm", &String::from_utf8_lossy(bytes));
    let (tree, errors) = parse_file(&sources, file);
    fsm_fuzz::inspect(&errors, &sources);
    for item in &tree.items {
        sources.text(item.span);
        assert!(
            !item.has_errors || !errors.is_empty(),
            "an error went unreported"
        );
    }
    for (span, _) in assist::roles(&sources, file) {
        sources.text(span);
    }
    let text = &sources[file].text;
    let cursor = text.floor_char_boundary(text.len() * 3 / 4);
    if let Some(expected) = assist::expected(&sources, file, cursor) {
        sources.text(expected.word);
    }
});
