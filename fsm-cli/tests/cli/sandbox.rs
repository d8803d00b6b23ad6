//! A temporary folder in which to run `fsm`.

use std::fmt;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A small machine with nothing wrong.
pub const DOOR: &str = "\
machine Door {
    input near: bool
    action creak()
    state Shut { when near -> Open { creak() } }
    state Open { after 1s -> Shut }
}
";

pub struct Sandbox(TempDir);

/// How a run of `fsm` ended. It displays as the status and then what each stream got.
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A path from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

impl Sandbox {
    /// A folder with these files in it.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for (name, text) in files {
            sandbox.write(name, text);
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `fsm` with these arguments, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        command.args(arguments).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn fsm(&self, arguments: &[&str]) -> Finished {
        self.fsm_reading(arguments, "")
    }

    pub fn fsm_reading(&self, arguments: &[&str], stdin: &str) -> Finished {
        let mut input: File = tempfile::tempfile().unwrap();
        input.write_all(stdin.as_bytes()).unwrap();
        input.rewind().unwrap();
        self.command(arguments)
            .stdin(input)
            .output()
            .unwrap()
            .into()
    }
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code().expect("it was not killed"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Finished {
    /// Standard output, of a run that must have gone well.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, 0, "{self}");
        self.stdout
    }

    /// Checks that it printed no result, and gave this status and these words.
    #[track_caller]
    pub fn assert_refused(&self, status: i32, words: &str) {
        let is_refused = self.status == status && self.stdout.is_empty();
        assert!(is_refused && self.stderr.contains(words), "{self}");
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "status {}", self.status)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(out, "--- {name}\n{text}")?;
            }
        }
        Ok(())
    }
}
