//! Runs the sessions that `docs/cli.md` shows.

use std::fs;

use crate::sandbox::{Sandbox, repository};

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn each_command_prints_what_the_manual_shows() {
    let page = fs::read_to_string(repository("docs/cli.md")).unwrap();
    let sandbox = Sandbox::with(&[("door.fsm", blocks(&page, "fsm").next().unwrap())]);
    let sessions = Vec::from_iter(blocks(&page, "console"));
    assert!(sessions.len() >= 3);
    for session in sessions {
        let (line, shown) = session.split_once('\n').unwrap();
        let (before, arguments) = line.split_once("fsm ").unwrap();
        let echoed = before.split('\'').nth(1).unwrap_or_default();
        let finished = sandbox.fsm_reading(&Vec::from_iter(arguments.split(' ')), echoed);
        assert_eq!(finished.stdout + &finished.stderr, shown, "{line}");
    }
}
