//! Any text gives a tree and diagnostics that can be shown.

#![no_main]

use fsm_dsl::source::Sources;
use fsm_dsl::syntax::parse_file;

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
});
