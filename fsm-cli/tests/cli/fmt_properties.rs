//! Formatting twice is formatting once, and changes neither traces nor comments.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use fsm_dsl::compile::{Compilation, compile_without_checks};
use fsm_dsl::interpret::run_script;
use fsm_dsl::model::{MachineId, Script};
use fsm_dsl::source::{Loader, Sources, read_text};
use fsm_dsl::{compile_script, syntax};
use fsm_random::{RandomMachine, Shape};
use walkdir::WalkDir;

use crate::sandbox::repository;

#[test]
fn every_file_in_the_repository() {
    let entries = WalkDir::new(repository(""))
        .into_iter()
        .filter_entry(|entry| {
            !["target", "node_modules", ".git"].contains(&&*entry.file_name().to_string_lossy())
        });
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let (mut files, mut traced) = (0, 0);
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "fsm")) {
        let text = fs::read_to_string(&path).unwrap();
        // Some are wrong on purpose.
        if format(&text).is_none() {
            continue;
        }
        let scattered = scatter(&text, &mut Rng::with_seed(text.len() as u64));
        for variant in [text, scattered] {
            let (before, after) = (compile(&path, &variant), compile(&path, &tidy(&variant)));
            assert_eq!(test_traces(&before), test_traces(&after), "{variant}");
            traced += before.root_tests().count();
        }
        files += 1;
    }
    assert!(
        files >= 12 && traced >= 100,
        "{files} files, {traced} tests"
    );
}

#[test]
fn random_machines_with_scattered_comments() {
    let seeds = fsm_random::sample_size(30, 500);
    let mut traced = 0;
    for seed in 0..seeds {
        let random = RandomMachine::new(seed, Shape::FULL);
        let scattered = scatter(&random.text(), &mut Rng::with_seed(seed));
        let [before, after] = [random.text(), tidy(&scattered)].map(|text| {
            let mut compiled = compile(Path::new("random.fsm"), &text);
            let (id, _) = compiled.root_programs().last()?;
            let (machine, script) = (&compiled.unit.machines[id].clone(), random.script(seed, 20));
            let script = compile_script(machine, &mut compiled.sources, "script", &script);
            Some(trace(&compiled, id, &script.unwrap()))
        });
        assert_eq!(before, after, "{scattered}");
        traced += u64::from(before.is_some());
    }
    assert!(traced > seeds / 2);
}

fn format(text: &str) -> Option<String> {
    let mut sources = Sources::default();
    let file = sources.add("a.fsm", text);
    syntax::format(&sources, file).ok()
}

/// Formats, and checks all that shows in the text.
fn tidy(text: &str) -> String {
    let once = format(text).unwrap_or_else(|| panic!("{text}"));
    let twice = format(&once).unwrap_or_else(|| panic!("{once}"));
    let change = similar::TextDiff::from_lines(&once, &twice);
    assert!(once == twice, "{}", change.unified_diff());
    assert_eq!(comments(text), comments(&once), "{text}");
    once
}

/// Each comment, with the number of words and numbers before it.
fn comments(text: &str) -> Vec<(usize, String)> {
    let mut sources = Sources::default();
    let file = sources.add("a.fsm", text);
    let mut tokens = syntax::tokenize(&sources, file);
    tokens.list.retain(|token| !token.is_any(&[";", ","]));
    let comments = tokens.comments.iter().map(|comment| {
        let place = (tokens.list).partition_point(|token| token.end <= comment.range.start);
        let words = tokens.text[comment.range.clone()].trim_end();
        (place, words.to_owned())
    });
    comments.collect()
}

/// Puts comments and white space of every kind before some of the tokens.
fn scatter(text: &str, rng: &mut Rng) -> String {
    const LITTER: &[&str] = &[
        " // remark é N  \n",
        "\n// own line N\n",
        "\n\n\n// apart N\n\n",
        "\n/// doc N\n",
        " /* N */ ",
        "\n/* own line N */\n",
        "\n/* leading N */ ",
        " /* tall N\n\n   /* nested */\n */ ",
        " /* a comment that is so very long that hardly anything fits on the line beside it N */ ",
        "\n",
        "\n\n\n",
        " \t ",
    ];
    let mut sources = Sources::default();
    let file = sources.add("a.fsm", text);
    let tokens = syntax::tokenize(&sources, file);
    let rarity = [2, 8, 40][rng.usize(..3)];
    let (mut scattered, mut copied) = (String::new(), 0);
    let starts = tokens.list.iter().map(|token| token.start);
    for start in starts.chain([tokens.text.len()]) {
        let gap = &tokens.text[copied..start];
        copied = start;
        // Joined lines show how it breaks what is too long.
        match rarity == 40 && !gap.contains("//") {
            true => scattered += &gap.replace('\n', " "),
            false => scattered += gap,
        }
        while rng.usize(..rarity) == 0 {
            scattered += &LITTER[rng.usize(..LITTER.len())].replace('N', &start.to_string());
        }
    }
    scattered
}

/// Compiles a file as if it held `text`.
fn compile(path: &Path, text: &str) -> Compilation {
    struct Edited<'a>(&'a Path, &'a str);
    impl Loader for Edited<'_> {
        fn read(&mut self, path: &Path) -> Result<String, String> {
            match path == self.0 {
                true => Ok(self.1.to_owned()),
                false => read_text(fs::File::open(path)),
            }
        }
    }
    compile_without_checks(&[path.to_owned()], &mut Edited(path, text))
}

/// What each `test` block does, and what is wrong with the file.
fn test_traces(compiled: &Compilation) -> Vec<Vec<String>> {
    let tests = compiled.root_tests();
    let traces = tests.map(|test| trace(compiled, test.machine, &test.script));
    let errors = compiled.diagnostics.iter().map(|found| found.title.clone());
    traces.chain([errors.collect()]).collect()
}

fn trace(compiled: &Compilation, machine: MachineId, script: &Script) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(program) = &compiled.programs[machine] {
        let ending = run_script(program, script, &mut |line| lines.push(line));
        lines.extend(ending.err().map(|failure| failure.primary.text));
    }
    lines
}
