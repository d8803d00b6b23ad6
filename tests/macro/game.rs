//! A crate of its own that Cargo builds. trybuild cannot stand in: it moves the crate's folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Game {
    folder: PathBuf,
}

impl Game {
    pub fn new(name: &str, main: &str) -> Self {
        let folder = scratch().join("games").join(format!("{name} é"));
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        let game = Self { folder };
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let runtime = checkout.join("fsm-runtime");
        game.write(
            "Cargo.toml",
            &format!(
                "package = {{ name = {name:?}, edition = \"2024\" }}\n\
                 dependencies.fsm-runtime.path = {runtime:?}\n\
                 [workspace]"
            ),
        );
        fs::copy(checkout.join("Cargo.lock"), game.folder.join("Cargo.lock")).unwrap();
        game.write("src/main.rs", main);
        game
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// What Cargo and then the program print: an `Err` if either fails.
    pub fn cargo(&self, command: &str) -> Result<String, String> {
        let output = Command::new(env!("CARGO"))
            .args([command, "--quiet", "--offline", "--color=never"])
            // As trybuild has them, so that the compiler is built once for both.
            .env(
                "CARGO_TARGET_DIR",
                scratch().with_file_name("tests").join("trybuild"),
            )
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "line-tables-only")
            .args(["--target", "host-tuple"])
            .env("RUST_BACKTRACE", "0")
            .current_dir(&self.folder)
            .output()
            .unwrap();
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        let text = text
            .replace("enemies\\", "enemies/")
            .replace("src\\", "src/");
        if output.status.success() {
            Ok(text)
        } else {
            Err(text)
        }
    }
}

fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}
