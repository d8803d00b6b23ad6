//! `fsm fmt`, as a command.

use crate::sandbox::{DOOR, Sandbox};

const UNTIDY: &str = "machine Door{\ninput near:bool\n    state Shut {}\n}\n";
const TIDY: &str = "machine Door {\n    input near: bool\n    state Shut {}\n}\n";

#[test]
fn formats_a_folder_and_leaves_nothing_behind() {
    let sandbox = Sandbox::with(&[("é b/a.fsm", UNTIDY), ("é b/b.fsm", DOOR)]);
    let finished = sandbox.fsm(&["fmt", "é b"]);
    assert_eq!(finished.stderr, "formatted 2 files: 1 changed\n");
    assert_eq!(finished.success(), "");
    assert_eq!(sandbox.read("é b/a.fsm"), TIDY);
    assert_eq!(sandbox.path("é b").read_dir().unwrap().count(), 2);
    sandbox.fsm(&["fmt", "--check", "."]).success();
}

#[test]
fn check_shows_the_difference_and_changes_nothing() {
    let sandbox = Sandbox::with(&[("a.fsm", UNTIDY)]);
    insta::assert_snapshot!(sandbox.fsm(&["fmt", "--check", "a.fsm"]), @"
    status 1
    --- stdout
    --- a.fsm
    +++ a.fsm
    @@ -1,4 +1,4 @@
    -machine Door{
    -input near:bool
    +machine Door {
    +    input near: bool
         state Shut {}
     }
    --- stderr
    checked 1 file: 1 to change
    ");
    assert_eq!(sandbox.read("a.fsm"), UNTIDY);
}

#[test]
fn a_file_with_a_syntax_error_is_untouched_and_stops_no_other() {
    let broken = "machine  Door { state }";
    let sandbox = Sandbox::with(&[("a.fsm", broken), ("b.fsm", UNTIDY)]);
    let finished = sandbox.fsm(&["fmt", "a.fsm", "gone.fsm", "b.fsm"]);
    finished.assert_refused(1, "a.fsm:1:23");
    finished.assert_refused(1, "cannot read `gone.fsm`: there is no such file");
    finished.assert_refused(1, "formatted 3 files: 1 changed, 2 left alone for errors");
    assert_eq!(sandbox.read("a.fsm"), broken);
    assert_eq!(sandbox.read("b.fsm"), TIDY);
}

#[test]
fn a_file_saved_on_windows_stays_so() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[("a.fsm", &windows(UNTIDY))]);
    sandbox.fsm(&["fmt", "a.fsm"]).success();
    assert_eq!(sandbox.read("a.fsm"), windows(TIDY));
    sandbox.fsm(&["fmt", "--check", "a.fsm"]).success();
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_and_a_reader_sees_a_whole_file() {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::with(&[("real/a.fsm", UNTIDY), ("locked.fsm", UNTIDY)]);
    let real = sandbox.path("real/a.fsm");
    symlink(&real, sandbox.path("link.fsm")).unwrap();
    fs::set_permissions(&real, Permissions::from_mode(0o664)).unwrap();
    let opened_before = File::open(&real).unwrap();
    sandbox.fsm(&["fmt", "link.fsm"]).success();
    assert!(sandbox.path("link.fsm").is_symlink());
    assert_eq!(sandbox.read("real/a.fsm"), TIDY);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o664);
    assert_eq!(std::io::read_to_string(opened_before).unwrap(), UNTIDY);

    fs::set_permissions(sandbox.path("locked.fsm"), Permissions::from_mode(0o444)).unwrap();
    let finished = sandbox.fsm(&["fmt", "locked.fsm"]);
    finished.assert_refused(1, "cannot write `locked.fsm`: it is read-only");
    assert_eq!(sandbox.read("locked.fsm"), UNTIDY);
}
