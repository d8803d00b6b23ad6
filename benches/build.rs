//! Writes the wide workload's machine in each contender's notation.

use std::path::PathBuf;
use std::{env, fs, io};

#[path = "src/synthetic.rs"]
mod synthetic;

fn main() -> io::Result<()> {
    let graph = synthetic::Graph::random(50, 3);
    let source = [
        format!("fsm_runtime::fsm! {{ {} }}", graph.fsm()),
        graph.by_hand(),
        graph.statig(),
        graph.smlang(),
    ];
    println!("cargo::rerun-if-changed=src/synthetic.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("wide.rs"), source.concat())
}
