//! Writes the Rust for the reference enemies and the awkward machines as source files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use fsm_dsl::rust::{text, Features, Whereabouts};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    for (folder, file) in [
        ("../../examples/enemies", "enemies.rs"),
        ("awkward", "awkward.rs"),
    ] {
        println!("cargo::rerun-if-changed={folder}");
        fs::write(out.join(file), expand(Path::new(folder))).unwrap();
    }
}

fn expand(folder: &Path) -> String {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension() == Some("fsm".as_ref()))
        .collect();
    paths.sort();
    let read = |path: &PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    let mut files: HashMap<_, _> = paths.iter().map(read).collect();
    let compilation = fsm_dsl::compile::compile_without_checks(&paths, &mut files);
    assert!(!compilation.has_errors(), "{:#?}", compilation.diagnostics);
    let everything = cfg!(feature = "everything");
    let features = Features {
        crowd: everything,
        trace: everything,
        serde: everything,
        live: everything.then(Whereabouts::default),
        engine: false,
    };
    text(&compilation, &features)
}
