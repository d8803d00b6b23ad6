//! Bugs that each check finds, each with a mended twin.
//!
//! A file in `cases` holds several cases. Each starts with lines `// mend: OLD => NEW`.

use std::fs;
use std::path::Path;

use fsm_dsl::compile_text;

use crate::support::{fixed, replay, shown};

const MEND: &str = "// mend: ";

struct Case {
    text: String,
    mends: Vec<(String, String)>,
}

fn cases(check: &str) -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("checks/cases");
    let mut cases: Vec<Case> = Vec::new();
    for line in fs::read_to_string(folder.join(format!("{check}.fsm")))
        .unwrap()
        .lines()
    {
        let Some(mend) = line.strip_prefix(MEND) else {
            cases.last_mut().unwrap().text += &format!("{line}\n");
            continue;
        };
        if cases.last().is_none_or(|case| !case.text.is_empty()) {
            cases.push(Case {
                text: String::new(),
                mends: Vec::new(),
            });
        }
        let (old, new) = mend.split_once(" =>").unwrap();
        cases
            .last_mut()
            .unwrap()
            .mends
            .push((old.to_owned(), new.trim().to_owned()));
    }
    cases
}

/// Holds each case of a check to its promises, and gives what the user would read.
fn examine(check: &str) -> String {
    let mut messages = Vec::new();
    for Case { text, mends } in cases(check) {
        let bug = compile_text("bug.fsm", &text);
        assert!(
            bug.diagnostics
                .iter()
                .any(|found| found.code.name() == check),
            "no `{check}` in\n{text}"
        );
        for finding in bug
            .diagnostics
            .iter()
            .filter(|found| found.evidence.is_some())
        {
            replay(&bug, finding, &mut |_, _| {});
        }
        messages.push(shown(&bug));

        let mut twin = text.clone();
        for (old, new) in mends {
            assert!(twin.contains(&old), "no `{old}` in\n{twin}");
            twin = twin.replace(&old, &new);
        }
        assert_eq!(shown(&compile_text("twin.fsm", &twin)), "");

        if bug.diagnostics.iter().any(|found| found.fix.is_some()) {
            messages.push(format!(
                "With the fixes applied:\n\n{}\n",
                apply_fixes(text).trim_end()
            ));
        }
    }
    messages.join("\n")
}

/// Applies the offered fixes one at a time, as an editor would, until nothing is left to say.
fn apply_fixes(mut text: String) -> String {
    for _ in 0..5 {
        let found = compile_text("fixed.fsm", &text);
        let Some(first) = found.diagnostics.first() else {
            return text;
        };
        text = fixed(&text, first).unwrap_or_else(|| panic!("{}", shown(&found)));
    }
    panic!("the fixes do not end:\n{text}");
}

macro_rules! checks {
    ($($check:ident)+) => {$(
        #[test]
        fn $check() {
            insta::assert_snapshot!(examine(stringify!($check)));
        }
    )+};
}

checks! {
    no_band endless_clip backward assertion unproved unreachable dead_rule dead_end oscillation
    flicker gap unused
}
