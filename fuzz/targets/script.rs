//! A script is refused with a diagnostic or runs. The first line names a reference enemy.

#![no_main]

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use fsm_dsl::compile::compile_without_checks;
use fsm_dsl::source::tidy_path;
use fsm_dsl::{Compilation, compile_script};

static ENEMIES: LazyLock<Compilation> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/enemies");
    let entries = fs::read_dir(folder).expect("the reference enemies");
    let mut roots: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    roots.retain(|path| path.extension().is_some_and(|extension| extension == "fsm"));
    let read = |path| fs::read_to_string(path).expect("a reference enemy");
    let files = roots.iter().map(|path| (tidy_path(path), read(path)));
    compile_without_checks(&roots, &mut files.collect::<HashMap<_, _>>())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (name, text) = text.split_once('\n').unwrap_or_default();
    let Some(program) = ENEMIES
        .machine_named(name)
        .and_then(|id| ENEMIES.programs[id].as_ref())
    else {
        return;
    };
    // The machine's own spans must stay valid, so the script goes after its files.
    let mut sources = ENEMIES.sources.clone();
    match compile_script(&program.machine, &mut sources, "script", text) {
        Ok(script) => fsm_fuzz::play(program, script, &sources),
        Err(errors) => fsm_fuzz::inspect(&errors, &sources),
    }
});
