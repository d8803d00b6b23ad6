//! What every command must put up with: odd files, odd streams and odd arguments.

use std::fs::File;
use std::io;

use crate::sandbox::{DOOR, Finished, Sandbox};

const READERS: [&str; 6] = ["check", "test", "run", "dot", "expand", "studio"];

#[test]
fn what_cannot_be_read_is_named_with_the_cause() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("latin.fsm", b"machine A {\n// caf\xe9\n}");
    let huge = File::create(sandbox.path("huge.fsm")).unwrap();
    huge.set_len(1 << 26).unwrap();
    let causes = [
        ("missing.fsm", "there is no such file"),
        ("latin.fsm", "line 2 is not UTF-8"),
        ("huge.fsm", "larger than 8 MiB"),
    ];
    for (file, cause) in causes {
        for command in READERS {
            let finished = sandbox.fsm(&[command, file]);
            finished.assert_refused(1, cause);
            finished.assert_refused(1, file);
        }
    }
    sandbox.write("door.fsm", DOOR);
    for (file, cause) in causes {
        let finished = sandbox.fsm(&["run", "door.fsm", "--script", file]);
        finished.assert_refused(1, cause);
    }
}

#[test]
fn a_missing_file_has_no_line_to_show() {
    assert_eq!(
        Sandbox::with(&[]).fsm(&["test", "a.fsm"]).stderr,
        "error[file]: cannot read `a.fsm`: there is no such file\n\n"
    );
}

#[test]
fn a_folder_with_no_source_is_an_error() {
    let finished = Sandbox::with(&[("empty/notes.txt", "")]).fsm(&["check", "empty"]);
    finished.assert_refused(1, "there is no .fsm file in `empty`");
}

#[test]
fn a_folder_is_searched_for_any_case_of_the_extension() {
    let sandbox = Sandbox::with(&[("a/DOOR.FSM", DOOR), ("b/door.Fsm", DOOR)]);
    let summary = sandbox.fsm(&["check", "."]).stderr;
    assert_eq!(summary, "checked 2 files: 0 errors, 0 warnings\n");
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_each_file_is_read_once() {
    let sandbox = Sandbox::with(&[
        ("game/real/door.fsm", "?"),
        ("shared/deep/trap.fsm", "?"),
        ("beside.fsm", "?"),
    ]);
    let links = [
        ("game/alias", "real"),
        ("game/linked", "../shared"),
        ("game/twice", "../shared/deep"),
        ("game/real/loop", ".."),
        ("game/around", ".."),
        ("shared/back", "../game"),
        ("game/real/same.fsm", "door.fsm"),
        ("game/broken.fsm", "gone.fsm"),
        ("game/.#lock.fsm", "nobody"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let finished = sandbox.fsm(&["check", "game"]);
    for words in [
        "--> game/real/door.fsm",
        "--> game/linked/deep/trap.fsm",
        "cannot read `game/broken.fsm`",
        "checked 3 files: 3 errors",
    ] {
        finished.assert_refused(1, words);
    }
}

#[test]
fn windows_text_and_odd_paths_change_nothing() {
    let windows = format!(
        "\u{feff}{}",
        DOOR.replace('\n', "\r\n").replace("    ", "\t")
    );
    let odd = "mes ennemis/porte dérobée.fsm";
    let sandbox = Sandbox::with(&[("door.fsm", DOOR), (odd, &windows)]);
    for command in ["check", "run", "dot"] {
        let run = |file, script| sandbox.fsm_reading(&[command, file], script).to_string();
        assert_eq!(run(odd, "\u{feff}tick\r\n"), run("door.fsm", "tick\n"));
    }
}

#[test]
fn a_closed_pipe_leaves_the_exit_status_true() {
    let failing = format!("{DOOR} test \"t\" for Door {{ tick  expect in(Open) }}");
    let sandbox = Sandbox::with(&[("door.fsm", &failing), ("tick.txt", "tick")]);
    let commands: [(&[&str], _); 5] = [
        (&["check", "door.fsm"], 0),
        (&["dot", "door.fsm"], 0),
        (&["run", "door.fsm", "--script", "tick.txt"], 0),
        (&["completions", "bash"], 0),
        (&["test", "door.fsm"], 1),
    ];
    for (arguments, status) in commands {
        let (_, closed) = io::pipe().unwrap();
        let mut command = sandbox.command(arguments);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(
            command.status().unwrap().code(),
            Some(status),
            "{arguments:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let sandbox = Sandbox::with(&[("door.fsm", DOOR)]);
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = sandbox.command(&["dot", "door.fsm"]).stdout(full).output();
    Finished::from(output.unwrap()).assert_refused(1, "cannot write to standard output");
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let sandbox = Sandbox::with(&[("bad.fsm", "?")]);
    assert!(!sandbox.fsm(&["check", "bad.fsm"]).stderr.contains('\x1b'));
    let forced = sandbox
        .command(&["check", "bad.fsm"])
        .env("CLICOLOR_FORCE", "1")
        .output();
    assert!(forced.unwrap().stderr.contains(&0x1b));
}

#[test]
fn help_has_examples_and_wrong_usage_is_status_2() {
    let sandbox = Sandbox::with(&[]);
    for command in READERS {
        let help = sandbox.fsm(&[command, "--help"]).success();
        let examples = help.split_once("Examples:").unwrap().1;
        assert!(examples.contains(&format!("fsm {command} ")), "{help}");
        // With no file, the studio waits for a game.
        let wrong = [command, "--no-such-option"];
        let length = if command == "studio" { 2 } else { 1 };
        sandbox.fsm(&wrong[..length]).assert_refused(2, "Usage:");
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::with(&[]).fsm(&["completions", shell]).success();
        assert!(script.contains("deny-warnings"), "{shell}");
    }
}
