//! The manual's `.fsm` examples compile and pass, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use fsm_dsl::interpret::run_script;
use fsm_dsl::render::{Style, render, render_all};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// A block marked `fsm` is a whole file without a warning. One marked `fsm,flicker` draws only that.
#[test]
fn examples_compile_and_pass() {
    let mut examples = 0;
    for (page, text) in pages() {
        let mut events = Parser::new(&text);
        while let Some(event) = events.next() {
            let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else {
                continue;
            };
            let mut words = info.split(',');
            if words.next() != Some("fsm") {
                continue;
            }
            let lines = events.by_ref().map_while(|event| {
                if let Event::Text(line) = event {
                    Some(line.into_string())
                } else {
                    None
                }
            });
            check(
                &page,
                &lines.collect::<String>(),
                &words.collect::<Vec<_>>(),
            );
            examples += 1;
        }
    }
    assert!(examples > 0);
}

fn check(page: &Path, source: &str, expected: &[&str]) {
    let compilation = fsm_dsl::compile_text(page, source);
    let sources = &compilation.sources;
    let mut codes: Vec<_> = compilation
        .diagnostics
        .iter()
        .map(|found| found.code.name())
        .collect();
    codes.dedup();
    assert_eq!(
        codes,
        expected,
        "{source}\n{}",
        render_all(&compilation.diagnostics, sources, Style::Plain)
    );
    for test in compilation.root_tests() {
        let program = compilation.program_for_tests(test.machine).unwrap();
        if let Err(failure) = run_script(program, &test.script, &mut drop) {
            panic!("{}", render(&failure, sources, Style::Plain));
        }
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for (page, text) in pages() {
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if !dest_url.contains("://") && !exists(&page, &dest_url) {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn exists(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = match file {
        "" => page.to_owned(),
        _ => page.with_file_name(file),
    };
    if anchor.is_empty() {
        return path.exists();
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings.map(anchor_of).any(|found| found == anchor)
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let kept = heading.replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "");
    kept.trim().to_lowercase().replace(' ', "-")
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir("../docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let others = ["../README.md", "../CHANGELOG.md", "../fsm-bevy/README.md"];
    pages.chain(others.map(PathBuf::from)).map(|page| {
        let text = fs::read_to_string(&page).unwrap();
        (page, text)
    })
}

#[test]
fn the_readme_shows_the_grunt_that_its_command_runs() {
    let grunt = fs::read_to_string("../examples/enemies/grunt.fsm").unwrap();
    let (machine, _tests) = grunt.split_once("\ntest ").unwrap();
    assert!(
        fs::read_to_string("../README.md")
            .unwrap()
            .contains(machine)
    );
}
