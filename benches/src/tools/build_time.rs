//! Debug builds of a one-machine game, with fsm and with statig.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

use super::synthetic::Graph;
use crate::measure::{median, timed};

const ROUNDS: usize = 3;

/// A game's `main.rs`, and the file that holds its machine.
struct Game {
    main: String,
    machine: String,
    /// The same machine after a designer has changed a number.
    edited: String,
}

struct Project {
    folder: TempDir,
    machine_file: &'static str,
}

pub fn print() -> io::Result<()> {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fsm-runtime");
    let projects = [
        Project::new(
            &format!("fsm-runtime = {{ path = {runtime:?} }}"),
            "enemy.fsm",
        )?,
        Project::new("statig = \"0.4\"", "enemy.rs")?,
    ];
    println!("Seconds.\n\n| debug build | fsm | statig | ratio |\n|---|---|---|---|");
    compare("Grunt, clean", &projects, &grunts(), true)?;
    compare("Grunt, after an edit", &projects, &grunts(), false)?;
    for states in [20, 200, 2_000] {
        let label = format!("{states} states and {} rules, after an edit", 5 * states);
        compare(&label, &projects, &synthetic(states), false)?;
    }
    Ok(())
}

fn compare(
    label: &str,
    projects: &[Project; 2],
    games: &[Game; 2],
    is_clean: bool,
) -> io::Result<()> {
    let mut samples = [Vec::new(), Vec::new()];
    for (project, game) in projects.iter().zip(games) {
        project.write("main.rs", &game.main)?;
        project.write(project.machine_file, &game.machine)?;
        project.cargo(if is_clean { "fetch" } else { "build" })?;
    }
    for round in 0..if is_clean { ROUNDS } else { 2 * ROUNDS + 1 } {
        for ((project, game), samples) in projects.iter().zip(games).zip(&mut samples) {
            if is_clean {
                project.cargo("clean")?;
            }
            project.write(
                project.machine_file,
                [&game.edited, &game.machine][round % 2],
            )?;
            let (built, nanoseconds) = timed(|| project.cargo("build"));
            samples.push(built.map(|()| nanoseconds / 1e9)?);
        }
    }
    let [ours, theirs] = samples.map(median);
    println!(
        "| {label} | {ours:.2} | {theirs:.2} | {:.2} |",
        ours / theirs
    );
    Ok(())
}

impl Project {
    fn new(dependency: &str, machine_file: &'static str) -> io::Result<Self> {
        let project = Self {
            folder: TempDir::new()?,
            machine_file,
        };
        let manifest = format!(
            "[package]\nname = \"game\"\nedition = \"2024\"\n\
             [[bin]]\nname = \"game\"\npath = \"main.rs\"\n\
             [dependencies]\n{dependency}\n[workspace]\n\
             # As for a crate from the registry, which fsm's are not here.\n\
             [profile.dev.package.\"*\"]\nincremental = false\n"
        );
        project.write("Cargo.toml", &manifest)?;
        Ok(project)
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        fs::write(self.folder.path().join(name), text)
    }

    fn cargo(&self, command: &str) -> io::Result<()> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .arg(command)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", "target");
        let output = cargo.output()?;
        let failure = || io::Error::other(String::from_utf8_lossy(&output.stderr));
        output.status.success().then_some(()).ok_or_else(failure)
    }
}

impl Game {
    fn new(main: &str, machine: String, [old, new]: [&str; 2]) -> Self {
        assert!(machine.contains(old), "the edit must change the machine");
        Self {
            main: main.to_owned(),
            edited: machine.replacen(old, new, 1),
            machine,
        }
    }
}

fn grunts() -> [Game; 2] {
    let ours = include_str!("../../../examples/enemies/grunt.fsm");
    let theirs = include_str!("../../games/statig_grunt.rs");
    let edit = ["> 2.5", "> 2.6"];
    [
        Game::new(
            include_str!("../../games/fsm_grunt.rs"),
            ours.to_owned(),
            edit,
        ),
        Game::new("include!(\"enemy.rs\");", theirs.to_owned(), edit),
    ]
}

fn synthetic(states: usize) -> [Game; 2] {
    let graph = Graph::random(states, 5);
    let edit = ["< 0.25", "< 0.24"];
    let senses: String = (0..10)
        .map(|n| format!("flag{n}: false, level{n}: 0.5,"))
        .collect();
    let fields: String = (0..10)
        .map(|n| format!("flag{n}: bool, level{n}: f32,"))
        .collect();
    let ours = format!(
        "fsm_runtime::fsm!(\"enemy.fsm\");
        fn main() {{
            let inputs = wide::Inputs {{ {senses} }};
            Wide::new().tick(Default::default(), &inputs, |action| println!(\"{{action:?}}\"));
        }}"
    );
    let theirs = format!(
        "use statig::prelude::*;
        include!(\"enemy.rs\");
        pub struct Inputs {{ {fields} }}
        #[derive(Debug)]
        pub enum Action {{ Arrive {{ number: i32 }} }}
        pub struct Tally;
        impl Tally {{ fn act<const INLINE: bool>(&mut self, action: Action) {{ println!(\"{{action:?}}\") }} }}
        fn main() {{
            let inputs = Inputs {{ {senses} }};
            with_statig::Wide::<true>.state_machine().handle_with_context(&inputs, &mut Tally);
        }}"
    );
    [
        Game::new(&ours, graph.fsm(), edit),
        Game::new(&theirs, graph.statig(), edit),
    ]
}
