//! Honours rustc's `--remap-path-prefix`, which does not reach the strings that a macro makes.

use std::path::Path;
use std::{env, fs};

const FLAG: &str = "--remap-path-prefix";

/// Whether the build asks that this folder's path be kept out of the program.
pub fn is_remapped(folder: &Path) -> bool {
    // A macro runs in rustc's process, and so has its arguments.
    let mut arguments = Vec::new();
    for argument in env::args_os() {
        let argument = argument.to_string_lossy().into_owned();
        match argument.strip_prefix('@').map(fs::read_to_string) {
            Some(Ok(file)) => arguments.extend(file.lines().map(str::to_owned)),
            _ => arguments.push(argument),
        }
    }
    // Some C libraries give a loaded library no arguments, and then it is safer to hide the path.
    arguments.is_empty() || prefixes(&arguments).any(|prefix| folder.starts_with(prefix))
}

fn prefixes(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().enumerate().filter_map(|(at, argument)| {
        let mapping = match argument.strip_prefix(FLAG)? {
            "" => arguments.get(at + 1)?,
            joined => joined.strip_prefix('=')?,
        };
        Some(mapping.rsplit_once('=')?.0)
    })
}

#[test]
fn both_spellings_of_the_flag_are_read() {
    let line =
        "rustc --remap-path-prefix /a=b=c --remap-path-scope=all --remap-path-prefix=/d= x=y";
    let arguments: Vec<_> = line.split(' ').map(str::to_owned).collect();
    assert_eq!(Vec::from_iter(prefixes(&arguments)), ["/a=b", "/d"]);
}
