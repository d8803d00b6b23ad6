//! Keeps `docs/gallery.md` and its pictures current.
//!
//! Each version of Graphviz draws a little differently, so a picture ends with a checksum of the
//! DOT that it was drawn from, and that is what is compared.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use crate::sandbox::{Sandbox, repository};

const REDRAW: &str = "redraw with `REDRAW=1 cargo test -p fsm-cli gallery`";

#[test]
fn the_gallery_shows_every_enemy_as_it_is() {
    let (enemies, pictures) = (repository("examples/enemies"), repository("docs/diagrams"));
    let sandbox = Sandbox::with(&[]);
    let draw = |folder: &Path, format| {
        let [enemies, folder] = [&enemies, folder].map(|path| path.to_str().unwrap());
        sandbox
            .fsm(&["dot", enemies, "-o", folder, "--format", format])
            .success();
    };
    draw(&sandbox.path("dot"), "dot");
    let is_redrawing = env::var_os("REDRAW").is_some();
    if is_redrawing {
        draw(&pictures, "svg");
    }

    let machines = stems(&sandbox.path("dot"));
    assert_eq!(
        stems(&pictures),
        machines,
        "{REDRAW}, and remove what is left over"
    );
    let page = fs::read_to_string(repository("docs/gallery.md")).unwrap();
    for machine in machines {
        let dot = sandbox.read(&format!("dot/{machine}.dot"));
        let stamp = format!("<!-- DOT {:08x} -->", crc32fast::hash(dot.as_bytes()));
        let file = pictures.join(format!("{machine}.svg"));
        let picture = fs::read_to_string(&file).unwrap();
        if is_redrawing {
            fs::write(&file, format!("{picture}{stamp}\n")).unwrap();
        } else {
            assert!(
                picture.contains(&stamp),
                "{machine}.svg is out of date: {REDRAW}"
            );
        }
        let link = format!("](diagrams/{machine}.svg)");
        assert!(
            page.contains(&link),
            "docs/gallery.md does not show {machine}"
        );
    }
}

fn stems(folder: &Path) -> BTreeSet<String> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect()
}
